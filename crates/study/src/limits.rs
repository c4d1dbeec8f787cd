//! Sizes far above real use. Past one, a study is refused before anything is allocated.

/// For each phase of a study.
pub const MOST_RUNS: i64 = 10_000_000;
pub(crate) const MOST_SETTINGS: usize = 100_000;
pub(crate) const MOST_RANGE_STEPS: i64 = 10_000;
pub(crate) const MOST_MEMBERS: i64 = 100_000_000;
pub(crate) const MOST_ISLANDS: i64 = 4096;
/// For one run's members, children and migrants together.
pub const MOST_GENOME_BYTES: u128 = 4 << 30;
pub(crate) const MOST_STUDY_BYTES: u64 = 16 << 20;
/// For each file of instances, and for a manifest.
pub const MOST_FILE_BYTES: u64 = 256 << 20;
pub(crate) const MOST_NESTING: usize = 16;
/// The most threads that a command starts for its work.
pub const MOST_THREADS: usize = 1024;
