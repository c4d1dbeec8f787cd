//! `archipel compare`.

use std::path::PathBuf;

use archipel_report::{Format, Question, Report, Source};
use archipel_study::Failure;
use clap::Args;

use super::{Exit, whole_number};
use crate::output;

/// Say which algorithm is better, by how much, and how sure that is
#[derive(Args)]
#[command(after_help = "Examples:
  archipel compare results/study --baseline standard --format latex
  archipel compare results/monday results/tuesday pygmo.csv --budget 10000
  archipel compare results/study --by migration.topology --where islands=8")]
pub struct Compare {
    /// Results folders, and CSV files with the columns algorithm, instance, replicate, evaluations
    /// and fitness
    #[arg(value_name = "DIR|CSV", required = true)]
    sources: Vec<PathBuf>,
    /// The algorithm that the others are set against, or under --by the value [default: the first]
    #[arg(long, value_name = "ALGORITHM")]
    baseline: Option<String>,
    /// Judge the runs as if the budget had been N evaluations
    #[arg(long, value_name = "N", value_parser = whole_number)]
    budget: Option<u64>,
    /// Use only the settings that have this value; may be repeated
    #[arg(long = "where", value_name = "KEY=VALUE", value_parser = key_and_value)]
    filters: Vec<(String, String)>,
    /// Compare the values of this axis, each over all of its settings
    #[arg(long, value_name = "KEY")]
    by: Option<String>,
    /// With several objectives, measure the hypervolume from this point
    #[arg(long, value_name = "X,Y,...", value_delimiter = ',', allow_hyphen_values = true)]
    reference: Option<Vec<f64>>,
    /// How to write the comparison
    #[arg(long, default_value = "table")]
    format: Format,
}

impl Compare {
    pub fn execute(self) -> Result<Exit, Failure> {
        let Self { sources, baseline, budget, filters, by, reference, format } = self;
        let sources = Vec::from_iter(sources.into_iter().map(Source::Path));
        let question = Question { baseline, budget, filters, by, reference };
        let mut report = Report::compare(&sources, &question)?;
        report.comparison.warnings.iter().for_each(|warning| output::warn(warning));
        output::print(&report.render(format)?)?;
        Ok(Exit::Done)
    }
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it needs the form KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
