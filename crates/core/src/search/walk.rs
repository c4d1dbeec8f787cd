//! One local search's position. It charges every neighbour and remembers the best.

use std::any::Any;

use super::{Constraints, Move, Moves, Neighbourhood};
use crate::evolution::Meter;
use crate::genome::{Batch, Genome, GenomeMut, Shape, repair};
use crate::operators::Context;
use crate::{Error, Problem, Random};

/// How many priced moves pass between two looks at whether the run was halted.
const POLL_INTERVAL: u64 = 4096;

/// A move that has been scored.
#[derive(Debug, Clone, Copy)]
pub struct Neighbour {
    change: Move,
    cost: f64,
    /// The walk's `position` when it was scored.
    position: u64,
}

impl Neighbour {
    /// The move.
    pub fn change(self) -> Move {
        self.change
    }

    /// The cost after it. Lower is better, whatever the goal.
    pub fn cost(self) -> f64 {
        self.cost
    }
}

/// What an island's walks reuse.
pub(crate) struct Workshop {
    position: Batch,
    trail: Vec<Move>,
    workspace: Option<Box<dyn Any + Send>>,
    pub memory: Vec<f64>,
}

impl Workshop {
    pub fn new(shape: Shape) -> Self {
        Self { position: Batch::new(shape), trail: Vec::new(), workspace: None, memory: Vec::new() }
    }
}

/// A genome that a [`LocalSearch`](super::LocalSearch) moves about.
pub struct Walk<'a> {
    problem: &'a dyn Problem,
    moves: Option<&'a mut dyn Moves>,
    /// Whether `moves` follows the position.
    loaded: bool,
    random: &'a mut Random,
    meter: &'a mut Meter,
    workshop: &'a mut Workshop,
    cost: f64,
    /// The best genome scored is reached by undoing the trail and then making `shortcut`.
    best_cost: f64,
    shortcut: Option<Move>,
    /// Counts the changes of position.
    position: u64,
    failure: Option<Error>,
}

impl<'a> Walk<'a> {
    pub(crate) fn start(
        genome: Genome<'_>,
        cost: f64,
        problem: &'a dyn Problem,
        context: &'a mut Context<'_>,
        meter: &'a mut Meter,
        workshop: &'a mut Workshop,
    ) -> Self {
        workshop.position.clear();
        workshop.position.push(genome);
        workshop.trail.clear();
        Self {
            problem,
            moves: context.moves.as_deref_mut().map(|moves| moves as &mut dyn Moves),
            loaded: false,
            random: &mut context.random,
            meter,
            workshop,
            cost,
            best_cost: cost,
            shortcut: None,
            position: 0,
            failure: None,
        }
    }

    /// Writes the best genome scored to `child`, and returns its cost.
    pub(crate) fn finish(mut self, child: &mut GenomeMut<'_>) -> Result<f64, Error> {
        self.bank();
        child.copy_from(self.genome());
        self.failure.map_or(Ok(self.cost), Err)
    }

    /// The genome where the walk stands.
    #[inline]
    pub fn genome(&self) -> Genome<'_> {
        self.workshop.position.get(0)
    }

    /// Its cost. Lower is better, whatever the goal.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The lowest cost that this walk has scored.
    pub fn best_cost(&self) -> f64 {
        self.best_cost
    }

    /// The island's generator.
    pub fn random(&mut self) -> &mut Random {
        self.random
    }

    /// Numbers that the island keeps from walk to walk and in checkpoints, such as weights.
    pub fn memory(&mut self) -> &mut Vec<f64> {
        &mut self.workshop.memory
    }

    /// Lends `search` buffers that the island reuses. Checkpoints don't hold them, so no result
    /// may depend on what an earlier walk left there.
    pub fn with_workspace<Workspace: Any + Send + Default>(
        &mut self,
        search: impl FnOnce(&mut Self, &mut Workspace),
    ) {
        let kept = self.workshop.workspace.take().and_then(|kept| kept.downcast().ok());
        let mut workspace: Box<Workspace> = kept.unwrap_or_default();
        search(self, &mut workspace);
        self.workshop.workspace = Some(workspace);
    }

    /// Scores a move without making it, for one evaluation. Keep to what [`Shape::allows`].
    ///
    /// On `None` the search must return:
    /// the budget is spent, the target is reached, or the run has ended.
    #[inline]
    pub fn score(&mut self, change: Move) -> Option<Neighbour> {
        if self.failure.is_some() || self.meter.grant(1) == 0 {
            return None;
        }
        let goal = self.meter.goal();
        let cost = match self.follower().and_then(|moves| moves.delta(change)) {
            Some(delta) if delta.is_finite() => self.cost + goal.orient(delta),
            _ => {
                let undo = change.make(&mut self.workshop.position.get_mut(0));
                let cost = self.rescore();
                undo.make(&mut self.workshop.position.get_mut(0));
                cost?
            }
        };
        if self.meter.charge_neighbour(cost).is_multiple_of(POLL_INTERVAL) {
            self.meter.poll();
        }
        if cost < self.best_cost {
            self.mark_best(cost, Some(change));
        }
        Some(Neighbour { change, cost, position: self.position })
    }

    /// Makes a move that was scored from the present position. Any other panics, as its cost
    /// would be wrong.
    #[inline]
    pub fn take(&mut self, neighbour: Neighbour) {
        assert_eq!(neighbour.position, self.position, "the walk has moved since that was scored");
        let undo = self.make(neighbour.change);
        self.cost = neighbour.cost;
        if self.cost <= self.best_cost {
            self.mark_best(self.cost, None);
        } else {
            self.workshop.trail.push(undo);
        }
    }

    /// Goes back to the best genome scored, the latest visited of equally good ones.
    pub fn return_to_best(&mut self) {
        while let Some(undo) = self.workshop.trail.pop() {
            self.make(undo);
        }
        if let Some(change) = self.shortcut.take() {
            self.make(change);
        }
        self.cost = self.best_cost;
    }

    /// Charges one evaluation for a step that the search scores in its own way. Returns false,
    /// and charges nothing, when only the evaluation for a last [`jump`](Self::jump) is left.
    pub fn spend(&mut self) -> bool {
        self.meter.poll();
        let granted = self.meter.grant(2) == 2;
        if granted {
            self.meter.charge_neighbour(f64::INFINITY);
        }
        granted
    }

    /// Rewrites the best genome and scores it, for one evaluation. The walk goes on from there,
    /// better or not.
    pub fn jump(&mut self, rewrite: impl FnOnce(&mut GenomeMut<'_>)) {
        if self.meter.grant(1) == 0 {
            return;
        }
        self.bank();
        let mut genome = self.workshop.position.get_mut(0);
        rewrite(&mut genome);
        repair(&mut genome, self.random);
        (self.loaded, self.position) = (false, self.position + 1);
        if let Some(cost) = self.rescore() {
            self.meter.charge_neighbour(cost);
            (self.cost, self.best_cost) = (cost, cost);
        }
    }

    /// Makes the walk end on the best neighbour that it scores from now on, even a worse one.
    pub(crate) fn leave_start(&mut self, first: Move) -> Option<Neighbour> {
        let neighbour = self.score(first)?;
        self.mark_best(neighbour.cost, Some(first));
        Some(neighbour)
    }

    /// Whether the run was halted, looked at now and then as `step` counts on. It is for steps
    /// that may find no move to score.
    pub(crate) fn is_halted(&mut self, step: usize) -> bool {
        (step as u64 + 1).is_multiple_of(POLL_INTERVAL) && self.meter.poll()
    }

    /// The state of the problem's constraints at the present position, if it reports them.
    pub fn constraints(&mut self) -> Option<&dyn Constraints> {
        self.follower()?.constraints()
    }

    /// The genome, the problem's own choice of moves and the generator, all at once.
    pub(crate) fn surroundings(&mut self) -> (Genome<'_>, Option<&dyn Neighbourhood>, &mut Random) {
        self.follower();
        let neighbourhood = self.moves.as_ref().and_then(|moves| moves.neighbourhood());
        (self.workshop.position.get(0), neighbourhood, self.random)
    }

    #[inline]
    fn follower(&mut self) -> Option<&mut dyn Moves> {
        let moves = self.moves.as_deref_mut()?;
        if !std::mem::replace(&mut self.loaded, true) {
            moves.load(self.workshop.position.get(0));
        }
        Some(moves)
    }

    fn make(&mut self, change: Move) -> Move {
        self.position += 1;
        self.loaded = self.loaded && self.moves.as_mut().is_some_and(|moves| moves.apply(change));
        change.make(&mut self.workshop.position.get_mut(0))
    }

    fn mark_best(&mut self, cost: f64, shortcut: Option<Move>) {
        (self.best_cost, self.shortcut) = (cost, shortcut);
        self.workshop.trail.clear();
    }

    /// Goes to the best genome, and has the island keep it if it is the best ever.
    fn bank(&mut self) {
        self.return_to_best();
        self.meter.offer(self.workshop.position.get(0), self.cost);
    }

    fn rescore(&mut self) -> Option<f64> {
        let mut cost = [0.0];
        let scored = self.meter.price(self.problem, &self.workshop.position, &mut cost);
        self.meter.poll();
        scored.map_err(|error| self.failure = Some(error)).ok().map(|()| cost[0])
    }
}
