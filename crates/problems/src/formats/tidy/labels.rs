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
        let mut headed: Option<Vec<usize>> = None;
        for (index, record) in table.iter().enumerate() {
            let opens_table = index == 0 || !has_cells(&table[index - 1].fields[1..]);
            let counted = opens_table.then(|| counted_columns(&table[index..])).flatten();
            if let Some(columns) = named_columns(&table[index..]).or(counted.map(Vec::from_iter)) {
                headed = Some(columns);
                edits.push((record.line, String::new()));
            } else if let Some(columns) = headed.clone().or_else(|| long_run(&record.fields)) {
                let cells: Vec<String> =
                    columns.iter().map(|&column| record.fields[column].clone()).collect();
                let is_row_of_blanks =
                    record.fields[0].parse::<usize>().is_ok() && cells.iter().all(String::is_empty);
                if cells != record.fields && (has_cells(&cells) || is_row_of_blanks) {
                    edits.push((record.line, cells.join(",")));
                }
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

/// The puzzle's columns in the order of its cells, under a header like `c0`, `cell_1` or `r1c1`.
fn named_columns(table: &[Record]) -> Option<Vec<usize>> {
    let header = &table[0].fields;
    let is_numbered = |&column: &usize| {
        let name = &header[column];
        name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_numeric)
            && name.len() < 14
            && !name.contains('.')
    };
    let numbered: Vec<usize> = (0..header.len()).filter(is_numbered).collect();
    // The boxes of a row with letters or crosses, such as `AXX4`, are no names.
    let names: HashSet<&String> = numbered.iter().map(|&column| &header[column]).collect();
    if numbered.len() < 4 || names.len() < numbered.len() {
        return None;
    }
    let stem = |column: usize| header[column].replace(char::is_numeric, "");
    let mut groups: Vec<Vec<usize>> = numbered
        .chunk_by(|&left, &right| stem(left) == stem(right))
        .map(<[usize]>::to_vec)
        .collect();
    if groups.len() > 1 {
        groups.retain(|group| line_boxes(group.len()).is_some());
    }
    // The solution may have columns too, under another name and without blanks.
    let has_blanks = |group: &&Vec<usize>| {
        let is_blank = |field: &str| matches!(field, "" | "0" | "." | "-1");
        table.get(1).is_some_and(|row| group.iter().any(|&column| is_blank(&row.fields[column])))
    };
    let Some(mut columns) = groups.iter().find(has_blanks).or(groups.first()).cloned() else {
        // Names such as `A1` to `I9` do not say whether the letter is a row.
        return line_boxes(numbered.len()).filter(|_| numbered.len() > MAX_SIZE).map(|_| numbered);
    };
    let numbers = |&column: &usize| -> Vec<usize> {
        let pieces = header[column].split(|character: char| !character.is_ascii_digit());
        pieces.filter_map(|piece| piece.parse().ok()).collect()
    };
    if numbers(&columns[0]).len() == 1 || header[columns[0]].starts_with(['r', 'R']) {
        columns.sort_by_key(numbers);
    }
    Some(columns)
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
fn long_run(fields: &[String]) -> Option<Vec<usize>> {
    let start = fields.iter().position(|field| is_cell(field))?;
    let count = fields[start..].iter().take_while(|field| is_cell(field)).count();
    (count > MAX_SIZE && line_boxes(count).is_some()).then(|| (start..start + count).collect())
}
