//! A mutation of your own: `cargo run --release --example burst -- run examples/burst.toml`.

use archipel::{Arguments, Batch, Context, Error, Genes, Kind, Mutation, Parameter};
use archipel::{Problem, Registry};

/// Inverts a run of neighbouring bits in each child.
struct Burst {
    length: usize,
}

impl Mutation for Burst {
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
        let genes = children.shape().length();
        for mut child in children.iter_mut() {
            let start = context.random().below(genes - self.length + 1);
            for gene in start..start + self.length {
                child.set_bit(gene, !child.view().bit(gene));
            }
        }
    }
}

const PARAMETERS: &[Parameter] =
    &[Parameter::integer("length", 1, 64, "bits inverted").default(4.0)];

fn build(arguments: &Arguments, problem: &dyn Problem) -> Result<Box<dyn Mutation>, Error> {
    let (shape, length) = (problem.describe().shape, arguments.count("length"));
    if shape.genes() != Genes::Bits || shape.length() < length {
        return Err(Error::new(format!("it needs a genome of at least {length} bits")).at("kind"));
    }
    Ok(Box::new(Burst { length }))
}

fn main() -> std::process::ExitCode {
    let kind = Kind::mutation("burst", "inverts a run of bits", PARAMETERS, build);
    archipel::main_with(Registry::default().with(kind))
}
