//! PMX on a puzzle's short rows, as many at once as fit into 16 lanes.
//!
//! It makes the same children as [`partially_mapped`](super::ordering::partially_mapped).

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::stretch;
use crate::genome::raw::{Raw, Width, genome_bytes};
use crate::genome::{Batch, Genes, Shape};
use crate::operators::{Context, Crossover, Mating, room};
use crate::vectorised;

const LANES: usize = 16;
/// Children go through each step in groups, because a load that spans recent stores must wait.
const GROUP: usize = 32;

pub(super) struct ShortRows {
    /// Of the rows that have two genes or more.
    lengths: Vec<usize>,
    windows: Vec<Window>,
}

/// Some whole rows, within 16 genes.
#[derive(Default)]
struct Window {
    first_gene: usize,
    first_row: usize,
    longest_row: u8,
    /// For each lane, which of the window's rows it is in, and that row's first lane.
    rows: [u8; LANES],
    row_starts: [u8; LANES],
    /// All ones in the lanes of those rows.
    mask: [u8; LANES],
}

impl ShortRows {
    /// The kernel, if the shape allows it.
    pub fn new(shape: &Shape) -> Option<Self> {
        let rows = Vec::from_iter(shape.segments().filter(|row| row.len() > 1));
        let is_short = rows.iter().all(|row| row.len() <= LANES);
        if shape.genes() != Genes::Permutation || Width::of(shape) != Width::Byte || !is_short {
            return None;
        }
        let mut windows: Vec<Window> = Vec::new();
        for (number, row) in rows.iter().enumerate() {
            if windows.last().is_none_or(|last| row.end > last.first_gene + LANES) {
                let first_gene = row.start.min(genome_bytes(shape) - LANES);
                windows.push(Window { first_gene, first_row: number, ..Window::default() });
            }
            let window = windows.last_mut()?;
            let lanes = row.start - window.first_gene..row.end - window.first_gene;
            window.longest_row = window.longest_row.max(row.len() as u8);
            window.rows[lanes.clone()].fill((number - window.first_row) as u8);
            window.row_starts[lanes.clone()].fill(lanes.start as u8);
            window.mask[lanes].fill(u8::MAX);
        }
        Some(Self { lengths: rows.iter().map(|row| row.len()).collect(), windows })
    }
}

impl Crossover for ShortRows {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        let rows = self.lengths.len();
        for matings in matings.chunks(GROUP) {
            // Where each row's stretch starts and ends, with room for a load past the last.
            let stretches = room(&mut context.scratch.marks, 2 * (GROUP * rows + LANES));
            let (starts, ends) = stretches.split_at_mut(GROUP * rows + LANES);
            for (place, mating) in matings.iter().enumerate() {
                children.get_mut(mating.child).copy_from(parents.get(mating.second));
                for (row, &length) in (place * rows..).zip(&self.lengths) {
                    let kept = stretch(length, &mut context.random);
                    (starts[row], ends[row]) = (kept.start as u8, kept.end as u8);
                }
            }
            vectorised!(simd => for window in &self.windows {
                for (place, mating) in matings.iter().enumerate() {
                    let stretches = [&starts[place * rows..], &ends[place * rows..]];
                    window.cross(simd, parents.row(mating.first), stretches, children.row_mut(mating.child));
                }
            });
        }
    }
}

impl Window {
    /// Goes along all rows together, and within a row's stretch swaps the first parent's value in.
    #[inline(always)]
    fn cross<S: Simd>(&self, simd: S, first: &[u8], [starts, ends]: [&[u8]; 2], child: &mut [u8]) {
        let (rows, zero) = (u8x16::load_array(simd, self.rows), u8x16::splat(simd, 0));
        let starts = u8x16::from_slice(simd, &starts[self.first_row..][..LANES]);
        let ends = u8x16::from_slice(simd, &ends[self.first_row..][..LANES]);
        let starts = starts.swizzle_dyn_within_blocks(rows);
        let ends = ends.swizzle_dyn_within_blocks(rows) & u8x16::load_array(simd, self.mask);

        let child = &mut child[self.first_gene..][..LANES];
        let first = u8x16::from_slice(simd, &first[self.first_gene..][..LANES]);
        let (mut genes, mut step) = (u8x16::from_slice(simd, child), zero);
        for _ in 0..self.longest_row {
            let lanes = u8x16::load_array(simd, self.row_starts) + step;
            let wanted = first.swizzle_dyn_within_blocks(lanes);
            let present = genes.swizzle_dyn_within_blocks(lanes);
            let is_kept = step.simd_ge(starts) & step.simd_lt(ends);
            let is_swapped = is_kept & (genes.simd_eq(wanted) | genes.simd_eq(present));
            genes ^= is_swapped.select(wanted ^ present, zero);
            step += 1;
        }
        genes.store_slice(child);
    }
}
