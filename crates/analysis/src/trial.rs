//! One run's result, and the expected running time of many.

/// What the statistics need to know of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// The evaluations that it spent.
    pub evaluations: u64,
    /// Whether it reached the target.
    pub solved: bool,
    /// Its best fitness, with the sign turned so that lower is better.
    pub cost: f64,
}

impl Trial {
    /// The evaluations that it took to reach the target: infinite if it did not, so that unsolved
    /// runs tie for worst.
    pub fn running_time(&self) -> f64 {
        if self.solved { self.evaluations as f64 } else { f64::INFINITY }
    }
}

/// The evaluations of all runs, solved or not, for each success; infinite if none solved.
///
/// This is what one solution costs on average when failed runs are started again.
pub fn expected_running_time(trials: &[Trial]) -> f64 {
    evaluations_per_success(trials.iter())
}

pub(crate) fn evaluations_per_success<'a>(trials: impl Iterator<Item = &'a Trial>) -> f64 {
    let (mut spent, mut successes) = (0_u128, 0_u64);
    for trial in trials {
        spent += u128::from(trial.evaluations);
        successes += u64::from(trial.solved);
    }
    if successes == 0 { f64::INFINITY } else { spent as f64 / successes as f64 }
}

/// Whether the runs can tell how uncertain their expected running time is.
pub(crate) fn shows_spread(trials: &[Trial]) -> bool {
    trials.len() > 1 && trials.iter().any(|trial| trial.solved)
}

/// Runs that solved at the given evaluations, then `failures` that gave up at 1,000.
#[cfg(test)]
pub(crate) fn trials(successes: &[u64], failures: usize) -> Vec<Trial> {
    let solved =
        successes.iter().map(|&evaluations| Trial { evaluations, solved: true, cost: 0.0 });
    let failed = Trial { evaluations: 1000, solved: false, cost: 1.0 };
    solved.chain(std::iter::repeat_n(failed, failures)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_runs_are_paid_for() {
        assert_eq!(expected_running_time(&trials(&[100, 300], 0)), 200.0);
        assert_eq!(expected_running_time(&trials(&[100, 300], 3)), 1700.0);
    }

    #[test]
    fn no_success_takes_for_ever() {
        assert_eq!(expected_running_time(&trials(&[], 3)), f64::INFINITY);
        assert_eq!(expected_running_time(&[]), f64::INFINITY);
    }
}
