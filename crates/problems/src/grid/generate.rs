//! Makes puzzles with exactly one solution.

use archipel_core::{Error, Random};

use super::board::Board;
use super::counting::count_solutions;
use super::logic::Candidates;
use super::rebuild::Rebuilder;
use crate::formats::{Puzzle, checked_size, customary_boxes};

/// A kind of puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Game {
    Sudoku,
    Futoshiki,
}

/// Above this size, a random full grid takes too long to find, and a patterned one is shuffled.
const LARGEST_SEARCHED: usize = 25;

#[derive(Clone, Copy)]
enum Clue {
    Given(usize),
    Sign((usize, usize)),
}

/// A random puzzle: a full grid, less every clue whose removal provably keeps one solution.
pub fn generate(game: Game, size: usize, random: &mut Random) -> Result<Puzzle, Error> {
    let mut puzzle =
        blank(game, size).and_then(|blank| full_grid(blank, random)).map_err(Error::new)?;
    let mut clues: Vec<Clue> = (0..size * size).map(Clue::Given).collect();
    random.shuffle(&mut clues);
    if game == Game::Futoshiki {
        puzzle.less_than = all_inequalities(&puzzle);
        clues.extend(puzzle.less_than.iter().copied().map(Clue::Sign));
        // Most givens go before any sign does, so that the signs carry the puzzle.
        random.shuffle(&mut clues[size * size * 2 / 3..]);
    }
    // The proof of uniqueness gets less effort on larger grids, which so keep more clues.
    let guesses = 4_000_000 / (size as u64).pow(4);
    for clue in clues {
        let mut harder = puzzle.clone();
        match clue {
            Clue::Given(cell) => harder.givens[cell] = 0,
            Clue::Sign(sign) => harder.less_than.retain(|&other| other != sign),
        }
        let board = Board::new(harder);
        if count_solutions(&board, 2, guesses) == Some(1) {
            puzzle = board.puzzle;
        }
    }
    Ok(puzzle)
}

fn blank(game: Game, size: usize) -> Result<Puzzle, String> {
    checked_size(size)?;
    let misfit = || format!("no boxes fill a Sudoku of size {size}; try 4, 6, 8, 9, 12 or 16");
    let boxes =
        (game == Game::Sudoku).then(|| customary_boxes(size).ok_or_else(misfit)).transpose()?;
    Ok(Puzzle { size, boxes, givens: vec![0; size * size], less_than: Vec::new() })
}

fn full_grid(blank: Puzzle, random: &mut Random) -> Result<Puzzle, String> {
    if blank.size > LARGEST_SEARCHED {
        return Ok(Puzzle { givens: shuffled_pattern(&blank, random), ..blank });
    }
    let board = Board::new(blank);
    let root = Candidates::root(&board)?;
    let (mut rebuilder, mut weights) = (Rebuilder::default(), Vec::new());
    rebuilder.start(&root, root.placed.iter().copied());
    while !rebuilder.step(&board, &root, &mut weights, random) {}
    Ok(Puzzle {
        givens: rebuilder.kept.iter().flatten().map(|digit| digit + 1).collect(),
        ..board.puzzle
    })
}

/// The cyclic grid, with its digits, its bands and the lines within each band shuffled.
fn shuffled_pattern(blank: &Puzzle, random: &mut Random) -> Vec<u8> {
    let (size, (height, width)) = (blank.size, blank.boxes.unwrap_or((1, blank.size)));
    let mut lines = |band: usize| {
        let mut bands: Vec<Vec<usize>> =
            (0..size).step_by(band).map(|first| (first..first + band).collect()).collect();
        random.shuffle(&mut bands);
        bands.iter_mut().for_each(|band| random.shuffle(band));
        bands.concat()
    };
    let (rows, columns, digits) = (lines(height), lines(width), lines(1));
    let digit = |row: usize, column: usize| {
        digits[(row % height * width + row / height + column) % size] as u8 + 1
    };
    (0..size * size).map(|cell| digit(rows[cell / size], columns[cell % size])).collect()
}

fn all_inequalities(grid: &Puzzle) -> Vec<(usize, usize)> {
    let (size, cells) = (grid.size, grid.givens.len());
    let across = (1..cells).filter(|cell| cell % size > 0).map(|cell| (cell - 1, cell));
    let pairs = across.chain((size..cells).map(|cell| (cell - size, cell)));
    let mut signs: Vec<_> =
        pairs.map(|(a, b)| if grid.givens[a] < grid.givens[b] { (a, b) } else { (b, a) }).collect();
    signs.sort_unstable();
    signs
}
