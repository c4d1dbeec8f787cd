//! How a sweep tells its caller what it is doing.

use std::time::Duration;

/// How often finished runs are collected. Waking for each one would slow tiny runs down.
pub(super) const TICK: Duration = Duration::from_millis(25);

/// How far a stage has got.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The stage: `search`, a race's `round-1` and so on, or `confirm`.
    pub stage: &'a str,
    /// The runs that this process has to do in it.
    pub pending: usize,
    /// Those of them that are finished.
    pub finished: usize,
    /// The runs in progress, as a number of whole ones.
    pub under_way: f64,
}

/// Hears about a sweep as it goes, on the thread that started it.
pub trait Watcher {
    /// Called many times a second while runs are in progress.
    fn status(&mut self, _status: Status<'_>) {}
    /// Called as often while another process holds the folder.
    fn waiting(&mut self) {}
    /// Something that the user should know, though the sweep goes on.
    fn warn(&mut self, _warning: &str) {}
}

/// Ignores everything.
impl Watcher for () {}
