//! Cells that a data frame wrote as floats: `4.0` for 4, and `NaN` for an empty field.

use super::super::lines::{Line, split_digits};
use super::super::table::{Table, is_missing};
use super::super::{FormatError, MAX_SIZE};
use super::Edits;

pub fn step(lines: &[Line]) -> Result<Edits, FormatError> {
    let mut table = Table::of(lines);
    let mut edits = Edits::new();
    for line in lines.iter().filter(|line| !line.is_empty()) {
        let (mut fields, mut delimiter) = (table.fields(line.text), table.delimiter);
        if fields.len() == 1 {
            fields = fields[0].split_whitespace().map(str::to_owned).collect();
            delimiter = ',';
        }
        // Three fields such as `1.0` may be the boxes of a row.
        if fields.len() < 4 {
            continue;
        }
        let cells: Option<Vec<String>> = fields.iter().map(|field| plain_cell(field)).collect();
        if let Some(cells) = cells.filter(|cells| *cells != fields) {
            edits.push((line.number, cells.join(&delimiter.to_string())));
        }
    }
    Ok(edits)
}

fn plain_cell(field: &str) -> Option<String> {
    if is_missing(field) {
        return Some(String::new());
    }
    let number = field.trim_matches(['[', ']']);
    if number.chars().count() <= 2 {
        return Some(field.to_owned());
    }
    let value: f64 = number.replace(',', ".").parse().ok()?;
    // `.30` and `003` are three cells.
    let (whole, rest) = split_digits(number.trim_start_matches('-'));
    let is_float = rest.len() > 1 && (whole.len() == 1 || whole.starts_with(|first| first != '0'));
    let is_cell = value.fract() == 0.0 && (-1.0..=MAX_SIZE as f64).contains(&value);
    (is_float && is_cell).then(|| value.to_string())
}
