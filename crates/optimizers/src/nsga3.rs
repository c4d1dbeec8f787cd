//! NSGA-III (Deb and Jain, "An evolutionary many-objective optimization algorithm using
//! reference-point-based nondominated sorting approach", parts I and II, 2014).
//!
//! Of the members and as many children, those in the best fronts stay. Each belongs to the niche of
//! its nearest reference direction, and the last front that has room fills the emptiest niches.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use archipel_core::genome::Shape;
use archipel_core::genome::raw::genome_bytes;
use archipel_core::kinds::Kind;
use archipel_core::operators::{Context, Crossover, Selection};
use archipel_core::{Error, Evaluator, Optimizer, Population, Search, cost, derive_seed};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::breeding::{Breeder, Breeding, bounded_operators};
use crate::state;

pub(crate) const KIND: Kind = Kind::optimizer(
    "nsga3",
    "NSGA-III for many objectives, with reference directions, `crossover` and `mutation`",
    &[],
    |arguments, problem, _| {
        let selection = Box::new(AnyFeasible);
        Ok(Box::new(Nsga3(Breeding { selection, ..Breeding::of(arguments, problem)? })))
    },
)
.taking(&["crossover", "mutation"])
.with_operators(bounded_operators)
.default_for(|problem| problem.objectives.as_ref().is_some_and(|all| all.goals.len() >= 4));

struct Nsga3(Breeding);

/// A random member, unless it is infeasible and a second one is better.
struct AnyFeasible;

impl Selection for AnyFeasible {
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        for parent in parents {
            let [first, second] = [(); 2].map(|()| context.random().below(costs.len()));
            let stays = cost::is_feasible(costs[first], true) || costs[first] <= costs[second];
            *parent = if stays { first } else { second };
        }
    }
}

impl Optimizer for Nsga3 {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        let (breeder, children) = (Breeder::new(&self.0, size), Population::new(shape.clone()));
        Box::new(Generations { breeder, children, niching: Niching { size, scale: None } })
    }

    fn evaluations(&self, size: usize) -> RangeInclusive<u64> {
        size as u64..=size as u64
    }

    fn memory(&self, shape: &Shape, size: usize) -> u64 {
        // The members are copied in among the children, to be ranked with them.
        size as u64 * (genome_bytes(shape) as u64 + 512)
    }

    fn is_multi_objective(&self) -> bool {
        true
    }

    fn crossover(&self) -> Option<&dyn Crossover> {
        self.0.crossover.as_deref()
    }

    fn keeps_lines(&self) -> bool {
        true
    }
}

struct Generations<'a> {
    breeder: Breeder<'a>,
    children: Population,
    niching: Niching,
}

impl Search for Generations<'_> {
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (candidates, mut survivors) = (&mut self.children, Vec::new());
        candidates.resize(members.len());
        self.breeder.breed(members, candidates, context);
        evaluator.evaluate(candidates, context)?;

        members.iter().for_each(|member| candidates.push(member));
        self.niching.rank(candidates, context);
        candidates.best(members.len(), &mut survivors);
        members.clear();
        members.extend_from(candidates, &survivors);
        Ok(())
    }

    fn rank(&mut self, population: &mut Population, context: &mut Context<'_>) {
        self.niching.rank(population, context);
    }

    fn save(&self) -> Vec<u8> {
        state::save(&self.niching)
    }

    fn restore(&mut self, state: &[u8], _: &Population) -> Result<(), Error> {
        state::restore(state).map(|niching| self.niching = niching)
    }
}

#[derive(Serialize, Deserialize)]
struct Niching {
    /// The island's size, which is the most directions.
    size: usize,
    /// None until a member is feasible.
    scale: Option<Scale>,
}

impl Niching {
    /// Gives each feasible member a cost that orders it by its front, and within that by its turn in
    /// its niche. That is the order in which the paper's niching would take them.
    fn rank(&mut self, population: &mut Population, context: &mut Context<'_>) {
        let (fronts, random) = (population.fronts(), context.random());
        let point = |&member: &u32| population.get(member as usize).objectives;
        let Some(best) = fronts.iter().next() else { return };
        let best: Vec<&[f64]> = best.iter().map(point).collect();
        let scale = self.scale.get_or_insert_with(|| Scale::at(best[0]));
        scale.update(&best, &Vec::from_iter(fronts.iter().flatten().map(point)));

        let lattices = Lattice::layers(best[0].len(), self.size);
        let (mut turns, mut costs) = (HashMap::new(), Vec::with_capacity(population.len()));
        let (mut normalised, mut direction, lottery) = (Vec::new(), Vec::new(), random.bits());
        for (number, front) in fronts.iter().enumerate() {
            let mut associate = |member: &u32| {
                normalised.clear();
                normalised.extend(scale.normalised(point(member)));
                let each = lattices.iter().map(|own| own.nearest(&normalised, &mut direction));
                let (distance, niche) = each.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                (niche, distance, *member)
            };
            let mut members = Vec::from_iter(front.iter().map(&mut associate));
            members.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            for alike in members.chunk_by_mut(|a, b| a.0 == b.0) {
                let turn: &mut u64 = turns.entry(alike[0].0).or_default();
                // An empty niche takes its nearest member first, and otherwise any.
                random.shuffle(&mut alike[usize::from(*turn == 0)..]);
                for &mut (niche, _, member) in alike {
                    let lot = derive_seed(lottery ^ niche, *turn) as f64 / u64::MAX as f64;
                    let place = (*turn as f64 + lot) / (population.len() + 1) as f64;
                    costs.push((member, number as f64 + place));
                    *turn += 1;
                }
            }
        }
        costs.into_iter().for_each(|(member, cost)| population.set_cost(member as usize, cost));
    }
}

/// What puts the front between 0 and 1 in each objective, whatever their units. It is kept from one
/// generation to the next (Blank, Deb and Roy, "Investigating the normalization procedure of
/// NSGA-III", 2019).
#[derive(Serialize, Deserialize)]
struct Scale {
    /// The lowest value of each objective so far.
    ideal: Vec<f64>,
    /// For each objective, the point that was nearest to its axis.
    extremes: Vec<Vec<f64>>,
    /// Where the plane through those meets each axis, as a [`gap`] from the ideal.
    spans: Vec<f64>,
}

/// Halved, so that it is finite for huge values.
fn gap(low: f64, high: f64) -> f64 {
    high / 2.0 - low / 2.0
}

impl Scale {
    /// Within this share of its span, an objective counts as ideal in the search for extremes.
    const NEGLIGIBLE: f64 = 1e-3;

    fn at(point: &[f64]) -> Self {
        Self { ideal: point.to_vec(), extremes: Vec::new(), spans: Vec::new() }
    }

    fn normalised(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        let axes = point.iter().zip(&self.ideal).zip(&self.spans);
        axes.map(|((&value, &ideal), span)| (gap(ideal, value) / span).min(1e100))
    }

    fn update(&mut self, best: &[&[f64]], all: &[&[f64]]) {
        let axes = 0..self.ideal.len();
        for (axis, ideal) in self.ideal.iter_mut().enumerate() {
            *ideal = best.iter().fold(*ideal, |lowest, point| lowest.min(point[axis]));
        }
        let extent = |points: &[&[f64]], axis: usize| {
            points.iter().map(|point| gap(self.ideal[axis], point[axis])).fold(0.0, f64::max)
        };
        let widest = Vec::from_iter(axes.clone().map(|axis| extent(all, axis)));
        // An objective in which the best front is flat takes its scale from the others.
        let fallback = Vec::from_iter(axes.clone().map(|axis| match extent(best, axis) {
            own if own > 1e-6 * widest[axis] => own,
            _ => widest[axis].max(f64::MIN_POSITIVE),
        }));
        if self.spans.is_empty() {
            self.spans.clone_from(&fallback);
        }

        let candidates =
            Vec::from_iter(self.extremes.iter().map(|own| &own[..]).chain(best.iter().copied()));
        let values = Vec::from_iter(candidates.iter().flat_map(|point| self.normalised(point)));
        let extreme = |axis: usize| {
            let weighted = |(own, &value): (usize, &f64)| match own == axis {
                true => value,
                false => 1e6 * value * f64::from(value >= Self::NEGLIGIBLE),
            };
            let rows = values.chunks_exact(axes.end);
            let highest = rows.map(|row| row.iter().enumerate().map(weighted).fold(0.0, f64::max));
            let nearest = highest.zip(&candidates).min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.map_or_else(Vec::new, |(_, point)| point.to_vec())
        };
        self.extremes = axes.clone().map(extreme).collect();
        self.spans = self.intercepts(&fallback).unwrap_or(fallback);
    }

    /// Where the plane through the extremes meets the axes, if it does so on a usable scale.
    fn intercepts(&self, extents: &[f64]) -> Option<Vec<f64>> {
        let count = extents.len();
        let rows = self.extremes.iter().flat_map(|point| self.normalised(point));
        let ones = DVector::repeat(count, 1.0);
        let slopes = DMatrix::from_row_iterator(count, count, rows).lu().solve(&ones)?;
        let spans = slopes.iter().zip(&self.spans).map(|(slope, span)| span / slope);
        let usable =
            |(span, extent): (f64, &f64)| (1e-6..10.0).contains(&(span / extent)).then_some(span);
        spans.zip(extents).map(usable).collect()
    }
}

/// Das and Dennis's directions: each way to deal out some `parts` among the objectives, on top of
/// an `offset` in each. They are never listed, so a member's niche takes the same time however many
/// there are.
#[derive(Debug, PartialEq)]
struct Lattice {
    parts: usize,
    offset: f64,
}

impl Lattice {
    /// The finest lattice with at most so many directions. If it has none in the interior, a second
    /// one, shrunk by half, uses the room that is left.
    fn layers(objectives: usize, most: usize) -> Vec<Self> {
        let finest = |most: usize| {
            let (mut parts, mut count) = (0, 1);
            while count * (objectives + parts) / (parts + 1) <= most {
                (parts, count) = (parts + 1, count * (objectives + parts) / (parts + 1));
            }
            (parts, count)
        };
        let (outer, count) = finest(most.max(objectives));
        let inner = if outer < objectives { finest(most.saturating_sub(count)).0 } else { 0 };
        let inner =
            (inner > 0).then(|| Self { parts: inner, offset: inner as f64 / objectives as f64 });
        [Self { parts: outer, offset: 0.0 }].into_iter().chain(inner).collect()
    }

    /// A point's squared distance from the nearest direction, and a hash of that direction.
    ///
    /// It rounds the point to the lattice, and then moves single parts while that narrows the angle.
    fn nearest(&self, point: &[f64], direction: &mut Vec<f64>) -> (f64, u64) {
        let total: f64 = point.iter().sum();
        let (mut sum, mut dealt) = (0.0, 0.0);
        direction.clear();
        direction.extend(point.iter().map(|value| {
            sum += value;
            let until = if sum < total { sum / total } else { 1.0 } * self.parts as f64;
            let until = (until + 0.5) as u32 as f64;
            until - std::mem::replace(&mut dealt, until) + self.offset
        }));
        loop {
            let dot: f64 = point.iter().zip(&*direction).map(|(own, part)| own * part).sum();
            let square: f64 = direction.iter().map(|part| part * part).sum();
            // The square of the point's length along a direction, as a fraction.
            let (mut longest, mut best) = ((dot * dot * (1.0 + 1e-14), square), None);
            for from in (0..point.len()).filter(|&from| direction[from] > self.offset + 0.5) {
                for to in (0..point.len()).filter(|&to| to != from) {
                    let dot = dot + point[to] - point[from];
                    let square = square + 2.0 * (direction[to] - direction[from] + 1.0);
                    if dot * dot * longest.1 > longest.0 * square {
                        (longest, best) = ((dot * dot, square), Some((from, to)));
                    }
                }
            }
            let Some((from, to)) = best else {
                let apart =
                    point.iter().zip(&*direction).map(|(own, part)| own - part * dot / square);
                let hash = |hash, part: &f64| derive_seed(hash, (part - self.offset + 0.5) as u64);
                let niche = direction.iter().fold(self.offset.to_bits(), hash);
                return (apart.map(|apart| apart * apart).sum(), niche);
            };
            direction[from] -= 1.0;
            direction[to] += 1.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use archipel_core::evaluator::Budget;
    use archipel_core::genome::Batch;
    use archipel_core::testing::{crossover, lone_deme, mutation};
    use archipel_core::{Description, Goal, Problem, Random, Scores};

    use super::*;

    /// DTLZ1's flat front without its ripples, in objectives of very unlike units.
    struct Plane;

    const UNITS: [f64; 3] = [1e-9, 1.0, 1e12];

    impl Problem for Plane {
        fn describe(&self) -> Description {
            let shape = Shape::reals(4, 0.0..=1.0);
            Description::multi_objective(shape, vec![Goal::Minimize; 3], UNITS.to_vec())
        }

        fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
            for (index, x) in batch.iter().map(|genome| genome.reals()).enumerate() {
                let place = [x[0] * x[1], x[0] * (1.0 - x[1]), 1.0 - x[0]];
                let size = 1.0 + (x[2] - 0.5).powi(2) + (x[3] - 0.5).powi(2);
                scores.set(index, &[0, 1, 2].map(|axis| size * place[axis] * UNITS[axis]));
            }
            Ok(())
        }
    }

    fn deals(objectives: usize, parts: usize) -> Vec<Vec<f64>> {
        let with_last = |last: usize| {
            let rest = deals(objectives - 1, parts - last).into_iter();
            rest.map(move |rest| [rest, vec![last as f64]].concat())
        };
        if objectives == 1 {
            vec![vec![parts as f64]]
        } else {
            (0..=parts).flat_map(with_last).collect()
        }
    }

    #[test]
    fn the_layers_are_those_of_the_paper() {
        let parts = |(objectives, size)| {
            Vec::from_iter(Lattice::layers(objectives, size).iter().map(|layer| layer.parts))
        };
        let layers = [(3, 92), (5, 212), (8, 156), (10, 276), (15, 136), (15, 2)].map(parts);
        assert_eq!(layers, [&[12][..], &[6], &[3, 2], &[3, 2], &[2, 1], &[1]]);
    }

    #[test]
    fn the_nearest_direction_is_that_of_a_search_through_all() {
        let mut random = Random::new(1);
        for (objectives, size) in [(2, 100), (3, 92), (5, 100), (8, 156), (15, 136)] {
            for lattice in Lattice::layers(objectives, size) {
                let all = deals(objectives, lattice.parts);
                let misses = (0..300).filter(|_| {
                    let point = Vec::from_iter((0..objectives).map(|_| random.unit().powi(3)));
                    let distance = |deal: &Vec<f64>| {
                        let pairs =
                            || point.iter().zip(deal.iter().map(|part| part + lattice.offset));
                        let sum = |term: fn((&f64, f64)) -> f64| pairs().map(term).sum::<f64>();
                        sum(|(x, _)| x * x) - sum(|(x, w)| x * w).powi(2) / sum(|(_, w)| w * w)
                    };
                    let least = all.iter().map(distance).fold(f64::INFINITY, f64::min);
                    (lattice.nearest(&point, &mut Vec::new()).0 - least).abs() > 1e-12
                });
                assert_eq!(misses.count(), 0, "{objectives} {lattice:?}");
            }
        }
    }

    #[test]
    fn a_member_settles_on_each_direction_whatever_the_units() {
        let nsga3 = Nsga3(Breeding {
            selection: Box::new(AnyFeasible),
            crossover: crossover("bounded_sbx", &Plane).ok(),
            crossover_rate: 0.9,
            mutation: mutation("bounded_polynomial", &Plane).ok(),
        });
        let mut deme = lone_deme(&nsga3, 28, &Plane, 1, Budget::of(28 * 400));
        while deme.is_active() {
            deme.generation().unwrap();
        }
        for deal in deals(3, 6) {
            let is_near = |point: &[f64]| {
                (0..3).all(|axis| (point[axis] / UNITS[axis] - deal[axis] / 6.0).abs() < 0.02)
            };
            assert!(deme.members().iter().any(|member| is_near(member.objectives)), "{deal:?}");
        }
    }
}
