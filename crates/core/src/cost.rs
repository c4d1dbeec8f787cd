//! A *cost* is the one number by which genomes are ordered. Lower is better.
//!
//! For most problems it is the fitness, negated if that is maximised. Under constraints it follows
//! Deb's feasibility rules ("An efficient constraint handling method for genetic algorithms",
//! 2000): an infeasible genome's cost is its violation, scaled to lie above every feasible cost.
//! So selection, migration and local search need no second way of comparing.

/// The cost of an evaluation that failed.
pub const FAILED: f64 = f64::INFINITY;

/// Under constraints, a feasible cost must be below this.
pub const FEASIBLE_LIMIT: f64 = 1e150;

/// A violation outside this range counts as its nearer end.
const VIOLATIONS: (f64, f64) = (1e-75, 1e75);

/// 2^760. Scaling by a power of two is exact, so the violation can be read back.
const SCALE: f64 = f64::from_bits((1023 + 760) << 52);

/// The cost of an infeasible genome.
pub fn of_violation(violation: f64) -> f64 {
    violation.clamp(VIOLATIONS.0, VIOLATIONS.1) * SCALE
}

/// The violation that a cost of a constrained problem stands for: 0 if it is feasible.
pub fn violation(cost: f64) -> f64 {
    if cost < FEASIBLE_LIMIT { 0.0 } else { cost / SCALE }
}

/// Whether a cost stands for a fitness, and not for a violation or a failure.
#[inline]
pub fn is_feasible(cost: f64, constrained: bool) -> bool {
    cost < if constrained { FEASIBLE_LIMIT } else { FAILED }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feasible_beats_infeasible_and_less_violation_beats_more() {
        let ascending =
            [9e149, of_violation(1e-300), of_violation(0.3), of_violation(f64::MAX), FAILED];
        assert!(ascending.is_sorted_by(|a, b| a < b));
        assert_eq!([violation(9e149), violation(of_violation(0.3))], [0.0, 0.3]);
    }
}
