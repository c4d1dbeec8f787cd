//! Everything that defines a run, apart from its seed.

use std::sync::Arc;

use archipel_analysis::MOST_OBJECTIVES;
use archipel_core::genome::Batch;
use archipel_core::genome::raw::genome_bytes;
use archipel_core::{Description, Error, Optimizer, Problem};

use crate::scoring::ParallelScoring;
use crate::{Log, Migration, Mode, Stop, front};

/// Splits `total` in proportion to `weights`, the remainder going to the first ones.
pub fn split(total: u64, weights: &[usize]) -> Vec<u64> {
    let sum: usize = weights.iter().sum();
    let share = |&weight: &usize| (u128::from(total) * weight as u128 / sum as u128) as u64;
    let mut shares: Vec<u64> = weights.iter().map(share).collect();
    let remainder = total - shares.iter().sum::<u64>();
    shares.iter_mut().take(remainder as usize).for_each(|share| *share += 1);
    shares
}

/// What one island starts from.
pub struct IslandSetup {
    /// How many members it has.
    pub size: usize,
    /// What it runs.
    pub optimizer: Box<dyn Optimizer>,
    /// The first of its members, at most `size`. The rest are random.
    pub initial: Option<Batch>,
}

impl IslandSetup {
    /// An island of random members.
    pub fn new(size: usize, optimizer: impl Optimizer + 'static) -> Self {
        Self { size, optimizer: Box::new(optimizer), initial: None }
    }

    /// About how many children a generation makes.
    pub fn children(&self) -> usize {
        self.optimizer.children(self.size)
    }
}

/// A problem, an optimizer for each island, and the rules that join and stop them.
pub struct Model {
    pub(crate) problem: Arc<dyn Problem>,
    pub(crate) description: Description,
    pub(crate) islands: Vec<IslandSetup>,
    /// One for each island, so that islands share no counter.
    pub(crate) scorers: Vec<ParallelScoring>,
    pub(crate) migration: Option<Migration>,
    pub(crate) stop: Stop,
    pub(crate) log: Log,
}

impl Model {
    /// A model of at least one island. It and its migration must pass their checks before a run.
    pub fn new(
        problem: Arc<dyn Problem>,
        islands: Vec<IslandSetup>,
        migration: Option<Migration>,
        stop: Stop,
        log: Log,
    ) -> Self {
        let scorers = islands.iter().map(|_| ParallelScoring::new(problem.clone())).collect();
        Self { description: problem.describe(), problem, islands, scorers, migration, stop, log }
    }

    /// Fails if the optimizers or the stop rules do not fit the problem.
    pub fn check(&self) -> Result<(), Error> {
        self.description.check()?;
        let objectives = self.description.objectives.as_ref().map_or(1, |all| all.goals.len());
        let fits = |island: &IslandSetup| island.optimizer.is_multi_objective() == (objectives > 1);
        let cause = if objectives > MOST_OBJECTIVES {
            format!(
                "{objectives} objectives are past the limit of {MOST_OBJECTIVES} for the hypervolume"
            )
        } else if !self.islands.iter().all(fits) {
            let cause = match objectives {
                1 => "this optimizer is for several objectives, and the problem has one".into(),
                _ => format!(
                    "this optimizer is for one objective, and the problem has {objectives}; use `nsga2`"
                ),
            };
            return Err(Error::new(cause).at("optimizer"));
        } else if self.stop.target.is_some() && self.description.reevaluate.is_some() {
            "a `noisy` problem takes no target, which a lucky score would reach".into()
        } else if self.stop.target.is_some() && objectives > 1 && self.is_asynchronous() {
            "`async` islands have no common moment at which their front could reach a target".into()
        } else {
            return Ok(());
        };
        Err(Error::new(cause))
    }

    /// The problem, in this model's encoding.
    pub fn problem(&self) -> &dyn Problem {
        &*self.problem
    }

    /// Each island's setup.
    pub fn islands(&self) -> &[IslandSetup] {
        &self.islands
    }

    /// How members travel, if they do.
    pub fn migration(&self) -> Option<&Migration> {
        self.migration.as_ref()
    }

    /// The members of all islands.
    pub fn members(&self) -> usize {
        self.islands.iter().map(|island| island.size).sum()
    }

    /// About how many children all islands make in a generation.
    pub fn children(&self) -> usize {
        self.islands.iter().map(IslandSetup::children).sum()
    }

    /// The bytes of a run's members, children and migrants.
    pub fn genome_bytes(&self) -> u128 {
        let migrants = self.migration().map_or(0, |own| own.migrants(self.islands.len()));
        (self.members() + self.children() + migrants) as u128
            * genome_bytes(&self.description.shape) as u128
    }

    /// About the most memory that a run takes while it evolves: its genomes, and with them the
    /// costs, parents and ranks. Writing a checkpoint briefly takes the members twice more.
    pub fn memory_bytes(&self) -> u128 {
        const BESIDE_A_MEMBER: u128 = 16;
        const BESIDE_A_CHILD: u128 = 72;
        let shape = &self.description.shape;
        let own = |island: &IslandSetup| u128::from(island.optimizer.memory(shape, island.size));
        self.genome_bytes()
            + BESIDE_A_MEMBER * self.members() as u128
            + BESIDE_A_CHILD * self.children() as u128
            + self.islands.iter().map(own).sum::<u128>()
    }

    pub(crate) fn is_asynchronous(&self) -> bool {
        self.migration().is_some_and(|migration| migration.mode == Mode::Asynchronous)
    }

    /// Whether the members are measured at the end of this generation.
    pub(crate) fn logs(&self, generation: u64) -> bool {
        self.log.history.includes(generation) || self.stop.generations == Some(generation)
    }

    /// Whether the hypervolume is worked out at the end of this generation.
    pub(crate) fn measures_front(&self, generation: u64) -> bool {
        self.description.objectives.is_some() && front::next_scheduled(generation) == generation
    }

    /// Whether each generation's members must be kept for the final population. An island may run
    /// past the generation in which another reaches the target, and that work does not count.
    pub(crate) fn keeps_members(&self) -> bool {
        self.log.population
            && self.stop.target.is_some()
            && self.islands.len() > 1
            && self.description.objectives.is_none()
            && !self.is_asynchronous()
    }
}
