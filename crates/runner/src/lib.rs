//! Runs a study into a results folder. Nothing here prints, or reads the environment.
//!
//! A [`Runner`] holds the options and the means to cancel. It can [`run`](Runner::run) the stages
//! of a study, [`estimate`](Runner::estimate) their cost, and [`verify`](Runner::verify) or
//! [`replay`](Runner::replay) what a folder holds. [`solve()`] races an algorithm on single instances.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod audit;
mod estimate;
mod runner;
mod solve;
mod sweep;

pub use audit::Verification;
pub use estimate::Estimate;
pub use runner::Runner;
pub use solve::{Answer, Input, Request, solve};
pub use sweep::{Scope, Shard, Status, SweepSummary, Watcher};
