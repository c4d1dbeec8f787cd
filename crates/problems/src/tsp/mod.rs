//! The symmetric travelling salesman problem, from TSPLIB files. A genome is the order of the visits.

mod moves;

use std::fmt::Write;
use std::sync::OnceLock;

use archipel_core::genome::raw::{Gene, Raw};
use archipel_core::genome::{Batch, Genome, Shape};
use archipel_core::kinds::{Kind, Number, Parameter, Source};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Goal, Instance, Problem, with_gene_type};

use crate::formats::{Tsplib, read_tsplib};
use crate::in_file;

pub(crate) const TSP: Kind = Kind::problem(
    "tsp",
    "the shortest tour of a symmetric TSPLIB file",
    &[Parameter::INSTANCES],
    |arguments| {
        if arguments.sources().is_empty() {
            return Err(Error::new("`instances` is missing: the TSPLIB files"));
        }
        arguments.sources().iter().map(instance).collect()
    },
);

/// Up to this many cities, looking a distance up beats computing it.
const MOST_TABULATED: usize = 700;
const NEAREST: usize = 10;
/// So that a city on the edge of a cluster also has neighbours outside it.
const NEAREST_IN_QUADRANT: usize = 2;

fn instance(source: &Source) -> Result<Instance, Error> {
    let tsp = Tsp::new(read_tsplib(&source.text).map_err(|error| in_file(source, error))?);
    // The data and not the text, so that a new comment or layout leaves the seeds as they are.
    let coordinates = tsp.map.coordinates().unwrap_or_default().as_flattened();
    let mut content: String =
        coordinates.iter().map(|&number| format!("{} ", Number(number))).collect();
    let rows = if tsp.map.coordinates().is_some() { 1 } else { tsp.cities };
    for (from, to) in (0..rows).flat_map(|from| (from + 1..tsp.cities).map(move |to| (from, to))) {
        let _ = write!(content, " {}", tsp.map.distance(from, to));
    }
    Ok(Instance::new(&source.name, content, tsp))
}

struct Tsp {
    map: Tsplib,
    cities: usize,
    table: Vec<i64>,
    /// Each city's near cities, nearest first, found when first asked for.
    neighbours: Vec<OnceLock<Vec<usize>>>,
}

impl Tsp {
    fn new(map: Tsplib) -> Self {
        let cities = map.cities();
        let pairs = if cities <= MOST_TABULATED { cities * cities } else { 0 };
        let table = (0..pairs).map(|pair| map.distance(pair / cities, pair % cities)).collect();
        Self { map, cities, table, neighbours: vec![OnceLock::new(); cities] }
    }

    #[inline]
    fn distance(&self, a: usize, b: usize) -> i64 {
        self.table.get(a * self.cities + b).copied().unwrap_or_else(|| self.map.distance(a, b))
    }

    fn length<G: Gene>(&self, tour: &[G]) -> i64 {
        let legs = tour.array_windows().map(|[a, b]| self.distance(a.index(), b.index()));
        legs.sum::<i64>() + self.distance(tour[0].index(), tour[tour.len() - 1].index())
    }

    fn neighbours(&self, city: usize) -> &[usize] {
        self.neighbours[city].get_or_init(|| {
            let nearest = |most: usize, mut others: Vec<(i64, usize)>| {
                if others.len() > most {
                    others.select_nth_unstable(most);
                    others.truncate(most);
                }
                others
            };
            let others = (0..self.cities).filter(|&other| other != city);
            let others: Vec<_> = others.map(|other| (self.distance(city, other), other)).collect();
            let mut near = nearest(NEAREST, others.clone());
            if let Some(points) = self.map.coordinates() {
                let quadrant =
                    |other: usize| [0, 1].map(|axis| points[other][axis] < points[city][axis]);
                for side in [[false, false], [false, true], [true, false], [true, true]] {
                    let within =
                        others.iter().copied().filter(|&(_, other)| quadrant(other) == side);
                    near.extend(nearest(NEAREST_IN_QUADRANT, within.collect()));
                }
            }
            near.sort_unstable();
            near.dedup();
            near.iter().map(|&(_, other)| other).collect()
        })
    }
}

impl Problem for Tsp {
    fn describe(&self) -> Description {
        Description::new(Shape::permutation(self.cities), Goal::Minimize)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        with_gene_type!(batch.shape(), G => for (genes, score) in batch.rows::<G>().zip(scores) {
            *score = self.length(&genes[..self.cities]) as f64;
        });
        Ok(())
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        Some(Box::new(moves::Tour::new(self)))
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        genome.integers().map(|city| f64::from(city + 1)).collect()
    }

    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        let cities: Vec<f64> = solution.iter().map(|number| number - 1.0).collect();
        archipel_core::score_genes(self, &cities)
    }
}

#[cfg(test)]
mod tests;
