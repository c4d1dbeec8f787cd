//! Whether a study may go on in a folder, and how the folder is made ready for it.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase, Study};

use super::listing::listed_runs;
use super::{Folder, Found, Index, Manifest, Store, earlier};
use crate::format::ENGINE;
use crate::format::hashes::fingerprint;
use crate::format::run::Provenance;
use crate::schedule::Slot;
use crate::tables::Table;

type Fingerprint = BTreeMap<String, String>;

/// A folder that a study may go on in.
pub struct Admission {
    /// The study's runs that it holds.
    pub store: Store,
    /// A key of `[stop]` or `[log]` in which the folder's latest study differs, in words.
    pub change: Option<String>,
    /// Whether its CSV files hold runs that are not the study's.
    has_outdated_tables: bool,
}

impl Admission {
    /// Fails if no stored run is of use to the study, or one would be lost. Writes nothing.
    pub fn check(folder: &Folder, study: &Study, manifest: &Manifest) -> Result<Self, Failure> {
        let latest = Manifest::find(&folder.path)?.ok();
        if latest.is_none() {
            folder.expect_no_stranger()?;
        }
        let problems: HashSet<u64> =
            study.setup.instances().map(|instance| study.problem_key(instance)).collect();
        let (own, index) = (fingerprint(&manifest.study), Index::of(manifest));
        let mut engine = latest.as_ref().map_or(ENGINE, |latest| latest.engine);
        let (mut is_related, mut difference) = (false, None);
        let store = Store::scan(folder, manifest, |Found { header, run, .. }| {
            if header.engine != ENGINE {
                engine = header.engine;
            }
            is_related |= run.keys.is_some_and(|keys| problems.contains(&keys.problem));
            difference.get_or_insert_with(|| {
                other_problem(&header.fingerprint, &own, &run.provenance, &index)
            });
        })?;
        let path = folder.path.display();
        if engine != ENGINE {
            return Err(earlier::refusal(&folder.path, engine));
        }
        if let Some(difference) = difference.filter(|_| !is_related) {
            return Err(Failure::input(format!(
                "none of the runs in {path} is of use to this study: {difference}. Restore the \
                 study, or choose another folder with -o"
            )));
        }

        let Some(latest) = latest else {
            return Ok(Self { store, change: None, has_outdated_tables: false });
        };
        let (theirs, mut has_outdated_tables) = (fingerprint(&latest.study), false);
        let others = || listed_runs(&folder.path).filter(|(id, _)| !store.has(*id));
        if others().next().is_some() {
            let held = Store::scan(folder, &latest, |_| {})?;
            for (id, listed) in others() {
                has_outdated_tables |= held.has(id);
                if !held.has(id) && !is_planned(study, &index, id, &listed) {
                    let difference = changed_key(&theirs, &own, &[""]);
                    let difference = difference.unwrap_or(format!("it lacks the run {id}"));
                    return Err(Failure::input(format!(
                        "{path} has lost journals, and this study would drop runs that only its \
                         CSV files hold: {difference}. Choose another folder with -o"
                    )));
                }
            }
        }
        let change = changed_key(&theirs, &own, &["stop.", "log."]);
        Ok(Self { store, change, has_outdated_tables })
    }

    /// Makes the study the folder's own. What would contradict it goes first, so that a kill at
    /// any moment leaves nothing wrong.
    pub fn take_over(
        &self,
        folder: &Folder,
        study: &Study,
        manifest: &Manifest,
    ) -> Result<(), Failure> {
        if self.has_outdated_tables {
            folder.discard_report();
            // runs.csv is the last to go, as it shows that the others are outdated.
            for table in Table::ALL {
                let _ = fs::remove_file(folder.path.join(table.file_name()));
            }
        }
        manifest.write(study, folder)
    }
}

/// Says how a stored run's seed or problem is not the study's.
fn other_problem(
    theirs: &Fingerprint,
    own: &Fingerprint,
    run: &Provenance,
    index: &Index<'_>,
) -> String {
    changed_key(theirs, own, &["problem.kind", "seed", "problem."]).unwrap_or_else(|| {
        let is_named = |phase| index.instance(phase, &run.instance).is_some();
        let is_there = is_named(Phase::Search) || is_named(Phase::Confirm);
        let fate = if is_there { "has changed" } else { "is gone" };
        format!("the instance {} {fate}", run.instance)
    })
}

/// The first key that differs, of those that begin with one of the prefixes.
fn changed_key(theirs: &Fingerprint, own: &Fingerprint, prefixes: &[&str]) -> Option<String> {
    let changed =
        || theirs.keys().chain(own.keys()).filter(|name| theirs.get(*name) != own.get(*name));
    let name =
        prefixes.iter().find_map(|prefix| changed().find(|name| name.starts_with(prefix)))?;
    let [there, here] = [theirs, own].map(|keys| keys.get(name).map_or("not set", String::as_str));
    Some(format!("`{name}` is {there} there and {here} here"))
}

/// Whether the study makes a run that runs.csv lists.
fn is_planned(study: &Study, index: &Index<'_>, id: RunId, listed: &Provenance) -> bool {
    let Provenance { phase, replicate, .. } = *listed;
    let slot = || {
        let (algorithm, setting) = index.setting(&listed.algorithm, &listed.setting)?;
        let instance = index.instance(phase, &listed.instance)?;
        let is_reached = replicate <= study.setup.phase(phase)?.replicates;
        is_reached.then_some(Slot { phase, algorithm, setting, instance, replicate })
    };
    slot().is_some_and(|slot| slot.group(study).run(replicate).id == id)
}
