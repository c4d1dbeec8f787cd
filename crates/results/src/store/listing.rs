//! The runs that a folder's runs.csv lists.

use std::path::Path;

use archipel_study::Failure;
use archipel_study::identity::RunId;

use crate::csv_rows::CsvRows;
use crate::format::run::Provenance;

/// The run of each row that can be read. A damaged file is no reason to refuse a folder.
pub(crate) fn listed_runs(folder: &Path) -> impl Iterator<Item = (RunId, Provenance)> {
    let mut rows = CsvRows::open(folder, "runs.csv", "run_id").ok();
    std::iter::from_fn(move || {
        let rows = rows.as_mut()?;
        // Rows that make no sense are passed over, and it ends where the file cannot be read.
        while rows.read_row().ok()? {
            if let Ok(run) = rows.check_width().and_then(|()| listed_run(rows)) {
                return Some(run);
            }
        }
        None
    })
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
