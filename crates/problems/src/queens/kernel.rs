//! Scores whole boards one by one, in a table with an entry for each diagonal.

use std::cell::RefCell;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::{Gene, Raw};
use archipel_core::simd::{keep_passes_apart, room};
use archipel_core::{vectorised, with_gene_type};

use super::{Queens, lanes};

/// Rows are taken this many at a time, so that one bounds check serves them all.
const ROWS: usize = 16;
/// Entries are summed this many at a time.
const ENTRIES: usize = 64;

thread_local! {
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn score(problem: Queens, batch: &Batch, scores: &mut [f64]) {
    SCRATCH.with_borrow_mut(|scratch| {
        if lanes::score(problem, batch, scores, scratch) {
            return;
        }
        let size = problem.size;
        with_gene_type!(batch.shape(), G => {
            let (entries, overhang) = ((4 * size).next_multiple_of(ENTRIES), window::<G>(size));
            let width = if problem.counts_pairs { size_of::<u32>() } else { 1 };
            let table = room(scratch, width * (entries + overhang));
            table[..width * entries].fill(0);
            vectorised!(for (columns, score) in batch.rows::<G>().zip(scores) {
                *score = match problem.counts_pairs {
                    true => pairs(&columns[..size], bytemuck::cast_slice_mut(table), entries),
                    false => surplus(&columns[..size], table, entries),
                } as f64;
            });
        });
    });
}

/// How many entries a group of rows may reach. That any gene can index them spares bounds checks.
#[inline(always)]
fn window<G: Gene>(size: usize) -> usize {
    ROWS + if size_of::<G>() < 4 { 1 << (8 * size_of::<G>()) } else { size }
}

/// Calls `visit` on the table's entries for each queen's diagonals.
#[inline(always)]
fn visit_diagonals<G: Gene, Entry>(columns: &[G], table: &mut [Entry], visit: impl Fn(&mut Entry)) {
    let (size, (groups, rest)) = (columns.len(), columns.as_chunks::<ROWS>());
    for (group, columns) in groups.iter().enumerate() {
        let rising = &mut table[ROWS * group..][..window::<G>(size)];
        for (row, column) in columns.iter().enumerate() {
            visit(&mut rising[row + column.index()]);
        }
        let falling = &mut table[3 * size - ROWS * (group + 1) + 1..][..window::<G>(size)];
        for (row, column) in columns.iter().enumerate() {
            visit(&mut falling[ROWS - 1 - row + column.index()]);
        }
    }
    for (row, column) in (size - rest.len()..).zip(rest) {
        for diagonal in super::diagonals(size, row, column.index()) {
            visit(&mut table[diagonal]);
        }
    }
}

/// The q queens of a diagonal make (q² − q) / 2 pairs. Counting them first and squaring after is
/// faster than a running sum, which would wait for each count. It leaves the table clear.
#[inline(always)]
fn pairs<G: Gene>(columns: &[G], table: &mut [u32], entries: usize) -> u64 {
    visit_diagonals(columns, table, |queens| *queens += 1);
    let square = |queens: &mut u32| u64::from(std::mem::take(queens)).pow(2);
    (table[..entries].iter_mut().map(square).sum::<u64>() - 2 * columns.len() as u64) / 2
}

/// Marks the diagonals that hold a queen, and counts them. It leaves the table clear.
#[inline(always)]
fn surplus<G: Gene>(columns: &[G], table: &mut [u8], entries: usize) -> u64 {
    visit_diagonals(columns, table, |mark| *mark = 1);
    let mut surplus = 2 * columns.len() as u64;
    // Each lane counts in a byte, for as long as that cannot overflow.
    for marks in table[..entries].as_chunks_mut::<ENTRIES>().0.chunks_mut(u8::MAX.into()) {
        let mut counts = [0; ENTRIES];
        for marks in marks {
            keep_passes_apart();
            let marks = std::mem::replace(marks, [0; ENTRIES]);
            counts = std::array::from_fn(|lane| counts[lane] + marks[lane]);
        }
        surplus -= u64::from(counts.into_iter().map(u32::from).sum::<u32>());
    }
    surplus
}
