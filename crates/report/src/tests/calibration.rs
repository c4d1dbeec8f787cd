//! Whether verdicts are wrong as seldom as they claim, on simulated searches.

use xxhash_rust::xxh3::xxh3_64;

use super::super::Verdict;
use super::{Folder, Run, runs};

/// Twenty runs of a random search that needs `mean` evaluations, cut off at 1,000.
fn random_search(mean: f64, seed: &str) -> Vec<Run> {
    let uniform = |run| xxh3_64(format!("{seed} {run}").as_bytes()) as f64 / u64::MAX as f64;
    let times = (0..20).map(|run| (-mean * uniform(run).ln()).ceil() as u64);
    let solved: Vec<u64> = times.filter(|&time| time <= 1000).collect();
    runs(&solved, 20 - solved.len())
}

/// How many studies find the side with 24 settings better, and worse, than the side with one.
fn verdicts(studies: u32, large_mean: f64, confirm: bool) -> (usize, usize) {
    let study = |study: u32| {
        let mut folder = Folder::new(&["small", "large"]);
        folder.add("small", "", &random_search(600.0, &format!("{study} small")));
        for rate in (0..24).map(|rate| rate.to_string()) {
            folder.add("large", &rate, &random_search(large_mean, &format!("{study} {rate}")));
        }
        if confirm {
            let chosen = folder.compare().best_settings[1].setting[1..].to_owned();
            folder.phase = "confirm";
            folder.add("small", "", &random_search(600.0, &format!("{study} small again")));
            folder.add("large", &chosen, &random_search(large_mean, &format!("{study} again")));
        }
        folder.compare().best_settings[1].outcomes[0].contrast.unwrap().verdict()
    };
    let verdicts: Vec<Verdict> = (0..studies).map(study).collect();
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
