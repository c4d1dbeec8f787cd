//! The rules, stated plainly. They check givens and answers, apart from the fast kernels.

use super::board::Board;
use crate::formats::Puzzle;

/// Two cells that break a rule together.
pub(super) enum Clash {
    /// They hold the same digit in this unit, and the first is the earliest that does.
    Repeat { unit: usize, cells: [usize; 2] },
    /// The first should be the smaller, and is not.
    Inequality { cells: [usize; 2] },
}

/// One clash for each surplus digit and each broken inequality. In `grid`, 0 is a blank.
pub(super) fn clashes(board: &Board, grid: &[u8]) -> Vec<Clash> {
    let mut clashes = Vec::new();
    for unit in 0..board.units() {
        let mut holder = vec![None; board.size + 1];
        for cell in board.members(unit).filter(|&cell| grid[cell] != 0) {
            let first = *holder[usize::from(grid[cell])].get_or_insert(cell);
            if first != cell {
                clashes.push(Clash::Repeat { unit, cells: [first, cell] });
            }
        }
    }
    let broken =
        board.puzzle.less_than.iter().filter(|&&(a, b)| grid[b] != 0 && grid[a] >= grid[b]);
    clashes.extend(broken.map(|&(a, b)| Clash::Inequality { cells: [a, b] }));
    clashes
}

/// Fails, naming the cells, if two givens break a rule.
pub(super) fn check_givens(board: &Board) -> Result<(), String> {
    let givens = &board.puzzle.givens;
    let at = |cell: usize| format!("the {} at {}", givens[cell], board.cell_name(cell));
    match clashes(board, givens).first() {
        None => Ok(()),
        Some(&Clash::Repeat { unit, cells: [a, b] }) => {
            Err(format!("givens clash in {}: {} and {}", board.unit_name(unit), at(a), at(b)))
        }
        Some(&Clash::Inequality { cells: [a, b] }) => {
            Err(format!("givens clash: {} should be less than {}", at(a), at(b)))
        }
    }
}

/// For each cell of a filled grid, whether it breaks a rule or differs from its given.
pub fn cells_in_conflict(puzzle: &Puzzle, grid: &[u8]) -> Vec<bool> {
    let mut marked: Vec<bool> = puzzle
        .givens
        .iter()
        .zip(grid)
        .map(|(&given, &digit)| digit == 0 || (given != 0 && given != digit))
        .collect();
    for Clash::Repeat { cells, .. } | Clash::Inequality { cells } in
        clashes(&Board::new(puzzle.clone()), grid)
    {
        cells.into_iter().for_each(|cell| marked[cell] = true);
    }
    marked
}
