//! The sites at which a mutation acts: `rate` is a chance `per` gene, row or child.

use std::ops::Range;

use crate::genome::{Batch, Genes, Shape};
use crate::kinds::{Arguments, Domain, Fallback, Parameter, Specification, optional};
use crate::operators::{Chance, Context};
use crate::random::split;
use crate::{Error, Random};

pub(super) const PER: Parameter = Specification::parameter(
    "per",
    Domain::Choice(&["gene", "row", "child"]),
    Fallback::ByGenome(|shape| match (shape.genes(), shape.rows()) {
        (Genes::Permutation, Some(_)) => "row",
        (Genes::Permutation, None) => "child",
        _ => "gene",
    }),
    "what the rate is a chance for",
);

/// It stands before [`RATE`], whose default follows from it.
pub(super) const CHANGES: Parameter = optional(
    "changes",
    Domain::Real(0.0, 1e8),
    "in place of `rate`: the mean number of changes to a child",
);

pub(super) const RATE: Parameter = Specification::parameter(
    "rate",
    Domain::Real(0.0, 1.0),
    Fallback::ByInstance("one change a child", |arguments, shape| {
        let trials = Sites::new(shape, arguments.word("per"), 0.0).trials.value;
        (changes(arguments).unwrap_or(1.0) / trials.max(1) as f64).min(1.0)
    }),
    "the chance of a change",
);

fn changes(arguments: &Arguments) -> Option<f64> {
    arguments.get("changes")?.as_real()
}

pub(super) struct Sites {
    chance: Chance,
    /// The genes that can change, if not all can: a permuted row needs two.
    movable: Option<Vec<usize>>,
    per: Per,
    /// How many trials a child gets.
    trials: Divisor,
}

/// What gets a trial. Genes are counted among the movable ones.
enum Per {
    Gene,
    Span(Vec<Range<usize>>),
}

impl Sites {
    pub fn new(shape: &Shape, per: &str, rate: f64) -> Self {
        let fewest = if shape.genes() == Genes::Permutation { 2 } else { 1 };
        let rows = || shape.segments().filter(|row| row.len() >= fewest);
        let count = rows().map(|row| row.len()).sum();
        let per = match per {
            "row" => Per::Span(
                rows()
                    .scan(0, |end, row| {
                        *end += row.len();
                        Some(*end - row.len()..*end)
                    })
                    .collect(),
            ),
            "child" if count > 0 => Per::Span(std::iter::once(0..count).collect()),
            _ => Per::Gene,
        };
        let movable = (count < shape.length()).then(|| rows().flatten().collect());
        let trials = Divisor::new(match &per {
            Per::Gene => count,
            Per::Span(spans) => spans.len(),
        });
        Self { chance: Chance::new(rate), movable, per, trials }
    }

    pub fn from_arguments(arguments: &Arguments, shape: &Shape) -> Result<Self, Error> {
        if arguments.word("per") == "row" && shape.rows().is_none() {
            return Err(Error::new("`per = \"row\"` needs a puzzle's rows").at("per"));
        }
        let sites = Self::new(shape, arguments.word("per"), arguments.real("rate"));
        match (changes(arguments), sites.trials.value) {
            (Some(changes), most @ 1..) if changes > most as f64 => {
                let per = arguments.word("per");
                let cause = format!(
                    "`changes` is {changes}, but with one for each {per} a child can get at most {most}"
                );
                Err(Error::new(cause).at("changes"))
            }
            _ => Ok(sites),
        }
    }

    /// Calls `change` with the child and gene of each site, child by child.
    #[inline(always)]
    pub fn each(
        &self,
        children: &mut Batch,
        adapted_rate: Option<f64>,
        random: &mut Random,
        mut change: impl FnMut(&mut Batch, usize, usize, &mut Random),
    ) {
        self.chance(adapted_rate).among(
            children.len() * self.trials.value,
            random,
            #[inline(always)]
            |trial, random| {
                let (child, trial) = self.trials.divide(trial);
                let gene = self.gene_of(trial, |length| random.below(length));
                change(children, child, gene, random);
            },
        );
    }

    /// The same for a change that is cheaper than a single draw, by [`Chance::plan_among`]. `plan`
    /// gets the child, the gene, and bits for one random number.
    #[inline(always)]
    pub fn plan_each<Plan: Copy + Default>(
        &self,
        children: usize,
        context: &mut Context<'_>,
        plan: impl Fn(usize, usize, u64) -> Plan,
        make: impl FnMut(Plan),
    ) {
        if let (Per::Gene, None) = (&self.per, &self.movable) {
            return self.plan_trials(children, context, plan, make);
        }
        let locate = |child, trial, mut bits| {
            let gene = self.gene_of(trial, |length| {
                let drawn;
                (drawn, bits) = split(bits, length);
                drawn
            });
            plan(child, gene, bits)
        };
        self.plan_trials(children, context, locate, make);
    }

    /// The same with the number of the child's trial in place of the gene.
    #[inline(always)]
    pub fn plan_trials<Plan: Copy + Default>(
        &self,
        children: usize,
        context: &mut Context<'_>,
        plan: impl Fn(usize, usize, u64) -> Plan,
        make: impl FnMut(Plan),
    ) {
        let trials = self.trials;
        self.chance(context.mutation_rate).plan_among(
            children * trials.value,
            &mut context.random,
            #[inline(always)]
            |trial, bits| {
                let (child, trial) = trials.divide(trial);
                plan(child, trial, bits)
            },
            make,
        );
    }

    /// The chance of each trial.
    pub fn chance(&self, adapted_rate: Option<f64>) -> Chance {
        adapted_rate.map_or(self.chance, Chance::new)
    }

    /// The gene at which a child's successful trial acts.
    #[inline(always)]
    fn gene_of(&self, trial: usize, below: impl FnOnce(usize) -> usize) -> usize {
        let index = match &self.per {
            Per::Gene => trial,
            Per::Span(spans) => spans[trial].start + below(spans[trial].end - spans[trial].start),
        };
        self.movable.as_ref().map_or(index, |genes| genes[index])
    }
}

/// Divides by a multiplication (Granlund and Montgomery, 1994). That is exact while the dividend
/// times the divisor is below 2^63, and the limits on a run keep it below 2^62.
#[derive(Clone, Copy)]
struct Divisor {
    value: usize,
    /// 2^63 / `value`, rounded up.
    reciprocal: u64,
}

impl Divisor {
    fn new(value: usize) -> Self {
        Self { value, reciprocal: (1u64 << 63).div_ceil(value.max(1) as u64) }
    }

    /// The quotient and the remainder.
    #[inline(always)]
    fn divide(self, dividend: usize) -> (usize, usize) {
        let quotient = split(self.reciprocal, 2 * dividend).0;
        (quotient, dividend - quotient * self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dividing_is_exact_up_to_the_limits() {
        for value in [1, 2, 3, 7, 51, 1024, 99_999_989, 100_000_000] {
            for multiple in [0, 1, 300, (1 << 35) / value] {
                for dividend in [0, 1, value - 1].map(|rest| multiple * value + rest) {
                    let expected = (dividend / value, dividend % value);
                    assert_eq!(Divisor::new(value).divide(dividend), expected);
                }
            }
        }
    }
}
