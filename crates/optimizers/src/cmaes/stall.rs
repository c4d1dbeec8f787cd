//! When a search has stalled, so that a restart is worth more than going on.
//!
//! The two tests follow `TolFun` and `Stagnation` of Hansen's tutorial. Neither depends on the unit
//! of the fitness.

use serde::{Deserialize, Serialize};

use super::parameters::Parameters;

/// Costs count as equal if they differ by at most this share.
const TOLERANCE: f64 = 1e-12;

/// The most generations in a period, which bounds the memory of a long search.
const LONGEST_PERIOD: usize = 2000;

/// A search stagnates after so many periods in a row that set no record.
const IDLE_PERIODS: u32 = 2;

/// What the tests remember of one search.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    generations: usize,
    /// The best cost of each of the last `level_generations`.
    level: f64,
    level_generations: usize,
    /// The best costs and the median costs of this period's generations.
    period: [Vec<f64>; 2],
    /// The lowest median that each of those has had in a period.
    records: Option<[f64; 2]>,
    idle_periods: u32,
}

impl Progress {
    /// Notes a generation's best and median cost, and says whether to restart.
    pub fn has_stalled(&mut self, best: f64, median: f64, parameters: &Parameters) -> bool {
        self.generations += 1;
        // Few samples in many genes need longer to show progress.
        let allowance = 30 * parameters.genes / parameters.weights.len();
        self.is_level(best, 10 + allowance) || self.stagnates([best, median], 60 + allowance)
    }

    /// Whether the best cost of each generation has been the same for so long.
    fn is_level(&mut self, best: f64, generations: usize) -> bool {
        let tolerance = TOLERANCE * best.abs().min(self.level.abs());
        if best == self.level || (best - self.level).abs() <= tolerance {
            self.level_generations += 1;
        } else {
            (self.level, self.level_generations) = (best, 1);
        }
        self.level_generations >= generations
    }

    /// Whether the costs still vary, as under noise, but have stopped falling.
    fn stagnates(&mut self, costs: [f64; 2], shortest_period: usize) -> bool {
        self.period.iter_mut().zip(costs).for_each(|(history, cost)| history.push(cost));
        let length = shortest_period.max(self.generations / 10).min(LONGEST_PERIOD);
        if self.period[0].len() < length {
            return false;
        }
        let [best, median] = self.period.each_mut().map(|history| {
            let middle = *history.select_nth_unstable_by(length / 2, f64::total_cmp).1;
            history.clear();
            middle
        });
        let [best_record, median_record] = self.records.unwrap_or([f64::INFINITY; 2]);
        let is_record = best < best_record || median < median_record;
        self.idle_periods = if is_record { 0 } else { self.idle_periods + 1 };
        self.records = Some([best.min(best_record), median.min(median_record)]);
        self.idle_periods >= IDLE_PERIODS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generation that stalls in 10 genes with 10 samples, of the first 5,000.
    fn stalls_at(cost: impl Fn(f64) -> f64) -> Option<u32> {
        let (parameters, mut progress) = (Parameters::new(10, 10), Progress::default());
        (1..=5000).find(|&generation| {
            let best = cost(generation.into());
            progress.has_stalled(best, 2.0 * best, &parameters)
        })
    }

    #[test]
    fn level_or_wavering_costs_stall_and_falling_ones_do_not_in_any_unit() {
        for unit in [1e-100, 1.0, 1e100] {
            assert_eq!(stalls_at(|generation| unit * (1.0 + 1e-13 / generation)), Some(40));
            assert_eq!(stalls_at(|generation| unit * (1.0 + generation % 3.0)), Some(270));
            assert_eq!(stalls_at(|generation| unit / generation), None);
        }
    }
}
