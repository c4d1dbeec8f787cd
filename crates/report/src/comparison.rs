//! What a comparison finds.

use archipel_analysis::Interval;

use crate::Phase;

/// The algorithms of a study, each at its best setting, set against a baseline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The runs that all figures but [`Self::axes`] rest on.
    pub phase: Phase,
    /// The algorithm that the others are set against.
    pub baseline: String,
    /// The instances of that phase, in plan order.
    pub instances: Vec<String>,
    /// One for each algorithm that has runs, in study order.
    pub best_settings: Vec<BestSetting>,
    /// How much each grid axis mattered in the search, the weightiest of each algorithm first.
    pub axes: Vec<AxisEffect>,
    /// Some of the study's runs are missing.
    pub unfinished: bool,
    /// The runs that chose the best settings also judge them.
    pub unconfirmed: bool,
    /// Evaluations differ so much in cost that seconds belong beside them.
    pub unequal_costs: bool,
    /// Reasons for doubt, each in whole sentences.
    pub warnings: Vec<String>,
}

impl Comparison {
    /// The baseline's best setting, if it has runs.
    pub fn baseline_setting(&self) -> Option<&BestSetting> {
        self.best_settings.iter().find(|best| best.algorithm == self.baseline)
    }
}

/// An algorithm's best setting, and how it did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestSetting {
    /// The algorithm's name.
    pub algorithm: String,
    /// The setting's id.
    pub setting: String,
    /// The values of the algorithm's axes; empty if it has none.
    pub label: String,
    /// How many settings it was chosen from.
    pub chosen_from: usize,
    /// One for each instance on which it has runs.
    pub outcomes: Vec<Outcome>,
    /// The geometric mean of the ERT ratios, over the instances that it and the baseline both
    /// solved. The baseline itself has none.
    pub mean_ert_ratio: Option<Estimate>,
}

impl BestSetting {
    /// How it did on one instance.
    pub fn outcome(&self, instance: &str) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.instance == instance)
    }
}

/// How a setting did on one instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The instance's name.
    pub instance: String,
    /// How many runs it had.
    pub runs: u64,
    /// All that rests on a target, if there is one.
    pub success: Option<Success>,
    /// The median evaluations to the target, infinite unless most runs reached it. With no target,
    /// the median spent.
    pub median_evaluations: f64,
    /// The median of the runs' best fitness.
    pub median_best: f64,
    /// The mean seconds of a run, if all were timed.
    pub seconds: Option<f64>,
    /// Evaluations, each with the median best fitness so far.
    pub curve: Vec<(u64, f64)>,
    /// Against the baseline, if this is another algorithm and the baseline has runs here.
    pub contrast: Option<Contrast>,
}

/// How often and how soon runs reached the target.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Success {
    /// How many did.
    pub solved: u64,
    /// The expected running time, in evaluations; infinite if none did.
    pub ert: Estimate,
}

/// A figure, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// Its 95% interval. One run, or no success, gives none.
    pub interval: Option<Interval>,
}

/// An algorithm against the baseline, on one instance. Every test is two-sided.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contrast {
    /// Fisher's exact test on the runs solved, if there is a target.
    pub p_success: Option<f64>,
    /// Mann-Whitney on evaluations, unsolved runs tying for worst, if there is a target.
    pub p_evaluations: Option<f64>,
    /// Mann-Whitney on the best fitness.
    pub p_fitness: f64,
    /// The chance that a run of the algorithm beats one of the baseline: by evaluations, or by
    /// fitness where neither solved a run.
    pub a12: f64,
    /// The algorithm's ERT over the baseline's: infinite if only the baseline solved a run, zero
    /// if only the algorithm did, absent if neither did.
    pub ert_ratio: Option<Estimate>,
    /// The p that goes with [`Self::a12`], after Holm's correction over all contrasts.
    pub p_holm: f64,
}

impl Contrast {
    /// What the evidence allows one to say.
    pub fn verdict(&self) -> Verdict {
        match (self.p_holm < super::SIGNIFICANCE, self.a12 > 0.5) {
            (true, true) => Verdict::Better,
            (true, false) => Verdict::Worse,
            (false, _) => Verdict::NoEvidence,
        }
    }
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
    /// As the tables spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NoEvidence => "no evidence",
        }
    }
}

/// How much one axis of an algorithm's grid mattered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AxisEffect {
    /// The algorithm's name.
    pub algorithm: String,
    /// The axis's dotted name.
    pub axis: String,
    /// Its values, from the one whose runs rank best to the one whose runs rank worst.
    pub values: Vec<String>,
    /// The chance that a run with the best value beats one with the worst; 0.5 is no effect.
    pub effect: f64,
}
