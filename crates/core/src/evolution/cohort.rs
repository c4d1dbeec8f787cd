//! Genomes with their costs, and the ways in which newcomers take members' places.

use crate::genome::{Batch, Genome, Shape};
use crate::operators::Context;
use crate::ranking;

/// Genomes, each with its own cost: members, children or migrants.
#[derive(Debug, Clone)]
pub struct Cohort {
    pub(crate) genomes: Batch,
    pub(crate) costs: Vec<f64>,
}

/// A power of two, so that multiplying by it is exact.
const REDUCTION: f64 = 1.0 / (1u64 << 32) as f64;

/// A cohort's costs in brief.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figures {
    /// How many members it has.
    pub members: usize,
    /// The lowest cost.
    pub best: f64,
    /// The sum of the costs.
    total: f64,
    /// The same times [`REDUCTION`], for penalties so large that their sum overflows.
    reduced_total: f64,
    /// The highest cost.
    pub worst: f64,
}

impl Figures {
    /// The figures of nobody.
    pub const NONE: Self = Self {
        members: 0,
        best: f64::INFINITY,
        total: 0.0,
        reduced_total: 0.0,
        worst: f64::NEG_INFINITY,
    };

    /// The figures of two cohorts together.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self {
            members: self.members + other.members,
            best: self.best.min(other.best),
            total: self.total + other.total,
            reduced_total: self.reduced_total + other.reduced_total,
            worst: self.worst.max(other.worst),
        }
    }

    /// The mean cost, which rounding never puts outside the extremes.
    pub fn mean(self) -> f64 {
        let members = self.members as f64;
        let mean = if self.total.is_finite() {
            self.total / members
        } else {
            self.reduced_total / members / REDUCTION
        };
        mean.max(self.best).min(self.worst)
    }
}

impl Cohort {
    /// A cohort of nobody.
    pub fn new(shape: Shape) -> Self {
        Self { genomes: Batch::new(shape), costs: Vec::new() }
    }

    /// How many it holds.
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    /// Whether it holds nobody.
    pub fn is_empty(&self) -> bool {
        self.costs.is_empty()
    }

    /// One genome and its cost.
    pub fn get(&self, index: usize) -> (Genome<'_>, f64) {
        (self.genomes.get(index), self.costs[index])
    }

    /// Each genome and its cost.
    pub fn iter(&self) -> impl Iterator<Item = (Genome<'_>, f64)> {
        self.genomes.iter().zip(self.costs.iter().copied())
    }

    /// Its costs in brief.
    pub fn figures(&self) -> Figures {
        let one = |&cost| Figures {
            members: 1,
            best: cost,
            total: cost,
            reduced_total: cost * REDUCTION,
            worst: cost,
        };
        self.costs.iter().map(one).fold(Figures::NONE, Figures::join)
    }

    /// Sets `ranked` to the indices of the `count` best, best first.
    pub fn best(&self, count: usize, ranked: &mut Vec<u32>) {
        ranking::best(&self.costs, count, ranked);
    }

    /// Sets `ranked` to the indices of the `count` worst, worst first.
    pub fn worst(&self, count: usize, ranked: &mut Vec<u32>) {
        ranking::worst(&self.costs, count, ranked);
    }

    /// Adds a copy of a genome, with its cost.
    pub fn push(&mut self, genome: Genome<'_>, cost: f64) {
        self.genomes.push(genome);
        self.costs.push(cost);
    }

    /// Overwrites one genome and its cost.
    pub fn set(&mut self, index: usize, (genome, cost): (Genome<'_>, f64)) {
        self.genomes.get_mut(index).copy_from(genome);
        self.costs[index] = cost;
    }

    /// Becomes a copy of the `chosen` of another cohort.
    pub fn copy_from(&mut self, other: &Self, chosen: &[u32]) {
        self.resize(0);
        self.append(other, chosen);
    }

    /// Removes everybody and keeps the memory.
    pub fn clear(&mut self) {
        self.resize(0);
    }

    fn append(&mut self, other: &Self, chosen: &[u32]) {
        for &index in chosen {
            let (genome, cost) = other.get(index as usize);
            self.push(genome, cost);
        }
    }

    pub(crate) fn resize(&mut self, length: usize) {
        self.genomes.resize(length);
        self.costs.resize(length, 0.0);
    }

    /// Takes in every child, and keeps the best members up to `size`. The children are used up.
    pub(crate) fn replace_worst(
        &mut self,
        children: &mut Self,
        size: usize,
        context: &mut Context<'_>,
    ) {
        let ranked = &mut context.scratch.indices;
        // Whichever side is smaller is copied into the other.
        if self.len() == size && 2 * children.len() < size {
            self.worst(children.len(), ranked);
            ranked
                .iter()
                .zip(children.iter())
                .for_each(|(&place, child)| self.set(place as usize, child));
        } else {
            self.best(size - children.len(), ranked);
            children.append(self, ranked);
            std::mem::swap(self, children);
        }
    }

    /// Keeps the best of members and children, a child winning a tie.
    pub(crate) fn admit_if_no_worse(&mut self, children: &Self, context: &mut Context<'_>) {
        let (places, contenders) =
            (&mut context.scratch.indices, &mut context.scratch.more_indices);
        self.worst(children.len(), places);
        children.best(self.len(), contenders);
        for (&place, &child) in places.iter().zip(contenders.iter()) {
            if children.costs[child as usize] > self.costs[place as usize] {
                break;
            }
            self.set(place as usize, children.get(child as usize));
        }
    }
}
