//! What a comparison shows, in words that can be quoted without the tables.

use archipel_analysis::{Ground, IntervalEstimate};

use super::numbers::{self, against, counted, factor, out_of, p_clause};
use super::reason::{deciding_figure, medians, successes};
use crate::comparison::SIGNIFICANCE;
use crate::{BestSetting, Comparison, InstanceResult, Overall, Spending, Verdict};

/// Goes with a picture of convergence under noise.
pub(crate) const NOISE_NOTE: &str =
    "Luck flatters these curves: they show the best single score, and only at their end the mean.";

/// A paragraph for each algorithm that was set against the baseline.
pub(crate) fn findings(comparison: &Comparison) -> Vec<String> {
    if comparison.best_settings.is_empty() {
        return vec!["There are no runs to compare.".to_owned()];
    }
    let Some(baseline) = comparison.baseline_setting() else { return Vec::new() };
    let pairs = comparison
        .best_settings
        .iter()
        .filter_map(|own| Some(Pair { comparison, own, baseline, overall: own.overall? }));
    pairs.map(|pair| pair.finding()).collect()
}

/// What to say in place of findings, where no algorithm could be set against the baseline.
pub(crate) fn without_verdict(comparison: &Comparison) -> String {
    let [only] = &comparison.best_settings[..] else {
        return "There is no verdict, as the baseline has no runs to compare with.".to_owned();
    };
    let name = &only.algorithm;
    let result = match (only.solved_of_all(), &only.results[..]) {
        (Some((solved, runs)), _) => format!(" {name} solved {} runs.", out_of(solved, runs)),
        (None, [Some(result)]) => {
            let median = numbers::fitness(result.median_best);
            format!(" The median best {} of {name} is {median}.", comparison.measure)
        }
        (None, _) => String::new(),
    };
    let conditions: String = comparison.conditions.iter().map(|own| format!(" {own}")).collect();
    format!("With the runs of one algorithm there is no verdict.{result}{conditions}")
}

/// Says from where the hypervolumes are measured, if there are any.
pub(crate) fn references_in_words(comparison: &Comparison) -> Option<String> {
    const MOST_LISTED: usize = 4;
    let known = comparison.references.iter().zip(&comparison.instances);
    let known = Vec::from_iter(known.filter(|(reference, _)| !reference.is_empty()));
    let (first, _) = known.first()?;
    let points = if known.iter().all(|(reference, _)| reference == first) {
        numbers::point(first)
    } else {
        let each = known
            .iter()
            .map(|(reference, name)| format!("{} on {name}", numbers::point(reference)));
        let rest = (known.len() > MOST_LISTED).then(|| "and others that the CSV form lists".into());
        Vec::from_iter(each.take(MOST_LISTED).chain(rest)).join(", ")
    };
    Some(format!("The hypervolume is measured from the reference {points}."))
}

/// An algorithm and the baseline.
struct Pair<'a> {
    comparison: &'a Comparison,
    own: &'a BestSetting,
    baseline: &'a BestSetting,
    overall: Overall,
}

impl Pair<'_> {
    fn finding(&self) -> String {
        let mut sentences = match (&self.own.results[..], &self.baseline.results[..]) {
            _ if self.comparison.axis.is_some() => self.on_axis(),
            ([Some(own)], [Some(other)]) => self.on_one_instance(own, other),
            _ => self.on_several_instances(),
        };
        if self.overall.smallest_p >= SIGNIFICANCE {
            sentences.push("There are too few replicates for any difference to show.".into());
        } else if self.comparison.instances.len() > 1 {
            sentences.push(self.tally());
        }
        sentences.extend(self.comparison.conditions.iter().cloned());
        if self.comparison.unequal_costs {
            sentences.extend(self.in_seconds());
        }
        if self.comparison.unconfirmed {
            sentences.push("This is unconfirmed: the same runs chose the best settings.".into());
        }
        if self.comparison.unfinished {
            sentences.push("The study is not finished.".into());
        }
        sentences.join(" ")
    }

    fn claim(&self) -> String {
        let [name, baseline] =
            [self.own, self.baseline].map(|side| self.comparison.name(&side.algorithm));
        match self.overall.verdict() {
            Verdict::NoEvidence => {
                format!("There is no evidence that {name} differs from {baseline}")
            }
            verdict => format!("{name} is {} than {baseline}", verdict.name()),
        }
    }

    /// What decided the verdict, if there is one, and the figure that shows it.
    fn reason(&self, sides: Option<[&InstanceResult; 2]>) -> Option<(Ground, String)> {
        let reason =
            self.overall.reason.filter(|_| self.overall.verdict() != Verdict::NoEvidence)?;
        Some((reason.ground, deciding_figure(&self.overall, self.comparison.measure, sides)?))
    }

    /// The claim with its test and its reason, and the runs solved if they are not the reason.
    fn opening(&self, claim: &str) -> Vec<String> {
        let (p, a12) = (p_clause(self.overall.p), numbers::a12(self.overall.a12));
        let solved = self.overall.ert_ratio.map(|_| successes(&self.overall));
        match (self.reason(None), solved) {
            (Some((_, reason)), solved) => {
                let aside = solved.filter(|solved| *solved != reason);
                let aside = aside.map(|solved| format!("In all, {solved}."));
                [format!("{claim} ({p}, A12 {a12}): {reason}.")].into_iter().chain(aside).collect()
            }
            (None, Some(solved)) => {
                vec![format!("{claim} ({p}, A12 {a12}); in these runs {solved}.")]
            }
            (None, None) => vec![format!("{claim} ({p}, A12 {a12}).")],
        }
    }

    fn on_axis(&self) -> Vec<String> {
        self.opening(&format!("{}, with the other axes alike", self.claim()))
    }

    fn on_one_instance(&self, own: &InstanceResult, other: &InstanceResult) -> Vec<String> {
        let (claim, p) = (self.claim(), p_clause(self.overall.p));
        let is_contested = own.contrast.is_some_and(|contrast| contrast.is_contested());
        let reason = self.reason(Some([own, other]));
        let Some(ratio) = self.overall.ert_ratio else {
            let medians = medians(own, other);
            let (ground, figure) = reason.unwrap_or((Ground::Fitness, medians.clone()));
            let claim = match ground {
                Ground::Fitness => format!("{claim} in {}", self.comparison.measure),
                _ => claim,
            };
            let unsolved = if own.success.is_some() { "neither solved a run, and " } else { "" };
            let contrary =
                if is_contested { format!(", although {medians}") } else { String::new() };
            return vec![format!("{claim} ({p}): {unsolved}{figure}{contrary}.")];
        };
        let no_factor = || format!("{}, so no factor can be given", successes(&self.overall));
        let cost = self.cost(ratio).unwrap_or_else(no_factor);
        let aside = if ratio.value.is_normal() { "For a solution" } else { "In all" };
        // Where few runs solve, the fitness of the others tells more than the cost of a solution.
        let medians = [own.median_best, other.median_best];
        let few_solve = own.median_evaluations.min(other.median_evaluations).is_infinite();
        let unsolved = (few_solve && medians[0] != medians[1]).then(|| {
            let (name, medians) = (&self.own.algorithm, against(medians));
            format!("Most runs did not solve, and the median best of {name} is {medians}.")
        });
        match reason {
            None => [format!("{claim} ({p}); in these runs {cost}.")]
                .into_iter()
                .chain(unsolved)
                .collect(),
            Some((_, figure)) if is_contested => {
                vec![format!("{claim} in a typical run ({p}): {figure}. {aside}, however, {cost}.")]
            }
            Some((Ground::Success | Ground::Speed, _)) => vec![format!("{claim} ({p}): {cost}.")],
            Some((_, figure)) => vec![format!("{claim} ({p}): {figure}. {aside}, {cost}.")],
        }
    }

    fn on_several_instances(&self) -> Vec<String> {
        let Overall { instances, own, ert_ratio, .. } = self.overall;
        let all = counted(instances as u64, "instance");
        let mut sentences = self.opening(&format!("{} over {all}", self.claim()));
        if ert_ratio.is_none() && own.instances > 0 {
            sentences.push("Neither solved a run.".into());
        }
        if let Some(cost) = ert_ratio.and_then(|ratio| self.cost(ratio)) {
            let suite = if own.instances == instances {
                "the whole suite".to_owned()
            } else {
                format!("the {} with a target", counted(own.instances as u64, "instance"))
            };
            sentences.push(if self.overall.is_contested() {
                format!("That is about a typical run; for a solution over {suite}, {cost}.")
            } else {
                format!("For a solution over {suite}, {cost}.")
            });
            sentences.extend(self.dominating_instances());
        }
        sentences
    }

    /// Says so if a side's ERT is mostly the budget of instances that it never solved.
    fn dominating_instances(&self) -> Option<String> {
        let share = |side: Spending| side.evaluations_on_unsolved / side.evaluations;
        let sides = [(self.own, self.overall.own), (self.baseline, self.overall.baseline)];
        let (best, side) = sides.into_iter().max_by(|a, b| share(a.1).total_cmp(&share(b.1)))?;
        (share(side) > 0.5).then(|| {
            format!(
                "That factor depends on the budget: {} spent {} of its evaluations on {} that it \
                 never solved.",
                best.algorithm,
                numbers::percent(share(side)),
                counted(side.unsolved_instances as u64, "instance")
            )
        })
    }

    fn tally(&self) -> String {
        let mut contrasts = self.own.results.iter().flatten().filter_map(|own| own.contrast);
        let tally = match (self.own.count(Verdict::Better), self.own.count(Verdict::Worse)) {
            (0, 0) if contrasts.all(|contrast| contrast.smallest_p >= SIGNIFICANCE) => {
                return "The replicates are too few for any one instance to pass Holm's correction."
                    .to_owned();
            }
            (0, 0) => return "No instance shows a difference by itself.".to_owned(),
            (better, 0) => format!("better on {better}"),
            (0, worse) => format!("worse on {worse}"),
            (better, worse) => format!("better on {better} and worse on {worse}"),
        };
        let rest = match self.own.count(Verdict::NoEvidence) {
            0 => String::new(),
            open => format!(", with no evidence on {open}"),
        };
        let name = self.comparison.name(&self.own.algorithm);
        format!("Instance by instance, {name} is {tally}{rest}.")
    }

    /// The ERT ratio, told of the side that needs more. Nothing, if a side never solved.
    fn cost(&self, ratio: IntervalEstimate) -> Option<String> {
        let (slower, value) = self.slower(ratio.value)?;
        let ends = ratio.reliable_interval().map(|ends| {
            if ratio.value < 1.0 {
                (1.0 / ends.high, 1.0 / ends.low)
            } else {
                (ends.low, ends.high)
            }
        });
        let interval = match ends {
            None => "too few runs or successes for an interval".to_owned(),
            Some((low, f64::INFINITY)) => {
                format!("95% interval from {}, with no upper end", factor(low))
            }
            Some((low, high)) => format!("95% interval {} to {}", factor(low), factor(high)),
        };
        let times = if value == 1.0 { "just".into() } else { format!("{} times", factor(value)) };
        Some(format!("{slower} needs {times} as many expected evaluations ({interval})"))
    }

    /// The same factor for the seconds that one success takes.
    fn in_seconds(&self) -> Option<String> {
        let per_success = |side: Spending| Some(side.seconds? / side.solved as f64);
        let ratio = per_success(self.overall.own)? / per_success(self.overall.baseline)?;
        let (slower, value) = self.slower(ratio)?;
        Some(format!("In seconds, {slower} takes {} times as long.", factor(value)))
    }

    /// Who needs more, and how many times more, given the algorithm's need over the baseline's.
    fn slower(&self, ratio: f64) -> Option<(&str, f64)> {
        let (slower, times) =
            if ratio < 1.0 { (self.baseline, 1.0 / ratio) } else { (self.own, ratio) };
        times.is_finite().then_some((&slower.algorithm, times))
    }
}
