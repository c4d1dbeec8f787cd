//! The symmetric travelling salesman problem. A genome is the order of the visits.

mod moves;
mod nearest;

use std::fmt::Write;
use std::sync::OnceLock;

use archipel_core::genome::raw::{Gene, Raw};
use archipel_core::genome::{Batch, Genome, Shape};
use archipel_core::kinds::{Kind, Number, Parameter, Source};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Goal, Instance, Problem, with_gene_type};

use crate::formats::{Cities, read_cities};
use crate::in_file;
use nearest::{Index, Near, Quadrant};

pub(crate) const TSP: Kind = Kind::problem(
    "tsp",
    "the shortest tour of a symmetric TSPLIB file, or of a table of coordinates",
    &[Parameter::INSTANCES],
    |arguments| {
        if arguments.sources().is_empty() {
            return Err(Error::new(
                "`instances` is missing: TSPLIB files or tables of coordinates",
            ));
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
    let tsp = Tsp::new(read_cities(&source.text).map_err(|error| in_file(source, error))?);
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
    map: Cities,
    cities: usize,
    /// The length that a distance of 1 stands for.
    unit: f64,
    table: Vec<i64>,
    index: OnceLock<Index>,
    /// Each city's near cities, nearest first, found when first asked for.
    neighbours: Vec<OnceLock<Vec<usize>>>,
}

impl Tsp {
    fn new(map: Cities) -> Self {
        let cities = map.count();
        let pairs = if cities <= MOST_TABULATED { cities * cities } else { 0 };
        let table = (0..pairs).map(|pair| map.distance(pair / cities, pair % cities)).collect();
        let neighbours = vec![OnceLock::new(); cities];
        Self { unit: map.unit(), map, cities, table, index: OnceLock::new(), neighbours }
    }

    #[inline]
    fn distance(&self, a: usize, b: usize) -> i64 {
        self.table.get(a * self.cities + b).copied().unwrap_or_else(|| self.map.distance(a, b))
    }

    fn length<G: Gene>(&self, tour: &[G]) -> i64 {
        let legs = tour.array_windows().map(|[a, b]| self.distance(a.index(), b.index()));
        legs.sum::<i64>() + self.distance(tour[0].index(), tour[tour.len() - 1].index())
    }

    /// Up to `most` other cities, nearest first.
    fn nearest(&self, city: usize, most: usize, quadrant: Option<Quadrant>) -> Vec<Near> {
        self.index.get_or_init(|| Index::new(&self.map)).nearest(&self.map, city, most, quadrant)
    }

    fn neighbours(&self, city: usize) -> &[usize] {
        self.neighbours[city].get_or_init(|| {
            let mut near = self.nearest(city, NEAREST, None);
            if self.map.coordinates().is_some() {
                for quadrant in [[false, false], [false, true], [true, false], [true, true]] {
                    near.extend(self.nearest(city, NEAREST_IN_QUADRANT, Some(quadrant)));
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
            *score = self.length(&genes[..self.cities]) as f64 * self.unit;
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
