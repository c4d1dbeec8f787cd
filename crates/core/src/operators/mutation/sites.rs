//! The sites at which a mutation acts: `rate` is a chance `per` gene, row or child.

use std::ops::Range;

use crate::genome::{Batch, Genes, Shape};
use crate::kinds::{Arguments, Domain, Fallback, Parameter, Specification};
use crate::operators::Chance;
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

pub(super) const RATE: Parameter = Specification::parameter(
    "rate",
    Domain::Real(0.0, 1.0),
    Fallback::ByInstance("one change a child", |arguments, shape| {
        1.0 / Sites::new(shape, arguments.word("per"), 0.0).trials().max(1) as f64
    }),
    "the chance of a change",
);

pub(super) struct Sites {
    chance: Chance,
    /// The genes that can change, if not all can: a permuted row needs two.
    movable: Option<Vec<usize>>,
    per: Per,
}

/// What gets a trial. Genes are counted among the movable ones.
enum Per {
    Gene(usize),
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
            _ => Per::Gene(count),
        };
        let movable = (count < shape.length()).then(|| rows().flatten().collect());
        Self { chance: Chance::new(rate), movable, per }
    }

    pub fn from_arguments(arguments: &Arguments, shape: &Shape) -> Result<Self, Error> {
        if arguments.word("per") == "row" && shape.rows().is_none() {
            return Err(Error::new("`per = \"row\"` needs a puzzle's rows").at("per"));
        }
        Ok(Self::new(shape, arguments.word("per"), arguments.real("rate")))
    }

    /// How many trials a child gets.
    #[inline(always)]
    fn trials(&self) -> usize {
        match &self.per {
            Per::Gene(genes) => *genes,
            Per::Span(spans) => spans.len(),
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
            children.len() * self.trials(),
            random,
            #[inline(always)]
            |trial, random| {
                let (child, gene) = self.locate(trial, random);
                change(children, child, gene, random);
            },
        );
    }

    /// The chance of each trial.
    pub fn chance(&self, adapted_rate: Option<f64>) -> Chance {
        adapted_rate.map_or(self.chance, Chance::new)
    }

    /// The child and the gene at which a successful trial acts.
    #[inline(always)]
    fn locate(&self, trial: usize, random: &mut Random) -> (usize, usize) {
        let (child, trial) = (trial / self.trials(), trial % self.trials());
        let index = match &self.per {
            Per::Gene(_) => trial,
            Per::Span(spans) => spans[trial].start + random.below(spans[trial].len()),
        };
        (child, self.movable.as_ref().map_or(index, |genes| genes[index]))
    }
}
