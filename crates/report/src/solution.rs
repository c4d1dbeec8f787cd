//! The best solution on an instance, with what it takes to draw it.

use std::collections::BTreeMap;

use archipel_core::kinds::{Source, Value};
use archipel_problems::formats::{self, PairOrder, Puzzle};
use archipel_results::{FolderRuns, InstanceEntry};
use archipel_study::{Failure, Purpose, identity};
use serde_json::value::RawValue;

/// More queens or cities than this would only blacken the picture, and swell the page.
const MOST_QUEENS: usize = 2000;
const MOST_CITIES: usize = 20_000;

/// The best solution that any run found on an instance.
pub(crate) struct DrawnSolution {
    pub algorithm: String,
    /// The run's id.
    pub run: String,
    /// Infinite if it is not feasible.
    pub fitness: f64,
    pub drawing: Drawing,
}

pub(crate) enum Drawing {
    /// A Sudoku or a Futoshiki, and its digits row by row.
    Grid { puzzle: Puzzle, cells: Vec<f64> },
    /// The column of each row's queen.
    Board(Vec<f64>),
    /// The cities' coordinates, in the order of the tour.
    Tour(Vec<[f64; 2]>),
    /// Each variable's name and value.
    Named(Vec<(String, String)>),
    /// The `solution` cell as it is.
    Text(String),
}

impl DrawnSolution {
    /// Nothing under several objectives, where no one solution is the best.
    pub fn read(results: &mut FolderRuns, instance: &str) -> Result<Option<Self>, Failure> {
        let Some(run) = results.best_run(instance).filter(|_| !results.manifest.has_fronts) else {
            return Ok(None);
        };
        let cell = results.solution(&run)?;
        let manifest = &results.manifest;
        let mut entries = manifest.instances.iter().filter(|entry| entry.phase == run.slot.phase);
        let drawing =
            entries.nth(run.slot.instance).and_then(|entry| drawing(results, entry, &cell));
        let cost = run.observation.cost;
        Ok(Some(Self {
            algorithm: manifest.algorithms[run.slot.algorithm].name.clone(),
            run: run.id.to_string(),
            fitness: if manifest.maximise { -cost } else { cost },
            drawing: drawing.unwrap_or(Drawing::Text(cell)),
        }))
    }
}

/// Nothing, if the problem has no picture or the folder has lost its copy of the instance.
fn drawing(results: &FolderRuns, entry: &InstanceEntry, cell: &str) -> Option<Drawing> {
    if let Ok(variables) = serde_json::from_str::<BTreeMap<String, &RawValue>>(cell) {
        let text =
            |value: &RawValue| serde_json::from_str(value.get()).unwrap_or(value.to_string());
        return Some(Drawing::Named(
            variables.into_iter().map(|(name, value)| (name, text(value))).collect(),
        ));
    }
    let numbers: Vec<f64> = serde_json::from_str(cell).ok()?;
    let keys = results.manifest.problem_keys(entry);
    match keys.get("kind")?.as_text()? {
        "queens" => (1..=MOST_QUEENS).contains(&numbers.len()).then_some(Drawing::Board(numbers)),
        "sudoku" | "futoshiki" => {
            let puzzle = puzzle(entry, &keys, &sources(results, entry)?)?;
            (puzzle.givens.len() == numbers.len())
                .then_some(Drawing::Grid { puzzle, cells: numbers })
        }
        "tsp" if numbers.len() <= MOST_CITIES => tour(entry, &sources(results, entry)?, &numbers),
        _ => None,
    }
}

/// The copies of the files that an instance may have come from.
fn sources(results: &FolderRuns, entry: &InstanceEntry) -> Option<Vec<Source>> {
    let files = results.manifest.copies(&results.folder).ok()?;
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
    Some(files.into_iter().filter(|file| is_own(&file.purpose)).map(|file| file.source).collect())
}

/// The puzzle whose content has the instance's hash.
fn puzzle(
    entry: &InstanceEntry,
    keys: &BTreeMap<String, Value>,
    sources: &[Source],
) -> Option<Puzzle> {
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
    let mut puzzles = texts.flat_map(read).flatten().map(|(_, puzzle)| puzzle);
    puzzles.find(|puzzle| Some(identity::hash([formats::write_line(puzzle)])) == entry.content())
}

fn tour(entry: &InstanceEntry, sources: &[Source], visits: &[f64]) -> Option<Drawing> {
    let source = match sources {
        [only] => only,
        _ => sources.iter().find(|source| source.name == entry.name)?,
    };
    let cities = formats::read_cities(&source.text).ok()?;
    let coordinates = cities.coordinates().filter(|all| all.len() == visits.len())?;
    let place = |&city: &f64| coordinates.get((city as usize).checked_sub(1)?).copied();
    Some(Drawing::Tour(visits.iter().map(place).collect::<Option<_>>()?))
}
