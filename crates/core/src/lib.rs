//! Genomes, operators and one population's generation.
//!
//! Nothing here starts a thread, opens a file or prints. Inside this crate lower is always better:
//! a *cost* is a fitness with its sign turned to make it so.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

pub mod evolution;
pub mod genome;
pub mod kinds;
pub mod math;
pub mod operators;
pub mod search;
pub mod simd;

mod error;
mod problem;
mod random;
mod ranking;

pub use error::Error;
pub use problem::{Description, Goal, Instance, Problem, score_genes};
pub use random::{Random, derive_seed};

#[cfg(any(test, feature = "testing"))]
pub mod testing;
