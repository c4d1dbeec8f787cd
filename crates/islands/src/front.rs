//! With several objectives: the front of all islands together, and its hypervolume.

use archipel_analysis::hypervolume;
use archipel_core::{Objectives, Population, pareto};
use serde::{Deserialize, Serialize};

/// A feasible member that no other dominates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrontPoint {
    /// Its objectives, as the problem gave them.
    pub objectives: Vec<f64>,
    /// Its solution.
    pub solution: Vec<f64>,
}

/// The first generation from this one on in which the hypervolume is worked out: each to 10, then
/// 14 round numbers for each tenfold growth.
pub(crate) fn next_scheduled(generation: u64) -> u64 {
    if generation <= 10 {
        return generation;
    }
    let unit = 10u64.pow(generation.ilog10());
    let step = match generation / unit {
        1 => unit / 5,
        2..5 => unit / 2,
        _ => unit,
    };
    generation.next_multiple_of(step)
}

/// The front of these islands, with one member for each distinct point.
pub(crate) fn of<'a>(islands: impl IntoIterator<Item = &'a Population>) -> Option<Population> {
    let mut islands = islands.into_iter();
    let mut all = islands.next()?.clone();
    islands.flat_map(Population::iter).for_each(|member| all.push(member));
    let mut front = Population::new(all.genomes().shape().clone());
    front.extend_from(&all, &pareto::non_dominated(&all));
    Some(front).filter(|front| !front.is_empty())
}

/// The hypervolume of some points, as a cost. Without a reference there is none.
pub(crate) fn cost(points: &[f64], objectives: &Objectives) -> f64 {
    if objectives.reference.is_empty() {
        return f64::INFINITY;
    }
    0.0 - hypervolume(points, &objectives.orient(&objectives.reference))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schedule_thins_out() {
        let scheduled = (9..=140).filter(|&generation| next_scheduled(generation) == generation);
        let expected =
            [9, 10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 120, 140];
        assert_eq!(scheduled.collect::<Vec<_>>(), expected);
    }
}
