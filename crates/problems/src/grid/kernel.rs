//! Counts the conflicts of many grids at once, one in each lane of a vector.

use std::cell::RefCell;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::Raw;
use archipel_core::simd::prelude::*;
use archipel_core::simd::{room, transpose, u8x32, u8x64};
use archipel_core::vectorised;

use super::encoding::Layout;

const MOST_LANES: usize = 64;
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
            let missing = board.missing(unit, &layout.fixed);
            let free = board.members(unit).filter(|&cell| layout.fixed[cell].is_none());
            members.extend(free.map(|cell| slots[cell]));
            units.push((board.all_digits() & !missing, missing.count_ones() as u8));
        }
        let signs = board
            .puzzle
            .less_than
            .iter()
            .map(|&(smaller, greater)| (slots[smaller], slots[greater]));
        Self { size: board.size, genes, units, members, signs: signs.collect() }
    }

    pub fn count_conflicts(&self, batch: &Batch, scores: &mut [f64]) {
        let (mut genomes, stride, mut scores) =
            (batch.buffer::<u8>(), batch.stride::<u8>(), scores);
        if scores.len() >= FEWEST_IN_LANES {
            SCRATCH.with_borrow_mut(|scratch| {
                // Room for the digits of every slot, and two bytes of sets.
                let scratch = room(scratch, 3 * MOST_LANES * (stride + self.size));
                while scores.len() >= FEWEST_IN_LANES {
                    let is_wide = scores.len() > MOST_LANES / 2;
                    let count = scores.len().min(MOST_LANES);
                    let own = scores.split_off_mut(..count).unwrap_or_default();
                    let group = genomes.split_off(..count * stride).unwrap_or_default();
                    let group = (group, stride);
                    vectorised!(simd => match (is_wide, self.size) {
                        (false, ..=8) => self.count_group::<_, u8x32<_>, 32, 1>(simd, group, scratch, own),
                        (false, _) => self.count_group::<_, u8x32<_>, 32, 2>(simd, group, scratch, own),
                        (true, ..=8) => self.count_group::<_, u8x64<_>, 64, 1>(simd, group, scratch, own),
                        (true, _) => self.count_group::<_, u8x64<_>, 64, 2>(simd, group, scratch, own),
                    });
                }
            });
        }
        for (score, genes) in scores.iter_mut().zip(genomes.chunks_exact(stride)) {
            *score = self.count_one(genes) as f64;
        }
    }

    /// Each unit's fixed digits and its genes.
    #[inline(always)]
    fn units(&self) -> impl Iterator<Item = (u64, &[u16])> {
        let mut members = &self.members[..];
        self.units.iter().map(move |&(fixed, genes)| {
            (fixed, members.split_off(..genes.into()).unwrap_or_default())
        })
    }

    fn count_one(&self, genes: &[u8]) -> usize {
        let missing = |(fixed, own): (u64, &[u16])| {
            let present = own.iter().fold(fixed, |set, &gene| set | 1 << genes[usize::from(gene)]);
            self.size - present.count_ones() as usize
        };
        let digit =
            |slot: usize| slot.checked_sub(self.genes).unwrap_or_else(|| genes[slot].into());
        let is_broken =
            |&&(smaller, greater): &&(u16, u16)| digit(smaller.into()) >= digit(greater.into());
        self.units().map(missing).sum::<usize>() + self.signs.iter().filter(is_broken).count()
    }

    /// Scores up to `LANES` genomes, which is what a vector `V` holds. A set of digits is taken
    /// `BYTES` bytes at a time.
    #[inline(always)]
    fn count_group<S: Simd, V, const LANES: usize, const BYTES: usize>(
        &self,
        simd: S,
        (genomes, stride): (&[u8], usize),
        scratch: &mut [u8],
        scores: &mut [f64],
    ) where
        V: SimdInt<S, Element = u8, Array = [u8; LANES], ByteVector = V>
            + SimdWiden<S, Widened: SimdInt<S, Element = u16>>,
    {
        let (digits, sets) = scratch.split_at_mut(LANES * (stride + self.size));
        let digits = digits.as_chunks_mut::<LANES>().0;
        transpose(genomes, &mut digits[..stride]);
        let sets = &mut sets.as_chunks_mut::<LANES>().0.as_chunks_mut::<BYTES>().0[..self.genes];
        let zero = V::splat(simd, 0);
        let bit_of = V::load_array(simd, const { bits_of_digits() });

        // The rules that hold: each digit that a unit has, and each inequality.
        let (mut kept, mut pending, mut most_pending) = (zero.widen(), zero, 0);
        for first in (0..self.size).step_by(8 * BYTES) {
            for (set, &digits) in sets.iter_mut().zip(&*digits) {
                for (byte, set) in set.iter_mut().enumerate() {
                    let places = V::load_array(simd, digits) - (first + 8 * byte) as u8;
                    *set =
                        bit_of.swizzle_dyn_within_blocks(places.min(V::splat(simd, 8))).to_array();
                }
            }
            for (fixed, own) in self.units() {
                let mut present = [zero; BYTES];
                for (byte, present) in present.iter_mut().enumerate() {
                    *present = V::splat(simd, (fixed >> (first + 8 * byte)) as u8);
                }
                for &gene in own {
                    for (present, &set) in present.iter_mut().zip(&sets[usize::from(gene)]) {
                        *present |= V::load_array(simd, set);
                    }
                }
                for present in present {
                    pending += present.count_ones();
                }
                most_pending += 8 * BYTES;
                if most_pending + 8 * BYTES > u8::MAX.into() {
                    (kept, pending, most_pending) = (add(kept, pending), zero, 0);
                }
            }
        }
        kept = add(kept, pending);

        for (slot, digit) in digits[self.genes..].iter_mut().zip(0..self.size as u8) {
            *slot = [digit; LANES];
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

        let rules = (self.units.len() * self.size + self.signs.len()) as i32;
        let mut totals = [0; LANES];
        kept.0.store_slice(&mut totals[..LANES / 2]);
        kept.1.store_slice(&mut totals[LANES / 2..]);
        for (score, &kept) in scores.iter_mut().zip(&totals) {
            *score = (rules - i32::from(kept)).into();
        }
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

/// For each block of a vector, the bit of each of eight digits and then no bit.
const fn bits_of_digits<const LANES: usize>() -> [u8; LANES] {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        bits[lane] = 1u8.unbounded_shl(lane as u32 % 16);
        lane += 1;
    }
    bits
}
