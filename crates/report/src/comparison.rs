//! What a comparison finds. Every format is written from these types.

use archipel_analysis::{IntervalEstimate, Reason};
use archipel_results::Slot;
use archipel_study::Phase;

/// A difference is believed when its corrected p is below this.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// The algorithms of a study, each at its best setting, set against a baseline.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The runs that all figures but [`Self::grids`] rest on.
    pub phase: Phase,
    /// The algorithm that the others are set against.
    pub baseline: String,
    /// The axis whose values stand in place of the algorithms, each with all its settings.
    pub axis: Option<String>,
    /// The instances of that phase, in plan order.
    pub instances: Vec<String>,
    /// For each, the point that hypervolumes are measured from, or an empty one.
    pub references: Vec<Vec<f64>>,
    /// The place of each among the instances that the study has in that phase.
    pub(crate) instance_places: Vec<usize>,
    /// What a run's `best` is: "fitness", or "hypervolume" under several objectives.
    pub measure: &'static str,
    /// Whether the curves show the luckiest scores, on their way to the reported `best`.
    pub(crate) has_noise: bool,
    /// One for each algorithm that has runs, in study order.
    pub best_settings: Vec<BestSetting>,
    /// The algorithms' mean ranks, if there are enough instances.
    pub ranking: Option<Ranking>,
    /// What the search showed of each algorithm that has several settings.
    pub grids: Vec<GridEffects>,
    /// Some of the study's runs are missing.
    pub unfinished: bool,
    /// The runs that chose the best settings also judge them.
    pub unconfirmed: bool,
    /// Evaluations differ so much in cost that seconds belong beside them.
    pub unequal_costs: bool,
    /// Sentences on how the runs were cut or measured, which belong to every finding.
    pub conditions: Vec<String>,
    /// Reasons for doubt, each in whole sentences.
    pub warnings: Vec<String>,
}

impl Comparison {
    /// What is compared, as a column's heading.
    pub fn rivals(&self) -> &str {
        self.axis.as_deref().unwrap_or("algorithm")
    }

    /// The baseline's best setting, if it has runs.
    pub fn baseline_setting(&self) -> Option<&BestSetting> {
        self.best_settings.iter().find(|best| best.algorithm == self.baseline)
    }

    /// An algorithm or an axis's value, as a sentence names it.
    pub(crate) fn name(&self, rival: &str) -> String {
        self.axis.as_ref().map_or_else(|| rival.to_owned(), |axis| format!("{axis} = {rival}"))
    }

    /// The first replicate of one of the best settings on one of the instances.
    pub(crate) fn slot(&self, best: usize, instance: usize) -> Slot {
        self.best_settings[best].slot(self.phase, self.instance_places[instance])
    }
}

/// An algorithm's best setting, and how it did.
#[derive(Clone, Debug, Default)]
pub struct BestSetting {
    /// The algorithm's name.
    pub algorithm: String,
    /// The setting's id.
    pub setting: String,
    /// The values of the algorithm's axes; empty if it has none.
    pub label: String,
    /// How many settings it was chosen from.
    pub chosen_from: usize,
    /// One for each of [`Comparison::instances`], if it has runs there.
    pub results: Vec<Option<InstanceResult>>,
    /// Whether its runs rank best over all instances, in a field that does not all tie.
    pub leads: bool,
    /// Against the baseline on all instances together. The baseline itself has none.
    pub overall: Option<Overall>,
    /// The places of its algorithm in the study, and of the setting in the algorithm.
    pub(crate) place: (usize, usize),
}

impl BestSetting {
    /// Its first replicate on the instance at this place among those of a phase.
    pub fn slot(&self, phase: Phase, instance: usize) -> Slot {
        let (algorithm, setting) = self.place;
        Slot { phase, algorithm, setting, instance, replicate: 1 }
    }

    /// How it did on one of [`Comparison::instances`].
    pub fn result(&self, instance: usize) -> Option<&InstanceResult> {
        self.results[instance].as_ref()
    }

    /// Its runs that solved and all its runs, on the instances that have a target.
    pub fn solved_of_all(&self) -> Option<(u64, u64)> {
        let results = self.results.iter().flatten();
        let counts = results.filter_map(|result| Some((result.success?.solved, result.runs)));
        counts.reduce(|(solved, runs), more| (solved + more.0, runs + more.1))
    }

    /// On how many instances it has this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        let contrasts = self.results.iter().flatten().filter_map(|result| result.contrast);
        contrasts.filter(|contrast| contrast.verdict() == verdict).count()
    }
}

/// How a setting did on one instance.
#[derive(Clone, Debug)]
pub struct InstanceResult {
    /// How many runs it had.
    pub runs: u64,
    /// How many of them found nothing feasible.
    pub infeasible: u64,
    /// All that rests on a target, if there is one.
    pub success: Option<Success>,
    /// The median evaluations to the target, infinite unless most runs reached it. With no target,
    /// the median spent.
    pub median_evaluations: f64,
    /// The median of the runs' best fitness, infinite unless most runs found something feasible.
    pub median_best: f64,
    /// The median of their violations.
    pub median_violation: f64,
    /// The mean seconds of a run, if all were timed.
    pub seconds: Option<f64>,
    /// Whether its runs rank best here, in a field that does not all tie.
    pub leads: bool,
    /// Against the baseline, if this is another algorithm and the baseline has runs here.
    pub contrast: Option<Contrast>,
}

/// How often and how soon runs reached the target.
#[derive(Clone, Copy, Debug)]
pub struct Success {
    /// How many did.
    pub solved: u64,
    /// The expected running time, in evaluations; infinite if none did.
    pub ert: IntervalEstimate,
}

/// An algorithm against the baseline, on one instance. Every test is two-sided.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    /// Fisher's exact test on the runs solved, if there is a target.
    pub p_success: Option<f64>,
    /// Mann-Whitney on evaluations, unsolved runs tying for worst, if there is a target.
    pub p_evaluations: Option<f64>,
    /// Mann-Whitney on the best fitness.
    pub p_fitness: f64,
    /// Mann-Whitney on the order of runs: solved ones by evaluations, then the others by fitness.
    pub p_rank: f64,
    /// [`Self::p_rank`] after Holm's correction over all algorithms and instances.
    pub p_holm: f64,
    /// What that would be for the clearest win that so many runs could show.
    pub smallest_p: f64,
    /// The chance that a run of the algorithm beats one of the baseline, in that order.
    pub a12: f64,
    /// The algorithm's ERT over the baseline's: infinite if only the baseline solved a run, zero
    /// if only the algorithm did, absent if neither did.
    pub ert_ratio: Option<IntervalEstimate>,
    /// Whether the algorithm's median best is the better one, unless the two are equal.
    pub has_better_median: Option<bool>,
}

impl Contrast {
    /// What the evidence allows one to say.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.p_holm, self.a12 > 0.5)
    }

    /// Whether the ERT ratio, or the median best where there is none, points against the verdict.
    pub fn is_contested(&self) -> bool {
        match (self.ert_ratio, self.verdict()) {
            (Some(ratio), verdict) => verdict.is_opposed_by(ratio),
            (None, Verdict::Better) => self.has_better_median == Some(false),
            (None, Verdict::Worse) => self.has_better_median == Some(true),
            (None, Verdict::NoEvidence) => false,
        }
    }
}

/// An algorithm against the baseline, on all the instances where both have runs.
#[derive(Clone, Copy, Debug)]
pub struct Overall {
    /// How many instances those are.
    pub instances: usize,
    /// Van Elteren's test, after Holm's correction over the algorithms.
    pub p: f64,
    /// What that would be for the clearest win that so many runs could show.
    pub smallest_p: f64,
    /// The mean of each instance's [`Contrast::a12`].
    pub a12: f64,
    /// Whether the test's statistic favours the algorithm.
    pub is_ahead: bool,
    /// What adds most to the lead of the side that is ahead.
    pub reason: Option<Reason>,
    /// What its runs spent on the instances that have a target.
    pub own: Spending,
    /// The same for the baseline.
    pub baseline: Spending,
    /// The ratio of their evaluations per success, if either solved a run.
    pub ert_ratio: Option<IntervalEstimate>,
}

impl Overall {
    /// What the evidence allows one to say.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.p, self.is_ahead)
    }

    /// Whether the ERT ratio points against the verdict.
    pub fn is_contested(&self) -> bool {
        self.ert_ratio.is_some_and(|ratio| self.verdict().is_opposed_by(ratio))
    }
}

/// What a setting's runs spent and solved, on instances that have a target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spending {
    /// How many instances.
    pub instances: usize,
    /// Those of them on which no run solved.
    pub unsolved_instances: usize,
    /// How many runs.
    pub runs: u64,
    /// Those of them that solved.
    pub solved: u64,
    /// The evaluations of all runs.
    pub evaluations: f64,
    /// Those of them that went to the unsolved instances.
    pub evaluations_on_unsolved: f64,
    /// The seconds of all runs, if all were timed.
    pub seconds: Option<f64>,
}

/// What can be said of an algorithm against the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Its runs tend to beat the baseline's.
    Better,
    /// The baseline's tend to beat its own.
    Worse,
    /// Chance could explain the difference.
    NoEvidence,
}

impl Verdict {
    fn of(p: f64, is_ahead: bool) -> Self {
        match (p < SIGNIFICANCE, is_ahead) {
            (true, true) => Self::Better,
            (true, false) => Self::Worse,
            (false, _) => Self::NoEvidence,
        }
    }

    /// As the tables spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NoEvidence => "no evidence",
        }
    }

    fn is_opposed_by(self, ert_ratio: IntervalEstimate) -> bool {
        match self {
            Self::Better => ert_ratio.value > 1.0,
            Self::Worse => ert_ratio.value < 1.0,
            Self::NoEvidence => {
                ert_ratio.reliable_interval().is_some_and(|ends| ends.low > 1.0 || ends.high < 1.0)
            }
        }
    }
}

/// The algorithms, ranked on each instance by the mean rank of their runs.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// How many units there are on which every algorithm has runs.
    pub instances: usize,
    /// What a unit is: an "instance", or a "function" where COCO's numbers of one count together.
    pub unit: &'static str,
    /// The mean rank of each of [`Comparison::best_settings`]. The best possible is 1.
    pub mean_ranks: Vec<f64>,
    /// Wilcoxon's signed-rank test for two algorithms, and Friedman's for more.
    pub p: f64,
    /// Nemenyi's critical difference, for more than two.
    pub critical_difference: Option<f64>,
}

/// How the axes of an algorithm's grid mattered.
///
/// A *score* is the chance that a run beats one drawn from all the algorithm's runs on its instance.
#[derive(Clone, Debug)]
pub struct GridEffects {
    /// The algorithm's name.
    pub algorithm: String,
    /// The axes that have runs with two values or more, the weightiest first.
    pub axes: Vec<AxisEffect>,
    /// The mean score of each setting's runs.
    pub scores: Vec<f64>,
}

/// How much one axis mattered.
#[derive(Clone, Debug)]
pub struct AxisEffect {
    /// The axis's dotted name.
    pub name: String,
    /// Each value with the mean score of its runs. Numbers rise, and texts keep the study's order.
    pub values: Vec<(String, f64)>,
    /// For each of [`GridEffects::scores`], the place of the setting's value, if it has one.
    pub places: Vec<Option<usize>>,
    /// The place of the value with the highest score.
    pub best: usize,
    /// The place of the value with the lowest.
    pub worst: usize,
    /// The place of the best setting's value, if it has one.
    pub chosen: Option<usize>,
    /// The chance that a run with the best value beats one with the worst; 0.5 is no effect.
    pub effect: f64,
}
