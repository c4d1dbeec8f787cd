//! The lines of a table of coordinates as fields, and the fields as numbers.

use super::super::FormatError;
use super::super::error::quote;
use super::super::lines::{DELIMITERS, Line};
use super::super::table::Table;

/// Far beyond any map, and far below where a square overflows.
const MAX_MAGNITUDE: f64 = 1e100;

pub(super) struct Record<'a> {
    pub line: &'a Line<'a>,
    /// Without empty ones at the end.
    pub fields: Vec<String>,
}

impl Record<'_> {
    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }

    /// How many of its fields are numbers.
    pub fn numbers(&self) -> usize {
        count_numbers(&self.fields)
    }

    /// How many columns it has, with the empty ones.
    pub fn written_columns(&self) -> usize {
        let padding =
            self.line.whole.trim_end().rsplit(DELIMITERS).take_while(|field| field.is_empty());
        self.fields.len() + padding.count()
    }

    /// Whether it is laid out in columns up to this one, as a city is and prose is not.
    pub fn has_column(&self, column: usize) -> bool {
        self.line.whole.split(DELIMITERS).count() > column && !self.line.whole.contains(", ")
    }

    pub fn coordinate(&self, column: usize) -> Result<f64, FormatError> {
        let field = self.field(column);
        let cause = match number(field) {
            Some(number) if number.abs() <= MAX_MAGNITUDE => return Ok(number),
            _ if field.is_empty() => "this city lacks a coordinate".to_owned(),
            _ => {
                format!("a coordinate is a number within ±{MAX_MAGNITUDE:e}, not {}", quote(field))
            }
        };
        Err(self.line.error(format!("{cause}; if the line is a title, start it with #")))
    }
}

/// A record for each line that says anything.
pub(super) fn records<'a>(lines: &'a [Line]) -> Vec<Record<'a>> {
    let mut table = Table::of(lines);
    let written = || lines.iter().filter(|line| !line.is_empty() || line.whole.starts_with("\"#"));
    let is_delimited = written().any(|line| count_numbers(&table.fields(bare(line.text))) >= 2);
    let record = |line: &'a Line| {
        let text = bare(line.text);
        let mut fields = table.fields(text);
        if !is_delimited || is_spaced_numbers(text) {
            fields = spaced_fields(text);
        } else if count_numbers(&fields) < 2 {
            // A `#` in a name, as in `Stop #3`, opens no comment.
            fields = table.fields(line.whole);
        }
        fields.truncate(
            fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1),
        );
        Record { line, fields }
    };
    written().map(record).collect()
}

/// A line without the brackets of a point, as in `(3, 4),`. In `3,(4)` they may mean −4.
fn bare(text: &str) -> &str {
    let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']', ',']);
    let is_point =
        text.trim_start().starts_with(['(', '[']) && !inner.contains(['(', '[', ')', ']']);
    if is_point { inner } else { text }
}

/// Whether a line is numbers with spaces between them, whatever divides the other lines.
fn is_spaced_numbers(text: &str) -> bool {
    text.trim().contains(' ') && text.split_whitespace().all(|word| word.parse::<f64>().is_ok())
}

/// The words of a line, with a name of several words as one field.
fn spaced_fields(text: &str) -> Vec<String> {
    let words: Vec<&str> = text.split_whitespace().map(|word| word.trim_matches('"')).collect();
    match &words[..] {
        [name @ .., x, y] if name.len() > 1 && number(name[0]).is_none() && number(y).is_some() => {
            vec![name.join(" "), (*x).to_owned(), (*y).to_owned()]
        }
        _ => words.into_iter().map(str::to_owned).collect(),
    }
}

/// A number with a decimal point or a decimal comma.
pub(super) fn number(field: &str) -> Option<f64> {
    let text = field.replace(',', ".").replace('−', "-");
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn count_numbers(fields: &[String]) -> usize {
    fields.iter().filter(|field| number(field).is_some()).count()
}

/// Refuses numbers such as `1,200` where the table does not show that theirs is a decimal mark.
pub(super) fn check_decimal_marks(rows: &[Record], columns: [usize; 2]) -> Result<(), FormatError> {
    let with = |mark: char| {
        let fields =
            rows.iter().flat_map(move |row| columns.map(|column| (row, row.field(column))));
        fields.filter(move |(_, field)| field.contains(mark) && number(field).is_some())
    };
    let may_be_thousands = |(_, field): &(&Record, &str)| {
        let (whole, rest) =
            field.trim_start_matches('-').split_once([',', '.']).unwrap_or_default();
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    };
    let doubtful = match with(',').next() {
        None => None,
        Some(_) if with('.').next().is_some() => with(',').chain(with('.')).find(may_be_thousands),
        // Where semicolons divide the fields, commas are decimal.
        Some((row, _)) if row.line.text.contains(';') => None,
        first => first.filter(|_| with(',').all(|field| may_be_thousands(&field))),
    };
    doubtful.map_or(Ok(()), |(row, field)| {
        Err(row.line.error(format!(
            "the mark in {} may be decimal or stand after the thousands; write plain numbers, \
             with a point before the decimals",
            quote(field)
        )))
    })
}
