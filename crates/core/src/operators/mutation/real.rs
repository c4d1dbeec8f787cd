//! Mutations that move a real gene or a variable by a random step, within its bounds.
//!
//! Polynomial mutation is Deb and Goyal's ("A combined genetic adaptive search (GeneAS) for
//! engineering design", 1996). Its bounded form is that of Deb's NSGA-II.

use super::creep::creep;
use super::discrete::pointwise;
use super::sites::{PER, RATE, Sites};
use crate::genome::{Batch, Genes, GenomeMut};
use crate::kinds::{Kind, Parameter};
use crate::math::{exp2, log2, positive_unit, pow};
use crate::operators::{Context, Mutation, real_shape};
use crate::{Random, vectorised};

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
            step(genome, gene, sigma * random.normal(), random);
        })
    },
);

const ETA: Parameter = Parameter::real("eta", 0.0, 1e6, "higher makes smaller steps").default(20.0);

pub(super) const POLYNOMIAL: Kind = Kind::mutation(
    "polynomial",
    "adds a step from Deb and Goyal's polynomial distribution",
    &[PER, RATE, ETA],
    |arguments, problem| {
        let sites = Sites::from_arguments(arguments, &real_shape(problem)?)?;
        Ok(Box::new(Polynomial { sites, exponent: 1.0 / (arguments.real("eta") + 1.0) }))
    },
);

pub(super) const BOUNDED_POLYNOMIAL: Kind = Kind::mutation(
    "bounded_polynomial",
    "the same, with the distribution squeezed between the bounds and not cut off at them",
    &[PER, RATE, ETA],
    |arguments, problem| {
        let power = arguments.real("eta") + 1.0;
        pointwise(arguments, &real_shape(problem)?, move |genome, gene, random| {
            let (place, draw) = (place_of(genome, gene), random.bits());
            let (sign, behind) = if draw & 1 == 0 { (1.0, place) } else { (-1.0, 1.0 - place) };
            let share = positive_unit(draw);
            let length = 1.0 - pow(share + (1.0 - share) * pow(behind, power), 1.0 / power);
            step(genome, gene, sign * length, random);
        })
    },
);

/// Where a gene lies in its range, from 0 to 1.
fn place_of(genome: &GenomeMut<'_>, gene: usize) -> f64 {
    let value = genome.view().reals()[gene];
    match genome.shape().genes() {
        Genes::Reals { min, max } => (value - min) / (max - min),
        _ => genome.shape().variable(gene).to_unit(value),
    }
}

/// Moves a gene by a share of its range.
#[inline(always)]
fn step(genome: &mut GenomeMut<'_>, gene: usize, share: f64, random: &mut Random) {
    match genome.shape().genes() {
        Genes::Reals { min, max } => {
            genome.set_real(gene, genome.view().reals()[gene] + share * (max - min));
        }
        _ => step_variable(genome, gene, share, random),
    }
}

/// A whole number moves by at least 1. A choice has no order, and takes any other option.
fn step_variable(genome: &mut GenomeMut<'_>, gene: usize, share: f64, random: &mut Random) {
    let (variable, value) = (genome.shape().variable(gene), genome.view().reals()[gene]);
    if variable.is_choice() {
        let options = variable.bounds().1 as usize + 1;
        return genome.set_real(gene, random.below_except(options, value as usize) as f64);
    }
    let moved = variable.from_unit(variable.to_unit(value) + share);
    if variable.is_integer() && moved == value {
        creep(genome, gene, share.signum());
    } else {
        genome.set_real(gene, moved);
    }
}

struct Polynomial {
    sites: Sites,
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
        self.sites.each(
            children,
            context.mutation_rate,
            &mut context.random,
            |children, child, gene, random| {
                if used % BULK == 0 {
                    vectorised!(self.draw(&mut steps, random));
                }
                step(&mut children.get_mut(child), gene, steps[used % BULK], random);
                used += 1;
            },
        );
    }
}
