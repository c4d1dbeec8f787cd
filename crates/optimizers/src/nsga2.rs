//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, "A fast and elitist multiobjective genetic
//! algorithm", IEEE Transactions on Evolutionary Computation 6, 2002).
//!
//! Each generation breeds as many children as members. Of both together, those in the best fronts
//! stay, and of the last front that has room, the least crowded. A member's cost is its front and
//! crowding in one number, so a tournament of two is the paper's crowded comparison.

use std::ops::RangeInclusive;

use archipel_core::genome::Shape;
use archipel_core::genome::raw::genome_bytes;
use archipel_core::kinds::Kind;
use archipel_core::operators::{Context, Crossover};
use archipel_core::{Error, Evaluator, Optimizer, Population, Search};

use crate::breeding::{Breeder, Breeding, bounded_operators};

pub(crate) const KIND: Kind = Kind::optimizer(
    "nsga2",
    "NSGA-II for several objectives, with `crossover` and `mutation`",
    &[],
    |arguments, problem, _| Ok(Box::new(Nsga2 { breeding: Breeding::of(arguments, problem)? })),
)
.taking(&["crossover", "mutation"])
.with_operators(bounded_operators)
.default_for(|problem| problem.objectives.is_some());

/// NSGA-II with a study's operators.
pub struct Nsga2 {
    /// What makes the children.
    pub breeding: Breeding,
}

impl Optimizer for Nsga2 {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        let breeder = Breeder::new(&self.breeding, size);
        let candidates = Population::new(shape.clone());
        let (places, keys, crowding) = Default::default();
        Box::new(Generations { breeder, candidates, places, keys, crowding })
    }

    fn evaluations(&self, size: usize) -> RangeInclusive<u64> {
        size as u64..=size as u64
    }

    fn memory(&self, shape: &Shape, size: usize) -> u64 {
        // The members are copied in among the children, to be ranked with them.
        size as u64 * (genome_bytes(shape) as u64 + 96)
    }

    fn is_multi_objective(&self) -> bool {
        true
    }

    fn crossover(&self) -> Option<&dyn Crossover> {
        self.breeding.crossover.as_deref()
    }

    fn keeps_lines(&self) -> bool {
        true
    }
}

struct Generations<'a> {
    breeder: Breeder<'a>,
    /// The children, and then the members too.
    candidates: Population,
    places: Vec<u32>,
    keys: Vec<u64>,
    crowding: Crowding,
}

impl Generations<'_> {
    /// Has the children among the best candidates take the places of the members that are not. A
    /// child wins a tie.
    fn survive(&mut self, members: &mut Population) {
        let Self { candidates, places: newcomers, keys, .. } = self;
        let (children, parents) = candidates.costs().split_at(candidates.len() - members.len());
        // No cost is negative, so their bits are in the same order.
        keys.clear();
        keys.extend(candidates.costs().iter().map(|&cost| cost.to_bits()));
        let (better, &mut bar, _) = keys.select_nth_unstable(members.len() - 1);
        let mut ties = 1 + better.iter().filter(|&&key| key == bar).count();
        let mut stays = |cost: f64| {
            let takes_tie = cost.to_bits() == bar && ties > 0;
            ties -= usize::from(takes_tie);
            cost.to_bits() < bar || takes_tie
        };
        newcomers.clear();
        newcomers
            .extend((0..children.len() as u32).filter(|&child| stays(children[child as usize])));
        for (place, &cost) in parents.iter().enumerate() {
            match newcomers.pop_if(|_| !stays(cost)) {
                Some(child) => members.set(place, candidates.get(child as usize)),
                None => members.set_cost(place, cost),
            }
        }
    }
}

impl Search for Generations<'_> {
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let candidates = &mut self.candidates;
        candidates.resize(members.len());
        self.breeder.breed(members, candidates, context);
        evaluator.evaluate(candidates, context)?;

        self.places.clear();
        self.places.extend(0..members.len() as u32);
        candidates.extend_from(members, &self.places);
        self.crowding.rank(candidates, members.len());
        self.survive(members);
        Ok(())
    }

    fn rank(&mut self, population: &mut Population, _: &mut Context<'_>) {
        self.crowding.rank(population, population.len());
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn restore(&mut self, _: &[u8], _: &Population) -> Result<(), Error> {
        Ok(())
    }
}

/// The buffers for working out crowding distances.
#[derive(Default)]
struct Crowding {
    order: Vec<usize>,
    distances: Vec<f64>,
}

impl Crowding {
    /// Gives each feasible member a cost that orders it by its front, and within that by crowding.
    /// Fronts that follow the first `wanted` members get no crowding.
    fn rank(&mut self, population: &mut Population, wanted: usize) {
        let points = population.points().into_owned();
        let width = points.len() / population.len().max(1);
        let mut ranked = 0;
        for (number, front) in population.fronts().iter().enumerate() {
            if ranked >= wanted {
                front
                    .iter()
                    .for_each(|&member| population.set_cost(member as usize, number as f64));
                continue;
            }
            ranked += front.len();
            let distances = match width {
                // A width that is known here unrolls the comparisons.
                2 => self.distances(&points, 2, front),
                _ => self.distances(&points, width, front),
            };
            for (&member, distance) in front.iter().zip(distances) {
                population.set_cost(member as usize, number as f64 + 1.0 / (2.0 + distance));
            }
        }
    }

    /// For each point of a front, the sides of the box between its neighbours, as shares of the
    /// front's extent. The ends get infinity, and a repeat of the point before gets 0.
    #[inline(always)]
    fn distances(&mut self, points: &[f64], width: usize, front: &[u32]) -> &[f64] {
        let Self { order, distances } = self;
        let point = |place: usize| &points[front[place] as usize * width..][..width];
        let is_new = |&place: &usize| place == 0 || point(place) != point(place - 1);
        order.clear();
        order.extend((0..front.len()).filter(is_new));
        distances.clear();
        distances.resize(front.len(), 0.0);
        for objective in 0..width {
            let value = |place: usize| point(place)[objective];
            match (objective, width) {
                // A front comes in order of its first objective, and of two, the second falls.
                (0, _) => {}
                (_, 2) => order.reverse(),
                _ => order.sort_by(|&a, &b| value(a).total_cmp(&value(b))),
            }
            let (lowest, highest) = (order[0], order[order.len() - 1]);
            // Halved, so that the extent of huge values is finite.
            let gap = |from: usize, to: usize| value(to) / 2.0 - value(from) / 2.0;
            let extent = gap(lowest, highest);
            if extent > 0.0 {
                for near in order.windows(3) {
                    distances[near[1]] += gap(near[0], near[2]) / extent;
                }
            }
            (distances[lowest], distances[highest]) = (f64::INFINITY, f64::INFINITY);
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowding_distances_are_the_published_ones() {
        let points = [0.0, 8.0, 1.0, 4.0, 1.0, 4.0, 3.0, 2.0, 4.0, 0.0];
        assert_eq!(
            Crowding::default().distances(&points, 2, &[0, 1, 2, 3, 4]),
            [f64::INFINITY, 0.75 + 0.75, 0.0, 0.75 + 0.5, f64::INFINITY]
        );
    }
}
