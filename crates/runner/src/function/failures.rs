//! The failures of a whole sweep. Their causes may quote the user's secrets, so only the name of
//! each kind goes on to the engine and the folder.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use archipel_core::genome::Batch;
use archipel_core::solution::to_json;
use archipel_core::{Description, Error, FailureKind, OnFailure, Problem, Scores, scores};
use archipel_islands::Model;
use archipel_problems::external::GOING_ON;
use archipel_study::Run;

/// With no success, a sweep ends after so many failures, once it has also spent this time on them.
const LEAST_TRIES: u64 = 1000;
const PATIENCE: Duration = Duration::from_secs(10);
const MOST_TRIES: u64 = 100_000;
/// A function may name any number of kinds, and a message has room for so many.
const MOST_KINDS: usize = 16;

pub(crate) struct FailureWatch {
    has_succeeded: AtomicBool,
    /// How many evaluations failed before any succeeded.
    leading: AtomicU64,
    started: Instant,
    /// The first of each kind, in full.
    causes: Mutex<BTreeMap<String, String>>,
}

impl FailureWatch {
    /// `has_succeeded` says whether an earlier sweep has seen the function succeed.
    pub fn new(has_succeeded: bool) -> Arc<Self> {
        let (leading, causes) = Default::default();
        Arc::new(Self {
            has_succeeded: has_succeeded.into(),
            leading,
            started: Instant::now(),
            causes,
        })
    }

    pub fn has_succeeded(&self) -> bool {
        self.has_succeeded.load(Relaxed)
    }

    /// How many evaluations have failed, while none has succeeded.
    pub fn fruitless_tries(&self) -> u64 {
        if self.has_succeeded() { 0 } else { self.leading.load(Relaxed) }
    }

    /// Whether those are so many that every further one ends its run with the complaint.
    pub fn has_given_up(&self) -> bool {
        let tries = self.fruitless_tries();
        tries >= MOST_TRIES || (tries >= LEAST_TRIES && self.started.elapsed() > PATIENCE)
    }

    pub fn causes(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        super::locked(&self.causes)
    }

    /// Says that nothing has succeeded, and why.
    pub fn complaint(&self) -> String {
        let causes = self.causes().values().map(|cause| format!("\n{cause}")).collect::<String>();
        format!(
            "all {} evaluations of the study so far have failed, and `on_failure = \"worst\"` needs \
             some that succeed. The first of each kind:{causes}",
            self.leading.load(Relaxed)
        )
    }

    /// The model of a run whose failures are watched, if its problem is the user's.
    pub fn watch(self: &Arc<Self>, model: Model, run: &Run<'_>) -> Model {
        if !run.group.instance.is_users {
            return model;
        }
        let (watch, title, description) = (self.clone(), run.title(), model.problem().describe());
        super::intercept(model, description.clone(), move |problem, batch, scores| {
            let outcome = problem.evaluate(batch, scores);
            if outcome.is_ok() {
                fail_non_answers(&**problem, &description, batch, scores);
            }
            let failed = scores::failures(scores).len();
            if failed > 0 {
                watch.name_failures(&title, description.on_failure, scores);
            }
            outcome.and_then(|()| watch.count(failed, scores.answered()))
        })
    }

    fn name_failures(&self, run: &str, on_failure: OnFailure, scores: &mut Scores) {
        let mut causes = self.causes();
        for failure in scores::failures_mut(scores) {
            if on_failure == OnFailure::Stop {
                failure.cause += GOING_ON;
                continue;
            }
            let kind = kind_of(failure.kind, &failure.cause).to_owned();
            if causes.len() < MOST_KINDS {
                causes
                    .entry(kind.clone())
                    .or_insert_with(|| format!("in {run}, {}", failure.cause));
            }
            failure.cause = kind;
        }
    }

    fn count(&self, failed: usize, answered: usize) -> Result<(), Error> {
        if self.has_succeeded() {
            return Ok(());
        }
        if failed < answered {
            self.has_succeeded.store(true, Relaxed);
            return Ok(());
        }
        self.leading.fetch_add(failed as u64, Relaxed);
        if self.has_given_up() {
            return Err(Error::new(self.complaint()));
        }
        Ok(())
    }
}

/// Makes a failure of each score that is no answer, with the variables by name.
fn fail_non_answers(
    problem: &dyn Problem,
    description: &Description,
    batch: &Batch,
    scores: &mut Scores,
) {
    if scores.numbers_mut().iter().fold(true, |finite, number| finite & number.is_finite()) {
        return;
    }
    let mut has_failed = vec![false; batch.len()];
    scores::failures(scores).iter().for_each(|failure| has_failed[failure.index] = true);
    for index in (0..scores.answered()).filter(|&index| !has_failed[index]) {
        let score = scores.get(index);
        if let Some(number) = score.iter().find(|number| !number.is_finite())
            && !description.is_answer(score)
        {
            let genome = to_json(batch.shape(), &problem.solution(batch.get(index)));
            let cause = format!("a fitness must be finite, but is {number} for {genome:.2000}");
            scores.fail(index, FailureKind::NotFinite, cause);
        }
    }
}

/// The name of a failure's kind: that of the exception that its cause tells of, if any.
fn kind_of(kind: FailureKind, cause: &str) -> &str {
    fn name(text: &str) -> Option<&str> {
        let name = text.trim().split([':', '\n']).next()?;
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
        ((1..=60).contains(&name.len()) && name.chars().all(is_letter)).then_some(name)
    }
    let raised = || name(cause.lines().next()?.split_once(" failed with ")?.1);
    let is_exception = |name: &&str| name.ends_with("Error") || name.ends_with("Exception");
    let printed = || cause.lines().rev().filter_map(name).find(is_exception);
    match kind {
        FailureKind::Timeout => "timeout",
        FailureKind::NotFinite => "not finite",
        _ => raised().or_else(printed).unwrap_or("crash"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_an_exceptions_name_and_nothing_else_that_was_printed() {
        for (cause, kind) in [
            ("`fitness` failed with Diverged: at step 3\n  genome: [1]", "Diverged"),
            ("it stopped\n  standard error:\n    Traceback:\n    NameError: name 'x'", "NameError"),
            ("it stopped\n  standard error:\n    hunter2", "crash"),
        ] {
            assert_eq!(kind_of(FailureKind::Crash, cause), kind);
        }
    }
}
