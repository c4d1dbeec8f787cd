//! Archipel's statistics, on plain numbers.
//!
//! A run is an [`Observation`], and [`Observation::order`] is the one order of runs on an instance.
//!
//! | Question | Answer |
//! |---|---|
//! | Which setting is best? | [`choose_setting`], [`mean_ranks`] |
//! | Is one algorithm better? | [`rank_test()`] on one instance, [`van_elteren`] on all; [`holm()`] |
//! | Is one value of an axis better? | [`paired_test`] |
//! | Why? | [`reason`] |
//! | By how much? | [`expected_running_time`], [`ert_ratio()`] |
//! | Would it be on other instances? | [`wilcoxon`], [`friedman`], [`critical_difference`] |
//! | How good is a front? | [`hypervolume()`] |
//!
//! Wherever values are ranked, lower is better. Every result is the same on every platform: the
//! arithmetic is IEEE 754's, the other functions are `libm`'s, and the generator is a named one.

mod across_instances;
mod best_setting;
mod bootstrap;
#[cfg(test)]
mod calibration;
mod distributions;
mod ert;
mod exact;
mod ground;
mod holm;
mod hypervolume;
mod observation;
mod order;
mod paired;
mod rank_test;
mod success;

pub use across_instances::{Friedman, critical_difference, friedman, wilcoxon};
pub use best_setting::{choose_setting, mean_ranks};
pub use bootstrap::running_time_interval;
pub use ert::{ert, ert_ratio};
pub use ground::{Ground, Reason, reason};
pub use holm::holm;
pub use hypervolume::reference::{are_suspiciously_alike, is_too_far, reference_beyond};
pub use hypervolume::{MOST_OBJECTIVES, exact_hypervolume, hypervolume};
pub use observation::{Observation, expected_running_time, run_ranks, successes};
pub use order::{median, quantile, ranks};
pub use paired::{PairedTest, Seeded, paired_test};
pub use rank_test::{RankTest, mann_whitney, rank_test, run_a12, smallest_p, van_elteren};
pub use success::{fisher, wilson};

/// The seed of every bootstrap that a user sees, so that an interval is the same wherever it is shown.
pub const BOOTSTRAP_SEED: u64 = 1;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end, which may be infinite.
    pub high: f64,
}

/// A figure, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntervalEstimate {
    /// The figure.
    pub value: f64,
    /// Its interval, if the runs can give one.
    pub interval: Option<Interval>,
    /// Whether there are enough runs and successes for the interval to be as wide as it should.
    pub is_reliable: bool,
}

impl IntervalEstimate {
    /// The interval, unless it is too narrow to trust.
    pub fn reliable_interval(&self) -> Option<Interval> {
        self.interval.filter(|_| self.is_reliable)
    }
}

#[cfg(test)]
#[track_caller]
fn assert_close(got: f64, wanted: f64) {
    assert!((got - wanted).abs() <= 1e-8 * wanted.abs(), "{got} is not {wanted}");
}
