//! Each board's diagonals as two sets of bits, in bytes that lie in memory.

use archipel_core::simd::prelude::*;

use super::{BOARDS, Row, add, load, store};

/// A set of columns is taken this many bytes at a time.
const GROUP: usize = 4;
/// A queen's column as its bit in a group's bytes, and then the number of that group.
type Queen = [Row; GROUP + 1];

/// The rows that [`surplus`] needs.
pub(super) fn workspace(size: usize) -> usize {
    (GROUP + 1) * size.div_ceil(8) + 2 * set_bytes(size)
}

fn set_bytes(size: usize) -> usize {
    size.div_ceil(8) + GROUP * size.div_ceil(8 * GROUP)
}

/// The queens less the diagonals that hold one, on one vector's boards.
///
/// Rows that lie 8 apart put their queens into the same bits of neighbouring bytes, so they are
/// entered together, and then the sets move on by a bit.
#[inline(always)]
pub(super) fn surplus<S: Simd>(
    simd: S,
    rows: &[Row],
    workspace: &mut [Row],
    vector: usize,
) -> [u16; BOARDS] {
    let (size, zero) = (rows.len(), S::u8s::splat(simd, 0));
    let (sets, queens) = workspace.split_at_mut(2 * set_bytes(size));
    sets.iter_mut().for_each(|byte| store::<S>(zero, byte));
    let (rising, falling) = sets.split_at_mut(set_bytes(size));
    let queens = &mut queens.as_chunks_mut().0[..size.div_ceil(8)];
    for offset in (0..size.min(8)).rev() {
        let count = (size - offset).div_ceil(8);
        for (queen, row) in queens.iter_mut().zip(rows[offset..].iter().step_by(8)) {
            split_column(simd, load(simd, row, vector), queen);
        }
        for group in 0..size.div_ceil(8 * GROUP) {
            // The falling set moves down, so it has a byte to spare below.
            let falling = &mut falling[1 + GROUP * group + queens.len() - count..];
            enter(simd, &queens[..count], group, &mut rising[GROUP * group..], falling);
        }
        if offset > 0 {
            let (mut carry, mut borrow) = (zero, zero);
            for (up, down) in rising.iter_mut().zip(falling.iter_mut().rev()) {
                let (ups, downs) = (load(simd, up, 0), load(simd, down, 0));
                store::<S>((ups + ups) | carry, up);
                store::<S>(downs >> 1 | borrow, down);
                (carry, borrow) = (ups >> 7, downs << 7);
            }
        }
    }
    let mut occupied = [0; BOARDS];
    for bytes in sets.chunks(usize::from(u8::MAX) / 8) {
        let mut count = zero;
        for byte in bytes {
            count += load(simd, byte, 0).count_ones();
        }
        add::<S>(&mut occupied, count);
    }
    occupied.map(|occupied| 2 * size as u16 - occupied)
}

#[inline(always)]
fn split_column<S: Simd>(simd: S, column: S::u8s, queen: &mut Queen) {
    let is_upper = (column & 16).simd_eq(16);
    for byte in 0..2 {
        let bit_of = S::u8s::from_fn(simd, |lane| ((1u16 << (lane % 16)) >> (8 * byte)) as u8);
        let bit = bit_of.swizzle_dyn_within_blocks(column & 15);
        let upper = is_upper.select(bit, S::u8s::splat(simd, 0));
        store::<S>(bit ^ upper, &mut queen[byte]);
        store::<S>(upper, &mut queen[byte + 2]);
    }
    store::<S>(column >> 5, &mut queen[GROUP]);
}

/// Enters those of the queens, which stand 8 rows apart, whose columns lie in one group. The bytes
/// that a queen can reach slide along the sets, and stay in registers meanwhile.
#[inline(always)]
fn enter<S: Simd>(
    simd: S,
    queens: &[Queen],
    group: usize,
    rising: &mut [Row],
    falling: &mut [Row],
) {
    let zero = S::u8s::splat(simd, 0);
    let (rising, last_rising) = rising.split_at_mut(queens.len());
    let (last_falling, falling) = falling.split_at_mut(GROUP - 1);
    let (mut up, mut down) = ([zero; GROUP], [zero; GROUP]);
    let falling = falling[..queens.len()].iter_mut().rev();
    for ((queen, rising), falling) in queens.iter().zip(rising).zip(falling) {
        let is_in_group = load(simd, &queen[GROUP], 0).simd_eq(group as u8);
        for byte in 0..GROUP {
            let bit = is_in_group.select(load(simd, &queen[byte], 0), zero);
            (up[byte], down[byte]) = (up[byte] | bit, down[byte] | bit);
        }
        unite(simd, rising, up[0]);
        unite(simd, falling, down[3]);
        (up, down) = ([up[1], up[2], up[3], zero], [zero, down[0], down[1], down[2]]);
    }
    for byte in 0..GROUP - 1 {
        unite(simd, &mut last_rising[byte], up[byte]);
        unite(simd, &mut last_falling[byte], down[byte + 1]);
    }
}

#[inline(always)]
fn unite<S: Simd>(simd: S, byte: &mut Row, bits: S::u8s) {
    store::<S>(load(simd, byte, 0) | bits, byte);
}
