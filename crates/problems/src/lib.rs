//! The built-in problems: for each, its instances, fitness, moves and file formats.
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

pub mod external;
pub mod grid;

mod bbob;
mod bits;
mod dtlz;
mod queens;
mod reals;
mod sized;
mod sums;
mod tsp;
mod zdt;

#[cfg(test)]
mod testing;

use archipel_core::Error;
use archipel_core::kinds::{Kind, Source};

pub use archipel_formats as formats;
use formats::FormatError;
pub use queens::attacked_queens;
pub use sized::MOST_GENES;

/// Every problem of this crate, and the operators that belong to them.
pub const KINDS: &[Kind] = &[
    grid::SUDOKU,
    grid::FUTOSHIKI,
    queens::QUEENS,
    bits::ONE_MAX,
    bits::LEADING_ONES,
    bits::TRAP,
    bits::theory::JUMP,
    bits::theory::HIFF,
    bits::theory::LOLZ,
    bits::nk::NK,
    bits::maxsat::MAX_SAT,
    reals::SPHERE,
    reals::RASTRIGIN,
    reals::ROSENBROCK,
    reals::ACKLEY,
    reals::GRIEWANK,
    bbob::BBOB,
    tsp::TSP,
    zdt::ZDT1,
    zdt::ZDT2,
    zdt::ZDT3,
    zdt::ZDT4,
    zdt::ZDT6,
    dtlz::DTLZ1,
    dtlz::DTLZ2,
    grid::REBUILD,
];

/// Kinds that stand in for their namesakes in [`KINDS`] to open a results folder of format 1.
///
/// Its readers skipped some puzzles that are now read or refused. These find the puzzles that the
/// folder's runs were made on, under the same names.
pub const FORMAT_1_KINDS: &[Kind] =
    &[grid::FORMAT_1_SUDOKU, grid::FORMAT_1_FUTOSHIKI, tsp::FORMAT_1_TSP];

/// An error that names the file, the line and the cause.
fn in_file(source: &Source, FormatError { line, cause }: FormatError) -> Error {
    Error::new(format!("{}:{line}: {cause}", source.path)).at("instances")
}
