//! The mutations. Each makes one change at every gene that its `rate` and `per` choose.

mod conflict;
mod creep;
mod discrete;
mod real;
mod sites;
mod swap;

pub use discrete::shake;

use crate::genome::{Genes, Shape};
use crate::kinds::Kind;

pub(crate) const KINDS: &[Kind] = &[
    discrete::FLIP,
    discrete::RESET,
    creep::CREEP,
    swap::SWAP,
    discrete::SCRAMBLE,
    discrete::INVERT,
    discrete::INSERT,
    conflict::CONFLICT,
    real::GAUSSIAN,
    real::POLYNOMIAL,
    real::BOUNDED_POLYNOMIAL,
];

/// The mutation for a study that names none.
pub fn default_mutation(shape: &Shape) -> &'static str {
    match shape.genes() {
        Genes::Bits => "flip",
        Genes::Integers { .. } => "reset",
        Genes::Permutation => "swap",
        Genes::Reals { .. } | Genes::Mixed => "polynomial",
    }
}

#[cfg(test)]
mod tests;
