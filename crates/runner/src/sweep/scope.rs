//! Which of a study's runs one process does.

use std::str::FromStr;

/// One of N parts of a study: every Nth run of the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("a shard is I/N with I from 1 to N, such as 1/4".into()),
        }
    }
}

/// A process's part in a sweep.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scope {
    /// Only this shard's runs, and no CSV files.
    pub shard: Option<Shard>,
    /// Leave the runs of `[confirm]` for later.
    pub search_only: bool,
    /// How many threads; by default one for each core.
    pub threads: Option<usize>,
}

impl Scope {
    pub(super) fn includes(&self, index: usize) -> bool {
        self.shard.is_none_or(|shard| index % shard.count == shard.number - 1)
    }
}
