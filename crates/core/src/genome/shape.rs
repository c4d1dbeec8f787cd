//! What a genome looks like.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::conditions::{self, Condition};
use super::variable::Variable;
use super::width::Width;
use crate::Error;

/// The kind of gene that a genome holds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Genes {
    /// True or false.
    Bits,
    /// Whole numbers, each chosen freely.
    #[non_exhaustive]
    Integers {
        /// The lowest value.
        min: u32,
        /// The highest value.
        max: u32,
    },
    /// Whole numbers whose order alone can change, within each row if there are rows.
    Permutation,
    /// Real numbers.
    #[non_exhaustive]
    Reals {
        /// The lowest value.
        min: f64,
        /// The highest value.
        max: f64,
    },
    /// Each gene has a type and bounds of its own: see [`Shape::variable`].
    Mixed,
}

/// A genome's kind of gene, its length and, for a puzzle, its rows and candidates.
///
/// A puzzle's genome holds only its free cells, so no operator can move a given.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    genes: Genes,
    length: usize,
    pub(super) width: Width,
    rows: Option<Arc<Rows>>,
    candidates: Option<Arc<[u64]>>,
    variables: Option<Arc<Variables>>,
}

#[derive(Debug, PartialEq)]
struct Variables {
    all: Vec<Variable>,
    /// Whether a solution shows their names.
    named: bool,
    conditions: Vec<Condition>,
}

#[derive(Debug, PartialEq)]
struct Rows {
    ranges: Vec<Range<usize>>,
    row_of_gene: Vec<usize>,
    /// For permutations, the values of each row, one row after another.
    values: Vec<u32>,
}

impl Shape {
    fn new(genes: Genes, length: usize, width: Width) -> Self {
        Self { genes, length, width, rows: None, candidates: None, variables: None }
    }

    /// A string of bits.
    pub fn bits(length: usize) -> Self {
        Self::new(Genes::Bits, length, Width::Bit)
    }

    /// Whole numbers within `values`.
    pub fn integers(length: usize, values: RangeInclusive<u32>) -> Self {
        let (min, max) = values.into_inner();
        assert!(min <= max, "the range of a gene is empty");
        Self::new(Genes::Integers { min, max }, length, Width::holding(max as usize))
    }

    /// An order of the numbers `0..length`.
    pub fn permutation(length: usize) -> Self {
        Self::new(Genes::Permutation, length, Width::holding(length.saturating_sub(1)))
    }

    /// Real numbers within `values`.
    pub fn reals(length: usize, values: RangeInclusive<f64>) -> Self {
        let (min, max) = values.into_inner();
        assert!(min < max && (max - min).is_finite(), "the range of a gene is empty or infinite");
        Self::new(Genes::Reals { min, max }, length, Width::Real)
    }

    /// Named variables of any mix. A solution is then shown as a JSON object.
    pub fn variables(variables: Vec<Variable>) -> Result<Self, Error> {
        let mut names = std::collections::HashSet::new();
        if let Some(twin) = variables.iter().find(|variable| !names.insert(variable.name())) {
            return Err(Error::new(format!("two variables are named `{}`", twin.name())));
        }
        variables.iter().try_for_each(Variable::check)?;
        let conditions = conditions::resolve(&variables)?;
        Self::mixed(Variables { all: variables, named: true, conditions })
    }

    /// Genes with bounds of their own. A solution is a list, and the names are only for messages.
    pub fn bounded(variables: Vec<Variable>) -> Result<Self, Error> {
        variables.iter().try_for_each(Variable::check)?;
        if let Some(stepped) = variables.iter().find(|variable| variable.is_stepped()) {
            return Err(Error::new(format!(
                "`{}` has steps, which need named variables",
                stepped.name()
            )));
        }
        Self::mixed(Variables { all: variables, named: false, conditions: Vec::new() })
    }

    fn mixed(variables: Variables) -> Result<Self, Error> {
        if variables.all.is_empty() {
            return Err(Error::new("a problem needs at least one variable"));
        }
        let shape = Self::new(Genes::Mixed, variables.all.len(), Width::Real);
        Ok(Self { variables: Some(Arc::new(variables)), ..shape })
    }

    /// One row after another, each an order of its own distinct values.
    pub fn permuted_rows(rows: &[Vec<u32>]) -> Self {
        let values = rows.concat();
        let width = Width::holding(values.iter().max().map_or(0, |&max| max as usize));
        Self::new(Genes::Permutation, values.len(), width).split(rows.iter().map(Vec::len), values)
    }

    /// One row after another, of these lengths, each gene a whole number within `values`.
    pub fn integer_rows(lengths: &[usize], values: RangeInclusive<u32>) -> Self {
        Self::integers(lengths.iter().sum(), values).split(lengths.iter().copied(), Vec::new())
    }

    fn split(self, lengths: impl Iterator<Item = usize>, values: Vec<u32>) -> Self {
        let mut rows = Rows { ranges: Vec::new(), row_of_gene: Vec::new(), values };
        for (row, length) in lengths.enumerate() {
            let start = rows.row_of_gene.len();
            rows.ranges.push(start..start + length);
            rows.row_of_gene.resize(start + length, row);
        }
        Self { rows: Some(Arc::new(rows)), ..self }
    }

    /// Restricts each gene to the values whose bits are set in its mask. Values must be below 64.
    #[must_use]
    pub fn with_candidates(self, masks: Vec<u64>) -> Self {
        assert!(masks.len() == self.length && !masks.contains(&0), "each gene needs a candidate");
        assert!(self.value_bound() <= 64, "candidates need whole values below 64");
        Self { candidates: Some(masks.into()), ..self }
    }

    /// The kind of gene.
    #[inline]
    pub fn genes(&self) -> Genes {
        self.genes
    }

    /// How many genes a genome has.
    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    /// The type and bounds of a gene of a [`Genes::Mixed`] genome. Panics for any other.
    #[inline]
    pub fn variable(&self, gene: usize) -> &Variable {
        &self.variables.as_ref().expect("this genome is not mixed").all[gene]
    }

    /// The bounds of a gene of reals or of a mixed genome, if it is a real on a linear scale.
    #[inline(always)]
    pub(crate) fn linear_bounds(&self, gene: usize) -> Option<(f64, f64)> {
        if let Genes::Reals { min, max } = self.genes {
            return Some((min, max));
        }
        let variable = self.variable(gene);
        let is_other = variable.is_integer() || variable.is_choice() || variable.is_logarithmic();
        (!is_other).then(|| variable.bounds())
    }

    /// The variables, if it was made by [`variables`](Self::variables).
    pub fn named_variables(&self) -> Option<&[Variable]> {
        self.variables.as_ref().filter(|variables| variables.named).map(|named| &named.all[..])
    }

    /// Whether some variable applies only while others have certain values.
    pub fn has_conditions(&self) -> bool {
        self.variables.as_ref().is_some_and(|variables| !variables.conditions.is_empty())
    }

    /// Whether each variable applies to the genome with these genes.
    pub fn applying(&self, genes: &[f64]) -> Vec<bool> {
        conditions::applying(self.variables.as_ref().map_or(&[], |all| &all.conditions), genes)
    }

    /// The genes of each row, if the genome has rows.
    #[inline]
    pub fn rows(&self) -> Option<&[Range<usize>]> {
        self.rows.as_ref().map(|rows| &rows.ranges[..])
    }

    /// The row that `gene` is in, or the whole genome if it has no rows.
    #[inline]
    pub fn row_of(&self, gene: usize) -> Range<usize> {
        match &self.rows {
            Some(rows) => rows.ranges[rows.row_of_gene[gene]].clone(),
            None => 0..self.length,
        }
    }

    /// Each row, or the whole genome as the only one.
    #[inline]
    pub(crate) fn segments(&self) -> impl Iterator<Item = Range<usize>> {
        let whole = self.rows.is_none().then_some(0..self.length);
        self.rows().unwrap_or_default().iter().cloned().chain(whole)
    }

    #[inline]
    pub(crate) fn candidates(&self) -> Option<&[u64]> {
        self.candidates.as_deref()
    }

    /// Whether `value` is among the candidates of `gene`, if there are candidates.
    #[inline]
    pub fn allows(&self, gene: usize, value: u32) -> bool {
        self.candidates().is_none_or(|masks| masks[gene].unbounded_shr(value) & 1 == 1)
    }

    /// The value at `gene` of a permutation that has not been shuffled.
    pub(crate) fn unshuffled(&self, gene: usize) -> u32 {
        self.rows.as_ref().map_or(gene as u32, |rows| rows.values[gene])
    }

    /// One more than the highest value of a whole-numbered gene.
    pub(crate) fn value_bound(&self) -> usize {
        match (self.genes, &self.rows) {
            (Genes::Bits, _) => 2,
            (Genes::Integers { max, .. }, _) => max as usize + 1,
            (Genes::Permutation, None) => self.length,
            (Genes::Permutation, Some(rows)) => {
                rows.values.iter().max().map_or(0, |&max| max as usize + 1)
            }
            (Genes::Reals { .. } | Genes::Mixed, _) => usize::MAX,
        }
    }

    /// The genome's kind in words, for messages.
    pub fn noun(&self) -> &'static str {
        match (self.genes, self.rows.is_some()) {
            (Genes::Bits, _) => "bits",
            (Genes::Integers { .. }, _) => "integers",
            (Genes::Permutation, false) => "a permutation",
            (Genes::Permutation, true) => "permuted rows",
            (Genes::Reals { .. }, _) => "reals",
            (Genes::Mixed, _) if self.named_variables().is_some() => "named variables",
            (Genes::Mixed, _) => "genes with bounds of their own",
        }
    }
}
