//! What a sweep does when a program turns out to have printed a stray line, or was edited.

use archipel_study::Failure;
use archipel_study::identity::RunId;

use super::state::Sweep;
use super::workers::FinishedRun;

/// The most runs that the message names. The folder has the whole list.
const MOST_NAMED: usize = 50;

impl Sweep<'_> {
    /// Closes the programs and takes back each run that a stray line or an edit may have touched, so
    /// that the next sweep does it again. Says whether there were any.
    pub(super) fn withdraw_doubtful_runs(&mut self) -> Result<bool, Failure> {
        let doubts = self.resources.processes.finish();
        let edit = self.program_edit.take().map(|failure| failure.message);
        let is_edited = edit.is_some();
        let Some(message) = edit.or(doubts.first().map(|doubt| doubt.message.clone())) else {
            return Ok(false);
        };
        let is_doubtful = |run: &&FinishedRun| {
            (is_edited && run.at >= self.program_checked)
                || doubts.iter().any(|own| run.at >= own.since && own.concerns(&*run.problem))
        };
        let ids: Vec<RunId> =
            self.program_runs.iter().filter(is_doubtful).map(|run| run.id).collect();
        self.shared.folder.discard_checkpoints();
        self.shared.journal.forget_own_answers()?;
        if ids.is_empty() {
            self.note_failure(Err(Failure::work(message)));
            return Ok(false);
        }
        let list = self.store.withdraw(&ids, &self.shared.journal)?;
        let mut names: Vec<String> = ids.iter().take(MOST_NAMED).map(RunId::to_string).collect();
        if ids.len() > MOST_NAMED {
            names.push(format!(
                "and {} more, listed in {}",
                ids.len() - MOST_NAMED,
                list.display()
            ));
        }
        self.failure = Some(Failure::work(format!(
            "{message}\nThese runs are in doubt: {}. They are left out of the results, and the next \
             `run` does them again",
            names.join(", ")
        )));
        Ok(true)
    }
}
