//! The numbers of a comparison. An exact p is a count of splits.

use archipel_study::Phase;

use super::{Study, runs, unsolved};
use crate::{Comparison, Contrast, Verdict};

#[track_caller]
fn assert_close(got: f64, wanted: f64) {
    assert!((got / wanted - 1.0).abs() < 1e-9, "{got} is not {wanted}");
}

fn contrast(comparison: &Comparison, algorithm: usize) -> Contrast {
    comparison.best_settings[algorithm].result(0).unwrap().contrast.unwrap()
}

fn two_arms() -> Study {
    Study::of_pairs(&[[&runs(&[35], 5), &runs(&[10, 20, 30, 40], 1)]])
}

#[test]
fn the_numbers_of_one_function_are_one_unit() {
    let (fast, slow) = (runs(&[10], 0), runs(&[40], 0));
    let study = Study::of_pairs(&[[&slow[..], &fast[..]]; 30]);
    let mut design = study.design();
    (0..).zip(&mut design.phases[0]).for_each(|(place, own)| own.function = Some(place / 5));
    let mut runs = study.runs.clone();
    runs.sort_by_key(|run| run.slot.algorithm);
    let ranking = crate::compare::compare(&design, &runs, &[], None).unwrap().ranking.unwrap();
    assert_eq!((ranking.instances, ranking.unit, ranking.p), (6, "function", 2.0 / 64.0));
}

#[test]
fn unsolved_runs_count_in_every_figure() {
    let comparison = two_arms().compare();
    let [a, b] = [0, 1].map(|index| comparison.best_settings[index].result(0).unwrap());
    assert_eq!((b.runs, b.success.unwrap().solved), (5, 4));
    assert_eq!((b.success.unwrap().ert.value, b.median_evaluations), (275.0, 30.0));
    assert_close(b.seconds.unwrap(), 0.022);
    assert_eq!((a.median_evaluations, a.median_best), (f64::INFINITY, 2.0));
    assert!(a.contrast.is_none() && b.leads && !a.leads);

    let contrast = contrast(&comparison, 1);
    assert_close(contrast.p_success.unwrap(), 37.0 / 462.0);
    assert_close(contrast.p_rank, 19.0 / 462.0);
    assert_close(contrast.ert_ratio.unwrap().value, 275.0 / 5035.0);
    assert_eq!((contrast.a12, contrast.verdict()), (0.85, Verdict::Better));
    let overall = comparison.best_settings[1].overall.unwrap();
    assert_eq!((overall.p, overall.ert_ratio), (contrast.p_holm, contrast.ert_ratio));
}

#[test]
fn another_baseline_turns_the_verdict() {
    let contrast = contrast(&two_arms().against(Some("b")).unwrap(), 0);
    assert_close(contrast.ert_ratio.unwrap().value, 5035.0 / 275.0);
    assert_eq!((contrast.a12, contrast.verdict()), (0.15, Verdict::Worse));
}

#[test]
fn a_few_solved_runs_leave_the_others_in_order_of_fitness() {
    let nearly = [runs(&[900, 950], 0), unsolved(&[1.0; 28])].concat();
    let contrast = contrast(&Study::of_pairs(&[[&unsolved(&[35.0; 30]), &nearly]]).compare(), 1);
    assert_eq!((contrast.a12, contrast.verdict()), (1.0, Verdict::Better));
    assert!(contrast.p_evaluations.unwrap() > 0.4);
}

#[test]
fn forty_instances_with_few_runs_give_a_verdict_that_none_gives_alone() {
    let (slow, quick) = (runs(&[500], 3), runs(&[100, 200, 600], 1));
    let comparison = Study::of_pairs(&[[&slow[..], &quick[..]]; 40]).compare();
    let best = &comparison.best_settings[1];
    assert_eq!(best.count(Verdict::NoEvidence), 40);
    let overall = best.overall.unwrap();
    assert_eq!((overall.verdict(), overall.a12), (Verdict::Better, 12.5 / 16.0));
    let ranking = comparison.ranking.unwrap();
    assert_eq!((ranking.mean_ranks, ranking.critical_difference), (vec![2.0, 1.0], None));
    assert_close(ranking.p, 0.5_f64.powi(39));
    assert!(comparison.warnings.is_empty() && best.leads);
}

#[test]
fn holm_runs_over_all_contrasts_and_the_overall_p_over_the_algorithms() {
    let mut study = Study::new(&["a", "b", "c"]);
    for instance in 0..2 {
        study.on(instance).add(0, "", &runs(&[], 3));
        study.add(1, "", &runs(&[1, 2, 3], 0)).add(2, "", &runs(&[], 3));
    }
    let comparison = study.compare();
    assert_close(contrast(&comparison, 1).p_holm, 4.0 * 2.0 / 20.0);
    assert_close(comparison.best_settings[1].overall.unwrap().p, 2.0 * 2.0 / 400.0);
    assert!(comparison.ranking.is_none());
}

#[test]
fn three_algorithms_on_six_instances_get_friedmans_test() {
    let mut study = Study::new(&["a", "b", "c"]);
    for instance in 0..6 {
        for (algorithm, time) in [30, 10, 20].into_iter().enumerate() {
            study.on(instance).add(algorithm, "", &runs(&[time], 0));
        }
    }
    let ranking = study.compare().ranking.unwrap();
    assert_eq!(ranking.mean_ranks, [3.0, 1.0, 2.0]);
    // One shuffle in 6⁵ agrees on every instance, so about one of the 9,999 does.
    assert!((1e-4..=7e-4).contains(&ranking.p), "{}", ranking.p);
    assert!((ranking.critical_difference.unwrap() - 1.3531).abs() < 1e-4);
}

#[test]
fn the_overall_ratio_keeps_unsolved_instances_and_leaves_out_those_without_a_target() {
    let (quick, never) = (runs(&[100; 6], 0), runs(&[], 6));
    let mut study = Study::of_pairs(&[[&quick, &quick], [&quick, &never]]);
    study.has_target = false;
    study.on(2).add(0, "", &never).add(1, "", &never);
    let overall = study.compare().best_settings[1].overall.unwrap();
    assert_close(overall.ert_ratio.unwrap().value, 11.0);
    assert_eq!(
        (overall.instances, overall.own.instances, overall.own.unsolved_instances),
        (3, 2, 1)
    );
}

#[test]
fn fitness_decides_where_nothing_solved() {
    for (has_target, p_of_target) in [(true, Some(1.0)), (false, None)] {
        for (maximise, median) in [(false, 22.0), (true, -22.0)] {
            let mut study = Study::new(&["a", "b"]);
            (study.design.maximise, study.has_target) = (maximise, has_target);
            study.add(0, "", &unsolved(&[20., 11., 17., 12.]));
            let comparison = study.add(1, "", &unsolved(&[19., 22., 16., 29., 24.])).compare();
            let contrast = contrast(&comparison, 1);
            assert_close(contrast.p_holm, 1.0 / 9.0);
            assert_eq!((contrast.p_fitness, contrast.a12), (contrast.p_holm, 0.15));
            assert_eq!((contrast.p_success, contrast.p_evaluations), (p_of_target, p_of_target));
            assert_eq!(contrast.ert_ratio, None);
            assert_eq!(comparison.best_settings[1].result(0).unwrap().median_best, median);
        }
    }
}

#[test]
fn the_verdict_comes_from_the_confirming_runs_of_the_chosen_setting() {
    let mut study = Study::new(&["a", "b"]);
    (study.design.confirm_replicates, study.chosen) = (Some(5), Some(vec![0, 1]));
    study.add(0, "", &runs(&[], 5));
    study.add(1, "rate=0.1", &runs(&[9], 4)).add(1, "rate=0.2", &runs(&[1, 2, 3, 4, 5], 0));
    study.phase = Phase::Confirm;
    let comparison =
        study.add(0, "", &runs(&[1, 2, 3, 4, 5], 0)).add(1, "rate=0.2", &runs(&[], 5)).compare();
    assert_eq!(
        (comparison.phase, &*comparison.best_settings[1].label),
        (Phase::Confirm, "rate=0.2")
    );
    assert_eq!(contrast(&comparison, 1).verdict(), Verdict::Worse);
    assert!(!comparison.unconfirmed && !comparison.unfinished && comparison.warnings.is_empty());
}

#[test]
fn an_axis_effect_is_how_often_its_best_value_beats_its_worst() {
    let mut study = Study::new(&["a"]);
    study.add(0, "rate=0.2", &runs(&[10, 40], 0)).add(0, "rate=0.1", &runs(&[30], 1));
    study.on(1).add(0, "rate=0.1", &unsolved(&[5., 6.])).add(0, "rate=0.2", &unsolved(&[4., 5.]));
    let [axis] = &study.compare().grids[0].axes[..] else { panic!("not one axis") };
    assert_eq!(axis.values, [("0.1".into(), 11.0 / 32.0), ("0.2".into(), 21.0 / 32.0)]);
    assert_eq!((axis.best, axis.worst, axis.chosen), (1, 0, Some(1)));
    assert_eq!(axis.effect, (3.0 / 4.0 + 3.5 / 4.0) / 2.0);
}

#[test]
fn a_race_misses_no_dropped_setting_and_weighs_axes_by_the_runs_that_all_had() {
    let mut study = Study::new(&["a"]);
    (study.design.is_race, study.chosen) = (true, Some(vec![0]));
    study.add(0, "rate=0.1", &runs(&[1, 70, 71, 72, 73, 74, 75, 76, 77], 0));
    let comparison = study.add(0, "rate=0.2", &runs(&[50], 0)).compare();
    assert_eq!(
        (comparison.best_settings[0].chosen_from, comparison.grids[0].axes[0].effect),
        (2, 1.0)
    );
    assert_eq!(comparison.grids[0].axes[0].best, 0);
    assert!(comparison.warnings.is_empty() && !comparison.unfinished);
}
