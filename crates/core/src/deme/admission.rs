//! How a deme takes in migrants.

use std::collections::HashSet;

use super::Deme;
use crate::genome::raw::Raw;
use crate::migration::{Admission, Immigration};
use crate::{Error, Line, Population};

/// Migrants at an island's door, with buffers that serve one admission after another.
pub struct Arrivals {
    /// With the lines that the island has given them.
    pub migrants: Population,
    /// Takes the place that each got.
    pub places: Vec<Option<usize>>,
    /// Those that the search does not turn away, by their numbers and as the policy sees them.
    welcome: Vec<u32>,
    candidates: Population,
    /// The places that those took.
    pub(super) taken: Vec<u32>,
}

impl Arrivals {
    /// These migrants.
    pub fn new(migrants: Population) -> Self {
        let candidates = Population::new(migrants.genomes().shape().clone());
        Self { migrants, candidates, places: Vec::new(), welcome: Vec::new(), taken: Vec::new() }
    }
}

impl Deme<'_> {
    pub(super) fn admit(
        &mut self,
        arrivals: &mut Arrivals,
        policy: &dyn Immigration,
    ) -> Result<(), Error> {
        let Arrivals { migrants, places, welcome, candidates, taken } = arrivals;
        if !std::mem::replace(&mut self.has_lines, true) {
            self.members.lines = vec![Line::NEW; self.size];
        }
        places.clear();
        places.resize(migrants.len(), None);
        taken.clear();
        self.find_distinct(migrants, welcome);
        welcome.retain(|&index| self.search.admits(migrants.get(index as usize), &self.members));
        if welcome.is_empty() {
            return Ok(());
        }
        candidates.clear();
        candidates.extend_from(migrants, welcome);
        let mut admission = Admission {
            members: &mut self.members,
            arrivals: candidates,
            optimizer: self.optimizer,
            search: &mut *self.search,
            evaluator: &mut self.evaluator,
            context: &mut self.context,
        };
        admission.rank_together();
        let chosen = policy.places(&mut admission)?;
        check_places(&chosen, candidates.len(), self.size)?;

        // A policy that rewrites the arrivals may make one that the island has.
        let mut distinct = Vec::new();
        if policy.evaluates() {
            self.find_distinct(candidates, &mut distinct);
        }
        for (index, place) in chosen.into_iter().enumerate() {
            if let Some(place) = place
                && (!policy.evaluates() || distinct.contains(&(index as u32)))
            {
                self.members.set(place, candidates.get(index));
                places[welcome[index] as usize] = Some(place);
                taken.push(place as u32);
            }
        }
        if self.members.objective_count > 0 {
            self.search.rank(&mut self.members, &mut self.context);
        }
        Ok(())
    }

    /// Lists all of the migrants, or on an island of unique members those that would keep it so.
    fn find_distinct(&self, migrants: &Population, distinct: &mut Vec<u32>) {
        distinct.clear();
        distinct.extend(0..migrants.len() as u32);
        if self.optimizer.is_unique() {
            let mut seen: HashSet<&[u64]> = self.members.genomes().rows().collect();
            distinct.retain(|&index| seen.insert(migrants.genomes().row(index as usize)));
        }
    }

    /// Tells the search that migrants have taken these places.
    pub fn migrated(&mut self, places: &[u32]) {
        if !places.is_empty() {
            self.search.migrated(&self.members, places);
        }
    }
}

fn check_places(places: &[Option<usize>], arrivals: usize, size: usize) -> Result<(), Error> {
    let mut taken = Vec::from_iter(places.iter().flatten());
    taken.sort_unstable();
    let cause = if places.len() != arrivals {
        format!("gave {} places for {arrivals} arrivals", places.len())
    } else if let Some(place) = taken.last().filter(|&&&place| place >= size) {
        format!("named row {place}, but the island's {size} members are rows 0 to {}", size - 1)
    } else if let Some(pair) = taken.windows(2).find(|pair| pair[0] == pair[1]) {
        format!("gave row {} to two arrivals", pair[0])
    } else {
        return Ok(());
    };
    Err(Error::new(format!("the policy `migration.replace` {cause}")))
}
