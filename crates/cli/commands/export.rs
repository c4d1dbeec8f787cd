//! `archipel export`.

use std::path::PathBuf;

use archipel_report::counted;
use archipel_results::{IMPROVEMENTS_KEPT, export_ioh};
use archipel_study::Failure;
use clap::Args;

use super::Exit;
use crate::output;

/// Write a folder's runs in IOHanalyzer's format
#[derive(Args)]
#[command(after_help = "Example:\n  archipel export results/study --ioh ioh/study")]
pub struct Export {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new folder for IOHanalyzer's files
    #[arg(long, value_name = "OUT")]
    ioh: PathBuf,
}

impl Export {
    pub fn execute(self) -> Result<Exit, Failure> {
        let export = export_ioh(&self.folder, &self.ioh)?;
        if export.missing > 0 {
            let runs = counted(export.missing as u64, "planned run");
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
            self.ioh.display()
        ));
        Ok(Exit::Done)
    }
}
