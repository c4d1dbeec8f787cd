//! Mutation and binomial crossover, which turn each member into its trial.
//!
//! A whole number is rounded up or down at random, in proportion, so that a small step is not lost.
//! A choice has no differences to scale: where the donors disagree, it is drawn afresh with the
//! chance `f`. Where they agree, either kind still changes now and then. Otherwise a value that all
//! members came to share could never be left.

use archipel_core::genome::raw::{Raw, stride};
use archipel_core::genome::{Batch, Shape};
use archipel_core::simd::prelude::*;
use archipel_core::simd::{f64x4, f64x8, room};
use archipel_core::{Random, vectorised};
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, Values, read_gene, write_gene};

/// A genome of reals is padded to blocks of so many genes.
const BLOCK: usize = 4;

/// Within a range below this, no mutant overflows.
const WIDEST: f64 = f64::MAX / 8.0;

/// The two control parameters.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rates {
    pub f: f64,
    pub cr: f64,
}

/// One trial, whose mutant is `base + f (guide − base) + f (plus − minus)`.
///
/// Each is an index among the members, and `minus` counts on into the archive.
#[derive(Debug, Clone, Copy)]
pub(super) struct Recipe {
    pub base: usize,
    pub guide: usize,
    pub plus: usize,
    pub minus: usize,
    pub rates: Rates,
}

impl Recipe {
    /// The batch of `minus`, and its index there.
    #[inline(always)]
    fn find_minus<'a>(&self, [members, archive]: [&'a Batch; 2]) -> (&'a Batch, usize) {
        match self.minus.checked_sub(members.len()) {
            Some(index) => (archive, index),
            None => (members, self.minus),
        }
    }

    /// A gene is the mutant's if its 16 random bits are below this. One gene always is.
    #[inline(always)]
    fn crossover_limit(&self) -> u32 {
        (self.rates.cr * 65_536.0 + 0.5) as u32
    }
}

/// Makes the trials for one shape of genome.
pub(super) struct TrialMaker {
    axes: Vec<Axis>,
    /// The lower and the upper bounds, padded with zeros, if every gene is a real on a linear scale.
    plain_bounds: Option<[Vec<f64>; 2]>,
    /// 16 random bits for each gene of each trial.
    draws: Vec<u64>,
}

impl TrialMaker {
    pub fn new(shape: &Shape) -> Self {
        let axes = Axis::all(shape);
        let is_plain = axes.iter().all(|axis| {
            axis.values == Values::Real && !axis.logarithmic && axis.high - axis.low < WIDEST
        });
        let padded = |bound: fn(&Axis) -> f64| {
            axes.iter()
                .map(bound)
                .chain(std::iter::repeat(0.0))
                .take(BLOCK * stride(shape))
                .collect()
        };
        let plain_bounds = is_plain.then(|| [padded(|axis| axis.low), padded(|axis| axis.high)]);
        Self { axes, plain_bounds, draws: Vec::new() }
    }

    /// Writes a trial for each recipe. The `donors` are the members and the archive.
    pub fn make(
        &mut self,
        recipes: &[Recipe],
        donors: [&Batch; 2],
        trials: &mut Batch,
        random: &mut Random,
    ) {
        let genes = self.axes.len();
        let words = room(&mut self.draws, recipes.len() * genes.div_ceil(BLOCK));
        random.fill(words);
        let draws = bytemuck::cast_slice(words);
        match &self.plain_bounds {
            Some(bounds) => {
                vectorised!(simd => make_plain(simd, bounds, recipes, donors, draws, trials, random));
            }
            None => make_mixed(&self.axes, recipes, donors, draws, trials, random),
        }
    }
}

#[inline(always)]
fn mutant(f: f64, [base, guide, plus, minus]: [f64; 4]) -> f64 {
    base + f * ((guide - base) + (plus - minus))
}

/// The mutant's coordinate, or halfway from the member's own to the bound that it crosses.
#[inline(always)]
fn within_bounds(mutant: f64, own: f64, low: f64, high: f64) -> f64 {
    let raised = if mutant >= low { mutant } else { own + 0.5 * (low - own) };
    if raised <= high { raised } else { own + 0.5 * (high - own) }
}

/// A vector at a time. The padding stays zero, as its bounds and its donors are.
#[inline(always)]
fn make_plain<S: Simd>(
    simd: S,
    [lows, highs]: &[Vec<f64>; 2],
    recipes: &[Recipe],
    donors: [&Batch; 2],
    draws: &[u16],
    trials: &mut Batch,
    random: &mut Random,
) {
    let (padded, members) = (lows.len(), donors[0].buffer::<f64>());
    let (lows, highs) = (&lows[..], &highs[..padded]);
    let member = |index: usize| &members[index * padded..][..padded];
    let rows = draws.chunks_exact(padded).zip(trials.buffer_mut().chunks_exact_mut(padded));
    for (index, (recipe, (draws, trial))) in recipes.iter().zip(rows).enumerate() {
        let (batch, place) = recipe.find_minus(donors);
        let (own, minus) = (member(index), &batch.row(place)[..padded]);
        let (base, guide, plus) = (member(recipe.base), member(recipe.guide), member(recipe.plus));
        let (f, limit) = (recipe.rates.f, recipe.crossover_limit());
        let mutant = |gene: usize| mutant(f, [base[gene], guide[gene], plus[gene], minus[gene]]);

        let row = Row { draws, limit, f, donors: [base, guide, plus, minus], own, lows, highs };
        let is_inside = match recipe.guide == recipe.base {
            true => row.cross::<S, false>(simd, trial),
            false => row.cross::<S, true>(simd, trial),
        };
        // Once the members have closed in, few trials leave the bounds, so those are mended apart.
        if !is_inside {
            for gene in 0..padded {
                trial[gene] = within_bounds(trial[gene], own[gene], lows[gene], highs[gene]);
            }
        }
        let sure = random.below(donors[0].shape().length());
        trial[sure] = within_bounds(mutant(sure), own[sure], lows[sure], highs[sure]);
    }
}

/// What a member's crossover needs, gene by gene.
struct Row<'a> {
    draws: &'a [u16],
    limit: u32,
    f: f64,
    /// The base, the guide, the plus and the minus.
    donors: [&'a [f64]; 4],
    own: &'a [f64],
    lows: &'a [f64],
    highs: &'a [f64],
}

impl Row<'_> {
    /// Writes the trial, and says whether it is surely within the bounds.
    #[inline(always)]
    fn cross<S: Simd, const GUIDED: bool>(&self, simd: S, trial: &mut [f64]) -> bool {
        let (whole, mut outside) = (trial.len() / 8, f64x8::splat(simd, 0.0).to_bits());
        for at in 0..whole {
            outside |= self.cross_vector::<S, f64x8<S>, GUIDED>(simd, at, trial);
        }
        let (low, high) = outside.split();
        let mut outside = low | high;
        if 8 * whole < trial.len() {
            outside |= self.cross_vector::<S, f64x4<S>, GUIDED>(simd, trial.len() / 4 - 1, trial);
        }
        outside.simd_lt(1 << 63).all_true()
    }

    /// Writes one vector of the trial. A lane's sign bit says whether it may be out of bounds, which
    /// is quicker to collect than comparisons.
    #[inline(always)]
    fn cross_vector<S: Simd, V: SimdFloat<S, Element = f64>, const GUIDED: bool>(
        &self,
        simd: S,
        at: usize,
        trial: &mut [f64],
    ) -> V::Bits {
        let genes = at * V::LEN..(at + 1) * V::LEN;
        let load = |row: &[f64]| V::from_slice(simd, &row[genes.clone()]);
        let [base, guide, plus, minus] = self.donors;
        let mut step = load(plus) - load(minus);
        if GUIDED {
            step += load(guide) - load(base);
        }
        let draws = &self.draws[genes.clone()];
        let draws = V::Bits::from_fn(
            simd,
            #[inline(always)]
            |lane| draws[lane].into(),
        );
        let value =
            draws.simd_lt(u64::from(self.limit)).select(load(base) + step * self.f, load(self.own));
        value.store_slice(&mut trial[genes.clone()]);
        (value - load(self.lows)).to_bits() | (load(self.highs) - value).to_bits()
    }
}

/// A gene at a time, each as suits its type and scale.
fn make_mixed(
    axes: &[Axis],
    recipes: &[Recipe],
    donors: [&Batch; 2],
    draws: &[u16],
    trials: &mut Batch,
    random: &mut Random,
) {
    let members = donors[0];
    // Rare enough that most trials have no such change, and can refine their reals.
    let change_rate = 0.5 / axes.len() as f64;
    let draws = draws.chunks_exact(axes.len().next_multiple_of(BLOCK));
    for (index, (recipe, draws)) in recipes.iter().zip(draws).enumerate() {
        let (batch, place) = recipe.find_minus(donors);
        let [base, guide, plus] =
            [recipe.base, recipe.guide, recipe.plus].map(|at| members.get(at));
        let parents = [base, guide, plus, batch.get(place)];
        let mut trial = trials.get_mut(index);
        trial.copy_from(members.get(index));
        let (sure, limit) = (random.below(axes.len()), recipe.crossover_limit());
        for gene in (0..axes.len()).filter(|&gene| gene == sure || u32::from(draws[gene]) < limit) {
            let own = read_gene(trial.view(), gene);
            let values = parents.map(|parent| read_gene(parent, gene));
            let value = mutate(&axes[gene], own, values, recipe.rates.f, change_rate, random);
            write_gene(&mut trial, gene, value);
        }
    }
}

/// The mutant's value of one gene, from the member's `own` value and the donors'.
fn mutate(
    axis: &Axis,
    own: f64,
    donors: [f64; 4],
    f: f64,
    change_rate: f64,
    random: &mut Random,
) -> f64 {
    let [base, guide, plus, minus] = donors;
    let stepped = || {
        let coordinate = mutant(f, donors.map(|value| axis.coordinate(value)));
        axis.value(within_bounds(coordinate, axis.coordinate(own), axis.low, axis.high))
    };
    match axis.values {
        Values::Real => stepped(),
        Values::Whole => {
            let value = stepped();
            let rounded = value.floor() + f64::from(random.chance(value - value.floor()));
            if plus == minus && random.chance(change_rate) {
                rounded + if random.chance(0.5) { 1.0 } else { -1.0 }
            } else {
                rounded
            }
        }
        Values::Unordered => {
            if random.chance(if plus == minus { change_rate } else { f }) {
                random.below(axis.max as usize + 1) as f64
            } else if random.chance(f) {
                guide
            } else {
                base
            }
        }
    }
}
