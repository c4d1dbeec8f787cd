//! `archipel export`.

use std::path::PathBuf;

use archipel_report::counted;
use archipel_results::{FolderRuns, IMPROVEMENTS_KEPT, export_ioh};
use archipel_study::Failure;
use clap::{ArgGroup, Args};

use super::Exit;
use crate::output;

/// Write a folder's runs in IOHanalyzer's format, or its front of several objectives
#[derive(Args)]
#[command(
    group = ArgGroup::new("output").required(true).multiple(true),
    after_help = "Examples:
  archipel export results/study --ioh ioh/study
  archipel export results/study --front > front.csv"
)]
pub struct Export {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new folder for IOHanalyzer's files
    #[arg(long, value_name = "OUT", group = "output")]
    ioh: Option<PathBuf>,
    /// Print as CSV the solutions that no run on an instance has beaten
    #[arg(long, group = "output")]
    front: bool,
}

impl Export {
    pub fn execute(self) -> Result<Exit, Failure> {
        if self.front {
            output::print(&FolderRuns::read(&self.folder)?.front_csv()?)?;
        }
        let Some(ioh) = &self.ioh else { return Ok(Exit::Done) };
        let export = export_ioh(&self.folder, ioh)?;
        if export.missing > 0 {
            let runs = counted(export.missing, "planned run");
            output::warn(&format!("the folder lacks {runs}; `archipel run` does them"));
        }
        if export.thinned > 0 {
            output::note(&format!(
                "The improvements of {} are thinned after their first {IMPROVEMENTS_KEPT}, to 48 for each tenfold growth in evaluations.",
                counted(export.thinned as u64, "run")
            ));
        }
        output::note(&format!(
            "Exported {} to {}.",
            counted(export.runs as u64, "run"),
            ioh.display()
        ));
        Ok(Exit::Done)
    }
}
