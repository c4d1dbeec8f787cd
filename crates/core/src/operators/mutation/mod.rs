//! The mutations. Each makes one change at every gene that its `rate` and `per` strike.

mod conflict;
mod discrete;
mod real;
mod strikes;

pub(crate) use discrete::shake;

use crate::genome::{Genes, Shape};
use crate::kinds::Kind;

pub(crate) const KINDS: &[Kind] = &[
    discrete::FLIP,
    discrete::RESET,
    discrete::SWAP,
    discrete::SCRAMBLE,
    discrete::INVERT,
    discrete::INSERT,
    conflict::CONFLICT,
    real::GAUSSIAN,
    real::POLYNOMIAL,
];

/// The mutation for a study that names none.
pub fn default_mutation(shape: &Shape) -> &'static str {
    match shape.genes() {
        Genes::Bits => "flip",
        Genes::Integers { .. } => "reset",
        Genes::Permutation => "swap",
        Genes::Reals { .. } => "polynomial",
    }
}

#[cfg(test)]
mod tests;
