//! Runs a study into a results folder. Nothing here prints, or reads the environment.
//!
//! A [`Runner`] holds the options and the means to cancel. It can [`run`](Runner::run) the stages
//! of a study, [`estimate`](Runner::estimate) their cost, and [`verify`](Runner::verify) or
//! [`replay`](Runner::replay) what a folder holds. A [`Solver`] runs a preset once on each instance.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod audit;
mod estimate;
mod function;
mod memory;
mod runner;
mod solve;
mod sweep;

pub use audit::Verification;
pub use estimate::{Cost, CostEstimate};
pub use runner::{Runner, Worker};
pub use solve::{Answer, Layout, Solver};
pub use sweep::{Scope, Shard, Status, SweepSummary, Watcher};
