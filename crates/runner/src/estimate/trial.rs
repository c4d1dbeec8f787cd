//! The start of a run, done again with growing budgets until its pace shows.
//!
//! A run's first evaluations say little about the rest: they include the building of
//! neighbour lists, and whole genomes where later there are deltas. The difference
//! between two budgets leaves all that out.

use std::time::{Duration, Instant};

use archipel_islands::{Log, Reason, RunResult, Stop};
use archipel_problems::external::Processes;
use archipel_study::{Failure, Group};

use crate::Runner;
use crate::function::intercept;

/// The most that a budget grows from one attempt to the next.
const MOST_GROWTH: f64 = 16.0;
/// The time that an attempt gets however late it starts.
const LEAST_SECONDS: f64 = 0.5;
/// The further time for a local search, whose first descent is far slower than its later steps.
const DESCENT_TIME: Duration = Duration::from_secs(8);
/// A first answer that takes longer than this is put down to a slow evaluation.
const LONGEST_START: Duration = Duration::from_secs(20);

/// What a trial found.
#[derive(Clone)]
pub(super) struct Trial {
    /// Its longest attempt.
    pub result: RunResult,
    /// Whether the run's own rules ended that.
    pub is_whole: bool,
    /// Whether it was made with the setting that it stands for.
    pub is_own: bool,
    /// Whether it ended within a local search's first descent, so that its pace is too slow.
    pub is_premature: bool,
    /// What each further evaluation would take.
    pub seconds_per_evaluation: f64,
}

impl Trial {
    /// The same pace, for a setting that there was no time to try.
    pub fn for_another_setting(self) -> Self {
        Self { is_whole: false, is_own: false, ..self }
    }
}

impl Runner {
    /// Tries a group's first run until `due`, or until `deadline` if its pace is not yet clear.
    pub(super) fn trial(
        &self,
        group: &Group<'_>,
        processes: &Processes,
        due: Instant,
        deadline: Instant,
    ) -> Result<Trial, Failure> {
        let instance = group.instance;
        let (stop, description) = (instance.stop, instance.problem.describe());
        let starting = self.start_program(group, processes)?;
        let (due, deadline) = (due + starting, deadline + starting);
        let has_local_search =
            group.setting.configurations().iter().any(|own| own.has_local_search());
        let awaits_deltas = has_local_search && instance.problem.moves().is_some();

        // Starting a local search costs about as much as a delta for each gene.
        let enough_deltas = if awaits_deltas { description.shape.length() as u64 } else { 0 };
        let deadline = if awaits_deltas { deadline + DESCENT_TIME } else { deadline };

        let (mut budget, mut earlier) = (1, None::<RunResult>);
        loop {
            let is_last = stop.evaluations.is_some_and(|whole| budget >= whole);
            let evaluations = if is_last { stop.evaluations } else { Some(budget) };
            let allowed = seconds_until(deadline).max(LEAST_SECONDS);
            let seconds = Some(stop.seconds.map_or(allowed, |own| own.min(allowed)));
            let result = self.attempt(group, Stop { evaluations, seconds, ..stop })?;
            let is_whole = match result.reason {
                Reason::Evaluations => is_last,
                Reason::Seconds => seconds == stop.seconds,
                _ => true,
            };
            let started = earlier.as_ref().filter(|earlier| earlier.neighbours >= enough_deltas);
            let pace = started.and_then(|earlier| pace(earlier, &result));
            // How many times as long as this attempt there is until a moment.
            let room = |until| seconds_until(until) / result.seconds.max(1e-6);
            let growth = if pace.is_some() {
                room(due)
            } else if awaits_deltas && Instant::now() < deadline {
                MOST_GROWTH
            } else {
                room(due).max(room(deadline).min(4.0))
            };
            if is_whole || growth < 2.0 {
                let mean = result.seconds / result.evaluations as f64;
                let seconds_per_evaluation = pace.filter(|_| !is_whole).unwrap_or(mean);
                let is_premature = awaits_deltas && !is_whole && pace.is_none();
                return Ok(Trial {
                    result,
                    is_whole,
                    is_premature,
                    is_own: true,
                    seconds_per_evaluation,
                });
            }
            budget = ((budget as f64 * growth.min(MOST_GROWTH)) as u64).max(2 * enough_deltas);
            earlier = Some(result);
        }
    }

    /// Asks for single evaluations until the instance's program, if it has one, is running.
    /// Returns the time that this took.
    fn start_program(&self, group: &Group<'_>, processes: &Processes) -> Result<Duration, Failure> {
        let started = Instant::now();
        // The first process is ended, to check it for stray lines.
        for _ in 0..2 {
            if processes.needs_start(&*group.instance.problem) && started.elapsed() < LONGEST_START
            {
                let stop = Stop { evaluations: Some(1), ..group.instance.stop };
                self.attempt(group, stop)?;
            }
        }
        Ok(started.elapsed())
    }

    fn attempt(&self, group: &Group<'_>, stop: Stop) -> Result<RunResult, Failure> {
        // With the history's cost in it, but no log that nobody would read.
        let log = Log {
            migrations: false,
            population: false,
            evaluations: false,
            ..group.study.setup.log
        };
        let mut model = group.assemble_with(stop, log)?.model;
        let description = model.problem().describe();
        // A slow program would spend longer on scoring a noisy solution again than on the trial.
        if description.reevaluate.is_some() {
            model = intercept(model, description.with_noise(1), |problem, batch, scores| {
                problem.evaluate(batch, scores)
            });
        }
        self.run_once(&group.run(1), model, &mut ())
    }
}

fn seconds_until(moment: Instant) -> f64 {
    moment.saturating_duration_since(Instant::now()).as_secs_f64()
}

/// The seconds for each evaluation between two attempts, unless a fixed cost drowns them.
fn pace(earlier: &RunResult, later: &RunResult) -> Option<f64> {
    let (seconds, evaluations) =
        (later.seconds - earlier.seconds, later.evaluations.saturating_sub(earlier.evaluations));
    (later.seconds > 1.5 * earlier.seconds && evaluations > 0).then(|| seconds / evaluations as f64)
}
