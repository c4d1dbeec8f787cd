//! Counts the conflicts of sixteen grids at once, one in each lane of a vector.

use std::cell::RefCell;
use std::ops::BitOr;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::{Block, Raw};
use archipel_core::vectorised;
use bytemuck::Pod;
use wide::u8x16;

use super::encoding::Layout;

const LANES: usize = 16;
/// Fewer genomes than this are scored one by one.
const FEWEST_IN_LANES: usize = 3;

/// The puzzle's rules in terms of *slots*: the genes, then a constant slot for each digit.
pub(super) struct Kernel {
    size: usize,
    genes: usize,
    /// For each unit that can have a surplus: its fixed digits, and how many genes it has.
    units: Vec<(u64, u8)>,
    /// Those genes, unit after unit.
    members: Vec<u16>,
    /// The smaller and the greater slot of each inequality.
    signs: Vec<(u16, u16)>,
}

/// A set of digits, in the narrowest integer that holds them.
trait Digits: Pod + BitOr<Output = Self> {
    fn from_mask(mask: u64) -> Self;
    fn only(digit: u8) -> Self;
    fn count(self) -> u16;
}

macro_rules! digits {
    ($($mask:ty => $shifted:ty),*) => {$(
        impl Digits for $mask {
            #[inline(always)]
            fn from_mask(mask: u64) -> Self {
                mask as Self
            }
            #[inline(always)]
            fn only(digit: u8) -> Self {
                (1 as $shifted).wrapping_shl(digit.into()) as Self
            }
            #[inline(always)]
            fn count(self) -> u16 {
                self.count_ones() as u16
            }
        }
    )*};
}
digits!(u8 => u8, u16 => u16, u32 => u32, u64 => u64);

thread_local! {
    static SCRATCH: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

impl Kernel {
    /// If the genome's rows are `permuted`, their units never have a surplus and are left out.
    pub fn new(layout: &Layout, permuted: bool) -> Self {
        let (board, genes) = (&layout.board, layout.cells.len());
        let constant = |digit: &Option<u8>| (genes + usize::from(digit.unwrap_or_default())) as u16;
        let mut slots: Vec<u16> = layout.fixed.iter().map(constant).collect();
        layout.cells.iter().zip(0..).for_each(|(&cell, gene)| slots[usize::from(cell)] = gene);

        let (mut units, mut members) = (Vec::new(), Vec::new());
        for unit in (0..board.units()).filter(|unit| !(permuted && layout.groups.contains(unit))) {
            let fixed = board.members(unit).filter_map(|cell| layout.fixed[cell]);
            let fixed = fixed.fold(0u64, |mask, digit| mask | 1 << digit);
            members.extend(
                board
                    .members(unit)
                    .filter(|&cell| layout.fixed[cell].is_none())
                    .map(|cell| slots[cell]),
            );
            units.push((fixed, (board.size - fixed.count_ones() as usize) as u8));
        }
        let signs = board
            .puzzle
            .less_than
            .iter()
            .map(|&(smaller, greater)| (slots[smaller], slots[greater]));
        Self { size: board.size, genes, units, members, signs: signs.collect() }
    }

    pub fn count_conflicts(&self, batch: &Batch, scores: &mut [f64]) {
        SCRATCH.with_borrow_mut(|scratch| match self.size {
            ..=8 => vectorised!(self.count_all::<u8>(batch, scores, scratch)),
            9..=16 => vectorised!(self.count_all::<u16>(batch, scores, scratch)),
            17..=32 => vectorised!(self.count_all::<u32>(batch, scores, scratch)),
            _ => vectorised!(self.count_all::<u64>(batch, scores, scratch)),
        });
    }

    #[inline(always)]
    fn count_all<D: Digits>(&self, batch: &Batch, scores: &mut [f64], scratch: &mut Vec<Block>) {
        let slots = (self.genes + self.size).next_multiple_of(LANES);
        let digit_blocks = slots * LANES / size_of::<Block>();
        scratch.resize(digit_blocks * (1 + size_of::<D>()), Block::default());
        let (digits, sets) = scratch.split_at_mut(digit_blocks);
        let (digits, sets): (&mut [u8], &mut [D]) =
            (bytemuck::cast_slice_mut(digits), bytemuck::cast_slice_mut(sets));

        for (group, scores) in scores.chunks_mut(LANES).enumerate() {
            let first = group * LANES;
            if scores.len() < FEWEST_IN_LANES {
                for (offset, score) in scores.iter_mut().enumerate() {
                    digits[..self.genes].copy_from_slice(&batch.row(first + offset)[..self.genes]);
                    *score = self.count::<D, 1>(digits.as_chunks_mut().0, sets.as_chunks_mut().0)
                        [0]
                    .into();
                }
                continue;
            }
            let tiles: &mut [[u8x16; LANES]] = bytemuck::cast_slice_mut(digits);
            let (genomes, stride) = (
                &batch.buffer::<u8x16>()[first * batch.stride::<u8x16>()..],
                batch.stride::<u8x16>(),
            );
            for (index, tile) in tiles[..self.genes.div_ceil(LANES)].iter_mut().enumerate() {
                *tile = transposed(std::array::from_fn(|lane| {
                    genomes[lane.min(scores.len() - 1) * stride + index]
                }));
            }
            let conflicts =
                self.count::<D, LANES>(digits.as_chunks_mut().0, sets.as_chunks_mut().0);
            scores
                .iter_mut()
                .zip(conflicts)
                .for_each(|(score, conflicts)| *score = conflicts.into());
        }
    }

    /// The conflicts of the grids whose genes stand in `digits`, one grid a lane.
    #[inline(always)]
    fn count<D: Digits, const N: usize>(
        &self,
        digits: &mut [[u8; N]],
        sets: &mut [[D; N]],
    ) -> [u16; N] {
        for (set, &digits) in sets.iter_mut().zip(&digits[..self.genes]) {
            *set = std::array::from_fn(|lane| D::only(digits[lane]));
        }
        let mut conflicts = [(self.units.len() * self.size) as u16; N];
        let mut members = &self.members[..];
        for &(fixed, genes) in &self.units {
            let (own, rest) = members.split_at(genes.into());
            members = rest;
            let mut present = [D::from_mask(fixed); N];
            for &gene in own {
                let set = sets[usize::from(gene)];
                present = std::array::from_fn(|lane| present[lane] | set[lane]);
            }
            conflicts = std::array::from_fn(|lane| conflicts[lane] - present[lane].count());
        }

        digits[self.genes..]
            .iter_mut()
            .zip(0..self.size as u8)
            .for_each(|(slot, digit)| *slot = [digit; N]);
        for &(smaller, greater) in &self.signs {
            let (smaller, greater) = (digits[usize::from(smaller)], digits[usize::from(greater)]);
            conflicts = std::array::from_fn(|lane| {
                conflicts[lane] + u16::from(smaller[lane] >= greater[lane])
            });
        }
        conflicts
    }
}

/// Four perfect shuffles turn sixteen rows of bytes into their columns.
#[inline(always)]
fn transposed(mut rows: [u8x16; LANES]) -> [u8x16; LANES] {
    for _ in 0..4 {
        let before = rows;
        for pair in 0..LANES / 2 {
            rows[2 * pair] = u8x16::interleave_low(before[pair], before[pair + LANES / 2]);
            rows[2 * pair + 1] = u8x16::interleave_high(before[pair], before[pair + LANES / 2]);
        }
    }
    rows
}
