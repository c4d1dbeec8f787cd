//! Running studies from a program of your own.

mod results;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use archipel_runner::{Scope, Status, Watcher};
use archipel_study::{Document, Failure, Fault, MOST_THREADS, Place, Registry};

pub use results::{Results, Run};

/// A study to run: a file or a text, with any changes to its keys.
#[derive(Debug, Clone)]
pub struct Study {
    source: Source,
    sets: Vec<String>,
}

#[derive(Debug, Clone)]
enum Source {
    File(PathBuf),
    Text(String),
}

impl Study {
    /// The study in a TOML file. Its paths start from the file's folder.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { source: Source::File(path.into()), sets: Vec::new() }
    }

    /// A study written out in TOML. Its paths start from the current folder.
    pub fn text(text: impl Into<String>) -> Self {
        Self { source: Source::Text(text.into()), sets: Vec::new() }
    }

    /// Changes a key, as `--set KEY=VALUE` does.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.sets.push(format!("{key}={value}"));
        self
    }

    fn read(&self, registry: &Registry) -> Result<archipel_study::Study, Failure> {
        match &self.source {
            Source::File(path) => archipel_study::Study::open(path, &self.sets, registry),
            Source::Text(text) => {
                let document = Document { name: "the study".into(), text: text.clone() };
                archipel_study::Study::from_text(document, Path::new(""), &self.sets, registry)
            }
        }
    }
}

/// Runs studies into results folders, as `archipel run` does, and returns their results.
///
/// It prints nothing and handles no signals. When a call returns, its threads and programs have ended.
///
/// ```
/// use archipel::{Registry, Runner, Study};
///
/// let folder = tempfile::tempdir()?;
/// let study = Study::text("problem = { kind = 'onemax', size = 20 }").set("replicates", 3);
/// let results = Runner::new(Registry::default()).threads(2).run(&study, folder.path())?;
///
/// assert_eq!(results.runs.len(), 3);
/// assert!(results.runs.iter().all(|run| run.best == Some(20.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Runner {
    registry: Registry,
    options: archipel_runner::Runner,
}

impl Runner {
    /// A runner whose studies can name the registry's problems, operators and optimizers.
    pub fn new(registry: Registry) -> Self {
        Self { registry, options: archipel_runner::Runner::default() }
    }

    /// Uses so many threads, from 1 to 1,024, in place of one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads.clamp(1, MOST_THREADS));
        self
    }

    /// Goes on in a folder although a file that an external problem's `command` names has changed.
    #[must_use]
    pub fn allow_changed_program(mut self, allow: bool) -> Self {
        self.options.allow_changed_program = allow;
        self
    }

    /// Stops with [`RunError::Cancelled`] when the flag is set. The flag is never cleared here.
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.options.cancel = flag;
        self
    }

    /// Does the runs that the folder lacks, writes its files, and returns all the study's runs.
    pub fn run(&self, study: &Study, folder: impl AsRef<Path>) -> Result<Results, RunError> {
        self.run_with_progress(study, folder, |_| {})
    }

    /// The same, and calls `progress` on this thread many times a second while runs are under way.
    pub fn run_with_progress(
        &self,
        study: &Study,
        folder: impl AsRef<Path>,
        progress: impl FnMut(Status<'_>),
    ) -> Result<Results, RunError> {
        let (study, folder) =
            (Arc::new(study.read(&self.registry).map_err(RunError::of)?), folder.as_ref());
        let mut listener = Listener { progress, warnings: study.warnings().to_vec() };
        let summary = self
            .options
            .run(&study, folder, Scope::default(), &mut listener)
            .map_err(RunError::of)?;
        if summary.interrupted {
            return Err(RunError::Cancelled);
        }
        listener.warnings.extend(summary.findings.warnings());
        Results::read(folder, listener.warnings).map_err(RunError::of)
    }
}

struct Listener<F> {
    progress: F,
    warnings: Vec<String>,
}

impl<F: FnMut(Status<'_>)> Watcher for Listener<F> {
    fn status(&mut self, status: Status<'_>) {
        (self.progress)(status);
    }

    fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.to_owned());
    }
}

/// Why a study did not finish. Its finished runs are kept, and the same call goes on from there.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunError {
    /// The study cannot work, or not in this folder.
    BadInput(String),
    /// A run or a write failed.
    Failed(String),
    /// The flag of [`Runner::cancel_on`] was set.
    Cancelled,
}

impl fmt::Display for RunError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BadInput(message) | Self::Failed(message) => message,
            Self::Cancelled => "the study was cancelled",
        })
    }
}

impl std::error::Error for RunError {}

impl RunError {
    fn of(failure: Failure) -> Self {
        let place = |Place { document, span }: &Place| match document.text.get(..span.start) {
            Some(before) if span.end > 0 => {
                format!("{}:{}: ", document.name, before.split('\n').count())
            }
            _ => format!("{}: ", document.name),
        };
        let message = failure.place.as_ref().map(place).unwrap_or_default() + &failure.message;
        match failure.fault {
            Fault::Input => Self::BadInput(message),
            Fault::Work | Fault::Fruitless => Self::Failed(message),
        }
    }
}
