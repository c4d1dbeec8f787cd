//! A quasi-Newton search: descents along gradients from finite differences, one after another.
//!
//! A generation is one iteration of a [`Descent`]: a batch of evaluations for the gradient, a step
//! to the least point of a quadratic [`model`], and a [`line`] search along it. The step keeps the
//! bounds, and the constraints as far as they are linear, which makes this sequential quadratic
//! programming. Only reals move. A descent that is over is followed by one from an untried
//! [start](crate::starts), or else from a random point.
//!
//! - Nocedal and Wright, "Numerical optimization", 2006, chapters 6, 8 and 18.
//! - Goldfarb and Idnani, "A numerically stable dual method for solving strictly convex quadratic
//!   programs", Mathematical Programming 27, 1983.

mod descent;
mod line;
mod model;
mod projection;
mod space;
#[cfg(test)]
mod tests;
mod vectors;

use archipel_core::cost::is_feasible;
use archipel_core::genome::Shape;
use archipel_core::kinds::{Arguments, Kind};
use archipel_core::{Error, Optimizer, Problem, Search};

use self::descent::Descent;
use self::space::Space;
use crate::axis::{self, Axis, Values};
use crate::starts::{Scorer, searches};

pub(crate) const KIND: Kind = Kind::optimizer(
    "quasi_newton",
    "descends along gradients from finite differences, with restarts; for smooth functions of reals",
    &[],
    build,
)
.with_size(|_| 1);

/// How many ranges the first step of an island's first descent would go, but for the bounds. BFGS
/// soon mends a model that is too flat, and is slow to mend one that is too steep.
const FIRST_REACH: f64 = 3e4;

/// The same for later descents, which should find the optimum nearest to their start.
const LATER_REACH: f64 = 1.0;

/// A flat model meets most bounds in every step, at a cost that grows with the cube of the genes.
/// So with more than these, the first descent is like the later ones.
const MOST_GENES_FAR: usize = 100;

struct QuasiNewton {
    space: Space,
}

fn build(_: &Arguments, problem: &dyn Problem, _: usize) -> Result<Box<dyn Optimizer>, Error> {
    let problem = problem.describe();
    axis::check_square("quasi_newton", &problem.shape)?;
    if Axis::all(&problem.shape).iter().all(|axis| axis.values != Values::Real) {
        return Err(Error::new("`quasi_newton` moves reals, and this genome has none"));
    }
    Ok(Box::new(QuasiNewton { space: Space::of(problem) }))
}

impl Optimizer for QuasiNewton {
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        searches(shape, size, |descent, scorer| step(&self.space, descent, scorer))
    }

    fn children(&self, _size: usize) -> usize {
        self.space.len() + 3
    }

    fn memory(&self, shape: &Shape, _size: usize) -> u64 {
        // Square matrices: the model, the bounds' normals and duals, and central differences.
        (6 * shape.length() * shape.length() * size_of::<f64>()) as u64
    }

    fn keeps_lines(&self) -> bool {
        true
    }

    fn metrics(&self) -> &'static [&'static str] {
        &["restarts"]
    }
}

fn step(space: &Space, descent: &mut Option<Descent>, scorer: &mut Scorer) -> Result<(), Error> {
    let best = scorer.members.fittest().map(|best| best.cost);
    let best = best.filter(|&own| is_feasible(own, space.problem.constrained));
    if descent.as_ref().is_none_or(|own| own.is_over(best)) {
        let can_descend = |point: &space::Point| point.is_usable() && space.len() > 0;
        let mut start = scorer.begin().map(|own| space.point(own)).filter(can_descend);
        if start.is_none() {
            start = scorer.random_start()?.map(|own| space.point(own)).filter(can_descend);
        }
        let goes_far = scorer.starts.restarts() == 0 && space.len() <= MOST_GENES_FAR;
        let reach = if goes_far { FIRST_REACH } else { LATER_REACH };
        *descent = start.map(|start| Descent::new(start, reach));
    }
    descent.as_mut().map_or(Ok(()), |descent| descent.iterate(space, scorer))
}
