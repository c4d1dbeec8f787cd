//! `archipel export`.

use std::path::PathBuf;

use archipel_results::export_ioh;
use archipel_study::Failure;
use clap::Args;

use super::Exit;
use crate::output::{self, counted};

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
        let runs = export_ioh(&self.folder, &self.ioh)?;
        output::note(&format!(
            "Exported {} to {}.",
            counted(runs as u64, "run"),
            self.ioh.display()
        ));
        Ok(Exit::Done)
    }
}
