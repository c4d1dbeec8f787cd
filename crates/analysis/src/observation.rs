//! One run's result, the order of runs, and the expected running time of many.

use std::cmp::Ordering;

use crate::order::ranks_by;

/// What the statistics need to know of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// The evaluations that it spent.
    pub evaluations: u64,
    /// Whether it reached the target.
    pub solved: bool,
    /// Its best fitness, with the sign turned so that lower is better. It is infinite if the run
    /// found nothing feasible.
    pub cost: f64,
    /// The violation of its solution, which is 0 if that is feasible.
    pub violation: f64,
}

impl Observation {
    /// A run on a problem without constraints.
    pub fn new(evaluations: u64, solved: bool, cost: f64) -> Self {
        Self { evaluations, solved, cost, violation: 0.0 }
    }

    /// The evaluations that it took to reach the target: infinite if it did not, so that unsolved
    /// runs tie for worst.
    pub fn running_time(&self) -> f64 {
        if self.solved { self.evaluations as f64 } else { f64::INFINITY }
    }

    /// The one order of runs on an instance, best first: solved ones by evaluations, then the
    /// others by cost, and those with nothing feasible by violation.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self.solved, other.solved) {
            (true, true) => self.evaluations.cmp(&other.evaluations),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            // Adding zero makes -0 and 0 alike.
            (false, false) => ((self.cost + 0.0).total_cmp(&(other.cost + 0.0)))
                .then(self.violation.total_cmp(&other.violation)),
        }
    }
}

/// Each run's rank in [`Observation::order`], from 1. Ties share the mean of their ranks.
pub fn run_ranks(runs: &[Observation]) -> Vec<f64> {
    ranks_by(runs, Observation::order)
}

/// How many of the runs reached the target.
pub fn successes(runs: &[Observation]) -> u64 {
    runs.iter().filter(|run| run.solved).count() as u64
}

/// The evaluations of all runs, solved or not, for each success; infinite if none solved.
///
/// This is what one solution costs on average when failed runs are started again.
pub fn expected_running_time(runs: &[Observation]) -> f64 {
    evaluations_per_success(runs.iter())
}

pub(crate) fn evaluations_per_success<'a>(runs: impl Iterator<Item = &'a Observation>) -> f64 {
    let (mut spent, mut successes) = (0_u128, 0_u64);
    for run in runs {
        spent += u128::from(run.evaluations);
        successes += u64::from(run.solved);
    }
    if successes == 0 { f64::INFINITY } else { spent as f64 / successes as f64 }
}

/// Runs that solved at the given evaluations, then `failures` that gave up at 1,000.
#[cfg(test)]
pub(crate) fn runs(successes: &[u64], failures: usize) -> Vec<Observation> {
    let solved = successes.iter().map(|&evaluations| Observation::new(evaluations, true, 0.0));
    let failed = Observation::new(1000, false, 1.0);
    solved.chain(std::iter::repeat_n(failed, failures)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solved_runs_rank_by_time_and_the_others_by_cost() {
        let run = Observation::new;
        let runs = [
            run(10, false, f64::INFINITY),
            run(900, true, -5.0),
            run(1000, false, 0.0),
            run(20, true, -1.0),
            run(5, false, 3.0),
            run(7, false, -0.0),
        ];
        assert_eq!(run_ranks(&runs), [6.0, 2.0, 3.5, 1.0, 5.0, 3.5]);
    }

    #[test]
    fn runs_with_nothing_feasible_come_last_and_rank_by_violation() {
        let infeasible =
            |violation| Observation { violation, ..Observation::new(9, false, f64::INFINITY) };
        let runs = [infeasible(0.6), Observation::new(9, false, 1e9), infeasible(1e-8)];
        assert_eq!(run_ranks(&runs), [3.0, 1.0, 2.0]);
    }

    #[test]
    fn failed_runs_are_paid_for() {
        assert_eq!(expected_running_time(&runs(&[100, 300], 0)), 200.0);
        assert_eq!(expected_running_time(&runs(&[100, 300], 3)), 1700.0);
    }

    #[test]
    fn no_success_takes_for_ever() {
        assert_eq!(expected_running_time(&runs(&[], 3)), f64::INFINITY);
        assert_eq!(expected_running_time(&[]), f64::INFINITY);
    }
}
