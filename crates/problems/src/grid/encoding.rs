//! A puzzle as a problem: which cells are genes, and in what groups.

use std::sync::Arc;

use archipel_core::genome::{Batch, Genome, Shape, repair};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Goal, Problem, Random};

use super::board::{Board, set_bits};
use super::kernel::Kernel;
use super::logic::Candidates;
use super::moves::DigitCounts;
use super::rules::clashes;
use crate::formats::Puzzle;

/// A Sudoku or a Futoshiki in one encoding.
pub struct GridProblem {
    pub(super) layout: Arc<Layout>,
    kernel: Kernel,
    shape: Shape,
    /// Whether fitness is `score` rather than `conflicts`.
    pub(super) scored: bool,
}

/// Where a genome's genes stand in the grid.
pub(super) struct Layout {
    pub board: Arc<Board>,
    /// The digit of each cell that is no gene.
    pub fixed: Vec<Option<u8>>,
    /// The cell of each gene.
    pub cells: Vec<u16>,
    /// The units that the genome's rows stand for.
    pub groups: std::ops::Range<usize>,
}

impl Layout {
    /// Each gene's cell and digit.
    pub fn entries(&self, genome: Genome<'_>) -> impl Iterator<Item = (usize, u8)> {
        self.cells.iter().zip(genome.integers()).map(|(&cell, digit)| (cell.into(), digit as u8))
    }

    /// Sets `grid` to the digit of every cell.
    pub fn decode(&self, genome: Genome<'_>, grid: &mut Vec<u8>) {
        grid.clear();
        grid.extend(self.fixed.iter().map(|digit| digit.unwrap_or_default()));
        self.entries(genome).for_each(|(cell, digit)| grid[cell] = digit);
    }
}

impl GridProblem {
    /// The puzzle in the `rows` encoding, unless logic shows that it has no solution.
    pub(super) fn new(puzzle: Puzzle, scored: bool) -> Result<Self, String> {
        let board = Arc::new(Board::new(puzzle));
        Candidates::root(&board)?;
        Ok(Self::encode(board, scored, "rows", None))
    }

    fn encode(board: Arc<Board>, scored: bool, encoding: &str, root: Option<Candidates>) -> Self {
        let size = board.size;
        let fixed: Vec<Option<u8>> =
            root.as_ref().map_or_else(|| board.givens().collect(), |root| root.placed.clone());
        let groups = if encoding == "boxes" { 2 * size..3 * size } else { 0..size };
        let free = |unit| board.members(unit).filter(|&cell| fixed[cell].is_none());
        let cells: Vec<u16> = groups.clone().flat_map(free).map(|cell| cell as u16).collect();

        let permuted = encoding != "cells";
        let mut shape = if permuted {
            let missing = |unit| set_bits(board.missing(unit, &fixed)).map(u32::from).collect();
            Shape::permuted_rows(&groups.clone().map(missing).collect::<Vec<_>>())
        } else {
            let lengths: Vec<usize> = groups.clone().map(|unit| free(unit).count()).collect();
            Shape::integer_rows(&lengths, 0..=size as u32 - 1)
        };
        if let Some(root) = root {
            shape = shape.with_candidates(
                cells.iter().map(|&cell| root.digits[usize::from(cell)]).collect(),
            );
        }
        let layout = Arc::new(Layout { board, fixed, cells, groups });
        Self { kernel: Kernel::new(&layout, permuted), layout, shape, scored }
    }

    /// The puzzle as it was read.
    pub fn puzzle(&self) -> &Puzzle {
        &self.layout.board.puzzle
    }

    fn fitness(&self, conflicts: f64) -> f64 {
        if self.scored { (3 * self.layout.board.cells()) as f64 - conflicts } else { conflicts }
    }

    /// A solution's digits, if they fill the grid and keep its givens.
    fn checked_grid(&self, solution: &[f64]) -> Result<Vec<u8>, Error> {
        let board = &self.layout.board;
        let grid: Vec<u8> = solution.iter().map(|&digit| digit as u8).collect();
        let is_digit = |(&number, &digit): (&f64, &u8)| {
            f64::from(digit) == number && (1..=board.size).contains(&digit.into())
        };
        if grid.len() != board.cells() || !solution.iter().zip(&grid).all(is_digit) {
            return Err(Error::new("the solution is not a filled grid"));
        }
        if board
            .puzzle
            .givens
            .iter()
            .zip(&grid)
            .any(|(&given, &digit)| given != 0 && given != digit)
        {
            return Err(Error::new("the solution changes a given"));
        }
        Ok(grid)
    }

    /// Whether every row of the genome has an order that keeps to the candidates.
    fn can_keep_to_candidates(&self) -> Result<bool, Error> {
        let Layout { board, fixed, groups, .. } = &*self.layout;
        let missing = groups.clone().flat_map(|unit| set_bits(board.missing(unit, fixed)));
        let genes = Vec::from_iter(missing.map(f64::from));
        let mut batch = Batch::from_numbers(self.shape.clone(), &[&genes])?;
        Ok(repair(&mut batch.get_mut(0), &mut Random::new(0)))
    }
}

impl Problem for GridProblem {
    fn describe(&self) -> Description {
        let goal = if self.scored { Goal::Maximize } else { Goal::Minimize };
        Description::new(self.shape.clone(), goal).with_optimum(self.fitness(0.0))
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        self.kernel.count_conflicts(batch, scores);
        if self.scored {
            scores.iter_mut().for_each(|score| *score = self.fitness(*score));
        }
        Ok(())
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        Some(Box::new(DigitCounts::new(self)))
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        let mut grid = Vec::new();
        self.layout.decode(genome, &mut grid);
        grid.into_iter().map(|digit| f64::from(digit + 1)).collect()
    }

    fn genes(&self, solution: &[f64]) -> Result<Vec<f64>, Error> {
        let grid = self.checked_grid(solution)?;
        let mut fixed = self.layout.fixed.iter().zip(&grid);
        if fixed.any(|(fixed, &digit)| fixed.is_some_and(|fixed| fixed + 1 != digit)) {
            return Err(Error::new("the solution changes a digit that `propagate` has placed"));
        }
        Ok(self.layout.cells.iter().map(|&cell| f64::from(grid[usize::from(cell)] - 1)).collect())
    }

    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        Ok(self.fitness(clashes(&self.layout.board, &self.checked_grid(solution)?).len() as f64))
    }

    fn encodings(&self) -> &'static [&'static str] {
        if self.puzzle().boxes.is_some() { &["rows", "boxes", "cells"] } else { &["rows", "cells"] }
    }

    fn encoded(&self, encoding: &str, propagate: bool) -> Result<Arc<dyn Problem>, Error> {
        let board = self.layout.board.clone();
        let root = propagate.then(|| Candidates::root(&board)).transpose().map_err(Error::new)?;
        let problem = Self::encode(board, self.scored, encoding, root);
        if propagate && !problem.can_keep_to_candidates()? {
            let cause =
                "the puzzle has no solution: some cells of a row or box share too few candidates";
            return Err(Error::new(cause).at("propagate"));
        }
        Ok(Arc::new(problem))
    }
}
