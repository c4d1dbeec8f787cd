//! Creep mutation (Davis, "Handbook of Genetic Algorithms", 1991): a small step for a whole number.

use super::discrete::pointwise;
use super::sites::{PER, RATE};
use crate::genome::{Genes, GenomeMut, Shape};
use crate::kinds::{Kind, Parameter};
use crate::operators::shape_if;

pub(super) const CREEP: Kind = Kind::mutation(
    "creep",
    "moves a whole number a small step up or down",
    &[PER, RATE, Parameter::integer("step", 1, u32::MAX as i64, "the longest step").default(1.0)],
    |arguments, problem| {
        let longest = arguments.count("step");
        let shape = shape_if(problem, "whole numbers", holds_whole_numbers)?;
        pointwise(arguments, &shape, move |genome, gene, random| {
            let length = (1 + random.below(longest)) as f64;
            creep(genome, gene, if random.chance(0.5) { length } else { -length });
        })
    },
);

fn holds_whole_numbers(shape: &Shape) -> bool {
    match shape.genes() {
        Genes::Mixed => (0..shape.length()).all(|gene| shape.variable(gene).is_integer()),
        genes => matches!(genes, Genes::Integers { .. }),
    }
}

/// Takes the step as far as the bounds allow. From a bound, a step outwards is turned round.
pub(super) fn creep(genome: &mut GenomeMut<'_>, gene: usize, step: f64) {
    let moved = |value: f64, (min, max): (f64, f64)| match (value + step).clamp(min, max) {
        stuck if stuck == value => (value - step).clamp(min, max),
        moved => moved,
    };
    if let Genes::Integers { min, max } = genome.shape().genes() {
        let value = genome.view().integer(gene).into();
        genome.set_integer(gene, moved(value, (min.into(), max.into())) as u32);
    } else {
        let value = genome.view().reals()[gene];
        genome.set_real(gene, moved(value, genome.shape().variable(gene).bounds()));
    }
}
