//! A puzzle's geometry: its units (rows, then columns, then boxes) and its inequalities.

use crate::formats::Puzzle;

/// A cell's place in one of its units.
#[derive(Debug, Clone, Copy)]
pub(super) struct UnitPlace {
    pub unit: u8,
    pub index: u8,
}

#[derive(Debug)]
pub(super) struct Board {
    pub puzzle: Puzzle,
    pub size: usize,
    /// How many units each cell is in.
    families: usize,
    places: Vec<UnitPlace>,
    members: Vec<u16>,
    /// For each cell, its indices into `less_than`. Empty if there are no inequalities.
    signs: Vec<Vec<u16>>,
}

impl Board {
    pub fn new(puzzle: Puzzle) -> Self {
        let size = puzzle.size;
        let families = if puzzle.boxes.is_some() { 3 } else { 2 };
        let (mut places, mut members) = (Vec::new(), vec![0; families * size * size]);
        for cell in 0..size * size {
            let (row, column) = (cell / size, cell % size);
            let in_box = puzzle.boxes.map(|(height, width)| {
                (
                    2 * size + row / height * height + column / width,
                    row % height * width + column % width,
                )
            });
            for (unit, index) in [(row, column), (size + column, row)].into_iter().chain(in_box) {
                places.push(UnitPlace { unit: unit as u8, index: index as u8 });
                members[unit * size + index] = cell as u16;
            }
        }
        let mut signs = vec![Vec::new(); if puzzle.less_than.is_empty() { 0 } else { size * size }];
        for (&(smaller, greater), sign) in puzzle.less_than.iter().zip(0..) {
            signs[smaller].push(sign);
            signs[greater].push(sign);
        }
        Self { puzzle, size, families, places, members, signs }
    }

    pub fn cells(&self) -> usize {
        self.size * self.size
    }

    pub fn units(&self) -> usize {
        self.families * self.size
    }

    /// A mask of every digit.
    pub fn all_digits(&self) -> u64 {
        u64::MAX >> (64 - self.size)
    }

    #[inline]
    pub fn places_of(&self, cell: usize) -> &[UnitPlace] {
        &self.places[cell * self.families..][..self.families]
    }

    /// The cells of a unit.
    #[inline]
    pub fn members(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.members[unit * self.size..][..self.size].iter().map(|&cell| cell.into())
    }

    #[inline]
    pub fn member(&self, unit: usize, index: usize) -> usize {
        self.members[unit * self.size + index].into()
    }

    /// A mask of the digits that a unit lacks in a partly filled grid.
    pub fn missing(&self, unit: usize, grid: &[Option<u8>]) -> u64 {
        let present = self.members(unit).filter_map(|cell| grid[cell]);
        present.fold(self.all_digits(), |mask, digit| mask & !(1 << digit))
    }

    /// The number of the requirement that a place's unit holds a digit once.
    #[inline]
    pub fn requirement(&self, place: UnitPlace, digit: u8) -> usize {
        usize::from(place.unit) * self.size + usize::from(digit)
    }

    /// The inequalities at a cell: each one's number, smaller cell and greater cell.
    #[inline]
    pub fn signs(&self, cell: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        self.signs.get(cell).into_iter().flatten().map(|&sign| {
            let (smaller, greater) = self.puzzle.less_than[usize::from(sign)];
            (sign.into(), smaller, greater)
        })
    }

    #[inline]
    pub fn has_signs(&self, cell: usize) -> bool {
        self.signs.get(cell).is_some_and(|signs| !signs.is_empty())
    }

    /// Each cell's given digit.
    pub fn givens(&self) -> impl Iterator<Item = Option<u8>> {
        self.puzzle.givens.iter().map(|given| given.checked_sub(1))
    }

    pub fn cell_name(&self, cell: usize) -> String {
        format!("row {}, column {}", cell / self.size + 1, cell % self.size + 1)
    }

    pub fn unit_name(&self, unit: usize) -> String {
        format!("{} {}", ["row", "column", "box"][unit / self.size], unit % self.size + 1)
    }
}

/// The positions of a mask's set bits.
#[inline]
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as u8)?;
        mask &= mask - 1;
        Some(bit)
    })
}
