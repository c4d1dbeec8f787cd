//! Tournament selection. All tournaments go round by round, so that the processor overlaps them.

use std::array::from_fn;
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{Context, Selection, room};
use crate::kinds::{Kind, Parameter};
use crate::random::scale;
use crate::ranking::grade;
use crate::simd::keep_passes_apart;
use crate::vectorised;

/// Draws are made for a multiple of this many tournaments.
const LANES: usize = 32;
/// So many rounds are drawn and played at once.
const ROUNDS: usize = 3;

/// Tournaments of this size.
pub fn tournament(size: usize) -> Box<dyn Selection> {
    Box::new(Tournament { size })
}

pub(super) struct Tournament {
    size: usize,
}

impl Tournament {
    pub const KIND: Kind = Kind::selection(
        "tournament",
        "the best of a few members, drawn with replacement",
        &[Parameter::integer("size", 1, 1_000_000, "members drawn").default(3.0)],
        |arguments, _| Ok(Box::new(Self { size: arguments.count("size") })),
    );

    /// The earlier entrant wins a tie. Grades change no winner, and are only faster.
    #[inline(always)]
    fn play<S: Simd>(
        &self,
        simd: S,
        costs: &[f64],
        most_graded: usize,
        parents: &mut [usize],
        context: &mut Context<'_>,
    ) {
        let (padded, width) = (parents.len().next_multiple_of(LANES), S::u8s::LEN);
        let is_worth_grading = costs.len() <= most_graded;
        let graded = if is_worth_grading { costs.len().next_multiple_of(page::<S>()) } else { 0 };
        let grades = room(&mut context.scratch.marks, graded);
        let has_grades = is_worth_grading && grade(costs, grades);
        // The last vector of grades may reach past the draws. The left-overs there become entrants
        // too, as narrowing demands, but win nothing.
        let overhang = if has_grades { padded.next_multiple_of(width) - padded } else { 0 };
        for first in (0..self.size).step_by(ROUNDS) {
            let rounds = ROUNDS.min(self.size - first);
            let words = room(&mut context.scratch.words, (rounds * padded + overhang) / 2);
            context.random.fill(&mut words[..rounds * padded / 2]);
            to_entrants(words, costs.len());
            let (entrants, is_first): (&[u32], _) = (bytemuck::cast_slice(words), first == 0);
            if has_grades {
                for (vector, winners) in parents.chunks_mut(width).enumerate() {
                    // To play a round twice changes nothing.
                    let start = |round: usize| round.min(rounds - 1) * padded + vector * width;
                    let own = from_fn(|round| &entrants[start(round)..][..width]);
                    let found = play_by_grades(simd, grades, own);
                    if is_first {
                        winners
                            .iter_mut()
                            .zip(&found)
                            .for_each(|(winner, &own)| *winner = own.into());
                    } else {
                        for (winner, &own) in winners.iter_mut().zip(&found) {
                            let own = usize::from(own);
                            *winner =
                                select_unpredictable(grades[own] < grades[*winner], own, *winner);
                        }
                    }
                }
                continue;
            }
            match rounds {
                1 => play::<1>(is_first, costs, entrants, parents),
                2 => play::<2>(is_first, costs, entrants, parents),
                _ => play::<ROUNDS>(is_first, costs, entrants, parents),
            }
        }
    }
}

impl Selection for Tournament {
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        vectorised!(simd => self.play(simd, costs, most_graded(simd), parents, context));
    }
}

/// One shuffle looks among so many grades. Only AVX-512 has a quick one across a whole vector.
#[inline(always)]
fn page<S: Simd>() -> usize {
    if S::u8s::LEN == 64 { 64 } else { 16 }
}

/// Beyond this many members, looking up each cost is faster than going through all pages of grades.
#[inline(always)]
fn most_graded<S: Simd>(_: S) -> usize {
    page::<S>() * S::u8s::LEN
}

/// Scales each half of a word to a member. The halves stay in place, so no shuffle is needed.
#[inline(always)]
fn to_entrants(words: &mut [u64], members: usize) {
    for words in words.as_chunks_mut::<{ LANES / 2 }>().0 {
        keep_passes_apart();
        for word in words {
            let scaled = |half: u64| u64::from(scale(half as u32, members as u32));
            *word = scaled(*word >> 32) << 32 | scaled(*word);
        }
    }
}

/// In each round, an entrant takes the place of the winner so far if its cost is lower.
#[inline(always)]
fn play<const COUNT: usize>(
    is_first: bool,
    costs: &[f64],
    entrants: &[u32],
    winners: &mut [usize],
) {
    let (padded, count) = (entrants.len() / COUNT, winners.len());
    let rounds: [&[u32]; COUNT] = from_fn(|round| &entrants[round * padded..][..count]);
    for tournament in 0..count {
        let entrant = |round: usize| rounds[round][tournament] as usize;
        let mut winner = if is_first { entrant(0) } else { winners[tournament] };
        let mut lowest = costs[winner];
        for round in usize::from(is_first)..COUNT {
            let cost = costs[entrant(round)];
            winner = select_unpredictable(cost < lowest, entrant(round), winner);
            lowest = if cost < lowest { cost } else { lowest };
        }
        winners[tournament] = winner;
    }
}

/// The winners of some rounds of one vector's tournaments, where the costs have `grades`.
#[inline(always)]
fn play_by_grades<S: Simd>(simd: S, grades: &[u8], rounds: [&[u32]; ROUNDS]) -> [u16; 64] {
    let (zero, length) = (S::u8s::splat(simd, 0), page::<S>());
    let (shift, mask) = (length.ilog2(), length as u16 - 1);
    let (mut pages, mut places, mut found) = ([zero; ROUNDS], [zero; ROUNDS], [zero; ROUNDS]);
    for (round, entrants) in rounds.into_iter().enumerate() {
        let mut shorts = [S::u16s::splat(simd, 0); 2];
        for (shorts, entrants) in shorts.iter_mut().zip(entrants.chunks_exact(S::u16s::LEN)) {
            let (low, high) = entrants.split_at(S::u32s::LEN);
            *shorts =
                S::u32s::from_slice(simd, low).relaxed_narrow(S::u32s::from_slice(simd, high));
        }
        pages[round] = (shorts[0] >> shift).relaxed_narrow(shorts[1] >> shift);
        places[round] = (shorts[0] & mask).relaxed_narrow(shorts[1] & mask);
    }
    for (page, grades) in (0..u8::MAX).zip(grades.chunks_exact(length)) {
        for round in 0..ROUNDS {
            let own = if length == S::u8s::LEN {
                S::u8s::from_slice(simd, grades).swizzle_dyn(places[round])
            } else {
                S::u8s::block_splat(u8x16::from_slice(simd, grades))
                    .swizzle_dyn_within_blocks(places[round])
            };
            found[round] |= pages[round].simd_eq(page).select(own, zero);
        }
    }
    let (mut page, mut place, mut lowest) = (pages[0], places[0], found[0]);
    for round in 1..ROUNDS {
        let wins = found[round].simd_lt(lowest);
        (page, place) = (wins.select(pages[round], page), wins.select(places[round], place));
        lowest = lowest.min(found[round]);
    }
    let (pages, places) = (page.widen(), place.widen());
    let mut members = [0; 64];
    (pages.0 << shift | places.0).store_slice(&mut members[..S::u16s::LEN]);
    (pages.1 << shift | places.1).store_slice(&mut members[S::u16s::LEN..S::u8s::LEN]);
    members
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::genome::Shape;
    use crate::testing::Formula;

    #[test]
    fn grades_choose_the_parents_that_costs_do() {
        let (problem, mut random) = (Formula::on(Shape::bits(1)), Random::new(1));
        for members in [1, 5, 63, 64, 65, 300, 512, 513, 4096, 4097] {
            for (size, count, spread) in [
                (1, 7, 9),
                (2, 64, 2),
                (3, 999, 128),
                (3, 70, 5000),
                (4, 70, 3),
                (8, 99, 100),
                (9, 33, 50_000),
            ] {
                let costs: Vec<f64> =
                    (0..members).map(|_| random.below(spread) as f64 - 3.0).collect();
                let [mut chosen, mut plain] = [(); 2].map(|()| vec![0; count]);
                let tournament = Tournament { size };
                tournament.select(&costs, &mut chosen, &mut Context::new(&problem, 2));
                vectorised!(simd => tournament.play(simd, &costs, 0, &mut plain, &mut Context::new(&problem, 2)));
                assert_eq!(chosen, plain, "{members} members");

                let mut used = Context::new(&problem, 2);
                used.scratch.words.resize(4096, u64::MAX);
                used.scratch.marks.resize(4096, u8::MAX);
                tournament.select(&costs, &mut chosen, &mut used);
                assert_eq!(chosen, plain, "{members} members, among left-overs");
            }
        }
    }
}
