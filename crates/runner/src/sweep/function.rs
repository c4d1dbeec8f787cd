//! Before a sweep adds to a folder: is the user's function still the one that filled it?

use archipel_study::{Failure, Study};

use super::entry::Entry;
use super::watcher::Watcher;
use crate::Runner;
use crate::function::Probing;

/// With no finished run, stored answers that took less than this are not worth a refusal.
const SECONDS_WORTH_KEEPING: f64 = 5.0;

impl Runner {
    /// Fails, and writes nothing, if the function has changed and there is work to protect.
    /// Otherwise it becomes the folder's own. The probes are asked only if there is a pool to do it.
    pub(super) fn check_function(
        &self,
        study: &Study,
        Entry { folder, journal, admission, program, .. }: &mut Entry,
        pool: Option<&rayon::ThreadPool>,
        watcher: &mut dyn Watcher,
    ) -> Result<(), Failure> {
        let store = &mut admission.store;
        let edit = program.changes().map(|names| format!("{names} changed"));
        let probing = match pool.filter(|_| edit.is_none() || self.allow_changed_program) {
            Some(pool) => pool.install(|| Probing::of(study, &store.reusable))?,
            None => Probing::default(),
        };
        if probing.is_noisy {
            watcher.warn(
                "the function gave two answers for one genome, so a change to it may pass unseen; \
                 if it is random, set `noisy = true`",
            );
        }
        let is_answered_otherwise = probing.change.is_some();
        let change = edit.or(probing.change.map(|how| format!("the function has changed ({how})")));
        let has_work =
            !store.is_empty() || store.reusable.seconds_of_answers() > SECONDS_WORTH_KEEPING;
        match change {
            // Probes that were not asked may be answered otherwise too.
            _ if self.allow_changed_program && (is_answered_otherwise || pool.is_none()) => {
                store.forget_probes(journal)?;
                probing.answered.into_iter().try_for_each(|probe| journal.append_probe(probe))?;
            }
            _ if self.allow_changed_program => {}
            Some(change) if has_work => {
                return Err(Failure::input(format!(
                    "{change} since the results in {} were made, and they may not match new ones. \
                     Restore the program, or choose another folder with -o. If the change affects no \
                     fitness, add --allow-changed-program",
                    folder.path.display()
                )));
            }
            // A program that changes so early is being debugged.
            Some(change) => {
                if !folder.checkpoints()?.is_empty() || store.reusable.seconds_of_answers() > 0.0 {
                    watcher.warn(&format!("{change}, so the runs in progress start again"));
                }
                folder.discard_checkpoints();
                store.forget_answers(journal)?;
            }
            None => {}
        }
        program.adopt()
    }
}
