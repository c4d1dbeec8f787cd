//! `[search]`.

use std::collections::{BTreeMap, HashSet};

use archipel_core::kinds::Value;

use super::{assert_refused, labels, read, values};

const HUGE: &str = "[algorithm.a]\npopulation = { from = 20, to = 218, steps = 100 }\n\
    selection.size = [2, 3, 4, 5]\nrestart.after = { from = 1, to = 25, steps = 25 }\n\
    crossover.rate = { from = 0.01, to = 1, steps = 100 }\n\
    mutation.rate = { from = 0.001, to = 0.1, steps = 1000 }\n";

fn sample(size: usize, grid: &str) -> String {
    format!("[search]\nsamples = {size}\n{grid}")
}

#[test]
fn a_sample_of_a_billion_settings_is_even_on_each_axis() {
    assert_refused(read(HUGE, &[]), "`search.samples`", "[algorithm.a]");
    for (axis, options) in [("population", 100), ("selection.size", 4), ("restart.after", 25)] {
        let mut counts = BTreeMap::new();
        for value in values(&sample(200, HUGE), &[], axis) {
            *counts.entry(value).or_insert(0) += 1;
        }
        assert_eq!(Vec::from_iter(counts.into_values()), vec![200 / options; options]);
    }
}

#[test]
fn a_larger_sample_keeps_a_smaller_one_and_another_seed_draws_another() {
    let drawn = |size| labels(&sample(size, HUGE)).into_iter().collect::<HashSet<_>>();
    assert!(drawn(1).is_subset(&drawn(37)) && drawn(37).is_subset(&drawn(38)));
    assert_eq!(drawn(38).len(), 38);
    let rates = |seed| values(&sample(9, HUGE), &[seed], "mutation.rate");
    assert_ne!(rates("seed=1"), rates("seed=2"));
}

#[test]
fn a_sample_grows_to_the_whole_grid_in_its_order_whatever_its_shape() {
    let grid = "[algorithm.a]\npreset = ['small', 'large']\nislands = [1, 2]\nelites = [1, 2]\n\
        zip = [['islands', 'elites']]\nmigration.interval = [3, 4, 5]\n\
        selection = ['rank', { kind = 'tournament', size = [2, 4] }]\n\
        exclude = [{ preset = 'large', selection = 'rank' }]";
    let whole = labels(grid);
    assert_eq!(whole.len(), 20);
    assert_eq!(labels(&sample(1000, grid)), whole);
    let ids = |size| {
        let settings = read(&sample(size, grid), &[]).unwrap().algorithms.remove(0).settings;
        settings.into_iter().map(|setting| setting.id).collect::<HashSet<_>>()
    };
    for size in 1..=20 {
        assert!(ids(size).len() == size && ids(size).is_subset(&ids(size + 1)));
    }
}

#[test]
fn the_method_is_kept_and_a_lone_first_is_warned_of() {
    let race = read("[search]\nmethod = 'race'\nfirst = 2", &[]).unwrap();
    let Value::Table(search) = &race.setup.resolved["search"] else { panic!("it is no table") };
    assert_eq!((search["method"].as_text(), search["first"].as_integer()), (Some("race"), Some(2)));
    assert!(race.warnings().is_empty());
    assert!(read("[search]\nfirst = 2", &[]).unwrap().warnings()[0].contains("race"));
    assert_refused(read("[search]\nmethod = 'racing'", &[]), "did you mean `race`", "racing");
    assert_refused(read("[search]\nsamples = 0", &[]), "`search.samples`", "samples");
}
