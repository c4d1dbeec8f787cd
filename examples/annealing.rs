//! An optimizer of your own: `cargo run --release --example annealing -- run examples/annealing.toml`.

use archipel::{Context, Error, Evaluator, Genes, Kind, Optimizer, Parameter};
use archipel::{Population, Registry, Search, Shape};

/// Simulated annealing on permutations, with each member as a chain of its own.
#[derive(Clone, Copy)]
struct Annealing {
    temperature: f64,
    cooling: f64,
}

impl Optimizer for Annealing {
    fn start(&self, _shape: &Shape, _size: usize) -> Box<dyn Search + '_> {
        Box::new(*self)
    }
}

impl Search for Annealing {
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let mut neighbours = members.clone();
        for mut genome in neighbours.genomes_mut().iter_mut() {
            let [a, b] = [(); 2].map(|()| context.random().below(genome.shape().length()));
            genome.swap(a, b);
        }
        evaluator.evaluate(&mut neighbours, context)?;
        for (chain, neighbour) in neighbours.iter().enumerate() {
            // Metropolis's rule. Unlike the platform's `exp`, libm's gives the same bits everywhere.
            let loss = neighbour.cost - members.get(chain).cost;
            if loss <= 0.0 || context.random().chance(libm::exp(-loss / self.temperature)) {
                members.set(chain, neighbour);
            }
        }
        self.temperature *= self.cooling;
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        self.temperature.to_le_bytes().to_vec()
    }

    fn restore(&mut self, state: &[u8], _members: &Population) -> Result<(), Error> {
        let bytes = state.try_into().map_err(|_| Error::new("that is no temperature"))?;
        self.temperature = f64::from_le_bytes(bytes);
        Ok(())
    }
}

const PARAMETERS: &[Parameter] = &[
    Parameter::real("temperature", 0.0, 1e9, "at the start").default(1.0),
    Parameter::real("cooling", 0.0, 1.0, "its factor for each generation").default(0.999),
];

const ANNEALING: Kind =
    Kind::optimizer("annealing", "simulated annealing", PARAMETERS, |arguments, problem, _size| {
        let shape = problem.describe().shape;
        if shape.genes() != Genes::Permutation || shape.rows().is_some() {
            return Err(Error::new("it needs a permutation").at("kind"));
        }
        let (temperature, cooling) = (arguments.real("temperature"), arguments.real("cooling"));
        Ok(Box::new(Annealing { temperature, cooling }))
    });

fn main() -> std::process::ExitCode {
    archipel::main_with(Registry::default().with(ANNEALING))
}
