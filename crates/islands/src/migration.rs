//! Who leaves an island, and whose place an arrival takes.

use std::collections::HashSet;

use archipel_core::genome::raw::Raw;
use archipel_core::{Error, Optimizer, Population, Random, pareto};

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
    /// Fails unless islands of these sizes can send and take in that many.
    pub fn check(&self, sizes: &[usize]) -> Result<(), Error> {
        self.topology.check(sizes.len())?;
        if self.mode == Mode::Asynchronous && sizes.len() > MOST_ASYNCHRONOUS_ISLANDS {
            let cause = format!(
                "`async` gives each island a thread, up to the limit of {MOST_ASYNCHRONOUS_ISLANDS}"
            );
            return Err(Error::new(cause).at("mode"));
        }
        for (&size, edges) in sizes.iter().zip(self.topology.in_degrees(sizes.len())) {
            let (count, arrivals) = (self.count, edges * self.count);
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
pub(crate) struct MigrationPolicy {
    residents: Vec<u32>,
    arrivals: Vec<u32>,
    /// Whether each arrival of the last admission stayed.
    pub accepted: Vec<bool>,
    /// The places that those took.
    pub places: Vec<u32>,
}

impl MigrationPolicy {
    /// Copies the emigrants into `migrants`.
    pub fn select(
        &mut self,
        migration: &Migration,
        members: &Population,
        migrants: &mut Population,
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
        migrants.clear();
        migrants.extend_from(members, &self.residents);
    }

    /// Lets the arrivals take residents' places. With several objectives, both are first ranked
    /// together, as a rank on another island says nothing here.
    pub fn admit(
        &mut self,
        replace: Replace,
        optimizer: &dyn Optimizer,
        members: &mut Population,
        arrivals: &mut Population,
        random: &mut Random,
    ) {
        pareto::rank_together(members, arrivals);
        arrivals.best(arrivals.len(), &mut self.arrivals);
        if optimizer.is_unique() {
            let mut seen: HashSet<&[u64]> = members.genomes().rows().collect();
            self.arrivals.retain(|&arrival| seen.insert(arrivals.genomes().row(arrival as usize)));
        }
        let count = self.arrivals.len();
        if replace == Replace::Random {
            let exposed = members.len().saturating_sub(optimizer.elites()).max(count);
            members.worst(exposed, &mut self.residents);
            self.keep_random(count, random);
        } else {
            members.worst(count, &mut self.residents);
        }
        self.places.clear();
        self.accepted.clear();
        self.accepted.resize(arrivals.len(), false);
        for (&place, &index) in self.residents.iter().zip(&self.arrivals) {
            let arrival = arrivals.get(index as usize);
            if replace == Replace::IfBetter && arrival.cost >= members.costs()[place as usize] {
                break;
            }
            members.set(place as usize, arrival);
            self.places.push(place);
            self.accepted[index as usize] = true;
        }
        pareto::rank(members);
    }

    fn keep_random(&mut self, count: usize, random: &mut Random) {
        let total = self.residents.len();
        (0..count.min(total))
            .for_each(|kept| self.residents.swap(kept, kept + random.below(total - kept)));
        self.residents.truncate(count);
    }
}
