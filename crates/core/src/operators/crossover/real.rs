//! Crossovers for reals. Each gene lands on the line through its parents' genes, within bounds.
//!
//! SBX is Deb and Agrawal's ("Simulated binary crossover for continuous search space", 1995), and
//! blend is Eshelman and Schaffer's BLX-α ("Real-coded genetic algorithms and interval-schemata",
//! 1993).

use crate::genome::raw::Raw;
use crate::genome::{Batch, Genes};
use crate::kinds::{Kind, Parameter};
use crate::math::{exp2_single, log2_single};
use crate::operators::{Context, Crossover, Mating, real_shape, room};
use crate::simd::keep_passes_apart;
use crate::{Error, Problem, Random, vectorised};

pub(super) const ETA: Parameter =
    Parameter::real("eta", 0.0, 1e6, "higher keeps children nearer their parents").default(20.0);

pub(super) const SIMULATED_BINARY: Kind = Kind::crossover(
    "sbx",
    "Deb and Agrawal's simulated binary crossover, on half of the genes",
    &[ETA],
    |arguments, problem| {
        on_reals(
            problem,
            SimulatedBinary { exponent: (1.0 / (arguments.real("eta") + 1.0)) as f32 },
        )
    },
);

pub(super) const BLEND: Kind = Kind::crossover(
    "blend",
    "each gene drawn evenly from the parents' interval, widened on both sides",
    &[Parameter::real("alpha", 0.0, 100.0, "the widening, as a share of the interval")
        .default(0.5)],
    |arguments, problem| on_reals(problem, Blend { alpha: arguments.real("alpha") as f32 }),
);

/// Turns 32 random bits into a place on the line: 0 is the first parent and 1 the second.
trait Spread: Copy + Send + Sync + 'static {
    fn place(self, draw: u32) -> f32;
}

/// A number in (0, 1) from the top 23 bits.
#[inline(always)]
pub(super) fn unit(draw: u32) -> f32 {
    ((draw >> 8 | 1) as i32) as f32 / (1 << 24) as f32
}

#[derive(Clone, Copy)]
struct SimulatedBinary {
    exponent: f32,
}

impl Spread for SimulatedBinary {
    #[inline(always)]
    fn place(self, draw: u32) -> f32 {
        let sign = |value: f32, bit: u32| f32::from_bits(value.to_bits() ^ (draw >> bit << 31));
        // One low bit each: contract or expand, which parent's side, and whether to cross at all.
        let beta = exp2_single(sign(self.exponent * log2_single(unit(draw)), 0));
        let place = 0.5 + 0.5 * sign(beta, 1);
        if draw & 4 == 0 { place } else { 0.0 }
    }
}

#[derive(Clone, Copy)]
struct Blend {
    alpha: f32,
}

impl Spread for Blend {
    #[inline(always)]
    fn place(self, draw: u32) -> f32 {
        (1.0 + 2.0 * self.alpha) * unit(draw) - self.alpha
    }
}

fn on_reals(problem: &dyn Problem, spread: impl Spread) -> Result<Box<dyn Crossover>, Error> {
    real_shape(problem)?;
    Ok(Box::new(Line(spread)))
}

/// Crosses mixed genomes. `combine` makes a place on a variable's scale from its parents' places
/// and 64 random bits. A choice has no order, and comes whole from either parent.
pub(super) fn cross_variables(
    parents: &Batch,
    matings: &[Mating],
    children: &mut Batch,
    random: &mut Random,
    combine: impl Fn(f64, f64, u64) -> f64,
) {
    for mating in matings {
        let (first, second) = (parents.get(mating.first), parents.get(mating.second));
        let mut child = children.get_mut(mating.child);
        child.copy_from(first);
        for (gene, (&own, &other)) in first.reals().iter().zip(second.reals()).enumerate() {
            let variable = parents.shape().variable(gene);
            if variable.is_choice() {
                child.set_real(gene, if random.chance(0.5) { own } else { other });
            } else if own != other {
                let start = variable.to_unit(own);
                let place = combine(start, variable.to_unit(other), random.bits());
                // A gene that is not crossed must not drift by rounding.
                if place != start {
                    child.set_real(gene, variable.from_unit(place));
                }
            }
        }
    }
}

struct Line<S>(S);

/// How many genes' places are drawn at once: few enough to stay in the first-level cache.
pub(super) const BULK: usize = 1024;

impl<S: Spread> Crossover for Line<S> {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        if parents.shape().genes() == Genes::Mixed {
            let combine = |a, b, draw| a + f64::from(self.0.place(draw as u32)) * (b - a);
            return cross_variables(parents, matings, children, &mut context.random, combine);
        }
        vectorised!(self.cross_all(parents, matings, children, context));
    }
}

impl<S: Spread> Line<S> {
    #[inline(always)]
    fn cross_all(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        let Genes::Reals { min, max } = parents.shape().genes() else { return };
        let (length, stride, spread) = (parents.shape().length(), parents.stride::<f64>(), self.0);
        for matings in matings.chunks(BULK.div_ceil(stride)) {
            let words = room(&mut context.scratch.words, matings.len() * stride / 2);
            context.random.fill(words);
            for draw in bytemuck::cast_slice_mut::<_, u32>(words) {
                *draw = spread.place(*draw).to_bits();
            }
            let places = bytemuck::cast_slice::<_, [f32; 4]>(words).chunks_exact(stride / 4);
            for (mating, places) in matings.iter().zip(places) {
                let pairs = parents
                    .row::<[f64; 4]>(mating.first)
                    .iter()
                    .zip(parents.row::<[f64; 4]>(mating.second));
                let genes = children.row_mut::<[f64; 4]>(mating.child).iter_mut();
                for ((genes, &places), (&first, &second)) in genes.zip(places).zip(pairs) {
                    keep_passes_apart();
                    *genes = std::array::from_fn(|lane| {
                        let gene =
                            first[lane] + f64::from(places[lane]) * (second[lane] - first[lane]);
                        within(gene, min, max)
                    });
                }
                if length < stride {
                    children.row_mut::<f64>(mating.child)[length..].fill(0.0);
                }
            }
        }
    }
}

/// Like `clamp`, but NaN becomes `low`.
#[inline(always)]
pub(super) fn within<Float: PartialOrd>(value: Float, low: Float, high: Float) -> Float {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}
