//! One descent, from its start until it gains no more.

use archipel_core::Error;
use serde::{Deserialize, Serialize};

use super::line::LineSearch;
use super::model::{Model, Step};
use super::space::{Point, Space};
use super::vectors::dot;
use crate::starts::Scorer;

/// The half widths of central differences, as shares of a range. Each is tried when those before
/// fail: the first is the more exact, and the second sees past a fitness with few digits.
const CENTRAL_WIDTHS: [f64; 2] = [1e-7, 1e-3];

/// The width of a forward difference while the curvature is not known, and its greatest.
const FORWARD_WIDTH: f64 = 1e-8;

/// No difference is narrower than this share of its gene's magnitude.
const FINEST_WIDTH: f64 = 64.0 * f64::EPSILON;

/// A descent is given up if it gains less than this share of its distance from the best known.
const HOPELESS: f64 = 0.01;

/// A gain below this share of the merit counts as none.
const TOLERANCE: f64 = 1e-13;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Descent {
    point: Point,
    /// How far the first step would go.
    reach: f64,
    model: Option<Model>,
    /// The latest step and how much of it was taken, until the model has learnt from it.
    last: Option<(Step, f64)>,
    /// What a unit of each constraint's excess adds to the merit.
    penalties: Vec<f64>,
    /// How much rounding the genes and the cost can change the cost.
    rounding: f64,
    /// How many iterations have gained nothing.
    failures: usize,
    iterations: usize,
    /// The largest of the recent gains, which fade.
    pace: f64,
}

impl Descent {
    pub fn new(point: Point, reach: f64) -> Self {
        let penalties = vec![0.0; point.values.len() - 1];
        Self { point, reach, penalties, ..Self::default() }
    }

    /// Whether it has ended, or is too slow ever to get down to the `best` feasible cost known.
    pub fn is_over(&self, best: Option<f64>) -> bool {
        let gap = best.map_or(0.0, |best| self.merit(&self.point) - best);
        let is_hopeless = self.iterations >= 2 && self.pace < HOPELESS * gap;
        is_hopeless
            || self.failures > CENTRAL_WIDTHS.len()
            || self.iterations > 100 + 50 * self.point.genes.len()
    }

    fn merit(&self, point: &Point) -> f64 {
        let excesses = point.values[1..].iter().zip(&self.penalties);
        let penalty: f64 = excesses.map(|(value, penalty)| penalty * value.max(0.0)).sum();
        if point.is_usable() { point.values[0] + penalty } else { f64::INFINITY }
    }

    /// Takes a gradient and a step.
    pub fn iterate(&mut self, space: &Space, scorer: &mut Scorer) -> Result<(), Error> {
        let gradients = self.gradients(space, scorer)?;
        let magnitudes = space.magnitudes(&self.point.genes);
        let tilt: f64 =
            gradients[0].iter().zip(magnitudes).map(|(slope, own)| slope.abs() * own).sum();
        self.rounding = f64::EPSILON * (self.point.values[0].abs() + tilt);

        let model = self.model.get_or_insert_with(|| Model::new(&gradients[0], self.reach));
        if let Some((step, length)) = self.last.take() {
            model.update(&step, length, &gradients);
        }
        let room = space.room(&self.point.genes);
        let gain = match model.step(&self.point.values, &gradients, &room) {
            Some(step) => self.follow(step, &gradients[0], &room, space, scorer)?,
            None => 0.0,
        };
        if gain <= TOLERANCE * self.point.values[0].abs() {
            self.failures += 1;
            self.last = None;
            if gradients[0].iter().all(|&slope| slope == 0.0) {
                self.model = None;
            }
        }
        self.iterations += 1;
        self.pace = gain.max(0.1 * self.pace);
        Ok(())
    }

    /// The gradient of the cost and of each constraint, from one batch of evaluations.
    fn gradients(&self, space: &Space, scorer: &mut Scorer) -> Result<Vec<Vec<f64>>, Error> {
        let (Point { genes, values }, central) = (&self.point, self.failures.checked_sub(1));
        let mut shifts = Vec::new();
        for (axis, ([down, up], magnitude)) in
            space.room(genes).into_iter().zip(space.magnitudes(genes)).enumerate()
        {
            let finest = FINEST_WIDTH * magnitude;
            if let Some(level) = central {
                let width = CENTRAL_WIDTHS[level].max(finest);
                shifts.extend([(axis, -width), (axis, width)]);
            } else {
                let width = self.forward_width(axis).max(finest);
                shifts.push((axis, if up >= down { width } else { -width }));
            }
        }
        let found = space.neighbours(genes, &shifts, scorer)?;

        let mut gradients = vec![vec![0.0; space.len()]; values.len()];
        for (axis, own) in found.chunks(1 + usize::from(central.is_some())).enumerate() {
            // The point itself stands in for a neighbour that failed, or was not asked for.
            let end = |side: usize| match own.get(side) {
                Some(Some((shift, values))) => (*shift, values),
                _ => (0.0, values),
            };
            let ((to, after), (from, before)) = (end(0), end(1));
            for (gradient, (after, before)) in gradients.iter_mut().zip(after.iter().zip(before)) {
                let slope = (after - before) / (to - from);
                gradient[axis] = if slope.is_finite() { slope } else { 0.0 };
            }
        }
        Ok(gradients)
    }

    /// The width at which rounding and curvature spoil a difference alike, after Stewart.
    fn forward_width(&self, axis: usize) -> f64 {
        let Some(model) = self.model.as_ref().filter(|_| self.penalties.is_empty()) else {
            return FORWARD_WIDTH;
        };
        (0.5 * (self.rounding / model.curvatures[axis]).sqrt()).min(FORWARD_WIDTH)
    }

    /// Moves to the best point found along a step, and returns the merit gained.
    fn follow(
        &mut self,
        step: Step,
        gradient: &[f64],
        room: &[[f64; 2]],
        space: &Space,
        scorer: &mut Scorer,
    ) -> Result<f64, Error> {
        for (penalty, multiplier) in self.penalties.iter_mut().zip(&step.weights[1..]) {
            // Powell's rule, with a margin so that removing a violation is a strict gain.
            *penalty = (1.5 * multiplier).max(0.5 * (*penalty + multiplier));
        }
        let before = self.merit(&self.point);
        let slope = dot(gradient, &step.change) - step.ambition * (before - self.point.values[0]);
        if slope >= 0.0 || slope.is_nan() {
            return Ok(0.0);
        }
        let reach = |(change, [down, up]): (&f64, &[f64; 2])| (up / change).max(-down / change);
        let moving = step.change.iter().zip(room).filter(|(change, _)| change.abs() > f64::EPSILON);
        let longest = moving.map(reach).fold(f64::MAX, f64::min).max(1.0);

        let mut line = LineSearch::new(before, slope, longest, self.penalties.is_empty());
        let mut best = None;
        while let Some(length) = line.next() {
            let genes = space.moved(&self.point.genes, length, &step.change);
            if genes == self.point.genes {
                break;
            }
            let point = space.score(genes, scorer)?;
            if line.record(length, self.merit(&point)) {
                best = Some((point, length));
            }
        }
        let Some((point, length)) = best else { return Ok(0.0) };
        (self.point, self.last) = (point, Some((step, length)));
        Ok(before - self.merit(&self.point))
    }
}
