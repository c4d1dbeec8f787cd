//! Sizes far above real use. Past one, a study is refused before anything is allocated.

use crate::failure::Failure;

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

/// A pool of `threads`, or of one for each core.
pub fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool, Failure> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder.build().map_err(|error| Failure::work(format!("cannot start threads: {error}")))
}
