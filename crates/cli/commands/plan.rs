//! `archipel plan`.

use std::path::PathBuf;

use archipel_report::{columns, thousands};
use archipel_runner::{Estimate, Runner};
use archipel_study::{Failure, Registry};
use clap::Args;
use indicatif::DecimalBytes;

use super::{Exit, Overrides, Threads};
use crate::output::{self, counted, duration};

/// Show a study's size, its time and disk from a short trial, and what makes it unfair
#[derive(Args)]
#[command(after_help = "Example:\n  archipel plan study.toml --set replicates=100 -j 64")]
pub struct Plan {
    /// The study's TOML file [default: the built-in study]
    study: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    overrides: Overrides,
}

impl Plan {
    pub fn execute(self, registry: &Registry) -> Result<Exit, Failure> {
        let study = self.overrides.study(self.study.as_deref(), registry)?;
        let estimate =
            Runner { threads: self.threads.threads, ..Runner::default() }.estimate(&study)?;
        let mut algorithms = vec![["algorithm", "settings", "axes"].map(String::from).to_vec()];
        let row = |(name, settings, axes): &(String, usize, Vec<String>)| {
            vec![name.clone(), thousands(*settings as u64), axes.join(" ")]
        };
        algorithms.extend(estimate.algorithms.iter().map(row));
        output::print(&format!("{}\n{}", columns(&algorithms), columns(&totals(&estimate))))?;
        estimate.warnings.iter().for_each(|warning| output::warn(warning));
        Ok(Exit::Done)
    }
}

fn totals(estimate: &Estimate) -> Vec<Vec<String>> {
    let settings =
        [estimate.algorithms.iter().map(|algorithm| algorithm.1).sum(), estimate.algorithms.len()];
    let phase = |((name, settings), &(instances, replicates)): ((&str, usize), &(usize, u64))| {
        let factors = [
            counted(settings as u64, "setting"),
            counted(instances as u64, "instance"),
            counted(replicates, "replicate"),
        ];
        vec![name.to_owned(), factors.join(" x ")]
    };
    let mut rows: Vec<_> =
        ["search", "confirm"].into_iter().zip(settings).zip(&estimate.rounds).map(phase).collect();

    let about = match (estimate.open_ended, estimate.may_end_sooner) {
        (true, _) => "more than",
        (false, true) => "up to about",
        (false, false) => "about",
    };
    let budget = estimate.budget.and_then(|budget| u64::try_from(budget).ok());
    let at_most =
        budget.map(|budget| format!(", at most {}", thousands(budget))).unwrap_or_default();
    // Two digits are all that a trial can vouch for.
    let evaluations: f64 =
        format!("{:.1e}", estimate.evaluations).parse().unwrap_or(estimate.evaluations);
    let evaluations = (evaluations as u64).min(budget.unwrap_or(u64::MAX));
    let figures = [
        ("runs", thousands(estimate.runs)),
        ("evaluations", format!("{about} {}{at_most}", thousands(evaluations))),
        (
            "time",
            format!(
                "{about} {} on {}",
                duration(estimate.seconds),
                counted(estimate.threads as u64, "thread")
            ),
        ),
        ("disk", format!("{about} {}", DecimalBytes(estimate.bytes as u64))),
    ];
    rows.extend(figures.map(|(name, figure)| vec![name.to_owned(), figure]));
    rows
}
