//! The top of the page: who won, by how much, how sure that is, and one picture of it.

use std::cmp::Ordering;

use archipel_results::FolderRuns;
use maud::{Markup, html};

use super::figures;
use super::text::isolated;
use crate::comparison::SIGNIFICANCE;
use crate::document::numbers::{self, Digits, counted, out_of, percent, thousands};
use crate::document::{findings, without_verdict};
use crate::{BestSetting, Comparison, Overall, Verdict, warnings};

/// More lines in one picture could not be told apart. The reader can add the others.
const MOST_SHOWN: usize = 10;
/// Longer verdicts on the other algorithms start folded, and so do more warnings.
const MOST_OPEN_LETTERS: usize = 500;
const MOST_OPEN_WARNINGS: usize = 4;

/// A figure in large type, and what it means.
type KeyFigure = (String, String);

pub(super) fn render(comparison: &Comparison, results: Option<&FolderRuns>) -> Markup {
    let mut doubts = results.map(warnings::of_runs).unwrap_or_default();
    doubts.extend_from_slice(&comparison.warnings);
    let rivals = comparison.best_settings.iter().filter_map(|best| Some((best, best.overall?)));
    let mut rivals: Vec<_> = rivals.zip(findings(comparison)).collect();
    rivals.sort_by(|((a, _), _), ((b, _), _)| standing(a, b));

    let (headline, lead, key_figures) = match rivals.first() {
        Some(((best, overall), finding)) => (
            headline(comparison, best, overall),
            finding.clone(),
            key_figures(comparison, best, overall),
        ),
        None => without_rival(comparison),
    };
    let winners = rivals.iter().filter(|((_, overall), _)| overall.verdict() == Verdict::Better);
    let others = rivals.get(1..).unwrap_or_default();
    html! {
        h1 { (isolated(&headline)) }
        div.answer {
            div {
                dl.key-figures {
                    @for (figure, meaning) in &key_figures {
                        div { dt { (isolated(figure)) } dd { (isolated(meaning)) } }
                    }
                }
                p.verdict { (isolated(&lead)) }
                @if winners.count() > 1 {
                    p.note {
                        "Each algorithm is tested against " (isolated(&comparison.baseline))
                        " alone. To test the first against the others, name it in "
                        code { "archipel compare --baseline" } "."
                    }
                }
            }
            (figures::of_answer(comparison, results))
        }
        @if !others.is_empty() {
            details open[others.iter().map(|(_, finding)| finding.len()).sum::<usize>() <= MOST_OPEN_LETTERS] {
                summary { (counted(others.len() as u64, "other verdict")) }
                ul { @for (_, finding) in others { li.verdict { (isolated(finding)) } } }
            }
        }
        @if !doubts.is_empty() {
            details.warnings open[doubts.len() <= MOST_OPEN_WARNINGS] {
                summary { (counted(doubts.len() as u64, "warning")) }
                ul { @for doubt in &doubts { li { (isolated(doubt)) } } }
            }
        }
    }
}

/// The best first: by the verdict against the baseline, and then by rank.
fn standing(a: &BestSetting, b: &BestSetting) -> Ordering {
    let key = |best: &BestSetting| {
        let verdict = best.overall.map_or(Verdict::NoEvidence, |overall| overall.verdict());
        (verdict != Verdict::Better, verdict == Verdict::Worse, !best.leads)
    };
    let wins = |best: &BestSetting| best.overall.map_or(0.5, |overall| overall.a12);
    key(a).cmp(&key(b)).then(wins(b).total_cmp(&wins(a)))
}

/// The places of the baseline and of the best of the others.
pub(super) fn shown_at_first(comparison: &Comparison) -> Vec<usize> {
    let all = &comparison.best_settings;
    let is_other = |place: usize| all[place].algorithm != comparison.baseline;
    let mut places = Vec::from_iter(0..all.len());
    places.sort_by(|&a, &b| is_other(a).cmp(&is_other(b)).then(standing(&all[a], &all[b])));
    places.truncate(MOST_SHOWN);
    places
}

/// A rival and the baseline, as a sentence names them.
fn names(comparison: &Comparison, best: &BestSetting) -> [String; 2] {
    [&best.algorithm, &comparison.baseline].map(|rival| comparison.name(rival))
}

/// `best` is the first in [`standing`] of those that were set against the baseline.
fn headline(comparison: &Comparison, best: &BestSetting, overall: &Overall) -> String {
    let [name, baseline] = &names(comparison, best);
    let rivals = comparison.best_settings.iter().filter(|best| best.overall.is_some()).count();
    match overall.verdict() {
        Verdict::Better if best.leads && rivals > 1 => {
            format!("{name} ranks first of {}, and beats {baseline}", rivals + 1)
        }
        Verdict::Better => format!("{name} beats {baseline}"),
        Verdict::Worse if rivals > 1 => format!("{baseline} beats all the others"),
        Verdict::Worse => format!("{baseline} beats {name}"),
        Verdict::NoEvidence => format!("No clear winner between {name} and {baseline}"),
    }
}

fn key_figures(comparison: &Comparison, best: &BestSetting, overall: &Overall) -> Vec<KeyFigure> {
    let [name, baseline] = &names(comparison, best);
    let (ahead, behind) = if overall.a12 >= 0.5 { (name, baseline) } else { (baseline, name) };
    let wins = format!(
        "of the time, a run of {ahead} beats a run of {behind}. This chance is called A12, and 50% \
         is no difference."
    );
    let doubt = match overall.verdict() {
        _ if overall.smallest_p >= SIGNIFICANCE => {
            "A verdict needs less than 0.05, which so few runs cannot give."
        }
        Verdict::NoEvidence => {
            "That is no evidence of a difference: a verdict needs less than 0.05."
        }
        _ => "Below 0.05, we believe the difference.",
    };
    let chance = format!(
        "is how often luck alone would give so large a lead, after Holm's correction for the number \
         of algorithms tested. {doubt}"
    );
    // The sentence below them explains a margin that points against the verdict.
    let is_contested = match &best.results[..] {
        [Some(only)] => only.contrast.is_some_and(|contrast| contrast.is_contested()),
        _ => overall.is_contested(),
    };
    let mut figures = Vec::from_iter(margin(comparison, best, overall).filter(|_| !is_contested));
    figures.push((percent(overall.a12.max(1.0 - overall.a12)), wins));
    figures.push((numbers::p_clause(overall.p), chance));
    figures
}

/// By how much the two differ, in the plainest figure that they have.
fn margin(comparison: &Comparison, best: &BestSetting, overall: &Overall) -> Option<KeyFigure> {
    let [name, baseline] = &names(comparison, best);
    if let Some(ratio) = overall.ert_ratio.map(|ratio| ratio.value) {
        if !ratio.is_normal() {
            let [own, other] = [overall.own, overall.baseline].map(|side| thousands(side.solved));
            let meaning = format!("runs reached the target, of {name} and of {baseline}.");
            return Some((format!("{own} and {other}"), meaning));
        }
        let (slower, faster) = if ratio < 1.0 { (baseline, name) } else { (name, baseline) };
        let meaning = format!(
            "as many evaluations go into one solution with {slower} as with {faster}, counting the \
             runs that fail. That cost is the expected running time, ERT."
        );
        return Some((format!("{}×", numbers::factor(ratio.max(1.0 / ratio))), meaning));
    }
    let ([Some(own)], [Some(other)]) =
        (&best.results[..], &comparison.baseline_setting()?.results[..])
    else {
        let [better, worse] = [Verdict::Better, Verdict::Worse].map(|verdict| best.count(verdict));
        let all = counted(overall.instances as u64, "instance");
        let meaning =
            format!("of the {all} show by themselves that {name} is better, and that it is worse.");
        return (better + worse > 0).then(|| (format!("{better} and {worse}"), meaning));
    };
    let mut sides = [(name, own.median_best), (baseline, other.median_best)];
    sides.rotate_left(usize::from(overall.a12 < 0.5));
    let digits = Digits::for_fitness(sides.map(|(_, median)| median));
    let [(ahead, own), (behind, other)] =
        sides.map(|(name, median)| (name, digits.fitness(median)));
    let measure = comparison.measure;
    let meaning = format!("is the median {measure} of {ahead}, against {other} for {behind}.");
    (own != other).then_some((own, meaning))
}

/// The headline, the sentence and the figures where there is no verdict.
fn without_rival(comparison: &Comparison) -> (String, String, Vec<KeyFigure>) {
    let [only] = &comparison.best_settings[..] else {
        let reason = findings(comparison).pop().unwrap_or_else(|| without_verdict(comparison));
        return ("No verdict yet".to_owned(), reason, Vec::new());
    };
    let name = &only.algorithm;
    let mut figures = Vec::new();
    if let Some((solved, runs)) = only.solved_of_all() {
        figures.push((out_of(solved, runs), "runs reached the target.".to_owned()));
    }
    if let [Some(result)] = &only.results[..] {
        figures.push(match result.success.filter(|success| success.solved > 0) {
            Some(success) => {
                let meaning = "evaluations go into one solution, counting the runs that fail. That \
                               is the expected running time, ERT.";
                (numbers::evaluations(success.ert.value), meaning.to_owned())
            }
            None => {
                let meaning = format!("is the median {} of its runs.", comparison.measure);
                (numbers::fitness(result.median_best), meaning)
            }
        });
    }
    if only.label.is_empty() {
        return (format!("How {name} did"), without_verdict(comparison), figures);
    }
    let flattery = if comparison.unconfirmed {
        "The runs that chose it also give these figures, which flatters it."
    } else {
        "These figures are from fresh seeds."
    };
    let settings = counted(only.chosen_from as u64, "setting");
    let lead = format!("It is the best of {settings}. {flattery} {}", without_verdict(comparison));
    (format!("{name} does best with {}", only.label), lead, figures)
}
