//! The island model: topologies, migration, epochs on rayon's threads, and stop rules.
//!
//! Each island is a rayon task for one *epoch*, and leaves a record of each generation. One
//! aggregator merges the records in a fixed order and applies the stop rules, so neither the number of
//! threads nor the length of an epoch can change a result.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod aggregator;
mod archipelago;
mod asynchronous;
mod backlog;
mod checkpoint;
mod front;
mod island;
mod log;
mod migration;
mod model;
mod pace;
mod record;
mod result;
mod scoring;
mod stop;
mod topology;
mod trace;

pub use archipelago::{Archipelago, Progress};
pub use checkpoint::{Checkpoint, Totals};
pub use front::FrontPoint;
pub use log::{Arrival, Log, LoggedGenerations, Observer, Row, Spread};
pub use migration::{Emigrants, Migration, Mode, Replace};
pub use model::{IslandSetup, Model, split};
pub use result::{Extras, FinalMember, RunResult};
pub use stop::{Reason, Stop};
pub use topology::Topology;
pub use trace::{KEPT_IN_FULL, Trace, milestones};

#[cfg(test)]
mod tests;
