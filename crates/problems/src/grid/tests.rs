//! Kernels, moves, logic and the generator against the plain rules.

use std::sync::Arc;

use archipel_core::evaluator::Budget;
use archipel_core::kinds::Constructor;
use archipel_core::operators::Context;
use archipel_core::search::Move;
use archipel_core::testing::{lone_deme, mutation, parse, random_batch};
use archipel_core::{Problem, Random};
use archipel_optimizers::ga::GeneticAlgorithm;
use archipel_optimizers::testing::standard;

use super::board::Board;
use super::counting::count_solutions;
use super::*;
use crate::formats::customary_boxes;
use crate::testing::{assert_deltas, assert_scores};

fn blank(size: usize, boxes: Option<(usize, usize)>) -> Puzzle {
    Puzzle { size, boxes, givens: vec![0; size * size], less_than: Vec::new() }
}

/// Generated puzzles, with some givens taken away so that logic leaves cells open.
fn puzzles() -> Vec<Puzzle> {
    let games = [(Game::Sudoku, 6), (Game::Sudoku, 9), (Game::Futoshiki, 4), (Game::Futoshiki, 7)];
    let loosened = |(game, size)| {
        let mut puzzle = generate(game, size, &mut Random::new(1)).unwrap();
        puzzle.givens.iter_mut().step_by(3).for_each(|given| *given = 0);
        puzzle
    };
    games.into_iter().map(loosened).collect()
}

fn encodings(puzzle: &Puzzle, scored: bool) -> Vec<Arc<dyn Problem>> {
    let problem = GridProblem::new(puzzle.clone(), scored).unwrap();
    let both = |encoding: &&str| {
        [false, true].map(|propagate| problem.encoded(encoding, propagate).unwrap())
    };
    problem.encodings().iter().flat_map(both).collect()
}

fn refusal(puzzle: Puzzle) -> String {
    GridProblem::new(puzzle, false).err().unwrap()
}

#[test]
fn surplus_digits_and_broken_signs_are_counted() {
    let sudoku = GridProblem::new(blank(9, Some((3, 3))), true).unwrap();
    assert_eq!(sudoku.rescore(&[5.0; 81]), Ok(243.0 - 27.0 * 8.0));
    let futoshiki = Puzzle { less_than: vec![(0, 1), (0, 3), (2, 1)], ..blank(3, None) };
    let grid = [2.0, 2.0, 1.0, 3.0, 1.0, 2.0, 1.0, 3.0, 3.0];
    assert_eq!(GridProblem::new(futoshiki, false).unwrap().rescore(&grid), Ok(3.0));
}

#[test]
fn the_kernel_agrees_with_the_rules_in_every_encoding_and_no_given_moves() {
    let large = [16, 20, 36, 64].map(|size| blank(size, customary_boxes(size)));
    for (puzzle, scored) in puzzles().iter().chain(&large).zip([false, true].into_iter().cycle()) {
        for problem in encodings(puzzle, scored) {
            assert_scores(&*problem, |grid| problem.rescore(grid).unwrap());
        }
    }
}

#[test]
fn deltas_and_conflicts_agree_with_rescoring() {
    for (puzzle, scored) in puzzles().iter().zip([false, true, false, false]) {
        for problem in encodings(puzzle, scored) {
            let (shape, grid_problem) = (problem.describe().shape, &*problem as &dyn std::any::Any);
            let cells = &grid_problem.downcast_ref::<GridProblem>().unwrap().layout.cells;
            let is_permuted = shape.genes() == archipel_core::genome::Genes::Permutation;
            assert_deltas(
                &*problem,
                |_, random| {
                    let gene = random.below(shape.length());
                    let row = shape.row_of(gene);
                    match is_permuted || random.chance(0.5) {
                        true => Move::Swap(gene, row.start + random.below(row.len())),
                        false => Move::Set(gene, random.below(puzzle.size) as u32),
                    }
                },
                |moves, batch| {
                    let grid: Vec<u8> =
                        problem.solution(batch.get(0)).iter().map(|&digit| digit as u8).collect();
                    let marked = cells_in_conflict(puzzle, &grid);
                    for (gene, &cell) in cells.iter().enumerate() {
                        assert_eq!(
                            moves.constraints().unwrap().in_conflict(gene),
                            marked[usize::from(cell)]
                        );
                    }
                },
            );
        }
    }
}

#[test]
fn the_conflict_mutation_redraws_only_genes_in_conflict() {
    let problem =
        GridProblem::new(puzzles().remove(3), false).unwrap().encoded("cells", true).unwrap();
    let before = random_batch(&problem.describe().shape, 500, &mut Random::new(2));
    let (mut after, mut moves, mut changes) = (before.clone(), problem.moves().unwrap(), 0);
    mutation("conflict", &*problem).unwrap().mutate(&mut after, &mut Context::new(&*problem, 3));
    for (before, after) in before.iter().zip(after.iter()) {
        moves.load(before);
        for gene in
            (0..before.shape().length()).filter(|&gene| before.integer(gene) != after.integer(gene))
        {
            assert!(moves.constraints().unwrap().in_conflict(gene));
            changes += 1;
        }
    }
    assert!(changes > 200);
}

#[test]
fn every_local_search_solves_a_puzzle_with_a_true_best() {
    let puzzle = &puzzles()[0];
    for problem in encodings(puzzle, false) {
        for name in ["rebuild", "hill_climb kicks=9", "min_conflicts", "tabu", "weighting"] {
            let (Constructor::LocalSearch(build), arguments) =
                parse(archipel_core::operator_kinds().chain([REBUILD]), "local_search", name, None)
            else {
                panic!()
            };
            let local_search = Some(build(&arguments, &*problem).unwrap());
            let algorithm =
                GeneticAlgorithm { local_search, restart_after: Some(5), ..standard(&*problem, 6) };
            let budget = Budget { target: Some(0.0), ..Budget::of(5_000_000) };
            let mut deme = lone_deme(&algorithm, 6, &*problem, 4, budget);
            while deme.is_active() {
                deme.generation().unwrap();
            }
            assert_eq!(problem.rescore(&problem.solution(deme.best().unwrap())), Ok(0.0), "{name}");
        }
    }
}

#[test]
fn the_counter_finds_the_known_numbers_of_grids() {
    let count = |puzzle| count_solutions(&Board::new(puzzle), u64::MAX, u64::MAX);
    assert_eq!(count(blank(4, Some((2, 2)))), Some(288));
    assert_eq!(count(blank(4, None)), Some(576));
    assert_eq!(count(Puzzle { less_than: vec![(0, 1)], ..blank(4, None) }), Some(576 / 2));
    assert_eq!(count(Puzzle { less_than: vec![(0, 1), (1, 2)], ..blank(4, None) }), Some(576 / 6));
}

#[test]
fn generated_and_shipped_puzzles_have_exactly_one_solution() {
    let games = [(Game::Sudoku, [4, 6, 9, 12]), (Game::Futoshiki, [2, 4, 5, 7])];
    for (game, sizes) in games {
        for (size, seed) in sizes.into_iter().flat_map(|size| (0..3).map(move |seed| (size, seed)))
        {
            let puzzle = generate(game, size, &mut Random::new(seed)).unwrap();
            assert!(puzzle.givens.iter().filter(|&&given| given > 0).count() <= size * size / 2);
            assert_eq!(count_solutions(&Board::new(puzzle), 2, u64::MAX), Some(1));
        }
    }
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs/puzzles");
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        for (line, puzzle) in read_sudokus(&text).or_else(|_| read_futoshikis(&text, None)).unwrap()
        {
            assert_eq!(
                count_solutions(&Board::new(puzzle), 2, u64::MAX),
                Some(1),
                "{path:?}:{line}"
            );
        }
    }
}

#[test]
fn impossible_puzzles_are_refused_with_the_cells_named() {
    let with = |givens: &[(usize, u8)], mut puzzle: Puzzle| {
        givens.iter().for_each(|&(cell, digit)| puzzle.givens[cell] = digit);
        puzzle
    };
    assert_eq!(
        refusal(with(&[(9, 5), (16, 5)], blank(9, Some((3, 3))))),
        "givens clash in row 2: the 5 at row 2, column 1 and the 5 at row 2, column 8"
    );
    let sign = Puzzle { less_than: vec![(0, 1)], ..blank(4, None) };
    assert!(refusal(with(&[(0, 3), (1, 2)], sign.clone())).contains("should be less than"));
    assert!(refusal(with(&[(0, 4)], sign)).contains("no solution"));
    let circle = Puzzle { less_than: vec![(0, 1), (1, 5), (4, 0), (5, 4)], ..blank(4, None) };
    assert!(refusal(circle).contains("no solution"));
}
