//! The results folder: journals of finished runs, checkpoints, the manifest and the CSV files.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

#![allow(missing_docs)]

mod format;
mod ioh;
mod recorder;
mod store;
mod tables;

pub use format::ENGINE;
pub use format::journal::{
    Header, Location, Logs, Provenance, StopRule, StoredResult, StoredRun, TracePoint,
};
pub use ioh::export_ioh;
pub use recorder::Recorder;
pub use store::{Folder, Journal, Manifest, SavedRun, Store, terms};
pub use tables::{RUN_FILES, STATISTICS_FILES, Tables, best_settings, cells};
