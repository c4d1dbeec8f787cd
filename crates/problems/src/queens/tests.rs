//! The kernels and moves against the rules.

use std::collections::BTreeSet;

use archipel_core::search::Move;

use super::*;
use crate::testing::{assert_deltas, assert_scores};

fn pairs(columns: &[f64]) -> f64 {
    let attacks = |a: usize, b: usize| (columns[a] - columns[b]).abs() == (a - b) as f64;
    (0..columns.len()).map(|a| (0..a).filter(|&b| attacks(a, b)).count()).sum::<usize>() as f64
}

fn surplus(columns: &[f64]) -> f64 {
    let lines = columns.iter().zip(0..).flat_map(|(&x, y)| [(0, x as i64 + y), (1, x as i64 - y)]);
    (2 * columns.len() - lines.collect::<BTreeSet<_>>().len()) as f64
}

#[test]
fn each_kernel_agrees_with_the_rules() {
    for size in [1, 4, 13, 32, 33, 64, 65, 96, 100, 128, 129, 193, 224, 256, 257, 700] {
        let [by_pairs, by_surplus] =
            [true, false].map(|counts_pairs| Queens { size, counts_pairs });
        assert_scores(&by_pairs, pairs);
        assert_scores(&by_surplus, surplus);
        let diagonal: Vec<f64> = (0..size).map(|row| row as f64).collect();
        assert_eq!(by_pairs.rescore(&diagonal), Ok((size * (size - 1) / 2) as f64));
        assert_eq!(by_surplus.rescore(&diagonal), Ok((size - 1) as f64));

        // The highest counts, on enough boards to be scored side by side.
        let boards = Batch::from_numbers(Shape::permutation(size), &[&diagonal[..]; 64]).unwrap();
        for (problem, expected) in [(by_pairs, size * (size - 1) / 2), (by_surplus, size - 1)] {
            let mut scores = [0.0; 64];
            problem.score(&boards, &mut scores).unwrap();
            assert_eq!(scores, [expected as f64; 64]);
        }
    }
}

#[test]
fn the_known_numbers_of_boards_score_zero() {
    fn boards(problem: &Queens, columns: &mut [f64], placed: usize) -> usize {
        if placed == columns.len() {
            return usize::from(problem.rescore(columns) == Ok(0.0));
        }
        let mut found = 0;
        for other in placed..columns.len() {
            columns.swap(placed, other);
            found += boards(problem, columns, placed + 1);
            columns.swap(placed, other);
        }
        found
    }
    for (size, known) in [(6, 4), (7, 40), (8, 92)] {
        let mut columns: Vec<f64> = (0..size).map(|row| row as f64).collect();
        assert_eq!(boards(&Queens { size, counts_pairs: size != 7 }, &mut columns, 0), known);
    }
}

#[test]
fn deltas_and_conflicts_agree_with_rescoring() {
    for (size, counts_pairs) in [(4, true), (4, false), (9, true), (9, false), (60, true)] {
        assert_deltas(
            &Queens { size, counts_pairs },
            |_, random| Move::Swap(random.below(size), random.below(size)),
            |moves, batch| {
                let columns: Vec<usize> = batch.get(0).integers().map(|x| x as usize).collect();
                let reported = (0..size).map(|row| moves.constraints().unwrap().in_conflict(row));
                assert!(reported.eq(attacked_queens(&columns)));
            },
        );
    }
}

#[test]
fn deltas_hold_with_more_queens_on_a_diagonal_than_a_byte_counts() {
    let problem = Queens { size: 300, counts_pairs: true };
    let mut columns: Vec<f64> = (0..300).map(f64::from).collect();
    let mut moves = problem.moves().unwrap();
    moves.load(Batch::from_numbers(Shape::permutation(300), &[&columns]).unwrap().get(0));
    for row in (0..40).chain(0..40).map(|pair| 2 * pair) {
        let (before, delta) = (pairs(&columns), moves.delta(Move::Swap(row, row + 1)));
        columns.swap(row, row + 1);
        moves.apply(Move::Swap(row, row + 1));
        assert_eq!(delta, Some(pairs(&columns) - before));
    }
}
