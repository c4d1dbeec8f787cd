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

/// Follows one genome through a local search, and scores moves from it.
///
/// Unless a [`Neighbourhood`] says otherwise, the built-in searches use [`Move::Swap`] on
/// permutations, [`Move::Set`] on bits and integers, and [`Move::SetReal`] on reals.
///
/// ```
/// # use archipel_core::{genome::*, search::*, *};
/// /// The moves of a problem whose fitness is the sum of its genes.
/// struct Sum(Vec<u32>);
///
/// impl Moves for Sum {
///     fn load(&mut self, genome: Genome<'_>) {
///         self.0 = genome.integers().collect();
///     }
///
///     fn delta(&mut self, change: Move) -> Option<f64> {
///         let Move::Set(gene, value) = change else { return None };
///         Some(f64::from(value) - f64::from(self.0[gene]))
///     }
///
///     fn apply(&mut self, change: Move) -> bool {
///         let Move::Set(gene, value) = change else { return false };
///         self.0[gene] = value;
///         true
///     }
/// }
///
/// let mut moves = Sum(Vec::new());
/// moves.load(Batch::from_numbers(Shape::integers(2, 0..=9), &[&[4.0, 7.0]])?.get(0));
/// assert_eq!(moves.delta(Move::Set(1, 2)), Some(-5.0));
/// # Ok::<(), Error>(())
/// ```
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
///
/// They guide local search. For limits that a solution must meet besides having a good fitness,
/// see [`Description::with_constraints`](crate::Description::with_constraints).
///
/// ```
/// # use archipel_core::search::*;
/// /// Colours for the nodes of a path. Constraint `i` says that nodes `i` and `i + 1` differ.
/// struct Path(Vec<u32>);
///
/// impl Path {
///     /// The constraints that a node would break with this colour.
///     fn broken(&self, node: usize, colour: u32) -> impl Iterator<Item = usize> {
///         let neighbours = [node.wrapping_sub(1), node + 1].into_iter();
///         let alike = neighbours.filter(move |&other| self.0.get(other) == Some(&colour));
///         alike.map(move |other| other.min(node))
///     }
/// }
///
/// impl Constraints for Path {
///     fn count(&self) -> usize {
///         self.0.len() - 1
///     }
///
///     fn in_conflict(&self, gene: usize) -> bool {
///         self.broken(gene, self.0[gene]).next().is_some()
///     }
///
///     fn violated(&self, gene: usize, constraints: &mut Vec<usize>) {
///         constraints.extend(self.broken(gene, self.0[gene]));
///     }
///
///     fn weighted_delta(&self, change: Move, weights: &[f64]) -> f64 {
///         let Move::Set(gene, colour) = change else { return 0.0 };
///         let weight = |colour| self.broken(gene, colour).map(|edge| weights[edge]).sum::<f64>();
///         weight(colour) - weight(self.0[gene])
///     }
/// }
///
/// assert_eq!(Path(vec![0, 0, 1]).weighted_delta(Move::Set(1, 1), &[5.0, 2.0]), -3.0);
/// ```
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
///
/// ```
/// # use archipel_core::{search::*, *};
/// /// Swaps each of so many jobs only with the next.
/// struct Adjacent(usize);
///
/// impl Neighbourhood for Adjacent {
///     fn around(&self, site: usize, moves: &mut Vec<Move>) {
///         moves.push(Move::Swap(site, (site + 1) % self.0));
///     }
///
///     fn disturbed(&self, change: Move, sites: &mut Vec<usize>) {
///         if let Move::Swap(first, second) = change {
///             sites.extend([(first + self.0 - 1) % self.0, first, second]);
///         }
///     }
///
///     fn kick(&self, random: &mut Random) -> Move {
///         Move::Swap(random.below(self.0), random.below(self.0))
///     }
/// }
///
/// let mut moves = Vec::new();
/// Adjacent(5).around(4, &mut moves);
/// assert_eq!(moves, [Move::Swap(4, 0)]);
/// ```
pub trait Neighbourhood {
    /// Appends the promising moves at a site.
    fn around(&self, site: usize, moves: &mut Vec<Move>);

    /// Appends the sites worth another look once the move is made.
    fn disturbed(&self, change: Move, sites: &mut Vec<usize>);

    /// A move that leaves a local optimum and that the others cannot easily undo.
    fn kick(&self, random: &mut Random) -> Move;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{Batch, Shape};

    #[test]
    fn every_move_works_on_every_genome_and_is_undone() {
        let (start, relocation) = (
            [1.0, 1.0, 0.0, 1.0, 0.0, 0.0],
            Move::Relocate { from: 3, length: 2, to: 1, reversed: true },
        );
        for shape in [Shape::bits(6), Shape::integers(6, 0..=1), Shape::reals(6, 0.0..=1.0)] {
            for (change, moved) in [
                (Move::Reverse(1, 4), [1.0, 0.0, 1.0, 0.0, 1.0, 0.0]),
                (relocation, [1.0, 0.0, 1.0, 1.0, 0.0, 0.0]),
            ] {
                let mut batch = Batch::from_numbers(shape.clone(), &[&start]).unwrap();
                let undo = change.make(&mut batch.get_mut(0));
                assert_eq!(batch.get(0).numbers(), moved);
                undo.make(&mut batch.get_mut(0));
                assert_eq!(batch.get(0).numbers(), start);
            }
        }
    }
}
