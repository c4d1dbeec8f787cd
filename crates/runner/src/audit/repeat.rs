//! Doing a stored run again.

use archipel_core::OnFailure;
use archipel_core::kinds::Number;
use archipel_islands::{Log, Observer, Stop};
use archipel_results::{StopRule, StoredResult};
use archipel_study::{Failure, Run};
use rayon::ThreadPool;

use crate::Runner;

/// Why a stored run cannot be repeated, if it cannot.
pub(super) fn obstacle(run: &Run<'_>, stored: &StoredResult) -> Option<&'static str> {
    let instance = run.group.instance;
    let is_late = instance.stop.seconds.is_some_and(|allowed| stored.seconds >= allowed);
    if is_late || stored.stop == StopRule::Seconds {
        Some("`stop.seconds` ran out")
    } else if run.group.setting.is_asynchronous() {
        Some("its migration is `async`")
    } else if stored.extras.timed_out {
        Some("an evaluation met its timeout")
    } else if stored.extras.failures > 0
        && instance.problem.describe().on_failure == OnFailure::Stop
    {
        Some("an evaluation failed, and `on_failure` is now \"stop\"")
    } else {
        None
    }
}

/// Says how a repeated run differs from the stored one, if it does.
pub(super) fn difference(
    run: &Run<'_>,
    stored: &StoredResult,
    again: &StoredResult,
) -> Option<String> {
    let brief = |result: &StoredResult| {
        let failed = match result.extras.failures {
            0 => String::new(),
            count => format!(" ({count} failed)"),
        };
        format!("{} after {} evaluations{failed}", Number(result.best), result.evaluations)
    };
    let cause =
        if again.extras.timed_out { "met a timeout on its way" } else { "went another way" };
    (!again.repeats(stored)).then(|| {
        let (title, stored, again) = (run.title(), brief(stored), brief(again));
        format!("{title} does not repeat: it is stored with {stored}, and now {cause} to {again}")
    })
}

impl Runner {
    pub(super) fn repeat(
        &self,
        run: &Run<'_>,
        log: Log,
        observer: &mut (dyn Observer + Send),
        pool: &ThreadPool,
    ) -> Result<StoredResult, Failure> {
        // The clock did not end the stored run, and must not end this one on a slower machine.
        let stop = Stop { seconds: None, ..run.group.instance.stop };
        let again = pool
            .install(|| self.run_once(run, run.group.assemble_with(stop, log)?.model, observer))?;
        Ok(StoredResult::of(run, again))
    }
}
