//! TSPLIB's distance functions, with the rounding that its published optima rest on.

const EARTH_RADIUS: f64 = 6378.388;
#[expect(clippy::approx_constant, reason = "TSPLIB defines its distances with this value")]
const PI: f64 = 3.141592;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Metric {
    Euclidean,
    Ceiling,
    PseudoEuclidean,
    /// The latitude and longitude of each city, in radians.
    Geographic(Vec<[f64; 2]>),
    /// The full matrix, row by row.
    Explicit(Vec<i64>),
}

impl Metric {
    /// From coordinates written as `degrees.minutes`.
    pub fn geographic(coordinates: &[[f64; 2]]) -> Self {
        let radians = |angle: f64| PI * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0;
        Self::Geographic(coordinates.iter().map(|point| point.map(radians)).collect())
    }
}

#[inline]
pub(super) fn euclidean(a: [f64; 2], b: [f64; 2]) -> i64 {
    (squared(a, b).sqrt() + 0.5) as i64
}

#[inline]
pub(super) fn ceiling(a: [f64; 2], b: [f64; 2]) -> i64 {
    round_up(squared(a, b).sqrt())
}

#[inline]
pub(super) fn pseudo_euclidean(a: [f64; 2], b: [f64; 2]) -> i64 {
    round_up((squared(a, b) / 10.0).sqrt())
}

/// Uses `libm`, because the platform's cosine may differ in its last bit.
pub(super) fn geographic(a: [f64; 2], b: [f64; 2]) -> i64 {
    let across = libm::cos(a[1] - b[1]);
    let (difference, sum) = (libm::cos(a[0] - b[0]), libm::cos(a[0] + b[0]));
    let cosine = 0.5 * ((1.0 + across) * difference - (1.0 - across) * sum);
    (EARTH_RADIUS * libm::acos(cosine.clamp(-1.0, 1.0)) + 1.0) as i64
}

#[inline]
fn squared(a: [f64; 2], b: [f64; 2]) -> f64 {
    let (x, y) = (a[0] - b[0], a[1] - b[1]);
    x * x + y * y
}

/// `f64::ceil` is a library call on baseline x86-64; this is not.
#[inline]
fn round_up(length: f64) -> i64 {
    let whole = length as i64;
    whole + i64::from((whole as f64) < length)
}
