//! The runs that a folder's runs.csv lists.

use std::path::Path;

use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase};

use crate::format::journal::Provenance;

/// Each row's run, in order.
pub fn listed_runs(folder: &Path) -> impl Iterator<Item = Result<(RunId, Provenance), Failure>> {
    let path = folder.join("runs.csv");
    let (rows, unreadable) = match csv::Reader::from_path(&path) {
        Ok(reader) => (Some(reader.into_records()), None),
        Err(error) => (None, Some(Err(error))),
    };
    unreadable.into_iter().chain(rows.into_iter().flatten()).zip(2..).map(move |(row, line)| {
        let refuse = |cause: &dyn std::fmt::Display| {
            Failure::input(format!("cannot read {}: {cause}", path.display()))
        };
        parse(&row.map_err(|error| refuse(&error))?)
            .ok_or_else(|| refuse(&format!("line {line} is not a run")))
    })
}

fn parse(row: &csv::StringRecord) -> Option<(RunId, Provenance)> {
    let cell = |column| row.get(column).map(str::to_owned);
    let provenance = Provenance {
        phase: [Phase::Search, Phase::Confirm]
            .into_iter()
            .find(|phase| Some(phase.name()) == row.get(1))?,
        algorithm: cell(2)?,
        setting: cell(3)?,
        label: cell(4)?,
        instance: cell(5)?,
        content: None,
        replicate: row.get(6)?.parse().ok()?,
    };
    Some((row.get(0)?.parse().ok()?, provenance))
}
