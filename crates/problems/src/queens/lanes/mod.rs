//! Scores many small boards at once, one in each lane of a vector.

mod bytes;
mod words;

use archipel_core::genome::Batch;
use archipel_core::genome::raw::Raw;
use archipel_core::simd::prelude::*;
use archipel_core::simd::{room, transpose};
use archipel_core::vectorised;

use super::Queens;

/// A queen takes time by the board's width here, so on larger boards a table is faster.
const MOST_QUEENS: usize = 256;
const FEWEST_BOARDS: usize = 4;
/// So many boards are put side by side, whatever the width of a vector.
const BOARDS: usize = 64;
/// One gene of each of those boards.
type Row = [u8; BOARDS];

/// Scores the boards and says so, unless scoring them one by one is faster.
pub(super) fn score(
    problem: Queens,
    batch: &Batch,
    scores: &mut [f64],
    scratch: &mut Vec<u8>,
) -> bool {
    problem.size <= MOST_QUEENS
        && scores.len() >= FEWEST_BOARDS
        && vectorised!(simd => score_with(simd, problem, batch, scores, scratch))
}

#[inline(always)]
fn score_with<S: Simd>(
    simd: S,
    Queens { size, counts_pairs }: Queens,
    batch: &Batch,
    scores: &mut [f64],
    scratch: &mut Vec<u8>,
) -> bool {
    let (stride, lanes) = (batch.stride::<u8>(), S::u8s::LEN.min(scores.len()));
    let in_words = words::fit::<S>(size);
    let pays = if counts_pairs { 4 * size <= 7 * lanes } else { in_words || size <= 7 * lanes };
    if !pays {
        return false;
    }
    let scratch = room(scratch, BOARDS * (stride + size.max(bytes::workspace(size))));
    let (rows, spare) = scratch.as_chunks_mut().0.split_at_mut(stride);
    for (genomes, scores) in batch.buffer().chunks(BOARDS * stride).zip(scores.chunks_mut(BOARDS)) {
        transpose(genomes, rows);
        if in_words && !counts_pairs {
            words::surplus(simd, &rows[..size], scores);
            continue;
        }
        for (vector, scores) in scores.chunks_mut(S::u8s::LEN).enumerate() {
            let counts = match counts_pairs {
                true => pairs(simd, &mut rows[..size], spare, vector),
                false => bytes::surplus(simd, &rows[..size], spare, vector),
            };
            scores.iter_mut().zip(counts).for_each(|(score, count)| *score = count.into());
        }
    }
    true
}

/// Compares each two queens of one vector's boards, whose rows become their rising diagonals.
#[inline(always)]
fn pairs<S: Simd>(
    simd: S,
    rising: &mut [Row],
    falling: &mut [Row],
    vector: usize,
) -> [u16; BOARDS] {
    let mut totals = [0; BOARDS];
    for row in 0..rising.len() {
        let columns = load(simd, &rising[row], vector);
        let (up, down) = (columns + row as u8, columns - row as u8);
        let (mut ups, mut downs) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 0));
        for (rising, falling) in rising[..row].iter().zip(&falling[..row]) {
            ups = up.simd_eq(load(simd, rising, 0)).select(ups + 1, ups);
            downs = down.simd_eq(load(simd, falling, 0)).select(downs + 1, downs);
        }
        store::<S>(up, &mut rising[row]);
        store::<S>(down, &mut falling[row]);
        add::<S>(&mut totals, ups + downs);
    }
    totals
}

/// One of the vectors that a row holds.
#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row, vector: usize) -> S::u8s {
    S::u8s::from_slice(simd, &row[vector * S::u8s::LEN % BOARDS..][..S::u8s::LEN])
}

/// Overwrites a row's first vector.
#[inline(always)]
fn store<S: Simd>(bytes: S::u8s, row: &mut Row) {
    bytes.store_slice(&mut row[..S::u8s::LEN]);
}

#[inline(always)]
fn add<S: Simd>(totals: &mut [u16; BOARDS], counts: S::u8s) {
    totals.iter_mut().zip(counts.as_slice()).for_each(|(total, &count)| *total += u16::from(count));
}
