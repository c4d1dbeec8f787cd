//! Genomes with their scores: an island's members, its children, or migrants.

use serde::{Deserialize, Serialize};

use crate::descent::Line;
use crate::genome::raw::Raw;
use crate::genome::{Batch, Genome, Shape, randomise};
pub use crate::statistics::Statistics;
use crate::{Error, Random, ranking};

/// One genome of a [`Population`], with its score.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Its genes.
    pub genome: Genome<'a>,
    /// The key to sort by. Lower is better, whatever the goal. Any feasible cost is below any
    /// infeasible one, and a failed evaluation's is infinite. With several objectives it is a rank.
    pub cost: f64,
    /// Its objectives, all to be minimised, if there are several.
    pub objectives: &'a [f64],
    /// Under constraints or several objectives, all that the problem answered: the fitness or the
    /// objectives, turned so that lower is better, and then the violation or the constraints.
    pub score: &'a [f64],
    /// Its line of descent.
    pub line: Line,
}

/// Genomes, each with its cost. A genome gets its cost from an [`Evaluator`](crate::Evaluator).
#[derive(Debug, Clone)]
pub struct Population {
    pub(crate) genomes: Batch,
    pub(crate) costs: Vec<f64>,
    /// A row of `score_length` for each member. That is 0 where the cost says it all.
    pub(crate) scores: Vec<f64>,
    pub(crate) score_length: usize,
    /// How many of a row are objectives. That is 0 unless there are several.
    pub(crate) objective_count: usize,
    /// Each member's, or nothing while none is known, so that a single island pays nothing.
    pub(crate) lines: Vec<Line>,
}

impl Population {
    /// A population of nobody.
    pub fn new(shape: Shape) -> Self {
        let (costs, scores, lines) = Default::default();
        Self {
            genomes: Batch::new(shape),
            costs,
            scores,
            score_length: 0,
            objective_count: 0,
            lines,
        }
    }

    /// How many members it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.costs.is_empty()
    }

    /// One member.
    #[inline]
    pub fn get(&self, index: usize) -> Member<'_> {
        let score = &self.scores[index * self.score_length..][..self.score_length];
        Member {
            genome: self.genomes.get(index),
            cost: self.costs[index],
            objectives: &score[..self.objective_count],
            score,
            line: self.line(index),
        }
    }

    /// Each member.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Each member's cost.
    #[inline]
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The genomes.
    #[inline]
    pub fn genomes(&self) -> &Batch {
        &self.genomes
    }

    /// The genomes, to edit. Their costs mean nothing until they are evaluated again.
    #[inline]
    pub fn genomes_mut(&mut self) -> &mut Batch {
        &mut self.genomes
    }

    /// Sets `ranked` to the indices of the `count` best, best first. The earlier wins a tie.
    pub fn best(&self, count: usize, ranked: &mut Vec<u32>) {
        ranking::best(&self.costs, count, ranked);
    }

    /// Sets `ranked` to the indices of the `count` worst, worst first.
    pub fn worst(&self, count: usize, ranked: &mut Vec<u32>) {
        ranking::worst(&self.costs, count, ranked);
    }

    /// The best member, if there is any. The earlier wins a tie.
    pub fn fittest(&self) -> Option<Member<'_>> {
        let lower =
            |best: usize, own: usize| if self.costs[own] < self.costs[best] { own } else { best };
        (0..self.len()).reduce(lower).map(|index| self.get(index))
    }

    /// Adds a copy of another population's member.
    #[inline]
    pub fn push(&mut self, member: Member<'_>) {
        self.resize(self.len() + 1);
        self.set(self.len() - 1, member);
    }

    /// Overwrites a member with a copy of another population's.
    #[inline]
    pub fn set(&mut self, index: usize, member: Member<'_>) {
        self.genomes.get_mut(index).copy_from(member.genome);
        self.costs[index] = member.cost;
        if !member.score.is_empty() {
            self.lay_out_scores(member.score.len(), member.objectives.len());
            self.scores[index * self.score_length..][..self.score_length]
                .copy_from_slice(member.score);
        }
        self.set_line(index, member.line);
    }

    /// Sets a member's cost: its rank among several objectives, or the cost that was
    /// [charged](crate::Evaluator::charge) for its genome.
    #[inline]
    pub fn set_cost(&mut self, index: usize, cost: f64) {
        self.costs[index] = cost;
    }

    /// Adds copies of the `chosen` members of another population.
    pub fn extend_from(&mut self, other: &Self, chosen: &[u32]) {
        let first = self.len();
        if other.score_length > 0 {
            self.lay_out_scores(other.score_length, other.objective_count);
            for &index in chosen {
                self.scores.extend_from_slice(other.get(index as usize).score);
            }
        }
        if !other.lines.is_empty() {
            self.lines.resize(first, Line::UNKNOWN);
            self.lines.extend(chosen.iter().map(|&index| other.lines[index as usize]));
        }
        self.genomes.extend_from(&other.genomes, chosen.iter().map(|&index| index as usize));
        self.costs.extend(chosen.iter().map(|&index| other.costs[index as usize]));
        self.resize(first + chosen.len());
    }

    /// Removes every member and keeps the memory.
    pub fn clear(&mut self) {
        self.resize(0);
    }

    /// Whether its memory is worth keeping for later: allocating it costs more than filling it.
    #[doc(hidden)]
    pub fn is_small(&self) -> bool {
        self.genomes.buffer::<u8>().len() <= 4096
    }

    /// Sets the number of members. Write every gene of the new ones, and evaluate them.
    #[inline]
    pub fn resize(&mut self, length: usize) {
        self.genomes.resize(length);
        self.costs.resize(length, f64::INFINITY);
        self.scores.resize(length * self.score_length, f64::INFINITY);
        if !self.lines.is_empty() {
            self.lines.resize(length, Line::UNKNOWN);
        }
    }

    /// Adds `count` random genomes, which are yet to be evaluated. Each begins a new line.
    pub fn add_random(&mut self, count: usize, random: &mut Random) {
        let first = self.len();
        self.resize(first + count);
        for mut genome in self.genomes.iter_mut().skip(first) {
            randomise(&mut genome, random);
        }
        (first..first + count).for_each(|index| self.set_line(index, Line::NEW));
    }

    /// Has each member continue the line of its fitter parent, which `parent` finds among
    /// `parents`. It is not asked on a single island.
    #[inline]
    pub fn inherit(&mut self, parents: &Self, mut parent: impl FnMut(usize) -> usize) {
        self.lines.clear();
        if !parents.lines.is_empty() {
            self.lines.extend((0..self.costs.len()).map(|child| parents.lines[parent(child)]));
        }
    }

    /// A member's line of descent.
    #[inline]
    pub fn line(&self, index: usize) -> Line {
        self.lines.get(index).copied().unwrap_or(Line::UNKNOWN)
    }

    /// Has a member continue this line, or begin a [new](Line::NEW) one.
    #[inline]
    pub fn set_line(&mut self, index: usize, line: Line) {
        if let Some(own) = self.lines.get_mut(index) {
            *own = line;
        } else if line != Line::UNKNOWN {
            self.lines.resize(self.len(), Line::UNKNOWN);
            self.lines[index] = line;
        }
    }

    /// Gives each member a row of this many numbers, the first so many of them objectives.
    #[inline]
    pub(crate) fn lay_out_scores(&mut self, length: usize, objectives: usize) {
        if self.score_length != length {
            (self.score_length, self.objective_count) = (length, objectives);
            self.scores.resize(self.len() * length, f64::INFINITY);
        }
    }
}

/// A population as plain data, for a checkpoint.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Packed {
    words: Vec<u64>,
    costs: Vec<f64>,
    scores: Vec<f64>,
    objective_count: usize,
    lines: Vec<Line>,
}

impl Packed {
    /// A copy of the population.
    pub fn of(population: &Population) -> Self {
        Self {
            words: population.genomes.buffer().to_vec(),
            costs: population.costs.clone(),
            scores: population.scores.clone(),
            objective_count: population.objective_count,
            lines: population.lines.clone(),
        }
    }

    /// The population again, unless it was of another shape.
    pub fn unpack(&self, shape: &Shape) -> Result<Population, Error> {
        let (mut genomes, count) = (Batch::new(shape.clone()), self.costs.len());
        if self.words.len() != count * genomes.stride::<u64>() {
            return Err(Error::new("the checkpoint is of another genome"));
        }
        genomes.resize(count);
        genomes.buffer_mut().copy_from_slice(&self.words);
        let score_length = self.scores.len() / count.max(1);
        Ok(Population {
            genomes,
            costs: self.costs.clone(),
            scores: self.scores.clone(),
            score_length,
            objective_count: self.objective_count.min(score_length),
            lines: self.lines.clone(),
        })
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<u64>()
            * (self.words.len() + self.costs.len() + self.scores.len() + self.lines.len())
    }
}
