//! A problem of your own: `cargo run --release --example knapsack -- run examples/knapsack.toml`.

use archipel::{Arguments, Batch, Description, Error, Goal, Instance, Kind, Parameter};
use archipel::{Problem, Registry, Shape};

#[derive(Debug)]
struct Knapsack {
    weights: Vec<f64>,
    values: Vec<f64>,
    capacity: f64,
}

impl Problem for Knapsack {
    fn describe(&self) -> Description {
        Description::new(Shape::bits(self.weights.len()), Goal::Maximize)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            let packed =
                |of: &[f64]| genome.bits().zip(of).map(|(bit, x)| f64::from(bit) * x).sum();
            let spare: f64 = self.capacity - packed(&self.weights);
            *score = if spare < 0.0 { spare } else { packed(&self.values) };
        }
        Ok(())
    }
}

const PARAMETERS: &[Parameter] = &[
    Parameter::numbers("weights", "each item's weight"),
    Parameter::numbers("values", "each item's value"),
    Parameter::real("capacity", 0.0, f64::INFINITY, "the most weight"),
];

fn build(arguments: &Arguments) -> Result<Vec<Instance>, Error> {
    let (weights, values) = (arguments.numbers("weights"), arguments.numbers("values"));
    if weights.len() != values.len() {
        return Err(Error::new("`values` must be as long as `weights`").at("values"));
    }
    let knapsack = Knapsack { weights, values, capacity: arguments.real("capacity") };
    Ok(vec![Instance::new("knapsack", format!("{knapsack:?}"), knapsack)])
}

fn main() -> std::process::ExitCode {
    let kind = Kind::problem("knapsack", "the most value within a weight", PARAMETERS, build);
    archipel::main_with(Registry::default().with(kind))
}
