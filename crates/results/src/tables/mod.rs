//! The CSV files. They follow the store in plan order, whichever run finished first.

mod sheet;
mod statistics;

use std::fs;
use std::time::Instant;

use archipel_core::kinds::Number;
use archipel_islands::Log;
use archipel_problems::external::json_array;
use archipel_study::{Failure, Plan, Study};
use archipel_study::{Group, Run};

use sheet::Sheet;
pub use sheet::cells;
pub use statistics::best_settings;

use crate::StoredRun;
use crate::store::{Folder, Store};

const SETTING: &str = "phase,algorithm,setting,label,instance";
const RUN: &str = "run_id,phase,algorithm,setting,instance,replicate";
const FIGURES: &str =
    "generation,evaluations,best_so_far,population_best,population_mean,population_worst,diversity";

/// The files of runs, then those of statistics over them.
pub const RUN_FILES: [&str; 5] =
    ["runs.csv", "timing.csv", "history.csv", "islands.csv", "migrations.csv"];
pub const STATISTICS_FILES: [&str; 3] = ["summary.csv", "curves.csv", "ecdf.csv"];

/// The CSV files being written aside, and how far into a plan they have got.
pub struct Tables {
    folder: Folder,
    runs: Sheet,
    timing: Sheet,
    /// History, islands and migrations, as in a record.
    logs: [Option<Sheet>; 3],
    statistics: [Sheet; 3],
    /// The index of the next run in the plan being followed.
    next: usize,
    /// How many runs are written, of all plans.
    pub written: usize,
}

/// The cells that all rows of a group share, each list ending in a comma.
struct Heading {
    setting: String,
    /// The same without the label.
    run: String,
    parameters: String,
}

impl Heading {
    fn of(group: &Group<'_>) -> Result<Self, Failure> {
        let Group { phase, algorithm, setting, instance, .. } = group;
        let derived = group.assemble()?.derived;
        let value =
            |name| setting.parameters.get(name).or(derived.get(name)).map(ToString::to_string);
        Ok(Self {
            setting: cells([
                phase.name(),
                &algorithm.name,
                &setting.id,
                &setting.label,
                &instance.name,
            ]),
            run: cells([phase.name(), &algorithm.name, &setting.id, &instance.name]),
            parameters: cells(
                group.study.columns.iter().map(|name| value(name).unwrap_or_default()),
            ),
        })
    }
}

impl Tables {
    /// `writer` tells this process's files from those of another.
    pub fn create(study: &Study, log: Log, folder: &Folder, writer: u64) -> Result<Self, Failure> {
        let sheet = |name: &str, header: String| {
            Sheet::create(folder.aside(name, writer), folder.path.join(name), &header)
        };
        let parameters = cells(&study.columns);
        let [runs, timing, history, islands, migrations] = RUN_FILES;
        let [summary, curves, ecdf] = STATISTICS_FILES;
        let results = "replicate,seed,solved,best,evaluations,neighbours,generations,stop";
        let statistics =
            "runs,solved,success_rate,success_low,success_high,ert,ert_low,ert_high,median_best";
        Ok(Self {
            folder: folder.clone(),
            runs: sheet(runs, format!("run_id,{SETTING},{results},{parameters}solution"))?,
            timing: sheet(timing, "run_id,seconds".into())?,
            logs: [
                Some(sheet(history, format!("{RUN},{FIGURES}"))?),
                log.islands
                    .then(|| sheet(islands, format!("{RUN},{FIGURES},island")))
                    .transpose()?,
                log.migrations
                    .then(|| sheet(migrations, "run_id,generation,from,to,fitness,accepted".into()))
                    .transpose()?,
            ],
            statistics: [
                sheet(
                    summary,
                    format!("{SETTING},{statistics},{}", parameters.trim_end_matches(',')),
                )?,
                sheet(curves, format!("{SETTING},evaluations,q25,median,q75"))?,
                sheet(ecdf, format!("{SETTING},evaluations,share_solved"))?,
            ],
            next: 0,
            written: 0,
        })
    }

    /// Writes the plan's next runs, up to the first that has not finished or until the deadline.
    pub fn follow(
        &mut self,
        plan: &Plan,
        store: &mut Store,
        deadline: Instant,
    ) -> Result<(), Failure> {
        self.advance(plan, store, Some(deadline))
    }

    /// Writes all the rest of the plan's finished runs. The next plan can then be followed.
    pub fn complete(&mut self, plan: &Plan, store: &mut Store) -> Result<(), Failure> {
        self.advance(plan, store, None)?;
        self.next = 0;
        Ok(())
    }

    /// Without a deadline, it passes over the runs that have not finished.
    fn advance(
        &mut self,
        plan: &Plan,
        store: &mut Store,
        deadline: Option<Instant>,
    ) -> Result<(), Failure> {
        let skip_missing = deadline.is_none();
        let replicates = plan.phase_setup().replicates as usize;
        while self.next < plan.count() {
            if skip_missing && self.written == store.count() && self.next.is_multiple_of(replicates)
            {
                break;
            }
            let (group, mut heading) = (plan.group(self.next / replicates), None);
            for replicate in self.next % replicates..replicates {
                if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    return Ok(());
                }
                let run = group.run(1 + replicate as u64);
                match store.record(run.id)? {
                    Some(record) => {
                        let heading = match &heading {
                            Some(heading) => heading,
                            None => heading.insert(Heading::of(&group)?),
                        };
                        self.write_run(&run, &record, heading, store)?;
                    }
                    None if skip_missing => {}
                    None => return Ok(()),
                }
                self.next += 1;
            }
            statistics::write(&group, replicates as u64, heading, store, &mut self.statistics)?;
        }
        Ok(())
    }

    /// Writes one run alone, without statistics.
    pub fn write_single(
        &mut self,
        run: &Run<'_>,
        record: &StoredRun,
        store: &mut Store,
    ) -> Result<(), Failure> {
        let heading = Heading::of(&run.group)?;
        self.write_run(run, record, &heading, store)
    }

    fn write_run(
        &mut self,
        run: &Run<'_>,
        record: &StoredRun,
        heading: &Heading,
        store: &mut Store,
    ) -> Result<(), Failure> {
        let (Run { id, replicate, seed, .. }, outcome) = (run, &record.result);
        let solved = run
            .group
            .instance
            .stop
            .target
            .map(|_| outcome.is_solved().to_string())
            .unwrap_or_default();
        self.runs.line(format_args!(
            "{id},{}{replicate},{seed},{solved},{},{},{},{},{},{}\"{}\"",
            heading.setting,
            Number(outcome.best),
            outcome.evaluations,
            outcome.neighbours,
            outcome.generations,
            outcome.stop.name(),
            heading.parameters,
            json_array(&outcome.solution),
        ))?;
        self.timing.line(format_args!("{id},{}", Number(outcome.seconds)))?;

        let whole = format!("{id},{}{replicate},", heading.run);
        let prefixes = [&whole, &whole, &format!("{id},")];
        for ((sheet, log), prefix) in self
            .logs
            .iter_mut()
            .zip([&record.logs.history, &record.logs.islands, &record.logs.migrations])
            .zip(prefixes)
        {
            if let Some(sheet) = sheet {
                store.read_log(log, |lines| sheet.prefixed(prefix, lines))?;
            }
        }
        self.written += 1;
        Ok(())
    }

    fn sheets(&mut self) -> impl Iterator<Item = &mut Sheet> {
        // runs.csv comes last, so that no other file lacks a run that it lists.
        self.logs
            .iter_mut()
            .flatten()
            .chain(&mut self.statistics)
            .chain([&mut self.timing, &mut self.runs])
    }

    /// Puts copies of the files as they stand in place, and goes on.
    pub fn publish_copies(&mut self) -> Result<(), Failure> {
        self.sheets().try_for_each(Sheet::publish_copy)
    }

    /// Puts the files in place, once all of them are whole.
    pub fn publish(mut self) -> Result<(), Failure> {
        self.sheets().try_for_each(Sheet::flush)?;
        for (name, _) in RUN_FILES[2..].iter().zip(&self.logs).filter(|(_, sheet)| sheet.is_none())
        {
            // Only a study that finished no run can have left one, with just its header.
            let _ = fs::remove_file(self.folder.path.join(name));
        }
        self.sheets().try_for_each(Sheet::publish)
    }
}
