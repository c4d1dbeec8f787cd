//! N-Queens. Gene `row` is that row's column, so only diagonals can clash.

mod moves;

use std::cell::RefCell;

use archipel_core::genome::raw::{Block, Gene, Raw};
use archipel_core::genome::{Batch, Shape};
use archipel_core::kinds::{Kind, Parameter};
use archipel_core::search::Moves;
use archipel_core::{Description, Error, Goal, Problem, vectorised, with_gene_type};

use crate::sized::{SIZE, instances};

pub(crate) const QUEENS: Kind = Kind::problem(
    "queens",
    "N queens on an N by N board, none attacking another",
    &[
        SIZE,
        Parameter::choice(
            "fitness",
            &["pairs", "conflicts"],
            "attacking pairs, or surplus queens over diagonals",
        ),
    ],
    |arguments| {
        instances("queens", arguments, |size| match size {
            2 | 3 => Err(format!("{size} queens have no solution; try 1, or 4 and more")),
            _ => Ok(Queens { size, counts_pairs: arguments.word("fitness") == "pairs" }),
        })
    },
);

#[derive(Clone, Copy)]
struct Queens {
    size: usize,
    counts_pairs: bool,
}

/// The two diagonals through a square, numbered below `4 * size`.
#[inline(always)]
fn diagonals(size: usize, row: usize, column: usize) -> [usize; 2] {
    [row + column, 3 * size - row + column]
}

/// For each row, whether its queen shares a column or a diagonal, by the rules alone.
pub fn attacked_queens(columns: &[usize]) -> Vec<bool> {
    let size = columns.len();
    let lines = |row: usize| {
        let [rising, falling] = diagonals(size, row, columns[row]);
        [rising, falling, 4 * size + columns[row]]
    };
    let mut queens = vec![0u32; 5 * size];
    (0..size).flat_map(lines).for_each(|line| queens[line] += 1);
    (0..size).map(|row| lines(row).iter().any(|&line| queens[line] > 1)).collect()
}

thread_local! {
    static DIAGONALS: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

impl Problem for Queens {
    fn describe(&self) -> Description {
        Description::new(Shape::permutation(self.size), Goal::Minimize).with_optimum(0.0)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        DIAGONALS.with_borrow_mut(|table| {
            // Each half holds a count for every diagonal, and the overhang of the last window.
            table.resize(2 * (self.size / 4 + 40), Block::default());
            with_gene_type!(batch.shape(), G => vectorised!(self.score_all::<G>(batch, scores, table)));
        });
        Ok(())
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        Some(Box::new(moves::Board::new(*self)))
    }
}

impl Queens {
    #[inline(always)]
    fn score_all<G: Gene>(self, batch: &Batch, scores: &mut [f64], table: &mut [Block]) {
        for (genes, score) in batch.rows::<G>().zip(scores) {
            let columns = &genes[..self.size];
            *score = if self.counts_pairs {
                pairs(columns, bytemuck::cast_slice_mut(table)) as f64
            } else {
                f64::from(surplus(columns, bytemuck::cast_slice_mut(table)))
            };
        }
    }
}

/// Calls `visit` on the table's entries for each queen's diagonals, which it first clears.
#[inline(always)]
fn visit_diagonals<'t, G: Gene, Entry: Copy + Default>(
    columns: &[G],
    table: &'t mut [Entry],
    mut visit: impl FnMut(&mut Entry),
) -> [&'t [Entry]; 2] {
    const ROWS: usize = 8;
    // A window that any byte can index spares the bounds checks on small boards.
    let (size, window) =
        (columns.len(), if size_of::<G>() == 1 { 256 } else { columns.len() } + ROWS);
    let used = (2 * size).next_multiple_of(32);
    let (rising, falling) = table.split_at_mut(table.len() / 2);
    rising[..used].fill(Entry::default());
    falling[..used].fill(Entry::default());
    let (groups, rest) = columns.as_chunks::<ROWS>();
    for (group, columns) in groups.iter().enumerate() {
        let rising = &mut rising[ROWS * group..][..window];
        let falling = &mut falling[size - ROWS * (group + 1)..][..window];
        for (row, column) in columns.iter().enumerate() {
            visit(&mut rising[row + column.index()]);
            visit(&mut falling[ROWS - 1 - row + column.index()]);
        }
    }
    for (row, column) in (size - rest.len()..).zip(rest) {
        visit(&mut rising[row + column.index()]);
        visit(&mut falling[size - 1 - row + column.index()]);
    }
    [&rising[..used], &falling[..used]]
}

#[inline(always)]
fn pairs<G: Gene>(columns: &[G], table: &mut [u32]) -> u64 {
    let mut pairs = 0;
    visit_diagonals(
        columns,
        table,
        #[inline(always)]
        |queens| {
            pairs += u64::from(*queens);
            *queens += 1;
        },
    );
    pairs
}

#[inline(always)]
fn surplus<G: Gene>(columns: &[G], table: &mut [u8]) -> u32 {
    let [rising, falling] = visit_diagonals(
        columns,
        table,
        #[inline(always)]
        |occupied| *occupied = 1,
    );
    let (rising, falling): (&[u64], &[u64]) =
        (bytemuck::cast_slice(rising), bytemuck::cast_slice(falling));
    let mut occupied = 0;
    for (rising, falling) in rising.chunks(64).zip(falling.chunks(64)) {
        // Eight byte-wide sums in each word, which 128 marks cannot overflow.
        let sums = rising.iter().zip(falling).map(|(a, b)| a + b).sum::<u64>();
        occupied += sums.to_le_bytes().map(u32::from).iter().sum::<u32>();
    }
    2 * columns.len() as u32 - occupied
}

#[cfg(test)]
mod tests;
