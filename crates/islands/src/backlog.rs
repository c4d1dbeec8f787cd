//! The records of an asynchronous island that the aggregator has not reached yet.

use std::collections::VecDeque;

use archipel_core::Error;

use crate::record::GenerationRecord;

/// A fast island may be millions of generations ahead, so those that only spent evaluations are
/// folded into the next record.
#[derive(Default)]
pub(crate) struct Backlog {
    /// Each record, after how many folded generations.
    records: VecDeque<(u64, Result<GenerationRecord, Error>)>,
}

impl Backlog {
    pub fn push(&mut self, mut record: Result<GenerationRecord, Error>) {
        let is_uneventful = |(_, last): &mut (u64, Result<GenerationRecord, Error>)| {
            last.as_ref().is_ok_and(|last| {
                last.measurement.is_none()
                    && last.members.is_none()
                    && last.tally.improvements.is_empty()
            })
        };
        let mut folded = 0;
        if let Ok(GenerationRecord { tally, .. }) = &mut record
            && let Some((earlier, Ok(mut last))) = self.records.pop_back_if(is_uneventful)
        {
            tally
                .improvements
                .iter_mut()
                .for_each(|found| found.evaluation += last.tally.evaluations);
            tally.evaluations += last.tally.evaluations;
            tally.neighbours += last.tally.neighbours;
            tally.used_deltas |= last.tally.used_deltas;
            last.tally.failures.append(last.tally.evaluations, std::mem::take(&mut tally.failures));
            tally.failures = last.tally.failures;
            folded = earlier + 1;
        }
        self.records.push_back((folded, record));
    }

    /// The next generation's record, which is empty if that was folded.
    pub fn pop(&mut self) -> Option<Result<GenerationRecord, Error>> {
        match self.records.front_mut()? {
            (0, _) => self.records.pop_front().map(|(_, record)| record),
            (folded, _) => {
                *folded -= 1;
                Some(Ok(GenerationRecord::default()))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Whether it holds more than one generation.
    pub fn has_several(&self) -> bool {
        self.records.len() > 1 || self.records.front().is_some_and(|(folded, _)| *folded > 0)
    }
}

#[cfg(test)]
mod tests {
    use archipel_core::evaluator::{Improvement, Tally};

    use super::*;

    #[test]
    fn uneventful_generations_take_no_room_and_lose_no_evaluation() {
        let mut backlog = Backlog::default();
        for generation in 0..1000 {
            let found = (generation == 600).then_some(Improvement { evaluation: 2, cost: 0.0 });
            let tally = Tally {
                evaluations: 3,
                improvements: found.into_iter().collect(),
                ..Tally::default()
            };
            backlog.push(Ok(GenerationRecord { tally, ..GenerationRecord::default() }));
        }
        assert_eq!(backlog.records.len(), 2);
        let tallies: Vec<Tally> =
            std::iter::from_fn(|| backlog.pop()).map(|record| record.unwrap().tally).collect();
        assert_eq!(
            (tallies.len(), tallies.iter().map(|tally| tally.evaluations).sum::<u64>()),
            (1000, 3000)
        );
        assert_eq!(tallies[600].improvements[0].evaluation, 1802);
    }
}
