//! The best solution on each instance, with what it takes to draw it.

use std::collections::{BTreeMap, HashMap};

use archipel_core::kinds::{Source, Value};
use archipel_problems::attacked_queens;
use archipel_problems::formats::{self, PairOrder, Puzzle};
use archipel_problems::grid::cells_in_conflict;
use archipel_results::{FolderRuns, InstanceEntry, Manifest, RunSummary};
use archipel_study::{InputFile, Phase, Purpose, identity};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::document::numbers;

/// More queens or cities than this would only blacken the picture, and swell the page.
const MOST_QUEENS: usize = 2000;
const MOST_CITIES: usize = 20_000;
const MOST_CHARACTERS: usize = 2000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Drawing {
    /// A Sudoku or a Futoshiki, its digits row by row, and the cells that break a rule.
    Puzzle {
        size: usize,
        boxes: Option<(usize, usize)>,
        givens: Vec<u8>,
        less_than: Vec<(usize, usize)>,
        cells: Vec<usize>,
        conflicts: Vec<usize>,
    },
    /// The column of each row's queen, and the rows whose queens are attacked.
    Queens {
        columns: Vec<usize>,
        conflicts: Vec<usize>,
    },
    /// The cities in the order of the tour. A map has longitude first, and a matrix has no places.
    Tour {
        names: Vec<String>,
        places: Option<Vec<[f64; 2]>>,
        is_geographic: bool,
    },
    /// Each variable's name and value.
    Named(Vec<(String, String)>),
    Text(String),
}

impl Drawing {
    /// A `solution` cell that has no picture.
    pub fn written(cell: String) -> Self {
        let Ok(variables) = serde_json::from_str::<IndexMap<String, &RawValue>>(&cell) else {
            return Self::Text(match cell.char_indices().nth(MOST_CHARACTERS) {
                Some((end, _)) => format!("{}… (the CSV files have all)", &cell[..end]),
                None => cell,
            });
        };
        let text =
            |value: &RawValue| serde_json::from_str(value.get()).unwrap_or(value.to_string());
        Self::Named(variables.into_iter().map(|(name, value)| (name, text(value))).collect())
    }
}

/// Where a run's solution comes from and how good it is, in sentences.
pub(crate) fn source(manifest: &Manifest, entry: &InstanceEntry, run: &RunSummary) -> String {
    let cost = run.observation.cost;
    let quality = if cost.is_finite() {
        let fitness = numbers::significant(manifest.goal().orient(cost), 10);
        format!("Its fitness is {fitness}.")
    } else {
        "It is not feasible.".to_owned()
    };
    let algorithm = &manifest.algorithms[run.slot.algorithm].name;
    format!("On {}, it comes from {algorithm}, in run {}. {quality}", entry.name, run.id)
}

/// Draws the solutions of a folder, and reads each file for them once.
pub(crate) struct Drawings {
    /// The folder's copies of the study's files, if it still has them.
    files: Vec<InputFile>,
    /// The puzzles of each phase and `instance` table, by the hash of their content.
    puzzles: HashMap<(Phase, Option<usize>), HashMap<u64, Puzzle>>,
}

impl Drawings {
    pub fn of(results: &FolderRuns) -> Self {
        let files = results.manifest.copies(&results.folder).unwrap_or_default();
        Self { files, puzzles: HashMap::new() }
    }

    /// Nothing, if the problem has no picture or the folder has lost its copy of the instance.
    pub fn draw(
        &mut self,
        entry: &InstanceEntry,
        keys: &BTreeMap<String, Value>,
        cell: &str,
    ) -> Option<Drawing> {
        let numbers: Vec<usize> = serde_json::from_str(cell).ok()?;
        match keys.get("kind")?.as_text()? {
            "queens" if numbers.len() <= MOST_QUEENS => queens(numbers),
            "sudoku" | "futoshiki" => {
                let all = self.puzzles.entry((entry.phase, entry.table));
                let all = all.or_insert_with(|| puzzles(keys, &sources(&self.files, entry)));
                filled(all.get(&entry.content()?)?.clone(), numbers)
            }
            "tsp" if numbers.len() <= MOST_CITIES => {
                tour(entry, &sources(&self.files, entry), &numbers)
            }
            _ => None,
        }
    }
}

/// The files that an instance may have come from.
fn sources<'a>(files: &'a [InputFile], entry: &InstanceEntry) -> Vec<&'a Source> {
    // `[confirm]` has files of its own only if it names instances.
    let has_own = files.iter().any(
        |file| matches!(file.purpose, Purpose::Instances { phase, .. } if phase == entry.phase),
    );
    let is_own = |purpose: &Purpose| match *purpose {
        Purpose::Instances { phase, table } => {
            (phase == entry.phase || !has_own) && table == entry.table.unwrap_or(0)
        }
        _ => false,
    };
    files.iter().filter(|file| is_own(&file.purpose)).map(|file| &file.source).collect()
}

fn puzzles(keys: &BTreeMap<String, Value>, sources: &[&Source]) -> HashMap<u64, Puzzle> {
    let inline =
        keys.get("puzzles").map_or(&[][..], Value::items).iter().filter_map(Value::as_text);
    let order = match keys.get("pairs").and_then(Value::as_text) {
        Some("less") => Some(PairOrder::Less),
        Some("greater") => Some(PairOrder::Greater),
        _ => None,
    };
    let read = |text| match keys.get("kind").and_then(Value::as_text) {
        Some("sudoku") => formats::read_sudokus(text),
        _ => formats::read_futoshikis(text, order),
    };
    let texts = sources.iter().map(|source| source.text.as_str()).chain(inline);
    let puzzles = texts.flat_map(read).flatten();
    puzzles.map(|(_, puzzle)| (identity::hash([formats::write_line(&puzzle)]), puzzle)).collect()
}

fn marked(marks: &[bool]) -> Vec<usize> {
    (0..marks.len()).filter(|&place| marks[place]).collect()
}

fn filled(puzzle: Puzzle, cells: Vec<usize>) -> Option<Drawing> {
    let fits = cells.len() == puzzle.givens.len() && cells.iter().all(|&own| own <= puzzle.size);
    let digits = fits.then(|| Vec::from_iter(cells.iter().map(|&digit| digit as u8)))?;
    let conflicts = marked(&cells_in_conflict(&puzzle, &digits));
    let Puzzle { size, boxes, givens, less_than } = puzzle;
    Some(Drawing::Puzzle { size, boxes, givens, less_than, cells, conflicts })
}

fn queens(columns: Vec<usize>) -> Option<Drawing> {
    let fits = columns.iter().all(|&column| column < columns.len());
    fits.then(|| Drawing::Queens { conflicts: marked(&attacked_queens(&columns)), columns })
}

fn tour(entry: &InstanceEntry, sources: &[&Source], visits: &[usize]) -> Option<Drawing> {
    let source = match sources {
        [only] => only,
        _ => sources.iter().find(|source| source.name == entry.name)?,
    };
    let cities = formats::read_cities(&source.text).ok()?;
    let fits = |city: &usize| (1..=cities.count()).contains(city);
    visits.iter().all(fits).then_some(())?;
    let is_geographic = cities.coordinates().is_some()
        && (0..cities.count()).any(|city| cities.position(city)[2] != 0.0);
    // TSPLIB gives latitude first, and minutes after the point.
    let degrees = |written: f64| written.trunc() + written.fract() * 5.0 / 3.0;
    let place = |[x, y]: [f64; 2]| if is_geographic { [degrees(y), degrees(x)] } else { [x, y] };
    let name = |city: &usize| cities.names().map_or(city.to_string(), |all| all[city - 1].clone());
    Some(Drawing::Tour {
        names: visits.iter().map(name).collect(),
        places: cities
            .coordinates()
            .map(|all| visits.iter().map(|city| place(all[city - 1])).collect()),
        is_geographic,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conflicts(drawing: Drawing) -> Vec<usize> {
        match drawing {
            Drawing::Puzzle { conflicts, .. } | Drawing::Queens { conflicts, .. } => conflicts,
            _ => panic!("it has no conflicts"),
        }
    }

    #[test]
    fn the_cells_that_break_a_rule_are_marked() {
        let latin = vec![1, 2, 3, 4, 2, 1, 4, 3, 3, 4, 1, 2, 4, 3, 2, 1];
        let puzzle = |boxes, less_than| Puzzle { size: 4, boxes, givens: vec![0; 16], less_than };
        let marked = |puzzle, cells: &[usize]| conflicts(filled(puzzle, cells.to_vec()).unwrap());
        assert_eq!(marked(puzzle(None, vec![(0, 1), (4, 5)]), &latin), [4, 5]);
        assert_eq!(marked(puzzle(Some((2, 2)), vec![]), &latin).len(), 16);
        let swapped = [2, 1, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1];
        assert_eq!(marked(puzzle(Some((2, 2)), vec![]), &swapped), [0, 1, 8, 9]);
    }

    #[test]
    fn queens_on_one_diagonal_are_marked() {
        assert_eq!(conflicts(queens(vec![1, 3, 0, 2]).unwrap()), [0; 0]);
        assert_eq!(conflicts(queens(vec![0, 2, 3, 1]).unwrap()), [1, 2]);
        assert!(queens(vec![0, 9]).is_none());
    }
}
