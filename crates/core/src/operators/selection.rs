//! The selections.
//!
//! Goldberg and Deb compare tournament, roulette and rank selection ("A comparative analysis of
//! selection schemes used in genetic algorithms", 1991). Linear ranking is Baker's (1985), and
//! truncation Mühlenbein and Schlierkamp-Voosen's (1993).

use std::hint::select_unpredictable;

use super::tournament::Tournament;
use super::{Context, Selection, room};
use crate::kinds::{Kind, Parameter};
use crate::random::scale;
use crate::{Error, Goal, OnFailure, cost, ranking};

pub(crate) const KINDS: &[Kind] =
    &[Tournament::KIND, Roulette::KIND, Rank::KIND, Truncation::KIND, Uniform::KIND];

/// A share of `total`, rounded down but at least one.
pub fn share_of(share: f64, total: usize) -> usize {
    // The nudge keeps 0.29 of 100 at 29.
    ((share * total as f64 + 1e-9) as usize).max(1)
}

/// `count` draws of 32 random bits.
fn draws<'a>(count: usize, context: &'a mut Context<'_>) -> &'a [u32] {
    let words = room(&mut context.scratch.words, count.div_ceil(2));
    context.random.fill(words);
    &bytemuck::cast_slice(words)[..count]
}

/// Fitness-proportionate selection (Holland, "Adaptation in Natural and Artificial Systems", 1975).
struct Roulette {
    weights: Weights,
    constrained: bool,
    /// Whether some costs may stand for violations or failures.
    has_infeasible: bool,
}

#[derive(Clone, Copy)]
enum Weights {
    Window,
    Fitness,
    Inverse,
}

impl Roulette {
    const KIND: Kind = Kind::selection(
        "roulette",
        "each member with a chance in proportion to its weight",
        &[Parameter::choice(
            "weights",
            &["window", "fitness", "inverse"],
            "the distance from the worst member, the fitness f, or 1/(1 + f)",
        )],
        |arguments, problem| {
            let refuse = |needs| {
                let weights = arguments.word("weights");
                Err(Error::new(format!(
                    "weights \"{weights}\" work only when {needs}; try \"window\""
                ))
                .at("weights"))
            };
            let description = problem.describe();
            let weights = match (arguments.word("weights"), description.goal) {
                ("fitness" | "inverse", _) if description.objectives.is_some() => {
                    refuse("there is one objective")
                }
                ("fitness", Goal::Maximize) => Ok(Weights::Fitness),
                ("fitness", Goal::Minimize) => refuse("maximising"),
                ("inverse", Goal::Minimize) => Ok(Weights::Inverse),
                ("inverse", Goal::Maximize) => refuse("minimising"),
                _ => Ok(Weights::Window),
            }?;
            let constrained = description.constrained;
            let has_infeasible = constrained || description.on_failure != OnFailure::Stop;
            Ok(Box::new(Self { weights, constrained, has_infeasible }))
        },
    );

    /// Only feasible members get weight. While there are none, less violation gets more.
    fn weigh(&self, costs: &[f64], weights: &mut [f64]) {
        let is_feasible = |cost: &f64| cost::is_feasible(*cost, self.constrained);
        if !self.has_infeasible || costs.iter().all(is_feasible) {
            return self.weights.weigh(costs, weights);
        }
        let any_feasible = costs.iter().any(is_feasible);
        let counts = |cost: &f64| if any_feasible { is_feasible(cost) } else { cost.is_finite() };
        let measure = |cost: f64| if any_feasible { cost } else { cost::violation(cost) };
        let counted: Vec<f64> = costs.iter().copied().filter(counts).map(measure).collect();
        let mut own = vec![0.0; counted.len()];
        if !counted.is_empty() {
            (if any_feasible { self.weights } else { Weights::Window }).weigh(&counted, &mut own);
        }
        if own.iter().all(|&weight| weight == 0.0) {
            own.fill(1.0);
        }
        let mut own = own.into_iter();
        for (weight, cost) in weights.iter_mut().zip(costs) {
            *weight = if counts(cost) { own.next().unwrap_or(0.0) } else { 0.0 };
        }
    }
}

impl Weights {
    /// Where some fitness is negative, all are first raised until the lowest is 0.
    fn weigh(self, costs: &[f64], weights: &mut [f64]) {
        let extreme = |beats: fn(&f64, &f64) -> bool| {
            costs.iter().fold(costs[0], |kept, cost| if beats(cost, &kept) { *cost } else { kept })
        };
        let pairs = weights.iter_mut().zip(costs);
        if let Self::Inverse = self {
            let floor = extreme(f64::lt).min(0.0);
            pairs.for_each(|(weight, cost)| *weight = 1.0 / (1.0 + (cost - floor)));
        } else {
            let worst = extreme(f64::gt);
            let zero = if let Self::Window = self { worst } else { worst.max(0.0) };
            // Scaled down by an exact factor, so that huge penalties cannot overflow the sum.
            let factor =
                if zero.abs().max(extreme(f64::lt).abs()) > 1e290 { 0.5f64.powi(64) } else { 1.0 };
            pairs.for_each(|(weight, cost)| *weight = zero * factor - cost * factor);
        }
    }
}

impl Selection for Roulette {
    /// Finds each draw among the cumulative weights through a guide table (Chen and Asau), in
    /// constant expected time.
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        let members = costs.len();
        let limits = room(&mut context.scratch.reals, members);
        self.weigh(costs, limits);
        let mut total = 0.0;
        for limit in limits.iter_mut() {
            total += *limit;
            *limit = total;
        }
        if total == 0.0 {
            return Uniform.select(costs, parents, context);
        }

        // The wheel is stretched to `slots`; guide[s] counts the members that end before slot s.
        let slots = 4 * members;
        let guide = room(&mut context.scratch.indices, slots + 2);
        guide.fill(0);
        for limit in limits.iter_mut() {
            *limit = *limit / total * slots as f64;
            guide[*limit as u32 as usize + 1] += 1;
        }
        let mut ended = 0;
        for count in guide.iter_mut() {
            ended += *count;
            *count = ended;
        }

        let spins = room(&mut context.scratch.words, parents.len());
        context.random.fill(spins);
        let step = slots as f64 / (1u64 << 52) as f64;
        for (parent, &spin) in parents.iter_mut().zip(spins.iter()) {
            let position = (spin >> 12) as i64 as f64 * step;
            let mut member = guide[position as u32 as usize] as usize;
            member += usize::from(limits[member] <= position);
            while limits[member] <= position {
                member += 1;
            }
            *parent = member;
        }
    }
}

struct Rank;

impl Rank {
    const KIND: Kind = Kind::selection(
        "rank",
        "weights from 1 for the worst member to N for the best; ties share theirs",
        &[],
        |_, _| Ok(Box::new(Self)),
    );
}

impl Selection for Rank {
    /// A duel in which the opponent is absent once in N + 1 times gives rank i the chance
    /// 2i / (N (N + 1)), with no sorting.
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        Uniform.select(costs, parents, context);
        let opponents = draws(parents.len(), context);
        for (winner, &draw) in parents.iter_mut().zip(opponents) {
            let opponent = scale(draw, costs.len() as u32 + 1) as usize;
            let opponent = if opponent < costs.len() { opponent } else { *winner };
            *winner = select_unpredictable(costs[opponent] < costs[*winner], opponent, *winner);
        }
    }
}

struct Truncation {
    share: f64,
}

impl Truncation {
    const KIND: Kind = Kind::selection(
        "truncation",
        "any of the best members, with equal chance",
        &[Parameter::real("share", 0.0, 1.0, "the share that may breed").default(0.5)],
        |arguments, _| Ok(Box::new(Self { share: arguments.real("share") })),
    );
}

impl Selection for Truncation {
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        let count = share_of(self.share, costs.len());
        Uniform.select(&costs[..count], parents, context);
        let best = &mut context.scratch.indices;
        ranking::best(costs, count, best);
        parents.iter_mut().for_each(|parent| *parent = best[*parent] as usize);
    }
}

/// Chooses any member, whatever its cost.
pub struct Uniform;

impl Uniform {
    const KIND: Kind =
        Kind::selection("uniform", "any member, whatever its fitness", &[], |_, _| {
            Ok(Box::new(Self))
        });
}

impl Selection for Uniform {
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        let draws = draws(parents.len(), context);
        for (parent, &draw) in parents.iter_mut().zip(draws) {
            *parent = scale(draw, costs.len() as u32) as usize;
        }
    }
}

#[cfg(test)]
#[path = "selection_tests.rs"]
mod tests;
