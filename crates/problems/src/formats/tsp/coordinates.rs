//! Tables of coordinates: `x,y` or `name,x,y`, with or without a header.

use std::collections::HashSet;

use super::super::FormatError;
use super::super::lines::{Line, whole_number};
use super::super::table::is_missing;
use super::cities::{Cities, MAX_CITIES, MIN_CITIES};
use super::distance::{Metric, Rounding};
use super::records::{Record, check_decimal_marks, number, records};

const X_NAMES: [&str; 4] = ["x", "lon", "lng", "longitude"];
const Y_NAMES: [&str; 3] = ["y", "lat", "latitude"];
/// What a spreadsheet's last row is called if it sums the others up.
const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

pub(super) fn read(lines: &[Line]) -> Result<Cities, FormatError> {
    let mut records = records(lines);
    drop_frame_header(&mut records);
    let Some(first_city) = records.iter().position(|record| record.numbers() >= 2) else {
        return Err(FormatError::unknown_form(1, "TSP instance"));
    };
    let header = records[..first_city].iter().rposition(|record| named_columns(record).is_some());
    let (above, rows) = records.split_at(header.map_or(first_city, |header| header + 1));
    let [x, y] = match header.and_then(|header| named_columns(&above[header])) {
        Some(columns) => columns,
        None => unnamed_columns(above, rows)?,
    };
    if let Some(header) = above.last().filter(|header| column(header, &["z"]).is_some()) {
        return Err(header.line.error("cities have two coordinates, not three"));
    }
    let width = if header.is_some() { &above[above.len() - 1] } else { &rows[0] }.written_columns();
    let mut coordinates = Vec::new();
    for record in rows {
        let is_header_again = above.iter().any(|header| header.fields == record.fields);
        if is_header_again || (record.numbers() == 0 && !record.has_column(x.max(y))) {
            continue;
        }
        if record.fields.len() > width {
            let cause = format!("this line has {} fields, not {width}", record.fields.len());
            return Err(record.line.error(cause));
        }
        coordinates.push([record.coordinate(x)?, record.coordinate(y)?]);
    }
    check_decimal_marks(rows, [x, y])?;
    check_ends(above, rows, coordinates.len())?;
    let metric = Metric::Planar(Rounding::fine(&coordinates));
    Ok(Cities { count: coordinates.len(), coordinates, metric })
}

/// Drops the header that pandas gives to unnamed columns: `,0,1` above rows that have an index.
fn drop_frame_header(records: &mut Vec<Record>) {
    let Some(first) = records.iter().position(|record| record.numbers() >= 2) else { return };
    let has_index = |next: &Record| !next.field(0).is_empty();
    if records[first].fields == ["", "0", "1"] && records.get(first + 1).is_some_and(has_index) {
        records.remove(first);
    }
}

/// The column of a header that has one of these names, perhaps with a unit.
fn column(header: &Record, names: &[&str]) -> Option<usize> {
    header.fields.iter().position(|field| {
        let field = field.to_lowercase();
        let mut words = field.split(|character: char| !character.is_alphanumeric());
        field.len() < 20 && words.any(|word| names.contains(&word))
    })
}

fn named_columns(header: &Record) -> Option<[usize; 2]> {
    let (x, y) = (column(header, &X_NAMES)?, column(header, &Y_NAMES)?);
    (x != y && header.numbers() == 0).then_some([x, y])
}

/// The columns of `x,y` or of `name,x,y`.
fn unnamed_columns(above: &[Record], rows: &[Record]) -> Result<[usize; 2], FormatError> {
    let first = &rows[0];
    let is_empty = |&column: &usize| rows.iter().all(|row| row.field(column).is_empty());
    let left = (0..first.fields.len()).take_while(is_empty).count();
    let is_fraction = |row: &Record| number(row.field(0)).is_some_and(|x| x.fract() != 0.0);
    if above.is_empty()
        && first.fields == ["0", "1"]
        && rows[1..].iter().all(is_fraction)
        && rows.len() > MIN_CITIES
    {
        return Err(first.line.error(
            "this may be a city, or the numbers of the columns; head the columns with x and y",
        ));
    }
    let is_number = |column: usize| number(first.field(left + column)).is_some();
    let x = match first.fields.len() - left {
        2 => left,
        3 if !is_number(2) => left,
        3 if is_matrix(rows) => {
            let cause = "a matrix of distances needs TSPLIB's form; docs/formats.md shows it";
            return Err(first.line.error(cause));
        }
        3 if is_number(0) && !are_city_numbers(rows, left) => {
            return Err(first.line.error(
                "three numbers are a city's number, x and y, but the first column does not number \
                 the cities; head the columns with x and y",
            ));
        }
        3 => left + 1,
        _ => return Err(FormatError::unknown_form(first.line.number, "TSP instance")),
    };
    if let Some(header) = above.last().filter(|header| header.written_columns() > x + 1) {
        check_header(header, x)?;
    }
    Ok([x, x + 1])
}

/// Refuses a first city that has lost a coordinate, and a header of other columns than ours.
fn check_header(header: &Record, x: usize) -> Result<(), FormatError> {
    let is_damaged = |field: &str| is_missing(field) || field.contains(char::is_numeric);
    let coordinates = [header.field(x), header.field(x + 1)];
    let has_number = coordinates.iter().any(|field| number(field).is_some());
    // A title such as `Berlin 52` is told from a city by its space.
    let is_city = header.has_column(x + 1)
        || (header.fields.len() == x + 2 && coordinates.into_iter().all(is_damaged));
    if has_number && is_city {
        header.coordinate(x)?;
        header.coordinate(x + 1)?;
    }
    let names_one_axis = column(header, &X_NAMES).is_some() != column(header, &Y_NAMES).is_some();
    if names_one_axis && header.fields.len() == x + 2 && header.has_column(x + 1) {
        return Err(header.line.error("this header names only one of x and y"));
    }
    Ok(())
}

/// Three rows of three numbers may be the distances of three cities.
fn is_matrix(rows: &[Record]) -> bool {
    let entry = |row: usize, column: usize| number(rows[row].field(column));
    rows.len() == 3
        && (0..3).all(|row| entry(row, row) == Some(0.0))
        && (0..3).all(|row| entry(row, (row + 1) % 3) == entry((row + 1) % 3, row))
}

/// Whether a column numbers the cities, with few gaps, and so is no third coordinate.
fn are_city_numbers(rows: &[Record], column: usize) -> bool {
    let numbers: Vec<f64> = rows.iter().filter_map(|row| number(row.field(column))).collect();
    let distinct: HashSet<u64> = numbers.iter().map(|number| number.to_bits()).collect();
    let highest = numbers.iter().copied().fold(0.0, f64::max);
    let lowest = numbers.iter().copied().fold(highest, f64::min);
    distinct.len() == numbers.len()
        && highest - lowest < 2.0 * numbers.len() as f64
        && numbers.iter().all(|&number| number >= 0.0 && number.fract() == 0.0)
}

/// Holds the cities against our limits, a count above them, and a summary below them.
fn check_ends(above: &[Record], rows: &[Record], cities: usize) -> Result<(), FormatError> {
    let is_summary = |row: &&Record| {
        row.fields
            .iter()
            .any(|field| SUMMARIES.contains(&field.to_lowercase().trim_end_matches(':')))
    };
    if let Some(row) = rows.iter().rfind(|row| row.numbers() >= 2).filter(is_summary) {
        return Err(row.line.error("this line looks like a total and not a city; start it with #"));
    }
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
