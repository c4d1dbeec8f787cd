//! Simulated binary crossover in the bounded form of Deb's NSGA-II: the distribution is cut off at
//! the bounds and scaled up to a total of 1, so no child needs clamping.

use super::real::{BULK, Bounds, ETA, cross_variables, unit, within};
use crate::genome::Batch;
use crate::genome::raw::Raw;
use crate::kinds::Kind;
use crate::math::{exp2_single, log2_single};
use crate::operators::{Context, Crossover, Mating, real_shape, room};
use crate::simd::keep_passes_apart;
use crate::{Random, vectorised};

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
        let Context { random, scratch, .. } = context;
        let Some(bounds) = Bounds::of(parents.shape(), &mut scratch.reals) else {
            return cross_variables(parents, matings, children, random, |a, b, draw| {
                let site = Site { parents: (a, b), bounds: (0.0, 1.0), draw: draw as u32 };
                let spread = || self.spread(site.widest_spread(), site.draw);
                if site.is_crossed() { site.child(spread()) } else { a }
            });
        };
        vectorised!(self.cross_all(parents, matings, children, bounds, random, &mut scratch.words));
    }
}

impl BoundedSbx {
    /// Works in three passes, so that the costly one runs over many children at once.
    #[inline(always)]
    fn cross_all(
        self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        bounds: Bounds<'_>,
        random: &mut Random,
        words: &mut Vec<u64>,
    ) {
        let stride = parents.stride::<f64>();
        for matings in matings.chunks(BULK.div_ceil(stride)) {
            let genes = matings.len() * stride;
            let (draws, spreads) = room(words, genes).split_at_mut(genes / 2);
            random.fill(draws);
            let draws = bytemuck::cast_slice::<_, u32>(draws);
            let spreads = bytemuck::cast_slice_mut::<_, f32>(spreads);

            let rows = draws.chunks_exact(stride).zip(spreads.chunks_exact_mut(stride));
            for (mating, (draws, spreads)) in matings.iter().zip(rows) {
                let spreads = spreads.as_chunks_mut::<4>().0;
                for (sites, spreads) in sites(parents, mating, bounds, draws).zip(spreads) {
                    keep_passes_apart();
                    *spreads = std::array::from_fn(|lane| sites[lane].widest_spread());
                }
            }
            for (spread, &draw) in spreads.iter_mut().zip(draws) {
                *spread = self.spread(*spread, draw);
            }
            let rows = draws.chunks_exact(stride).zip(spreads.chunks_exact(stride));
            for (mating, (draws, spreads)) in matings.iter().zip(rows) {
                let child = children.row_mut::<[f64; 4]>(mating.child).iter_mut();
                let crossed = sites(parents, mating, bounds, draws).zip(spreads.as_chunks::<4>().0);
                for (genes, (sites, spreads)) in child.zip(crossed) {
                    keep_passes_apart();
                    *genes = std::array::from_fn(|lane| sites[lane].child(spreads[lane]));
                }
            }
        }
    }

    /// Draws a spread factor of at most `widest`, from the draw's top bits.
    #[inline(always)]
    fn spread(self, widest: f32, draw: u32) -> f32 {
        let widest = within(widest, 1.0, 1e30);
        // Twice the chance of less than the widest.
        let alpha = 2.0 - exp2_single(within(-self.power * log2_single(widest), -99.0, 0.0));
        let share = alpha * unit(draw);
        let contracts = share <= 1.0;
        let logarithm = log2_single(if contracts { share } else { 2.0 - share }) / self.power;
        exp2_single(if contracts { logarithm } else { -logarithm })
    }
}

/// One gene of a mating.
#[derive(Clone, Copy)]
struct Site {
    parents: (f64, f64),
    bounds: (f64, f64),
    /// Its lowest bit says whether to cross, and the next on which side of the parents' middle the
    /// child lies.
    draw: u32,
}

impl Site {
    #[inline(always)]
    fn is_crossed(self) -> bool {
        self.draw & 1 == 0
    }

    #[inline(always)]
    fn middle(self) -> f64 {
        0.5 * self.parents.0 + 0.5 * self.parents.1
    }

    /// The way from the middle to the parent on the child's side.
    #[inline(always)]
    fn reach(self) -> f64 {
        let half_gap = (0.5 * self.parents.0 - 0.5 * self.parents.1).abs();
        if self.draw & 2 == 0 { -half_gap } else { half_gap }
    }

    /// The spread factor that would put the child on the bound.
    #[inline(always)]
    fn widest_spread(self) -> f32 {
        let bound = if self.draw & 2 == 0 { self.bounds.0 } else { self.bounds.1 };
        ((bound - self.middle()) / self.reach()) as f32
    }

    #[inline(always)]
    fn child(self, spread: f32) -> f64 {
        let crossed = self.middle() + f64::from(spread) * self.reach();
        let crossed = within(crossed, self.bounds.0, self.bounds.1);
        if self.is_crossed() { crossed } else { self.parents.0 }
    }
}

/// A mating's genes, a vector's worth at a time.
#[inline(always)]
fn sites(
    parents: &Batch,
    mating: &Mating,
    bounds: Bounds<'_>,
    draws: &[u32],
) -> impl Iterator<Item = [Site; 4]> {
    let row = |parent| parents.row::<[f64; 4]>(parent).iter();
    let bounds = bounds.low.as_chunks::<4>().0.iter().zip(bounds.high.as_chunks::<4>().0);
    row(mating.first).zip(row(mating.second)).zip(bounds).zip(draws.as_chunks::<4>().0).map(
        #[inline(always)]
        move |(((first, second), (low, high)), draws)| {
            std::array::from_fn(|lane| Site {
                parents: (first[lane], second[lane]),
                bounds: (low[lane], high[lane]),
                draw: draws[lane],
            })
        },
    )
}
