//! Searches that move the genes in conflict. Where a problem reports none, any gene may move.
//!
//! They are min-conflicts (Minton, Johnston, Philips and Laird, 1992), tabu search (Glover, 1989)
//! and the breakout method (Morris, 1993).

use super::{LocalSearch, Move, Neighbour, Stopped, Walk, neighbours, samples, steps};
use crate::kinds::{Arguments, Kind, Parameter};

const STEPS: Parameter = steps(100.0, "the most moves tried");

pub(super) const MIN_CONFLICTS: Kind = Kind::local_search(
    "min_conflicts",
    "makes the best move of a gene in conflict, unless it is worse",
    &[
        STEPS,
        samples(32.0),
        Parameter::real("noise", 0.0, 1.0, "the chance of taking a worse move").default(0.02),
    ],
    |arguments, _| {
        Ok(ConflictSearch::boxed(arguments, Rule::MinConflicts { noise: arguments.real("noise") }))
    },
);

pub(super) const TABU: Kind = Kind::local_search(
    "tabu",
    "always makes the best move of the genes in conflict, but not of those just moved",
    &[
        STEPS,
        samples(100.0),
        Parameter::integer("tenure", 0, 1_000_000, "the steps for which a moved gene rests")
            .default(5.0),
    ],
    |arguments, _| {
        Ok(ConflictSearch::boxed(arguments, Rule::Tabu { tenure: arguments.count("tenure") }))
    },
);

pub(super) const WEIGHTING: Kind = Kind::local_search(
    "weighting",
    "lowers the weighted violations; where no move does, the violated constraints gain weight",
    &[STEPS, samples(32.0)],
    |arguments, _| Ok(ConflictSearch::boxed(arguments, Rule::Weighting)),
);

/// The share of a weight's excess over 1 that lasts from one step to the next.
const WEIGHT_RETENTION: f64 = 0.999;

#[derive(Clone, Copy)]
enum Rule {
    MinConflicts { noise: f64 },
    Tabu { tenure: usize },
    Weighting,
}

struct ConflictSearch {
    steps: usize,
    samples: usize,
    rule: Rule,
}

#[derive(Default)]
struct Workspace {
    /// Sites that were in conflict at the last scan, or have moved since.
    conflicted: Vec<usize>,
    /// The step until which each site is tabu.
    tabu_until: Vec<usize>,
    weights: Vec<f64>,
    moves: Vec<Move>,
    sites: Vec<usize>,
}

impl LocalSearch for ConflictSearch {
    fn improve(&self, walk: &mut Walk<'_>) {
        walk.with_workspace(|walk, workspace: &mut Workspace| {
            workspace.weights = std::mem::take(walk.memory());
            // The child is whatever the walk has found, however it ended.
            let _ = self.search(walk, workspace);
            *walk.memory() = std::mem::take(&mut workspace.weights);
        });
    }
}

impl ConflictSearch {
    fn boxed(arguments: &Arguments, rule: Rule) -> Box<dyn LocalSearch> {
        Box::new(Self {
            steps: arguments.count("steps"),
            samples: arguments.count("samples"),
            rule,
        })
    }

    fn search(&self, walk: &mut Walk<'_>, workspace: &mut Workspace) -> Result<(), Stopped> {
        let sites = walk.genome().shape().length();
        // A scan for conflicts takes time in proportion to the genome, so long ones get it seldom.
        let scan_interval = 1 + sites / 16;
        workspace.tabu_until.clear();
        for step in 0..self.steps {
            if walk.is_halted(step) {
                return Err(Stopped);
            }
            if step % scan_interval == 0 {
                workspace.conflicted.clear();
            }
            let chosen = match self.rule {
                Rule::MinConflicts { noise } => self.least_conflicts(walk, workspace, noise)?,
                Rule::Tabu { tenure } => self.best_permitted(walk, workspace, step, tenure)?,
                Rule::Weighting => self.least_weight(walk, workspace, step)?,
            };
            if let Some(neighbour) = chosen {
                neighbours::disturbed(walk, neighbour.change(), &mut workspace.sites);
                workspace.conflicted.extend(&workspace.sites);
                walk.take(neighbour);
            }
        }
        Ok(())
    }

    fn least_conflicts(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        noise: f64,
    ) -> Result<Option<Neighbour>, Stopped> {
        workspace.examine(walk, self.samples)?;
        let best = lowest(walk, &workspace.moves, |_, neighbour| neighbour.cost())?;
        Ok(best
            .filter(|&(cost, _)| cost <= walk.cost() || walk.random().chance(noise))
            .map(|(_, best)| best))
    }

    fn best_permitted(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        step: usize,
        tenure: usize,
    ) -> Result<Option<Neighbour>, Stopped> {
        workspace.tabu_until.resize(walk.genome().shape().length(), 0);
        let best_cost = walk.best_cost();
        let (mut best, mut scored, mut examined): (Option<(f64, Neighbour)>, _, _) = (None, 0, 0);
        while scored < self.samples && examined <= workspace.conflicted.len().min(self.samples) {
            workspace.examine(walk, self.samples - scored)?;
            let Workspace { moves, sites, tabu_until, .. } = workspace;
            let found = lowest(walk, moves, |walk, neighbour| {
                neighbours::disturbed(walk, neighbour.change(), sites);
                let tabu = sites.iter().all(|&site| step < tabu_until[site]);
                if tabu && neighbour.cost() >= best_cost { f64::INFINITY } else { neighbour.cost() }
            })?;
            best = best.into_iter().chain(found).min_by(|a, b| a.0.total_cmp(&b.0));
            (scored, examined) = (scored + moves.len(), examined + 1);
        }
        Ok(best.map(|(_, best)| {
            neighbours::disturbed(walk, best.change(), &mut workspace.sites);
            workspace.sites.iter().for_each(|&site| workspace.tabu_until[site] = step + 1 + tenure);
            best
        }))
    }

    fn least_weight(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        step: usize,
    ) -> Result<Option<Neighbour>, Stopped> {
        let Some(count) = walk.constraints().map(|constraints| constraints.count()) else {
            return self.least_conflicts(walk, workspace, 0.0);
        };
        let site = workspace.examine(walk, self.samples)?;
        let Workspace { weights, moves, sites: violated, .. } = workspace;
        weights.resize(count, 1.0);
        let fading_interval = 1 + count / 16;
        if step.is_multiple_of(fading_interval) {
            let retention =
                libm::pow(WEIGHT_RETENTION, fading_interval.min(self.steps - step) as f64);
            weights.iter_mut().for_each(|weight| *weight = 1.0 + (*weight - 1.0) * retention);
        }

        let best = lowest(walk, moves, |walk, neighbour| {
            walk.constraints().map_or(0.0, |all| all.weighted_delta(neighbour.change(), weights))
        })?;
        let better = best.filter(|&(delta, _)| delta < 0.0).map(|(_, best)| best);
        if better.is_none() {
            violated.clear();
            walk.constraints().ok_or(Stopped)?.violated(site, violated);
            violated.iter().for_each(|&constraint| weights[constraint] += 1.0);
        }
        Ok(better)
    }
}

/// Scores the moves, and returns the first with the lowest finite measure.
fn lowest(
    walk: &mut Walk<'_>,
    moves: &[Move],
    mut measure: impl FnMut(&mut Walk<'_>, Neighbour) -> f64,
) -> Result<Option<(f64, Neighbour)>, Stopped> {
    let mut best = None;
    for &change in moves {
        let neighbour = walk.score(change).ok_or(Stopped)?;
        let measured = measure(walk, neighbour);
        if measured < best.map_or(f64::INFINITY, |(lowest, _)| lowest) {
            best = Some((measured, neighbour));
        }
    }
    Ok(best)
}

impl Workspace {
    /// Draws a site in conflict, and sets `moves` to at most `most` of its moves.
    fn examine(&mut self, walk: &mut Walk<'_>, most: usize) -> Result<usize, Stopped> {
        let site = self.site_in_conflict(walk).ok_or(Stopped)?;
        neighbours::around(walk, site, most, &mut self.moves);
        Ok(site)
    }

    fn site_in_conflict(&mut self, walk: &mut Walk<'_>) -> Option<usize> {
        let sites = walk.genome().shape().length();
        if walk.constraints().is_none() {
            self.conflicted.clear();
            return (sites > 0).then(|| walk.random().below(sites));
        }
        loop {
            if self.conflicted.is_empty() {
                let constraints = walk.constraints()?;
                self.conflicted.extend((0..sites).filter(|&site| constraints.in_conflict(site)));
            }
            let index = walk.random().below(self.conflicted.len());
            let site = *self.conflicted.get(index)?;
            if walk.constraints()?.in_conflict(site) {
                return Some(site);
            }
            self.conflicted.swap_remove(index);
        }
    }
}
