//! From a study file to a results folder.
//!
//! Data flows one way: a [`Study`] is read and checked, a [`Plan`] lists its runs, a [`sweep()`]
//! appends each finished run to the store, the CSV tables follow from the store, and the
//! [`report`] follows from the tables. Nothing here prints.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

pub mod catalogue;
pub mod report;

mod assembly;
mod audit;
mod estimate;
mod external;
mod failure;
mod identity;
mod ioh;
mod limits;
mod plan;
mod registry;
mod slurm;
mod solve;
mod store;
mod study;
mod sweep;
mod tables;

pub use audit::{Verdict, replay, verify};
pub use estimate::{Estimate, estimate};
pub use external::end_programs;
pub use failure::{Document, Failure, Fault, Place};
pub use ioh::export_ioh;
pub use limits::MOST_THREADS;
pub use plan::{Phase, Plan};
pub use registry::{Preset, Registry, Toolbox};
pub use slurm::{Job, Submission, shell_word};
pub use solve::{Answer, Input, Request, solve};
pub use store::{ENGINE, Manifest};
pub use study::Study;
pub use sweep::{Scope, Shard, Status, Summary, Watcher, sweep};
pub use tables::{cells, json_array};
