//! What is compared: results folders, and tables of other programs' runs.
//!
//! They are read, cut to one budget, and joined into one study.

mod budget;
mod field;
mod filter;
mod instances;
mod reference;
mod rival;

use std::path::{Path, PathBuf};

use archipel_results::FolderRuns;
use archipel_study::Failure;

pub(crate) use budget::{cut, short_rivals};
pub(crate) use field::Field;
pub(crate) use filter::Filter;
pub(crate) use reference::measure;
use rival::Rival;

use crate::document::numbers::counted;

/// Where runs come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A results folder, or a CSV file of another program's runs.
    Path(PathBuf),
    /// The text of such a file.
    Table {
        /// What messages call it.
        name: String,
        /// Its header and rows.
        text: String,
    },
}

/// What to compare among the runs. By default, each algorithm's best setting.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The algorithm, or the axis's value, that the others are set against. By default, the first.
    pub baseline: Option<String>,
    /// Judges the runs as they stood after so many evaluations.
    pub budget: Option<u64>,
    /// Keys and values that a setting must have. Of several values for one key, any will do.
    pub filters: Vec<(String, String)>,
    /// The axis whose values are the rivals.
    pub by: Option<String>,
    /// With several objectives, measures the final fronts from this point.
    pub reference: Option<Vec<f64>>,
}

/// A source that has been read.
pub(crate) struct Named<Runs> {
    /// As the user gave it.
    pub title: String,
    /// What goes in front of an algorithm whose name another source has too.
    pub name: String,
    /// Its place among all the sources.
    pub place: usize,
    pub runs: Runs,
}

pub(crate) struct Sources {
    /// There is at least one.
    pub folders: Vec<Named<FolderRuns>>,
    pub rivals: Vec<Named<Rival>>,
    /// How many runs the folders have yet to make.
    pub missing: u64,
}

impl Sources {
    fn new(folders: Vec<Named<FolderRuns>>, rivals: Vec<Named<Rival>>) -> Self {
        Self { missing: folders.iter().map(|own| own.runs.missing()).sum(), folders, rivals }
    }

    pub fn of_folder(path: &Path) -> Result<Self, Failure> {
        let (title, runs) = (path.display().to_string(), FolderRuns::read(path)?);
        Ok(Self::new(vec![Named { name: title.clone(), title, place: 0, runs }], Vec::new()))
    }

    pub fn read(sources: &[Source]) -> Result<Self, Failure> {
        let titles: Vec<_> = sources.iter().map(Source::title).collect();
        let short_names: Vec<_> = sources.iter().map(Source::short_name).collect();
        let is_repeated =
            |all: &[String], place: usize| all.iter().filter(|own| **own == all[place]).count() > 1;
        let named = |place: usize| {
            let name = if is_repeated(&short_names, place) { &titles } else { &short_names };
            (titles[place].clone(), name[place].clone())
        };
        let (mut folders, mut tables) = (Vec::new(), Vec::new());
        for (place, source) in sources.iter().enumerate() {
            let (title, name) = named(place);
            if is_repeated(&titles, place) {
                return Err(Failure::input(format!("{title} is given twice")));
            }
            match source {
                Source::Path(path) if !is_table(path) => {
                    folders.push(Named { title, name, place, runs: FolderRuns::read(path)? });
                }
                _ => tables.push(Named { title, name, place, runs: source }),
            }
        }
        let Some(first) = folders.first() else {
            return Err(Failure::input(
                "give a results folder too: a CSV file takes its goal, target and budget from one",
            ));
        };
        let goal =
            |own: &Named<FolderRuns>| (own.runs.manifest.maximise, own.runs.manifest.has_fronts);
        if let Some(other) = folders.iter().find(|other| goal(other) != goal(first)) {
            let (first, other) = (&first.title, &other.title);
            return Err(Failure::input(format!(
                "the problems of {first} and {other} have different goals"
            )));
        }
        let read = |Named { title, name, place, runs }: Named<&Source>| {
            Ok(Named { runs: Rival::read(runs, &folders)?, title, name, place })
        };
        let rivals = tables.into_iter().map(read).collect::<Result<_, Failure>>()?;
        Ok(Self::new(folders, rivals))
    }

    /// Tells of runs that are lost, or stored but left out.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Named { name, runs: folder, .. } in &self.folders {
            if folder.missing() > 0 {
                warnings.extend(folder.damage.iter().cloned());
            }
            // The page of one folder is passed on, and must not tell where that lay.
            let name = if self.is_single() { "The folder" } else { name };
            // Nothing is left out where the study has taken a shorter run further.
            if folder.set_aside > folder.shorter {
                let runs = counted((folder.set_aside - folder.shorter) as u64, "stored run");
                warnings.push(format!("{name} also holds {runs} that its study has set aside, and the comparison leaves out."));
            }
        }
        warnings
    }

    /// Whether there is one folder and nothing else.
    pub fn is_single(&self) -> bool {
        self.folders.len() + self.rivals.len() == 1
    }
}

/// A path that is not there is reported as what its name suggests.
fn is_table(path: &Path) -> bool {
    !path.is_dir()
        && (path.exists() || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")))
}

impl Source {
    fn title(&self) -> String {
        match self {
            Self::Path(path) => path.components().as_path().display().to_string(),
            Self::Table { name, .. } => name.clone(),
        }
    }

    fn short_name(&self) -> String {
        let Self::Path(path) = self else { return self.title() };
        let whole = std::path::absolute(path).unwrap_or_default();
        let name = if is_table(path) { whole.file_stem() } else { whole.file_name() };
        name.map_or_else(|| self.title(), |name| name.display().to_string())
    }
}
