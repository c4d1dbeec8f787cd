//! What a comparison shows, in words that can be quoted without the tables.

use crate::{BestSetting, Comparison, Contrast, Estimate, Outcome, Verdict};

use super::numbers::{factor, fitness, p_value, thousands};
use super::tables::count_verdicts;

/// A paragraph for each algorithm that was set against the baseline.
pub(super) fn findings(comparison: &Comparison) -> Vec<String> {
    if comparison.best_settings.is_empty() {
        return vec!["There are no runs to compare.".to_owned()];
    }
    let Some(baseline) = comparison.baseline_setting() else { return Vec::new() };
    let duels = comparison.best_settings.iter().map(|own| Duel::new(own, baseline));
    duels.filter_map(|duel| duel.finding(comparison)).collect()
}

/// An algorithm against the baseline.
struct Duel<'a> {
    best: &'a BestSetting,
    name: &'a str,
    baseline: &'a str,
    rounds: Vec<Round<'a>>,
}

/// The two on one instance.
struct Round<'a> {
    own: &'a Outcome,
    other: &'a Outcome,
    contrast: Contrast,
}

impl<'a> Duel<'a> {
    fn new(best: &'a BestSetting, baseline: &'a BestSetting) -> Self {
        let rounds = best.outcomes.iter().filter_map(|own| {
            Some(Round { own, contrast: own.contrast?, other: baseline.outcome(&own.instance)? })
        });
        Self {
            best,
            name: &best.algorithm,
            baseline: &baseline.algorithm,
            rounds: rounds.collect(),
        }
    }

    fn finding(&self, comparison: &Comparison) -> Option<String> {
        let seconds = self.in_seconds().filter(|_| comparison.unequal_costs);
        let mut sentences = match &self.rounds[..] {
            [] => return None,
            [round] if comparison.instances.len() == 1 => {
                std::iter::once(self.on_one_instance(round)).chain(seconds).collect()
            }
            _ => self.on_several_instances(seconds),
        };
        if comparison.unconfirmed {
            sentences.push("This is unconfirmed: the same runs chose the best settings.".into());
        }
        if comparison.unfinished {
            sentences.push("The study is not finished.".into());
        }
        Some(sentences.join(" "))
    }

    fn on_one_instance(&self, round: &Round) -> String {
        let Self { name, baseline, .. } = self;
        let Round { own, other, contrast } = round;
        let verdict = contrast.verdict();
        let claim = match verdict {
            Verdict::NoEvidence => {
                format!("There is no evidence that {name} differs from {baseline}")
            }
            _ => format!("{name} is {} than {baseline}", verdict.name()),
        };
        let p = match p_value(contrast.p_holm) {
            bound if bound.starts_with('<') => format!("(p < {})", &bound[1..]),
            p => format!("(p = {p})"),
        };

        let Some(ratio) = contrast.ert_ratio else {
            let reason = if own.success.is_some() { "neither solved a run, and " } else { "" };
            let (own, other) = (fitness(own.median_best), fitness(other.median_best));
            return format!(
                "{claim} in fitness {p}: {reason}its median best is {own} against {other}."
            );
        };
        if !round.both_solved() {
            let (own, other) = (successes(own), successes(other));
            return format!(
                "{claim} {p}: it solved {own} runs against {other}, so no factor can be given."
            );
        }
        // Ranks weigh the typical run and ERT the costly ones, so the two can part ways.
        let excludes_one = ratio.interval.is_some_and(|ends| ends.low > 1.0 || ends.high < 1.0);
        let disagree = match verdict {
            Verdict::Better => ratio.value > 1.0,
            Verdict::Worse => ratio.value < 1.0,
            Verdict::NoEvidence => excludes_one,
        };
        let cost = self.cost(ratio, "");
        match (disagree, verdict) {
            (true, _) => format!("{claim} in a typical run {p}, although {cost}."),
            (false, Verdict::NoEvidence) => format!("{claim} {p}; in these runs {cost}."),
            (false, _) => format!("{claim} {p}: {cost}."),
        }
    }

    fn on_several_instances(&self, seconds: Option<String>) -> Vec<String> {
        let Self { name, baseline, .. } = self;
        let all = self.rounds.len();
        let [better, worse, open] = [Verdict::Better, Verdict::Worse, Verdict::NoEvidence]
            .map(|verdict| count_verdicts(self.best, verdict));
        let of_all = format!("of {all} {}", instances(all));
        let tally = match (better, worse) {
            (0, 0) => {
                format!("There is no evidence that {name} differs from {baseline} on any {of_all}")
            }
            (_, 0) => format!("{name} is better than {baseline} on {better} {of_all}"),
            (0, _) => format!("{name} is worse than {baseline} on {worse} {of_all}"),
            _ => format!(
                "{name} is better than {baseline} on {better} {of_all} and worse on {worse}"
            ),
        };
        let rest = if open == 0 || open == all {
            String::new()
        } else {
            format!(", with no evidence on {open}")
        };
        let mut sentences = vec![format!("{tally}{rest}.")];

        let both = self.count(Round::both_solved);
        if let Some(ratio) = self.best.mean_ert_ratio {
            let place = if both == all {
                "Overall".to_owned()
            } else {
                format!("On the {both} that both solved")
            };
            let note = if both > 1 { "geometric mean; " } else { "" };
            sentences.push(format!("{place}, {}.", self.cost(ratio, note)));
        }
        sentences.extend(seconds);
        let own_alone = self.count(|round| solved(round.own)) - both;
        let other_alone = self.count(|round| solved(round.other)) - both;
        for (solver, count) in [(name, own_alone), (baseline, other_alone)] {
            if count > 0 {
                sentences.push(format!("On {count}, only {solver} solved a run."));
            }
        }
        match all - both - own_alone - other_alone {
            0 => {}
            count if count == all => sentences.push("The tests compare best fitness.".to_owned()),
            count => sentences
                .push(format!("On {count} that neither solved, the tests compare best fitness.")),
        }
        sentences
    }

    /// The ERT ratio, told of the side that needs more, so that the factor is above 1.
    fn cost(&self, ratio: Estimate, note: &str) -> String {
        let (slower, value) = self.slower(ratio.value);
        let ends = ratio.interval.map(|ends| {
            if ratio.value < 1.0 {
                (1.0 / ends.high, 1.0 / ends.low)
            } else {
                (ends.low, ends.high)
            }
        });
        let interval = match ends {
            None => "too few runs for an interval".to_owned(),
            Some((low, f64::INFINITY)) => {
                format!("95% interval from {}, with no upper end", factor(low))
            }
            Some((low, high)) => format!("95% interval {} to {}", factor(low), factor(high)),
        };
        format!(
            "{slower} needs {} times as many expected evaluations ({note}{interval})",
            factor(value)
        )
    }

    /// The same factor for the seconds that one success takes, where both sides have one.
    fn in_seconds(&self) -> Option<String> {
        let expected = |outcome: &Outcome| {
            let seconds = outcome.seconds.filter(|&seconds| seconds > 0.0)?;
            Some(seconds * outcome.runs as f64 / outcome.success?.solved as f64)
        };
        let rounds = self.rounds.iter().filter(|round| round.both_solved());
        let logarithms =
            rounds.map(|round| Some((expected(round.own)? / expected(round.other)?).ln()));
        let mean = logarithms.sum::<Option<f64>>()? / self.count(Round::both_solved) as f64;
        let (slower, value) = self.slower(mean.exp());
        value
            .is_finite()
            .then(|| format!("In seconds, {slower} takes {} times as long.", factor(value)))
    }

    /// Who needs more, and how many times more, given the algorithm's need over the baseline's.
    fn slower(&self, ratio: f64) -> (&str, f64) {
        if ratio < 1.0 { (self.baseline, 1.0 / ratio) } else { (self.name, ratio) }
    }

    fn count(&self, test: impl Fn(&Round<'a>) -> bool) -> usize {
        self.rounds.iter().filter(|round| test(round)).count()
    }
}

impl Round<'_> {
    fn both_solved(&self) -> bool {
        solved(self.own) && solved(self.other)
    }
}

fn solved(outcome: &Outcome) -> bool {
    outcome.success.is_some_and(|success| success.solved > 0)
}

fn successes(outcome: &Outcome) -> String {
    let solved = outcome.success.map_or(0, |success| success.solved);
    format!("{} of {}", thousands(solved), thousands(outcome.runs))
}

fn instances(count: usize) -> &'static str {
    if count == 1 { "instance" } else { "instances" }
}
