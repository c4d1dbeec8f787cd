//! The binary, as a user runs it.

mod bench;
mod comparing;
mod configs;
mod exact_answers;
#[cfg(unix)]
mod external;
mod folders;
#[cfg(unix)]
mod recovery;
mod refusals;
mod released_folders;
mod repeatability;
mod results;
#[cfg(unix)]
mod slurm;
mod solving;
