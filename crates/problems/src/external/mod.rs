//! The `external` problem, whose fitness function is the user's program.

mod answer;
mod command;
mod pool;
mod process;
mod program;

use std::any::Any;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use archipel_core::genome::{Batch, Genome, Shape};
use archipel_core::kinds::{
    Arguments, Domain, Fallback, Kind, Number, Parameter, Specification, Value, suggestion,
};
use archipel_core::{Description, Error, Goal, Instance, Problem};

use command::Launch;
pub use pool::{Doubt, Processes};
use program::{Program, clipped};

use crate::MOST_GENES;

/// The kind's name in a study.
pub const EXTERNAL_NAME: &str = "external";
/// The one key of `[problem]` that cannot change a result.
pub const TIMEOUT: &str = "timeout";
/// The keys of a user's problem that enter no id, and may change in a folder.
pub const FREE_KEYS: &[&str] = &[TIMEOUT, "cache", "retries", "on_failure"];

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
        let words = arguments.get("command").map_or(&[][..], Value::items);
        let words: Vec<String> = words.iter().map(Value::to_string).collect();
        let timeout = Duration::from_secs_f64(arguments.real(TIMEOUT));
        let launch = Launch::new(&words, arguments.folder(), None, timeout)
            .map_err(|error| Error::new(error.to_string()))?;
        let problem = External {
            description: Description::new(shape, goal),
            offset,
            launch: Arc::new(launch),
            processes: Mutex::default(),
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

/// The command that a problem starts, if it is an external one.
pub fn command(problem: &dyn Problem) -> Option<&[String]> {
    External::of(problem).map(|external| &external.launch.words[..])
}

/// The files under the study's folder that an external problem's `command` names, other than its
/// instance: each one's name from that folder, and its path.
pub fn command_files(problem: &dyn Problem) -> Vec<(String, PathBuf)> {
    External::of(problem).map_or_else(Vec::new, |external| external.launch.files())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct External {
    description: Description,
    offset: f64,
    launch: Arc<Launch>,
    /// Its own, until it is adopted.
    processes: Mutex<Processes>,
}

impl External {
    fn of(problem: &dyn Problem) -> Option<&Self> {
        (problem as &dyn Any).downcast_ref()
    }
}

impl Problem for External {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        let lines: Vec<String> =
            batch.iter().map(|genome| json_array(&self.solution(genome))).collect();
        let failed = |program: &Program, deed: &str, genome: &str| {
            let (sentence, genome) = (program.sentence(deed), clipped(genome));
            Error::new(format!("{sentence}\n  genome: {genome}{}", program.post_mortem()))
        };
        let processes = locked(&self.processes).clone();
        let must_check_start = !self.launch.starts_cleanly.load(Relaxed);
        let mut program = processes
            .take(&self.launch)
            .map_err(|error| Error::new(format!("{error}\n  genome: {}", clipped(&lines[0]))))?;
        let mut stray = program.unasked_output();
        if stray.is_none() {
            program.process.send(lines.join("\n") + "\n");
            for (genome, score) in lines.iter().zip(scores) {
                let deed = match program.answer() {
                    Ok(line) => match line.parse::<f64>() {
                        Ok(fitness) if fitness.is_finite() => {
                            *score = fitness;
                            continue;
                        }
                        Ok(_) => format!("answered {line:?}, but a fitness must be finite"),
                        Err(_) => format!("answered {:?}, which is no number", clipped(&line)),
                    },
                    Err(silence) => program.diagnose(silence),
                };
                return Err(failed(&program, &deed, genome));
            }
            stray = program.unasked_output();
        }
        if stray.is_none() && must_check_start {
            stray = program.leftover_answer(Instant::now() + program.patience_at_start());
        }
        match stray {
            Some(deed) => {
                processes.doubt(&program, &deed);
                return Err(failed(&program, &deed, &lines[lines.len() - 1]));
            }
            None if must_check_start => self.launch.starts_cleanly.store(true, Relaxed),
            None => processes.put_back(program),
        }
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
