//! Simulated binary crossover in the bounded form of Deb's NSGA-II: the distribution is cut off at
//! the bounds and scaled up to a total of 1, so no child needs clamping.

use super::real::{ETA, cross_variables, real_shape};
use crate::genome::raw::Raw;
use crate::genome::{Batch, Genes};
use crate::kinds::Kind;
use crate::math::{exp2_single, log2_single};
use crate::operators::{Context, Crossover, Mating, room};
use crate::vectorised;

pub(super) const BOUNDED_SIMULATED_BINARY: Kind = Kind::crossover(
    "bounded_sbx",
    "the same, with the distribution squeezed between the bounds and not cut off at them",
    &[ETA],
    |arguments, problem| {
        real_shape(problem)?;
        Ok(Box::new(BoundedSbx { power: arguments.real("eta") as f32 + 1.0 }))
    },
);

#[derive(Clone, Copy)]
struct BoundedSbx {
    /// eta + 1.
    power: f32,
}

impl Crossover for BoundedSbx {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        let Genes::Reals { min, max } = parents.shape().genes() else {
            let combine = |a, b, draw| self.gene(a, b, (0.0, 1.0), draw as u32);
            return cross_variables(parents, matings, children, &mut context.random, combine);
        };
        let (length, stride) = (parents.shape().length(), parents.stride::<f64>());
        let words = room(&mut context.scratch.words, stride / 2);
        for mating in matings {
            context.random.fill(words);
            let child = children.row_mut::<f64>(mating.child);
            let pair = (parents.row(mating.first), parents.row(mating.second));
            vectorised!(self.cross_one(pair, (min, max), bytemuck::cast_slice(words), child));
            child[length..].fill(0.0);
        }
    }
}

impl BoundedSbx {
    #[inline(always)]
    fn cross_one(
        self,
        (first, second): (&[f64], &[f64]),
        bounds: (f64, f64),
        draws: &[u32],
        child: &mut [f64],
    ) {
        for ((gene, &draw), (&a, &b)) in child.iter_mut().zip(draws).zip(first.iter().zip(second)) {
            *gene = self.gene(a, b, bounds, draw);
        }
    }

    /// The draw's lowest bit says whether to cross, the next on which side of the parents' middle
    /// the child lies, and the top ones how far from it.
    #[inline(always)]
    fn gene(self, a: f64, b: f64, (min, max): (f64, f64), draw: u32) -> f64 {
        let within = |value: f32, low: f32, high: f32| {
            let raised = if value > low { value } else { low };
            if raised < high { raised } else { high }
        };
        let (middle, half_gap) = (0.5 * a + 0.5 * b, (0.5 * a - 0.5 * b).abs());
        let (bound, reach) = if draw & 2 == 0 { (min, -half_gap) } else { (max, half_gap) };
        // The spread factor that would put the child on the bound, and twice the chance of less.
        let widest = within(((bound - middle) / reach) as f32, 1.0, 1e30);
        let alpha = 2.0 - exp2_single(within(-self.power * log2_single(widest), -99.0, 0.0));
        let share = alpha * ((draw >> 8 | 1) as i32 as f32 / (1 << 24) as f32);
        let contracts = share <= 1.0;
        let logarithm = log2_single(if contracts { share } else { 2.0 - share }) / self.power;
        let spread = exp2_single(if contracts { logarithm } else { -logarithm });
        let crossed = middle + f64::from(spread) * reach;
        let crossed = if crossed > min { crossed } else { min };
        let crossed = if crossed < max { crossed } else { max };
        if draw & 1 == 0 { crossed } else { a }
    }
}
