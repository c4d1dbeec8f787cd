//! A comparison that fits a terminal.

use crate::Comparison;
use console::{Alignment, Term, measure_text_width, pad_str, style};

use super::sentence::findings;
use super::tables::{self, Table};

const WIDTH: usize = 100;
const INDENT: &str = "  ";
const GAP: &str = "  ";

/// With more instances than this, each algorithm gets one row for them all.
const LISTED_INSTANCES: usize = 6;

/// A last column is not wrapped narrower than this, however long the names before it.
const NARROWEST_COLUMN: usize = 30;

fn width() -> usize {
    Term::stdout().size_checked().map_or(WIDTH, |(_, columns)| WIDTH.min(columns.into()))
}

/// Rows as left-aligned columns, each row a whole line with no trailing spaces.
pub fn columns(rows: &[Vec<String>]) -> String {
    let widths = widths(rows);
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths);
        let cells: Vec<_> =
            padded.map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None)).collect();
        format!("{}\n", cells.join(GAP).trim_end())
    };
    rows.iter().map(line).collect()
}

/// The tables, then the findings.
pub(super) fn blocks(comparison: &Comparison) -> Vec<String> {
    let settings = tables::settings(comparison).map(wrap_last_column);
    let results = match comparison.instances.len() {
        // The finding tells all that the table of tests would.
        ..=1 => [tables::results(comparison), None],
        2..=LISTED_INSTANCES => [tables::results(comparison), tables::tests(comparison)],
        _ => [tables::overview(comparison).map(point_to_details), None],
    };
    let tables = [settings, tables::axes(comparison)].into_iter().chain(results).flatten();
    let findings =
        findings(comparison).into_iter().map(|text| wrap(&text, width()).join("\n") + "\n");
    tables.map(table).chain(findings).collect()
}

/// Breaks text at spaces into lines of at most `width`, but never within parentheses.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut in_parentheses = false;
    let is_break = |character| {
        in_parentheses = character == '(' || (in_parentheses && character != ')');
        character == ' ' && !in_parentheses
    };
    for word in text.split(is_break) {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + 1 + measure_text_width(word) <= width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn table(table: Table) -> String {
    let mut text = format!("{}\n", style(table.title).bold());
    for (index, line) in columns(&table.rows).lines().enumerate() {
        let line = if index == 0 { style(line).dim() } else { style(line) };
        text += &format!("{INDENT}{line}\n");
    }
    text
}

fn point_to_details(table: Table) -> Table {
    Table { title: format!("{} (`compare --format markdown` lists each)", table.title), ..table }
}

/// Continues each long last cell on further rows.
fn wrap_last_column(table: Table) -> Table {
    let taken: usize =
        widths(&table.rows).iter().rev().skip(1).map(|width| width + GAP.len()).sum();
    let room = width().saturating_sub(INDENT.len() + taken).max(NARROWEST_COLUMN);
    let mut rows = Vec::new();
    for mut row in table.rows {
        for line in wrap(&row.pop().unwrap_or_default(), room) {
            rows.push(row.iter_mut().map(std::mem::take).chain([line]).collect());
        }
    }
    Table { rows, ..table }
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let width = |column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell: &String| measure_text_width(cell)).max()
    };
    (0..).map_while(width).collect()
}
