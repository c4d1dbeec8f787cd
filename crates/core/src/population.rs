//! Genomes with their costs: an island's members, its children, or migrants.

use crate::genome::{Batch, Genome, Shape, randomise};
use crate::{Random, ranking};

/// One genome of a [`Population`], with its score.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Its genes.
    pub genome: Genome<'a>,
    /// Lower is better, whatever the goal. Any feasible cost is below any infeasible one, and a
    /// failed evaluation's is infinite. With several objectives it is a rank.
    pub cost: f64,
    /// Its objectives, all to be minimised, if there are several.
    pub objectives: &'a [f64],
}

/// Genomes, each with its cost. A genome gets its cost from an [`Evaluator`](crate::Evaluator).
#[derive(Debug, Clone)]
pub struct Population {
    pub(crate) genomes: Batch,
    pub(crate) costs: Vec<f64>,
    /// A row of `objective_count` for each member. That is 0 unless there are several.
    pub(crate) objectives: Vec<f64>,
    pub(crate) objective_count: usize,
}

impl Population {
    /// A population of nobody.
    pub fn new(shape: Shape) -> Self {
        let genomes = Batch::new(shape);
        Self { genomes, costs: Vec::new(), objectives: Vec::new(), objective_count: 0 }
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
        Member {
            genome: self.genomes.get(index),
            cost: self.costs[index],
            objectives: &self.objectives[index * self.objective_count..][..self.objective_count],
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

    /// Adds a copy of another population's member.
    #[inline]
    pub fn push(&mut self, member: Member<'_>) {
        self.genomes.push(member.genome);
        self.costs.push(member.cost);
        if !member.objectives.is_empty() {
            self.objective_count = member.objectives.len();
            self.objectives.extend_from_slice(member.objectives);
        }
    }

    /// Overwrites a member with a copy of another population's.
    #[inline]
    pub fn set(&mut self, index: usize, member: Member<'_>) {
        self.genomes.get_mut(index).copy_from(member.genome);
        self.costs[index] = member.cost;
        if self.objective_count > 0 {
            self.objectives[index * self.objective_count..][..self.objective_count]
                .copy_from_slice(member.objectives);
        }
    }

    /// Gives a member the cost that was [charged](crate::Evaluator::charge) for its genome.
    pub fn set_cost(&mut self, index: usize, cost: f64) {
        self.costs[index] = cost;
    }

    /// Adds copies of the `chosen` members of another population.
    pub fn extend_from(&mut self, other: &Self, chosen: &[u32]) {
        self.genomes.extend_from(&other.genomes, chosen.iter().map(|&index| index as usize));
        self.costs.extend(chosen.iter().map(|&index| other.costs[index as usize]));
        if other.objective_count > 0 {
            self.objective_count = other.objective_count;
            let objectives = |&index: &u32| other.get(index as usize).objectives;
            self.objectives.extend(chosen.iter().flat_map(objectives));
        }
    }

    /// Removes every member and keeps the memory.
    pub fn clear(&mut self) {
        self.resize(0);
    }

    /// Sets the number of members. Write every gene of the new ones, and evaluate them.
    #[inline]
    pub fn resize(&mut self, length: usize) {
        self.genomes.resize(length);
        self.costs.resize(length, f64::INFINITY);
        self.objectives.resize(length * self.objective_count, 0.0);
    }

    /// Adds `count` random genomes, which are yet to be evaluated.
    pub fn add_random(&mut self, count: usize, random: &mut Random) {
        let first = self.len();
        self.resize(first + count);
        for mut genome in self.genomes.iter_mut().skip(first) {
            randomise(&mut genome, random);
        }
    }
}

/// A power of two, so that multiplying by it is exact.
const REDUCTION: f64 = 1.0 / (1u64 << 32) as f64;

/// Some costs in brief.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Statistics {
    /// How many there are.
    pub count: usize,
    /// The lowest.
    pub best: f64,
    /// The highest.
    pub worst: f64,
    total: f64,
    /// The total times [`REDUCTION`], for penalties so large that their sum overflows.
    reduced_total: f64,
}

impl Statistics {
    const EMPTY: Self = Self {
        count: 0,
        best: f64::INFINITY,
        worst: f64::NEG_INFINITY,
        total: 0.0,
        reduced_total: 0.0,
    };

    /// The statistics of these costs.
    pub fn of(costs: impl IntoIterator<Item = f64>) -> Self {
        let one = |cost| Self {
            count: 1,
            best: cost,
            worst: cost,
            total: cost,
            reduced_total: cost * REDUCTION,
        };
        costs.into_iter().map(one).fold(Self::EMPTY, Self::join)
    }

    /// The statistics of two sets of costs together.
    #[must_use]
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            best: if other.best < self.best { other.best } else { self.best },
            worst: if other.worst > self.worst { other.worst } else { self.worst },
            total: self.total + other.total,
            reduced_total: self.reduced_total + other.reduced_total,
        }
    }

    /// The mean, which rounding never puts outside the extremes.
    pub fn mean(self) -> f64 {
        let count = self.count as f64;
        let mean = if self.total.is_finite() {
            self.total / count
        } else {
            self.reduced_total / count / REDUCTION
        };
        mean.max(self.best).min(self.worst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_of_huge_penalties_does_not_overflow() {
        let mean = Statistics::of([1e308, 0.0, 1e308, 1e308]).mean();
        assert!((mean / 0.75e308 - 1.0).abs() < 1e-12);
    }
}
