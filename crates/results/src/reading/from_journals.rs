//! The runs in a folder's journals.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use archipel_study::Failure;

use super::finished::{Finished, RunSummary};
use crate::schedule::Position;
use crate::store::{Folder, Found, Manifest, Store};

/// What a folder's journals hold of its study.
pub struct JournalRuns {
    /// Their index.
    pub store: Store,
    /// The runs that count, in plan order.
    pub runs: Vec<RunSummary>,
    /// How far those bring the study.
    pub position: Position,
    /// How many other runs are stored.
    pub set_aside: usize,
    /// How many of those are runs that count, as they ended under a smaller budget.
    pub shorter: usize,
}

impl JournalRuns {
    /// Reads the journals of the folder whose manifest this is.
    pub fn read(folder: &Path, manifest: &Manifest) -> Result<Self, Failure> {
        let (mut found, mut others) = (Vec::new(), HashMap::<u64, HashSet<_>>::new());
        let mut store = Store::scan(&Folder::new(folder), manifest, |own| {
            let Found { run, location, places, .. } = own;
            if let Some(keys) = run.keys.filter(|_| places.is_empty()) {
                others.entry(keys.family).or_default().insert((run.id, keys.limits));
            }
            found.extend(places.iter().map(|&(slot, id)| {
                let summary = RunSummary {
                    id,
                    slot,
                    observation: run.result.observation(),
                    failures: run.result.extras.failures,
                    generations: run.result.generations,
                    seconds: Some(run.result.seconds),
                };
                (location, summary)
            }));
        })?;
        let mut finished = Finished::default();
        for (_, run) in found.into_iter().filter(|(at, run)| store.location(run.id) == Some(*at)) {
            finished.add(run);
        }
        let (runs, position) = finished.that_count(folder, manifest, Some(&mut store))?;
        let set_aside = store.set_aside(runs.iter().map(|run| run.id));
        let mut shorter = 0;
        for run in runs.iter().filter(|_| set_aside > 0) {
            let Some(keys) = store.record(run.id)?.and_then(|own| own.keys) else { continue };
            let relatives = others.remove(&keys.family).unwrap_or_default();
            shorter += relatives.iter().filter(|(_, limits)| keys.goes_beyond(*limits)).count();
        }
        Ok(Self { store, runs, position, set_aside, shorter })
    }
}
