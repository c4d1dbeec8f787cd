//! The quadratic assignment problem, read from files and with a fast score for a swap:
//! `cargo run --release --example qap -- run examples/qap.toml`.
//!
//! Each facility gets a location of its own. Each pair of facilities costs the flow between them
//! times the distance between their locations. Gene `i` is the location of facility `i`.

use archipel::{Arguments, Batch, Description, Error, Genome, Goal, Instance, Kind, Move, Moves};
use archipel::{Parameter, Problem, Registry, Shape, Source};

#[derive(Debug)]
struct Qap {
    flows: Vec<Vec<f64>>,
    distances: Vec<Vec<f64>>,
}

impl Qap {
    /// Reads QAPLIB's form: the size, then two square matrices of whole numbers.
    fn read(source: &Source) -> Result<Self, Error> {
        let refuse =
            |cause: String| Error::new(format!("{}: {cause}", source.path)).at("instances");
        let mut numbers = Vec::new();
        for word in source.text.split_whitespace() {
            let number: i32 =
                word.parse().map_err(|_| refuse(format!("`{word}` is no whole number")))?;
            numbers.push(f64::from(number));
        }
        let size = numbers.first().map_or(0, |&size| size as usize);
        if size < 2 || numbers.len() != 1 + 2 * size * size {
            return Err(refuse("expected the size, then two square matrices of that size".into()));
        }
        let mut flows: Vec<Vec<f64>> = numbers[1..].chunks(size).map(<[f64]>::to_vec).collect();
        let distances = flows.split_off(size);
        Ok(Self { flows, distances })
    }
}

impl Problem for Qap {
    fn describe(&self) -> Description {
        Description::new(Shape::permutation(self.flows.len()), Goal::Minimize)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            *score = 0.0;
            for (flows, from) in self.flows.iter().zip(genome.integers()) {
                for (flow, to) in flows.iter().zip(genome.integers()) {
                    *score += flow * self.distances[from as usize][to as usize];
                }
            }
        }
        Ok(())
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        Some(Box::new(Assignment { qap: self, locations: Vec::new() }))
    }
}

/// The genome that a local search is at.
struct Assignment<'a> {
    qap: &'a Qap,
    locations: Vec<usize>,
}

impl Assignment<'_> {
    /// The cost of the flows to and from two facilities. A swap of the two changes no other.
    fn cost_around(&self, a: usize, b: usize) -> f64 {
        let cost = |from: usize, to: usize| {
            self.qap.flows[from][to] * self.qap.distances[self.locations[from]][self.locations[to]]
        };
        let mut total = 0.0;
        for other in 0..self.locations.len() {
            total += cost(a, other) + cost(b, other);
            if other != a && other != b {
                total += cost(other, a) + cost(other, b);
            }
        }
        total
    }
}

impl Moves for Assignment<'_> {
    fn load(&mut self, genome: Genome<'_>) {
        self.locations.clear();
        self.locations.extend(genome.integers().map(|location| location as usize));
    }

    /// A swap takes time in proportion to the size, where a whole score takes its square.
    fn delta(&mut self, change: Move) -> Option<f64> {
        let Move::Swap(a, b) = change else { return None };
        let before = self.cost_around(a, b);
        self.locations.swap(a, b);
        let after = self.cost_around(a, b);
        self.locations.swap(a, b);
        Some(after - before)
    }

    fn apply(&mut self, change: Move) -> bool {
        let Move::Swap(a, b) = change else { return false };
        self.locations.swap(a, b);
        true
    }
}

/// One instance for each file that the study's `instances` names.
fn build(arguments: &Arguments) -> Result<Vec<Instance>, Error> {
    let instance = |source: &Source| {
        let qap = Qap::read(source)?;
        // Run ids follow from the content, so it holds the numbers and not their layout.
        Ok(Instance::new(&source.name, format!("{qap:?}"), qap))
    };
    arguments.sources().iter().map(instance).collect()
}

fn main() -> std::process::ExitCode {
    const PARAMETERS: &[Parameter] = &[Parameter::INSTANCES];
    let kind = Kind::problem("qap", "quadratic assignment, from QAPLIB files", PARAMETERS, build);
    archipel::main_with(Registry::default().with(kind))
}
