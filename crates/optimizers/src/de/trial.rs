//! Mutation and binomial crossover, which turn each member into its trial.
//!
//! A whole number is rounded up or down at random, in proportion, so that a small step is not lost.
//! A choice has no differences to scale: where the donors disagree, it is drawn afresh with the
//! chance `f`. Where they agree, either kind still changes now and then. Otherwise a value that all
//! members came to share could never be left.

use archipel_core::genome::raw::{Raw, stride};
use archipel_core::genome::{Batch, Shape};
use archipel_core::{Random, vectorised};
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, Values, read_gene, write_gene};

/// A genome of reals is padded to blocks of so many genes.
const BLOCK: usize = 4;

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

    /// A gene is the mutant's if its draw is at most this.
    #[inline(always)]
    fn crossover_limit(&self) -> u32 {
        (self.rates.cr * f64::from(u32::MAX)) as u32
    }
}

/// Makes the trials for one shape of genome.
pub(super) struct TrialMaker {
    axes: Vec<Axis>,
    /// Each block's lower and upper bounds, if every gene is a real on a linear scale.
    plain_bounds: Option<Vec<[[f64; BLOCK]; 2]>>,
    /// 32 random bits for each gene of each trial.
    draws: Vec<u64>,
}

impl TrialMaker {
    pub fn new(shape: &Shape) -> Self {
        let axes = Axis::all(shape);
        let is_plain = axes.iter().all(|axis| axis.values == Values::Real && !axis.logarithmic);
        let plain_bounds = is_plain.then(|| {
            let mut blocks = vec![[[0.0; BLOCK]; 2]; stride(shape)];
            for (gene, axis) in axes.iter().enumerate() {
                let [lows, highs] = &mut blocks[gene / BLOCK];
                (lows[gene % BLOCK], highs[gene % BLOCK]) = (axis.low, axis.high);
            }
            blocks
        });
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
        let padded = genes.next_multiple_of(BLOCK);
        self.draws.resize(recipes.len() * padded / 2, 0);
        random.fill(&mut self.draws);
        let draws: &mut [u32] = bytemuck::cast_slice_mut(&mut self.draws);
        for own in draws.chunks_exact_mut(padded) {
            // At least one gene is the mutant's.
            own[random.below(genes)] = 0;
        }
        match &self.plain_bounds {
            Some(bounds) => vectorised!(make_plain(bounds, recipes, donors, draws, trials)),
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

/// A block at a time. The padding stays zero, as its bounds and its donors are.
#[inline(always)]
fn make_plain(
    bounds: &[[[f64; BLOCK]; 2]],
    recipes: &[Recipe],
    donors: [&Batch; 2],
    draws: &[u32],
    trials: &mut Batch,
) {
    let blocks = bounds.len();
    let members: &[[f64; BLOCK]] = donors[0].buffer();
    let member = |index: usize| &members[index * blocks..][..blocks];
    let draws = draws.as_chunks::<BLOCK>().0.chunks_exact(blocks);
    let trials = trials.buffer_mut::<[f64; BLOCK]>().chunks_exact_mut(blocks);
    for (index, ((recipe, draws), trial)) in recipes.iter().zip(draws).zip(trials).enumerate() {
        let (own, base) = (member(index), member(recipe.base));
        let (guide, plus) = (member(recipe.guide), member(recipe.plus));
        let (batch, place) = recipe.find_minus(donors);
        let minus = &batch.row::<[f64; BLOCK]>(place)[..blocks];
        let (f, limit) = (recipe.rates.f, recipe.crossover_limit());
        for block in 0..blocks {
            archipel_core::simd::keep_passes_apart();
            let [lows, highs] = bounds[block];
            let (own, draws) = (own[block], draws[block]);
            let (base, guide, plus, minus) = (base[block], guide[block], plus[block], minus[block]);
            let mut genes = [0.0; BLOCK];
            for lane in 0..BLOCK {
                let mutant = mutant(f, [base[lane], guide[lane], plus[lane], minus[lane]]);
                let mutant = within_bounds(mutant, own[lane], lows[lane], highs[lane]);
                genes[lane] = if draws[lane] <= limit { mutant } else { own[lane] };
            }
            trial[block] = genes;
        }
    }
}

/// A gene at a time, each as suits its type and scale.
fn make_mixed(
    axes: &[Axis],
    recipes: &[Recipe],
    donors: [&Batch; 2],
    draws: &[u32],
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
        for gene in (0..axes.len()).filter(|&gene| draws[gene] <= recipe.crossover_limit()) {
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
