//! Every contrast as a row of CSV, in full precision.

use crate::Comparison;

const HEADER: [&str; 25] = [
    "algorithm",
    "setting",
    "baseline",
    "baseline_setting",
    "instance",
    "phase",
    "p_success",
    "p_evaluations",
    "p_fitness",
    "a12",
    "ert_ratio",
    "ert_ratio_low",
    "ert_ratio_high",
    "p_holm",
    "verdict",
    "label",
    "runs",
    "solved",
    "ert",
    "median_best",
    "baseline_label",
    "baseline_runs",
    "baseline_solved",
    "baseline_ert",
    "baseline_median_best",
];

/// The header, and a row for each other algorithm and each instance.
pub(super) fn contrasts(comparison: &Comparison) -> String {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(HEADER.map(str::to_owned).to_vec()).chain(rows(comparison)) {
        writer.write_record(row).expect("every row has the header's length");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every cell is text")
}

fn rows(comparison: &Comparison) -> impl Iterator<Item = Vec<String>> {
    let entries = comparison
        .best_settings
        .iter()
        .flat_map(|best| best.outcomes.iter().map(move |outcome| (best, outcome)));
    entries.filter_map(|(best, own)| {
        let (contrast, baseline) = (own.contrast?, comparison.baseline_setting()?);
        let interval = contrast.ert_ratio.and_then(|ratio| ratio.interval);
        let mut row = vec![
            best.algorithm.clone(),
            best.setting.clone(),
            baseline.algorithm.clone(),
            baseline.setting.clone(),
            own.instance.clone(),
            comparison.phase.name().to_owned(),
            number(contrast.p_success),
            number(contrast.p_evaluations),
            number(contrast.p_fitness),
            number(contrast.a12),
            number(contrast.ert_ratio.map(|ratio| ratio.value)),
            number(interval.map(|interval| interval.low)),
            number(interval.map(|interval| interval.high)),
            number(contrast.p_holm),
            contrast.verdict().name().to_owned(),
        ];
        for (side, outcome) in [(best, own), (baseline, baseline.outcome(&own.instance)?)] {
            row.extend([
                side.label.clone(),
                outcome.runs.to_string(),
                outcome.success.map(|success| success.solved.to_string()).unwrap_or_default(),
                number(outcome.success.map(|success| success.ert.value)),
                number(outcome.median_best),
            ]);
        }
        Some(row)
    })
}

/// The shortest text that reads back exactly. `Debug` spares a tiny p its hundred zeros.
fn number(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| format!("{value:?}")).unwrap_or_default()
}
