//! The fitness functions, written as a careful user would. Each counts its calls.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const QUEENS: usize = 128;

static EVALUATIONS: AtomicU64 = AtomicU64::new(0);

pub fn evaluations() -> u64 {
    EVALUATIONS.load(Relaxed)
}

fn counted<Fitness>(fitness: Fitness) -> Fitness {
    // One thread scores, so the peers need not pay for a locked addition.
    EVALUATIONS.store(evaluations() + 1, Relaxed);
    fitness
}

pub fn ones(bits: &[bool]) -> isize {
    counted(bits.iter().map(|&bit| u32::from(bit)).sum::<u32>() as isize)
}

pub fn surplus_queens(columns: &[u8]) -> isize {
    let (mut occupied, mut surplus) = ([[0u8; 256]; 2], 0);
    for (&column, row) in columns.iter().zip(0u8..) {
        let diagonals = [column.wrapping_add(row), column.wrapping_sub(row)];
        for (direction, diagonal) in occupied.iter_mut().zip(diagonals) {
            surplus += isize::from(direction[usize::from(diagonal)]);
            direction[usize::from(diagonal)] = 1;
        }
    }
    counted(surplus)
}

/// A 9×9 Sudoku whose genes are its free cells.
#[derive(Debug, Clone)]
pub struct Sudoku {
    /// The givens of each row, column and box, as sets.
    givens: [u16; 32],
    /// The three units of each free cell.
    pub free: Vec<[u8; 3]>,
}

impl Sudoku {
    pub fn shipped() -> Self {
        let file = include_str!("../../../configs/puzzles/sudoku-9x9.txt");
        let mut sudoku = Self { givens: [0; 32], free: Vec::new() };
        for (symbol, cell) in file.lines().last().unwrap().chars().zip(0u8..) {
            let units = [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
            match symbol.to_digit(10) {
                Some(digit) => {
                    units.iter().for_each(|&unit| sudoku.givens[usize::from(unit)] |= 1 << digit)
                }
                None => sudoku.free.push(units),
            }
        }
        sudoku
    }

    pub fn surplus_digits(&self, digits: &[u8]) -> isize {
        let mut present = self.givens;
        for (units, digit) in self.free.iter().zip(digits) {
            units.iter().for_each(|unit| present[usize::from(unit % 32)] |= 1 << digit);
        }
        counted(243 - present.iter().map(|set| set.count_ones()).sum::<u32>() as isize)
    }
}

pub fn rastrigin(genes: impl Iterator<Item = f64>) -> f64 {
    counted(genes.map(|x| x * x + 10.0 * (1.0 - (std::f64::consts::TAU * x).cos())).sum())
}
