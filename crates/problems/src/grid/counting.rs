//! Counts solutions exactly, by backtracking. It serves `generate`; no search uses it.

use super::board::{Board, set_bits};
use super::logic::Candidates;

/// The number of solutions, up to `enough`; or `None` if that takes more than `guesses`.
pub(super) fn count_solutions(board: &Board, enough: u64, mut guesses: u64) -> Option<u64> {
    let (mut pending, mut solutions): (Vec<Candidates>, _) =
        (Candidates::root(board).into_iter().collect(), 0);
    while let Some(state) = pending.pop().filter(|_| solutions < enough) {
        let open = (0..board.cells()).filter(|&cell| state.placed[cell].is_none());
        let Some(cell) = open.min_by_key(|&cell| state.digits[cell].count_ones()) else {
            solutions += 1;
            continue;
        };
        for digit in set_bits(state.digits[cell]) {
            guesses = guesses.checked_sub(1)?;
            let mut guess = state.clone();
            guess.place(board, cell, digit);
            if guess.contradiction(board).is_none() {
                pending.push(guess);
            }
        }
    }
    Some(solutions)
}
