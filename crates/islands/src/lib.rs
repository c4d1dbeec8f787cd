//! The island model: one clock for all islands, migration, lines of descent and stop rules.
//!
//! | Module | Job |
//! |---|---|
//! | `clock`, `shares` | The order of a run's evaluations, whatever its budget |
//! | `island` | One population, which sends and admits migrants and leaves records |
//! | `scheduler`, `gathering` | Which island runs when and where. It changes no result. |
//! | `aggregator` | Merges the records in the order of the clock, and applies the stop rules |
//! | `archipelago` | A run: the scheduler and then the aggregator, an *epoch* at a time |
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

pub mod summary;

mod aggregator;
mod archipelago;
mod asynchronous;
mod checkpoint;
mod clock;
mod front;
mod gathering;
mod island;
mod lineage;
mod log;
mod migration;
mod model;
mod policies;
mod record;
mod result;
mod scheduler;
mod scoring;
mod shares;
mod signals;
mod stop;
mod trace;

pub use archipelago::{Archipelago, Progress};
pub use checkpoint::Checkpoint;
pub use front::FrontPoint;
pub use lineage::{Hop, Route};
pub use log::{Arrival, IslandRow, Log, LoggedGenerations, Observer, Row, Spread};
pub use migration::{Interval, Migration, Mode, Policy};
pub use model::{IslandSetup, Model};
pub use policies::{along_edges, by_selection, policy_kinds};
pub use result::{Extras, FinalMember, RunResult};
pub use stop::{Reason, Stop};
pub use summary::Summary;
pub use trace::{KEPT_IN_FULL, Trace, milestones};

#[cfg(test)]
mod tests;
