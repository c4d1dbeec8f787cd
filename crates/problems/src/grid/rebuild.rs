//! A local search that propagates inside each step and never backtracks.
//!
//! A step builds the grid again from the givens, keeping its old digits where they still fit.
//! Requirements that stay unmet gain weight, which pushes the search out of local optima.

use std::any::Any;
use std::sync::Arc;

use archipel_core::genome::GenomeMut;
use archipel_core::kinds::Kind;
use archipel_core::search::{LocalSearch, Walk, steps};
use archipel_core::{Error, Random};

use super::board::{Board, set_bits};
use super::encoding::{GridProblem, Layout};
use super::logic::Candidates;

pub(crate) const REBUILD: Kind = Kind::local_search(
    "rebuild",
    "puzzles: places the digits again in a random order, with propagation and weights",
    &[steps(50.0, "grids built")],
    |arguments, problem| {
        let Some(problem) = (problem as &dyn Any).downcast_ref::<GridProblem>() else {
            return Err(Error::new("it needs a Sudoku or a Futoshiki").at("kind"));
        };
        let root = Candidates::root(&problem.layout.board).map_err(Error::new)?;
        Ok(Box::new(Rebuild {
            layout: problem.layout.clone(),
            root,
            steps: arguments.count("steps"),
        }))
    },
);

/// What an unmet requirement gains in a step, and the share of any weight that lasts through one.
const WEIGHT_GAIN: f64 = 0.1;
const WEIGHT_RETENTION: f64 = 0.999;

struct Rebuild {
    layout: Arc<Layout>,
    root: Candidates,
    steps: usize,
}

impl LocalSearch for Rebuild {
    fn improve(&self, walk: &mut Walk<'_>) {
        walk.with_workspace(|walk, rebuilder: &mut Rebuilder| {
            let mut weights = std::mem::take(walk.memory());
            rebuilder.start(&self.root, self.layout.fixed.iter().copied());
            self.layout
                .entries(walk.genome())
                .for_each(|(cell, digit)| rebuilder.kept[cell] = Some(digit));
            for step in 1.. {
                let solved =
                    rebuilder.step(&self.layout.board, &self.root, &mut weights, walk.random());
                if solved || step == self.steps || !walk.spend() {
                    break;
                }
            }
            *walk.memory() = weights;
            // The last step's evaluation, which scores the grid made whole.
            walk.jump(|genome| self.make_whole(&rebuilder.kept, genome));
        });
    }
}

impl Rebuild {
    /// Writes the grid to the genome, with each row's missing digits in its holes.
    fn make_whole(&self, grid: &[Option<u8>], genome: &mut GenomeMut<'_>) {
        let (board, rows) = (&self.layout.board, genome.shape().rows().unwrap_or_default());
        for (unit, genes) in self.layout.groups.clone().zip(rows) {
            let mut missing = set_bits(board.missing(unit, grid));
            for gene in genes.clone() {
                let digit = grid[usize::from(self.layout.cells[gene])].or_else(|| missing.next());
                genome.set_integer(gene, digit.unwrap_or_default().into());
            }
        }
    }
}

/// The search itself. Its requirements are each cell, then each unit's digits.
#[derive(Default)]
pub(super) struct Rebuilder {
    /// The grid that the next step starts from, with its holes.
    pub kept: Vec<Option<u8>>,
    /// What the kept grid leaves unmet. Empty before the first step, which is always kept.
    unmet: Vec<usize>,
    trial: Candidates,
    trial_unmet: Vec<usize>,
    /// The cells that logic leaves open.
    free: Vec<usize>,
    open: Vec<usize>,
}

impl Rebuilder {
    pub fn start(&mut self, root: &Candidates, grid: impl Iterator<Item = Option<u8>>) {
        self.kept.clear();
        self.kept.extend(grid);
        self.unmet.clear();
        self.free.clear();
        self.free.extend((0..self.kept.len()).filter(|&cell| root.placed[cell].is_none()));
    }

    /// Builds one grid and keeps it if it is no worse. Returns whether the puzzle is solved.
    pub fn step(
        &mut self,
        board: &Board,
        root: &Candidates,
        weights: &mut Vec<f64>,
        random: &mut Random,
    ) -> bool {
        self.trial.reset_to(root);
        self.replace_digits(board, random);
        self.fill_open_cells(board, random);

        let trial = &self.trial;
        let digits = |unit: usize| {
            set_bits(trial.missing[unit])
                .map(move |digit| board.cells() + unit * board.size + usize::from(digit))
        };
        self.trial_unmet.clear();
        self.trial_unmet.extend(self.free.iter().filter(|&&cell| trial.placed[cell].is_none()));
        self.trial_unmet.extend((0..board.units()).flat_map(digits));

        weights.resize(board.cells() + board.units() * board.size, 0.0);
        let cost = |unmet: &[usize]| {
            unmet.iter().map(|&requirement| 1.0 + weights[requirement]).sum::<f64>()
        };
        if self.unmet.is_empty() || cost(&self.trial_unmet) <= cost(&self.unmet) {
            std::mem::swap(&mut self.unmet, &mut self.trial_unmet);
            std::mem::swap(&mut self.kept, &mut self.trial.placed);
        }
        self.unmet.iter().for_each(|&requirement| weights[requirement] += WEIGHT_GAIN);
        // Faded weights become 0, as subnormal numbers are slow.
        weights.iter_mut().for_each(|weight| {
            *weight = if *weight > 1e-12 { *weight * WEIGHT_RETENTION } else { 0.0 }
        });
        self.unmet.is_empty()
    }

    /// Places the kept digits in a fresh random order, each if it is still a candidate.
    fn replace_digits(&mut self, board: &Board, random: &mut Random) {
        random.shuffle(&mut self.free);
        for &cell in &self.free {
            if let Some(digit) =
                self.kept[cell].filter(|&digit| self.trial.is_open_for(cell, digit))
            {
                self.trial.place(board, cell, digit);
            }
        }
    }

    /// Gives the other cells a random candidate each, those with the fewest first.
    fn fill_open_cells(&mut self, board: &Board, random: &mut Random) {
        self.open.clone_from(&self.free);
        loop {
            let trial = &mut self.trial;
            self.open.retain(|&cell| trial.placed[cell].is_none() && trial.digits[cell] != 0);
            let Some(&cell) = self.open.iter().min_by_key(|&&cell| trial.digits[cell].count_ones())
            else {
                return;
            };
            trial.place(board, cell, random.one_of_bits(trial.digits[cell]) as u8);
        }
    }
}
