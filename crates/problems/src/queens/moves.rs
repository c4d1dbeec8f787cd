//! Prices a swap of two queens' columns from the number of queens on each diagonal.

use archipel_core::genome::Genome;
use archipel_core::search::{Constraints, Move, Moves};

use super::{Queens, diagonals};

pub(super) struct Board {
    rules: Queens,
    columns: Vec<u32>,
    queens: Vec<u32>,
}

impl Board {
    pub fn new(rules: Queens) -> Self {
        Self { rules, columns: Vec::new(), queens: Vec::new() }
    }

    /// The diagonals of the square in `row`, under the queen of `column_of`.
    #[inline]
    fn lines(&self, row: usize, column_of: usize) -> [usize; 2] {
        diagonals(self.rules.size, row, self.columns[column_of] as usize)
    }

    #[inline]
    fn swap_delta(&self, a: usize, b: usize, weight: impl Fn(usize) -> f64) -> f64 {
        if a == b {
            return 0.0;
        }
        let most = if self.rules.counts_pairs { u32::MAX } else { 1 };
        // What a queen adds to a diagonal that has this many others.
        let price = |line: usize, others: u32| weight(line) * f64::from(others.min(most));
        let [old_a, old_b, new_a, new_b] =
            [self.lines(a, a), self.lines(b, b), self.lines(a, b), self.lines(b, a)];
        let along = |direction: usize| {
            let [old_a, old_b, new_a, new_b] =
                [old_a, old_b, new_a, new_b].map(|lines| lines[direction]);
            price(new_a, self.queens[new_a])
                + price(new_b, self.queens[new_b] + u32::from(new_a == new_b))
                - price(old_a, self.queens[old_a] - 1)
                - price(old_b, self.queens[old_b] - 1 - u32::from(old_a == old_b))
        };
        along(0) + along(1)
    }
}

impl Moves for Board {
    fn load(&mut self, genome: Genome<'_>) {
        self.columns.clear();
        self.columns.extend(genome.integers());
        self.queens.clear();
        self.queens.resize(self.count(), 0);
        for row in 0..self.rules.size {
            self.lines(row, row).into_iter().for_each(|line| self.queens[line] += 1);
        }
    }

    fn delta(&mut self, change: Move) -> Option<f64> {
        let Move::Swap(a, b) = change else { return None };
        Some(self.swap_delta(a, b, |_| 1.0))
    }

    fn apply(&mut self, change: Move) -> bool {
        let Move::Swap(a, b) = change else { return false };
        for (row, other) in [(a, b), (b, a)] {
            self.lines(row, row).into_iter().for_each(|line| self.queens[line] -= 1);
            self.lines(row, other).into_iter().for_each(|line| self.queens[line] += 1);
        }
        self.columns.swap(a, b);
        true
    }

    fn constraints(&self) -> Option<&dyn Constraints> {
        Some(self)
    }
}

impl Constraints for Board {
    fn count(&self) -> usize {
        4 * self.rules.size
    }

    fn in_conflict(&self, gene: usize) -> bool {
        let [rising, falling] = self.lines(gene, gene);
        self.queens[rising] + self.queens[falling] > 2
    }

    fn violated(&self, gene: usize, constraints: &mut Vec<usize>) {
        constraints
            .extend(self.lines(gene, gene).into_iter().filter(|&line| self.queens[line] > 1));
    }

    fn weighted_delta(&self, change: Move, weights: &[f64]) -> f64 {
        let Move::Swap(a, b) = change else { return 0.0 };
        self.swap_delta(a, b, |line| weights[line])
    }
}
