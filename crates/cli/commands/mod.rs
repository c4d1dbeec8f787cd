//! The commands and their arguments.

mod audit;
mod compare;
mod explain;
mod export;
mod generate;
mod init;
mod list;
mod plan;
mod run;
mod solve;
mod submit;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use archipel_core::simd::CAP_VARIABLE;
use archipel_study::{Document, Failure, MOST_THREADS, Registry, Study};
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};

use crate::{embedded, output, signals};

/// The process's exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// Not everything was solved or verified, or the work failed.
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

const EXAMPLES: &str = "\
Examples:
  archipel run                      the built-in study: the standard GA against islands
  archipel init mine                write mine.toml, a study to start from
  archipel plan mine.toml           what it will cost, and whether it is fair
  archipel run mine.toml            run it, or go on with it, in results/mine
  archipel compare results/mine     which algorithm is better
  archipel explain results/mine     what the islands did
  archipel solve sudoku puzzles.txt

Exit status: 0 done, 1 failed or not solved, 2 bad input, 130 interrupted.";

/// Grid searches of genetic algorithms and island models, from a TOML study to CSV files.
#[derive(Parser)]
#[command(name = "archipel", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    Plan(plan::Plan),
    Compare(compare::Compare),
    Explain(explain::Explain),
    Solve(solve::Solve),
    Generate(generate::Generate),
    Replay(audit::Replay),
    Verify(audit::Verify),
    Export(export::Export),
    Submit(submit::Submit),
    /// List the problems, operators and presets, with their parameters and defaults
    List,
    Init(init::Init),
}

impl Command {
    pub fn execute(self, registry: &Registry, launcher: &[OsString]) -> Result<Exit, Failure> {
        let (variable, levels) = CAP_VARIABLE;
        if let Some(level) =
            std::env::var(variable).ok().filter(|level| !levels.contains(&level.as_str()))
        {
            return Err(Failure::input(format!(
                "{variable} must be one of {}, not {level:?}",
                levels.join(", ")
            )));
        }
        signals::fail_on_abort()?;
        if !matches!(self, Self::Run(_)) {
            signals::exit_at_once()?;
        }
        match self {
            Self::Run(command) => command.execute(registry),
            Self::Plan(command) => command.execute(registry),
            Self::Compare(command) => command.execute(),
            Self::Explain(command) => command.execute(registry),
            Self::Solve(command) => command.execute(registry),
            Self::Generate(command) => command.execute(),
            Self::Replay(command) => command.execute(registry),
            Self::Verify(command) => command.execute(registry),
            Self::Export(command) => command.execute(),
            Self::Submit(command) => command.execute(registry, launcher),
            Self::List => list::execute(registry),
            Self::Init(command) => command.execute(),
        }
    }
}

/// A whole number, which a study may write as `1e5` or `100_000` too.
fn whole_number(text: &str) -> Result<u64, &'static str> {
    let number = text.replace('_', "").parse::<f64>().ok();
    let whole = number.filter(|number| number.fract() == 0.0 && (1.0..1e18).contains(number));
    whole.map(|number| number as u64).ok_or("it must be a whole number above 0")
}

#[derive(Args)]
struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))]
    threads: Option<usize>,
}

#[derive(Args)]
struct Overrides {
    /// Change a key of the study, such as stop.evaluations=1e6 or population=50; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

impl Overrides {
    /// Reads a study, or the built-in one, and prints its warnings.
    fn study(&self, path: Option<&Path>, registry: &Registry) -> Result<Arc<Study>, Failure> {
        let built_in =
            || Document { name: "the built-in study".into(), text: embedded::DEFAULT_STUDY.into() };
        let study = match path {
            Some(path) => Study::open(path, &self.sets, registry)?,
            None => Study::from_text(built_in(), Path::new(""), &self.sets, registry)?,
        };
        study.warnings().iter().for_each(|warning| output::warn(warning));
        Ok(Arc::new(study))
    }
}
