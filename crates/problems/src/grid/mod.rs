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

use archipel_core::kinds::{Arguments, Domain, Kind, Parameter, Value, optional};
use archipel_core::{Error, Instance};

pub use encoding::GridProblem;
pub use generate::{Game, generate};
pub(crate) use rebuild::REBUILD;
pub use rules::cells_in_conflict;

use crate::formats::{
    FormatError, PairOrder, Puzzle, read_format_1_futoshikis, read_format_1_sudokus,
    read_futoshikis, read_sudokus, write_line,
};
use crate::in_file;

const PUZZLES: Parameter = optional("puzzles", Domain::TEXTS, "puzzles written in the study");

const PAIRS: Parameter = optional(
    "pairs",
    Domain::Other("less or greater", |value| pair_order(value).map(|_| value.clone())),
    "in a list of pairs, what the first cell is beside the second",
);

pub(crate) const SUDOKU: Kind = sudoku(|arguments| instances(arguments, read_sudokus));

pub(crate) const FUTOSHIKI: Kind = futoshiki(|arguments| {
    let order = arguments.get("pairs").and_then(pair_order);
    instances(arguments, |text| read_futoshikis(text, order))
});

pub(crate) const FORMAT_1_SUDOKU: Kind =
    sudoku(|arguments| instances(arguments, read_format_1_sudokus));

pub(crate) const FORMAT_1_FUTOSHIKI: Kind =
    futoshiki(|arguments| instances(arguments, read_format_1_futoshikis));

type Build = fn(&Arguments) -> Result<Vec<Instance>, Error>;

const fn sudoku(build: Build) -> Kind {
    const FITNESS: Parameter = Parameter::choice(
        "fitness",
        &["conflicts", "score"],
        "surplus digits, or 3n² less that, maximised",
    );
    let help = "Sudoku of any box shape, to 64 by 64; encodings rows, boxes, cells";
    Kind::problem("sudoku", help, &[Parameter::INSTANCES, PUZZLES, FITNESS], build)
}

const fn futoshiki(build: Build) -> Kind {
    const FITNESS: Parameter =
        Parameter::choice("fitness", &["conflicts"], "surplus digits plus broken inequalities");
    let help = "Futoshiki to 64 by 64; encodings rows, cells";
    Kind::problem("futoshiki", help, &[Parameter::INSTANCES, PUZZLES, PAIRS, FITNESS], build)
}

fn pair_order(value: &Value) -> Option<PairOrder> {
    match value.as_text()? {
        "less" => Some(PairOrder::Less),
        "greater" => Some(PairOrder::Greater),
        _ => None,
    }
}

fn instances(
    arguments: &Arguments,
    read: impl Fn(&str) -> Result<Vec<(usize, Puzzle)>, FormatError>,
) -> Result<Vec<Instance>, Error> {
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
