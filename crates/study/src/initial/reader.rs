//! A file of solutions: one a line, or a CSV with a `solution` column.

use std::collections::BTreeMap;

use archipel_core::solution::json_array;
use serde_json::Value as Json;

/// A line's number, from 1, and what is wrong there.
type LineError = (usize, String);

#[derive(Debug, PartialEq)]
pub(super) struct Row {
    pub line: usize,
    /// Its cell of the `instance` column, if the file has one.
    pub instance: Option<String>,
    /// As JSON, in the one spelling that equal solutions share.
    pub solution: String,
}

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// The file's members, of which there is at least one.
pub(super) fn rows(text: &str) -> Result<Vec<Row>, LineError> {
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| has_content(line)).collect();
    // Any lines above a header are its titles.
    let mut above_members = lines.iter().take_while(|(_, line)| solution_of_line(line).is_none());
    let rows = match above_members.position(|(_, line)| Header::of(line).is_some()) {
        Some(index) => table_rows(lines[index].1, &lines[index + 1..]),
        None => plain_rows(&lines),
    }?;
    if rows.is_empty() {
        return Err((1, "the file has no member".into()));
    }
    Ok(rows)
}

fn has_content(line: &str) -> bool {
    let is_filler =
        |letter: char| letter.is_whitespace() || letter == '"' || SEPARATORS.contains(&letter);
    let line = line.trim_matches(is_filler);
    !line.is_empty() && !line.starts_with('#')
}

fn plain_rows(lines: &[(usize, &str)]) -> Result<Vec<Row>, LineError> {
    let row = |&(line, text): &(usize, &str)| {
        let solution = solution_of_line(text).ok_or_else(|| (line, no_solution(text)))?;
        Ok(Row { line, instance: None, solution })
    };
    lines.iter().map(row).collect()
}

fn table_rows(header: &str, lines: &[(usize, &str)]) -> Result<Vec<Row>, LineError> {
    let Some(header) = Header::of(header).filter(|header| header.columns > 1) else {
        return plain_rows(lines);
    };
    let row = |&(line, text): &(usize, &str)| {
        let cells = cells(text, header.separator);
        let cell = match cells.get(header.solution..) {
            // In the last column, a list may stand without quotes.
            Some(rest) if header.solution + 1 == header.columns => {
                rest.join(&header.separator.to_string())
            }
            _ if cells.len() > header.columns => {
                return Err((line, "this row has more cells than the header".into()));
            }
            _ => cells.get(header.solution).cloned().unwrap_or_default(),
        };
        let solution = solution(&cell).ok_or_else(|| (line, no_solution(&cell)))?;
        let instance = header.instance.map(|column| cells.get(column).cloned().unwrap_or_default());
        match instance.as_deref() {
            Some("") => Err((line, "this row names no `instance`".into())),
            Some(name) if name.contains(char::REPLACEMENT_CHARACTER) => {
                Err((line, no_solution(name)))
            }
            _ => Ok(Row { line, instance, solution }),
        }
    };
    lines.iter().map(row).collect()
}

struct Header {
    separator: char,
    columns: usize,
    solution: usize,
    instance: Option<usize>,
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let names = cells(line, separator);
            let column = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
            let (solution, instance) = (column("solution")?, column("instance"));
            Some(Self { separator, columns: names.len(), solution, instance })
        })
    }
}

/// A line's cells, without the empty ones at its end.
fn cells(line: &str, separator: char) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(separator as u8).trim(csv::Trim::All);
    let record =
        builder.from_reader(line.as_bytes()).records().flatten().next().unwrap_or_default();
    let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// A line that holds one solution, as typed or as a spreadsheet saves it.
fn solution_of_line(line: &str) -> Option<String> {
    let line = line.trim().trim_matches(SEPARATORS);
    let of_cells = |separator| match &cells(line, separator)[..] {
        [only] => solution(only),
        // One number a cell, so that the decimal commas of `0,5;1,5` are refused and not misread.
        several => numbers(several.iter().map(String::as_str)),
    };
    solution(line).or_else(|| SEPARATORS.into_iter().find_map(of_cells))
}

/// A JSON object, or numbers with or without brackets.
fn solution(text: &str) -> Option<String> {
    let text = text.trim();
    if text.starts_with('{') {
        let mut object: BTreeMap<String, Json> = serde_json::from_str(text).ok()?;
        for value in object.values_mut() {
            if let Some(number) = value.as_f64() {
                *value = number.into();
            }
        }
        return serde_json::to_string(&object).ok();
    }
    let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let text = within('[', ']').or_else(|| within('(', ')')).unwrap_or(text);
    match SEPARATORS.into_iter().find(|&separator| text.contains(separator)) {
        Some(separator) => numbers(text.split(separator)),
        None => numbers(text.split_whitespace()),
    }
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    let number = |word: &str| word.trim().parse().ok().filter(|own: &f64| own.is_finite());
    let numbers: Vec<f64> = words.map(number).collect::<Option<_>>()?;
    (!numbers.is_empty()).then(|| json_array(&numbers))
}

fn no_solution(text: &str) -> String {
    if text.is_empty() {
        return "this row has no `solution`".into();
    }
    if text == "[]" {
        return "this solution is empty; a study with several objectives has them in fronts.csv"
            .into();
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return "this is not UTF-8; save the file as UTF-8".into();
    }
    format!(
        "`{text:.40}` is not a solution. Give one a line, such as [2, 0.5, 1] or {{\"radius\": 4}}, \
         or a CSV file with a `solution` column"
    )
}
