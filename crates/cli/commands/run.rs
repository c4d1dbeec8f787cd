//! `archipel run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use archipel_report as report;
use archipel_report::render;
use archipel_results::Manifest;
use archipel_runner::{Scope, Shard, Summary, sweep};
use archipel_study::{Failure, Registry};
use clap::Args;

use super::{Exit, Overrides, Threads};
use crate::output::{self, counted, duration};
use crate::progress::Progress;
use crate::signals;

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
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let (interrupt, started) = (signals::request_stop()?, Instant::now());
        let study = self.overrides.study(self.study.as_deref(), registry)?;
        let stem = self.study.as_deref().and_then(Path::file_stem).unwrap_or("default".as_ref());
        let folder = self.output.unwrap_or_else(|| Path::new("results").join(stem));

        let scope = Scope {
            shard: self.shard,
            search_only: self.search_only,
            threads: self.threads.threads,
        };
        let Summary { ran, kept, interrupted } =
            sweep(&study, &folder, scope, &interrupt, &mut Progress::default())?;
        let before = if kept > 0 {
            format!(" and {} from before", render::thousands(kept as u64))
        } else {
            String::new()
        };
        let work = format!(
            "{} in {}{before}",
            counted(ran as u64, "run"),
            duration(started.elapsed().as_secs_f64())
        );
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

        output::note(&format!("{work}. The CSV files are in {}.\n", folder.display()));
        let comparison = report::compare(&folder, &report::Design::of(&Manifest::of(&study)), None)
            .map_err(Failure::work)?;
        comparison.warnings.iter().for_each(|warning| output::warn(warning));
        let blocks = [
            render::convergence(&comparison),
            render::comparison(&comparison, render::Format::Table),
        ];
        output::print(blocks.join("\n").trim_start_matches('\n'))?;
        Ok(Exit::Done)
    }
}
