//! From a study file to a plan: a [`Study`] is read and checked, and a [`Plan`] lists its runs.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

#![allow(missing_docs)]

pub mod catalogue;
pub mod identity;
pub mod limits;

mod assembly;
mod failure;
mod plan;
mod registry;
mod study;

pub use failure::{Document, Failure, Fault, Place};
pub use limits::MOST_THREADS;
pub use plan::{Group, Phase, Plan, Run};
pub use registry::{Preset, Registry};
pub use study::{
    Algorithm, Node, Setting, Setup, Study, StudyInstance, binds_results, instance_names, read_all,
    read_text,
};
