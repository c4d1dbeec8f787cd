//! Propagation: naked singles, hidden singles and the bounds that inequalities give.
//!
//! A contradiction stops and undoes nothing: a cell with no candidate stays empty.

use super::board::{Board, UnitPlace, set_bits};
use super::rules::check_givens;

/// A conclusion that may be ready to draw.
#[derive(Debug, Clone, Copy)]
enum Deduction {
    /// A cell has one candidate left.
    NakedSingle(u16),
    /// A digit has one place left in a unit.
    HiddenSingle { unit: u8, digit: u8 },
    /// A cell with inequalities has lost a candidate.
    Bounds(u16),
}

/// A partly filled grid, with what may still go where.
#[derive(Debug, Clone, Default)]
pub(super) struct Candidates {
    pub placed: Vec<Option<u8>>,
    /// For each cell, the digits that it may hold: if it is placed, that one.
    pub digits: Vec<u64>,
    /// For each unit, the digits that are not yet placed in it.
    pub missing: Vec<u64>,
    /// For each unit and missing digit, the places that may hold it.
    places: Vec<u64>,
    pending: Vec<Deduction>,
}

impl Candidates {
    /// The givens and all that follows from them, or why the puzzle has no solution.
    pub fn root(board: &Board) -> Result<Self, String> {
        check_givens(board)?;
        let all = board.all_digits();
        let mut root = Self {
            placed: vec![None; board.cells()],
            digits: vec![all; board.cells()],
            missing: vec![all; board.units()],
            places: vec![all; board.units() * board.size],
            pending: (0..board.cells())
                .filter(|&cell| board.has_signs(cell))
                .map(|cell| Deduction::Bounds(cell as u16))
                .collect(),
        };
        for (cell, given) in board.givens().enumerate() {
            given.into_iter().for_each(|digit| root.assign(board, cell, digit));
        }
        root.propagate(board);
        match root.contradiction(board) {
            None => Ok(root),
            Some(Contradiction::Cell(cell)) => Err(format!(
                "the puzzle has no solution: no digit is left for {}",
                board.cell_name(cell)
            )),
            Some(Contradiction::Digit { unit, digit }) => Err(format!(
                "the puzzle has no solution: {} has no place for a {}",
                board.unit_name(unit),
                digit + 1
            )),
        }
    }

    /// Becomes a copy of `other`, without allocating.
    pub fn reset_to(&mut self, other: &Self) {
        self.placed.clone_from(&other.placed);
        self.digits.clone_from(&other.digits);
        self.missing.clone_from(&other.missing);
        self.places.clone_from(&other.places);
    }

    pub fn contradiction(&self, board: &Board) -> Option<Contradiction> {
        let unplaceable = |unit: usize| {
            let mut digits = set_bits(self.missing[unit]);
            let digit =
                digits.find(|&digit| self.places[unit * board.size + usize::from(digit)] == 0)?;
            Some(Contradiction::Digit { unit, digit })
        };
        let empty = self.digits.iter().position(|&digits| digits == 0);
        empty.map(Contradiction::Cell).or_else(|| (0..board.units()).find_map(unplaceable))
    }

    /// Whether the cell is empty and the digit is still one of its candidates.
    #[inline]
    pub fn is_open_for(&self, cell: usize, digit: u8) -> bool {
        self.placed[cell].is_none() && self.digits[cell] >> digit & 1 == 1
    }

    /// Places a candidate and draws every conclusion.
    pub fn place(&mut self, board: &Board, cell: usize, digit: u8) {
        self.assign(board, cell, digit);
        self.propagate(board);
    }

    fn propagate(&mut self, board: &Board) {
        // Oldest first, so that a contradiction stays near its cause.
        let mut next = 0;
        while let Some(&deduction) = self.pending.get(next) {
            next += 1;
            match deduction {
                Deduction::NakedSingle(cell) => {
                    let (cell, digits) = (usize::from(cell), self.digits[usize::from(cell)]);
                    if digits != 0 && self.placed[cell].is_none() {
                        self.assign(board, cell, digits.trailing_zeros() as u8);
                    }
                }
                Deduction::HiddenSingle { unit, digit } => {
                    let places =
                        self.places[board.requirement(UnitPlace { unit, index: 0 }, digit)];
                    if places != 0 {
                        self.assign(
                            board,
                            board.member(unit.into(), places.trailing_zeros() as usize),
                            digit,
                        );
                    }
                }
                Deduction::Bounds(cell) => self.bound_neighbours(board, cell.into()),
            }
        }
        self.pending.clear();
    }

    /// Places a digit and eliminates what it directly excludes, so no two placed cells clash.
    fn assign(&mut self, board: &Board, cell: usize, digit: u8) {
        let others = std::mem::replace(&mut self.digits[cell], 1 << digit) & !(1 << digit);
        self.placed[cell] = Some(digit);
        set_bits(others).for_each(|other| self.remove_place(board, cell, other));
        for &place in board.places_of(cell) {
            self.missing[usize::from(place.unit)] &= !(1 << digit);
            let peers = std::mem::take(&mut self.places[board.requirement(place, digit)])
                & !(1 << place.index);
            for index in set_bits(peers) {
                self.eliminate(board, board.member(place.unit.into(), index.into()), digit);
            }
        }
        if board.has_signs(cell) {
            self.bound_neighbours(board, cell);
        }
    }

    #[inline]
    fn eliminate(&mut self, board: &Board, cell: usize, digit: u8) {
        self.digits[cell] &= !(1 << digit);
        if self.digits[cell].is_power_of_two() {
            self.pending.push(Deduction::NakedSingle(cell as u16));
        }
        if board.has_signs(cell) {
            self.pending.push(Deduction::Bounds(cell as u16));
        }
        self.remove_place(board, cell, digit);
    }

    /// Takes the cell out of the digit's places.
    #[inline]
    fn remove_place(&mut self, board: &Board, cell: usize, digit: u8) {
        for &place in board.places_of(cell) {
            let places = &mut self.places[board.requirement(place, digit)];
            *places &= !(1 << place.index);
            if places.is_power_of_two() {
                self.pending.push(Deduction::HiddenSingle { unit: place.unit, digit });
            }
        }
    }

    fn bound_neighbours(&mut self, board: &Board, cell: usize) {
        let own = self.digits[cell];
        if own == 0 {
            return;
        }
        for (_, smaller, greater) in board.signs(cell) {
            let (other, excluded) = if cell == smaller {
                (greater, own ^ (own - 1))
            } else {
                (smaller, u64::MAX << own.ilog2())
            };
            if self.placed[other].is_none() {
                set_bits(self.digits[other] & excluded)
                    .for_each(|digit| self.eliminate(board, other, digit));
            }
        }
    }
}

pub(super) enum Contradiction {
    /// A cell has no candidate.
    Cell(usize),
    /// A digit has no place in a unit.
    Digit { unit: usize, digit: u8 },
}
