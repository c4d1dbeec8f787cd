//! A run's recent scores, in bounded memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// About the most that each of the two tables takes.
const TABLE_BYTES: usize = 32 << 20;
/// What an entry takes besides its genome and score.
const ENTRY_BYTES: usize = 96;

/// The scores of the genomes that a run's islands have met lately.
#[derive(Default)]
pub struct Cache(Mutex<Tables>);

/// When the newer table is full, it takes the older one's place.
#[derive(Default)]
pub(super) struct Tables {
    newer: HashMap<Box<[u64]>, Box<[f64]>>,
    older: HashMap<Box<[u64]>, Box<[f64]>>,
}

impl Cache {
    pub(super) fn lock(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tables {
    pub fn get(&self, genome: &[u64]) -> Option<&[f64]> {
        self.newer.get(genome).or_else(|| self.older.get(genome)).map(|score| &**score)
    }

    pub fn insert(&mut self, genome: &[u64], score: &[f64]) {
        let entry = ENTRY_BYTES + size_of_val(genome) + size_of_val(score);
        if self.newer.len() * entry >= TABLE_BYTES {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(genome.into(), score.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_forgets_the_oldest_scores_and_keeps_the_latest() {
        let (mut tables, genome) = (Tables::default(), |gene| vec![gene; 1 << 17]);
        (0..100).for_each(|gene| tables.insert(&genome(gene), &[gene as f64]));
        assert!(tables.newer.len() + tables.older.len() <= 64);
        assert_eq!((tables.get(&genome(0)), tables.get(&genome(70))), (None, Some(&[70.0][..])));
    }
}
