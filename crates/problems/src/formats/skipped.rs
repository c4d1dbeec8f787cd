//! A second look at the lines that were skipped as titles, in the light of their neighbours.
//!
//! A record that has lost its puzzle reads like a title when it is taken alone.

use std::collections::BTreeSet;

use super::error::quote;
use super::lines::{Line, SPREADSHEET_ERRORS, split_digits};
use super::sudoku::is_cell_character;
use super::table::{Table, is_missing};
use super::tidy::records::puzzle_in;
use super::{FormatError, Reading, titles};

/// What the header of a column of puzzles tends to contain.
const HEADINGS: [&str; 9] =
    ["puzzle", "quiz", "sudoku", "futoshiki", "grid", "board", "question", "problem", "game"];

/// Refuses a title that was meant as a puzzle, or as a row of one.
pub(super) fn check(lines: &[Line], reading: &Reading) -> Result<(), FormatError> {
    let mut table = Table::of(lines);
    let starts_puzzle = |line: &&Line| {
        reading.puzzles.binary_search_by_key(&line.number, |(number, _)| *number).is_ok()
    };
    let is_title = |line: &Line| reading.titles.binary_search(&line.number).is_ok();
    let is_between = |line: &Line| is_title(line) || (line.is_empty() && !starts_puzzle(&line));
    let mut headers = Vec::new();
    for stretch in lines.chunk_by(|above, below| is_between(above) == is_between(below)) {
        let skipped: Vec<&Line> = stretch.iter().filter(|line| is_title(line)).collect();
        if skipped.is_empty() {
            continue;
        }
        let (first, last) = (stretch[0].number, stretch[stretch.len() - 1].number);
        let above = first.checked_sub(2).map(|index| &lines[index]);
        let [above, below] = [above, lines.get(last)]
            .map(|line| Neighbour::of(line.filter(starts_puzzle)?, &mut table));
        // Whether the table of puzzles has begun and not yet ended.
        let mut is_in_table = above.is_some();
        for line in stretch {
            if !is_title(line) {
                is_in_table &= !line.whole.trim().is_empty();
                continue;
            }
            let fields = table.fields(line.whole);
            check_alone(line, &table.fields(line.text)).map_err(|cause| line.error(cause))?;
            let Some(neighbour) =
                [&above, &below].into_iter().flatten().find(|near| near.fits(&fields))
            else {
                continue;
            };
            if !is_in_table && !neighbour.has_remains(&fields) {
                is_in_table = neighbour.is_headed_by(&fields);
                headers.push(fields);
            } else if !headers.contains(&fields) && neighbour.is_like(&fields, line) {
                return Err(line.error(format!(
                    "this line looks like the record on line {}, but holds no puzzle; \
                     if it is a title, start it with #",
                    neighbour.line
                )));
            }
        }
        check_rows(&skipped)?;
    }
    Ok(())
}

/// Refuses what is left of a puzzle wherever it stands.
fn check_alone(line: &Line, fields: &[String]) -> Result<(), String> {
    check_numbers(line, fields)?;
    let mut runs = line.text.split(|character| !is_cell_character(character));
    match runs.find(|run| is_like_whole_puzzle(run)) {
        Some(run) => Err(format!(
            "{} looks like a puzzle; give it a line or a column of its own, or start this line with #",
            quote(run)
        )),
        None => Ok(()),
    }
}

/// The error, or its true cause if a spreadsheet has mangled its line.
pub(super) fn blame_spreadsheet(error: FormatError, lines: &[Line]) -> FormatError {
    let Some(line) = lines.get(error.line - 1) else { return error };
    // An error such as `#NUM!` may stand for one cell as well as for a puzzle.
    if line.text.contains('#') {
        return error;
    }
    let checked = check_numbers(line, &Table::of(lines).fields(line.text));
    checked.err().map_or(error, |cause| line.error(cause))
}

fn check_numbers(line: &Line, fields: &[String]) -> Result<(), String> {
    let words = || fields.iter().map(String::as_str).chain(line.fields());
    if let Some(word) = words().find(|word| is_mangled_number(word)) {
        return Err(format!(
            "a spreadsheet has turned a puzzle into {}; export its column as text",
            quote(word)
        ));
    }
    Ok(())
}

/// Such as `5.2E+80` or `#NUM!`.
fn is_mangled_number(word: &str) -> bool {
    let is_huge = word.split_once(['e', 'E']).is_some_and(|(digits, exponent)| {
        digits.replace(',', ".").parse::<f64>().is_ok()
            && matches!(exponent.strip_prefix('+').map(split_digits), Some((power, "")) if power.len() >= 2 && !power.starts_with('0'))
    });
    is_huge || SPREADSHEET_ERRORS.contains(&word)
}

fn is_like_whole_puzzle(run: &str) -> bool {
    let givens: Vec<u32> =
        run.chars().filter_map(|cell| cell.to_digit(10)).filter(|&digit| digit > 0).collect();
    let cells = run.chars().count();
    givens.len() >= 4 && (cells >= 30 || (cells == 16 && givens.iter().all(|&digit| digit <= 4)))
}

/// Refuses a grid whose blanks are unknown or mixed, and whose rows have too few digits to show it.
fn check_rows(skipped: &[&Line]) -> Result<(), FormatError> {
    let length = |line: &Line| line.trimmed().chars().count();
    let are_rows = |above: &&Line, below: &&Line| {
        length(above) == length(below) && above.number + 2 >= below.number
    };
    for rows in skipped.chunk_by(are_rows).filter(|rows| rows.len() >= 4) {
        let numbered = rows.iter().filter(|row| row.text.contains(char::is_numeric)).count();
        if numbered >= 2
            && let Some(fault) = fault_of_blanks(rows)
        {
            return Err(rows[0].error(format!("these lines look like a grid, but {fault}")));
        }
    }
    Ok(())
}

/// What keeps these lines from being read as the rows of a grid, unless they are just text.
fn fault_of_blanks(rows: &[&Line]) -> Option<String> {
    let cells_of = |row: &&Line| -> Vec<char> {
        row.fields().flat_map(str::chars).filter(|&character| character != '|').collect()
    };
    let grid: Vec<Vec<char>> = rows.iter().map(cells_of).collect();
    let others = grid.iter().flatten().copied().filter(|cell| !cell.is_numeric());
    let blanks = Vec::from_iter(others.collect::<BTreeSet<char>>());
    let could_be_blank = |cell: &char| !cell.is_alphabetic() || cell.eq_ignore_ascii_case(&'x');
    // Several grids may follow one another.
    let is_square = grid.iter().all(|row| row.len() >= 4 && grid.len().is_multiple_of(row.len()));
    match blanks[..] {
        [blank] => Some(format!("`{blank}` is no blank; write `.` instead")),
        [first, second, ..] if is_square && blanks.iter().all(could_be_blank) => {
            Some(format!("they mix `{first}` and `{second}`; write `.` for every blank"))
        }
        _ => None,
    }
}

/// A line next to the titles that holds a whole puzzle.
struct Neighbour {
    line: usize,
    columns: usize,
    /// The puzzle's.
    column: usize,
    /// How many words the puzzle's field has, as a name may stand before it.
    words: usize,
    has_space_after_delimiter: bool,
    delimiter: char,
}

impl Neighbour {
    fn of(line: &Line, table: &mut Table) -> Option<Self> {
        let mut fields = table.fields(line.whole);
        if !fields.iter().any(|field| puzzle_in(field).is_some()) {
            // The commas of an Unequal id divide no columns.
            fields = vec![line.trimmed().to_owned()];
        }
        let column = fields.iter().position(|field| puzzle_in(field).is_some())?;
        Some(Self {
            line: line.number,
            columns: fields.len(),
            column,
            words: fields[column].split_whitespace().count(),
            has_space_after_delimiter: line.whole.contains(&format!("{} ", table.delimiter)),
            delimiter: table.delimiter,
        })
    }

    fn fits(&self, fields: &[String]) -> bool {
        fields.len() == self.columns
    }

    fn is_headed_by(&self, fields: &[String]) -> bool {
        let name = fields[self.column].to_lowercase();
        HEADINGS.iter().any(|heading| name.contains(heading))
            && !name.contains(char::is_numeric)
            && fields.iter().skip(1).any(|field| !field.is_empty())
    }

    /// Whether the puzzle's place holds a stump of one, or the mark of a missing value.
    fn has_remains(&self, fields: &[String]) -> bool {
        let field = &fields[self.column];
        let words: Vec<&str> = field.split_whitespace().collect();
        let is_stump = |word: &&str| {
            word.len() >= 5 && word.chars().all(is_cell_character) && !titles::is_date_or_size(word)
        };
        (!field.is_empty() && is_missing(field))
            || field.eq_ignore_ascii_case("inf")
            || (words.len() == self.words && words.iter().any(is_stump))
    }

    /// Whether a line within the table is one of its records, and not a title or a second header.
    fn is_like(&self, fields: &[String], line: &Line) -> bool {
        let is_padded_title = self.column == 0 && fields[1..].iter().all(String::is_empty);
        let is_prose = line.whole.contains(&format!("{} ", self.delimiter))
            && !self.has_space_after_delimiter
            && !line.whole.contains('"');
        self.has_remains(fields) || !(is_padded_title || is_prose || self.is_headed_by(fields))
    }
}
