//! `archipel solve`.

use std::path::PathBuf;

use archipel_core::kinds::{Number, Source, Value};
use archipel_core::solution::json_array;
use archipel_problems::formats::{draw, write_line};
use archipel_report::counted;
use archipel_results::cells;
use archipel_runner::{Answer, Layout, Solver};
use archipel_study::limits::MOST_FILE_BYTES;
use archipel_study::{Failure, Registry, instance_names, read_all, read_text};
use clap::{Args, ValueEnum};

use super::{Exit, Threads, whole_number};
use crate::output::{self, duration};

const DEFAULT_SECONDS: f64 = 60.0;
/// No tour is known to be the shortest, so its search ends after so many generations without a
/// shorter one, unless the user sets a limit.
const TOUR_STAGNATION: i64 = 300;
/// A board with more queens than this is printed as a line.
const LARGEST_DRAWN: usize = 64;

/// Solve puzzles, place queens or find a short tour, by evolutionary search
#[derive(Args)]
#[command(after_help = "\
Examples:
  archipel solve sudoku puzzles.txt
  archipel generate futoshiki --size 7 | archipel solve futoshiki -
  archipel solve queens 1000 --format line
  archipel solve tsp cities.csv")]
pub struct Solve {
    /// The kind of problem
    #[arg(value_parser = ["sudoku", "futoshiki", "queens", "tsp"])]
    kind: String,
    /// A file of puzzles or of cities, - for standard input, or the number of queens
    input: PathBuf,
    /// The algorithm [default: eax for tsp, else memetic]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// In a Futoshiki's list of pairs, what the first cell is beside the second
    #[arg(long, value_name = "ORDER", value_parser = ["less", "greater"])]
    pairs: Option<String>,
    /// The same seed gives the same search
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = clap::value_parser!(i64).range(0..))]
    seed: i64,
    /// The most evaluations for each instance
    #[arg(long, value_name = "N", value_parser = whole_number)]
    evaluations: Option<u64>,
    /// The most time for each instance [default: 60, unless --evaluations is given]
    #[arg(long, value_name = "S", value_parser = positive_number)]
    seconds: Option<f64>,
    #[command(flatten)]
    threads: Threads,
    /// How to write the answers
    #[arg(long, default_value = "grid")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Each grid with its boxes or signs, and * beside any conflict
    Grid,
    /// One line for each instance
    Line,
    /// With the evaluations and the time
    Csv,
}

fn positive_number(text: &str) -> Result<f64, String> {
    let number = text.replace('_', "").parse().ok();
    number
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or_else(|| "it must be a number above 0".into())
}

impl Solve {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let solver = self.solver(registry)?;
        solver.warnings().iter().for_each(|warning| output::warn(warning));
        let (mut answered, mut unsolved, mut printed) = (0, 0, Ok(true));
        solver.solve(self.threads.threads, |answer| {
            let text = match self.format {
                Format::Grid => {
                    format!("{}{}", if answered > 0 { "\n" } else { "" }, drawing(&answer))
                }
                Format::Line => format!(
                    "{}{}\n",
                    if answer.is_solved() { "" } else { "not solved: " },
                    line(&answer)
                ),
                Format::Csv if answered == 0 => {
                    format!("instance,solved,best,evaluations,seconds,solution\n{}", row(&answer))
                }
                Format::Csv => row(&answer),
            };
            (answered, unsolved) = (answered + 1, unsolved + u64::from(!answer.is_solved()));
            printed = output::print(&text);
            matches!(printed, Ok(true))
        })?;
        printed?;
        if unsolved == 0 {
            return Ok(Exit::Done);
        }
        output::note(&format!(
            "{unsolved} of {} not solved within the limit.",
            counted(answered, "instance")
        ));
        Ok(Exit::Failed)
    }

    fn solver(&self, registry: &Registry) -> Result<Solver, Failure> {
        let kind = self.kind.as_str();
        if self.pairs.is_some() && kind != "futoshiki" {
            return Err(Failure::input("--pairs is for Futoshiki only"));
        }
        let (queens, source) = match kind {
            "queens" => (Some(self.queens()?), None),
            _ => (None, Some(self.source()?)),
        };
        let is_tour = kind == "tsp";
        let preset = self.preset.as_deref().unwrap_or(if is_tour { "eax" } else { "memetic" });
        let has_no_limit = self.evaluations.is_none() && self.seconds.is_none();
        let seconds = self.seconds.or(has_no_limit.then_some(DEFAULT_SECONDS));
        let stagnation = (is_tour && has_no_limit).then_some(TOUR_STAGNATION);
        let keys = [
            ("seed", Some(Value::Integer(self.seed))),
            ("defaults.preset", Some(preset.into())),
            ("stop.evaluations", self.evaluations.map(|budget| Value::Integer(budget as i64))),
            ("stop.seconds", seconds.map(Value::Real)),
            ("stop.stagnation", stagnation.map(Value::Integer)),
            ("problem.pairs", self.pairs.as_deref().map(Value::from)),
            ("problem.size", queens.map(|size| Value::Real(size as f64))),
            ("problem.kind", Some(kind.into())),
        ];
        let given = keys.into_iter().filter_map(|(key, value)| Some((key, value?)));
        Solver::new(given.collect(), source, registry)
    }

    fn source(&self) -> Result<Source, Failure> {
        let path = self.input.as_path();
        if path.as_os_str() == "-" {
            let text = read_all(std::io::stdin(), 0, "standard input", MOST_FILE_BYTES)?;
            return Ok(Source::new("stdin", "standard input", text));
        }
        let text = read_text(path, MOST_FILE_BYTES)?;
        Ok(Source::new(&instance_names(&[path])[0], path.display().to_string(), text))
    }

    fn queens(&self) -> Result<u64, Failure> {
        let text = self.input.to_string_lossy();
        whole_number(&text)
            .map_err(|cause| Failure::input(format!("{text:?} is no number of queens: {cause}")))
    }
}

fn line(answer: &Answer) -> String {
    match &answer.layout {
        Layout::Grid(grid) => write_line(grid),
        Layout::Queens | Layout::Tour => json_array(&answer.solution),
    }
}

fn row(answer: &Answer) -> String {
    let Answer { instance, best, evaluations, seconds, solution, .. } = answer;
    let (name, solved) = (cells([instance]), answer.is_solved());
    format!(
        "{name}{solved},{},{evaluations},{seconds:.6},\"{}\"\n",
        Number(*best),
        json_array(solution)
    )
}

/// The grid under a comment, so that what is printed reads back.
fn drawing(answer: &Answer) -> String {
    let effort =
        format!("{}, {}", counted(answer.evaluations, "evaluation"), duration(answer.seconds));
    let state = match (answer.is_solved(), answer.evaluations) {
        _ if matches!(answer.layout, Layout::Tour) => {
            format!("the shortest tour found has length {}, after {effort}", Number(answer.best))
        }
        (true, 0) => "solved by logic alone".to_owned(),
        (true, _) => format!("solved after {effort}"),
        (false, _) => format!("not solved after {effort}; * marks the conflicts of the best found"),
    };
    let marks = if answer.is_solved() { &[][..] } else { &answer.conflicts };
    let picture = match &answer.layout {
        Layout::Grid(grid) => draw(grid, marks),
        Layout::Queens if answer.solution.len() <= LARGEST_DRAWN => chessboard(answer),
        _ if answer.is_solved() => line(answer) + "\n",
        _ => {
            let queen = |(column, &attacked): (&f64, &bool)| {
                format!("{column}{}", if attacked { "*" } else { "" })
            };
            answer.solution.iter().zip(marks).map(queen).collect::<Vec<_>>().join(" ") + "\n"
        }
    };
    format!("# {}: {state}\n{picture}", answer.instance)
}

fn chessboard(answer: &Answer) -> String {
    let row = |(&column, &attacked): (&f64, &bool)| {
        let (left, right) = (column as usize, answer.solution.len() - 1 - column as usize);
        format!("{}Q{}{}", ". ".repeat(left), if attacked { "*" } else { " " }, ". ".repeat(right))
            .trim_end()
            .to_owned()
            + "\n"
    };
    answer.solution.iter().zip(&answer.conflicts).map(row).collect()
}
