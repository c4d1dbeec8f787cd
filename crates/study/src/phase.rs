//! The two phases of a study.

use serde::{Deserialize, Serialize};

/// A phase of a study. Its number feeds the seeds of its runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The search of the grid.
    Search,
    /// The rerun of each algorithm's best setting on fresh seeds.
    Confirm,
}

impl Phase {
    /// The phase with this [`name`](Self::name), in any case.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Search, Self::Confirm].into_iter().find(|own| name.eq_ignore_ascii_case(own.name()))
    }

    /// What the `phase` column shows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Confirm => "confirm",
        }
    }
}
