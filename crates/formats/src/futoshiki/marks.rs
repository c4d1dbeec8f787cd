//! What stands in which column of a drawn line.

use std::ops::Range;

use super::pairs::PairOrder;
use crate::lines::{DELIMITERS, Line, is_dot, is_separator};

/// A cell or a sign.
pub(super) struct Mark {
    /// Counted in characters, from 0.
    pub columns: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Zero for a blank.
    Cell(usize),
    /// `<` or `>`, with how the left cell compares with the other.
    Across(PairOrder),
    /// `^` or `v`, with the same for the upper cell.
    Down(PairOrder),
}

impl Mark {
    pub fn is_down(&self) -> bool {
        matches!(self.kind, Kind::Down(_))
    }

    pub fn misplaced(&self) -> String {
        format!("the sign in column {} stands between no two cells", self.columns.start + 1)
    }
}

/// The first character that no drawing has.
pub(super) fn foreign_character(line: &Line) -> Option<char> {
    line.text.chars().find(|&character| !is_separator(character) && kind(character).is_none())
}

/// The marks of a line. Tabs, commas and semicolons advance to the next multiple of `tab_width`.
pub(super) fn scan(line: &Line, tab_width: usize) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    let (mut column, mut follows_digit) = (0, false);
    for character in line.text.chars().filter(|&character| character != '"') {
        match (kind(character), marks.last_mut()) {
            (Some(Kind::Cell(digit)), Some(Mark { columns, kind: Kind::Cell(number) }))
                if follows_digit && character.is_ascii_digit() =>
            {
                *number = number.saturating_mul(10).saturating_add(digit);
                columns.end += 1;
            }
            (Some(kind), _) => marks.push(Mark { columns: column..column + 1, kind }),
            (None, _) => {}
        }
        follows_digit = character.is_ascii_digit();
        column += if DELIMITERS.contains(&character) { tab_width - column % tab_width } else { 1 };
    }
    marks
}

fn kind(character: char) -> Option<Kind> {
    match character {
        '<' => Some(Kind::Across(PairOrder::Less)),
        '>' => Some(Kind::Across(PairOrder::Greater)),
        '^' | '∧' => Some(Kind::Down(PairOrder::Less)),
        'v' | 'V' | '∨' => Some(Kind::Down(PairOrder::Greater)),
        _ if is_dot(character) => Some(Kind::Cell(0)),
        _ => character.to_digit(10).map(|digit| Kind::Cell(digit as usize)),
    }
}
