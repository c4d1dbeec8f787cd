//! Each warning, where it is due and where it is not.

use archipel_study::Setting;

use super::{Study, assert_warns, runs, setting, unsolved};
use crate::{SettingFacts, fairness_warnings};

/// The facts of a setting that runs for 100 generations.
fn facts<'a>(algorithm: &'a str, setting: &'a Setting) -> SettingFacts<'a> {
    SettingFacts {
        algorithm,
        configuration: &setting.configurations()[0],
        genes: 9,
        evaluations_per_generation: 100.0,
        generations: 100.0,
        seconds_per_evaluation: Some(1e-6),
    }
}

/// Two algorithms with one setting each, on so many instances.
fn planned(instances: usize) -> Study {
    Study::of_pairs(&vec![[&[][..]; 2]; instances])
}

fn plan(first: &str, second: &str) -> Vec<String> {
    let (first, second) = (setting(first), setting(second));
    fairness_warnings(&planned(1).design(), &[facts("a", &first), facts("b", &second)])
}

#[test]
fn a_generation_limit_gives_unequal_budgets_unless_evaluations_end_first() {
    let mut study = planned(1);
    study.design.generation_limit = Some(100);
    let (small, large) = (setting("population=100"), setting("population=250"));
    let settings = [
        facts("a", &small),
        SettingFacts { evaluations_per_generation: 250.0, ..facts("b", &large) },
    ];
    let wanted = "a gets about 10100 evaluations, and one of b about 25250";
    assert_warns(&fairness_warnings(&study.design(), &settings), &[wanted]);
    study.design.evaluation_limit = Some(10_000);
    assert_warns(&fairness_warnings(&study.design(), &settings), &[]);
}

#[test]
fn elites_are_totalled_over_islands() {
    let islands = |rest: &str| format!("population=100 islands=4 {rest}");
    let tenth = "population=100 elites=0.1";
    assert_warns(&plan(tenth, &islands("elites=0.1")), &[]);
    assert_warns(&plan(tenth, "population=250 elites=0.1"), &[]);
    assert_warns(&plan(tenth, &islands("replacement.kind='plus'")), &[]);
    let floored = plan("population=100 elites=0.02", &islands("elites=0.02"));
    assert_warns(&floored, &["a keeps 2 of 100 members, and b 4 of 100"]);
    let counted = plan("population=100 elites=2", &islands("elites=2"));
    assert_warns(&counted, &["b 8 of 100", "the 4 islands of b keep 8 in all"]);
    let unlike = plan(tenth, &islands("elites=0.1 island.overrides=2 island.0.elites=9"));
    assert_warns(&unlike, &["b 22 of 100"]);
}

#[test]
fn an_island_with_no_override_keeps_the_shared_elites() {
    let unlike = "islands=2 elites=1 island.overrides=2 island.0.elites=20";
    assert_warns(&plan("elites=21", unlike), &[]);
    assert_warns(&plan("elites=40", unlike), &["and b 21 of"]);
}

#[test]
fn migration_must_come_before_the_last_generation() {
    assert_warns(&plan("", "islands=4 migration.interval=99"), &[]);
    assert_warns(
        &plan("", "islands=4 migration.interval=100"),
        &["never happens before the stop in b"],
    );
    assert_warns(&plan("", "islands=4 migration.interval=100 migration.topology='none'"), &[]);
}

#[test]
fn dear_evaluations_are_believed_only_of_runs_long_enough_to_time() {
    let (study, plain) = (planned(1), setting("population=10"));
    let dear = SettingFacts { seconds_per_evaluation: Some(1e-5), ..facts("b", &plain) };
    let brief = SettingFacts { generations: 1.0, ..dear.clone() };
    let against = |other| fairness_warnings(&study.design(), &[facts("a", &plain), other]);
    assert_warns(&against(dear), &["10 times as long in b as in a"]);
    assert_warns(&against(brief), &[]);
}

#[test]
fn only_a_grid_with_a_rival_needs_confirming() {
    let mut study = planned(1);
    study.add(0, "islands=2", &[]);
    assert_warns(&fairness_warnings(&study.design(), &[]), &["Add [confirm]"]);
    study.design.confirm_replicates = Some(30);
    assert_warns(&fairness_warnings(&study.design(), &[]), &[]);
    study.design.confirm_replicates = None;
    study.algorithms.pop();
    assert_warns(&fairness_warnings(&study.design(), &[]), &[]);
}

#[test]
fn more_instances_need_fewer_replicates() {
    let warnings = |replicates, instances| {
        let mut study = planned(instances);
        study.design.confirm_replicates = Some(replicates);
        fairness_warnings(&study.design(), &[])
    };
    assert_warns(&warnings(3, 1), &["it takes 4;"]);
    assert_warns(&warnings(4, 1), &[]);
    assert_warns(&warnings(1, 5), &["it takes 2;"]);
    assert_warns(&warnings(1, 6), &[]);
}

#[test]
fn measured_facts_give_the_same_warnings() {
    let mut study = Study::new(&["a", "b"]);
    study.design.generation_limit = Some(50);
    study.add(0, "population=10", &runs(&[], 3));
    study.seconds_per_evaluation = 1e-3;
    let mut longer = runs(&[77], 1);
    longer[1].evaluations = 2040;
    let comparison =
        study.add(1, "population=40 islands=4 migration.interval=60", &longer).compare();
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
fn a_choice_on_a_few_successes_or_a_near_tie_is_doubted() {
    let warnings = |best: &[_], other: &[_]| {
        Study::new(&["a"]).add(0, "rate=0.1", other).add(0, "rate=0.2", best).compare().warnings
    };
    assert_warns(&warnings(&runs(&[5, 6], 28), &runs(&[], 30)), &["chosen on only 2 solved runs"]);
    let (best, close) = (unsolved(&[1., 5., 5., 7.]), unsolved(&[1., 5., 5., 8.]));
    assert_warns(&warnings(&best, &close), &["nearly ties with rate=0.1, whose runs it beats 53%"]);
    assert_warns(&warnings(&best, &unsolved(&[6., 6., 8., 9.])), &[]);
    let (steady, quick) = (runs(&[900; 10], 0), runs(&[10; 7], 3));
    assert_warns(&warnings(&steady, &quick), &["its runs beat those of rate=0.1 only 30%"]);
}

#[test]
fn a_best_value_at_an_edge_is_noted_unless_nothing_lies_beyond() {
    let warnings = |best_first: &[&str]| {
        let mut study = Study::new(&["a"]);
        for (rate, evaluations) in best_first.iter().zip(1..) {
            study.add(0, &format!("mutation.rate={rate}"), &runs(&[evaluations; 5], 0));
        }
        study.compare().warnings
    };
    assert_warns(&warnings(&["0.4", "0.2", "0.1"]), &["0.4, is the highest tried"]);
    assert_warns(&warnings(&["0.1", "0.2", "0.4"]), &["0.1, is the lowest tried"]);
    assert_warns(&warnings(&["0.2", "0.1", "0.4"]), &[]);
    assert_warns(&warnings(&["1", "0.5", "0"]), &[]);
    assert_warns(&warnings(&["0", "0.5", "1"]), &[]);
    assert_warns(&warnings(&["0.1", "0.2"]), &[]);
    assert_warns(&warnings(&["'low'", "'middle'", "'high'"]), &[]);
}
