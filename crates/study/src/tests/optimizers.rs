//! What follows from `optimizer`: its keys, its defaults and its sizes.

use super::{assert_refused, column, read_with, run_ids, study};
use crate::{Registry, Study};

#[track_caller]
fn on_sphere(rest: &str) -> Study {
    study(&format!("[problem]\nkind = 'sphere'\nsize = [10, 30]\n{rest}")).unwrap()
}

#[test]
fn spelling_out_the_defaults_changes_no_id_and_no_column() {
    let plain = on_sphere("");
    let spelled = on_sphere(
        "[defaults]\noptimizer = 'ga'\nunique = false\nadaptation = 'none'\ninitial = 'none'",
    );
    assert_eq!((run_ids(&spelled), &spelled.columns), (run_ids(&plain), &plain.columns));
}

#[test]
fn no_optimizer_leaks_from_the_defaults_into_a_preset() {
    let sudoku = "kind = 'sudoku'\npuzzles = ['1...............']\nfitness = 'score'";
    let presets =
        "['sudoku-lottery', 'sudoku-ratchet', 'futoshiki-ga', 'futoshiki-islands', 'memetic']";
    let new = "[defaults]\noptimizer = 'de'\nunique = true\nadaptation = 'success'";
    let inverse = "selection = 'rank'";
    for (problem, presets) in [(sudoku, presets), ("kind = 'queens'\nsize = 9", "'queens-memetic'")]
    {
        let text = format!("[problem]\n{problem}\n[algorithm.a]\npreset = {presets}\n{inverse}\n");
        assert_eq!(
            run_ids(&study(&format!("{text}{new}")).unwrap()),
            run_ids(&study(&text).unwrap())
        );
    }
}

#[test]
fn keys_that_an_optimizer_has_no_use_for_are_left_out() {
    let swept = on_sphere("[algorithm.a]\noptimizer = ['ga', 'de']\nselection.size = [2, 4]");
    let labels: Vec<_> = swept.algorithms[0].settings.iter().map(|own| &own.label).collect();
    let expected = [
        "optimizer.kind=ga selection.size=2",
        "optimizer.kind=ga selection.size=4",
        "optimizer.kind=de",
    ];
    assert_eq!(labels, expected);
    assert!(swept.warnings().is_empty());

    let plain = on_sphere("[algorithm.a]\noptimizer = 'de'");
    for keys in ["optimizer = 'de'", "island = [{ optimizer = 'de' }]"] {
        let with = |more| on_sphere(&format!("[algorithm.a]\n{keys}\n{more}"));
        assert_eq!(run_ids(&with("elites = 7")), run_ids(&with("")));
        assert_eq!(
            with("elites = 7").warnings(),
            ["`a` has `elites`, for which the optimizer has no use"]
        );
    }
    assert_eq!(column(&plain, "mutation.kind"), ["-", "-"]);
}

#[test]
fn a_set_or_a_default_that_reaches_no_optimizer_is_warned_of() {
    let warnings = |kind: &str, text: &str, sets: &[&str]| {
        let text = format!("[problem]\nkind = '{kind}'\nsize = 9\n{text}");
        read_with(&text, "".as_ref(), sets, &Registry::default()).unwrap().warnings().join("\n")
    };
    let (de, auto) = ("[algorithm.a]\noptimizer = 'de'\n", "[algorithm.a]\npreset = 'auto'\n");
    let (rank, and_ga) = ("selection=rank", format!("{de}[algorithm.b]"));
    let idle = |owner: &str| format!("{owner} has `selection`, for which the optimizer has no use");
    assert_eq!(warnings("sphere", de, &[rank]), idle("--set"));
    assert_eq!(warnings("sphere", auto, &[rank]), idle("--set"));
    assert_eq!(warnings("sphere", de, &["defaults.selection=rank"]), idle("[defaults]"));
    assert_eq!(warnings("sphere", &and_ga, &["algorithm.a.selection=rank"]), idle("`a`"));
    assert_eq!(warnings("sphere", &and_ga, &[rank]), "");
    assert_eq!(
        warnings("sphere", de, &["migration.interval=3"]),
        "--set has `migration`, but one island; set `islands`"
    );
    let migrating = format!("[defaults]\nmigration.interval = 3\n{de}");
    let lonely = "[defaults] has `migration`, but one island; set `islands`";
    assert_eq!(warnings("sphere", &migrating, &[]), lonely);
    assert_eq!(warnings("sphere", &format!("{migrating}[algorithm.b]\nislands = 2"), &[]), "");
    // The islands of `auto` take nothing from [defaults].
    assert_eq!(
        warnings("sphere", &format!("{migrating}[algorithm.b]\npreset = 'auto'"), &[]),
        lonely
    );

    // On bits, one island of `auto` has a selection, but not that of [defaults].
    let shared = format!("[defaults]\nselection = 'rank'\n{auto}");
    assert_eq!(
        warnings("onemax", &shared, &[]),
        "[defaults] has `selection`, which a preset with `island` tables takes only from the \
         algorithm's table"
    );
    assert_eq!(warnings("onemax", &format!("{shared}[algorithm.b]"), &[]), "");
    assert_eq!(warnings("onemax", auto, &[rank]), "");
    assert_eq!(warnings("onemax", "[defaults]\npreset = 'auto'", &[]), "");
}

#[test]
fn cmaes_has_its_own_population_unless_any_is_given() {
    let with = |keys: &str| on_sphere(&format!("[algorithm.a]\noptimizer = 'cmaes'\n{keys}"));
    assert_eq!(column(&with(""), "population"), ["10", "14"]);
    assert_eq!(column(&with("islands = 3"), "population"), ["30", "42"]);
    assert_eq!(
        column(&with("islands = 2\nisland = [{}, { optimizer = 'ga' }]"), "population"),
        ["60", "64"]
    );
    assert_eq!(column(&with("population = 100"), "population"), ["100", "100"]);
    assert_ne!(run_ids(&with("population = 100")), run_ids(&with("")));
}

#[test]
fn several_objectives_default_to_nsga2_with_the_bounded_operators() {
    let read = study("[problem]\nkind = 'zdt1'\nsize = 5").unwrap();
    let kinds = ["optimizer.kind", "crossover.kind", "mutation.kind", "selection.kind", "elites"];
    let expected = ["nsga2", "bounded_sbx", "bounded_polynomial", "-", "-"];
    assert_eq!(kinds.map(|name| column(&read, name).remove(0)), expected);
}

#[test]
fn the_elites_of_unlike_islands_are_counted_one_by_one() {
    let elites = |keys: &str| {
        let read = on_sphere(&format!("[algorithm.a]\nislands = 2\nelites = 1\n{keys}"));
        read.algorithms[0].settings[0].configurations()[0].elites(10)
    };
    assert_eq!(elites("island = [{ elites = 20 }, {}]"), Some(21));
    assert_eq!(elites("island = [{ elites = 0.1 }]"), Some(10));
    assert_eq!(elites("island = [{ replacement = 'crowding' }, {}]"), None);
    assert_eq!(elites("island = [{ optimizer = 'de' }, {}]"), None);
}

#[test]
fn what_does_not_fit_is_refused_with_the_reason() {
    let noisy = "kind = 'external'\ncommand = ['x']\ngoal = 'minimize'\nnoisy = true\n\
                 genome = { kind = 'bits', length = 4 }\n[stop]\ntarget = 0";
    let [sphere, queens, zdt] =
        ["sphere", "queens", "zdt1"].map(|kind| format!("kind = '{kind}'\nsize = 8"));
    let endless = format!("{sphere}\n[stop]\nstagnation = 5");
    let linear = "adaptation = { kind = 'linear', final_rate = 0.01 }";
    for (problem, keys, words, written) in [
        (&*queens, "optimizer = 'cmaes'", "`cmaes` cannot work here", "cmaes"),
        (&sphere, "optimizer = 'de'\npopulation = 2", "`de` cannot work here", ""),
        (&sphere, "optimizer = 'cma'", "did you mean `cmaes`", "cma"),
        (&sphere, "optimizer = 'nsga2'", "the problem has one", "nsga2"),
        (&zdt, "optimizer = 'ga'", "use `nsga2`", "ga"),
        (&zdt, "local_search = 'hill_climb'", "follows one objective", "hill_climb"),
        (&endless, linear, "needs `stop.evaluations`", "linear"),
        (&sphere, "replacement = { kind = 'worst', children = 'all' }", "don't fit", "all"),
        (noisy, "", "takes no `target`", "target"),
    ] {
        assert_refused(
            study(&format!("[problem]\n{problem}\n[algorithm.a]\n{keys}")),
            words,
            written,
        );
    }
}

#[test]
fn island_tables_that_no_island_takes_are_pointed_out() {
    let mixed = "[algorithm.mixed]\nisland = [{ elites = 1 }, { elites = 3 }]\n";
    let warnings =
        |islands| super::read(&format!("{mixed}{islands}"), &[]).unwrap().warnings().join("");
    assert!(warnings("").contains("2 `island` tables, but `islands` is at most 1"));
    assert_eq!(warnings("islands = [1, 2]"), "");
}

#[test]
fn auto_takes_nothing_from_the_defaults_and_niches_with_many_objectives() {
    let auto = "[algorithm.a]\npreset = 'auto'\n";
    let shared = format!("{auto}[defaults]\npopulation = [160, 320]\nmigration.probability = 0.5");
    assert_eq!(run_ids(&on_sphere(&shared)), run_ids(&on_sphere(auto)));
    assert_ne!(run_ids(&on_sphere(&format!("{auto}population = 320"))), run_ids(&on_sphere(auto)));
    let many = study(&format!("[problem]\nkind = 'dtlz2'\nsize = 14\nobjectives = 5\n{auto}"));
    assert_eq!(column(&many.unwrap(), "optimizer.kind"), ["nsga3"]);
}
