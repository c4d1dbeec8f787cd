//! Puzzles on one line among other things: in a record of a CSV file, after a name or in a link.

use super::super::lines::Line;
use super::super::sudoku::{is_cell_character, is_solo_id, line_boxes};
use super::super::table::Table;
use super::super::{FormatError, futoshiki, titles};
use super::Edits;
use super::blanks::BLANKS;

/// The cells of the smallest Sudoku, and the characters of a short game id.
const FEWEST_CELLS: usize = 16;
const SHORTEST_ID: usize = 10;

pub fn step(lines: &[Line]) -> Result<Edits, FormatError> {
    let mut table = Table::of(lines);
    let plain = |line: &Line| Some((line.number, plain_record(line, &mut table)?));
    Ok(lines.iter().filter_map(plain).collect())
}

/// The record with nothing but its puzzles, if anything else in it would hide them.
fn plain_record(line: &Line, table: &mut Table) -> Option<String> {
    if is_id(line.trimmed()) && !line.text.contains('"') {
        return None;
    }
    let shown = table.fields(line.text);
    let has_comment = line.text.len() < line.whole.len();
    let reads_past_mark = has_comment && shown.iter().all(|field| puzzle_in(field).is_none());
    let fields = if reads_past_mark { with_mark_as_text(line, table)? } else { shown };
    let puzzles: Vec<Option<String>> = fields.iter().map(|field| puzzle_in(field)).collect();
    let mut found = puzzles.iter().flatten();
    let first = found.next()?;
    if is_id(first) {
        // Two ids on a line are left for the reader to refuse.
        return found.next().is_none().then(|| first.clone());
    }
    let is_hidden = reads_past_mark
        || (table.delimiter == '|' && fields.len() > 1)
        || !line.fields().any(|word| word == first);
    // The columns stay, as a solution must not stand in for a puzzle that is missing from its own.
    let columns = puzzles.iter().map(|puzzle| puzzle.as_deref().unwrap_or_default());
    is_hidden.then(|| columns.collect::<Vec<_>>().join(","))
}

/// The fields of a line whose `#` belongs to a name, as in `Daily #12`, and opens no comment.
fn with_mark_as_text(line: &Line, table: &mut Table) -> Option<Vec<String>> {
    let fields = table.fields(line.whole);
    let rest = &line.whole[line.text.len()..];
    let is_quoted = line.text.matches('"').count() % 2 == 1;
    let is_in_record = fields.len() > 1 && fields[1..].iter().any(|field| plain(field).is_some());
    let is_number_sign =
        rest.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_text = if line.is_comment {
        is_quoted && is_in_record
    } else {
        line.text.contains(char::is_alphabetic) && (is_in_record || is_number_sign)
    };
    is_text.then_some(fields)
}

/// The puzzle that a field holds, alone or as its only puzzle among words.
pub fn puzzle_in(field: &str) -> Option<String> {
    plain(field).or_else(|| {
        let mut puzzles = field.split_whitespace().filter_map(plain);
        puzzles.next().filter(|_| puzzles.next().is_none())
    })
}

/// A word as cells with dots for blanks, or as a game id, if it is a puzzle or a link to one.
fn plain(word: &str) -> Option<String> {
    if word.len() < SHORTEST_ID {
        return None;
    }
    if word.contains("://") && !word.contains(' ') {
        let link = percent_encoding::percent_decode_str(word).decode_utf8_lossy();
        // A number of 16 digits in a link is more often the number of a page.
        let is_whole = |piece: &String| {
            is_id(piece) || (piece.len() > FEWEST_CELLS && line_boxes(piece.len()).is_some())
        };
        return link.split(['/', '?', '&', '=', '#']).filter_map(plain).find(is_whole);
    }
    if is_id(word) {
        return Some(word.to_owned());
    }
    // Either mark makes a spreadsheet keep a long number as text.
    let cells = word.trim_start_matches(['\'', '=']).trim_matches(['"', '\'']);
    let is_cell = |character| is_cell_character(character) || BLANKS.contains(&character);
    let numbers = cells.split(|character: char| !character.is_ascii_digit());
    let has_scattered_digits = numbers.filter(|number| !number.is_empty()).count() >= 2;
    let is_puzzle = cells.chars().count() >= FEWEST_CELLS
        && cells.chars().all(is_cell)
        && (has_scattered_digits || !cells.contains(BLANKS))
        && !titles::is_date_or_size(cells);
    is_puzzle.then(|| cells.replace(BLANKS, "."))
}

fn is_id(text: &str) -> bool {
    (is_solo_id(text) || futoshiki::is_unequal_id(text)) && !titles::is_date_or_size(text)
}
