//! `archipel compare`.

use std::path::PathBuf;

use archipel_report::{Format, Report};
use archipel_study::Failure;
use clap::Args;

use super::Exit;
use crate::output;

/// Say which algorithm is better, by how much, and how sure that is
#[derive(Args)]
#[command(
    after_help = "Example:\n  archipel compare results/study --baseline standard --format latex"
)]
pub struct Compare {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The algorithm that the others are set against [default: the study's first]
    #[arg(long, value_name = "ALGORITHM")]
    baseline: Option<String>,
    /// How to write the comparison
    #[arg(long, default_value = "table")]
    format: Format,
}

impl Compare {
    pub fn execute(self) -> Result<Exit, Failure> {
        let mut report = Report::read(&self.folder, self.baseline.as_deref())?;
        report.comparison().warnings.iter().for_each(|warning| output::warn(warning));
        output::print(&report.render(self.format)?)?;
        Ok(Exit::Done)
    }
}
