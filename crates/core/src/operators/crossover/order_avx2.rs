//! The order crossover on up to 256 genes, 32 at a time.
//!
//! No compiler vectorises a filter, so this one is written by hand. It makes the same children as
//! [`order`](super::ordering::order). The `V3` token proves that the processor has AVX2.

use std::arch::x86_64::{__m128i, __m256i};
use std::ops::Range;

use bytemuck::{cast, pod_read_unaligned};
use pulp::x86::V3;

use super::stretch;
use crate::genome::raw::{Block, Raw};
use crate::genome::{Batch, Shape};
use crate::operators::{Context, Crossover, Mating};

/// The set of one value, laid out for byte shuffles: its low four bits and its top bit choose the
/// byte, and the other three the bit.
static SINGLETONS: [Block; 256] = {
    let mut sets = [Block([0; 4]); 256];
    let mut value = 0;
    while value < 256 {
        let byte = value % 16 + value / 128 * 16;
        sets[value].0[byte / 8] = 1 << (byte % 8 * 8 + value / 16 % 8);
        value += 1;
    }
    sets
};

/// For each choice among eight bytes, the shuffle that moves the chosen ones to the front.
static PACKINGS: [[u8; 8]; 256] = {
    let mut shuffles = [[0; 8]; 256];
    let mut choice = 0;
    while choice < 256 {
        let (mut left, mut place) = (choice, 0);
        while left != 0 {
            shuffles[choice][place] = left.trailing_zeros() as u8;
            (left, place) = (left & (left - 1), place + 1);
        }
        choice += 1;
    }
    shuffles
};

/// The filtered values start this far into their buffer, since a load may begin before them.
const MARGIN: usize = 256;
type Buffer = [u8; 1024];

pub(super) struct Order(V3);

impl Crossover for Order {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        let (length, mut others) = (parents.shape().length(), [0; size_of::<Buffer>()]);
        self.0.vectorize(
            #[inline(always)]
            || {
                for mating in matings {
                    let kept = stretch(length, &mut context.random);
                    let (first, second) = (parents.row(mating.first), parents.row(mating.second));
                    let taken = self.set_of(&bytemuck::cast_slice(first)[kept.clone()]);
                    let resume = self.filter(second, taken, kept.end, &mut others);
                    let child = children.row_mut(mating.child);
                    self.assemble(first, (kept, length), (&mut others, resume), child);
                }
            },
        );
    }
}

impl Order {
    /// This kernel, if the processor and the shape allow it.
    pub fn for_shape(shape: &Shape) -> Option<Self> {
        let fits =
            (2..=256).contains(&shape.length()) && *shape == Shape::permutation(shape.length());
        crate::simd::avx2().filter(|_| fits).map(Self)
    }

    #[inline(always)]
    fn set_of(&self, values: &[u8]) -> Block {
        let mut set = splat(0);
        for &value in values {
            set = self.0.avx2._mm256_or_si256(set, cast(SINGLETONS[usize::from(value)]));
        }
        cast(set)
    }

    /// Packs the values that are not `taken` into `others`, and counts those that precede `end`.
    #[inline(always)]
    fn filter(&self, genes: &[Block], taken: Block, end: usize, others: &mut Buffer) -> usize {
        let V3 { avx2, ssse3, .. } = self.0;
        let [low, high] = cast::<_, [__m128i; 2]>(taken).map(|half| cast([half; 2]));
        let bit_of = cast([0x8040_2010_0804_0201_u64; 4]);
        let (mut found, mut before_end) = (MARGIN, 0);
        for (block, &genes) in genes.iter().enumerate() {
            let values = cast(genes);
            let bytes = avx2._mm256_or_si256(
                avx2._mm256_shuffle_epi8(low, values),
                avx2._mm256_shuffle_epi8(high, avx2._mm256_xor_si256(values, splat(128))),
            );
            let nibbles = avx2._mm256_and_si256(avx2._mm256_srli_epi16::<4>(values), splat(7));
            let bits = avx2._mm256_and_si256(bytes, avx2._mm256_shuffle_epi8(bit_of, nibbles));
            let wanted = avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(bits, splat(0))) as u32;

            let late = u32::MAX.unbounded_shl(end.saturating_sub(32 * block) as u32);
            before_end += (wanted & !late).count_ones() as usize;
            for (eight, choice) in genes.0.into_iter().zip(wanted.to_le_bytes()) {
                let shuffle = cast([PACKINGS[usize::from(choice)], [0; 8]]);
                let [packed, _]: [[u8; 8]; 2] =
                    cast(ssse3._mm_shuffle_epi8(cast([eight, 0]), shuffle));
                others[found..found + 8].copy_from_slice(&packed);
                found += choice.count_ones() as usize;
            }
        }
        before_end
    }

    /// Writes `kept` of the first parent, and round it the others from number `resume` on.
    #[inline(always)]
    fn assemble(
        &self,
        first: &[Block],
        (kept, length): (Range<usize>, usize),
        (others, resume): (&mut Buffer, usize),
        child: &mut [Block],
    ) {
        let avx2 = self.0.avx2;
        // A second copy right after the first lets plain loads wrap round.
        for start in (0..first.len()).map(|block| MARGIN + 32 * block) {
            others.copy_within(start..start + 32, start + length - kept.len());
        }
        let load = |start: usize| pod_read_unaligned(&others[start..start + 32]);
        let mut genes: __m256i = cast(std::array::from_fn::<u8, 32, _>(|gene| gene as u8));
        for (block, (child, &first)) in child.iter_mut().zip(first).enumerate() {
            let from =
                |gene| avx2._mm256_cmpeq_epi8(avx2._mm256_max_epu8(genes, splat(gene)), genes);
            let up_to =
                |gene| avx2._mm256_cmpeq_epi8(avx2._mm256_min_epu8(genes, splat(gene)), genes);
            let tail = MARGIN + resume + 32 * block - kept.end;
            let head = avx2._mm256_blendv_epi8(load(tail + length), cast(first), from(kept.start));
            let whole = avx2._mm256_blendv_epi8(load(tail), head, up_to(kept.end - 1));
            *child = cast(avx2._mm256_and_si256(whole, up_to(length - 1)));
            genes = avx2._mm256_add_epi8(genes, splat(32));
        }
    }
}

#[inline(always)]
fn splat(byte: usize) -> __m256i {
    cast([byte as u8; 32])
}
