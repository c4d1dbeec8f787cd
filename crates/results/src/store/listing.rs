//! The runs that a folder's runs.csv lists.

use std::path::Path;

use archipel_study::Failure;
use archipel_study::identity::RunId;

use crate::csv_rows::CsvRows;
use crate::format::journal::Provenance;

/// The run of each row that can be read. A damaged file is no reason to refuse a folder.
pub(super) fn listed_runs(folder: &Path) -> impl Iterator<Item = (RunId, Provenance)> {
    let mut rows = CsvRows::open(folder, "runs.csv", "run_id").ok();
    std::iter::from_fn(move || {
        let rows = rows.as_mut()?;
        rows.read_row().ok()?.then(|| rows.check_width().and_then(|()| listed_run(rows)).ok())
    })
    .flatten()
}

fn listed_run(row: &CsvRows) -> Result<(RunId, Provenance), Failure> {
    let text = |column| row.text(column).map(str::to_owned);
    let run = Provenance {
        phase: row.phase()?,
        algorithm: text("algorithm")?,
        setting: text("setting")?,
        label: text("label")?,
        instance: text("instance")?,
        content: None,
        replicate: row.count("replicate")?,
    };
    Ok((row.run_id()?, run))
}
