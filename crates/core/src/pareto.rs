//! Non-dominated sorting and crowding distance, as in NSGA-II (Deb, Pratap, Agarwal and
//! Meyarivan, "A fast and elitist multiobjective genetic algorithm", 2002).
//!
//! Points are rows of `width` objectives in one slice, and every objective is minimised.

use std::cmp::Ordering;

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
    let feasible = (0..costs.len() as u32).filter(|&member| is_ranked(costs[member as usize]));
    for (number, front) in fronts(points, *width, feasible.collect()).iter().enumerate() {
        for (&member, distance) in front.iter().zip(crowding_distances(points, *width, front)) {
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
    let feasible = (0..costs.len() as u32).filter(|&member| is_ranked(costs[member as usize]));
    let mut front =
        fronts(points, *width, feasible.collect()).into_iter().next().unwrap_or_default();
    front.dedup_by_key(|member| row(points, *width, *member));
    front
}

fn is_ranked(cost: f64) -> bool {
    cost::is_feasible(cost, true)
}

#[inline]
fn row(points: &[f64], width: usize, index: u32) -> &[f64] {
    &points[index as usize * width..][..width]
}

/// Splits the chosen points into fronts, the best first, and each in lexicographic order.
///
/// In that order only an earlier point can dominate a later one, so each point joins the first
/// front that does not dominate it, found by bisection (Zhang, Tian, Cheng and Jin's ENS-BS, 2015).
/// With two objectives a front's last point decides, and the whole takes n log n.
fn fronts(points: &[f64], width: usize, mut chosen: Vec<u32>) -> Vec<Vec<u32>> {
    let point = |index| row(points, width, index);
    chosen.sort_unstable_by(|&a, &b| {
        point(a).partial_cmp(point(b)).unwrap_or(Ordering::Equal).then(a.cmp(&b))
    });
    let deciding = if width == 2 { 1 } else { usize::MAX };
    let mut fronts: Vec<Vec<u32>> = Vec::new();
    for index in chosen {
        let number = fronts.partition_point(|front| {
            front.iter().rev().take(deciding).any(|&other| dominates(point(other), point(index)))
        });
        match fronts.get_mut(number) {
            Some(front) => front.push(index),
            None => fronts.push(vec![index]),
        }
    }
    fronts
}

#[inline]
fn dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b) && a != b
}

/// For each point of a front, the sides of the box between its neighbours, as shares of the
/// front's extent. The ends get infinity, and a repeat of the point before gets 0.
fn crowding_distances(points: &[f64], width: usize, front: &[u32]) -> Vec<f64> {
    let point = |place: usize| row(points, width, front[place]);
    let is_new = |&place: &usize| place == 0 || point(place) != point(place - 1);
    let mut order: Vec<usize> = (0..front.len()).filter(is_new).collect();
    let mut distances = vec![0.0; front.len()];
    for objective in 0..width {
        let value = |place: usize| point(place)[objective];
        order.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let (lowest, highest) = (order[0], order[order.len() - 1]);
        // Halved, so that the extent of huge values is finite.
        let gap = |from: usize, to: usize| value(to) / 2.0 - value(from) / 2.0;
        let extent = gap(lowest, highest);
        if extent > 0.0 {
            order.windows(3).for_each(|near| distances[near[1]] += gap(near[0], near[2]) / extent);
        }
        (distances[lowest], distances[highest]) = (f64::INFINITY, f64::INFINITY);
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn the_fronts_are_those_of_brute_force() {
        let mut random = Random::new(1);
        for (width, count) in (2..=5).flat_map(|width| (0..60).map(move |count| (width, count))) {
            let points: Vec<f64> = (0..width * count).map(|_| random.below(6) as f64).collect();
            let beats = |a: u32, b: u32| {
                let pairs = || row(&points, width, a).iter().zip(row(&points, width, b));
                pairs().all(|(a, b)| a <= b) && pairs().any(|(a, b)| a < b)
            };
            let mut left: Vec<u32> = (0..count as u32).collect();
            for mut front in fronts(&points, width, left.clone()) {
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
            crowding_distances(&points, 2, &[0, 1, 2, 3, 4]),
            [f64::INFINITY, 0.75 + 0.75, 0.0, 0.75 + 0.5, f64::INFINITY]
        );
    }
}
