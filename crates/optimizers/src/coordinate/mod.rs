//! Coordinate search, which looks over the whole range of each gene while the others hold still.
//!
//! A *sweep* has a base point, and a [`Slice`] through it along each gene. A generation tries one
//! more point on each slice, and then joins the best values of all slices in one genome. Where the
//! genes are independent, that gains what they gained together. Where it falls short, or nothing
//! gains for long, the next sweep begins: at an untried [start](crate::starts), else at the best
//! point of this one, else at a random point.
//!
//! Baudiš and Pošík, "Global line search algorithm hybridized with quadratic interpolation and its
//! extension to separable functions", GECCO 2015. They move the base after each trial. Here it
//! stays, so that the slices remain true and a generation is one batch.

mod slice;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use archipel_core::genome::Shape;
use archipel_core::kinds::{Arguments, Kind};
use archipel_core::{Error, Member, Optimizer, Problem, Search};
use serde::{Deserialize, Serialize};

use self::slice::Slice;
use crate::axis::{self, Axis, write_gene};
use crate::starts::{Scorer, searches};

pub(crate) const KIND: Kind = Kind::optimizer(
    "coordinate",
    "searches the whole range of each gene alone; for genes that hardly depend on each other",
    &[],
    build,
)
.with_size(|_| 1);

/// A sweep ends when the joined genome has fallen short so often.
const MOST_SHORTFALLS: usize = 3;

/// It also ends after so many generations with no gain, or so many in all.
const PATIENCE: usize = 60;
const MOST_GENERATIONS: usize = 500;

/// A gain below this share of the sweep's whole gain, or of the cost, counts as none.
const TOLERANCE: f64 = 1e-9;

struct Coordinate {
    axes: Vec<Axis>,
}

fn build(_: &Arguments, problem: &dyn Problem, _: usize) -> Result<Box<dyn Optimizer>, Error> {
    let shape = problem.describe().shape;
    axis::check_square("coordinate", &shape)?;
    Ok(Box::new(Coordinate { axes: Axis::all(&shape) }))
}

impl Optimizer for Coordinate {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        searches(shape, size, |sweep, scorer| step(&self.axes, sweep, scorer))
    }

    fn children(&self, _size: usize) -> usize {
        self.axes.len() + 1
    }

    fn evaluations(&self, _size: usize) -> RangeInclusive<u64> {
        1..=self.axes.len() as u64 + 2
    }

    fn memory(&self, _shape: &Shape, _size: usize) -> u64 {
        (self.axes.len() * MOST_GENERATIONS * size_of::<(f64, f64)>()) as u64
    }

    fn keeps_lines(&self) -> bool {
        true
    }

    fn metrics(&self) -> &'static [&'static str] {
        &["restarts"]
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Point {
    genes: Vec<f64>,
    cost: f64,
}

impl Point {
    fn of(member: Member<'_>) -> Self {
        Self { genes: member.genome.numbers(), cost: member.cost }
    }
}

#[derive(Serialize, Deserialize)]
struct Sweep {
    base: Point,
    best: Point,
    slices: Vec<Slice>,
    generations: usize,
    last_gain: usize,
    shortfalls: usize,
}

impl Sweep {
    fn through(base: Point, axes: &[Axis]) -> Self {
        let slice =
            |(axis, &value): (&Axis, &f64)| Slice::through(axis.coordinate(value), base.cost);
        let (slices, best) = (axes.iter().zip(&base.genes).map(slice).collect(), base.clone());
        Self { base, best, slices, generations: 0, last_gain: 0, shortfalls: 0 }
    }

    /// The next generation's genes and their coordinates. There are none once the sweep is over.
    fn trials(&self, axes: &[Axis]) -> Vec<(usize, f64)> {
        let last = (self.last_gain + PATIENCE).min(MOST_GENERATIONS);
        if self.shortfalls >= MOST_SHORTFALLS || self.generations > last {
            return Vec::new();
        }
        let next = |gene: usize| Some((gene, self.slices[gene].next(&axes[gene])?));
        (0..axes.len()).filter_map(next).collect()
    }

    fn has_gained(&self) -> bool {
        self.base.cost - self.best.cost > TOLERANCE * self.best.cost.abs()
    }

    fn evaluate(&mut self, scorer: &mut Scorer) -> Result<(), Error> {
        scorer.evaluate()?;
        if let Some(best) = scorer.batch.fittest().filter(|own| own.cost < self.best.cost) {
            self.best = Point::of(best);
        }
        Ok(())
    }

    fn make(
        &mut self,
        trials: &[(usize, f64)],
        axes: &[Axis],
        scorer: &mut Scorer,
    ) -> Result<(), Error> {
        self.generations += 1;
        scorer.fill(&self.base.genes, trials.len());
        for (mut genome, &(gene, at)) in scorer.batch.genomes_mut().iter_mut().zip(trials) {
            write_gene(&mut genome, gene, axes[gene].value(at));
        }
        self.evaluate(scorer)?;
        let scored = trials.iter().zip(scorer.batch.costs());
        let gain: f64 = scored.map(|(&(gene, at), &cost)| self.slices[gene].record(at, cost)).sum();
        if gain > 0.0 {
            let joined = self.slices.iter().zip(axes).map(|(own, axis)| axis.value(own.best.0));
            scorer.fill(&Vec::from_iter(joined), 1);
            self.evaluate(scorer)?;
            self.shortfalls += usize::from(scorer.batch.costs().first() != Some(&self.best.cost));
        }
        if gain > TOLERANCE * (self.base.cost - self.best.cost) {
            self.last_gain = self.generations;
        }
        Ok(())
    }
}

fn step(axes: &[Axis], sweep: &mut Option<Sweep>, scorer: &mut Scorer) -> Result<(), Error> {
    loop {
        if let Some(sweep) = sweep
            && let trials @ [_, ..] = &sweep.trials(axes)[..]
        {
            return sweep.make(trials, axes, scorer);
        }
        let reached = sweep.take().filter(Sweep::has_gained).map(|ended| ended.best);
        let Some(base) = scorer.begin().map(Point::of).or(reached) else {
            *sweep = scorer.random_start()?.map(|own| Sweep::through(Point::of(own), axes));
            return Ok(());
        };
        *sweep = Some(Sweep::through(base, axes));
    }
}
