//! Mutations that redraw or reorder genes, as in Eiben and Smith's "Introduction to Evolutionary
//! Computing" (2015), chapter 4.

use std::ops::Range;

use super::sites::{PER, RATE, Sites};
use crate::genome::{Batch, Genes, GenomeMut, Shape, redraw};
use crate::kinds::{Arguments, Kind};
use crate::operators::{Context, Mutation, shape_if};
use crate::{Error, Problem, Random};

pub(super) const FLIP: Kind =
    Kind::mutation("flip", "inverts a bit", &[PER, RATE], |arguments, problem| {
        let shape = shape_if(problem, "bits", |shape| shape.genes() == Genes::Bits)?;
        pointwise(arguments, &shape, |genome, gene, _| genome.flip(gene))
    });

pub(super) const RESET: Kind = Kind::mutation(
    "reset",
    "draws a gene afresh, perhaps to the same value",
    &[PER, RATE],
    |arguments, problem| {
        let unordered = |shape: &Shape| shape.genes() != Genes::Permutation;
        pointwise(arguments, &shape_if(problem, "bits, integers or reals", unordered)?, redraw)
    },
);

pub(super) const SCRAMBLE: Kind = Kind::mutation(
    "scramble",
    "shuffles the stretch from a gene to another of its row",
    &[PER, RATE],
    |arguments, problem| {
        pairwise(arguments, problem, |genome, a, b, random| genome.shuffle(spanning(a, b), random))
    },
);

pub(super) const INVERT: Kind = Kind::mutation(
    "invert",
    "reverses the stretch from a gene to another of its row",
    &[PER, RATE],
    |arguments, problem| {
        pairwise(arguments, problem, |genome, a, b, _| genome.reverse(spanning(a, b)))
    },
);

pub(super) const INSERT: Kind = Kind::mutation(
    "insert",
    "moves a gene to another place in its row",
    &[PER, RATE],
    |arguments, problem| pairwise(arguments, problem, |genome, a, b, _| genome.relocate(a, 1, b)),
);

/// Redraws each gene with chance `rate`, on any genome.
pub fn shake(shape: &Shape, rate: f64) -> Box<dyn Mutation> {
    Box::new(Shake(Sites::new(shape, "gene", rate)))
}

/// Unlike the others, it keeps its rate under `adaptation`.
struct Shake(Sites);

impl Mutation for Shake {
    fn mutate(&self, members: &mut Batch, context: &mut Context<'_>) {
        self.0.each(members, None, &mut context.random, |members, member, gene, random| {
            redraw(&mut members.get_mut(member), gene, random);
        });
    }
}

fn spanning(a: usize, b: usize) -> Range<usize> {
    a.min(b)..a.max(b) + 1
}

/// A mutation that is one function of the chosen gene.
struct Pointwise<Change> {
    sites: Sites,
    change: Change,
}

impl<Change> Mutation for Pointwise<Change>
where
    Change: Fn(&mut GenomeMut<'_>, usize, &mut Random) + Send + Sync,
{
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
        self.sites.each(
            children,
            context.mutation_rate,
            &mut context.random,
            |children, child, gene, random| {
                (self.change)(&mut children.get_mut(child), gene, random);
            },
        );
    }
}

pub(super) fn pointwise(
    arguments: &Arguments,
    shape: &Shape,
    change: impl Fn(&mut GenomeMut<'_>, usize, &mut Random) + Send + Sync + 'static,
) -> Result<Box<dyn Mutation>, Error> {
    Ok(Box::new(Pointwise { sites: Sites::from_arguments(arguments, shape)?, change }))
}

/// A mutation of the chosen gene and another one, drawn from its row.
pub(super) fn pairwise(
    arguments: &Arguments,
    problem: &dyn Problem,
    change: impl Fn(&mut GenomeMut<'_>, usize, usize, &mut Random) + Send + Sync + 'static,
) -> Result<Box<dyn Mutation>, Error> {
    let shape = shape_if(problem, "a permutation or integers", |shape| {
        matches!(shape.genes(), Genes::Permutation | Genes::Integers { .. })
    })?;
    pointwise(arguments, &shape, move |genome, gene, random| {
        let row = genome.shape().row_of(gene);
        if row.len() > 1 {
            let other = row.start + random.below_except(row.len(), gene - row.start);
            change(genome, gene, other, random);
        }
    })
}
