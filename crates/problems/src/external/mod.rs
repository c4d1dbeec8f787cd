//! A user's own problem, and the `external` kind, whose fitness function is the user's program.
//!
//! A [`Definition`] is what the keys of `[problem]` say, for a program and for a Python function
//! alike. A program is asked a line for each genome and answers with a line. Its processes are
//! reused from run to run, and belong to a [`Processes`] value, which ends them.

mod answer;
mod command;
mod definition;
mod keys;
mod pool;
mod problem;
mod process;
mod program;
mod shape;
mod variables;

use std::path::PathBuf;

use archipel_core::Problem;
use archipel_core::kinds::Kind;

pub use command::Stamp;
pub use definition::Definition;
pub use keys::{FREE_KEYS, FUNCTION_KEYS, GOING_ON, ORDER, TIMEOUT};
pub use pool::{Doubt, Processes};
use problem::External;

/// The name of the kind that a program scores.
pub const EXTERNAL_NAME: &str = "external";

/// A problem that a program scores.
pub const EXTERNAL: Kind = Kind::problem(
    EXTERNAL_NAME,
    "your own program, which reads a genome a line, as JSON, and answers each with its fitness",
    keys::PROGRAM_KEYS,
    |arguments| {
        let definition = Definition::read(arguments)?;
        definition.instances(EXTERNAL_NAME, arguments, |instance| {
            Ok(External::new(definition.clone(), command::Launch::read(arguments, instance)?))
        })
    },
);

/// The command that a problem starts, if it is an external one.
pub fn command(problem: &dyn Problem) -> Option<&[String]> {
    External::of(problem).map(|external| &external.launch.words[..])
}

/// The files under the study's folder that an external problem's `command` names, other than its
/// instance: each one's name from that folder, and its path.
pub fn command_files(problem: &dyn Problem) -> Vec<(String, PathBuf)> {
    External::of(problem).map_or_else(Vec::new, |external| external.launch.files())
}
