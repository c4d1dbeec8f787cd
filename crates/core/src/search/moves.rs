//! Small changes to a genome, and what a problem can say about them without rescoring.

use crate::Random;
use crate::genome::{Genome, GenomeMut};

/// A small change to a genome.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Move {
    /// Exchanges two genes.
    Swap(usize, usize),
    /// Gives a whole-numbered gene or a bit a value.
    Set(usize, u32),
    /// Gives a real gene a value.
    SetReal(usize, f64),
    /// Reverses the genes from the first to the second, both included: 2-opt, in a tour.
    Reverse(usize, usize),
    /// Moves a stretch of genes: Or-opt, in a tour.
    Relocate {
        /// Where the stretch starts.
        from: usize,
        /// How many genes it has.
        length: usize,
        /// Where it will start.
        to: usize,
        /// Whether it is also turned round.
        reversed: bool,
    },
}

impl Move {
    /// Makes the move, and returns the one that undoes it.
    #[inline]
    pub fn make(self, genome: &mut GenomeMut<'_>) -> Self {
        match self {
            Self::Swap(a, b) => genome.swap(a, b),
            Self::Reverse(first, last) => genome.reverse(first..last + 1),
            Self::Set(gene, value) => {
                let old = genome.view().integer(gene);
                genome.set_integer(gene, value);
                return Self::Set(gene, old);
            }
            Self::SetReal(gene, value) => {
                let old = genome.view().reals()[gene];
                genome.set_real(gene, value);
                return Self::SetReal(gene, old);
            }
            Self::Relocate { from, length, to, reversed } => {
                genome.relocate(from, length, to);
                if reversed {
                    genome.reverse(to..to + length);
                }
                return Self::Relocate { from: to, length, to: from, reversed };
            }
        }
        self
    }

    /// The genes at the move's two ends, or its one gene twice.
    pub(crate) fn ends(self) -> [usize; 2] {
        match self {
            Self::Swap(a, b) | Self::Reverse(a, b) | Self::Relocate { from: a, to: b, .. } => {
                [a, b]
            }
            Self::Set(gene, _) | Self::SetReal(gene, _) => [gene, gene],
        }
    }
}

/// Follows one genome through a local search, and prices moves from it.
///
/// Unless a [`Neighbourhood`] says otherwise, the built-in searches use [`Move::Swap`] on
/// permutations, [`Move::Set`] on bits and integers, and [`Move::SetReal`] on reals.
pub trait Moves: Send {
    /// Starts from this genome.
    fn load(&mut self, genome: Genome<'_>);

    /// Exactly how much the move would add to the fitness; `None` has the genome rescored.
    fn delta(&mut self, change: Move) -> Option<f64>;

    /// Follows a move that is made. Returning false has the new genome loaded instead.
    fn apply(&mut self, change: Move) -> bool;

    /// The problem's constraints, if its fitness counts violations.
    fn constraints(&self) -> Option<&dyn Constraints> {
        None
    }

    /// The problem's own choice of moves, if it has one.
    fn neighbourhood(&self) -> Option<&dyn Neighbourhood> {
        None
    }
}

/// The state of a problem's numbered constraints in the genome that [`Moves`] follows.
pub trait Constraints {
    /// How many there are.
    fn count(&self) -> usize;

    /// Whether the gene takes part in a violation.
    fn in_conflict(&self, gene: usize) -> bool;

    /// Appends the violated constraints that the gene takes part in.
    fn violated(&self, gene: usize, constraints: &mut Vec<usize>);

    /// How much the move would add to the sum of violations, each times its constraint's weight.
    fn weighted_delta(&self, change: Move, weights: &[f64]) -> f64;
}

/// The moves worth trying, for a problem that knows better than to try them all.
///
/// A *site* is a place to look for them, numbered below the genome's length: in a tour, a city.
pub trait Neighbourhood {
    /// Appends the promising moves at a site.
    fn around(&self, site: usize, moves: &mut Vec<Move>);

    /// Appends the sites worth another look once the move is made.
    fn disturbed(&self, change: Move, sites: &mut Vec<usize>);

    /// A move that leaves a local optimum and that the others cannot easily undo.
    fn kick(&self, random: &mut Random) -> Move;
}
