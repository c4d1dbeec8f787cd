//! A grid and a list of pairs of cells, bare or as Python source.

use super::brackets::{Item, items};
use crate::lines::Line;
use crate::puzzle::{checked_digit, checked_size};
use crate::{FormatError, Found, Puzzle};

/// What a pair `((row, column), (row, column))` says of its first cell. People use both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairOrder {
    /// It is less than the second.
    Less,
    /// It is greater than the second.
    Greater,
}

impl PairOrder {
    /// The two cells as (smaller, greater).
    pub(super) fn order(self, first: usize, second: usize) -> (usize, usize) {
        match self {
            Self::Less => (first, second),
            Self::Greater => (second, first),
        }
    }
}

/// Whether the lines hold a pair of cells in brackets.
pub fn has_pairs(lines: &[Line]) -> bool {
    let compact: String = lines.iter().flat_map(|line| line.text.split_whitespace()).collect();
    let outline: String = compact.chars().filter(|character| !character.is_ascii_digit()).collect();
    ["(,),(,)", "(,)(,)", "[[,],[,]]"].iter().any(|pair| outline.contains(pair))
}

/// Reads every puzzle of a text that [`has_pairs`].
pub fn read(lines: &[Line], order: Option<PairOrder>) -> Result<Found, FormatError> {
    let items = items(lines)?;
    let is_row = |(_, item): &(usize, Item)| matches!(item, Item::Row(_));
    let mut stated_size = None;
    let mut parts = Vec::new();
    for item in items {
        match item {
            (_, Item::Size(size)) => stated_size = Some(size),
            (line, Item::Row(ref row))
                if stated_size.take().is_some_and(|size| size != row.len()) =>
            {
                return Err(FormatError::new(
                    line,
                    "this row is not as long as the size above says",
                ));
            }
            _ => parts.push(item),
        }
    }
    let stretches: Vec<_> =
        parts.chunk_by(|first, second| is_row(first) == is_row(second)).collect();
    let puzzle = |stretches: &[&[(usize, Item)]]| {
        let line = stretches[0][0].0;
        let (rows, pairs) = match *stretches {
            [rows, pairs] if is_row(&rows[0]) => (rows, pairs),
            [pairs, rows] => (rows, pairs),
            _ => {
                return Err(FormatError::new(
                    line,
                    "each grid needs one list of pairs, even if it is `[]`",
                ));
            }
        };
        let (size, givens) = grid(rows)?;
        let less_than = pairs.iter().filter_map(|(line, item)| {
            let Item::Pair(cells) = item else { return None };
            Some(inequality(*cells, size, order).map_err(|cause| FormatError::new(*line, cause)))
        });
        Ok((line, Puzzle::futoshiki(size, givens, less_than.collect::<Result<_, _>>()?)))
    };
    stretches.chunks(2).map(puzzle).collect()
}

fn grid(rows: &[(usize, Item)]) -> Result<(usize, Vec<u8>), FormatError> {
    let size = rows.len();
    let mut givens = Vec::new();
    for (line, item) in rows {
        let Item::Row(row) = item else { continue };
        let at_line = |cause| FormatError::new(*line, cause);
        if row.len() != size {
            return Err(at_line(format!(
                "this row has {} cells, but the grid has {size} rows",
                row.len()
            )));
        }
        checked_size(size).map_err(at_line)?;
        for &digit in row {
            givens.push(checked_digit(digit, size).map_err(at_line)?);
        }
    }
    Ok((size, givens))
}

/// The cells of a pair as (smaller, greater).
fn inequality(
    cells: [[usize; 2]; 2],
    size: usize,
    order: Option<PairOrder>,
) -> Result<(usize, usize), String> {
    let [[row, column], [other_row, other_column]] = cells;
    let shown = format!("(({row}, {column}), ({other_row}, {other_column}))");
    if cells.as_flattened().iter().any(|&index| index >= size) {
        return Err(format!("{shown} is outside the grid, which counts 0 to {}", size - 1));
    }
    if row.abs_diff(other_row) + column.abs_diff(other_column) != 1 {
        return Err(format!("the two cells of {shown} must be neighbours"));
    }
    match order {
        Some(sign) => Ok(sign.order(row * size + column, other_row * size + other_column)),
        None => Err(format!(
            "is the first cell of {shown} less or greater than the second? People use both: give \
             `--pairs less` or `--pairs greater` to `solve`, or set `pairs` in the study's [problem]"
        )),
    }
}
