//! The numbers of a comparison. The p-values are SciPy's.

use super::super::{Comparison, Contrast, Estimate, Phase, Verdict};
use super::{Folder, Run, runs};

#[track_caller]
fn assert_close(got: f64, wanted: f64) {
    assert!((got / wanted - 1.0).abs() < 1e-9, "{got} is not {wanted}");
}

fn contrast(comparison: &Comparison, algorithm: usize) -> Contrast {
    comparison.best_settings[algorithm].outcomes[0].contrast.unwrap()
}

fn unsolved(solved: &'static str, bests: &[f64]) -> Vec<Run> {
    bests.iter().map(|&best| (solved, best, 1000)).collect()
}

fn two_arms() -> Folder {
    let mut folder = Folder::new(&["standard", "ring"]);
    folder.add("standard", "", &runs(&[35], 5)).add("ring", "", &runs(&[10, 20, 30, 40], 1));
    folder
}

#[test]
fn unsolved_runs_count_in_every_figure() {
    let comparison = two_arms().compare();
    let [standard, ring] = [0, 1].map(|index| &comparison.best_settings[index].outcomes[0]);
    assert_eq!((ring.runs, ring.success.unwrap().solved), (5, 4));
    assert_eq!((ring.success.unwrap().ert.value, ring.median_evaluations), (275.0, 30.0));
    assert_close(ring.seconds.unwrap(), 0.022);
    assert_eq!((standard.median_evaluations, standard.median_best), (f64::INFINITY, 2.0));
    assert!(standard.contrast.is_none());

    let contrast = contrast(&comparison, 1);
    assert_close(contrast.p_success.unwrap(), 37.0 / 462.0);
    assert_close(contrast.p_evaluations.unwrap(), 0.04648411860631686);
    assert_close(contrast.ert_ratio.unwrap().value, 275.0 / 5035.0);
    assert_eq!((contrast.a12, contrast.verdict()), (0.85, Verdict::Better));
    assert_eq!(comparison.best_settings[1].mean_ert_ratio, contrast.ert_ratio);
}

#[test]
fn another_baseline_turns_the_verdict() {
    let contrast = contrast(&two_arms().against(Some("ring")).unwrap(), 0);
    assert_close(contrast.ert_ratio.unwrap().value, 5035.0 / 275.0);
    assert_eq!((contrast.a12, contrast.verdict()), (0.15, Verdict::Worse));
}

#[test]
fn holm_runs_over_all_instances_and_the_mean_ratio_over_those_solved() {
    let mut folder = two_arms();
    folder.instance = "hard";
    folder.add("standard", "", &runs(&[], 5)).add("ring", "", &runs(&[], 5));
    let comparison = folder.compare();
    let easy = contrast(&comparison, 1);
    assert_close(easy.p_holm, 2.0 * 0.04648411860631686);
    assert_eq!(easy.verdict(), Verdict::NoEvidence);
    assert_eq!(comparison.best_settings[1].mean_ert_ratio, easy.ert_ratio);
    assert_eq!(comparison.instances, ["easy", "hard"]);
}

#[test]
fn fitness_decides_where_nothing_solved() {
    for (solved, p_of_target) in [("false", Some(1.0)), ("", None)] {
        for (maximise, a12) in [(false, 0.15), (true, 0.85)] {
            let mut folder = Folder::new(&["a", "b"]);
            folder.design.maximise = maximise;
            folder.add("a", "", &unsolved(solved, &[20., 11., 17., 12.]));
            folder.add("b", "", &unsolved(solved, &[19., 22., 16., 29., 24.]));
            let comparison = folder.compare();
            let contrast = contrast(&comparison, 1);
            assert_close(contrast.p_holm, 0.11134688653314041);
            assert_eq!((contrast.p_fitness, contrast.a12), (contrast.p_holm, a12));
            assert_eq!((contrast.p_success, contrast.p_evaluations), (p_of_target, p_of_target));
            assert_eq!(contrast.ert_ratio, None);
            assert_eq!(comparison.best_settings[1].outcomes[0].median_best, 22.0);
        }
    }
}

#[test]
fn a_side_that_never_solved_gives_no_interval() {
    let mut folder = Folder::new(&["a", "b"]);
    folder.add("a", "", &runs(&[5, 6], 3)).add("b", "", &runs(&[], 5));
    let comparison = folder.compare();
    let wanted = Estimate { value: f64::INFINITY, interval: None };
    assert_eq!(contrast(&comparison, 1).ert_ratio, Some(wanted));
    assert_eq!(comparison.best_settings[1].mean_ert_ratio, None);
}

#[test]
fn the_verdict_and_the_curve_come_from_the_confirming_runs() {
    let mut folder = Folder::new(&["a", "b"]);
    folder.design.confirm_replicates = Some(5);
    folder.add("a", "", &runs(&[], 5));
    folder.add("b", "0.1", &runs(&[9], 4)).add("b", "0.2", &runs(&[1, 2, 3, 4, 5], 0));
    folder.phase = "confirm";
    folder.add("a", "", &runs(&[1, 2, 3, 4, 5], 0)).add("b", "0.2", &runs(&[], 5));
    folder.write(
        "curves.csv",
        "phase,algorithm,setting,instance,evaluations,median\nsearch,b,s0.2,easy,1,9\n\
         confirm,a,s,easy,1,8\nconfirm,b,s0.2,easy,1,7\nconfirm,b,s0.2,easy,1000,2\n",
    );
    let comparison = folder.compare();
    let best = &comparison.best_settings[1];
    assert_eq!((comparison.phase, best.label.as_str()), (Phase::Confirm, "mutation.rate=0.2"));
    assert_eq!(contrast(&comparison, 1).verdict(), Verdict::Worse);
    assert_eq!(best.outcomes[0].curve, [(1, 7.0), (1000, 2.0)]);
    assert!(!comparison.unconfirmed && !comparison.unfinished && comparison.warnings.is_empty());
}

#[test]
fn an_axis_effect_is_how_often_its_best_value_beats_its_worst() {
    let mut folder = Folder::new(&["a"]);
    folder.add("a", "0.1", &runs(&[30], 1)).add("a", "0.2", &runs(&[10, 40], 0));
    folder.instance = "hard";
    folder.add("a", "0.1", &unsolved("false", &[5., 6.]));
    folder.add("a", "0.2", &unsolved("false", &[4., 5.]));
    let [axis] = &folder.compare().axes[..] else { panic!("not one axis") };
    assert_eq!(axis.values, ["0.2", "0.1"]);
    assert_eq!(axis.effect, (3.0 / 4.0 + 3.5 / 4.0) / 2.0);
}
