//! The numbers of a TSPLIB file: coordinates, or a matrix in one of nine layouts.

use std::ops::Range;

use super::super::FormatError;
use super::super::error::quote;
use super::super::lines::whole_number;
use super::document::Part;

/// Keeps a tour of the most cities that we read below 2^53.
const MAX_MAGNITUDE: f64 = 1e10;

pub(super) fn coordinates(section: &Part, cities: usize) -> Result<Vec<[f64; 2]>, FormatError> {
    let mut points = vec![None; cities];
    for line in &section.data {
        let fields: Vec<&str> = line.fields().collect();
        place_city(&fields, &mut points).map_err(|cause| line.error(cause))?;
    }
    let last = section.data.last().unwrap_or(&section.line);
    let present = |(point, city): (Option<_>, usize)| {
        point.ok_or_else(|| last.error(format!("city {city} of {cities} is missing")))
    };
    points.into_iter().zip(1..).map(present).collect()
}

fn place_city(fields: &[&str], points: &mut [Option<[f64; 2]>]) -> Result<(), String> {
    let &[city, x, y] = fields else {
        return Err(format!("expected `city x y`, but found {} numbers", fields.len()));
    };
    let (city, cities) = (whole_number(city)?, points.len());
    let point = city.checked_sub(1).and_then(|index| points.get_mut(index));
    let point = point.ok_or_else(|| format!("city {city} is not among 1 to {cities}"))?;
    match point.replace([number(x)?, number(y)?]) {
        Some(_) => Err(format!("city {city} is given twice")),
        None => Ok(()),
    }
}

/// The full matrix, row by row, with zeros on its diagonal.
pub(super) fn matrix(
    section: &Part,
    layout: &Part,
    cities: usize,
) -> Result<Vec<i64>, FormatError> {
    let columns = listed_columns(&layout.value).ok_or_else(|| {
        layout.line.error(format!("EDGE_WEIGHT_FORMAT {} is not supported", quote(&layout.value)))
    })?;
    let fields =
        || section.data.iter().flat_map(|line| line.fields().map(move |text| (line, text)));
    // Counted first, so that a false DIMENSION cannot claim more memory than the file warrants.
    let expected: u64 = (0..cities).map(|row| columns(row, cities).len() as u64).sum();
    let found = fields().count() as u64;
    if found != expected {
        return Err(section.data.last().unwrap_or(&section.line).error(format!(
            "{} has {expected} numbers for {cities} cities, not {found}",
            layout.value
        )));
    }
    let is_full = layout.value == "FULL_MATRIX";
    let (mut matrix, mut diagonal) = (vec![0; cities * cities], None);
    let places = (0..cities).flat_map(|row| columns(row, cities).map(move |column| (row, column)));
    for ((row, column), (line, text)) in places.zip(fields()) {
        let weight = weight(text).map_err(|cause| line.error(cause))?;
        if is_full && column < row && matrix[row * cities + column] != weight {
            return Err(line.error(format!(
                "the matrix is asymmetric between cities {} and {}",
                column + 1,
                row + 1
            )));
        }
        if row != column {
            matrix[row * cities + column] = weight;
            matrix[column * cities + row] = weight;
        } else if *diagonal.get_or_insert(weight) != weight {
            let layout = &layout.value;
            return Err(line.error(format!("the diagonal varies, so the layout is not {layout}")));
        }
    }
    Ok(matrix)
}

/// The columns that a layout lists in a row. By symmetry, one triangle by columns is the other
/// one by rows.
fn listed_columns(layout: &str) -> Option<fn(usize, usize) -> Range<usize>> {
    Some(match layout {
        "FULL_MATRIX" => |_, cities| 0..cities,
        "UPPER_ROW" | "LOWER_COL" => |row, cities| row + 1..cities,
        "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, cities| row..cities,
        "LOWER_ROW" | "UPPER_COL" => |row, _| 0..row,
        "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, _| 0..row + 1,
        _ => return None,
    })
}

fn weight(text: &str) -> Result<i64, String> {
    match number(text)? {
        weight if weight >= 0.0 && weight.fract() == 0.0 => Ok(weight as i64),
        _ => Err(format!("a distance is a whole number from 0, not {}", quote(text))),
    }
}

fn number(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
        _ => Err(format!("{} is not a number within ±{MAX_MAGNITUDE:e}", quote(text))),
    }
}
