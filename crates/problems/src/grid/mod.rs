//! Sudoku and Futoshiki: Latin squares with boxes, or with inequalities.
//!
//! Inside this module digits count from 0; only a [`Puzzle`] and a solution count from 1.

mod board;
mod counting;
mod encoding;
mod generate;
mod kernel;
mod logic;
mod moves;
mod rebuild;
mod rules;

use archipel_core::kinds::{Arguments, Domain, Fallback, Kind, Parameter, Specification};
use archipel_core::{Error, Instance};

pub use encoding::GridProblem;
pub use generate::{Game, generate};
pub(crate) use rebuild::REBUILD;
pub use rules::cells_in_conflict;

use crate::formats::{FormatError, Puzzle, read_futoshikis, read_sudokus, write_line};
use crate::in_file;

const PUZZLES: Parameter = Specification::parameter(
    "puzzles",
    Domain::TEXTS,
    Fallback::Absent,
    "puzzles written in the study",
);

pub(crate) const SUDOKU: Kind = Kind::problem(
    "sudoku",
    "Sudoku of any box shape, to 64 by 64; encodings rows, boxes, cells",
    &[
        Parameter::INSTANCES,
        PUZZLES,
        Parameter::choice(
            "fitness",
            &["conflicts", "score"],
            "surplus digits, or 3n² less that, maximised",
        ),
    ],
    |arguments| instances(arguments, read_sudokus),
);

pub(crate) const FUTOSHIKI: Kind = Kind::problem(
    "futoshiki",
    "Futoshiki to 64 by 64; encodings rows, cells",
    &[
        Parameter::INSTANCES,
        PUZZLES,
        Parameter::choice("fitness", &["conflicts"], "surplus digits plus broken inequalities"),
    ],
    |arguments| instances(arguments, read_futoshikis),
);

type Reader = fn(&str) -> Result<Vec<(usize, Puzzle)>, FormatError>;

fn instances(arguments: &Arguments, read: Reader) -> Result<Vec<Instance>, Error> {
    let scored = arguments.word("fitness") == "score";
    let problems = |text: &str| -> Result<Vec<GridProblem>, FormatError> {
        let build = |(line, puzzle)| {
            GridProblem::new(puzzle, scored).map_err(|cause| FormatError { line, cause })
        };
        read(text)?.into_iter().map(build).collect()
    };
    let instance =
        |name, problem: GridProblem| Instance::new(name, write_line(problem.puzzle()), problem);

    let mut instances = Vec::new();
    for source in arguments.sources() {
        let found = problems(&source.text).map_err(|error| in_file(source, error))?;
        let several = found.len() > 1;
        for (problem, number) in found.into_iter().zip(1..) {
            let name =
                if several { format!("{}#{number}", source.name) } else { source.name.clone() };
            instances.push(instance(name, problem));
        }
    }
    let from_files = instances.len();
    for (text, entry) in
        arguments.get("puzzles").map_or(&[][..], |texts| texts.items()).iter().zip(1..)
    {
        let found = problems(text.as_text().unwrap_or_default()).map_err(
            |FormatError { line, cause }| {
                Error::new(format!("entry {entry} of `puzzles`, line {line}: {cause}"))
                    .at("puzzles")
            },
        )?;
        for problem in found {
            instances
                .push(instance(format!("puzzle#{}", instances.len() - from_files + 1), problem));
        }
    }
    if instances.is_empty() {
        return Err(Error::new("there is no puzzle: give `instances` (files) or `puzzles` (text)"));
    }
    Ok(instances)
}

#[cfg(test)]
mod tests;
