//! What a comparison shows, in words that can be quoted without the tables.

use archipel_analysis::IntervalEstimate;

use super::numbers::{self, Digits, counted, factor, p_clause, thousands};
use crate::{BestSetting, Comparison, InstanceResult, Overall, Spending, Verdict};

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
        (Some((solved, runs)), _) => {
            format!(" {name} solved {} of {} runs.", thousands(solved), thousands(runs))
        }
        (None, [Some(result)]) => {
            let median = numbers::fitness(result.median_best);
            format!(" The median best {} of {name} is {median}.", comparison.measure)
        }
        (None, _) => String::new(),
    };
    format!("With the runs of one algorithm there is no verdict.{result}")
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
            ([Some(own)], [Some(other)]) => vec![self.on_one_instance(own, other)],
            _ => self.on_several_instances(),
        };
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
        let (name, baseline) = (&self.own.algorithm, &self.baseline.algorithm);
        match self.overall.verdict() {
            Verdict::NoEvidence => {
                format!("There is no evidence that {name} differs from {baseline}")
            }
            verdict => format!("{name} is {} than {baseline}", verdict.name()),
        }
    }

    fn on_one_instance(&self, own: &InstanceResult, other: &InstanceResult) -> String {
        let (claim, p) = (self.claim(), p_clause(self.overall.p));
        let is_contested = own.contrast.is_some_and(|contrast| contrast.is_contested());
        let Some(ratio) = self.overall.ert_ratio else {
            let measure = self.comparison.measure;
            let medians = medians(own, other);
            return match (is_contested, own.success) {
                (true, _) => {
                    format!("{claim} in {measure} over all runs ({p}), although {medians}.")
                }
                (false, Some(_)) => {
                    format!("{claim} in {measure} ({p}): neither solved a run, and {medians}.")
                }
                (false, None) => format!("{claim} in {measure} ({p}): {medians}."),
            };
        };
        let mut evidence = match self.cost(ratio) {
            Some(cost) => cost,
            None => format!("{}, so no factor can be given", self.successes()),
        };
        // Where few runs solve, the verdict rests mostly on the fitness of the others.
        if own.median_evaluations.is_infinite()
            && other.median_evaluations.is_infinite()
            && own.median_best != other.median_best
        {
            evidence +=
                &format!(". Most runs did not solve, and {}", self.named_medians(own, other));
        }
        match (is_contested, self.overall.verdict()) {
            (true, _) => format!("{claim} in a typical run ({p}), although {evidence}."),
            (false, Verdict::NoEvidence) => format!("{claim} ({p}); in these runs {evidence}."),
            (false, _) => format!("{claim} ({p}): {evidence}."),
        }
    }

    fn named_medians(&self, own: &InstanceResult, other: &InstanceResult) -> String {
        format!("the median best of {} is {}", self.own.algorithm, median_pair(own, other))
    }

    fn on_several_instances(&self) -> Vec<String> {
        let Overall { instances, p, a12, own, ert_ratio, .. } = self.overall;
        let (claim, all) = (self.claim(), counted(instances as u64, "instance"));
        let (p, a12) = (p_clause(p), numbers::a12(a12));
        let measure = self.comparison.measure;
        let mut sentences = vec![match ert_ratio {
            Some(_) => format!("{claim} over {all} ({p}, A12 {a12}): {}.", self.successes()),
            None if own.instances > 0 => {
                format!("{claim} in {measure} over {all} ({p}, A12 {a12}); neither solved a run.")
            }
            None => format!("{claim} in {measure} over {all} ({p}, A12 {a12})."),
        }];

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
        } else if self.overall.is_contested() {
            sentences.push(format!("The verdict rests on the {measure} of the unsolved runs."));
        }
        sentences.push(self.tally());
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
        let tally = match (self.own.count(Verdict::Better), self.own.count(Verdict::Worse)) {
            (0, 0) => return "No instance shows a difference by itself.".to_owned(),
            (better, 0) => format!("better on {better}"),
            (0, worse) => format!("worse on {worse}"),
            (better, worse) => format!("better on {better} and worse on {worse}"),
        };
        let rest = match self.own.count(Verdict::NoEvidence) {
            0 => String::new(),
            open => format!(", with no evidence on {open}"),
        };
        format!("Instance by instance, {} is {tally}{rest}.", self.own.algorithm)
    }

    fn successes(&self) -> String {
        let [own, other] = [self.overall.own, self.overall.baseline]
            .map(|side| format!("{} of {}", thousands(side.solved), thousands(side.runs)));
        format!("it solved {own} runs against {other}")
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
        let times = factor(value);
        Some(format!("{slower} needs {times} times as many expected evaluations ({interval})"))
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

/// What two sides reached where neither solved a run.
fn medians(own: &InstanceResult, other: &InstanceResult) -> String {
    if own.median_best.is_infinite() || other.median_best.is_infinite() {
        let [own, other] = [own, other].map(|side| {
            format!("{} of {}", thousands(side.runs - side.infeasible), thousands(side.runs))
        });
        format!("it found a feasible solution in {own} runs against {other}")
    } else if own.median_best == other.median_best {
        let wins = own.contrast.map_or(0.5, |contrast| contrast.a12);
        let (median, wins) = (numbers::fitness(own.median_best), numbers::a12(wins));
        format!("both have a median best of {median}, with an A12 of {wins}")
    } else {
        format!("its median best is {}", median_pair(own, other))
    }
}

fn median_pair(own: &InstanceResult, other: &InstanceResult) -> String {
    let medians = [own.median_best, other.median_best];
    let [own, other] = medians.map(|median| Digits::for_fitness(medians).fitness(median));
    format!("{own} against {other}")
}
