//! SHADE's adaptation: trials draw `f` and `cr` near values that have lately made better members.

use std::f64::consts::PI;

use archipel_core::Random;
use archipel_core::cost::is_feasible;
use serde::{Deserialize, Serialize};

use super::trial::{Rates, Recipe};

/// How many generations' means are remembered.
const LENGTH: usize = 10;

/// The scale of a draw around a remembered mean.
const SPREAD: f64 = 0.1;

/// The mean rates of the winning trials, for each of the last generations that had any.
#[derive(Serialize, Deserialize)]
pub(super) struct SuccessHistory {
    means: [Rates; LENGTH],
    oldest: usize,
}

impl SuccessHistory {
    pub fn new(first: Rates) -> Self {
        Self { means: [first; LENGTH], oldest: 0 }
    }

    /// Around a random entry, a normal `cr` within 0 and 1, and a Cauchy `f` above 0 and up to 1.
    pub fn draw(&self, random: &mut Random) -> Rates {
        let mean = self.means[random.below(LENGTH)];
        let cr = (mean.cr + SPREAD * random.normal()).clamp(0.0, 1.0);
        loop {
            let f = mean.f + SPREAD * libm::tan(PI * (random.unit() - 0.5));
            if f > 0.0 {
                return Rates { f: f.min(1.0), cr };
            }
        }
    }

    /// Remembers the mean `cr` and the Lehmer mean `f` of the trials that beat their members.
    ///
    /// Each counts by the fitness that it gained. If one beat an infeasible or a failed member, its
    /// gain is no fitness, and then all count alike.
    pub fn learn(&mut self, recipes: &[Recipe], before: &[f64], after: &[f64], constrained: bool) {
        let winners = || (0..after.len()).filter(|&trial| after[trial] < before[trial]);
        let gain = |trial: usize| before[trial] - after[trial];
        let Some(largest_gain) = winners().map(gain).reduce(f64::max) else { return };
        let by_gain = largest_gain.is_finite()
            && winners().all(|trial| is_feasible(before[trial], constrained));

        let (mut weights, mut cr_sum, mut f_sum, mut f_squares) = (0.0, 0.0, 0.0, 0.0);
        for trial in winners() {
            let weight = if by_gain { gain(trial) / largest_gain } else { 1.0 };
            let Rates { f, cr } = recipes[trial].rates;
            weights += weight;
            cr_sum += weight * cr;
            f_sum += weight * f;
            f_squares += weight * f * f;
        }
        self.means[self.oldest] = Rates { f: f_squares / f_sum, cr: cr_sum / weights };
        self.oldest = (self.oldest + 1) % LENGTH;
    }
}

#[cfg(test)]
mod tests {
    use archipel_core::cost::{FAILED, of_violation};
    use archipel_core::testing::{assert_distribution, normal_cdf};

    use super::*;

    /// What is learnt from three trials, of which the last loses.
    fn learnt(before: [f64; 2], after: [f64; 2]) -> [f64; 2] {
        let recipes = [(0.25, 0.0), (0.75, 1.0), (0.1, 0.1)].map(|(f, cr)| Recipe {
            base: 0,
            guide: 0,
            plus: 0,
            minus: 0,
            rates: Rates { f, cr },
        });
        let mut history = SuccessHistory::new(Rates { f: 0.5, cr: 0.5 });
        history.learn(&recipes, &[before[0], before[1], 1.0], &[after[0], after[1], 2.0], true);
        [history.means[0].f, history.means[0].cr]
    }

    #[test]
    fn winners_count_by_their_gain_in_fitness_and_else_alike() {
        assert_eq!(learnt([5.0, 5.0], [4.0, 1.0]), [0.578125 / 0.8125, 0.8]);
        assert_eq!(learnt([5.0, of_violation(1.0)], [4.0, 1.0]), [0.625, 0.5]);
        assert_eq!(learnt([FAILED, 5.0], [of_violation(1.0), 1.0]), [0.625, 0.5]);
        assert_eq!(learnt([FAILED, 5.0], [FAILED, 5.0]), [0.5, 0.5]);
    }

    #[test]
    fn draws_follow_the_papers_distributions() {
        let history = SuccessHistory::new(Rates { f: 0.3, cr: 0.5 });
        let mut random = Random::new(1);
        let draws: Vec<Rates> = (0..20_000).map(|_| history.draw(&mut random)).collect();
        let crs = draws.iter().map(|rates| rates.cr).collect();
        assert_distribution(crs, |cr| normal_cdf((cr - 0.5) / 0.1));
        let angle = |f: f64| ((f - 0.3) / 0.1).atan();
        let fs = draws.iter().map(|rates| rates.f).filter(|&f| f < 1.0).collect();
        assert_distribution(fs, |f| (angle(f) - angle(0.0)) / (angle(1.0) - angle(0.0)));
    }
}
