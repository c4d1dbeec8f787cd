//! One island's share of a run: its members, its search and its evaluator, generation by generation.

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::evaluator::{Budget, Sharing, Tally};
use crate::genome::raw::Raw;
use crate::genome::{Batch, Genome};
use crate::{Error, Evaluator, Optimizer, Population, Problem, Random, Search};
use crate::{derive_seed, pareto};

/// A population under an optimizer.
pub struct Deme<'a> {
    size: usize,
    search: Box<dyn Search + 'a>,
    /// Before generation 0, the starting members, not yet scored.
    members: Population,
    evaluator: Evaluator<'a>,
    context: Context<'a>,
    next_generation: u64,
}

/// A deme between two generations, as plain data.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// The members.
    pub members: Packed,
    /// The best genome scored, if there is one.
    pub best: Packed,
    /// What is left of the budget.
    pub evaluations_left: u64,
    /// The generator.
    pub random: Random,
    /// What local search keeps from walk to walk.
    pub memory: Vec<f64>,
    /// How many noise seeds it has used.
    pub seeds_used: u64,
    /// What [`Search::save`] returned.
    pub search: Vec<u8>,
}

/// A population as plain data.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Packed {
    /// The genomes' buffer.
    pub words: Vec<u64>,
    /// Each member's cost.
    pub costs: Vec<f64>,
    /// Each member's objectives, if there are several.
    pub objectives: Vec<f64>,
}

impl<'a> Deme<'a> {
    /// A deme whose generation 0 will score the `initial` genomes, and random ones up to `size`.
    pub fn new(
        optimizer: &'a dyn Optimizer,
        size: usize,
        initial: Option<&Batch>,
        problem: &'a dyn Problem,
        budget: Budget,
        sharing: Sharing,
    ) -> Self {
        let mut members = Population::new(problem.describe().shape);
        if let Some(initial) = initial {
            members.genomes = initial.clone();
            members.resize(initial.len());
        }
        Self {
            size,
            search: optimizer.start(members.genomes.shape(), size),
            members,
            context: Context::new(problem, derive_seed(sharing.seed, sharing.island as u64)),
            evaluator: Evaluator::for_island(problem, budget, sharing),
            next_generation: 0,
        }
    }

    /// The only deme of a run with this seed, from random members.
    pub fn alone(
        optimizer: &'a dyn Optimizer,
        size: usize,
        problem: &'a dyn Problem,
        seed: u64,
        budget: Budget,
    ) -> Self {
        Self::new(optimizer, size, None, problem, budget, Sharing::alone(seed))
    }

    /// Runs one generation, or as much of it as the budget pays for.
    pub fn generation(&mut self) -> Result<&Tally, Error> {
        self.evaluator.counter.tally.reset();
        self.context.generation = self.next_generation;
        self.context.budget_spent = self.budget_spent();
        if self.next_generation == 0 {
            self.begin()?;
        } else {
            self.search.step(&mut self.members, &mut self.evaluator, &mut self.context)?;
        }
        self.next_generation += 1;
        if self.is_active() {
            self.check_step()?;
        }
        Ok(&self.evaluator.counter.tally)
    }

    fn begin(&mut self) -> Result<(), Error> {
        let Self { members, evaluator, context, .. } = self;
        let missing = evaluator.grant(self.size).saturating_sub(members.len());
        members.add_random(missing, &mut context.random);
        evaluator.evaluate(members, context)?;
        pareto::rank(members);
        if members.len() < self.size {
            return Ok(());
        }
        self.search.begin(members, evaluator, context)
    }

    fn check_step(&self) -> Result<(), Error> {
        let (size, members) = (self.size, self.members.genomes.len());
        if members != size || self.members.len() != size {
            let cause = format!("the optimizer left an island of {size} with {members} members");
            return Err(Error::new(cause));
        }
        if self.evaluator.counter.tally.evaluations == 0 {
            let cause = "the optimizer evaluated nothing in a generation, so the run would not end";
            return Err(Error::new(cause));
        }
        Ok(())
    }

    fn budget_spent(&self) -> f64 {
        let Budget { evaluations, generations, .. } = self.evaluator.counter.budget;
        let share = |spent: u64, all: u64| spent as f64 / all.max(1) as f64;
        let by_evaluations =
            evaluations.map_or(0.0, |all| share(all - self.evaluator.counter.left, all));
        let finished = self.next_generation.saturating_sub(1);
        by_evaluations.max(generations.map_or(0.0, |all| share(finished, all)))
    }

    /// The present members.
    pub fn members(&self) -> &Population {
        &self.members
    }

    /// The members and the generator, for migration.
    pub fn members_and_random(&mut self) -> (&mut Population, &mut Random) {
        (&mut self.members, &mut self.context.random)
    }

    /// Tells the search that migrants have taken these places.
    pub fn migrated(&mut self, places: &[u32]) {
        if self.is_active() && !places.is_empty() {
            self.search.migrated(&self.members, places);
        }
    }

    /// The best genome that it has scored, if there is one.
    pub fn best(&self) -> Option<Genome<'_>> {
        self.evaluator.counter.best.genomes.iter().next()
    }

    /// The rate of the latest generation's mutation, under `adaptation`.
    pub fn mutation_rate(&self) -> Option<f64> {
        self.context.mutation_rate
    }

    /// Whether it can go on: false once its budget is spent, its target reached, or it is halted.
    pub fn is_active(&self) -> bool {
        self.evaluator.counter.left > 0
    }

    /// All that is needed to go on from here.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            members: Packed::of(&self.members),
            best: Packed::of(&self.evaluator.counter.best),
            evaluations_left: self.evaluator.counter.left,
            random: self.context.random.clone(),
            memory: self.context.walk.memory.clone(),
            seeds_used: self.evaluator.scorer.seeds_used,
            search: if self.is_active() { self.search.save() } else { Vec::new() },
        }
    }

    /// Goes back to a snapshot that was taken before `next_generation`.
    pub fn restore(&mut self, snapshot: Snapshot, next_generation: u64) -> Result<(), Error> {
        let evaluator = &mut self.evaluator;
        snapshot.members.unpack(&mut self.members)?;
        snapshot.best.unpack(&mut evaluator.counter.best)?;
        evaluator.counter.lowest =
            evaluator.counter.best.costs.first().copied().unwrap_or(evaluator.counter.lowest);
        evaluator.counter.left = snapshot.evaluations_left;
        evaluator.scorer.seeds_used = snapshot.seeds_used;
        self.context.random = snapshot.random;
        self.context.walk.memory = snapshot.memory;
        self.next_generation = next_generation;
        if self.is_active() {
            self.search.restore(&snapshot.search, &self.members)?;
        }
        Ok(())
    }
}

impl Packed {
    fn of(population: &Population) -> Self {
        Self {
            words: population.genomes.buffer().to_vec(),
            costs: population.costs.clone(),
            objectives: population.objectives.clone(),
        }
    }

    fn unpack(self, population: &mut Population) -> Result<(), Error> {
        let count = self.costs.len();
        if self.words.len() != count * population.genomes.stride::<u64>() {
            return Err(Error::new("the checkpoint is of another genome"));
        }
        population.genomes.resize(count);
        population.genomes.buffer_mut().copy_from_slice(&self.words);
        population.objective_count = self.objectives.len() / count.max(1);
        (population.costs, population.objectives) = (self.costs, self.objectives);
        Ok(())
    }
}
