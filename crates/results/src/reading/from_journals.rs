//! The runs in a folder's journals.

use std::path::Path;

use archipel_study::Failure;

use super::finished::{Finished, RunSummary};
use super::index::Index;
use crate::format::journal::StoredRun;
use crate::schedule::Slot;
use crate::store::{Folder, Manifest, Store};

/// Passes over any run that the manifest's study does not have.
pub(super) fn read(folder: &Path, manifest: &Manifest) -> Result<(Store, Finished), Failure> {
    let (index, mut found) = (Index::of(manifest), Vec::new());
    let store = Store::scan(&Folder::new(folder), |_, stored| {
        found.extend(summary(stored, &index));
        Ok(())
    })?;
    let mut finished = Finished::default();
    // A run whose logs were lost is not finished.
    for run in found.into_iter().filter(|run| store.has(run.id)) {
        finished.add(run);
    }
    Ok((store, finished))
}

fn summary(stored: &StoredRun, index: &Index) -> Option<RunSummary> {
    let StoredRun { id, provenance, result, .. } = stored;
    let (phase, replicate) = (provenance.phase, provenance.replicate);
    let (algorithm, setting) = index.setting(&provenance.algorithm, &provenance.setting)?;
    let instance = index.instances.find(provenance)?;
    Some(RunSummary {
        id: *id,
        slot: Slot { phase, algorithm, setting, instance, replicate },
        observation: result.observation(),
        failures: result.extras.failures,
        generations: result.generations,
        seconds: Some(result.seconds),
    })
}
