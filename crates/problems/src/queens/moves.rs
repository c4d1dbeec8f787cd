//! Scores a swap of two queens' columns from the number of queens on each diagonal.

use std::collections::BTreeMap;

use archipel_core::genome::Genome;
use archipel_core::search::{Constraints, Move, Moves};

use super::{Queens, diagonals};

pub(super) struct Board {
    rules: Queens,
    columns: Vec<u32>,
    queens: Counts,
}

/// The queens on each diagonal, in a byte where they fit: on a large board, a swap's time is the
/// wait for these to come from memory.
#[derive(Default)]
struct Counts {
    bytes: Vec<u8>,
    /// What a full byte cannot hold.
    overflow: BTreeMap<usize, u32>,
}

impl Counts {
    #[inline]
    fn get(&self, line: usize) -> u32 {
        match self.bytes[line] {
            u8::MAX => u32::from(u8::MAX) + self.overflow.get(&line).unwrap_or(&0),
            count => count.into(),
        }
    }

    #[inline]
    fn set(&mut self, line: usize, count: u32) {
        self.bytes[line] = count.try_into().unwrap_or(u8::MAX);
        if let Some(rest) = count.checked_sub(u8::MAX.into()) {
            self.overflow.insert(line, rest);
        }
    }

    #[inline]
    fn add(&mut self, lines: [usize; 2], change: i32) {
        lines
            .into_iter()
            .for_each(|line| self.set(line, self.get(line).wrapping_add_signed(change)));
    }
}

impl Board {
    pub fn new(rules: Queens) -> Self {
        Self { rules, columns: Vec::new(), queens: Counts::default() }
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
        let conflicts = |line: usize, others: u32| weight(line) * f64::from(others.min(most));
        let [old_a, old_b, new_a, new_b] =
            [self.lines(a, a), self.lines(b, b), self.lines(a, b), self.lines(b, a)];
        let along = |direction: usize| {
            let [old_a, old_b, new_a, new_b] =
                [old_a, old_b, new_a, new_b].map(|lines| lines[direction]);
            conflicts(new_a, self.queens.get(new_a))
                + conflicts(new_b, self.queens.get(new_b) + u32::from(new_a == new_b))
                - conflicts(old_a, self.queens.get(old_a) - 1)
                - conflicts(old_b, self.queens.get(old_b) - 1 - u32::from(old_a == old_b))
        };
        along(0) + along(1)
    }
}

impl Moves for Board {
    fn load(&mut self, genome: Genome<'_>) {
        self.columns.clear();
        self.columns.extend(genome.integers());
        self.queens.bytes.clear();
        self.queens.bytes.resize(4 * self.rules.size, 0);
        for row in 0..self.rules.size {
            self.queens.add(self.lines(row, row), 1);
        }
    }

    fn delta(&mut self, change: Move) -> Option<f64> {
        let Move::Swap(a, b) = change else { return None };
        Some(self.swap_delta(a, b, |_| 1.0))
    }

    fn apply(&mut self, change: Move) -> bool {
        let Move::Swap(a, b) = change else { return false };
        for (row, other) in [(a, b), (b, a)] {
            self.queens.add(self.lines(row, row), -1);
            self.queens.add(self.lines(row, other), 1);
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
        self.queens.get(rising) + self.queens.get(falling) > 2
    }

    fn violated(&self, gene: usize, constraints: &mut Vec<usize>) {
        constraints
            .extend(self.lines(gene, gene).into_iter().filter(|&line| self.queens.get(line) > 1));
    }

    fn weighted_delta(&self, change: Move, weights: &[f64]) -> f64 {
        let Move::Swap(a, b) = change else { return 0.0 };
        self.swap_delta(a, b, |line| weights[line])
    }
}
