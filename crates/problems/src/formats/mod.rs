//! Reading and writing the files that people keep Sudoku, Futoshiki and TSP instances in.
//!
//! Formats are told apart by content. The readers never guess and never skip a puzzle: what they
//! cannot read in exactly one way is a [`FormatError`]. They check the form alone, so a puzzle
//! that they return may still have no solution.

mod encoding;
mod error;
mod futoshiki;
mod lines;
mod print;
mod puzzle;
mod sudoku;
#[cfg(test)]
mod tests;
mod titles;
mod tsplib;

pub use encoding::decode;
pub use error::FormatError;
pub use print::{draw, write_line};
pub use puzzle::{MAX_SIZE, Puzzle};
pub(crate) use puzzle::{checked_size, customary_boxes};
pub use tsplib::{Tsplib, read_tsplib};

use lines::Line;

/// Puzzles, each with the line where it starts.
type Found = Vec<(usize, Puzzle)>;

struct Game {
    name: &'static str,
    read: fn(&[Line]) -> Result<Found, FormatError>,
}

const SUDOKU: Game = Game { name: "Sudoku", read: sudoku::read };
const FUTOSHIKI: Game = Game { name: "Futoshiki", read: futoshiki::read };

/// Reads every Sudoku of a text, each with the line where it starts.
///
/// # Errors
///
/// The text holds no puzzle, a damaged or ambiguous one, or another game.
pub fn read_sudokus(text: &str) -> Result<Vec<(usize, Puzzle)>, FormatError> {
    read(text, &SUDOKU, &FUTOSHIKI)
}

/// Reads every Futoshiki of a text, each with the line where it starts.
///
/// # Errors
///
/// The text holds no puzzle, a damaged or ambiguous one, or another game.
pub fn read_futoshikis(text: &str) -> Result<Vec<(usize, Puzzle)>, FormatError> {
    read(text, &FUTOSHIKI, &SUDOKU)
}

fn read(text: &str, game: &Game, other: &Game) -> Result<Found, FormatError> {
    let lines = lines::split(text);
    let error = match (game.read)(&lines) {
        Ok(found) if !found.is_empty() => return Ok(found),
        Ok(_) => FormatError::new(1, format!("no {} found", game.name)),
        Err(error) => error,
    };
    // Naming the mix-up helps more than the first symptom of it.
    Err(match (other.read)(&lines).as_deref() {
        Ok([(line, _), ..]) => {
            FormatError::new(*line, format!("this is a {}, not a {}", other.name, game.name))
        }
        _ => error,
    })
}
