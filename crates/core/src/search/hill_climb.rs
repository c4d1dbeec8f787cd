//! First-improvement hill climbing, with kicks out of local optima: iterated local search
//! (Lourenço, Martin and Stützle, 2003) with Bentley's don't-look bits (1992).

use std::collections::VecDeque;

use super::{LocalSearch, Move, Neighbour, Stopped, Walk, neighbours, samples, steps};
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
struct ActiveSites {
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
        walk.with_workspace(|walk, active| {
            // The child is whatever the walk has found, however it ended.
            let _ = self.iterate(walk, active);
        });
    }
}

impl HillClimb {
    fn iterate(&self, walk: &mut Walk<'_>, active: &mut ActiveSites) -> Result<(), Stopped> {
        active.queue.clear();
        (active.stale, active.steps_left) = (true, self.steps);
        self.climb(walk, active)?;
        for _ in 0..self.kicks {
            active.step(walk)?;
            walk.return_to_best();
            if let Some(kick) = kick(walk, &mut active.moves) {
                let neighbour = walk.score(kick).ok_or(Stopped)?;
                active.take(walk, neighbour);
                self.climb(walk, active)?;
            }
        }
        Ok(())
    }

    fn climb(&self, walk: &mut Walk<'_>, active: &mut ActiveSites) -> Result<(), Stopped> {
        while let Some(site) = active.next(walk) {
            if walk.constraints().is_some_and(|constraints| !constraints.in_conflict(site)) {
                continue;
            }
            active.step(walk)?;
            neighbours::around(walk, site, self.samples, &mut active.moves);
            while let Some(change) = active.moves.pop() {
                let neighbour = walk.score(change).ok_or(Stopped)?;
                if neighbour.cost() < walk.cost() {
                    active.take(walk, neighbour);
                    break;
                }
            }
        }
        Ok(())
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

impl ActiveSites {
    fn step(&mut self, walk: &mut Walk<'_>) -> Result<(), Stopped> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped)?;
        if walk.is_halted(self.steps_left) { Err(Stopped) } else { Ok(()) }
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
