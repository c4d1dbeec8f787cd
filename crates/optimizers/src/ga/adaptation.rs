//! Control of the mutation's rate during a run (Eiben, Hinterding and Michalewicz, "Parameter
//! control in evolutionary algorithms", 1999).

/// What a generation of nothing but successes multiplies the rate by.
const FACTOR: f64 = 1.5;

/// How the mutation's rate changes. Each starts `from` the mutation's own rate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Adaptation {
    /// It does not.
    None,
    /// In equal steps as the budget is spent.
    Linear { from: f64, to: f64 },
    /// In equal ratios as the budget is spent.
    Geometric { from: f64, to: f64 },
    /// By Rechenberg's one-fifth rule ("Evolutionsstrategie", 1973).
    Success { from: f64 },
}

impl Adaptation {
    /// Whether it needs a run whose length is known.
    pub fn follows_budget(self) -> bool {
        matches!(self, Self::Linear { .. } | Self::Geometric { .. })
    }

    /// The rate for a generation, given the one that the one-fifth rule has `learnt`.
    pub(super) fn rate(self, budget_spent: f64, learnt: Option<f64>) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Linear { from, to } => Some(from + (to - from) * budget_spent),
            Self::Geometric { from, to } => Some(from * libm::pow(to / from, budget_spent)),
            Self::Success { from } => Some(learnt.unwrap_or(from)),
        }
    }

    /// The one-fifth rule's next rate, after this share of children beat both their parents.
    ///
    /// Late in a run no rate succeeds that often, so the rate stops at a tenth of the first.
    pub(super) fn learn(self, learnt: Option<f64>, successes: f64) -> Option<f64> {
        let Self::Success { from } = self else { return None };
        let change = libm::pow(FACTOR, (successes - 0.2) / 0.8);
        Some((learnt.unwrap_or(from) * change).clamp(from / 10.0, from.max(0.5)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_schedule_passes_through_its_mean_halfway() {
        assert_eq!(Adaptation::Linear { from: 0.25, to: 0.75 }.rate(0.5, None), Some(0.5));
        assert_eq!(Adaptation::Geometric { from: 0.5, to: 0.125 }.rate(0.5, None), Some(0.25));
    }

    #[test]
    fn the_rate_holds_still_at_one_success_in_five() {
        let rule = Adaptation::Success { from: 0.25 };
        assert_eq!([0.2, 1.0].map(|share| rule.learn(None, share)), [Some(0.25), Some(0.375)]);
        let failing = (0..100).fold(None, |learnt, _| rule.learn(learnt, 0.0));
        assert_eq!(failing, Some(0.025));
    }
}
