//! From a study file to checked settings, each of which can be built into a model.
//!
//! A [`Study`] is read in this order:
//!
//! | Module | Step |
//! |---|---|
//! | `node` | TOML becomes a tree that remembers each key's line |
//! | `setup` | What all algorithms share: the instances, the stop rules and the logs |
//! | `grid` | An algorithm's layers are merged, and its axes give its [`Setting`]s |
//! | `configuration` | Each setting's parameters are parsed, once, into types |
//! | `assembly` | A configuration and an instance give the model that runs |
//! | `run` | Each replicate of that model gets its seed and its id |
//!
//! `schema` declares the keys, the [`Registry`] holds the kinds and presets that they can name, and
//! [`identity`] makes the ids that results are stored under.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

pub mod catalogue;
pub mod identity;
pub mod limits;

mod assembly;
mod configuration;
mod failure;
mod files;
mod grid;
mod initial;
mod merge;
mod node;
mod phase;
mod presets;
mod registry;
mod run;
mod schema;
mod setting;
mod setup;
mod study;
mod warnings;
mod wildcards;

pub use configuration::{Configuration, Parameters};
pub use failure::{ConfigurationError, Document, Failure, Fault, Place};
pub use files::{InputFile, Purpose, instance_names, read_all, read_text};
pub use limits::MOST_THREADS;
pub use phase::Phase;
pub use registry::Registry;
pub use run::{Group, Run};
pub use schema::INSTANCE_KEYS;
pub use setting::{Algorithm, Setting};
pub use setup::{PhaseSetup, Setup, StudyInstance, binds_results};
pub use study::Study;

#[cfg(test)]
mod tests;
