//! Symmetric travelling-salesman instances: TSPLIB files, and tables of coordinates.

mod cities;
mod coordinates;
mod distance;
mod document;
mod records;
mod sections;
mod tsplib;

pub use cities::Cities;

use super::{FormatError, encoding, lines};

/// Reads a table of coordinates, or a TSPLIB file of type `EUC_2D`, `CEIL_2D`, `ATT`, `GEO` or
/// `EXPLICIT`.
///
/// # Errors
///
/// The file is of another form, is damaged, or has fewer than 3 or more than 100,000 cities.
pub fn read_cities(text: &str) -> Result<Cities, FormatError> {
    let lines = lines::split(text);
    let read = if document::has_keywords(&lines) { tsplib::read } else { coordinates::read };
    read(&lines).map_err(|error| encoding::blame_stray_bytes(error, &lines))
}
