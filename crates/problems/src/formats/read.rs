//! The steps from a text to its puzzles, and the choice of the most helpful refusal.

use super::futoshiki::pairs::{self, PairOrder};
use super::lines::{self, Line};
use super::tidy::{self, bars, blanks, empty_fields, floats, labels, records};
use super::{FormatError, Found, Reading, encoding, futoshiki, skipped, sudoku};

struct Game {
    name: &'static str,
    tidy: &'static [tidy::Step],
    read: fn(&[Line]) -> Result<Reading, FormatError>,
    has_known_form: fn(&[Line]) -> bool,
}

const SUDOKU: Game = Game {
    name: "Sudoku",
    tidy: &[
        records::step,
        floats::step,
        labels::step,
        empty_fields::step,
        bars::step,
        blanks::step,
    ],
    read: sudoku::read,
    has_known_form: sudoku::has_known_form,
};

const FUTOSHIKI: Game = Game {
    name: "Futoshiki",
    tidy: &[records::step, floats::step, blanks::step],
    read: |lines| {
        let reading = futoshiki::read(lines)?;
        futoshiki::check_blanks(lines, &reading.puzzles)?;
        Ok(reading)
    },
    has_known_form: futoshiki::has_known_form,
};

/// Reads every Sudoku of a text, each with the line where it starts.
///
/// # Errors
///
/// The text holds no puzzle, a damaged or ambiguous one, or another game.
pub fn read_sudokus(text: &str) -> Result<Found, FormatError> {
    let lines = lines::split(text);
    SUDOKU.puzzles(&lines).map_err(|error| match pairs::has_pairs(&lines) {
        true => FormatError::new(error.line, "this is a Futoshiki, not a Sudoku"),
        false => SUDOKU.or_mix_up(error, &FUTOSHIKI, &lines),
    })
}

/// Reads every Futoshiki of a text, each with the line where it starts.
///
/// # Errors
///
/// The text holds no puzzle, a damaged or ambiguous one, or another game; or it has lists of
/// pairs, and `order` does not say how to read them.
pub fn read_futoshikis(text: &str, order: Option<PairOrder>) -> Result<Found, FormatError> {
    let lines = lines::split(text);
    if !pairs::has_pairs(&lines) {
        let found = FUTOSHIKI.puzzles(&lines);
        return found.map_err(|error| FUTOSHIKI.or_mix_up(error, &SUDOKU, &lines));
    }
    match pairs::read(&lines, order) {
        Ok(none) if none.is_empty() => FUTOSHIKI.puzzles(&lines),
        listed => listed.map_err(|error| encoding::blame_stray_bytes(error, &lines)),
    }
}

/// The Sudokus that a results folder of format 1 ran, rightly or not.
pub(crate) fn read_format_1_sudokus(text: &str) -> Result<Found, FormatError> {
    Ok(sudoku::read(&lines::split(text))?.puzzles)
}

/// The Futoshikis that a results folder of format 1 ran, rightly or not.
pub(crate) fn read_format_1_futoshikis(text: &str) -> Result<Found, FormatError> {
    Ok(futoshiki::read(&lines::split(text))?.puzzles)
}

impl Game {
    fn puzzles(&self, lines: &[Line]) -> Result<Found, FormatError> {
        encoding::check_cells(lines)?;
        let texts = tidy::apply(self.tidy, lines)?;
        let plain = Line::all(&texts);
        let reading = (self.read)(&plain).map_err(|error| match (self.has_known_form)(&plain) {
            true => skipped::blame_spreadsheet(encoding::blame_stray_bytes(error, lines), lines),
            false => FormatError::unknown_form(error.line, self.name),
        })?;
        skipped::check(lines, &reading)?;
        if reading.puzzles.is_empty() {
            return Err(FormatError::unknown_form(1, self.name));
        }
        Ok(reading.puzzles)
    }

    /// Naming a mix-up helps more than the first symptom of it.
    fn or_mix_up(&self, error: FormatError, other: &Self, lines: &[Line]) -> FormatError {
        match other.puzzles(lines).as_deref() {
            Ok([(line, _), ..]) => {
                FormatError::new(*line, format!("this is a {}, not a {}", other.name, self.name))
            }
            _ => error,
        }
    }
}
