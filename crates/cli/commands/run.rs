//! `archipel run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use archipel_report::{Format, Report, counted, thousands};
use archipel_results::{Findings, Folder, FolderRuns, Manifest};
use archipel_runner::{Runner, Scope, Shard, SweepSummary};
use archipel_study::{Failure, Fault, Registry};
use clap::Args;

use super::{Exit, Overrides, Threads};
use crate::output::{self, duration};
use crate::progress::Progress;
use crate::{best_solution, signals};

/// Do a study's runs that the folder lacks, write the CSV files, and compare the algorithms
#[derive(Args)]
#[command(after_help = "\
Examples:
  archipel run
  archipel run study.toml -o results/first -j 4
  archipel run study.toml --set replicates=100 --set 'algorithm.ring.islands=[2,4]'
  archipel run study.toml --shard 2/8")]
pub struct Run {
    /// The study's TOML file [default: the built-in study]
    study: Option<PathBuf>,
    /// The results folder [default: results/<the study's file stem>]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
    /// Do only part I of N, counted from 1; a plain run then gathers the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Leave the runs of `[confirm]` for later
    #[arg(long)]
    search_only: bool,
    /// Do only the first N stages: a race has one for each round, and `[confirm]` is the last
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    stages: Option<u16>,
    /// Go on in the folder although the fitness program has changed
    #[arg(long)]
    allow_changed_program: bool,
    /// When interrupted before anything could be stored, fail, so that no job is queued for ever
    #[arg(long, hide = true)]
    require_progress: bool,
}

const CHECKPOINT_VARIABLE: &str = "ARCHIPEL_CHECKPOINT_SECONDS";

fn checkpoint_interval() -> Result<Duration, Failure> {
    let Ok(text) = std::env::var(CHECKPOINT_VARIABLE) else {
        return Ok(Runner::default().checkpoint_interval);
    };
    let interval = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval.ok_or_else(|| {
        Failure::input(format!("{CHECKPOINT_VARIABLE} must be a number of seconds, not {text:?}"))
    })
}

/// The folder after `-o`, or the study's default.
pub(super) fn results_folder(study: Option<&Path>, output: Option<PathBuf>) -> PathBuf {
    let stem = study.and_then(Path::file_stem).unwrap_or("default".as_ref());
    output.unwrap_or_else(|| Path::new("results").join(stem))
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let (has_stored, started) = (Arc::<AtomicBool>::default(), Instant::now());
        let interrupt = signals::request_stop(self.require_progress.then(|| has_stored.clone()))?;
        let folder = results_folder(self.study.as_deref(), self.output.clone());
        let study = match self.overrides.study(self.study.as_deref(), registry) {
            Ok(study) => study,
            Err(_) if self.is_finished_by_earlier_release(&folder) => {
                return show_results(&mut Report::read(&folder)?, &Findings::default());
            }
            Err(failure) => return Err(failure),
        };

        let runner = Runner {
            threads: self.threads.threads,
            checkpoint_interval: checkpoint_interval()?,
            allow_changed_program: self.allow_changed_program,
            has_stored,
            cancel: interrupt,
            ..Runner::default()
        };
        let scope = Scope {
            shard: self.shard,
            is_probed: self.require_progress && self.shard.is_some(),
            search_only: self.search_only,
            stages: self.stages.map(usize::from),
        };
        let summary = runner.run(&study, &folder, scope, &mut Progress::default());
        let is_cut =
            summary.as_ref().map_or_else(|own| own.fault != Fault::Input, |own| own.interrupted);
        if is_cut && self.shard.is_none() && study.setup.instances().any(|own| own.is_users) {
            best_solution::unfinished(&folder).iter().for_each(|paragraph| output::note(paragraph));
        }
        // The report reads the settings again, of which there may be very many.
        drop(study);
        let SweepSummary { ran, kept, interrupted, next_stage, findings, lock } = summary?;
        let before = if kept > 0 {
            format!(" and {} from before", thousands(kept as u64))
        } else {
            String::new()
        };
        let work = format!(
            "{} in {}{before}",
            counted(ran as u64, "run"),
            duration(started.elapsed().as_secs_f64())
        );
        if interrupted && self.require_progress && !runner.has_stored.load(Relaxed) {
            return Err(signals::no_progress());
        }
        if interrupted {
            output::note(&format!(
                "Interrupted. {} keeps {work}. Run the same command again to go on.",
                folder.display()
            ));
            return Ok(Exit::Interrupted);
        }
        if self.shard.is_some() {
            output::note(&format!(
                "{work}. Run the same command without --shard to gather the shards."
            ));
            return Ok(Exit::Done);
        }

        findings.warnings().iter().for_each(|warning| output::warn(warning));
        let mut report = Report::read(&folder)?;
        // A folder of an earlier release is not locked, and stays as it is.
        let is_own = lock.is_some();
        let page = if is_own { report.write_page()? } else { Folder::new(&folder).report() };
        drop(lock);
        output::note(&format!(
            "{work}. The CSV files are in {}, and the report is {}.\n",
            folder.display(),
            page.display()
        ));
        if let Some(stage) = next_stage {
            output::note(&format!("The stage `{stage}` is left for later."));
        } else if is_own {
            report.results.iter().for_each(note_other_runs);
        }
        show_results(&mut report, &findings)
    }

    /// Whether an earlier release ran this very study to its end, which this one may refuse to read.
    fn is_finished_by_earlier_release(&self, folder: &Path) -> bool {
        let text = self.study.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
        let is_same = |(manifest, text): (Manifest, String)| {
            manifest.was_written_as(&text, &self.overrides.sets)
                && FolderRuns::read(folder).is_ok_and(|own| own.missing() == 0)
        };
        Manifest::of_other_engine(folder).zip(text).is_some_and(is_same)
    }
}

/// Says what has become of the stored runs that the CSV files do not show.
fn note_other_runs(&FolderRuns { set_aside, shorter, .. }: &FolderRuns) {
    if shorter > 0 {
        output::note(&format!(
            "This study takes {} further, under its larger budget. The folder keeps the shorter results too, so going back runs nothing.\n",
            counted(shorter as u64, "stored run")
        ));
    }
    if set_aside > shorter {
        output::note(&format!(
            "This study sets aside {}, which the folder keeps. Going back runs nothing.\n",
            counted((set_aside - shorter) as u64, "stored run")
        ));
    }
}

fn show_results(report: &mut Report, findings: &Findings) -> Result<Exit, Failure> {
    report.comparison.warnings.iter().for_each(|warning| output::warn(warning));
    let mut blocks = vec![report.text_chart()?, report.render(Format::Table)?];
    blocks.extend(best_solution::paragraphs(findings));
    output::print(blocks.join("\n").trim_start_matches('\n'))?;
    Ok(Exit::Done)
}
