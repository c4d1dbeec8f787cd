//! What a study will cost, from short trials of a sample of its settings.

mod projection;
mod trial;

use std::time::{Duration, Instant};

use archipel_report::{Design, SettingFacts, fairness_warnings};
use archipel_results::{Manifest, Schedule};
use archipel_study::{Algorithm, Failure, Group, Phase, Study, StudyInstance};

use projection::Projection;
use trial::Trial;

use crate::runner::Resources;
use crate::{Runner, memory};

/// The most trials, and the time for all of them together.
const TRIALS: usize = 48;
const TRIAL_TIME: Duration = Duration::from_millis(1500);
/// The time for them if some run's pace is slow to show.
const LONGEST_TRIAL_TIME: Duration = Duration::from_secs(5);
/// About the bytes of a setting's statistics on an instance.
const GROUP_BYTES: f64 = 7000.0;
/// What a sweep takes beside its runs, on one thread: to read and check a setting, and to write and
/// compare a setting's rows on an instance, and a run's.
const SETTING_SECONDS: f64 = 90e-6;
const GROUP_SECONDS: f64 = 70e-6;
const RUN_SECONDS: f64 = 15e-6;
/// The memory that it takes for each setting and each run.
const SETTING_MEMORY: u64 = 16_000;
const RUN_MEMORY: u64 = 300;

/// A study's size, and what a trial suggests that it will take.
#[derive(Debug)]
pub struct CostEstimate {
    /// Its stages.
    pub schedule: Schedule,
    /// The whole study.
    pub cost: Cost,
    /// The same study as a race.
    pub cost_as_race: Cost,
    /// The threads that the times are for.
    pub threads: usize,
    /// The memory that the largest run takes.
    pub run_memory: u64,
    /// The memory that the sweep takes beside its runs.
    pub sweep_memory: u64,
    /// Whether some trial met no limit that says when its run would end.
    pub open_ended: bool,
    /// Whether some trial was too short to show if its run would reach the target or stagnate.
    pub may_end_sooner: bool,
    /// What would make the comparison unfair, or keep it from running or repeating.
    pub warnings: Vec<String>,
}

/// What to expect of all the runs of a schedule.
#[derive(Debug, Default, Clone, Copy)]
pub struct Cost {
    /// How many there are.
    pub runs: u64,
    /// Their evaluations.
    pub evaluations: f64,
    /// Their wall-clock time.
    pub seconds: f64,
    /// The size of the results folder.
    pub bytes: f64,
}

impl Runner {
    /// Tries a sample of the study's settings for a few seconds. Writes nothing.
    pub fn estimate(&self, study: &Study) -> Result<CostEstimate, Failure> {
        let alone = Self { threads: Some(1), ..self.clone() };
        let samples =
            alone.with_resources(study, |resources| self.try_samples(study, resources))?;
        let (mut facts, mut run_memory) = (Vec::new(), 0);
        let first = &study.setup.search.instances[0];
        let genes = |instance: &&StudyInstance| instance.problem.describe().shape.length();
        let largest = study.setup.instances().max_by_key(genes).unwrap_or(first);
        for (algorithm, projections) in study.algorithms.iter().zip(&samples) {
            for index in 0..algorithm.settings.len() {
                let nearest = projections[index * projections.len() / algorithm.settings.len()];
                facts.push(setting_facts(&group(study, algorithm, index, first), nearest)?);
                let model = group(study, algorithm, index, largest).assemble()?.model;
                run_memory = run_memory.max(memory::bytes_of(&model));
            }
        }

        let manifest = Manifest::of(study);
        let mut warnings = fairness_warnings(&Design::of(&manifest), &facts);
        if let Some(cause) = study.unrepeatable() {
            warnings.push(format!("Results under {cause} do not repeat from their seeds."));
        }
        let (schedule, threads) = (Schedule::of(&manifest), self.thread_count());
        let projections = || samples.iter().flatten();
        if projections().any(|run| run.is_premature) {
            warnings.push("The time may be far too long: the trial saw only the start of a local search, which is its slowest part.".into());
        }
        Ok(CostEstimate {
            cost: Cost::of(study, &schedule, &samples, threads),
            cost_as_race: Cost::of(study, &schedule.as_race(), &samples, threads),
            sweep_memory: SETTING_MEMORY * facts.len() as u64 + RUN_MEMORY * schedule.runs(),
            schedule,
            threads,
            run_memory,
            open_ended: projections().any(|run| run.open_ended),
            may_end_sooner: projections().any(|run| run.may_end_sooner),
            warnings,
        })
    }

    /// For each algorithm, some runs spread evenly over its settings and in turn over the instances.
    fn try_samples(
        &self,
        study: &Study,
        Resources { pool, processes }: Resources<'_>,
    ) -> Result<Vec<Vec<Projection>>, Failure> {
        let (instances, algorithms) = (&study.setup.search.instances, study.algorithms.len());
        let deadline = Instant::now() + LONGEST_TRIAL_TIME;
        let (mut samples, mut latest) = (Vec::new(), None::<Trial>);
        for (number, algorithm) in study.algorithms.iter().enumerate() {
            let settings = algorithm.settings.len();
            let count = TRIALS.div_ceil(algorithms).min(settings * instances.len());
            let (started, share) = (Instant::now(), TRIAL_TIME / algorithms as u32);
            let own_deadline = started
                + deadline.saturating_duration_since(started) / (algorithms - number) as u32;
            let mut projections = Vec::new();
            for index in 0..count {
                let instance = &instances[index % instances.len()];
                let group = group(study, algorithm, index * settings / count, instance);
                let now = Instant::now();
                // Once the time is up, a slow problem's pace stands for the settings that are left.
                let is_up =
                    now > deadline || (index > 0 && now > own_deadline.min(started + 2 * share));
                let trial = match latest.take() {
                    // The pace of deltas says nothing about another algorithm.
                    Some(earlier) if is_up && (index > 0 || earlier.result.neighbours == 0) => {
                        earlier.for_another_setting()
                    }
                    _ => pool.install(|| {
                        self.trial(&group, processes, now + share / count as u32, own_deadline)
                    })?,
                };
                projections.push(Projection::of(&group, &trial)?);
                latest = Some(trial);
            }
            samples.push(projections);
        }
        Ok(samples)
    }
}

fn group<'a>(
    study: &'a Study,
    algorithm: &'a Algorithm,
    setting: usize,
    instance: &'a StudyInstance,
) -> Group<'a> {
    Group::new(study, Phase::Search, algorithm, &algorithm.settings[setting], instance)
}

impl Cost {
    fn of(study: &Study, schedule: &Schedule, samples: &[Vec<Projection>], threads: usize) -> Self {
        let mut cost = Self { runs: schedule.runs(), ..Self::default() };
        let mut beside = RUN_SECONDS * cost.runs as f64;
        for (index, (algorithm, projections)) in study.algorithms.iter().zip(samples).enumerate() {
            let runs =
                schedule.runs_of(index, Phase::Search) + schedule.runs_of(index, Phase::Confirm);
            let runs_each = runs as f64 / projections.len() as f64;
            for run in projections {
                cost.evaluations += runs_each * run.evaluations;
                cost.seconds += runs_each * run.seconds;
                cost.bytes += runs_each * run.bytes;
            }
            let groups = algorithm.settings.len() * study.setup.search.instances.len();
            cost.bytes += GROUP_BYTES * groups as f64;
            beside +=
                SETTING_SECONDS * algorithm.settings.len() as f64 + GROUP_SECONDS * groups as f64;
        }
        Self { seconds: beside + cost.seconds / cost.runs.min(threads as u64) as f64, ..cost }
    }
}

fn setting_facts<'a>(group: &Group<'a>, nearest: Projection) -> Result<SettingFacts<'a>, Failure> {
    let model = group.assemble()?.model;
    Ok(SettingFacts {
        algorithm: &group.algorithm.name,
        configuration: &group.setting.configurations()[0],
        genes: group.instance.problem.describe().shape.length(),
        evaluations_per_generation: nearest.overhead * model.children() as f64,
        generations: nearest.last_generation(&model, group.instance.stop),
        seconds_per_evaluation: Some(nearest.seconds_per_evaluation),
    })
}
