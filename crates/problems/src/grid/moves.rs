//! Scores a change of one or two cells from how often each unit holds each digit.

use archipel_core::genome::Genome;
use archipel_core::search::{Constraints, Move, Moves};

use super::board::Board;
use super::encoding::{GridProblem, Layout};

/// The constraints are each unit's digits, then the inequalities.
pub(super) struct DigitCounts<'a> {
    board: &'a Board,
    layout: &'a Layout,
    /// What one more conflict adds to the fitness.
    sign: f64,
    grid: Vec<u8>,
    counts: Vec<u8>,
}

/// A cell and its new digit.
type Edit = (usize, u8);

impl<'a> DigitCounts<'a> {
    pub fn new(problem: &'a GridProblem) -> Self {
        let (layout, sign) = (&*problem.layout, if problem.scored { -1.0 } else { 1.0 });
        Self { board: &layout.board, layout, sign, grid: Vec::new(), counts: Vec::new() }
    }

    fn cell(&self, gene: usize) -> usize {
        self.layout.cells[gene].into()
    }

    #[inline]
    fn edits(&self, change: Move) -> Option<(Edit, Option<Edit>)> {
        match change {
            Move::Set(gene, digit) => Some(((self.cell(gene), digit as u8), None)),
            Move::Swap(a, b) => {
                let (a, b) = (self.cell(a), self.cell(b));
                Some(((a, self.grid[b]), Some((b, self.grid[a]))))
            }
            _ => None,
        }
    }

    #[inline]
    fn conflicts_added(&self, change: Move, weight: impl Fn(usize) -> f64) -> Option<f64> {
        let (board, (first, second)) = (self.board, self.edits(change)?);
        if self.grid[first.0] == first.1 {
            return Some(0.0);
        }
        let edits = || std::iter::once(first).chain(second);
        let after = |cell: usize| {
            edits().find(|edit| edit.0 == cell).map_or(self.grid[cell], |edit| edit.1)
        };
        let mut delta = 0.0;
        for (family, own) in board.places_of(first.0).iter().enumerate() {
            // A swap within a unit leaves that unit as it was.
            if second.is_some_and(|(other, _)| board.places_of(other)[family].unit == own.unit) {
                continue;
            }
            for (cell, digit) in edits() {
                let place = board.places_of(cell)[family];
                let (old, new) =
                    (board.requirement(place, self.grid[cell]), board.requirement(place, digit));
                delta += weight(new) * f64::from(self.counts[new] > 0)
                    - weight(old) * f64::from(self.counts[old] > 1);
            }
        }
        let unshared = second.into_iter().flat_map(|(cell, _)| board.signs(cell));
        let unshared =
            unshared.filter(|&(_, smaller, greater)| smaller != first.0 && greater != first.0);
        for (sign, smaller, greater) in board.signs(first.0).chain(unshared) {
            let change = f64::from(after(smaller) >= after(greater))
                - f64::from(self.grid[smaller] >= self.grid[greater]);
            delta += weight(self.counts.len() + sign) * change;
        }
        Some(delta)
    }

    fn broken(&self, gene: usize) -> impl Iterator<Item = usize> {
        let (board, cell) = (self.board, self.cell(gene));
        let digits = board
            .places_of(cell)
            .iter()
            .map(move |&place| board.requirement(place, self.grid[cell]));
        let signs = board
            .signs(cell)
            .filter(|&(_, smaller, greater)| self.grid[smaller] >= self.grid[greater]);
        digits
            .filter(|&digit| self.counts[digit] > 1)
            .chain(signs.map(|(sign, ..)| self.counts.len() + sign))
    }
}

impl Moves for DigitCounts<'_> {
    fn load(&mut self, genome: Genome<'_>) {
        self.layout.decode(genome, &mut self.grid);
        self.counts.clear();
        self.counts.resize(self.board.units() * self.board.size, 0);
        for (cell, &digit) in self.grid.iter().enumerate() {
            for &place in self.board.places_of(cell) {
                self.counts[self.board.requirement(place, digit)] += 1;
            }
        }
    }

    fn delta(&mut self, change: Move) -> Option<f64> {
        Some(self.sign * self.conflicts_added(change, |_| 1.0)?)
    }

    fn apply(&mut self, change: Move) -> bool {
        let Some((first, second)) = self.edits(change) else { return false };
        for (cell, digit) in std::iter::once(first).chain(second) {
            let old = std::mem::replace(&mut self.grid[cell], digit);
            for &place in self.board.places_of(cell) {
                self.counts[self.board.requirement(place, old)] -= 1;
                self.counts[self.board.requirement(place, digit)] += 1;
            }
        }
        true
    }

    fn constraints(&self) -> Option<&dyn Constraints> {
        Some(self)
    }
}

impl Constraints for DigitCounts<'_> {
    fn count(&self) -> usize {
        self.counts.len() + self.board.puzzle.less_than.len()
    }

    fn in_conflict(&self, gene: usize) -> bool {
        self.broken(gene).next().is_some()
    }

    fn violated(&self, gene: usize, constraints: &mut Vec<usize>) {
        constraints.extend(self.broken(gene));
    }

    fn weighted_delta(&self, change: Move, weights: &[f64]) -> f64 {
        self.conflicts_added(change, |constraint| weights[constraint]).unwrap_or_default()
    }
}
