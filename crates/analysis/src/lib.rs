//! Archipel's statistics, on plain numbers.
//!
//! A run is an [`Observation`], and [`Observation::order`] is the one order of runs on an instance.
//!
//! | Question | Answer |
//! |---|---|
//! | Which setting is best? | [`choose_setting`], [`mean_ranks`] |
//! | Is one algorithm better? | [`rank_test()`] on one instance, [`van_elteren`] on all; [`holm()`] |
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
mod ert_ratio;
mod holm;
mod hypervolume;
mod mean_ratio;
mod observation;
mod order;
mod rank_test;
mod success;

pub use across_instances::{Friedman, critical_difference, friedman, wilcoxon};
pub use best_setting::{SettingChoice, Standing, best_setting, choose_setting, mean_ranks};
pub use bootstrap::{running_time_interval, running_time_ratio_interval};
pub use ert_ratio::{ErtRatio, ert_ratio};
pub use holm::holm;
pub use hypervolume::{MOST_OBJECTIVES, hypervolume};
pub use mean_ratio::{mean_ratio, mean_ratio_interval};
pub use observation::Observation as Trial;
pub use observation::{Observation, expected_running_time, run_ranks, successes};
pub use order::{median, quantile, ranks};
pub use rank_test::{
    RankTest, a12, mann_whitney, rank_test, smallest_mann_whitney_p, smallest_p, van_elteren,
};
pub use success::{fisher, wilson};

use distributions::Z;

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

#[cfg(test)]
#[track_caller]
fn assert_close(got: f64, wanted: f64) {
    assert!((got - wanted).abs() <= 1e-8 * wanted.abs(), "{got} is not {wanted}");
}
