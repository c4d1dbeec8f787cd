//! Non-dominated sorting and crowding distance, as in NSGA-II (Deb, Pratap, Agarwal and
//! Meyarivan, "A fast and elitist multiobjective genetic algorithm", 2002).
//!
//! Points are rows of `width` objectives in one slice, and every objective is minimised.

use std::cmp::Ordering;

use crate::ranking::{sort_by_value, sortable};
use crate::{Population, cost};

/// Gives each feasible member a cost that orders it by its front, and within that by crowding.
///
/// Infeasible and failed members keep their higher costs, which makes this Deb's constrained
/// domination. A population with one objective is left as it is.
pub fn rank(population: &mut Population) {
    let Population { objectives: points, objective_count: width, costs, .. } = population;
    if *width == 0 {
        return;
    }
    let mut crowding = Crowding::default();
    for (number, front) in Fronts::of(points, *width, feasible(costs)).iter().enumerate() {
        for (&member, distance) in front.iter().zip(crowding.distances(points, *width, front)) {
            costs[member as usize] = number as f64 + 1.0 / (2.0 + distance);
        }
    }
}

/// Ranks two populations as one, so that their costs can be compared.
pub fn rank_together(first: &mut Population, second: &mut Population) {
    if first.objective_count == 0 {
        return;
    }
    let size = first.len();
    second.iter().for_each(|member| first.push(member));
    rank(first);
    second.costs.copy_from_slice(&first.costs[size..]);
    first.resize(size);
}

/// The feasible members that no other dominates, one for each distinct point, in order of the
/// objectives.
pub fn non_dominated(population: &Population) -> Vec<u32> {
    let Population { objectives: points, objective_count: width, costs, .. } = population;
    let fronts = Fronts::of(points, *width, feasible(costs));
    let mut front = fronts.iter().next().unwrap_or_default().to_vec();
    front.dedup_by_key(|member| row(points, *width, *member));
    front
}

fn feasible(costs: &[f64]) -> Vec<u32> {
    let is_feasible = |&member: &u32| cost::is_feasible(costs[member as usize], true);
    (0..costs.len() as u32).filter(is_feasible).collect()
}

#[inline]
fn row(points: &[f64], width: usize, index: u32) -> &[f64] {
    &points[index as usize * width..][..width]
}

/// Points split into fronts, the best first, and each in lexicographic order.
struct Fronts {
    points: Vec<u32>,
    /// Where each front ends in `points`.
    ends: Vec<usize>,
}

impl Fronts {
    /// In lexicographic order only an earlier point can dominate a later one, so each point joins
    /// the first front that does not dominate it, found by bisection (Zhang, Tian, Cheng and Jin's
    /// ENS-BS, 2015).
    fn of(points: &[f64], width: usize, mut chosen: Vec<u32>) -> Self {
        let point = |index| row(points, width, index);
        let order = |&a: &u32, &b: &u32| {
            point(a).partial_cmp(point(b)).unwrap_or(Ordering::Equal).then(a.cmp(&b))
        };
        sort_by_value(&mut chosen, |index| unsigned_zero(point(index)[0]), order);
        let sorted = chosen.iter().map(|&index| point(index));
        let numbers = match width {
            2 => front_numbers_of_pairs(sorted),
            // A width that is known here unrolls the comparisons.
            3 => front_numbers(sorted, 3),
            _ => front_numbers(sorted, width),
        };

        // A counting sort by front. Each front's start moves on until it is its end.
        let mut starts = vec![0; numbers.iter().max().map_or(0, |last| last + 1)];
        numbers.iter().for_each(|&number| starts[number] += 1);
        let mut total = 0;
        for start in &mut starts {
            (*start, total) = (total, total + *start);
        }
        let mut points = vec![0; chosen.len()];
        for (index, number) in chosen.into_iter().zip(numbers) {
            points[starts[number]] = index;
            starts[number] += 1;
        }
        Self { points, ends: starts }
    }

    fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.points[start..end])
    }
}

/// Turns −0 into 0, so that equal numbers have equal bits.
fn unsigned_zero(value: f64) -> f64 {
    value + 0.0
}

/// The front of each point, given in lexicographic order.
#[inline(always)]
fn front_numbers<'a>(sorted: impl Iterator<Item = &'a [f64]>, width: usize) -> Vec<usize> {
    let (mut fronts, mut numbers) = (Vec::<Vec<f64>>::new(), Vec::new());
    for point in sorted {
        let (mut number, mut end) = (0, fronts.len());
        while number < end {
            let middle = number.midpoint(end);
            if fronts[middle].rchunks_exact(width).any(|other| dominates(other, &point[..width])) {
                number = middle + 1;
            } else {
                end = middle;
            }
        }
        fronts.resize_with(fronts.len().max(number + 1), Vec::new);
        fronts[number].extend_from_slice(point);
        numbers.push(number);
    }
    numbers
}

/// The same for two objectives, in n log n: a front dominates a point if its latest member does.
fn front_numbers_of_pairs<'a>(sorted: impl Iterator<Item = &'a [f64]>) -> Vec<usize> {
    // Of two points in this order, the earlier dominates if its key is the lower.
    let key = |point: &[f64]| {
        let bits = |objective: usize| u128::from(sortable(unsigned_zero(point[objective])));
        bits(1) << 64 | bits(0)
    };
    let mut latest = Vec::with_capacity(16);
    let join = |own: u128| {
        let number = latest.partition_point(|&other| other < own);
        match latest.get_mut(number) {
            Some(last) => *last = own,
            None => latest.push(own),
        }
        number
    };
    sorted.map(key).map(join).collect()
}

#[inline(always)]
fn dominates(a: &[f64], b: &[f64]) -> bool {
    // No early exit, whose branch could not be predicted.
    a.iter().zip(b).fold(true, |no_worse, (a, b)| no_worse & (a <= b)) && a != b
}

/// The buffers for working out crowding distances.
#[derive(Default)]
struct Crowding {
    order: Vec<usize>,
    distances: Vec<f64>,
}

impl Crowding {
    /// For each point of a front, the sides of the box between its neighbours, as shares of the
    /// front's extent. The ends get infinity, and a repeat of the point before gets 0.
    fn distances(&mut self, points: &[f64], width: usize, front: &[u32]) -> &[f64] {
        let Self { order, distances } = self;
        let point = |place: usize| row(points, width, front[place]);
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
                _ => order.sort_by_key(|&place| sortable(value(place))),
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
    use crate::Random;

    #[test]
    fn the_fronts_are_those_of_brute_force() {
        let mut random = Random::new(1);
        for (width, count) in (2..=5).flat_map(|width| (0..60).map(move |count| (width, count))) {
            let values = [-2.0, -0.0, 0.0, 1.0, 1f64.next_up(), 5.0];
            let points: Vec<f64> = (0..width * count).map(|_| values[random.below(6)]).collect();
            let beats = |a: u32, b: u32| {
                let pairs = || row(&points, width, a).iter().zip(row(&points, width, b));
                pairs().all(|(a, b)| a <= b) && pairs().any(|(a, b)| a < b)
            };
            let mut left: Vec<u32> = (0..count as u32).collect();
            for mut front in Fronts::of(&points, width, left.clone()).iter().map(<[_]>::to_vec) {
                let (beaten, unbeaten): (Vec<u32>, Vec<u32>) =
                    left.iter().partition(|&&own| left.iter().any(|&other| beats(other, own)));
                front.sort_unstable();
                assert_eq!(front, unbeaten);
                left = beaten;
            }
            assert!(left.is_empty());
        }
    }

    #[test]
    fn crowding_distances_are_the_published_ones() {
        let points = [0.0, 8.0, 1.0, 4.0, 1.0, 4.0, 3.0, 2.0, 4.0, 0.0];
        assert_eq!(
            Crowding::default().distances(&points, 2, &[0, 1, 2, 3, 4]),
            [f64::INFINITY, 0.75 + 0.75, 0.0, 0.75 + 0.5, f64::INFINITY]
        );
    }
}
