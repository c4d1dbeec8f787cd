//! Exports a results folder in IOHanalyzer's format.
//!
//! Each setting, in each phase, is an algorithm there, and each instance a function.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use archipel_core::Goal;
use archipel_core::kinds::Number;
use archipel_core::solution::json_array;
use archipel_study::Failure;
use indexmap::IndexSet;

use crate::format::journal::StoredResult;
use crate::reading::FolderRuns;
use crate::schedule::Slot;
use crate::store::{Folder, InstanceEntry, Manifest};

/// A run keeps each of its improvements until it has this many.
pub const IMPROVEMENTS_KEPT: usize = archipel_islands::KEPT_IN_FULL;

/// The version of the format, not of a program.
const VERSION: &str = "0.3.22";

/// Readers pass names to Python's `eval`, so only letters, digits and a few marks stay.
fn plain(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"_-.= ".contains(letter), "_")
}

/// What an export holds.
#[derive(Debug, Default)]
pub struct Export {
    /// Its runs.
    pub runs: usize,
    /// Those of them with so many improvements that some may have been left out.
    pub thinned: usize,
    /// The planned runs that have not finished, or whose journal is lost.
    pub missing: usize,
}

/// Writes a JSON file and a `.dat` for each setting and instance, from the journals.
pub fn export_ioh(path: &Path, output: &Path) -> Result<Export, Failure> {
    let FolderRuns { manifest, runs, store, .. } = FolderRuns::read(path)?;
    let Some(mut store) = store else {
        let path = path.display();
        return Err(Failure::input(format!(
            "the store of {path} lacks runs that runs.csv lists; `archipel run` does them again"
        )));
    };
    if !Folder::new(output).contents()?.is_empty() {
        let output = output.display();
        return Err(Failure::input(format!(
            "{output} is not empty; choose a new folder for --ioh"
        )));
    }
    // An instance of both phases is one function.
    let identity = |own: &InstanceEntry| (own.name.clone(), own.hash.clone());
    let functions: IndexSet<_> = manifest.instances.iter().map(identity).collect();
    if functions.len() > i16::MAX as usize {
        let limit = i16::MAX;
        return Err(Failure::input(format!(
            "the format has room for a limit of {limit} instances"
        )));
    }

    let unwritable = Failure::file("write", output);
    let missing = (manifest.runs as usize).saturating_sub(runs.len());
    let (mut export, mut algorithms) = (Export { missing, ..Export::default() }, IndexSet::new());
    let group_of = |slot| Slot { replicate: 1, ..slot };
    for group in runs.chunk_by(|a, b| group_of(a.slot) == group_of(b.slot)) {
        let slot = group[0].slot;
        let first_of_phase =
            manifest.instances.partition_point(|own| (own.phase as u8) < slot.phase as u8);
        let instance = &manifest.instances[first_of_phase + slot.instance];
        let numbers = Numbers {
            algorithm: 1 + algorithms.insert_full((slot.phase, slot.algorithm, slot.setting)).0,
            function: 1 + functions.get_index_of(&identity(instance)).unwrap_or_default(),
        };
        let mut scenario =
            Scenario::open(output, numbers, slot, instance, &manifest).map_err(&unwritable)?;
        for run in group {
            let Some(stored) = store.record(run.id)? else { continue };
            scenario.add(&stored.result).map_err(&unwritable)?;
            export.runs += 1;
            export.thinned += usize::from(stored.result.trace.len() >= IMPROVEMENTS_KEPT);
        }
        scenario.close().map_err(&unwritable)?;
    }
    Ok(export)
}

/// What IOHanalyzer knows a setting and an instance by. Both count from 1.
struct Numbers {
    algorithm: usize,
    function: usize,
}

/// The two files of one setting on one instance.
struct Scenario {
    goal: Goal,
    index: BufWriter<File>,
    data: BufWriter<File>,
    runs: usize,
}

impl Scenario {
    fn open(
        output: &Path,
        Numbers { algorithm: number, function }: Numbers,
        slot: Slot,
        instance: &InstanceEntry,
        manifest: &Manifest,
    ) -> io::Result<Self> {
        let (algorithm, phase) = (&manifest.algorithms[slot.algorithm], slot.phase.name());
        let setting = &algorithm.settings[slot.setting];
        let (genes, name) = (instance.genes.clamp(1, u16::MAX.into()), plain(&instance.name));
        // The number keeps apart two names that `plain` makes alike.
        let algorithm = plain(&format!("{number} {} {phase} {}", algorithm.name, setting.label));
        let folder = output.join(format!(
            "{number}-{phase}-{}",
            setting.id.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
        ));
        let data = format!("data_f{function}/IOHprofiler_f{function}_DIM{genes}.dat");
        fs::create_dir_all(folder.join(format!("data_f{function}")))?;

        let mut index =
            BufWriter::new(File::create(folder.join(format!("IOHprofiler_f{function}.json")))?);
        write!(
            index,
            r#"{{
  "version": "{VERSION}",
  "suite": "archipel",
  "function_id": {function},
  "function_name": "{name}",
  "maximization": {},
  "algorithm": {{"name": "{}", "info": "{}"}},
  "attributes": ["evaluations", "raw_y"],
  "scenarios": [{{"dimension": {genes}, "path": "{data}", "runs": ["#,
            manifest.maximise,
            algorithm.trim_end(),
            plain(&setting.id),
        )?;
        let goal = if manifest.maximise { Goal::Maximize } else { Goal::Minimize };
        Ok(Self { goal, index, data: BufWriter::new(File::create(folder.join(data))?), runs: 0 })
    }

    fn add(&mut self, result: &StoredResult) -> io::Result<()> {
        // Without a row at the first and at the last evaluation, readers merge runs in silence.
        writeln!(self.data, "evaluations raw_y")?;
        if result.trace.first().is_none_or(|point| point.evaluation > 1) {
            // Nothing was feasible yet.
            writeln!(self.data, "1 {:?}", self.goal.orient(f64::INFINITY))?;
        }
        for point in &result.trace {
            writeln!(self.data, "{} {:?}", point.evaluation, self.goal.orient(point.cost))?;
        }
        let found_at = result.trace.last().map_or(1, |point| point.evaluation);
        if found_at < result.evaluations {
            writeln!(self.data, "{} {:?}", result.evaluations, result.best)?;
        }
        let separator = if self.runs > 0 { "," } else { "" };
        self.runs += 1;
        write!(
            self.index,
            "{separator}\n    {{\"instance\": 1, \"evals\": {}, \"best\": {{\"evals\": {found_at}, \"y\": {}, \"x\": {}}}}}",
            result.evaluations,
            if result.best.is_finite() { Number(result.best).to_string() } else { "null".into() },
            json_array(&result.solution),
        )
    }

    fn close(mut self) -> io::Result<()> {
        writeln!(self.index, "\n  ]}}]\n}}")?;
        self.index.flush().and(self.data.flush())
    }
}
