//! `verify` and `replay`, which work from a results folder alone.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use archipel_core::kinds::Number;
use archipel_islands::{Archipelago, Log, Observer, Schedule, Stop};
use archipel_results::{
    ENGINE, Folder, Journal, Manifest, Position, Provenance, Recorder, StopRule, Store,
    StoredResult, StoredRun, Table, Tables,
};
use archipel_study::identity::RunId;
use archipel_study::{Failure, Registry, Run, Study, limits};

use crate::Runner;

impl Runner {
    /// Rescores every solution, checks the CSV files against the plan, and repeats a sample of runs.
    pub fn verify(
        &self,
        path: &Path,
        registry: &Registry,
        allow_program: bool,
    ) -> Result<Verification, Failure> {
        verify(path, registry, allow_program)
    }

    /// Repeats one run with every log on, and writes its CSV files to a new folder.
    pub fn replay(
        &self,
        path: &Path,
        run_id: &str,
        output: &Path,
        registry: &Registry,
        allow_program: bool,
    ) -> Result<String, Failure> {
        replay(path, run_id, output, registry, allow_program)
    }
}

/// How many runs `verify` repeats, and how many wrong solutions it names.
const SAMPLE: usize = 5;

/// What `verify` found.
#[derive(Debug, Default)]
pub struct Verification {
    /// The solutions that it rescored.
    pub rescored: usize,
    /// The runs that it repeated.
    pub replayed: usize,
    /// What it could not check, and why.
    pub omissions: Vec<String>,
    /// What is wrong. If there is nothing, the folder is verified.
    pub faults: Vec<String>,
}

/// A folder's study, its plans and its runs.
struct Archive {
    engine: u32,
    planned: usize,
    study: Arc<Study>,
    position: Position,
    store: Store,
}

impl Archive {
    fn open(path: &Path, registry: &Registry, allow_program: bool) -> Result<Self, Failure> {
        let manifest = Manifest::read(path)?;
        if let Some(command) = manifest.command().filter(|_| !allow_program) {
            return Err(Failure::input(format!(
                "this would start the program {command} that the folder names; if you trust it, add --allow-program"
            )));
        }
        // A missing or altered instance is a fault of the folder, not of the command.
        let study = Arc::new(manifest.study(path, registry).map_err(Failure::work)?);
        let mut store = Store::open(path)?;
        let position = store.position(&study, &archipel_results::Schedule::of(&manifest))?;
        Ok(Self {
            engine: manifest.engine,
            planned: manifest.runs as usize,
            study,
            position,
            store,
        })
    }

    fn other_engine(&self) -> Option<String> {
        (self.engine != ENGINE).then(|| {
            format!("engine version {} made it, and this is version {ENGINE}", self.engine)
        })
    }
}

/// Why a stored run cannot be repeated, if it cannot.
fn unrepeatable(run: &Run<'_>, stored: &StoredResult) -> Option<&'static str> {
    let is_late = run.group.instance.stop.seconds.is_some_and(|allowed| stored.seconds >= allowed);
    let by_the_clock =
        (is_late || stored.stop == StopRule::Seconds).then_some("`stop.seconds` ran out");
    by_the_clock.or(run.group.setting.is_asynchronous().then_some("its migration is `async`"))
}

/// Runs a stored run again, and returns its outcome with the first way in which that differs.
fn repeat(
    run: &Run<'_>,
    stored: &StoredResult,
    log: Log,
    observer: &mut (dyn Observer + Send),
) -> Result<(StoredResult, Option<String>), Failure> {
    // The clock did not end the stored run, and must not end this one on a slower machine.
    let model =
        run.group.assemble_with(Stop { seconds: None, ..run.group.instance.stop }, log)?.model;
    let again = limits::thread_pool(None)?
        .install(|| Archipelago::new(&model, run.seed, Arc::default()).finish(observer));
    let again = again.map_err(|error| Failure::work(format!("{} failed: {error}", run.title())))?;
    let again = StoredResult::from(again.ok_or_else(|| Failure::work("the run was abandoned"))?);
    let brief = |outcome: &StoredResult| {
        format!("{} after {} evaluations", Number(outcome.best), outcome.evaluations)
    };
    let differs = !again.repeats(stored);
    let difference = differs.then(|| {
        format!(
            "{} does not repeat: it is stored with {}, and now went another way to {}",
            run.title(),
            brief(stored),
            brief(&again)
        )
    });
    Ok((again, difference))
}

/// Rescores every solution, checks the CSV files against the plan, and repeats a sample of runs.
fn verify(path: &Path, registry: &Registry, allow_program: bool) -> Result<Verification, Failure> {
    let mut archive = Archive::open(path, registry, allow_program)?;
    let mut verdict =
        Verification { omissions: archive.store.damage.clone(), ..Verification::default() };
    let other_engine = archive.other_engine();
    let planned = archive.planned;
    let (mut next_sample, mut skipped) = (0, None);

    for (index, run) in archive
        .position
        .stages()
        .flat_map(|stage| stage.runs(&archive.study))
        .map(|(_, run)| run)
        .enumerate()
    {
        let Some(StoredRun { result: outcome, .. }) = archive.store.record(run.id)? else {
            continue;
        };
        verdict.rescored += 1;
        if let Some(fault) = misreported(&run, &outcome).filter(|_| verdict.faults.len() < SAMPLE) {
            verdict.faults.push(format!("{}: {fault}", run.title()));
        }
        match other_engine.as_deref().or(unrepeatable(&run, &outcome)) {
            Some(cause) => skipped = Some(cause),
            None if index >= next_sample => {
                verdict.faults.extend(repeat(&run, &outcome, Log::default(), &mut ())?.1);
                verdict.replayed += 1;
                next_sample = verdict.replayed * (planned - 1) / (SAMPLE - 1);
            }
            None => {}
        }
    }
    verdict
        .omissions
        .extend(skipped.map(|cause| format!("a run cannot be repeated where {cause}")));
    if verdict.rescored < planned {
        let missing = planned - verdict.rescored;
        verdict.faults.push(format!(
            "{missing} of {planned} planned runs are not in the store; `archipel run` does them"
        ));
    }
    verdict.faults.extend(table_faults(path, &mut archive)?);
    Ok(verdict)
}

fn misreported(run: &Run<'_>, outcome: &StoredResult) -> Option<String> {
    let (instance, goal) = (run.group.instance, run.group.study.setup.goal);
    let fitness = match instance.problem.rescore(&outcome.solution) {
        Ok(fitness) => fitness,
        Err(error) => return Some(error.to_string()),
    };
    // A sum of real-valued deltas may be off in its last digits.
    let agrees = fitness == outcome.best
        || (outcome.neighbours > 0
            && fitness.fract() != 0.0
            && (fitness / outcome.best - 1.0).abs() < 1e-9);
    let reached =
        instance.stop.target.is_some_and(|target| goal.orient(outcome.best) <= goal.orient(target));
    if !agrees {
        return Some(format!(
            "its solution scores {}, not {}",
            Number(fitness),
            Number(outcome.best)
        ));
    }
    (reached != (outcome.stop == StopRule::Target))
        .then(|| "`solved` does not agree with its best fitness".into())
}

/// Writes the CSV files again elsewhere, and names the first difference in each.
fn table_faults(path: &Path, archive: &mut Archive) -> Result<Vec<String>, Failure> {
    let scratch = tempfile::tempdir().map_err(Failure::file("create", &std::env::temp_dir()))?;
    let (folder, study) = (Folder::new(scratch.path()), &archive.study);
    folder.create()?;
    let mut tables = Tables::create(study, &folder, &archive.store)?;
    tables.end_search(&archive.position, &mut archive.store)?;
    tables.end_confirm(&archive.position, &mut archive.store)?;
    tables.publish()?;
    // Another engine's bootstrap may draw other numbers.
    let tables = Table::ALL
        .into_iter()
        .filter(|table| archive.engine == ENGINE || !table.holds_statistics());
    let tables =
        tables.filter(|&table| table != Table::Chosen || path.join(table.file_name()).exists());
    let written = tables.map(Table::file_name).filter(|name| folder.path.join(name).exists());
    let fault = |name: &str| {
        let cause = first_difference(&path.join(name), &folder.path.join(name))
            .unwrap_or_else(|error| Some(error.to_string()))?;
        Some(format!("{}: {cause}", path.join(name).display()))
    };
    Ok(written.filter_map(fault).collect())
}

/// Compares by column name, so that a column added by a later release is no difference.
fn first_difference(stored: &Path, expected: &Path) -> csv::Result<Option<String>> {
    let (mut stored, mut expected) =
        (csv::Reader::from_path(stored)?, csv::Reader::from_path(expected)?);
    let (names, known) = (stored.headers()?.clone(), expected.headers()?.clone());
    let columns: Option<Vec<usize>> =
        names.iter().map(|name| known.iter().position(|known| known == name)).collect();
    let Some(columns) = columns.filter(|columns| {
        columns.first() == Some(&0) && columns.last() == Some(&(known.len() - 1))
    }) else {
        return Ok(Some("its columns are not those that archipel writes".into()));
    };
    let (mut row, mut wanted) = (csv::StringRecord::new(), csv::StringRecord::new());
    for line in 2.. {
        match (stored.read_record(&mut row)?, expected.read_record(&mut wanted)?) {
            (false, false) => break,
            (true, false) => return Ok(Some(format!("line {line} belongs to no stored run"))),
            (false, true) => return Ok(Some(format!("rows are missing from line {line} on"))),
            (true, true) => {}
        }
        if let Some(((name, cell), &column)) = names
            .iter()
            .zip(&row)
            .zip(&columns)
            .find(|((_, cell), column)| *cell != &wanted[**column])
        {
            return Ok(Some(format!(
                "line {line} has `{name}` {cell:.60}, but the stored run gives {:.60}",
                &wanted[column]
            )));
        }
    }
    Ok(None)
}

/// Repeats one run with every log on, and writes its CSV files to a new folder.
///
/// Returns the run in words, or fails if it differs from the stored one.
fn replay(
    path: &Path,
    run_id: &str,
    output: &Path,
    registry: &Registry,
    allow_program: bool,
) -> Result<String, Failure> {
    let mut archive = Archive::open(path, registry, allow_program)?;
    let refuse = |cause: &str| {
        Failure::input(format!("cannot repeat the run {run_id} of {}: {cause}", path.display()))
    };
    archive.other_engine().map_or(Ok(()), |cause| Err(refuse(&cause)))?;
    let absent = || refuse("it is not there; see the column `run_id` of runs.csv");
    let id: RunId = run_id.parse().map_err(|()| absent())?;
    let run = archive
        .position
        .stages()
        .flat_map(|stage| stage.runs(&archive.study))
        .map(|(_, run)| run)
        .find(|run| run.id == id)
        .ok_or_else(absent)?;
    let stored = archive.store.record(id)?.ok_or_else(absent)?.result;
    unrepeatable(&run, &stored).map_or(Ok(()), |cause| Err(refuse(cause)))?;
    let folder = Folder::new(output);
    if !folder.contents()?.is_empty() {
        return Err(Failure::input(format!(
            "{} is not empty; choose a new folder with -o",
            output.display()
        )));
    }

    folder.create()?;
    let journal = Journal::of(&folder, &archive.study);
    let (log, mut recorder) = (
        Log { history: Schedule::Every(1), islands: true, migrations: true, population: false },
        Recorder::new(&journal),
    );
    let written = repeat(&run, &stored, log, &mut recorder).and_then(|(outcome, difference)| {
        recorder.failure.map_or(Ok(()), Err)?;
        let record = StoredRun {
            id,
            provenance: Provenance::of(&run),
            result: outcome,
            logs: recorder.logs,
        };
        Tables::write_single(&run, record, log, &folder, &mut Store::open(output)?)?;
        Ok(difference)
    });
    // The store only held the logs on their way to the CSV files.
    fs::remove_dir_all(folder.store()).map_err(Failure::file("remove", &folder.store()))?;
    written?.map_or_else(|| Ok(run.title()), |difference| Err(Failure::work(difference)))
}
