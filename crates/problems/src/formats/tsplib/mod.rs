//! Symmetric travelling-salesman instances in TSPLIB's format.

mod distance;
mod document;
mod sections;

use super::FormatError;
use super::error::quote;
use super::lines::{self, whole_number};
use distance::Metric;
use document::Document;

const MIN_CITIES: usize = 3;
const MAX_CITIES: usize = 100_000;

/// The cities of a symmetric instance, and the distances between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Tsplib {
    cities: usize,
    /// Empty where the file lists the distances.
    coordinates: Vec<[f64; 2]>,
    metric: Metric,
}

impl Tsplib {
    /// The number of cities.
    pub fn cities(&self) -> usize {
        self.cities
    }

    /// The distance between two cities, each its number in the file less 1.
    ///
    /// No tour is as long as 2^53, so lengths are exact as `f64` too.
    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> i64 {
        let points = &self.coordinates;
        match &self.metric {
            Metric::Euclidean => distance::euclidean(points[a], points[b]),
            Metric::Ceiling => distance::ceiling(points[a], points[b]),
            Metric::PseudoEuclidean => distance::pseudo_euclidean(points[a], points[b]),
            Metric::Geographic(_) if a == b => 0,
            Metric::Geographic(radians) => distance::geographic(radians[a], radians[b]),
            Metric::Explicit(matrix) => matrix[a * self.cities + b],
        }
    }

    /// The coordinates as the file gives them, or `None` if it lists distances instead.
    pub fn coordinates(&self) -> Option<&[[f64; 2]]> {
        (!self.coordinates.is_empty()).then_some(&self.coordinates)
    }
}

/// Reads a symmetric instance of type `EUC_2D`, `CEIL_2D`, `ATT`, `GEO` or `EXPLICIT`.
///
/// # Errors
///
/// The file is of another type, is damaged, or has fewer than 3 or more than 100,000 cities.
pub fn read_tsplib(text: &str) -> Result<Tsplib, FormatError> {
    let document = Document::read(&lines::split(text))?;
    let cities = cities(&document)?;
    let kind = document.get("EDGE_WEIGHT_TYPE")?;
    let metric: fn(&[[f64; 2]]) -> Metric = match kind.value.as_str() {
        "EUC_2D" => |_| Metric::Euclidean,
        "CEIL_2D" => |_| Metric::Ceiling,
        "ATT" => |_| Metric::PseudoEuclidean,
        "GEO" => Metric::geographic,
        "EXPLICIT" => {
            let layout = document.get("EDGE_WEIGHT_FORMAT")?;
            let matrix = sections::matrix(document.get("EDGE_WEIGHT_SECTION")?, layout, cities)?;
            return Ok(Tsplib {
                cities,
                coordinates: Vec::new(),
                metric: Metric::Explicit(matrix),
            });
        }
        other => {
            return Err(kind.line.error(format!(
                "EDGE_WEIGHT_TYPE {} is not supported; use EUC_2D, CEIL_2D, ATT, GEO or EXPLICIT",
                quote(other)
            )));
        }
    };
    if let Ok(weights) = document.get("EDGE_WEIGHT_SECTION") {
        return Err(weights.line.error("EDGE_WEIGHT_SECTION needs EDGE_WEIGHT_TYPE EXPLICIT"));
    }
    let coordinates = sections::coordinates(document.get("NODE_COORD_SECTION")?, cities)?;
    Ok(Tsplib { cities, metric: metric(&coordinates), coordinates })
}

fn cities(document: &Document) -> Result<usize, FormatError> {
    let dimension = document.get("DIMENSION")?;
    match whole_number(&dimension.value) {
        Ok(cities @ MIN_CITIES..=MAX_CITIES) => Ok(cities),
        _ => Err(dimension.line.error(format!(
            "DIMENSION must be {MIN_CITIES} to {MAX_CITIES} cities, not {}",
            quote(&dimension.value)
        ))),
    }
}
