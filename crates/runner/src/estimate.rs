//! What a study will cost, from short trials of a sample of its settings.

use std::sync::Arc;

use archipel_islands::{Archipelago, Log, Model, Reason, Stop};
use archipel_problems::external::json_array;
use archipel_report::{Design, SettingFacts, fairness_warnings};
use archipel_results::Manifest;
use archipel_study::Group;
use archipel_study::{Failure, Plan, Study, limits};

/// The most trials, and the time for all of them together.
const TRIALS: usize = 48;
const TRIAL_SECONDS: f64 = 1.5;
/// About the bytes that a logged row and a migrant's row take, in the store and the CSV files.
const ROW_BYTES: f64 = 165.0;
const MIGRANT_BYTES: f64 = 55.0;
/// Likewise for a run's other cells and its trace, and for a setting's statistics on an instance.
const RUN_BYTES: f64 = 550.0;
const GROUP_BYTES: f64 = 7000.0;

/// A study's size, and what a trial suggests that it will take.
#[derive(Debug)]
pub struct Estimate {
    /// Each algorithm's name, number of settings, and axes.
    pub algorithms: Vec<(String, usize, Vec<String>)>,
    /// The instances and the replicates of the search, and of `[confirm]` if there is one.
    pub rounds: Vec<(usize, u64)>,
    /// The runs of both phases.
    pub runs: u64,
    /// The evaluations if every run spends its budget, if there is one.
    pub budget: Option<u128>,
    /// The evaluations to expect.
    pub evaluations: f64,
    /// The time to expect, on `threads`.
    pub seconds: f64,
    /// The threads that the time is for.
    pub threads: usize,
    /// The size of the results folder to expect.
    pub bytes: f64,
    /// Whether some trial met no limit that says when its run would end.
    pub open_ended: bool,
    /// Whether some trial was too short to show if its run would reach the target or stagnate.
    pub may_end_sooner: bool,
    /// What would make the comparison unfair, or keep it from repeating.
    pub warnings: Vec<String>,
}

/// One run, extrapolated to its end.
#[derive(Clone, Copy)]
struct Trial {
    /// Evaluations for each child, which local search, cutoffs and shakes raise above 1.
    overhead: f64,
    seconds_per_evaluation: f64,
    evaluations: f64,
    bytes: f64,
    open_ended: bool,
    may_end_sooner: bool,
}

impl crate::Runner {
    /// Tries a sample of the study's settings for about two seconds. Writes nothing.
    pub fn estimate(&self, study: &Arc<Study>) -> Result<Estimate, Failure> {
        estimate(study, self.threads)
    }
}

fn estimate(study: &Arc<Study>, threads: Option<usize>) -> Result<Estimate, Failure> {
    let (plan, threads) =
        (Plan::search(study), limits::thread_pool(threads)?.current_num_threads());
    let (round, alone) = (plan.phase_setup(), limits::thread_pool(Some(1))?);
    let each = TRIALS.div_ceil(study.algorithms.len());
    let (mut first, mut facts, mut totals) = (0, Vec::new(), [0.0; 3]);
    let (mut open_ended, mut may_end_sooner) = (false, false);
    for algorithm in &study.algorithms {
        let groups = algorithm.settings.len() * round.instances.len();
        let count = each.min(groups);
        let seconds = TRIAL_SECONDS / (count * study.algorithms.len()) as f64;
        // Evenly over the settings, and in turn over the instances.
        let sample = |index: usize| {
            first
                + index * algorithm.settings.len() / count * round.instances.len()
                + index % round.instances.len()
        };
        let trials: Vec<Trial> = (0..count)
            .map(|index| alone.install(|| trial(&plan.group(sample(index)), seconds)))
            .collect::<Result<_, _>>()?;

        let confirming = study
            .setup
            .confirm
            .as_ref()
            .map_or(0, |confirm| confirm.replicates * confirm.instances.len() as u64);
        let runs_each = (groups as u64 * round.replicates + confirming) as f64 / count as f64;
        for trial in &trials {
            let own =
                [trial.evaluations, trial.evaluations * trial.seconds_per_evaluation, trial.bytes];
            totals.iter_mut().zip(own).for_each(|(total, own)| *total += own * runs_each);
            open_ended |= trial.open_ended;
            may_end_sooner |= trial.may_end_sooner;
        }
        for setting in 0..algorithm.settings.len() {
            let nearest = trials[setting * count / algorithm.settings.len()];
            facts.push(setting_facts(
                &plan.group(first + setting * round.instances.len()),
                nearest,
            )?);
        }
        first += groups;
    }

    let mut warnings = fairness_warnings(&Design::of(&Manifest::of(study)), &facts);
    warnings.extend(
        study
            .unrepeatable()
            .map(|cause| format!("Results under {cause} do not repeat from their seeds.")),
    );
    let [evaluations, seconds, bytes] = totals;
    Ok(Estimate {
        algorithms: study
            .algorithms
            .iter()
            .map(|own| (own.name.clone(), own.settings.len(), own.axes.clone()))
            .collect(),
        rounds: study
            .setup
            .phases()
            .map(|(_, round)| (round.instances.len(), round.replicates))
            .collect(),
        runs: study.runs(),
        budget: round.instances[0]
            .stop
            .evaluations
            .map(|budget| u128::from(budget) * u128::from(study.runs())),
        evaluations,
        seconds: seconds / threads.min(study.runs() as usize) as f64,
        threads,
        bytes: bytes + GROUP_BYTES * first as f64,
        open_ended,
        may_end_sooner,
        warnings,
    })
}

/// The members and the children of a generation, over all islands.
fn headcount(model: &Model) -> (f64, f64) {
    (model.members() as f64, model.children() as f64)
}

/// The generation in which a limit would end a run that does not reach its target.
fn last_generation(
    stop: Stop,
    members: f64,
    per_generation: f64,
    seconds_per_evaluation: f64,
) -> f64 {
    let budgets = [
        stop.evaluations.map(|budget| budget as f64),
        stop.seconds.map(|seconds| seconds / seconds_per_evaluation),
    ];
    let generations = budgets
        .into_iter()
        .flatten()
        .map(|budget| ((budget - members) / per_generation).max(0.0).ceil());
    generations.chain(stop.generations.map(|limit| limit as f64)).fold(f64::INFINITY, f64::min)
}

fn trial(group: &Group<'_>, seconds: f64) -> Result<Trial, Failure> {
    let (stop, log) = (group.instance.stop, group.study.setup.log);
    let short =
        Stop { seconds: Some(stop.seconds.map_or(seconds, |own| own.min(seconds))), ..stop };
    let run = |stop| {
        // With the history's cost in it, but no log that nobody would read.
        let model = group.assemble_with(stop, Log { migrations: false, ..log })?.model;
        let outcome = Archipelago::new(&model, group.run(1).seed, Arc::default()).finish(&mut ());
        let outcome = outcome.map_err(Failure::work)?;
        Ok((outcome.ok_or_else(|| Failure::work("the trial was abandoned"))?, model))
    };
    // An evaluation on each island first, so that no program's start counts as work.
    run(Stop { evaluations: Some(group.setting.islands()), ..stop })?;
    let (outcome, model) = run(short)?;

    let ((members, children), spent) = (headcount(&model), outcome.evaluations as f64);
    let overhead = ((spent - members) / (outcome.generations as f64 * children).max(1.0)).max(1.0);
    let seconds_per_evaluation = outcome.seconds / spent;
    let limit = last_generation(stop, members, overhead * children, seconds_per_evaluation);
    let (generations, evaluations) = if outcome.reason != Reason::Seconds || limit.is_infinite() {
        (outcome.generations as f64, spent)
    } else {
        (
            limit,
            (members + limit * overhead * children)
                .min(stop.evaluations.map_or(f64::INFINITY, |budget| budget as f64)),
        )
    };

    let islands = model.islands().len();
    let rows = log.history.rows(generations) * (1 + if log.islands { islands } else { 0 }) as f64;
    let migration = model.migration().filter(|_| log.migrations);
    let migrants = migration.map_or(0.0, |migration| {
        migration.migrants(islands) as f64 * generations / migration.interval as f64
    });
    let solution = json_array(&outcome.solution).len() + size_of_val(&outcome.solution[..]);
    let bytes = RUN_BYTES + solution as f64 + rows * ROW_BYTES + migrants * MIGRANT_BYTES;
    let open_ended = outcome.reason == Reason::Seconds && limit.is_infinite();
    let may_end_sooner =
        outcome.reason == Reason::Seconds && (stop.target.is_some() || stop.stagnation.is_some());
    Ok(Trial { overhead, seconds_per_evaluation, evaluations, bytes, open_ended, may_end_sooner })
}

fn setting_facts<'a>(group: &Group<'a>, trial: Trial) -> Result<SettingFacts<'a>, Failure> {
    let (members, children) = headcount(&group.assemble()?.model);
    let evaluations_per_generation = trial.overhead * children;
    Ok(SettingFacts {
        algorithm: &group.algorithm.name,
        configuration: &group.setting.configurations()[0],
        genes: group.instance.problem.describe().shape.length(),
        evaluations_per_generation,
        generations: last_generation(
            group.instance.stop,
            members,
            evaluations_per_generation,
            trial.seconds_per_evaluation,
        ),
        seconds_per_evaluation: Some(trial.seconds_per_evaluation),
    })
}
