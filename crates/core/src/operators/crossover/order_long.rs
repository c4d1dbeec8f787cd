//! The order crossover on genes of 16 bits, 32 at a time.
//!
//! It makes the same children as [`order`](super::ordering::order).

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::{Avx512, kernel};

use super::stretch;
use crate::genome::Batch;
use crate::genome::raw::{Block, Raw};
use crate::operators::{Context, Crossover, Mating, room};

/// A look-up takes a step for each so many entries of the table.
const PAGE: usize = 64;
/// A page of the table holds a bit for each of so many values.
const VALUES_IN_PAGE: usize = 16 * PAGE;
/// Beyond this many genes, looking up each on its own is faster.
pub(super) const MOST_GENES: usize = 32 * VALUES_IN_PAGE;

pub(super) struct Order(pub Avx512);

impl Crossover for Order {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        let length = parents.shape().length();
        let values = length.next_multiple_of(VALUES_IN_PAGE);
        // A table that any gene can index spares bounds checks.
        let marks = room(&mut context.scratch.marks, 1 << u16::BITS);
        let wanted = room(&mut context.scratch.words, values / 64);
        let others: &mut [u16] = cast_slice_mut(room(&mut context.scratch.indices, length + 32));
        for mating in matings {
            let (kept, first) =
                (stretch(length, &mut context.random), parents.row::<u16>(mating.first));
            marks[..values].fill(1);
            let (groups, rest) = first[kept.clone()].as_chunks::<8>();
            for group in groups {
                group.iter().for_each(|&value| marks[usize::from(value)] = 0);
            }
            rest.iter().for_each(|&value| marks[usize::from(value)] = 0);
            let resume =
                filter(self.0, parents.row(mating.second), kept.end, marks, wanted, others);

            // The values before `resume` follow the last one.
            let count = length - kept.len();
            others.copy_within(..resume, count);
            let (tail, head) = others[resume..][..count].split_at(length - kept.end);
            let child = children.row_mut::<u16>(mating.child);
            child[kept.clone()].copy_from_slice(&first[kept.clone()]);
            child[length..].fill(0);
            child[kept.end..length].copy_from_slice(tail);
            child[..kept.start].copy_from_slice(head);
        }
    }
}

kernel!(
    /// Packs the marked values into `others`, and counts those that precede `end`. The padding may
    /// follow them.
    fn filter(
        simd: Avx512,
        genes: &[Block],
        end: usize,
        marks: &[u8],
        wanted: &mut [u64],
        others: &mut [u16],
    ) -> usize {
        for (word, &marks) in wanted.iter_mut().zip(marks.as_chunks::<64>().0) {
            *word = _mm512_test_epi8_mask(cast(marks), cast(marks));
        }
        let pages = cast_slice(wanted).as_chunks().0;
        let (mut found, mut before_end) = (0, 0);
        for (vector, blocks) in genes.chunks(2).enumerate() {
            let values: __m512i = cast([blocks[0], blocks[blocks.len() - 1]]);
            let entries = look_up(simd, pages, _mm512_srli_epi16::<4>(values));
            let places = _mm512_and_si512(values, _mm512_set1_epi16(15));
            let is_wanted =
                _mm512_test_epi16_mask(_mm512_srlv_epi16(entries, places), _mm512_set1_epi16(1));
            let packed: [u16; 32] = cast(_mm512_maskz_compress_epi16(is_wanted, values));
            others[found..][..32].copy_from_slice(&packed);
            found += is_wanted.count_ones() as usize;
            let early = end.saturating_sub(32 * vector).min(32) as u32;
            before_end += _bzhi_u32(is_wanted, early).count_ones() as usize;
        }
        before_end
    }
);

kernel!(
    /// The entries at these indices, each of 16 bits.
    #[inline(always)]
    fn look_up(simd: Avx512, pages: &[[u16; PAGE]], indices: __m512i) -> __m512i {
        let (mut entries, mut start) = (_mm512_setzero_si512(), _mm512_setzero_si512());
        for &page in pages {
            let [low, high]: [__m512i; 2] = cast(page);
            let found = _mm512_permutex2var_epi16(low, indices, high);
            entries =
                _mm512_mask_blend_epi16(_mm512_cmpge_epu16_mask(indices, start), entries, found);
            start = _mm512_add_epi16(start, _mm512_set1_epi16(PAGE as i16));
        }
        entries
    }
);
