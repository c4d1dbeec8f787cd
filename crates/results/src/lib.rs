//! The results folder: journals of finished runs, checkpoints, the manifest and the CSV files.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

#![allow(missing_docs)]

mod ioh;
mod recorder;
mod store;
mod tables;

pub use ioh::export_ioh;
pub use recorder::Recorder;
pub use store::{
    ENGINE, Folder, Header, Journal, Location, Manifest, Provenance, Record, Saved, Store, terms,
};
pub use tables::{RUN_FILES, STATISTICS_FILES, Tables, best_settings, cells};
