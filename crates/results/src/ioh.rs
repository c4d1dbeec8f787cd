//! Exports a results folder in IOHanalyzer's format.
//!
//! Each setting, in each phase, is an algorithm there, and each instance a function. BBOB keeps its
//! own numbers, so that there one function has several dimensions and instances.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use archipel_core::Goal;
use archipel_core::kinds::Number;
use archipel_core::solution::json_array;
use archipel_study::Failure;
use indexmap::{IndexMap, IndexSet};

use crate::format::journal::StoredResult;
use crate::reading::{FolderRuns, RunSummary};
use crate::store::{Folder, Manifest, Store};

/// A run keeps each of its improvements until it has this many.
pub const IMPROVEMENTS_KEPT: usize = archipel_islands::KEPT_IN_FULL;

/// The version of the format, not of a program.
const VERSION: &str = "0.3.22";

/// As IOHexperimenter names them.
const BBOB_NAMES: [&str; 24] = [
    "Sphere",
    "Ellipsoid",
    "Rastrigin",
    "BuecheRastrigin",
    "LinearSlope",
    "AttractiveSector",
    "StepEllipsoid",
    "Rosenbrock",
    "RosenbrockRotated",
    "EllipsoidRotated",
    "Discus",
    "BentCigar",
    "SharpRidge",
    "DifferentPowers",
    "RastriginRotated",
    "Weierstrass",
    "Schaffers10",
    "Schaffers1000",
    "GriewankRosenbrock",
    "Schwefel",
    "Gallagher101",
    "Gallagher21",
    "Katsuura",
    "LunacekBiRastrigin",
];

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
    pub missing: u64,
}

/// Writes a JSON file and a `.dat` for each setting and instance, from the journals.
pub fn export_ioh(path: &Path, output: &Path) -> Result<Export, Failure> {
    let results = FolderRuns::read(path)?;
    let export = Export { missing: results.missing(), ..Export::default() };
    let FolderRuns { manifest, runs, store, .. } = results;
    let Some(store) = store else {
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
    let problems = Problem::all(&manifest)?;
    let mut writer = Writer { manifest, store, output, export };

    let setting_of = |run: &RunSummary| (run.slot.phase, run.slot.algorithm, run.slot.setting);
    for (setting, number) in runs.chunk_by(|a, b| setting_of(a) == setting_of(b)).zip(1..) {
        let mut functions = IndexMap::<_, Dimensions<'_>>::new();
        for run in setting {
            let problem = &problems[run.slot.phase as usize][run.slot.instance];
            let dimensions = functions.entry(problem.function).or_default();
            dimensions.entry(problem.dimension).or_default().push((run, problem));
        }
        for dimensions in functions.values() {
            let written = writer.write_function(number, dimensions);
            // A failure to read the store keeps its own words.
            written
                .map_err(|error| error.downcast().unwrap_or_else(Failure::file("write", output)))?;
        }
    }
    Ok(writer.export)
}

/// What IOHanalyzer knows an instance by. All numbers count from 1.
struct Problem {
    suite: &'static str,
    function: usize,
    name: String,
    dimension: usize,
    instance: u32,
}

impl Problem {
    /// Those of each phase. Any others are numbered after BBOB's functions.
    fn all(manifest: &Manifest) -> Result<[Vec<Self>; 2], Failure> {
        let numbers = Vec::from_iter(manifest.instances.iter().map(|own| manifest.coco(own)));
        let taken = if numbers.iter().any(Option::is_some) { BBOB_NAMES.len() } else { 0 };
        let (mut all, mut others) = (<[Vec<Self>; 2]>::default(), IndexSet::new());
        for (entry, coco) in manifest.instances.iter().zip(numbers) {
            let bbob = coco.and_then(|own| {
                let name = BBOB_NAMES.get((own.function as usize).checked_sub(1)?)?;
                Some(("BBOB", own.function as usize, plain(name), own.number))
            });
            let (suite, function, name, instance) = bbob.unwrap_or_else(|| {
                // An instance of both phases is one function.
                let place = others.insert_full((&entry.name, &entry.hash)).0;
                ("archipel", taken + place + 1, plain(&entry.name), 1)
            });
            let limit = i16::MAX;
            if function > limit as usize {
                return Err(Failure::input(format!(
                    "the format has room for a limit of {limit} instances"
                )));
            }
            let dimension = entry.genes.clamp(1, u16::MAX.into());
            all[entry.phase as usize].push(Self { suite, function, name, dimension, instance });
        }
        Ok(all)
    }
}

/// The runs of one setting on one function, by their dimensions.
type Dimensions<'a> = IndexMap<usize, Vec<(&'a RunSummary, &'a Problem)>>;

/// An export in progress.
struct Writer<'a> {
    manifest: Manifest,
    store: Store,
    output: &'a Path,
    export: Export,
}

impl Writer<'_> {
    /// Writes an index, and the data of each dimension. The setting is the export's `number`th.
    fn write_function(&mut self, number: usize, dimensions: &Dimensions<'_>) -> io::Result<()> {
        let Self { manifest, store, output, export } = self;
        let (RunSummary { slot, .. }, Problem { suite, function, name, .. }) = dimensions[0][0];
        let ((algorithm, setting), phase) = (manifest.setting(*slot), slot.phase.name());
        // The number keeps apart two names that `plain` makes alike.
        let algorithm = plain(&format!("{number} {} {phase} {}", algorithm.name, setting.label));
        let folder = output.join(format!(
            "{number}-{phase}-{}",
            setting.id.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
        ));
        fs::create_dir_all(folder.join(format!("data_f{function}")))?;

        let mut index =
            BufWriter::new(File::create(folder.join(format!("IOHprofiler_f{function}.json")))?);
        write!(
            index,
            r#"{{
  "version": "{VERSION}",
  "suite": "{suite}",
  "function_id": {function},
  "function_name": "{name}",
  "maximization": {},
  "algorithm": {{"name": "{}", "info": "{}"}},
  "attributes": ["evaluations", "raw_y"],
  "scenarios": ["#,
            manifest.maximise,
            algorithm.trim_end(),
            plain(&setting.id),
        )?;
        for (place, (dimension, runs)) in dimensions.iter().enumerate() {
            let path = format!("data_f{function}/IOHprofiler_f{function}_DIM{dimension}.dat");
            let separator = if place > 0 { ", " } else { "" };
            write!(index, r#"{separator}{{"dimension": {dimension}, "path": "{path}", "runs": ["#)?;
            let (mut data, mut separator) = (BufWriter::new(File::create(folder.join(path))?), "");
            for (run, problem) in runs {
                let Some(stored) = store.record(run.id).map_err(io::Error::other)? else {
                    continue;
                };
                write_trace(&stored.result, manifest.goal(), &mut data)?;
                write!(
                    index,
                    "{separator}\n    {}",
                    index_entry(&stored.result, problem.instance)
                )?;
                separator = ",";
                export.runs += 1;
                export.thinned += usize::from(stored.result.trace.len() >= IMPROVEMENTS_KEPT);
            }
            write!(index, "\n  ]}}")?;
            data.flush()?;
        }
        writeln!(index, "]\n}}")?;
        index.flush()
    }
}

/// The evaluation that found a run's best.
fn found_at(result: &StoredResult) -> u64 {
    result.trace.last().map_or(1, |point| point.evaluation)
}

fn write_trace(result: &StoredResult, goal: Goal, data: &mut impl Write) -> io::Result<()> {
    // Without a row at the first and at the last evaluation, readers merge runs in silence.
    writeln!(data, "evaluations raw_y")?;
    if result.trace.first().is_none_or(|point| point.evaluation > 1) {
        // Nothing was feasible yet.
        writeln!(data, "1 {:?}", goal.orient(f64::INFINITY))?;
    }
    for point in &result.trace {
        writeln!(data, "{} {:?}", point.evaluation, goal.orient(point.cost))?;
    }
    if found_at(result) < result.evaluations {
        writeln!(data, "{} {:?}", result.evaluations, result.best)?;
    }
    Ok(())
}

fn index_entry(result: &StoredResult, instance: u32) -> String {
    format!(
        r#"{{"instance": {instance}, "evals": {}, "best": {{"evals": {}, "y": {}, "x": {}}}}}"#,
        result.evaluations,
        found_at(result),
        if result.best.is_finite() { Number(result.best).to_string() } else { "null".into() },
        json_array(&result.solution),
    )
}
