//! Each fairness warning, where it is due and where it is not.

use super::super::{Design, SettingFacts, fairness_warnings};
use super::{Folder, assert_warns, design, runs};

/// A setting with parameters written as in a label, which runs for 100 generations.
fn setting(algorithm: &str, parameters: &str) -> SettingFacts {
    let pairs = parameters.split(' ').filter_map(|pair| pair.split_once('='));
    SettingFacts {
        algorithm: algorithm.to_owned(),
        parameters: pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        evaluations_per_generation: 100.0,
        generations: 100.0,
        seconds_per_evaluation: Some(1e-6),
    }
}

fn plan(first: &str, second: &str) -> Vec<String> {
    fairness_warnings(&design(&["a", "b"]), &[setting("a", first), setting("b", second)])
}

#[test]
fn a_generation_limit_gives_unequal_budgets_unless_evaluations_end_first() {
    let mut design = Design { generation_limit: Some(100), ..design(&["a", "b"]) };
    let large =
        SettingFacts { evaluations_per_generation: 250.0, ..setting("b", "population=250") };
    let settings = [setting("a", "population=100"), large];
    let wanted = "a gets about 10100 evaluations, and one of b about 25250";
    assert_warns(&fairness_warnings(&design, &settings), &[wanted]);
    design.evaluation_limit = Some(10_000);
    assert_warns(&fairness_warnings(&design, &settings), &[]);
}

#[test]
fn elites_are_totalled_over_islands() {
    let islands = |rest: &str| format!("population=100 islands=4 {rest}");
    let tenth = "population=100 elites=0.1";
    assert_warns(&plan(tenth, &islands("elites=0.1")), &[]);
    assert_warns(&plan(tenth, "population=250 elites=0.1"), &[]);
    assert_warns(&plan(tenth, &islands("elites= replacement.kind=plus")), &[]);
    let floored = plan("population=100 elites=0.02", &islands("elites=0.02"));
    assert_warns(&floored, &["a keeps 2 of 100 members, and b 4 of 100"]);
    let counted = plan("population=100 elites=2", &islands("elites=2"));
    assert_warns(&counted, &["b 8 of 100", "the 4 islands of b keep 8 in all"]);
    let unlike = plan(tenth, &islands("elites=0.1 island.0.elites=9 island.1.mutation.rate=1"));
    assert_warns(&unlike, &["b 22 of 100"]);
}

#[test]
fn migration_must_come_before_the_last_generation() {
    assert_warns(&plan("", "islands=4 migration.interval=99"), &[]);
    assert_warns(
        &plan("", "islands=4 migration.interval=100"),
        &["never happens before the stop in b"],
    );
    assert_warns(&plan("", "islands=4 migration.interval=100 migration.topology=none"), &[]);
}

#[test]
fn dear_evaluations_are_believed_only_of_runs_long_enough_to_time() {
    let dear = SettingFacts { seconds_per_evaluation: Some(1e-5), ..setting("b", "") };
    let brief = SettingFacts { generations: 1.0, ..dear.clone() };
    let against = |other| fairness_warnings(&design(&["a", "b"]), &[setting("a", ""), other]);
    assert_warns(&against(dear), &["10 times as long in b as in a"]);
    assert_warns(&against(brief), &[]);
}

#[test]
fn only_a_grid_with_a_rival_needs_confirming() {
    let mut design = design(&["a", "b"]);
    design.axes[0].1.push("islands".to_owned());
    assert_warns(&fairness_warnings(&design, &[]), &["Add [confirm]"]);
    let confirmed = Design { confirm_replicates: Some(30), ..design.clone() };
    assert_warns(&fairness_warnings(&confirmed, &[]), &[]);
    design.axes.pop();
    assert_warns(&fairness_warnings(&design, &[]), &[]);
}

#[test]
fn more_contrasts_need_more_replicates() {
    let warnings = |replicates, judged_instances| {
        let confirm_replicates = Some(replicates);
        fairness_warnings(
            &Design { confirm_replicates, judged_instances, ..design(&["a", "b"]) },
            &[],
        )
    };
    assert_warns(&warnings(3, 1), &["it takes 4;"]);
    assert_warns(&warnings(4, 1), &[]);
    assert_warns(&warnings(7, 100), &["it takes 8;"]);
}

#[test]
fn measured_facts_give_the_same_warnings() {
    let mut folder = Folder::new(&["a", "b"]);
    folder.design.generation_limit = Some(50);
    folder.add("a", "", &runs(&[], 3));
    (folder.shape, folder.seconds_per_evaluation) = ("40,4,60", 1e-3);
    let comparison = folder.add("b", "", &[("false", 1.0, 2040), ("true", 0.0, 77)]).compare();
    assert!(comparison.unequal_costs);
    assert_warns(
        &comparison.warnings,
        &[
            "about 1000 evaluations, and one of b about 2040",
            "interval is 60, but runs end by generation 50",
            "10 times as long in b",
            "too few replicates",
        ],
    );
}

#[test]
fn a_best_value_at_an_edge_is_noted_unless_nothing_lies_beyond() {
    let warnings = |best_first: &[&str]| {
        let mut folder = Folder::new(&["a"]);
        for (rate, evaluations) in best_first.iter().zip(1..) {
            folder.add("a", rate, &runs(&[evaluations], 0));
        }
        folder.compare().warnings
    };
    assert_warns(&warnings(&["0.4", "0.2", "0.1"]), &["0.4, is the highest tried"]);
    assert_warns(&warnings(&["0.1", "0.2", "0.4"]), &["0.1, is the lowest tried"]);
    assert_warns(&warnings(&["0.2", "0.1", "0.4"]), &[]);
    assert_warns(&warnings(&["1", "0.5", "0"]), &[]);
    assert_warns(&warnings(&["0", "0.5", "1"]), &[]);
    assert_warns(&warnings(&["0.1", "0.2"]), &[]);
    assert_warns(&warnings(&["low", "middle", "high"]), &[]);
}
