//! Futoshiki files: each puzzle is handed to the reader of its format.

mod compact;
mod coordinates;
mod drawing;
mod marks;
mod unequal;

pub(super) use unequal::{is_id as is_unequal_id, write as write_line};

use super::lines::Line;
use super::{FormatError, Found, Puzzle, titles};

pub(super) fn read(lines: &[Line]) -> Result<Found, FormatError> {
    let mut found = Found::new();
    // The first line that no puzzle or title has taken. Empty ones may be rows of the next puzzle.
    let mut free = 0;
    while let Some(start) = (free..lines.len()).find(|&index| !lines[index].is_empty()) {
        let line = &lines[start];
        free = if unequal::is_id(line.trimmed()) {
            let puzzle = unequal::read(line.trimmed()).map_err(|cause| line.error(cause))?;
            found.push((line.number, puzzle));
            start + 1
        } else if marks::foreign_character(line).is_none() {
            let (first, puzzle, end) = read_block(&lines[free..], start - free)?;
            found.push((lines[free + first].number, puzzle));
            free + end
        } else {
            check_title(line)?;
            start + 1
        };
    }
    Ok(found)
}

/// Reads the puzzle whose first visible line is `lines[start]`, with its first and end indices.
fn read_block(lines: &[Line], start: usize) -> Result<(usize, Puzzle, usize), FormatError> {
    let block = &lines[start..];
    let placed = |(puzzle, used): (Puzzle, usize)| (start, puzzle, start + used);
    if coordinates::starts(block) {
        // A compact drawing may open with two lone digits as well.
        return coordinates::read(block)
            .map(placed)
            .or_else(|error| compact::read(lines, start).map_err(|_| error));
    }
    // A lone number above a drawing is its size or its name.
    let titled = match block[0].lone_number() {
        Some(_) => (1..block.len()).find(|&index| !block[index].is_empty()).unwrap_or(0),
        None => 0,
    };
    match drawing::read(&block[titled..]) {
        Ok((puzzle, used)) => Ok((start + titled, puzzle, start + titled + used)),
        Err(error) if drawing::spells_blanks(block) => Err(error),
        Err(_) => compact::read(lines, start),
    }
}

/// Refuses a line that is no part of a puzzle, unless it is a title.
fn check_title(line: &Line) -> Result<(), FormatError> {
    match marks::foreign_character(line) {
        Some(character) if !titles::is_title(line) => Err(line.error(format!(
            "this line looks like a puzzle, but `{character}` has no meaning here in a Futoshiki"
        ))),
        _ => Ok(()),
    }
}
