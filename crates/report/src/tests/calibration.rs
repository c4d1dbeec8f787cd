//! Whether verdicts are wrong as seldom as they claim, on simulated searches.
//!
//! The tests and intervals themselves are calibrated in `archipel-analysis`.

use archipel_analysis::Observation;
use archipel_study::{Phase, identity};

use super::{Study, runs};
use crate::Verdict;

/// Runs of a random search that needs `mean` evaluations, cut off at 1,000.
fn random_search(count: usize, mean: f64, seed: &str) -> Vec<Observation> {
    let uniform = |run: usize| identity::hash([seed, &run.to_string()]) as f64 / u64::MAX as f64;
    let times = (0..count).map(|run| (-mean * uniform(run).ln()).ceil() as u64);
    let solved: Vec<u64> = times.filter(|&time| time <= 1000).collect();
    runs(&solved, count - solved.len())
}

/// How many studies find the side with 24 settings better, and worse, than the side with one.
fn verdicts(studies: u32, large_mean: f64, confirm: bool) -> (usize, usize) {
    let verdict = |seed: u32| {
        let mut study = Study::new(&["small", "large"]);
        study.add(0, "", &random_search(20, 600.0, &format!("{seed} small")));
        for label in (0..24).map(|number| format!("number={number}")) {
            study.add(1, &label, &random_search(20, large_mean, &format!("{seed} {label}")));
        }
        if confirm {
            let chosen = study.compare().best_settings[1].label.clone();
            study.phase = Phase::Confirm;
            study.add(0, "", &random_search(20, 600.0, &format!("{seed} small again")));
            study.add(1, &chosen, &random_search(20, large_mean, &format!("{seed} again")));
        }
        study.compare().best_settings[1].overall.unwrap().verdict()
    };
    let verdicts: Vec<Verdict> = (0..studies).map(verdict).collect();
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    (count(Verdict::Better), count(Verdict::Worse))
}

#[test]
fn a_larger_grid_of_the_same_algorithm_wins_by_luck_unless_confirmed() {
    let (better, worse) = verdicts(400, 600.0, true);
    assert!((8..=32).contains(&(better + worse)), "{better} better and {worse} worse");
    let (lucky, _) = verdicts(400, 600.0, false);
    assert!(lucky > 3 * better, "{lucky} unconfirmed, {better} confirmed");
}

#[test]
fn a_real_difference_is_found() {
    let (better, worse) = verdicts(40, 150.0, true);
    assert!(better >= 34 && worse == 0, "{better} better and {worse} worse");
}

#[test]
fn three_equal_algorithms_get_any_verdict_one_time_in_twenty_on_any_number_of_instances() {
    for (instances, count) in [(1, 20), (5, 6), (40, 1)] {
        let errs = |seed: &u32| {
            let mut study = Study::new(&["a", "b", "c"]);
            for (instance, algorithm) in (0..instances * 3).map(|both| (both / 3, both % 3)) {
                let mean = 100.0 * (1 + instance % 5) as f64;
                let runs = random_search(count, mean, &format!("{seed} {instance} {algorithm}"));
                study.on(instance).add(algorithm, "", &runs);
            }
            let best_settings = study.compare().best_settings;
            best_settings
                .iter()
                .filter_map(|best| best.overall)
                .any(|all| all.verdict() != Verdict::NoEvidence)
        };
        let errors = (0..400).filter(errs).count();
        assert!((8..=32).contains(&errors), "{errors} of 400 on {instances} instances");
    }
}
