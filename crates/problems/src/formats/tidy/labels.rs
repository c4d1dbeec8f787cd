//! Tables with a column for each cell, whose headers and row labels are no part of a puzzle.

use std::collections::HashSet;
use std::ops::Range;

use super::super::lines::Line;
use super::super::sudoku::{is_cell_token, line_boxes};
use super::super::{FormatError, MAX_SIZE};
use super::{Edits, Record, records_of};

pub fn step(lines: &[Line]) -> Result<Edits, FormatError> {
    let records = records_of(lines);
    let mut edits = Edits::new();
    for table in records.chunk_by(|above, below| above.fields.len() == below.fields.len()) {
        let mut columns = None;
        for (index, record) in table.iter().enumerate() {
            let opens_table = index == 0 || !has_cells(&table[index - 1].fields[1..]);
            let counted = opens_table.then(|| counted_columns(&table[index..])).flatten();
            if let Some(labelled) = named_columns(&record.fields).or(counted) {
                columns = Some(labelled);
                edits.push((record.line, String::new()));
            } else if let Some(columns) = columns.clone().or_else(|| long_run(&record.fields))
                && columns.len() < record.fields.len()
                && has_cells(&record.fields[columns.clone()])
            {
                edits.push((record.line, record.fields[columns].join(",")));
            }
        }
    }
    Ok(edits)
}

fn is_cell(field: &str) -> bool {
    field.is_empty() || is_cell_token(field)
}

fn has_cells(fields: &[String]) -> bool {
    fields.iter().all(|field| is_cell(field)) && fields.iter().any(|field| !field.is_empty())
}

/// The first columns that are headed like `c0`, `cell_1` or `r1c1`.
fn named_columns(header: &[String]) -> Option<Range<usize>> {
    let is_numbered = |name: &&String| {
        name.starts_with(char::is_alphabetic) && name.ends_with(char::is_numeric) && name.len() < 14
    };
    let start = header.iter().position(|name| is_numbered(&name))?;
    let numbered = || header[start..].iter().take_while(is_numbered);
    // The solution may follow, under another name.
    let stem = header[start].trim_end_matches(char::is_numeric);
    let alike = numbered().take_while(|name| name.starts_with(stem)).count();
    let count = if line_boxes(alike).is_some() { alike } else { numbered().count() };
    // The boxes of a row with letters or crosses, such as `A..4`, are no names.
    let is_distinct = numbered().collect::<HashSet<_>>().len() == numbered().count();
    let starts_counting = header[start].ends_with(['0', '1']);
    (count >= 4 && is_distinct && starts_counting && !header[start].contains('.'))
        .then_some(start..start + count)
}

/// The columns under a header of `0, 1, 2, …`, unless that may be the first row of a grid.
fn counted_columns(table: &[Record]) -> Option<Range<usize>> {
    let (header, below) = table.split_first()?;
    let width = header.fields.len();
    if width < 4 || !counts(header.fields[1..].iter()) && !counts(header.fields.iter()) {
        return None;
    }
    let rows: Vec<&Record> = below.iter().take_while(|row| is_cell(&row.fields[1])).collect();
    let corner = &header.fields[0];
    if !is_cell_token(corner) {
        let is_indexed = !corner.is_empty() || counts(rows.iter().map(|row| &row.fields[0]));
        return (is_indexed && !rows.is_empty()).then_some(1..width);
    }
    let filled = rows.iter().filter(|row| has_cells(&row.fields)).count();
    let has_zeros = rows.iter().any(|row| row.fields.iter().any(|field| field == "0"));
    let is_header = width > MAX_SIZE || corner == "0" && (!has_zeros || filled % width == 0);
    (is_header && filled > 0 && counts(header.fields.iter())).then_some(0..width)
}

/// Whether the fields count up from 0 or from 1.
fn counts<'a>(fields: impl Iterator<Item = &'a String> + Clone) -> bool {
    [0_usize, 1].iter().any(|&first| {
        fields.clone().zip(first..).all(|(field, number)| field.parse() == Ok(number))
    })
}

/// The cells of a whole puzzle between a name and remarks, where no header says which they are.
fn long_run(fields: &[String]) -> Option<Range<usize>> {
    let start = fields.iter().position(|field| is_cell(field))?;
    let count = fields[start..].iter().take_while(|field| is_cell(field)).count();
    (count > MAX_SIZE && line_boxes(count).is_some()).then_some(start..start + count)
}
