//! Layers, axes, `zip` and `exclude`.

use archipel_core::Random;

use super::{labels, read, values};

#[test]
fn a_problem_alone_is_a_study() {
    let study = read("", &[]).unwrap();
    assert_eq!(
        (study.runs(), study.setup.seed, study.algorithms[0].name.as_str()),
        (30, 1, "standard")
    );
    assert_eq!(study.setup.search.instances[0].stop.evaluations, Some(100_000));
}

#[test]
fn later_layers_win() {
    let layers = [
        "[defaults]\npopulation = 50\n[algorithm.a]\n",
        "preset = \"small\"\n",
        "population = 20\n",
    ];
    assert_eq!(values("", &[], "population"), ["100"]);
    for (count, wanted) in [(1, "50"), (2, "10"), (3, "20")] {
        assert_eq!(values(&layers[..count].concat(), &[], "population"), [wanted]);
    }
    assert_eq!(values(&layers.concat(), &["population=30"], "population"), ["30"]);
    assert_eq!(
        values(&layers.concat(), &["algorithm.a.population=[7,8]"], "population"),
        ["7", "8"]
    );
    assert_eq!(values(&layers.concat(), &["defaults.population=30"], "population"), ["20"]);
    assert_eq!(values(&layers.concat(), &[], "elites"), ["3"]);
}

#[test]
fn variables_that_are_named_like_alternatives_do_not_displace_each_other() {
    let text = "[problem]\nkind = 'external'\ncommand = ['x']\ngoal = 'minimize'\n\
                variables = { count = { min = 0, max = 4 }, fraction = { min = 0, max = 1 } }";
    let sets = ["problem.variables.count.max=9"];
    let study = super::read_with(text, "".as_ref(), &sets, &crate::Registry::default()).unwrap();
    let shape = study.setup.search.instances[0].problem.describe().shape;
    let bounds = shape.named_variables().unwrap().iter().map(|own| (own.name(), own.bounds()));
    assert_eq!(Vec::from_iter(bounds), [("count", (0.0, 9.0)), ("fraction", (0.0, 1.0))]);
}

#[test]
fn tables_merge_by_key_unless_the_kind_changes() {
    let defaults = "[defaults]\ncrossover = { kind = \"one_point\", rate = 0.5 }\n[algorithm.a]\n";
    assert_eq!(values(defaults, &["crossover.rate=0.7"], "crossover.kind"), ["one_point"]);
    assert_eq!(values(defaults, &["crossover.kind=one_point"], "crossover.rate"), ["0.5"]);
    assert_eq!(values(defaults, &["crossover.kind=two_point"], "crossover.rate"), ["0.9"]);
}

#[test]
fn lists_and_ranges_are_axes_at_any_depth() {
    let nested = "[algorithm.a]\nselection = [{ kind = \"roulette\" }, { kind = \"tournament\", size = [2, 4] }]";
    assert_eq!(values(nested, &[], "selection.size"), ["-", "2", "4"]);
    let range =
        "[algorithm.a]\nmutation.rate = { from = 0.01, to = 0.16, steps = 5, scale = \"log\" }";
    assert_eq!(values(range, &[], "mutation.rate"), ["0.01", "0.02", "0.04", "0.08", "0.16"]);
    let whole = "[algorithm.a]\npopulation = { from = 10, to = 40, steps = 4 }";
    assert_eq!(values(whole, &[], "population"), ["10", "20", "30", "40"]);
}

#[test]
fn zip_steps_axes_together_and_exclude_drops_combinations() {
    let grid = "[algorithm.a]\npopulation = [40, 80]\nislands = [2, 4]\n";
    assert_eq!(labels(grid).len(), 4);
    let zipped = labels(&format!("{grid}zip = [[\"islands\", \"population\"]]"));
    assert_eq!(zipped, ["population=40 islands=2", "population=80 islands=4"]);
    let kept = labels(&format!("{grid}exclude = [{{ islands = 4, population = 40 }}]"));
    assert!(kept.len() == 3 && !kept.contains(&"population=40 islands=4".to_owned()));
}

#[test]
fn what_cannot_matter_is_left_out_and_equal_settings_run_once() {
    let text = "[algorithm.a]\nislands = [1, 2]\nmigration.interval = [5, 10]";
    assert_eq!(values(text, &[], "migration.interval"), ["-", "5", "10"]);
}

#[test]
fn a_setting_id_ignores_defaults_that_are_spelled_out() {
    let id = |text| read(text, &[]).unwrap().algorithms[0].settings[0].id.clone();
    assert_eq!(id(""), id("[algorithm.other]\npopulation = 1e2\nselection = \"tournament\""));
    assert_ne!(id(""), id("[algorithm.standard]\npopulation = 101"));
}

#[test]
fn overrides_of_unlike_islands_are_swept_too() {
    let text = "[algorithm.a]\nislands = 4\n[[algorithm.a.island]]\nmutation.rate = [0.1, 0.2]\n\
                [[algorithm.a.island]]\nselection = \"rank\"";
    assert_eq!(values(text, &[], "island.0.mutation.rate"), ["0.1", "0.2"]);
    assert_eq!(values(text, &[], "island.1.selection.kind"), ["rank", "rank"]);
}

#[test]
fn a_list_of_kinds_keeps_the_earlier_keys_of_each() {
    let text = "[defaults]\nmutation = { kind = ['flip', 'reset'], rate = 0.3 }\n[algorithm.a]\nmutation.kind = ['reset', 'flip']";
    assert_eq!(values(text, &[], "mutation.rate"), ["0.3", "0.3"]);
}

#[test]
fn a_range_is_rounded_only_for_counts() {
    assert_eq!(values("", &["elites={from=0,to=2,steps=3}"], "elites"), ["0", "1", "2"]);
    assert!(read("", &["mutation.rate={from=0.2,to=1.2,steps=2}"]).is_err());
}

#[test]
fn zip_takes_either_spelling_of_a_leading_key() {
    for (written, zipped) in
        [("migration", "migration.topology"), ("migration.topology", "migration")]
    {
        let text = format!(
            "[algorithm.a]\nislands = [4, 8]\n{written} = ['ring', 'torus']\nzip = [['islands', '{zipped}']]"
        );
        assert_eq!(
            labels(&text),
            ["islands=4 migration.topology=ring", "islands=8 migration.topology=torus"]
        );
    }
}

#[test]
fn presets_are_one_axis() {
    let text = "[algorithm.a]\npreset = ['small', 'large']\n";
    assert_eq!(labels(text), ["preset=small", "preset=large"]);
    assert_eq!(values(text, &["exclude=[{preset='small'}]"], "population"), ["500"]);
}

#[test]
fn elites_count_under_plus_only_where_something_spares_them() {
    let text = "[algorithm.a]\nreplacement = 'plus'\nelites = [0, 5]\nislands = 2";
    assert_eq!(values(text, &[], "elites"), ["-"]);
    assert_eq!(values(text, &["scatter=shake"], "elites"), ["0", "5"]);
    assert_eq!(values(text, &["migration.replace=random"], "elites"), ["0", "5"]);
}

#[test]
fn what_has_no_effect_on_any_algorithm_is_warned_of() {
    let warnings = |text: &str| read(text, &[]).unwrap().warnings().join("\n");
    assert!(warnings("[algorithm.a]\nmigration.interval = 3").contains("set `islands`"));
    assert!(warnings("[algorithm.a]\nexclude = [{ selection = 'rnak' }]").contains("rnak"));
    assert!(
        warnings("[algorithm.a]\nmutation = { kind = 'none', rate = [0.1, 0.2] }")
            .contains("`mutation.rate`")
    );
    assert!(
        warnings("[algorithm.a]\nelites = [1, 2]\nzip = [['elites', 'islands']]")
            .contains("`islands`")
    );
    assert_eq!(
        warnings(
            "[defaults]\nmigration.interval = [3, 9]\n[algorithm.a]\n[algorithm.b]\nislands = 2"
        ),
        ""
    );
}

#[test]
fn only_an_external_timeout_is_free_to_change() {
    assert!(
        !crate::binds_results("external", "timeout")
            && crate::binds_results("simulator", "timeout")
    );
}

#[test]
fn no_mangled_study_panics() {
    let study = "[stop]\nevaluations = 100\n[log]\nhistory = 2\n[confirm]\nreplicates = 3\n[defaults]\nelites = 0.1\n\
        [algorithm.a]\npreset = \"small\"\nislands = [1, 2]\npopulation = [20, 30]\nzip = [[\"islands\", \"population\"]]\n\
        exclude = [{ islands = 1 }]\nmutation = { kind = \"flip\", rate = { from = 0.1, to = 0.2, steps = 2 } }\n\
        migration = { edges = [[0, 1]], count = 1 }\nrestart = { after = 5 }\ncutoff = 3\n\
        [[algorithm.a.island]]\nreplacement = { kind = \"worst\", children = 2 }\n";
    read(study, &[]).unwrap();
    let oddities = [
        "0",
        "-1",
        "nan",
        "inf",
        "1e300",
        "0.5",
        "[]",
        "[[]]",
        "{}",
        "[{}]",
        "\"\"",
        "true",
        "1979-05-27",
        "9223372036854775807",
    ];
    let values: Vec<_> =
        study.match_indices(|c: char| c.is_ascii_digit() || "\"[{".contains(c)).collect();
    let (mut random, mut refused) = (Random::new(1), 0);
    for _ in 0..5000 {
        let start = values[random.below(values.len())].0;
        let end = start + study[start..].find([',', '\n', '}', ']']).unwrap();
        let mangled =
            [&study[..start], oddities[random.below(oddities.len())], &study[end..]].concat();
        refused += usize::from(read(&mangled, &[]).is_err());
    }
    assert!((2500..5000).contains(&refused), "{refused}");
}

#[test]
fn exclude_matches_lists_and_equal_numbers_among_thousands_of_entries() {
    let grid =
        "[algorithm.a]\npopulation = { from = 100, to = 5099, steps = 5000 }\nelites = [1, 2]\n";
    let entries: String = (100..5098).map(|size| format!("{{ population = {size}.0 }},")).collect();
    let sizes: Vec<_> = (5000..=5098).collect();
    let text = format!("{grid}exclude = [{entries} {{ population = {sizes:?}, elites = [2, 3] }}]");
    let kept = ["population=5098 elites=1", "population=5099 elites=1", "population=5099 elites=2"];
    assert_eq!(labels(&text), kept);
}
