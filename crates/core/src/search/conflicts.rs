//! Searches that move the genes in conflict. Where a problem reports none, any gene may move.

use super::{LocalSearch, Move, Neighbour, Walk, neighbours, samples, steps};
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
        Ok(Repair::boxed(arguments, Rule::MinConflicts { noise: arguments.real("noise") }))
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
    |arguments, _| Ok(Repair::boxed(arguments, Rule::Tabu { tenure: arguments.count("tenure") })),
);

pub(super) const WEIGHTING: Kind = Kind::local_search(
    "weighting",
    "lowers the weighted violations; where no move does, the violated constraints gain weight",
    &[STEPS, samples(32.0)],
    |arguments, _| Ok(Repair::boxed(arguments, Rule::Weighting)),
);

/// The share of a weight's excess over 1 that lasts from one step to the next.
const WEIGHT_RETENTION: f64 = 0.999;

#[derive(Clone, Copy)]
enum Rule {
    MinConflicts { noise: f64 },
    Tabu { tenure: usize },
    Weighting,
}

struct Repair {
    steps: usize,
    samples: usize,
    rule: Rule,
}

#[derive(Default)]
struct Workspace {
    /// Sites that were in conflict at the last census, or have moved since.
    suspects: Vec<usize>,
    /// The step until which each site is tabu.
    resting: Vec<usize>,
    weights: Vec<f64>,
    moves: Vec<Move>,
    sites: Vec<usize>,
}

impl LocalSearch for Repair {
    fn improve(&self, walk: &mut Walk<'_>) {
        walk.with_workspace(|walk, workspace: &mut Workspace| {
            workspace.weights = std::mem::take(walk.memory());
            self.search(walk, workspace);
            *walk.memory() = std::mem::take(&mut workspace.weights);
        });
    }
}

impl Repair {
    fn boxed(arguments: &Arguments, rule: Rule) -> Box<dyn LocalSearch> {
        Box::new(Self {
            steps: arguments.count("steps"),
            samples: arguments.count("samples"),
            rule,
        })
    }

    /// Like the methods below, returns `None` when no conflict or no budget is left.
    fn search(&self, walk: &mut Walk<'_>, workspace: &mut Workspace) -> Option<()> {
        let sites = walk.genome().shape().length();
        // A census takes time in proportion to the genome, so long ones get it seldom.
        let census_interval = 1 + sites / 16;
        workspace.resting.clear();
        for step in 0..self.steps {
            if walk.is_halted(step) {
                return None;
            }
            if step % census_interval == 0 {
                workspace.suspects.clear();
            }
            let chosen = match self.rule {
                Rule::MinConflicts { noise } => self.least_conflicts(walk, workspace, noise)?,
                Rule::Tabu { tenure } => self.best_permitted(walk, workspace, step, tenure)?,
                Rule::Weighting => self.least_weight(walk, workspace, step)?,
            };
            if let Some(neighbour) = chosen {
                neighbours::disturbed(walk, neighbour.change(), &mut workspace.sites);
                workspace.suspects.extend(&workspace.sites);
                walk.take(neighbour);
            }
        }
        Some(())
    }

    fn least_conflicts(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        noise: f64,
    ) -> Option<Option<Neighbour>> {
        workspace.examine(walk, self.samples)?;
        let best = lowest(walk, &workspace.moves, |_, neighbour| neighbour.cost())?;
        Some(
            best.filter(|&(cost, _)| cost <= walk.cost() || walk.random().chance(noise))
                .map(|(_, best)| best),
        )
    }

    fn best_permitted(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        step: usize,
        tenure: usize,
    ) -> Option<Option<Neighbour>> {
        workspace.resting.resize(walk.genome().shape().length(), 0);
        let record = walk.best_cost();
        let (mut best, mut scored, mut examined): (Option<(f64, Neighbour)>, _, _) = (None, 0, 0);
        while scored < self.samples && examined <= workspace.suspects.len().min(self.samples) {
            workspace.examine(walk, self.samples - scored)?;
            let Workspace { moves, sites, resting, .. } = workspace;
            let found = lowest(walk, moves, |walk, neighbour| {
                neighbours::disturbed(walk, neighbour.change(), sites);
                let tabu = sites.iter().all(|&site| step < resting[site]);
                if tabu && neighbour.cost() >= record { f64::INFINITY } else { neighbour.cost() }
            })?;
            best = best.into_iter().chain(found).min_by(|a, b| a.0.total_cmp(&b.0));
            (scored, examined) = (scored + moves.len(), examined + 1);
        }
        Some(best.map(|(_, best)| {
            neighbours::disturbed(walk, best.change(), &mut workspace.sites);
            workspace.sites.iter().for_each(|&site| workspace.resting[site] = step + 1 + tenure);
            best
        }))
    }

    fn least_weight(
        &self,
        walk: &mut Walk<'_>,
        workspace: &mut Workspace,
        step: usize,
    ) -> Option<Option<Neighbour>> {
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
            walk.constraints()?.violated(site, violated);
            violated.iter().for_each(|&constraint| weights[constraint] += 1.0);
        }
        Some(better)
    }
}

/// Scores the moves, and returns the first with the lowest finite measure.
fn lowest(
    walk: &mut Walk<'_>,
    moves: &[Move],
    mut measure: impl FnMut(&mut Walk<'_>, Neighbour) -> f64,
) -> Option<Option<(f64, Neighbour)>> {
    let mut best = None;
    for &change in moves {
        let neighbour = walk.score(change)?;
        let measured = measure(walk, neighbour);
        if measured < best.map_or(f64::INFINITY, |(lowest, _)| lowest) {
            best = Some((measured, neighbour));
        }
    }
    Some(best)
}

impl Workspace {
    /// Draws a site in conflict, and sets `moves` to at most `most` of its moves.
    fn examine(&mut self, walk: &mut Walk<'_>, most: usize) -> Option<usize> {
        let site = self.culprit(walk)?;
        neighbours::around(walk, site, most, &mut self.moves);
        Some(site)
    }

    fn culprit(&mut self, walk: &mut Walk<'_>) -> Option<usize> {
        let sites = walk.genome().shape().length();
        if walk.constraints().is_none() {
            self.suspects.clear();
            return (sites > 0).then(|| walk.random().below(sites));
        }
        loop {
            if self.suspects.is_empty() {
                let constraints = walk.constraints()?;
                self.suspects.extend((0..sites).filter(|&site| constraints.in_conflict(site)));
            }
            let index = walk.random().below(self.suspects.len());
            let site = *self.suspects.get(index)?;
            if walk.constraints()?.in_conflict(site) {
                return Some(site);
            }
            self.suspects.swap_remove(index);
        }
    }
}
