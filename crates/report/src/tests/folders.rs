//! Folders that are unfinished, empty or damaged.

use super::super::{Phase, compare};
use super::{Folder, assert_warns, runs};

#[test]
fn no_setting_wins_by_missing_runs() {
    let mut folder = Folder::new(&["a"]);
    folder.add("a", "0.1", &runs(&[1, 2, 3, 4], 0));
    folder.add("a", "0.2", &runs(&[7, 8], 2)).add("a", "0.3", &runs(&[1, 2, 3, 4], 0));
    folder.instance = "hard";
    folder.add("a", "0.2", &runs(&[], 4)).add("a", "0.3", &runs(&[1], 0));
    folder.design.planned_runs = 24;
    let comparison = folder.compare();
    assert_eq!(comparison.best_settings[0].label, "mutation.rate=0.2");
    assert!(comparison.unfinished);
    assert_warns(&comparison.warnings, &["17 of the study's 24 runs", "2 of the 3 settings"]);
}

#[test]
fn confirming_runs_of_one_side_alone_are_not_used() {
    let mut folder = Folder::new(&["a", "b"]);
    folder.design.confirm_replicates = Some(5);
    folder.add("a", "0.1", &runs(&[], 5)).add("b", "", &runs(&[], 5));
    folder.phase = "confirm";
    let comparison = folder.add("a", "0.1", &runs(&[1], 0)).compare();
    assert_eq!(
        (comparison.phase, comparison.best_settings[0].outcomes[0].runs),
        (Phase::Search, 5)
    );
    assert!(comparison.unconfirmed && comparison.unfinished);
    assert_warns(&comparison.warnings, &["[confirm] has not yet run"]);
}

#[test]
fn algorithms_without_runs_are_named() {
    let comparison = Folder::new(&["a", "b", "c"]).add("b", "", &runs(&[1], 0)).compare();
    assert!(comparison.best_settings[0].outcomes[0].contrast.is_none());
    assert_warns(&comparison.warnings, &["The baseline, a, has no runs", "no runs of c"]);
}

#[test]
fn a_folder_may_have_no_runs() {
    let comparison = Folder::new(&["a", "b"]).compare();
    assert!(comparison.best_settings.is_empty());
    assert_warns(&comparison.warnings, &["no runs yet"]);
}

#[test]
fn only_the_runs_file_is_needed() {
    let mut folder = Folder::new(&["a"]);
    folder.add("a", "", &runs(&[1], 0));
    let read = || compare(folder.directory.path(), &folder.design, None);
    let error = read().unwrap_err().to_string();
    assert!(error.starts_with("cannot read") && error.contains("runs.csv"), "{error}");
    folder.write("runs.csv", &folder.runs);
    assert_eq!(read().unwrap().best_settings[0].outcomes[0].seconds, None);
}

#[test]
fn an_unknown_baseline_lists_the_algorithms() {
    let error = Folder::new(&["a", "b"]).against(Some("c")).unwrap_err();
    assert_eq!(error, "no algorithm is named `c`; the study has `a`, `b`");
}

#[test]
fn damage_is_reported_with_its_file_and_line() {
    for (sound, damaged, wanted) in [
        (",1000,", ",many,", "line 3: `evaluations` is \"many\", not a whole number"),
        ("false,2", "false,NaN", "line 3: `best` is \"NaN\", not a number"),
        ("false", "no", "line 3: `solved` is \"no\", not true or false"),
        ("false,", "", "line 3: the header has 15 cells, but this row has 14"),
        ("r2,search", "r2,later", "line 3: `phase` is \"later\", not search or confirm"),
        ("r1,search,a", "r1,search,z", "line 2: the study has no algorithm `z`"),
        ("best", "worst", "line 1: there is no column `best`"),
    ] {
        let mut folder = Folder::new(&["a"]);
        folder.runs = folder.add("a", "", &runs(&[1], 1)).runs.replace(sound, damaged);
        let error = folder.against(None).unwrap_err();
        assert!(error.ends_with(&format!("runs.csv, {wanted}")), "{error}");
    }
}
