//! Runs a study into a results folder. Nothing here prints.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod audit;
mod estimate;
mod solve;
mod sweep;

pub use audit::{Verdict, replay, verify};
pub use estimate::{Estimate, estimate};
pub use solve::{Answer, Input, Request, solve};
pub use sweep::{Scope, Shard, Status, Summary, Watcher, prepare, sweep};
