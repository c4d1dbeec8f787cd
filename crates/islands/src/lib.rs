//! The island model: topologies, migration, epochs on rayon's threads, and stop rules.
//!
//! Each island is a rayon task for one *epoch*, and leaves a record of each generation. One
//! ledger merges the records in a fixed order and applies the stop rules, so neither the number of
//! threads nor the length of an epoch can change a result.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod archipelago;
mod asynchronous;
mod backlog;
mod island;
mod ledger;
mod log;
mod migration;
mod model;
mod pace;
mod scoring;
mod stop;
mod topology;
mod trace;

pub use archipelago::{Archipelago, Checkpoint, Outcome, Progress};
pub use log::{Arrival, Log, Observer, Row, Schedule, Spread};
pub use migration::{Emigrants, Migration, Mode, Replace};
pub use model::{Model, split};
pub use stop::{Reason, Stop};
pub use topology::Topology;
pub use trace::{Trace, milestones};

#[cfg(test)]
mod tests;
