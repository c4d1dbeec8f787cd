//! The crossovers.

mod bounded;
mod edge;
#[cfg(target_arch = "x86_64")]
mod order_avx2;
#[cfg(target_arch = "x86_64")]
mod order_avx512;
#[cfg(target_arch = "x86_64")]
mod order_long;
mod ordering;
mod pmx_rows;
mod positional;
mod real;

use std::ops::Range;

use crate::Random;
use crate::genome::{Genes, Shape};
use crate::kinds::Kind;
use crate::random::split;

pub(crate) const KINDS: &[Kind] = &[
    positional::ONE_POINT,
    positional::TWO_POINT,
    positional::UNIFORM,
    positional::ROWS,
    ordering::ORDER,
    ordering::PARTIALLY_MAPPED,
    ordering::CYCLE,
    edge::EDGE,
    real::SIMULATED_BINARY,
    bounded::BOUNDED_SIMULATED_BINARY,
    real::BLEND,
];

/// The crossover for a study that names none.
pub fn default_crossover(shape: &Shape) -> &'static str {
    match shape.genes() {
        Genes::Permutation if shape.rows().is_some() => "rows",
        Genes::Permutation => "order",
        Genes::Reals { .. } | Genes::Mixed => "sbx",
        Genes::Bits | Genes::Integers { .. } => "uniform",
    }
}

/// The genes from one drawn position to another, both included.
#[inline(always)]
fn stretch(length: usize, random: &mut Random) -> Range<usize> {
    let (a, bits) = split(random.bits(), length);
    let (b, _) = split(bits, length);
    a.min(b)..a.max(b) + 1
}

#[cfg(test)]
mod tests;
