//! One population's generations.

mod algorithm;
mod cohort;
mod meter;
mod state;

pub(crate) use algorithm::KINDS;
pub use algorithm::{Algorithm, Cutoff, Replacement, Scatter};
pub use cohort::{Cohort, Figures};
pub(crate) use meter::Meter;
pub use meter::{Allowance, Improvement, Tally};
pub use state::Snapshot;

use crate::genome::{Genome, randomise, repair};
use crate::operators::selection::Uniform;
use crate::operators::{Chance, Context, Mating, Selection};
use crate::search::{Walk, Workshop};
use crate::{Error, Problem, Random, ranking};
use state::{Settling, Stall};

/// A run without an evaluation budget gives up after this many rejected children in a row.
const MOST_REJECTIONS: u64 = 1_000_000;

/// A population under an algorithm. With one of these alone, it is the standard GA.
pub struct Population<'a> {
    algorithm: &'a Algorithm,
    problem: &'a dyn Problem,
    members: Cohort,
    meter: Meter,
    stall: Stall,
    settling: Settling,
    context: Context<'a>,
    workshop: Workshop,
    // The rest is reused from one generation to the next, and means nothing between them.
    children: Cohort,
    passed: Cohort,
    parents: Vec<usize>,
    matings: Vec<Mating>,
    copies: Vec<usize>,
    uncrossed: Chance,
}

impl<'a> Population<'a> {
    /// A population whose first generation will draw its members.
    pub fn new(
        algorithm: &'a Algorithm,
        problem: &'a dyn Problem,
        seed: u64,
        allowance: Allowance,
    ) -> Self {
        let description = problem.describe();
        let empty = Cohort::new(description.shape.clone());
        Self {
            algorithm,
            problem,
            members: empty.clone(),
            meter: Meter::new(&description, allowance),
            stall: Stall::default(),
            settling: Settling::default(),
            context: Context::new(problem, seed),
            workshop: Workshop::new(description.shape),
            children: empty.clone(),
            passed: empty,
            parents: Vec::new(),
            matings: Vec::new(),
            copies: Vec::with_capacity(algorithm.children()),
            uncrossed: Chance::new(1.0 - algorithm.crossover_rate),
        }
    }

    /// Runs one generation, or as much of it as the allowance pays for.
    pub fn generation(&mut self) -> Result<&Tally, Error> {
        self.meter.open_tally();
        if self.members.is_empty() || self.stall.calls_for_restart(self.algorithm) {
            self.start_afresh()?;
        } else {
            let selection = self.scatter()?;
            let wanted = self.algorithm.children();
            self.breed(wanted, selection)?;
            self.apply_cutoff(wanted, selection)?;
            match self.algorithm.replacement {
                Replacement::Plus(_) => {
                    self.members.admit_if_no_worse(&self.children, &mut self.context)
                }
                _ => self.replace_worst(),
            }
        }
        self.stall.observe(self.algorithm, &self.members);
        self.settling.observe(self.algorithm, &self.members);
        Ok(self.meter.tally())
    }

    fn breed(&mut self, wanted: usize, selection: &dyn Selection) -> Result<(), Error> {
        let count = self.meter.grant(wanted);
        self.children.resize(count);
        if count == 0 {
            return Ok(());
        }
        let parents_each = if self.algorithm.crossover.is_some() { 2 } else { 1 };
        self.parents.resize(count * parents_each, 0);
        selection.select(&self.members.costs, &mut self.parents, &mut self.context);
        self.cross();
        if let Some(mutation) = &self.algorithm.mutation {
            mutation.mutate(&mut self.children.genomes, &mut self.context);
        }
        self.score_children()?;
        self.search_locally()
    }

    /// Makes each child by crossover, or else as a copy of its first parent.
    fn cross(&mut self) {
        let (members, children) = (&self.members.genomes, &mut self.children.genomes);
        let (first, second) = self.parents.split_at(children.len());
        self.copies.clear();
        if let Some(crossover) = &self.algorithm.crossover {
            self.uncrossed
                .among(first.len(), &mut self.context.random, |child, _| self.copies.push(child));
            self.matings.clear();
            let couples = first.iter().zip(second).enumerate();
            self.matings.extend(couples.map(|(child, (&first, &second))| Mating {
                first,
                second,
                child,
            }));
            for &child in self.copies.iter().rev() {
                self.matings.swap_remove(child);
            }
            crossover.cross(members, &self.matings, children, &mut self.context);
        } else {
            self.copies.extend(0..first.len());
        }
        for &child in &self.copies {
            children.get_mut(child).copy_from(members.get(first[child]));
        }
    }

    fn score_children(&mut self) -> Result<(), Error> {
        if self.children.genomes.shape().candidates().is_some() {
            for mut child in self.children.genomes.iter_mut() {
                repair(&mut child, &mut self.context.random);
            }
        }
        self.meter.evaluate(self.problem, &mut self.children)
    }

    fn search_locally(&mut self) -> Result<(), Error> {
        let Some(search) = &self.algorithm.local_search else { return Ok(()) };
        for (mut child, cost) in self.children.genomes.iter_mut().zip(&mut self.children.costs) {
            if self.context.random.chance(self.algorithm.local_search_share)
                && self.meter.grant(1) == 1
            {
                let Self { context, meter, workshop, .. } = self;
                let mut walk =
                    Walk::start(child.view(), *cost, self.problem, context, meter, workshop);
                search.improve(&mut walk);
                *cost = walk.finish(&mut child)?;
            }
        }
        Ok(())
    }

    /// Throws away the children that are worse than the cutoff, and breeds others in their place.
    fn apply_cutoff(&mut self, wanted: usize, selection: &dyn Selection) -> Result<(), Error> {
        let bar = match self.algorithm.cutoff {
            Cutoff::None => return Ok(()),
            Cutoff::Fitness(fitness) => self.meter.goal().orient(fitness),
            Cutoff::Worst => self.members.figures().worst,
        };
        self.passed.resize(0);
        let mut rejections = 0;
        while !self.children.is_empty() {
            for (child, cost) in self.children.iter() {
                if cost <= bar {
                    self.passed.push(child, cost);
                    rejections = 0;
                } else {
                    rejections += 1;
                }
            }
            if rejections >= MOST_REJECTIONS && self.meter.is_unlimited() {
                let cause = "`cutoff` rejected a million children in a row; ease it or set `stop.evaluations`";
                return Err(Error::new(cause));
            }
            self.meter.poll();
            self.breed(wanted - self.passed.len(), selection)?;
        }
        std::mem::swap(&mut self.children, &mut self.passed);
        Ok(())
    }

    /// Shakes the members if that is due, and returns this generation's selection.
    fn scatter(&mut self) -> Result<&'a dyn Selection, Error> {
        let algorithm = self.algorithm;
        match &algorithm.scatter {
            Scatter::Disaster(rate) if self.context.random.chance(*rate) => return Ok(&Uniform),
            Scatter::Shake(shake) if self.settling.calls_for_shake() => {
                let count = self.meter.grant(algorithm.size - algorithm.elites);
                let shaken = &mut self.context.scratch.indices;
                ranking::worst(&self.members.costs, count, shaken);
                self.children.copy_from(&self.members, shaken);
                shake.mutate(&mut self.children.genomes, &mut self.context);
                self.score_children()?;
                self.replace_worst();
            }
            _ => {}
        }
        Ok(&*algorithm.selection)
    }

    fn start_afresh(&mut self) -> Result<(), Error> {
        self.children.resize(self.meter.grant(self.algorithm.size));
        for mut member in self.children.genomes.iter_mut() {
            randomise(&mut member, &mut self.context.random);
        }
        self.score_children()?;
        self.replace_worst();
        (self.stall, self.settling) = Default::default();
        self.workshop.memory.clear();
        Ok(())
    }

    fn replace_worst(&mut self) {
        self.members.replace_worst(&mut self.children, self.algorithm.size, &mut self.context);
    }

    /// The algorithm that it follows.
    pub fn algorithm(&self) -> &'a Algorithm {
        self.algorithm
    }

    /// The present members.
    pub fn members(&self) -> &Cohort {
        &self.members
    }

    /// The members and the generator, for migration.
    pub fn harbour(&mut self) -> (&mut Cohort, &mut Random) {
        (&mut self.members, &mut self.context.random)
    }

    /// The best genome that this population has scored, if it has scored any.
    pub fn champion(&self) -> Option<Genome<'_>> {
        self.meter.champion()
    }

    /// Whether it can go on: false once its budget is spent, its target reached, or it is halted.
    pub fn is_active(&self) -> bool {
        self.meter.is_active()
    }
}

#[cfg(test)]
mod tests;
