//! Exports a results folder in IOHanalyzer's format.
//!
//! Each setting, in each phase, is an algorithm there, and each instance a function.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use archipel_core::Goal;
use archipel_core::kinds::Number;
use archipel_problems::external::json_array;
use archipel_study::Failure;
use indexmap::IndexSet;

use crate::store::{Folder, Store, listed_runs};
use crate::{Manifest, Provenance, StoredResult};

/// The version of the format, not of a program.
const VERSION: &str = "0.3.22";

/// Readers pass names to Python's `eval`, so only letters, digits and a few marks stay.
fn plain(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"_-.= ".contains(letter), "_")
}

/// Writes a JSON file and a `.dat` for each setting and instance, and returns how many runs they hold.
pub fn export_ioh(path: &Path, output: &Path) -> Result<usize, Failure> {
    let (manifest, mut store) = (Manifest::read(path)?, Store::open(path)?);
    if !Folder::new(output).contents()?.is_empty() {
        return Err(Failure::input(format!(
            "{} is not empty; choose a new folder for --ioh",
            output.display()
        )));
    }
    let instances: IndexSet<&str> =
        manifest.instances.iter().map(|instance| instance.name.as_str()).collect();
    if instances.len() > i16::MAX as usize {
        return Err(Failure::input(format!(
            "the format has room for a limit of {} instances",
            i16::MAX
        )));
    }
    let mut listed = 0;
    for row in listed_runs(path) {
        let (id, _) = row?;
        if !store.has(id) {
            return Err(Failure::input(format!(
                "the store of {} lacks the run {id}; `archipel run` does it again",
                path.display()
            )));
        }
        listed += 1;
    }

    let (mut open, mut algorithms): (Option<Scenario>, _) = (None, IndexSet::new());
    for row in listed_runs(path) {
        let (id, run) = row?;
        let (number, _) =
            algorithms.insert_full((run.phase, run.algorithm.clone(), run.setting.clone()));
        let key = (
            number + 1,
            instances.get_index_of(run.instance.as_str()).map_or(0, |index| index + 1),
        );
        let mut scenario = match open.take() {
            Some(scenario) if scenario.key == key => scenario,
            finished => finished
                .map_or(Ok(()), Scenario::close)
                .and_then(|()| Scenario::open(output, key, &run, &manifest))
                .map_err(Failure::file("write", output))?,
        };
        for record in store.record(id)?.iter() {
            scenario.add(&record.result).map_err(Failure::file("write", output))?;
        }
        open = Some(scenario);
    }
    open.map_or(Ok(()), Scenario::close).map_err(Failure::file("write", output))?;
    Ok(listed)
}

/// The two files of one setting on one instance.
struct Scenario {
    /// The numbers of the algorithm and of the function.
    key: (usize, usize),
    goal: Goal,
    index: BufWriter<File>,
    data: BufWriter<File>,
    runs: usize,
}

impl Scenario {
    fn open(
        output: &Path,
        key: (usize, usize),
        run: &Provenance,
        manifest: &Manifest,
    ) -> io::Result<Self> {
        let ((number, function), phase) = (key, run.phase.name());
        let instance = manifest.instances.iter().find(|instance| instance.name == run.instance);
        let (genes, name) = (
            instance.map_or(1, |instance| instance.genes.clamp(1, u16::MAX.into())),
            plain(&run.instance),
        );
        // The number keeps apart two names that `plain` makes alike.
        let algorithm = plain(&format!("{number} {} {phase} {}", run.algorithm, run.label));
        let folder = output.join(format!(
            "{number}-{phase}-{}",
            run.setting.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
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
            plain(&run.setting),
        )?;
        let goal = if manifest.maximise { Goal::Maximize } else { Goal::Minimize };
        Ok(Self {
            key,
            goal,
            index,
            data: BufWriter::new(File::create(folder.join(data))?),
            runs: 0,
        })
    }

    fn add(&mut self, outcome: &StoredResult) -> io::Result<()> {
        // Without a row at the first and at the last evaluation, readers merge runs in silence.
        writeln!(self.data, "evaluations raw_y")?;
        for point in &outcome.trace {
            writeln!(self.data, "{} {:?}", point.evaluation, self.goal.orient(point.cost))?;
        }
        let found_at = outcome.trace.last().map_or(1, |point| point.evaluation);
        if found_at < outcome.evaluations {
            writeln!(self.data, "{} {:?}", outcome.evaluations, outcome.best)?;
        }
        let separator = if self.runs > 0 { "," } else { "" };
        self.runs += 1;
        write!(
            self.index,
            "{separator}\n    {{\"instance\": 1, \"evals\": {}, \"best\": {{\"evals\": {found_at}, \"y\": {}, \"x\": {}}}}}",
            outcome.evaluations,
            Number(outcome.best),
            json_array(&outcome.solution),
        )
    }

    fn close(mut self) -> io::Result<()> {
        writeln!(self.index, "\n  ]}}]\n}}")?;
        self.index.flush().and(self.data.flush())
    }
}
