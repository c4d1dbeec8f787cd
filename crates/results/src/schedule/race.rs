//! The arithmetic of a race: successive halving (Jamieson and Talwalkar, 2016) over replicates.

/// Each round has this many times the replicates of the one before, and as many times fewer settings.
const FACTOR: usize = 3;
const FEWEST_SURVIVORS: usize = 3;

/// The replicates that each round brings its settings to.
pub fn rounds(first: u64, replicates: u64) -> Vec<u64> {
    let growing = std::iter::successors(Some(first.max(1)), |last| last.checked_mul(FACTOR as u64));
    growing.take_while(|&count| count < replicates).chain([replicates]).collect()
}

/// How many of a round's settings go on to the next.
pub fn survivors(settings: usize) -> usize {
    settings.div_ceil(FACTOR).max(FEWEST_SURVIVORS).min(settings)
}

/// The runs on one instance of an algorithm with so many settings.
pub fn runs(rounds: &[u64], mut settings: usize) -> u64 {
    let (mut runs, mut done) = (0, 0);
    for &replicates in rounds {
        runs += settings as u64 * (replicates - done);
        (done, settings) = (replicates, survivors(settings));
    }
    runs
}
