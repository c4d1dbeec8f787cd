//! The figure that decided a verdict, in words.

use archipel_analysis::{Ground, Reason};

use super::numbers::{self, against, out_of};
use crate::{InstanceResult, Overall};

/// The runs that each side solved.
pub(super) fn successes(overall: &Overall) -> String {
    let [own, other] = [overall.own, overall.baseline].map(|side| out_of(side.solved, side.runs));
    format!("it solved {own} runs against {other}")
}

/// The figure behind the lead: a plain one where that points the same way, and otherwise the share
/// of pairs of runs, which always does. `sides` are the results on the only instance.
pub(super) fn deciding_figure(
    overall: &Overall,
    measure: &str,
    sides: Option<[&InstanceResult; 2]>,
) -> Option<String> {
    let Reason { ground, wins } = overall.reason?;
    let agrees = |[own, other]: [f64; 2]| own != other && (own < other) == overall.is_ahead;
    let unsolved =
        [overall.own, overall.baseline].map(|side| -(side.solved as f64) / side.runs as f64);
    let plain = match (ground, sides) {
        (Ground::Success, _) => agrees(unsolved).then(|| successes(overall)),
        (Ground::Fitness, Some([own, other])) => {
            let is_better = own.contrast.and_then(|contrast| contrast.has_better_median);
            let are_finite = own.median_best.is_finite() && other.median_best.is_finite();
            (is_better == Some(overall.is_ahead) && are_finite).then(|| medians(own, other))
        }
        (Ground::Feasibility, Some(sides)) => {
            agrees(sides.map(|side| side.infeasible as f64 / side.runs as f64))
                .then(|| feasible(sides))
        }
        (Ground::Violation, Some(sides)) => {
            agrees(sides.map(|side| side.median_violation)).then(|| violations(sides))
        }
        _ => None,
    };
    let (condition, win) = match ground {
        Ground::Success => ("only one of two runs solved", "that one".to_owned()),
        Ground::Speed => ("two runs both solved", "the quicker".to_owned()),
        Ground::Fitness if overall.own.instances == 0 => {
            ("two runs are compared", format!("the better in {measure}"))
        }
        Ground::Fitness => ("neither of two runs solved", format!("the better in {measure}")),
        Ground::Feasibility => ("only one of two runs was feasible", "that one".to_owned()),
        Ground::Violation => {
            ("neither of two runs was feasible", "the lower in violation".to_owned())
        }
    };
    let share = numbers::percent_off_half(wins);
    Some(
        plain
            .unwrap_or_else(|| format!("where {condition}, its own was {win} {share} of the time")),
    )
}

/// What two sides reached where neither solved a run.
pub(super) fn medians(own: &InstanceResult, other: &InstanceResult) -> String {
    if own.infeasible == own.runs && other.infeasible == other.runs {
        format!("no run was feasible, and {}", violations([own, other]))
    } else if own.median_best.is_infinite() || other.median_best.is_infinite() {
        feasible([own, other])
    } else if own.median_best == other.median_best {
        let wins = own.contrast.map_or(0.5, |contrast| contrast.a12);
        let (median, wins) = (numbers::fitness(own.median_best), numbers::a12(wins));
        format!("both have a median best of {median}, with an A12 of {wins}")
    } else {
        format!("its median best is {}", against([own.median_best, other.median_best]))
    }
}

fn feasible(sides: [&InstanceResult; 2]) -> String {
    let [own, other] = sides.map(|side| out_of(side.runs - side.infeasible, side.runs));
    format!("it found a feasible solution in {own} runs against {other}")
}

fn violations(sides: [&InstanceResult; 2]) -> String {
    format!("its median violation is {}", against(sides.map(|side| side.median_violation)))
}
