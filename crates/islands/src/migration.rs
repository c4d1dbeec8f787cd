//! Who leaves an island, and whose place an arrival takes.

use archipel_core::evolution::{Algorithm, Cohort};
use archipel_core::{Error, Random};

use crate::Topology;

/// Each island of an asynchronous run needs a thread.
const MOST_ASYNCHRONOUS_ISLANDS: usize = 256;

/// Who is copied to the neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emigrants {
    /// The best members.
    Best,
    /// Distinct members, drawn uniformly.
    Random,
}

/// Who makes room for arrivals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replace {
    /// The worst residents.
    Worst,
    /// Distinct residents, drawn uniformly from all but the elites.
    Random,
    /// The best of residents and arrivals stay. A resident wins a tie.
    IfBetter,
}

/// Whether islands wait for each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// All send, then all receive. Results repeat.
    Synchronous,
    /// Each runs at its own speed, on its own thread. Results do not repeat.
    Asynchronous,
}

/// How members travel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Migration {
    /// Where to.
    pub topology: Topology,
    /// After every this many generations.
    pub interval: u64,
    /// How many along each edge.
    pub count: usize,
    /// Who leaves.
    pub send: Emigrants,
    /// Who is replaced.
    pub replace: Replace,
    /// Whether islands wait.
    pub mode: Mode,
}

impl Migration {
    /// Fails unless these islands can send and take in that many.
    pub fn check(&self, islands: &[Algorithm]) -> Result<(), Error> {
        self.topology.check(islands.len())?;
        if self.mode == Mode::Asynchronous && islands.len() > MOST_ASYNCHRONOUS_ISLANDS {
            let cause = format!(
                "`async` gives each island a thread, up to the limit of {MOST_ASYNCHRONOUS_ISLANDS}"
            );
            return Err(Error::new(cause).at("mode"));
        }
        for (island, edges) in islands.iter().zip(self.topology.in_degrees(islands.len())) {
            let (count, size, arrivals) = (self.count, island.size, edges * self.count);
            let cause = if count > size {
                format!("a `count` of {count} is more than an island's {size} members")
            } else if arrivals >= size && self.replace != Replace::IfBetter {
                format!(
                    "{arrivals} arrivals would replace all of an island's {size} members; \
                     lower `count`, or use `replace = \"if_better\"`"
                )
            } else {
                continue;
            };
            return Err(Error::new(cause).at("count"));
        }
        Ok(())
    }

    /// How many migrants travel at once among this many islands.
    pub fn migrants(&self, islands: usize) -> usize {
        self.count * self.topology.in_degrees(islands).iter().sum::<usize>()
    }

    pub(crate) fn is_due_after(&self, generation: u64) -> bool {
        generation > 0 && generation.is_multiple_of(self.interval)
    }
}

/// One island's side of migration, with the buffers that it reuses.
#[derive(Default)]
pub(crate) struct Customs {
    residents: Vec<u32>,
    arrivals: Vec<u32>,
    /// Whether each arrival of the last admission stayed.
    pub accepted: Vec<bool>,
}

impl Customs {
    /// Copies the emigrants into `parcel`.
    pub fn select(
        &mut self,
        migration: &Migration,
        members: &Cohort,
        parcel: &mut Cohort,
        random: &mut Random,
    ) {
        match migration.send {
            Emigrants::Best => members.best(migration.count, &mut self.residents),
            Emigrants::Random => {
                self.residents.clear();
                self.residents.extend(0..members.len() as u32);
                self.keep_random(migration.count, random);
            }
        }
        parcel.copy_from(members, &self.residents);
    }

    /// Lets the arrivals take residents' places, each with its own cost.
    pub fn admit(
        &mut self,
        replace: Replace,
        elites: usize,
        members: &mut Cohort,
        arrivals: &Cohort,
        random: &mut Random,
    ) {
        arrivals.best(members.len(), &mut self.arrivals);
        if replace == Replace::Random {
            members.worst(
                members.len().saturating_sub(elites).max(arrivals.len()),
                &mut self.residents,
            );
            self.keep_random(arrivals.len(), random);
        } else {
            members.worst(arrivals.len(), &mut self.residents);
        }
        self.accepted.clear();
        self.accepted.resize(arrivals.len(), false);
        for (&place, &arrival) in self.residents.iter().zip(&self.arrivals) {
            let (place, arrival) = (place as usize, arrival as usize);
            if replace == Replace::IfBetter && arrivals.get(arrival).1 >= members.get(place).1 {
                break;
            }
            members.set(place, arrivals.get(arrival));
            self.accepted[arrival] = true;
        }
    }

    fn keep_random(&mut self, count: usize, random: &mut Random) {
        let total = self.residents.len();
        (0..count.min(total))
            .for_each(|kept| self.residents.swap(kept, kept + random.below(total - kept)));
        self.residents.truncate(count);
    }
}
