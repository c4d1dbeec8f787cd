//! Tables of coordinates: `x,y` or `name,x,y`, with or without a header.

use std::collections::HashSet;

use super::super::FormatError;
use super::super::error::quote;
use super::super::lines::{Line, whole_number};
use super::super::table::{Table, is_missing};
use super::cities::{Cities, MAX_CITIES, MIN_CITIES};
use super::distance::{Metric, Rounding};

/// Far beyond any map, and far below where a square overflows.
const MAX_MAGNITUDE: f64 = 1e100;

struct Record<'a> {
    line: &'a Line<'a>,
    /// Without empty ones at the end.
    fields: Vec<String>,
}

pub(super) fn read(lines: &[Line]) -> Result<Cities, FormatError> {
    let records = records(lines);
    let unknown = || FormatError::unknown_form(1, "TSP instance");
    let start =
        records.iter().position(|record| numbers(record).count() >= 2).ok_or_else(unknown)?;
    let named = records[..=start]
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, record)| Some((index, named_columns(&record.fields)?)));
    let (above, rows) = records.split_at(named.map_or(start, |(header, _)| header + 1));
    let [x, y] = match named {
        Some((header, columns)) => {
            let is_third_axis = |name: &String| name.eq_ignore_ascii_case("z");
            if above[header].fields.iter().any(is_third_axis) {
                return Err(above[header].line.error("cities have two coordinates, not three"));
            }
            columns
        }
        None => unnamed_columns(above, rows)?,
    };
    let width = rows.iter().map(|record| record.fields.len()).next().unwrap_or(0);
    let mut coordinates = Vec::new();
    for record in rows {
        let is_header_again = above.iter().any(|header| header.fields == record.fields);
        let is_title = numbers(record).count() == 0 && !has_columns(record, x.max(y));
        if is_header_again || is_title {
            continue;
        }
        if named.is_none() && record.fields.len() > width {
            let cause = format!(
                "this line has {} fields, but the first city has {width}",
                record.fields.len()
            );
            return Err(record.line.error(cause));
        }
        coordinates.push([coordinate(record, x)?, coordinate(record, y)?]);
    }
    check_count(above, coordinates.len())?;
    let metric = Metric::Planar(Rounding::fine(&coordinates));
    Ok(Cities { count: coordinates.len(), coordinates, metric })
}

fn records<'a>(lines: &'a [Line]) -> Vec<Record<'a>> {
    let mut table = Table::of(lines);
    let written: Vec<&Line> =
        lines.iter().filter(|line| !line.is_empty() || line.whole.starts_with("\"#")).collect();
    let delimited = written.iter().filter(|line| line.trimmed().contains(table.delimiter)).count();
    let is_spaced = 2 * delimited <= written.len()
        && !written.iter().any(|line| {
            let fields = table.fields(line.text);
            fields.iter().filter(|field| number(field).is_some()).count() >= 2
        });
    let record = |line: &'a Line| {
        let is_spaced = is_spaced || is_spaced_numbers(line);
        let mut fields = if is_spaced { spaced_fields(line.text) } else { table.fields(line.text) };
        // A `#` in a name, as in `Stop #3`, opens no comment.
        if fields.iter().filter(|field| number(field).is_some()).count() < 2 && !is_spaced {
            fields = table.fields(line.whole);
        }
        fields.truncate(
            fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1),
        );
        Record { line, fields }
    };
    written.into_iter().map(record).collect()
}

/// Whether a line is numbers with spaces between them, whatever divides the other lines.
fn is_spaced_numbers(line: &Line) -> bool {
    let mut words = line.text.split_whitespace();
    line.trimmed().contains(' ') && words.all(|word| word.parse::<f64>().is_ok())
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

/// A number with a decimal point or a decimal comma, perhaps in a point's brackets.
fn number(field: &str) -> Option<f64> {
    let text = field.trim_matches(['(', ')', '[', ']']).replace(',', ".").replace('−', "-");
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn numbers(record: &Record) -> impl Iterator<Item = f64> {
    record.fields.iter().filter_map(|field| number(field))
}

/// Whether a line without numbers is laid out as a city, even if with empty fields.
fn has_columns(record: &Record, last: usize) -> bool {
    record.line.whole.split([',', ';', '\t']).count() > last && !record.line.whole.contains(", ")
}

/// The columns that a header calls x and y, or longitude and latitude.
fn named_columns(header: &[String]) -> Option<[usize; 2]> {
    let column = |names: &[&str]| {
        header.iter().position(|field| {
            let field = field.to_lowercase();
            let mut words = field.split(|character: char| !character.is_alphanumeric());
            words.any(|word| names.contains(&word))
        })
    };
    let columns = [column(&["x", "lon", "lng", "longitude"])?, column(&["y", "lat", "latitude"])?];
    let has_numbers = header.iter().any(|field| number(field).is_some());
    (columns[0] != columns[1]
        && !has_numbers
        && columns.iter().all(|&column| header[column].len() < 20))
    .then_some(columns)
}

/// The columns of `x,y` or of `name,x,y`.
fn unnamed_columns(above: &[Record], rows: &[Record]) -> Result<[usize; 2], FormatError> {
    let first = &rows[0];
    let is_empty_column =
        |column: usize| rows.iter().all(|row| row.fields.get(column).is_none_or(String::is_empty));
    let left = (0..first.fields.len()).take_while(|&column| is_empty_column(column)).count();
    let is_number = |column: usize| number(&first.fields[left + column]).is_some();
    let x = match first.fields.len() - left {
        2 => left,
        3 if !is_number(2) => left,
        3 if is_matrix(rows) => {
            return Err(first.line.error("this looks like a matrix of distances, which only TSPLIB's form can hold; see docs/formats.md"));
        }
        3 if is_number(0) && !are_names(rows, left) => {
            return Err(first.line.error(
                "three numbers are a city's number, x and y, but the first column does not number \
                 the cities; head the columns with x and y",
            ));
        }
        3 => left + 1,
        _ => return Err(FormatError::unknown_form(first.line.number, "TSP instance")),
    };
    // A first city that has lost a coordinate must not pass for the header.
    if let Some(line) = above.last().filter(|line| line.fields.len() <= first.fields.len()) {
        let field = |column: usize| line.fields.get(column).map_or("", String::as_str);
        let is_damaged = |field: &str| {
            field.starts_with(['#', '?'])
                || is_missing(field)
                || field.starts_with(char::is_numeric)
        };
        let is_city = has_columns(line, x + 1) || line.fields.len() == first.fields.len();
        if is_city
            && [(x, x + 1), (x + 1, x)]
                .iter()
                .any(|&(whole, lost)| number(field(whole)).is_some() && is_damaged(field(lost)))
        {
            coordinate(line, x)?;
            coordinate(line, x + 1)?;
        }
    }
    Ok([x, x + 1])
}

/// Three rows of three numbers may be the distances of three cities.
fn is_matrix(rows: &[Record]) -> bool {
    let entry = |row: usize, column: usize| number(rows[row].fields.get(column)?);
    rows.len() == 3
        && (0..3).all(|row| entry(row, row) == Some(0.0))
        && (0..3).all(|row| entry(row, (row + 1) % 3) == entry((row + 1) % 3, row))
}

/// Whether a column of numbers could be the cities' own, and not a third coordinate.
fn are_names(rows: &[Record], column: usize) -> bool {
    let mut seen = HashSet::new();
    let names = rows.iter().filter_map(|row| number(row.fields.get(column)?));
    names.into_iter().all(|name| name.fract() == 0.0 && name >= 0.0 && seen.insert(name as u64))
}

fn coordinate(record: &Record, column: usize) -> Result<f64, FormatError> {
    let field = record.fields.get(column).map_or("", String::as_str);
    let cause = match number(field) {
        Some(number) if number.abs() <= MAX_MAGNITUDE => return Ok(number),
        _ if field.is_empty() => {
            "this city lacks a coordinate; if the line is a title, start it with #".to_owned()
        }
        _ => format!("a coordinate is a number within ±{MAX_MAGNITUDE:e}, not {}", quote(field)),
    };
    Err(record.line.error(cause))
}

/// Holds the cities against our limits, and against a count that stands alone above them.
fn check_count(above: &[Record], cities: usize) -> Result<(), FormatError> {
    if !(MIN_CITIES..=MAX_CITIES).contains(&cities) {
        let cause = format!("a tour has {MIN_CITIES} to {MAX_CITIES} cities, not {cities}");
        return Err(FormatError::new(1, cause));
    }
    match above.last().map(|record| (record.line, whole_number(record.line.trimmed()))) {
        Some((line, Ok(count))) if count != cities => {
            Err(line.error(format!("this line counts {count} cities, but {cities} follow")))
        }
        _ => Ok(()),
    }
}
