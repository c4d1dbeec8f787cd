//! Rewrites what spreadsheets, scripts and people make of a puzzle into the plain forms.
//!
//! Each step replaces whole lines and leaves the rest alone, so line numbers stay true.

pub(super) mod bars;
pub(super) mod blanks;
pub(super) mod empty_fields;
pub(super) mod floats;
pub(super) mod labels;
pub(super) mod records;

use super::FormatError;
use super::lines::Line;
use super::table::Table;

/// New texts for some of the lines, each with its line's number.
pub(super) type Edits = Vec<(usize, String)>;

pub(super) type Step = fn(&[Line]) -> Result<Edits, FormatError>;

/// The text of each line after all the steps.
pub(super) fn apply(steps: &[Step], lines: &[Line]) -> Result<Vec<String>, FormatError> {
    let mut texts: Vec<String> = lines.iter().map(|line| line.whole.to_owned()).collect();
    for step in steps {
        for (number, text) in step(&Line::all(&texts))? {
            texts[number - 1] = text;
        }
    }
    Ok(texts)
}

/// A line of a CSV file.
struct Record {
    line: usize,
    fields: Vec<String>,
}

/// Every line that has more than spaces and a comment.
fn records_of(lines: &[Line]) -> Vec<Record> {
    let mut table = Table::of(lines);
    let written = lines.iter().filter(|line| !line.text.trim_matches(' ').is_empty());
    written
        .filter(|line| !line.is_comment)
        .map(|line| Record { line: line.number, fields: table.fields(line.text) })
        .collect()
}
