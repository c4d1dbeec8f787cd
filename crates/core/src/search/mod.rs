//! Local search: small moves from one child, each neighbour counted as an evaluation.

mod conflicts;
mod hill_climb;
mod moves;
mod neighbours;
mod sampled_swap;
mod walk;

pub use moves::{Constraints, Move, Moves, Neighbourhood};
pub(crate) use walk::Workshop;
pub use walk::{Neighbour, Walk};

use crate::kinds::{Kind, Parameter};

pub(crate) const KINDS: &[Kind] = &[
    sampled_swap::KIND,
    hill_climb::KIND,
    conflicts::MIN_CONFLICTS,
    conflicts::TABU,
    conflicts::WEIGHTING,
];

/// Improves a child by a bounded search among its neighbours.
pub trait LocalSearch: Send + Sync {
    /// Walks from the child, which becomes the best genome that the walk scored.
    fn improve(&self, walk: &mut Walk<'_>);
}

/// The `steps` parameter that bounds every local search.
pub const fn steps(default: f64, help: &'static str) -> Parameter {
    Parameter::integer("steps", 1, 1_000_000_000, help).default(default)
}

const fn samples(default: f64) -> Parameter {
    Parameter::integer("samples", 1, 1_000_000, "the most neighbours scored in a step")
        .default(default)
}
