//! First-improvement hill climbing, with kicks out of local optima.

use std::collections::VecDeque;

use super::{LocalSearch, Move, Neighbour, Walk, neighbours, samples, steps};
use crate::kinds::{Kind, Parameter};

pub(super) const KIND: Kind = Kind::local_search(
    "hill_climb",
    "takes the first better neighbour until there is none",
    &[
        steps(100.0, "the most genes or cities examined"),
        samples(32.0),
        Parameter::integer(
            "kicks",
            0,
            1_000_000_000,
            "random moves from the best optimum, each followed by a climb",
        )
        .default(0.0),
    ],
    |arguments, _| {
        let [steps, samples, kicks] =
            ["steps", "samples", "kicks"].map(|name| arguments.count(name));
        Ok(Box::new(HillClimb { steps, samples, kicks }))
    },
);

struct HillClimb {
    steps: usize,
    samples: usize,
    kicks: usize,
}

/// The sites that may still have a better neighbour.
#[derive(Default)]
struct Agenda {
    queue: VecDeque<usize>,
    queued: Vec<bool>,
    /// Whether a move may have opened improvements at sites that are not queued.
    stale: bool,
    steps_left: usize,
    moves: Vec<Move>,
    sites: Vec<usize>,
}

impl LocalSearch for HillClimb {
    fn improve(&self, walk: &mut Walk<'_>) {
        walk.with_workspace(|walk, agenda| {
            self.iterate(walk, agenda);
        });
    }
}

impl HillClimb {
    /// Like the methods below, returns `None` when the steps or the budget run out.
    fn iterate(&self, walk: &mut Walk<'_>, agenda: &mut Agenda) -> Option<()> {
        agenda.queue.clear();
        (agenda.stale, agenda.steps_left) = (true, self.steps);
        self.climb(walk, agenda)?;
        for _ in 0..self.kicks {
            agenda.step(walk)?;
            walk.return_to_best();
            if let Some(kick) = kick(walk, &mut agenda.moves) {
                let neighbour = walk.score(kick)?;
                agenda.take(walk, neighbour);
                self.climb(walk, agenda)?;
            }
        }
        Some(())
    }

    fn climb(&self, walk: &mut Walk<'_>, agenda: &mut Agenda) -> Option<()> {
        while let Some(site) = agenda.next(walk) {
            if walk.constraints().is_some_and(|constraints| !constraints.in_conflict(site)) {
                continue;
            }
            agenda.step(walk)?;
            neighbours::around(walk, site, self.samples, &mut agenda.moves);
            while let Some(change) = agenda.moves.pop() {
                let neighbour = walk.score(change)?;
                if neighbour.cost() < walk.cost() {
                    agenda.take(walk, neighbour);
                    break;
                }
            }
        }
        Some(())
    }
}

fn kick(walk: &mut Walk<'_>, moves: &mut Vec<Move>) -> Option<Move> {
    let (genome, neighbourhood, random) = walk.surroundings();
    if let Some(neighbourhood) = neighbourhood {
        return Some(neighbourhood.kick(random));
    }
    let length = genome.shape().length();
    let site = (length > 0).then(|| random.below(length))?;
    neighbours::around(walk, site, 1, moves);
    moves.pop()
}

impl Agenda {
    fn step(&mut self, walk: &mut Walk<'_>) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        (!walk.is_halted(self.steps_left)).then_some(())
    }

    fn next(&mut self, walk: &mut Walk<'_>) -> Option<usize> {
        if self.queue.is_empty() && std::mem::take(&mut self.stale) {
            let sites = walk.genome().shape().length();
            self.queue.extend(0..sites);
            walk.random().shuffle(self.queue.make_contiguous());
            self.queued.clear();
            self.queued.resize(sites, true);
        }
        let site = self.queue.pop_front()?;
        self.queued[site] = false;
        Some(site)
    }

    fn take(&mut self, walk: &mut Walk<'_>, neighbour: Neighbour) {
        neighbours::disturbed(walk, neighbour.change(), &mut self.sites);
        for &site in &self.sites {
            if !std::mem::replace(&mut self.queued[site], true) {
                self.queue.push_back(site);
            }
        }
        self.stale = walk.surroundings().1.is_none();
        walk.take(neighbour);
    }
}
