//! Each gene as an axis of the space that the optimizers on numbers move in.
//!
//! A gene's *coordinate* is its value, or on a log scale the logarithm of that. Coordinates are not
//! scaled to a unit cube, which would lose the digits of a small value between wide bounds.

use archipel_core::Error;
use archipel_core::genome::{Genes, Genome, GenomeMut, Shape, Variable};

/// The fewest members with which differential evolution or CMA-ES works.
const SMALLEST_ISLAND: usize = 4;

/// The most genes for which an island may hold square matrices, of 32 MB each.
pub const MOST_GENES_SQUARED: usize = 2000;

/// What values lie between a gene's bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Values {
    Real,
    Whole,
    /// The indices of three or more options. Fewer count as whole numbers, as any order fits them.
    Unordered,
}

/// One gene's values and scale.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    pub values: Values,
    pub logarithmic: bool,
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// The coordinate of `min`.
    pub low: f64,
    /// The coordinate of `max`.
    pub high: f64,
}

impl Axis {
    /// An axis for each gene of a shape that has passed [`check_genes`].
    pub fn all(shape: &Shape) -> Vec<Self> {
        let axis = |gene| match shape.genes() {
            Genes::Reals { min, max, .. } => Self::new(Values::Real, false, min, max),
            Genes::Integers { min, max, .. } => {
                Self::new(Values::Whole, false, min.into(), max.into())
            }
            _ => Self::of(shape.variable(gene)),
        };
        (0..shape.length()).map(axis).collect()
    }

    pub fn of(variable: &Variable) -> Self {
        let (min, max) = variable.bounds();
        let values = if variable.is_choice() && max >= 2.0 {
            Values::Unordered
        } else if variable.is_choice() || variable.is_integer() {
            Values::Whole
        } else {
            Values::Real
        };
        Self::new(values, variable.is_logarithmic(), min, max)
    }

    fn new(values: Values, logarithmic: bool, min: f64, max: f64) -> Self {
        let axis = Self { values, logarithmic, min, max, low: min, high: max };
        Self { low: axis.coordinate(min), high: axis.coordinate(max), ..axis }
    }

    #[inline]
    pub fn coordinate(&self, value: f64) -> f64 {
        if self.logarithmic { libm::log(value) } else { value }
    }

    /// The width of the coordinates.
    #[inline]
    pub fn range(&self) -> f64 {
        self.high - self.low
    }

    /// A value, moved by a share of the range.
    #[inline]
    pub fn shifted(&self, value: f64, share: f64) -> f64 {
        self.value(self.coordinate(value) + share * self.range())
    }

    /// The value at a coordinate, within the bounds but not yet rounded.
    #[inline]
    pub fn value(&self, coordinate: f64) -> f64 {
        if coordinate >= self.high {
            self.max
        } else if coordinate > self.low {
            if self.logarithmic { libm::exp(coordinate) } else { coordinate }
        } else {
            self.min
        }
    }
}

/// A gene of a genome of reals, variables or integers.
#[inline]
pub(crate) fn read_gene(genome: Genome<'_>, gene: usize) -> f64 {
    match genome.shape().genes() {
        Genes::Integers { .. } => genome.integer(gene).into(),
        _ => genome.reals()[gene],
    }
}

/// Sets a gene to the nearest value that it can take.
#[inline]
pub(crate) fn write_gene(genome: &mut GenomeMut<'_>, gene: usize, value: f64) {
    match genome.shape().genes() {
        Genes::Integers { min, max, .. } => {
            genome.set_integer(gene, (value.round() as u32).clamp(min, max));
        }
        _ => genome.set_real(gene, value),
    }
}

/// Fails unless the genes are quantities.
fn check_genes(optimizer: &str, shape: &Shape) -> Result<(), Error> {
    let misfit = match shape.genes() {
        _ if shape.length() == 0 => Some("empty"),
        Genes::Reals { .. } | Genes::Mixed => None,
        Genes::Integers { .. } if shape.rows().is_none() => None,
        Genes::Integers { .. } => Some("the cells of a puzzle"),
        _ => Some(shape.noun()),
    };
    if let Some(genome) = misfit {
        return Err(Error::new(format!(
            "`{optimizer}` takes steps among reals or whole numbers, but this genome is {genome}"
        )));
    }
    Ok(())
}

/// Fails unless the genes are quantities, and few enough for a number for each pair of them.
pub(crate) fn check_square(optimizer: &str, shape: &Shape) -> Result<(), Error> {
    check_genes(optimizer, shape)?;
    if shape.length() > MOST_GENES_SQUARED {
        return Err(Error::new(format!(
            "`{optimizer}` keeps a number for each pair of genes, so {} genes are past its limit \
             of {MOST_GENES_SQUARED}; `cmaes` and `de` have no such limit",
            shape.length()
        )));
    }
    Ok(())
}

/// Fails unless the genes are quantities and an island of `size` is large enough.
pub(crate) fn check(optimizer: &str, shape: &Shape, size: usize) -> Result<(), Error> {
    check_genes(optimizer, shape)?;
    if size < SMALLEST_ISLAND {
        return Err(Error::new(format!(
            "`{optimizer}` needs at least {SMALLEST_ISLAND} members on each island, but one has \
             {size}; raise `population`, or lower `islands`"
        )));
    }
    Ok(())
}
