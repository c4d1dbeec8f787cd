//! The runs that a folder's runs.csv lists.

use std::path::Path;

use archipel_study::Phase;
use archipel_study::identity::RunId;
use serde::Deserialize;

use crate::format::journal::Provenance;

/// The columns that say which run a row is.
#[derive(Deserialize)]
struct Keys {
    run_id: String,
    phase: Phase,
    algorithm: String,
    setting: String,
    label: String,
    instance: String,
    replicate: u64,
}

/// The run of each row, as far as the file can be read.
pub(super) fn listed_runs(folder: &Path) -> impl Iterator<Item = (RunId, Provenance)> {
    let reader = csv::Reader::from_path(folder.join("runs.csv"));
    reader.into_iter().flat_map(csv::Reader::into_deserialize).map_while(|row| {
        let Keys { run_id, phase, algorithm, setting, label, instance, replicate } = row.ok()?;
        let run =
            Provenance { phase, algorithm, setting, label, instance, content: None, replicate };
        Some((run_id.parse().ok()?, run))
    })
}
