//! The keys of a study that belong to no kind: their names, values, defaults and help.

mod algorithm;
mod dotted;
mod sections;
mod values;

pub(crate) use algorithm::*;
pub(crate) use dotted::{leading_key, rank, short_name, top_key, without_island};
pub use sections::INSTANCE_KEYS;
pub(crate) use sections::*;
pub(crate) use values::as_cell;
