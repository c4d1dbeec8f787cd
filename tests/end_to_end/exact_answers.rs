//! Mean run times against the values that theory gives.

use crate::bench::{Bench, number};

fn assert_mean_generations(kind: &str, islands: usize, mean: f64, deviation: f64) {
    const RUNS: f64 = 600.0;
    let study = format!(
        "replicates = {RUNS}\n[problem]\nkind = '{kind}'\nsize = 50\n[stop]\nevaluations = 1e7\n[log]\nhistory = 'none'\n\
         [algorithm.a]\npopulation = {islands}\nislands = {islands}\nelites = 0\ncrossover = 'none'\n\
         mutation.rate = 0.02\nreplacement = 'plus'\n\
         migration = {{ topology = 'complete', interval = 1, count = 1, replace = 'if_better' }}"
    );
    let bench = Bench::new();
    let runs = bench.table(&bench.run(&study, ""), "runs");
    let measured = runs.iter().map(|run| number(run, "generations")).sum::<f64>() / RUNS;
    assert!((measured - mean).abs() < 4.0 * deviation / RUNS.sqrt(), "{measured} against {mean}");
}

#[test]
fn one_plus_one_on_onemax_and_leading_ones() {
    assert_mean_generations("onemax", 1, 443.189, 165.54);
    // Böttcher, Doerr and Neumann's formula.
    assert_mean_generations("leading_ones", 1, 2138.817, 543.39);
}

#[test]
fn complete_islands_of_one_plus_one_on_onemax() {
    assert_mean_generations("onemax", 4, 115.677, 41.41);
    assert_mean_generations("onemax", 8, 62.148, 20.74);
}

#[test]
fn random_search_on_eight_queens_has_its_expected_time_though_most_runs_are_cut_off() {
    let study = "replicates = 4000\n[problem]\nkind = 'queens'\nsize = 8\n[stop]\nevaluations = 100\n[log]\nhistory = 'none'";
    let bench = Bench::new();
    let summary = &bench.table(&bench.run(study, ""), "summary")[0];
    let (exact, solved) = (40320.0 / 92.0, number(summary, "solved"));
    assert!(
        solved < 1000.0 && (number(summary, "ert") - exact).abs() < 4.0 * exact / solved.sqrt()
    );
    assert!((number(summary, "ert_low")..number(summary, "ert_high")).contains(&exact));
}
