//! Counts the conflicts of many grids at once, one in each lane of a vector.

use std::cell::RefCell;
use std::ops::Range;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::Raw;
use archipel_core::simd::prelude::*;
use archipel_core::simd::{room, transpose, u8x32, u8x64};
use archipel_core::vectorised;

use super::encoding::Layout;

const MOST_LANES: usize = 64;
/// Fewer genomes than this are scored one by one.
const FEWEST_IN_LANES: usize = 3;
/// One shuffle looks among so many digits.
const PAGE: usize = 16;

/// The puzzle's rules in terms of *slots*: the genes, then a constant slot for each digit.
pub(super) struct Kernel {
    size: usize,
    genes: usize,
    /// Those that can have a surplus.
    units: Vec<Unit>,
    /// Their genes, unit after unit.
    members: Vec<u16>,
    /// For each page of digits, its first, and what the units lack of it.
    pages: Vec<(u8, Vec<Wanted>)>,
    /// The smaller and the greater slot of each inequality.
    signs: Vec<(u16, u16)>,
}

struct Unit {
    /// The digits that its givens lack. It has a gene for each.
    missing: u64,
    members: Range<usize>,
}

/// Up to eight of a unit's missing digits.
struct Wanted {
    /// A bit of its own for each of them, and 0 for the page's other digits.
    bits: [u8; PAGE],
    members: Range<usize>,
}

thread_local! {
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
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
            let (missing, first) = (board.missing(unit, &layout.fixed), members.len());
            let free = board.members(unit).filter(|&cell| layout.fixed[cell].is_none());
            members.extend(free.map(|cell| slots[cell]));
            units.push(Unit { missing, members: first..members.len() });
        }
        // Of several pages, each keeps its last entry for the digits of the others.
        let length = if board.size <= PAGE { PAGE } else { PAGE - 1 };
        let page = |first: usize| {
            (first as u8, units.iter().flat_map(|unit| unit.wanted(first, length)).collect())
        };
        let pages = (0..board.size).step_by(length).map(page).collect();
        let signs = board
            .puzzle
            .less_than
            .iter()
            .map(|&(smaller, greater)| (slots[smaller], slots[greater]));
        Self { size: board.size, genes, units, members, pages, signs: signs.collect() }
    }

    pub fn count_conflicts(&self, batch: &Batch, scores: &mut [f64]) {
        let (mut genomes, stride, mut scores) =
            (batch.buffer::<u8>(), batch.stride::<u8>(), scores);
        if scores.len() >= FEWEST_IN_LANES {
            SCRATCH.with_borrow_mut(|scratch| {
                // Room for the digits of every slot, and for their places in a page.
                let scratch = room(scratch, 2 * MOST_LANES * (stride + self.size));
                vectorised!(simd => while scores.len() >= FEWEST_IN_LANES {
                    let count = scores.len().min(MOST_LANES);
                    let own = scores.split_off_mut(..count).unwrap_or_default();
                    let group = (genomes.split_off(..count * stride).unwrap_or_default(), stride);
                    match count {
                        ..=32 => self.count_group::<_, u8x32<_>, 32>(simd, group, scratch, own),
                        _ => self.count_group::<_, u8x64<_>, 64>(simd, group, scratch, own),
                    }
                });
            });
        }
        for (score, genes) in scores.iter_mut().zip(genomes.chunks_exact(stride)) {
            *score = self.count_one(genes) as f64;
        }
    }

    fn count_one(&self, genes: &[u8]) -> usize {
        let lacking = |Unit { missing, members }: &Unit| {
            let own = self.members[members.clone()].iter().map(|&gene| genes[usize::from(gene)]);
            own.fold(*missing, |set, digit| set & !(1 << digit)).count_ones() as usize
        };
        let digit =
            |slot: usize| slot.checked_sub(self.genes).unwrap_or_else(|| genes[slot].into());
        let is_broken =
            |&&(smaller, greater): &&(u16, u16)| digit(smaller.into()) >= digit(greater.into());
        self.units.iter().map(lacking).sum::<usize>() + self.signs.iter().filter(is_broken).count()
    }

    /// Scores up to `LANES` genomes, which is what a vector `V` holds.
    #[inline(always)]
    fn count_group<S: Simd, V, const LANES: usize>(
        &self,
        simd: S,
        (genomes, stride): (&[u8], usize),
        scratch: &mut [u8],
        scores: &mut [f64],
    ) where
        V: SimdInt<S, Element = u8, Array = [u8; LANES], ByteVector = V>
            + SimdWiden<S, Widened: SimdInt<S, Element = u16>>,
    {
        let (digits, spare) = scratch.as_chunks_mut::<LANES>().0.split_at_mut(stride + self.size);
        transpose(genomes, &mut digits[..stride]);
        let zero = V::splat(simd, 0);

        // The rules that hold: each missing digit that a unit has, and each inequality.
        let mut kept = zero.widen();
        for (first, wanted) in &self.pages {
            let mut places = &*digits;
            if self.pages.len() > 1 {
                for (places, &digits) in spare.iter_mut().zip(&digits[..self.genes]) {
                    let last = V::splat(simd, PAGE as u8 - 1);
                    *places = (V::load_array(simd, digits) - *first).min(last).to_array();
                }
                places = spare;
            }
            for wanted in wanted.chunks(usize::from(u8::MAX) / 8) {
                let mut found = zero;
                for Wanted { bits, members } in wanted {
                    let bits = V::block_splat(V::Block::from_slice(simd, bits));
                    let mut present = zero;
                    for &gene in &self.members[members.clone()] {
                        present |= bits.swizzle_dyn_within_blocks(V::load_array(
                            simd,
                            places[usize::from(gene)],
                        ));
                    }
                    found += present.count_ones();
                }
                kept = add(kept, found);
            }
        }

        if !self.signs.is_empty() {
            for (slot, digit) in digits[self.genes..].iter_mut().zip(0..self.size as u8) {
                *slot = [digit; LANES];
            }
        }
        for signs in self.signs.chunks(u8::MAX.into()) {
            let mut holding = zero;
            for &(smaller, greater) in signs {
                let smaller = V::load_array(simd, digits[usize::from(smaller)]);
                let holds = smaller.simd_lt(V::load_array(simd, digits[usize::from(greater)]));
                holding = Select::<V>::select(holds, holding + 1, holding);
            }
            kept = add(kept, holding);
        }

        let rules = (self.members.len() + self.signs.len()) as i32;
        let mut totals = [0; LANES];
        kept.0.store_slice(&mut totals[..LANES / 2]);
        kept.1.store_slice(&mut totals[LANES / 2..]);
        for (score, &kept) in scores.iter_mut().zip(&totals) {
            *score = (rules - i32::from(kept)).into();
        }
    }
}

impl Unit {
    /// Its missing digits among so many from `first` on.
    fn wanted(&self, first: usize, length: usize) -> Vec<Wanted> {
        let places =
            Vec::from_iter((0..length).filter(|place| self.missing >> first >> place & 1 == 1));
        let wanted = |places: &[usize]| {
            let mut bits = [0; PAGE];
            places.iter().zip(0..).for_each(|(&place, bit)| bits[place] = 1 << bit);
            Wanted { bits, members: self.members.clone() }
        };
        places.chunks(8).map(wanted).collect()
    }
}

/// Adds counts in bytes to the two halves of wider ones.
#[inline(always)]
fn add<S: Simd, V: SimdWiden<S>>(
    totals: (V::Widened, V::Widened),
    counts: V,
) -> (V::Widened, V::Widened) {
    let (low, high) = counts.widen();
    (totals.0 + low, totals.1 + high)
}
