//! The `external` problem, whose fitness function is the user's program.

mod child;
mod program;

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use archipel_core::genome::{Batch, Genome, Shape};
use archipel_core::kinds::{
    Arguments, Domain, Fallback, Kind, Number, Parameter, Specification, Value, suggestion,
};
use archipel_core::{Description, Error, Goal, Instance, Problem};

pub use child::end_programs;
use program::Program;

use crate::MOST_GENES;

/// The kind's name in a study.
pub const EXTERNAL_NAME: &str = "external";
/// The one key of `[problem]` that cannot change a result.
pub const TIMEOUT: &str = "timeout";

/// A problem that a program scores.
pub const EXTERNAL: Kind = Kind::problem(
    EXTERNAL_NAME,
    "your own program, which reads a JSON array a line and answers each with a number",
    &[
        Specification::parameter(
            "command",
            Domain::TEXTS,
            Fallback::Required,
            "the program and its arguments, as a list",
        ),
        Specification::parameter(
            "genome",
            Domain::Other("a table with `kind` and `length`", |value| {
                // So that 5 and 5.0 make the same runs.
                let Value::Table(keys) = value else { return None };
                let plain = |value: &Value| {
                    value.as_integer().map_or_else(|| value.clone(), Value::Integer)
                };
                Some(Value::Table(
                    keys.iter().map(|(key, value)| (key.clone(), plain(value))).collect(),
                ))
            }),
            Fallback::Required,
            "kind (bits, permutation, integers, reals), length, and for the last two min and max",
        ),
        Specification::parameter(
            "goal",
            Domain::Choice(&["minimize", "maximize"]),
            Fallback::Required,
            "which way fitness improves",
        ),
        Parameter::real(TIMEOUT, 0.001, 1e9, "the seconds to wait for each answer").default(60.0),
    ],
    |arguments| {
        let genome = arguments.get("genome").cloned().unwrap_or(Value::Flag(false));
        let (shape, offset) = shape(&genome)
            .map_err(|error| Error::new(format!("in `genome`: {error}")).at("genome"))?;
        let goal =
            if arguments.word("goal") == "maximize" { Goal::Maximize } else { Goal::Minimize };
        let launch = Launch {
            command: arguments
                .get("command")
                .map_or(&[][..], Value::items)
                .iter()
                .map(Value::to_string)
                .collect(),
            folder: arguments.folder().to_owned(),
            timeout: Duration::from_secs_f64(arguments.real(TIMEOUT)),
        };
        let problem = External {
            description: Description::new(shape, goal),
            offset,
            launch,
            idle: Mutex::default(),
        };
        Ok(vec![Instance::new(EXTERNAL_NAME, genome.to_string(), problem)])
    },
);

/// The genome's shape, and what is added to each gene for the program, as ours cannot be negative.
fn shape(genome: &Value) -> Result<(Shape, f64), Error> {
    const EXACT: i64 = 1 << 53;
    const KIND: Parameter = Specification::parameter(
        "kind",
        Domain::Choice(&["bits", "permutation", "integers", "reals"]),
        Fallback::Required,
        "bits, permutation, integers or reals",
    );
    let Value::Table(keys) = genome else { return Err(Error::new("it must be a table")) };
    let bind = |parameters: &[Parameter]| Arguments::bind(parameters, None, |name| keys.get(name));
    let mut parameters =
        vec![KIND, Parameter::integer("length", 1, MOST_GENES, "the number of genes")];
    let bounds = [("min", "the lowest value"), ("max", "the highest value")];
    match bind(&[KIND])?.word("kind") {
        "integers" => parameters
            .extend(bounds.map(|(name, help)| Parameter::integer(name, -EXACT, EXACT, help))),
        "reals" => {
            parameters.extend(bounds.map(|(name, help)| Parameter::real(name, -1e300, 1e300, help)))
        }
        _ => {}
    }
    let known: Vec<&str> =
        parameters.iter().map(|parameter| Specification::of(parameter).name).collect();
    if let Some(key) = keys.keys().find(|key| !known.contains(&key.as_str())) {
        return Err(Error::new(format!("unknown key `{key}`; {}", suggestion(key, &known))));
    }
    let arguments = bind(&parameters)?;
    let (length, bounds) =
        (arguments.count("length"), || (arguments.real("min"), arguments.real("max")));
    match arguments.word("kind") {
        "bits" => Ok((Shape::bits(length), 0.0)),
        "permutation" => Ok((Shape::permutation(length), 0.0)),
        _ if bounds().0 >= bounds().1 => Err(Error::new("`min` must be below `max`")),
        "reals" => Ok((Shape::reals(length, bounds().0..=bounds().1), 0.0)),
        _ => match u32::try_from((bounds().1 - bounds().0) as u64) {
            Ok(span) => Ok((Shape::integers(length, 0..=span), bounds().0)),
            Err(_) => {
                Err(Error::new(format!("`max` less `min` is past the limit of {}", u32::MAX)))
            }
        },
    }
}

/// How to start the program.
struct Launch {
    command: Vec<String>,
    folder: PathBuf,
    timeout: Duration,
}

struct External {
    description: Description,
    offset: f64,
    launch: Launch,
    /// The processes that no thread is using. There are never more than threads.
    idle: Mutex<Vec<Program>>,
}

impl Problem for External {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let lines: Vec<String> =
            batch.iter().map(|genome| json_array(&self.solution(genome))).collect();
        let waiting = idle().pop();
        let mut program = waiting.map_or_else(|| Program::start(&self.launch, &lines[0]), Ok)?;
        program.ask(&lines, scores, &self.launch)?;
        idle().push(program);
        Ok(())
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        genome.numbers().iter().map(|gene| gene + self.offset).collect()
    }

    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        let genes: Vec<f64> = solution.iter().map(|number| number - self.offset).collect();
        archipel_core::score_genes(self, &genes)
    }
}

/// Numbers as a JSON array.
pub fn json_array(numbers: &[f64]) -> String {
    let mut text = String::from("[");
    for (index, &number) in numbers.iter().enumerate() {
        let _ = write!(text, "{}{}", if index > 0 { "," } else { "" }, Number(number));
    }
    text + "]"
}
