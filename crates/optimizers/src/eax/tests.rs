//! The parts against plain sums, and the whole against the behaviour that its paper reports.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use archipel_core::deme::Deme;
use archipel_core::evaluator::Budget;
use archipel_core::genome::Batch;
use archipel_core::search::Places;
use archipel_core::testing::lone_deme;
use archipel_core::{Description, Goal, Problem};

use super::*;

/// Points in a plane, each with the same number of cities.
struct Plane {
    points: Vec<(usize, usize)>,
    cities: Vec<Vec<u32>>,
    order: Vec<usize>,
    nearest: Vec<(Vec<usize>, Vec<u32>)>,
}

impl Places for Plane {
    fn count(&self) -> usize {
        self.points.len()
    }

    fn cities_at(&self, place: u32) -> &[u32] {
        &self.cities[place as usize]
    }

    fn between(&self, a: u32, b: u32) -> i64 {
        let (a, b) = (self.points[a as usize], self.points[b as usize]);
        ((a.0.abs_diff(b.0).pow(2) + a.1.abs_diff(b.1).pow(2)) as f64).sqrt().round() as i64
    }

    fn fitness(&self, length: i64) -> f64 {
        length as f64
    }

    fn neighbours(&self, place: u32) -> &[usize] {
        &self.nearest[place as usize].0
    }

    fn surroundings(&self, place: u32) -> &[u32] {
        &self.nearest[place as usize].1
    }

    fn order(&self) -> &[usize] {
        &self.order
    }
}

struct Tsp {
    plane: Arc<Plane>,
    genes: usize,
    map: Map,
}

impl Problem for Tsp {
    fn describe(&self) -> Description {
        Description::new(Shape::permutation(self.genes), Goal::Minimize)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            let places = genome.integers().map(|city| city % self.map.size as u32);
            *score = self.map.length(&Vec::from_iter(places)) as f64;
        }
        Ok(())
    }
}

fn eax(tsp: &Tsp, children: usize, restarts: bool) -> Eax {
    Eax { map: Map::new(tsp.plane.clone(), tsp.genes), children, restarts }
}

fn of_points(points: impl Iterator<Item = (usize, usize)>, copies: usize) -> Tsp {
    let points = Vec::from_iter(points);
    let (count, genes) = (points.len() as u32, points.len() * copies);
    let cities = (0..count).map(|place| (place..genes as u32).step_by(points.len()).collect());
    let (cities, order) = (cities.collect(), (0..points.len()).collect());
    let mut plane = Plane { points, cities, order, nearest: Vec::new() };
    for place in 0..count {
        let mut others: Vec<u32> = (0..count).filter(|&other| other != place).collect();
        others.sort_by_key(|&other| plane.between(place, other));
        others.truncate(50);
        plane.nearest.push((others.iter().take(12).map(|&near| near as usize).collect(), others));
    }
    let plane = Arc::new(plane);
    Tsp { map: Map::new(plane.clone(), genes), plane, genes }
}

fn scattered_copies(places: usize, copies: usize) -> Tsp {
    let mut random = Random::new(places as u64);
    of_points((0..places).map(|_| (random.below(1000), random.below(1000))), copies)
}

fn scattered(cities: usize) -> Tsp {
    scattered_copies(cities, 1)
}

fn random_tour(tsp: &Tsp, random: &mut Random) -> Tour {
    let mut order: Vec<u32> = (0..tsp.map.size as u32).collect();
    random.shuffle(&mut order);
    let length = tsp.map.length(&order);
    Tour::new(order, length)
}

fn edge(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

fn edges(order: &[u32]) -> BTreeSet<(u32, u32)> {
    (0..order.len()).map(|stop| edge(order[stop], order[(stop + 1) % order.len()])).collect()
}

fn entropy<'a>(orders: impl ExactSizeIterator<Item = &'a Vec<u32>>) -> f64 {
    let (tours, mut counts) = (orders.len() as f64, BTreeMap::new());
    orders
        .flat_map(|order| edges(order))
        .for_each(|edge| *counts.entry(edge).or_insert(0.0) += 1.0);
    counts.values().map(|count: &f64| -count / tours * (count / tours).ln()).sum()
}

#[test]
fn the_cycles_use_each_edge_that_one_parent_lacks_once_and_in_turn() {
    let mut random = Random::new(1);
    for cities in [3, 4, 5, 9, 60] {
        let (tsp, mut cycles) = (scattered(cities), Cycles::new(cities));
        for _ in 0..30 {
            let [a, b] = [(); 2].map(|()| random_tour(&tsp, &mut random));
            let [in_a, in_b] = [&a, &b].map(|tour| edges(&tour.order));
            let mut unused = [&in_a - &in_b, &in_b - &in_a];
            cycles.find(&a, &b, usize::MAX, &mut random);
            for cycle in cycles.iter() {
                for (step, &city) in cycle.iter().enumerate() {
                    assert!(unused[step % 2].remove(&edge(city, cycle[(step + 1) % cycle.len()])));
                }
            }
            assert!(unused.iter().all(BTreeSet::is_empty));
            let all = cycles.iter().count();
            cycles.find(&a, &b, 1, &mut random);
            assert_eq!(cycles.iter().count(), all.min(1));
        }
    }
}

#[test]
fn a_child_is_a_tour_whose_gain_and_lost_entropy_are_exact() {
    // Clusters of 60, so that a subtour may have no other city among the 50 nearest.
    let clustered =
        of_points((0..180).map(|city| (city / 60 * 10_000 + city % 8, city % 60 / 8)), 1);
    let mut random = Random::new(2);
    for tsp in [scattered(4), scattered(7), scattered(80), clustered] {
        let mut evaluator = Evaluator::new(&tsp, u64::MAX);
        let mut tours: Vec<Tour> = (0..6).map(|_| random_tour(&tsp, &mut random)).collect();
        tours[2..]
            .iter_mut()
            .for_each(|tour| start::two_opt(tour, &tsp.map, &mut evaluator, &mut random));
        let (mut cycles, mut child) = (Cycles::new(tsp.map.size), Child::new(tsp.map.size));
        let mut counts = EdgeCounts::new(tsp.map.size, tours.len());
        tours.iter().for_each(|tour| counts.add(tour));
        for round in 0..300 {
            let (a, b) = (round % 6, random.below(6));
            cycles.find(&tours[a], &tours[b], 1, &mut random);
            let Some(cycle) = cycles.iter().next() else { continue };
            let (links, before) =
                (tours[a].links.clone(), entropy(tours.iter().map(|tour| &tour.order)));
            let gain = child.make(&mut tours[a], cycle, &tsp.map);
            let changes = child.undo(&mut tours[a]);
            assert_eq!(tours[a].links, links);

            let lost = counts.entropy_lost(changes);
            counts.apply(changes);
            tours[a].apply(changes, gain);
            assert_eq!(BTreeSet::from_iter(&tours[a].order).len(), tsp.map.size);
            assert_eq!(tours[a].length, tsp.map.length(&tours[a].order));
            assert!((before - lost - entropy(tours.iter().map(|tour| &tour.order))).abs() < 1e-9);
        }
    }
}

#[test]
fn two_opt_untangles_cities_on_a_circle() {
    let point = |city: usize| {
        [f64::cos, f64::sin].map(|axis| (1e6 + 1e6 * axis(city as f64 * 0.6)) as usize)
    };
    let tsp = of_points((0..10).map(|city| point(city).into()), 1);
    let mut random = Random::new(3);
    for _ in 0..20 {
        let mut tour = random_tour(&tsp, &mut random);
        for _ in 0..5 {
            start::two_opt(&mut tour, &tsp.map, &mut Evaluator::new(&tsp, u64::MAX), &mut random);
        }
        assert_eq!(tour.length, tsp.map.length(&Vec::from_iter(0..10_u32)));
    }
}

#[test]
fn any_budget_is_spent_exactly_and_every_cost_is_true() {
    for (cities, budget) in [(3, 500), (5, 900), (40, 7), (40, 100), (40, 5003), (40, 20_000)] {
        for (restarts, copies) in [(true, 1), (false, 1), (true, 3)] {
            let tsp = scattered_copies(cities, copies);
            let eax = eax(&tsp, 5, restarts);
            let (mut deme, mut spent) = (lone_deme(&eax, 6, &tsp, 1, Budget::of(budget)), 0);
            while deme.is_active() {
                spent += deme.generation().unwrap().evaluations;
                for member in deme.members().iter() {
                    member.genome.check().unwrap();
                    assert_eq!(Ok(member.cost), tsp.rescore(&member.genome.numbers()));
                }
            }
            assert_eq!(spent, budget);
        }
    }
}

#[test]
fn a_restored_search_goes_on_as_the_first_does() {
    let tsp = scattered(50);
    let eax = eax(&tsp, 3, true);
    let start = || lone_deme(&eax, 8, &tsp, 4, Budget::of(u64::MAX));
    let mut whole = start();
    whole.generation().unwrap();
    for _ in 1..120 {
        let mut resumed = start();
        resumed.restore(whole.snapshot()).unwrap();
        let [first, second] = [&mut whole, &mut resumed].map(|deme| {
            deme.generation().unwrap();
            format!("{:?}", deme.snapshot())
        });
        assert_eq!(first, second);
    }
}

/// The paper's claim in small: runs end on the optimum, which 2-opt alone misses by several percent.
#[test]
fn runs_converge_on_one_tour_that_two_opt_does_not_reach() {
    let tsp = scattered(150);
    let eax = eax(&tsp, 30, false);
    let shortest =
        |deme: &Deme| deme.members().costs().iter().copied().fold(f64::INFINITY, f64::min);
    let ends = [1, 2, 3].map(|seed| {
        let mut deme = lone_deme(&eax, 60, &tsp, seed, Budget::of(u64::MAX));
        deme.generation().unwrap();
        let start = shortest(&deme);
        for _ in 0..80 {
            let before = deme.members().costs().to_vec();
            deme.generation().unwrap();
            assert!(
                deme.members().costs().iter().zip(before).all(|(&child, parent)| child <= parent)
            );
        }
        assert!(start > 1.015 * shortest(&deme));
        shortest(&deme)
    });
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn it_finds_the_optimum_of_a_lattice() {
    // With an even number of cities, a tour of a lattice can keep to steps of one.
    let tsp = of_points((0..196).map(|city| (city % 14 * 100, city / 14 * 100)), 1);
    let eax = eax(&tsp, 30, false);
    let budget = Budget { target: Some(19_600.0), ..Budget::of(200_000) };
    let mut deme = lone_deme(&eax, 30, &tsp, 5, budget);
    while deme.is_active() {
        deme.generation().unwrap();
    }
    assert_eq!(tsp.rescore(&deme.best().unwrap().numbers()), Ok(19_600.0));
}
