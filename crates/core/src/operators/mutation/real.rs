//! Mutations that move a real gene by a random step, and stop at its bounds.

use super::discrete::pointwise;
use super::strikes::{PER, RATE, Strikes};
use crate::genome::{Batch, Genes, GenomeMut, Shape};
use crate::kinds::{Kind, Parameter};
use crate::math::{exp2, log2, positive_unit};
use crate::operators::{Context, Mutation, shape_if};
use crate::{Error, Problem, Random, vectorised};

pub(super) const GAUSSIAN: Kind = Kind::mutation(
    "gaussian",
    "adds a normal step",
    &[
        PER,
        RATE,
        Parameter::real("sigma", 0.0, 100.0, "its deviation, as a share of the range").default(0.1),
    ],
    |arguments, problem| {
        let sigma = arguments.real("sigma");
        pointwise(arguments, &real_shape(problem)?, move |genome, gene, random| {
            nudge(genome, gene, sigma * random.normal());
        })
    },
);

pub(super) const POLYNOMIAL: Kind = Kind::mutation(
    "polynomial",
    "adds a step from Deb and Goyal's polynomial distribution",
    &[PER, RATE, Parameter::real("eta", 0.0, 1e6, "higher makes smaller steps").default(20.0)],
    |arguments, problem| {
        let strikes = Strikes::from_arguments(arguments, &real_shape(problem)?)?;
        Ok(Box::new(Polynomial { strikes, exponent: 1.0 / (arguments.real("eta") + 1.0) }))
    },
);

fn real_shape(problem: &dyn Problem) -> Result<Shape, Error> {
    shape_if(problem, "reals", |shape| matches!(shape.genes(), Genes::Reals { .. }))
}

/// Moves a gene by a share of its range.
#[inline(always)]
fn nudge(genome: &mut GenomeMut<'_>, gene: usize, share: f64) {
    if let Genes::Reals { min, max } = genome.shape().genes() {
        genome.set_real(gene, genome.view().reals()[gene] + share * (max - min));
    }
}

struct Polynomial {
    strikes: Strikes,
    exponent: f64,
}

/// How many steps are drawn at once.
const BULK: usize = 16;

impl Polynomial {
    #[inline(always)]
    fn draw(&self, steps: &mut [f64; BULK], random: &mut Random) {
        let mut draws = [0; BULK];
        random.fill(&mut draws);
        for (step, draw) in steps.iter_mut().zip(draws) {
            let size = 1.0 - exp2(self.exponent * log2(positive_unit(draw)));
            *step = f64::from_bits(size.to_bits() ^ (draw << 63));
        }
    }
}

impl Mutation for Polynomial {
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
        let (mut steps, mut used) = ([0.0; BULK], 0);
        self.strikes.each(children, &mut context.random, |children, child, gene, random| {
            if used % BULK == 0 {
                vectorised!(self.draw(&mut steps, random));
            }
            nudge(&mut children.get_mut(child), gene, steps[used % BULK]);
            used += 1;
        });
    }
}
