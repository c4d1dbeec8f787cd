//! One island's share of a run: its members, its search and its evaluator, generation by generation.

mod admission;
mod snapshot;

use std::sync::atomic::Ordering::Relaxed;

pub use admission::Arrivals;
pub use snapshot::Snapshot;

use crate::context::Context;
use crate::evaluator::{Budget, Sharing, Tally};
use crate::genome::{Batch, Genome};
use crate::{
    Error, Evaluator, Immigration, Line, Member, Optimizer, Population, Problem, Search,
    derive_seed,
};

/// A population under an optimizer.
pub struct Deme<'a> {
    size: usize,
    optimizer: &'a dyn Optimizer,
    search: Box<dyn Search + 'a>,
    /// Before generation 0, the starting members, not yet scored.
    members: Population,
    evaluator: Evaluator<'a>,
    context: Context<'a>,
    next_generation: u64,
    /// Whether a generation was cut short, so that no budget lets it go on.
    is_cut: bool,
    /// Whether the members have lines of descent. They get them with the first migrant.
    has_lines: bool,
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
            optimizer,
            search: optimizer.start(members.genomes.shape(), size),
            members,
            context: Context::new(problem, derive_seed(sharing.seed, sharing.island as u64)),
            evaluator: Evaluator::for_island(problem, budget, sharing),
            next_generation: 0,
            is_cut: false,
            has_lines: false,
        }
    }

    /// Runs one generation, or as much of it as the budget pays for.
    pub fn generation(&mut self) -> Result<&Tally, Error> {
        self.generation_after(None)
    }

    /// Admits any arrivals by a policy, and runs the generation that pays for that.
    #[inline]
    pub fn generation_after(
        &mut self,
        arrivals: Option<(&mut Arrivals, &dyn Immigration)>,
    ) -> Result<&Tally, Error> {
        let counter = &mut self.evaluator.counter;
        counter.earlier = counter.spent();
        counter.tally.reset();
        self.context.generation = self.next_generation;
        self.context.budget_spent = self.budget_spent();
        let taken = match arrivals {
            Some((arrivals, policy)) => {
                self.admit(arrivals, policy).map(|()| &arrivals.taken[..])?
            }
            None => &[],
        };
        let default_line = self.lend_lines();
        self.migrated(taken);
        let Self { search, members, evaluator, context, .. } = self;
        if self.next_generation == 0 {
            search.initialize(members, self.size, evaluator, context)?;
        } else {
            search.step(members, evaluator, context)?;
        }
        self.settle_lines(default_line);
        self.next_generation += 1;
        self.check_generation()?;
        Ok(&self.evaluator.counter.tally)
    }

    /// For a search that does not keep lines, dates them, and returns that of the best member.
    fn lend_lines(&mut self) -> Option<Line> {
        if !self.has_lines || self.optimizer.keeps_lines() {
            return None;
        }
        let generation = self.next_generation;
        self.members.lines.iter_mut().for_each(|line| *line = line.dated(generation));
        self.members.fittest().map(|best| best.line)
    }

    fn settle_lines(&mut self, default: Option<Line>) {
        if !self.has_lines {
            self.members.lines.clear();
        }
        let Some(default) = default else { return };
        let (generation, counter) = (self.next_generation, &mut self.evaluator.counter);
        let new_bests = counter.bests.iter_mut().filter(|best| best.evaluation > counter.earlier);
        for population in new_bests.map(|best| &mut best.member).chain([&mut self.members]) {
            for index in 0..population.len() {
                let line = population.line(index).current(generation).unwrap_or(default);
                population.set_line(index, Line::of_migrant(line.migrant()));
            }
        }
    }

    fn check_generation(&mut self) -> Result<(), Error> {
        let counter = &mut self.evaluator.counter;
        if counter.tally.cut_short && counter.left > 0 {
            // The search asked how much is left, and did not spend it.
            counter.tally.cut_short = false;
            self.evaluator.has_read_budget.store(true, Relaxed);
        }
        counter.tally.cut_short |= counter.tally.halted;
        self.is_cut = counter.tally.cut_short;
        let (size, members) = (self.size, self.members.genomes.len());
        let cause = if self.is_cut {
            return Ok(());
        } else if members != size || self.members.len() != size {
            format!("the optimizer left an island of {size} with {members} members")
        } else if counter.tally.evaluations == 0 {
            "the optimizer evaluated nothing in a generation, so the run would not end".into()
        } else {
            return Ok(());
        };
        Err(Error::new(cause))
    }

    fn budget_spent(&self) -> f64 {
        let Budget { evaluations, generations, .. } = self.evaluator.counter.budget;
        let share = |spent: u64, all: u64| spent as f64 / all.max(1) as f64;
        let by_evaluations = evaluations.map_or(0.0, |all| share(self.evaluations(), all));
        let finished = self.next_generation.saturating_sub(1);
        by_evaluations.max(generations.map_or(0.0, |all| share(finished, all))).min(1.0)
    }

    /// The present members.
    #[inline]
    pub fn members(&self) -> &Population {
        &self.members
    }

    /// The members and the context, for migration.
    pub fn members_and_context(&mut self) -> (&mut Population, &mut Context<'a>) {
        (&mut self.members, &mut self.context)
    }

    /// The evaluations that it has made.
    #[inline]
    pub fn evaluations(&self) -> u64 {
        self.evaluator.counter.spent()
    }

    /// The generations that it has begun.
    #[inline]
    pub fn generations(&self) -> u64 {
        self.next_generation
    }

    /// The latest generation's tally.
    #[inline]
    pub fn tally(&mut self) -> &mut Tally {
        &mut self.evaluator.counter.tally
    }

    /// The best genome that it has scored, if there is one.
    pub fn best(&self) -> Option<Genome<'_>> {
        self.best_within(u64::MAX).map(|best| best.genome)
    }

    /// The best of its first evaluations, as far as it [keeps each](Self::keep_each_best).
    pub fn best_within(&self, evaluations: u64) -> Option<Member<'_>> {
        let mut bests = self.evaluator.counter.bests.iter();
        bests.rfind(|best| best.evaluation <= evaluations).map(|best| best.member.get(0))
    }

    /// Says whether the run may end before the evaluations to come, and how many surely count.
    #[inline]
    pub fn keep_each_best(&mut self, keeps: bool, counted: u64) {
        let counter = &mut self.evaluator.counter;
        counter.keeps_each_best = keeps;
        if counter.bests.len() > 1 {
            let beaten = counter.bests[1..].partition_point(|best| best.evaluation <= counted);
            counter.bests.drain(..beaten);
        }
    }

    /// The lines of its members and of its best genomes.
    pub fn living_lines(&self) -> impl Iterator<Item = Line> {
        let bests = self.evaluator.counter.bests.iter().map(|best| best.member.line(0));
        self.members.lines.iter().copied().chain(bests)
    }

    /// The present value of each of its optimizer's metrics.
    pub fn metrics(&self) -> Vec<f64> {
        self.search.metrics()
    }

    /// Sets how many evaluations it may make in all.
    pub fn allow(&mut self, evaluations: u64) {
        let counter = &mut self.evaluator.counter;
        counter.budget.evaluations = Some(evaluations);
        if !(self.is_cut || counter.has_reached_target()) {
            counter.left = evaluations.saturating_sub(counter.spent());
        }
    }

    /// The evaluations that it may still make: none once its target is reached or it is halted.
    #[inline]
    pub fn left(&self) -> u64 {
        self.evaluator.counter.left
    }

    /// Whether it can go on.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.left() > 0
    }

    /// Whether its best genome reaches the target.
    #[inline]
    pub fn has_reached_target(&self) -> bool {
        self.evaluator.counter.has_reached_target()
    }

    /// Whether some cost came from a delta, and not from the problem's score.
    pub fn used_deltas(&self) -> bool {
        self.evaluator.counter.used_deltas
    }

    /// Whether the search or an operator has asked about the budget.
    pub fn has_read_budget(&self) -> bool {
        self.context.has_read_budget.load(Relaxed) || self.evaluator.has_read_budget.load(Relaxed)
    }
}
