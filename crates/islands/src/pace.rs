//! How long an epoch is, and whether it is worth sharing among threads. Neither changes a result.

use std::time::Duration;

/// Long enough to hide the cost of a join, and short enough to notice Ctrl-C or a deadline.
const EPOCH: Duration = Duration::from_millis(20);
/// Below this much work, waking another thread costs more than it saves.
const SHARED_WORK: Duration = Duration::from_micros(100);

#[derive(Default)]
pub(crate) struct Pace {
    /// The work of one generation of all islands, as last measured.
    work: Duration,
    /// The generations measured. An epoch is never longer, as early ones say little.
    measured: u64,
}

impl Pace {
    /// The most generations for the next epoch.
    pub fn length(&self) -> u64 {
        let fitting = EPOCH.as_nanos() as u64 / (self.work.as_nanos() as u64).max(1);
        fitting.min(self.measured).max(1)
    }

    pub fn is_worth_sharing(&self, generations: u64) -> bool {
        self.work.as_nanos() * u128::from(generations) >= SHARED_WORK.as_nanos()
    }

    pub fn measure(&mut self, generations: u64, work: Duration) {
        let latest = Duration::from_nanos(work.as_nanos() as u64 / generations);
        // One slow epoch among many may only mean that the thread was descheduled.
        self.work = if self.measured < 8 { latest } else { latest.min(2 * self.work) };
        self.measured += generations;
    }
}
