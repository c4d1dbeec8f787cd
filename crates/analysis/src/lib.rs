//! Archipel's statistics, on plain numbers.
//!
//! Wherever values are ranked, lower is better. Every result is the same on every platform: the
//! arithmetic is IEEE 754's, the other functions are `libm`'s, and the generator is a named one.

mod bootstrap;
mod holm;
mod mann_whitney;
mod mean_ratio;
mod order;
mod standing;
mod success;
mod trial;

pub use bootstrap::{running_time_interval, running_time_ratio_interval};
pub use holm::holm;
pub use mann_whitney::{RankTest, mann_whitney, smallest_mann_whitney_p};
pub use mean_ratio::{mean_ratio, mean_ratio_interval};
pub use order::{median, quantile, ranks};
pub use standing::{Standing, best_setting};
pub use success::{fisher, wilson};
pub use trial::{Trial, expected_running_time};

/// The seed of every bootstrap. With it, `summary.csv` and a comparison show the same intervals.
pub const BOOTSTRAP_SEED: u64 = 1;

/// The normal deviate with 2.5% above it.
const Z: f64 = 1.959_963_984_540_054;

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
