//! The values of an axis as rivals.

use super::{Study, assert_warns, unsolved};
use crate::document::findings;
use crate::judge::by_axis;
use crate::{Comparison, Verdict};

/// One algorithm with these settings, whose twelve runs cost a little more than the number given.
fn by(axis: &str, settings: &[(&str, f64)]) -> Comparison {
    let mut study = Study::new(&["a"]);
    study.has_target = false;
    for (label, cost) in settings {
        study.add(
            0,
            label,
            &unsolved(&Vec::from_iter((0..12).map(|run| cost + f64::from(run) / 100.0))),
        );
    }
    let names = study.algorithms[0].settings.iter().flat_map(|own| own.parameters.keys().cloned());
    study.algorithms[0].axes = names.collect();
    by_axis(&study.design(), &study.runs, axis, None).unwrap()
}

#[test]
fn settings_are_paired_by_the_other_axes() {
    let grid = [("x=1 y=1", 10.0), ("x=2 y=1", 9.0), ("x=1 y=2", 900.0), ("x=2 y=2", 899.0)];
    assert_eq!(
        findings(&by("x", &grid)),
        ["x = 2 is better than x = 1, with the other axes alike (p < 0.001, A12 1.00): where two \
          runs are compared, its own was the better in fitness 100% of the time."]
    );
}

#[test]
fn a_setting_with_no_partner_cannot_tilt_the_test() {
    let comparison = by("x", &[("x=1 y=1", 5.0), ("x=2 y=1", 5.0), ("x=2 y=2", 0.0)]);
    assert_eq!(comparison.best_settings[1].overall.unwrap().verdict(), Verdict::NoEvidence);
    assert_warns(&comparison.warnings, &["leaves out 1 setting"]);
}

#[test]
fn an_axis_of_one_value_alone_is_averaged_and_a_zipped_one_is_named() {
    let own_axis = by("x", &[("x=1", 5.0), ("x=2 y=1", 3.0), ("x=2 y=2", 4.0)]);
    assert_eq!(own_axis.best_settings[1].overall.unwrap().verdict(), Verdict::Better);
    assert_warns(&own_axis.warnings, &[]);
    assert_warns(&by("x", &[("x=1 y=1", 5.0), ("x=2 y=2", 3.0)]).warnings, &["also differ in `y`"]);
}
