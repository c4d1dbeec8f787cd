//! The tables of a comparison, as plain cells that each format sets in its own way.

use crate::{BestSetting, Comparison, Outcome, Phase, Verdict};

use super::numbers::{self, NO_VALUE, thousands};

/// A titled table, whose first row is its header.
pub(super) struct Table {
    pub title: String,
    pub rows: Vec<Vec<String>>,
}

/// A column's heading, and how to fill its cell for one row.
type Column<'a, Row> = (&'a str, &'a dyn Fn(Row) -> Option<String>);

/// One algorithm on one instance.
type Entry<'a> = (&'a BestSetting, &'a Outcome);

impl Table {
    /// Leaves out the columns with no value in any row. With no rows there is no table.
    fn new<Row: Copy>(title: String, rows: &[Row], columns: &[Column<Row>]) -> Option<Self> {
        let mut cells = vec![Vec::new(); rows.len() + 1];
        for (heading, cell) in columns {
            let column: Vec<Option<String>> = rows.iter().map(|&row| cell(row)).collect();
            if column.iter().any(Option::is_some) {
                cells[0].push((*heading).to_owned());
                for (row, cell) in cells[1..].iter_mut().zip(column) {
                    row.push(cell.unwrap_or_else(|| NO_VALUE.to_owned()));
                }
            }
        }
        (!rows.is_empty()).then_some(Self { title, rows: cells })
    }
}

/// Every table with every instance, for the formats that go into a document.
pub(super) fn in_full(comparison: &Comparison) -> impl Iterator<Item = Table> {
    [settings(comparison), axes(comparison), results(comparison), tests(comparison)]
        .into_iter()
        .flatten()
}

/// The best setting of each algorithm that has a grid.
pub(super) fn settings(comparison: &Comparison) -> Option<Table> {
    let rows: Vec<_> =
        comparison.best_settings.iter().filter(|best| !best.label.is_empty()).collect();
    let columns: [Column<&BestSetting>; _] = [
        ("algorithm", &|best| Some(best.algorithm.clone())),
        ("best of", &|best| Some(thousands(best.chosen_from as u64))),
        ("setting", &|best| Some(best.label.clone())),
    ];
    Table::new("Best settings".to_owned(), &rows, &columns)
}

/// How much each axis mattered.
pub(super) fn axes(comparison: &Comparison) -> Option<Table> {
    let title = "What mattered: how often a run with the best value beat one with the worst";
    Table::new(
        title.to_owned(),
        &comparison.axes.iter().collect::<Vec<_>>(),
        &[
            ("algorithm", &|effect| Some(effect.algorithm.clone())),
            ("axis", &|effect| Some(effect.axis.clone())),
            ("best", &|effect| effect.values.first().cloned()),
            ("worst", &|effect| effect.values.last().cloned()),
            ("wins", &|effect| Some(format!("{:.0}%", 100.0 * effect.effect))),
        ],
    )
}

/// How each algorithm did on each instance.
pub(super) fn results(comparison: &Comparison) -> Option<Table> {
    let seconds = |outcome: &Outcome| outcome.seconds.filter(|_| comparison.unequal_costs);
    Table::new(
        results_title(comparison),
        &entries(comparison),
        &[
            ("instance", &|(_, outcome)| instance(comparison, outcome)),
            ("algorithm", &|(best, _)| Some(best.algorithm.clone())),
            ("runs", &|(_, outcome)| outcome.success.is_none().then(|| thousands(outcome.runs))),
            ("solved", &|(_, outcome)| Some(share(outcome.success?.solved, outcome.runs))),
            ("median evals", &|(_, outcome)| {
                let median = outcome.median_evaluations;
                median.is_finite().then(|| numbers::evaluations(median))
            }),
            ("median best", &|(_, outcome)| Some(numbers::fitness(outcome.median_best))),
            ("expected evals (95%)", &|(_, outcome)| {
                Some(numbers::estimate(outcome.success?.ert, numbers::evaluations))
            }),
            ("s/run", &|(_, outcome)| Some(numbers::significant(seconds(outcome)?, 2))),
        ],
    )
}

/// Each algorithm against the baseline, on each instance.
pub(super) fn tests(comparison: &Comparison) -> Option<Table> {
    let mut rows = entries(comparison);
    rows.retain(|(_, outcome)| outcome.contrast.is_some());
    Table::new(
        format!("Against {}", comparison.baseline),
        &rows,
        &[
            ("instance", &|(_, outcome)| instance(comparison, outcome)),
            ("algorithm", &|(best, _)| Some(best.algorithm.clone())),
            ("ERT ratio (95%)", &|(_, outcome)| {
                Some(numbers::estimate(outcome.contrast?.ert_ratio?, numbers::factor))
            }),
            ("A12", &|(_, outcome)| Some(format!("{:.2}", outcome.contrast?.a12))),
            ("p (Holm)", &|(_, outcome)| Some(numbers::p_value(outcome.contrast?.p_holm))),
            ("verdict", &|(_, outcome)| Some(outcome.contrast?.verdict().name().to_owned())),
        ],
    )
}

/// One row for each algorithm, however many instances there are.
pub(super) fn overview(comparison: &Comparison) -> Option<Table> {
    let total = |best: &BestSetting, count: fn(u64, u64) -> (u64, u64)| {
        let each =
            best.outcomes.iter().filter_map(|own| Some(count(own.success?.solved, own.runs)));
        each.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(part, whole)| share(part, whole))
    };
    let verdicts = |best: &BestSetting, verdict| {
        let judged = best.outcomes.iter().any(|outcome| outcome.contrast.is_some());
        judged.then(|| count_verdicts(best, verdict).to_string())
    };
    let seconds = |best: &BestSetting| {
        let each = best.outcomes.iter().map(|outcome| outcome.seconds);
        let sum = each.sum::<Option<f64>>().filter(|_| comparison.unequal_costs)?;
        Some(numbers::significant(sum / best.outcomes.len() as f64, 2))
    };
    Table::new(
        results_title(comparison),
        &comparison.best_settings.iter().collect::<Vec<_>>(),
        &[
            ("algorithm", &|best| Some(best.algorithm.clone())),
            ("runs solved", &|best| total(best, |solved, runs| (solved, runs))),
            ("instances solved", &|best| total(best, |solved, _| (solved.min(1), 1))),
            ("s/run", &seconds),
            ("better", &|best| verdicts(best, Verdict::Better)),
            ("worse", &|best| verdicts(best, Verdict::Worse)),
            ("no evidence", &|best| verdicts(best, Verdict::NoEvidence)),
        ],
    )
}

/// On how many instances an algorithm has this verdict.
pub(super) fn count_verdicts(best: &BestSetting, verdict: Verdict) -> usize {
    let contrasts = best.outcomes.iter().filter_map(|outcome| outcome.contrast);
    contrasts.filter(|contrast| contrast.verdict() == verdict).count()
}

fn results_title(comparison: &Comparison) -> String {
    let place = match &comparison.instances[..] {
        [only] => only.clone(),
        all => format!("{} instances", all.len()),
    };
    match comparison.phase {
        Phase::Search => format!("Results on {place}"),
        Phase::Confirm => format!("Results on {place}, run again on fresh seeds"),
    }
}

/// Instance by instance, so that rivals stand together.
fn entries(comparison: &Comparison) -> Vec<Entry<'_>> {
    let each = comparison.instances.iter().flat_map(|instance| {
        comparison.best_settings.iter().filter_map(|best| Some((best, best.outcome(instance)?)))
    });
    each.collect()
}

/// A lone instance is named in the title instead.
fn instance(comparison: &Comparison, outcome: &Outcome) -> Option<String> {
    (comparison.instances.len() > 1).then(|| outcome.instance.clone())
}

fn share(part: u64, whole: u64) -> String {
    format!("{}/{}", thousands(part), thousands(whole))
}
