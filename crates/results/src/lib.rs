//! The results folder: what is in it, and how it is written and read.
//!
//! | Part | Job |
//! |---|---|
//! | `format` | The types that are on the disk. They never change. |
//! | `store` | The truth: journals of finished runs, checkpoints, and the [`Manifest`] |
//! | `schedule` | Which runs a study needs next, and which settings are best, given the finished runs |
//! | `tables` | The CSV files, which follow from the store. `tables/columns.rs` has every column. |
//! | `reading` | A folder's runs as values, in [`FolderRuns`] |
//! | `ioh` | The export to IOHanalyzer |
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod csv_rows;
mod findings;
mod format;
mod ioh;
mod reading;
mod recorder;
mod schedule;
mod store;
mod tables;

pub use findings::{BestSolution, Findings};
pub use format::ENGINE;
pub use format::answers::{Answers, Probe, Role, StoredAnswer};
pub use format::journal::Location;
pub use format::run::{StopRule, StoredResult, StoredRun};
pub use ioh::{Export, IMPROVEMENTS_KEPT, export_ioh};
pub use reading::{FolderRuns, JournalRuns, ListedRun, MergedFront, MergedPoint, RunSummary};
pub use recorder::Recorder;
pub use schedule::{Position, Schedule, Slot, Stage};
pub use store::{
    Admission, Folder, Inheritance, InstanceEntry, Journal, MOST_PROBES, Manifest, ProgramWatch,
    Reusable, SavedRun, Store, stored_answers,
};
pub use tables::{Quartiles, Table, Tables, cells};
