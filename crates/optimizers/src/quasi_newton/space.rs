//! The genes that a descent moves, and the scoring of its points.

use archipel_core::cost::FAILED;
use archipel_core::{Constraint, Description, Error, Member};
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, Values};
use crate::starts::Scorer;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Point {
    pub genes: Vec<f64>,
    /// The cost as if it were feasible, and then each constraint as a number to keep at most 0.
    pub values: Vec<f64>,
}

impl Point {
    pub fn is_usable(&self) -> bool {
        are_finite(&self.values)
    }
}

fn are_finite(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite())
}

/// A neighbour's true distance, as a share of the range, and its values. None if it failed.
type Neighbour = Option<(f64, Vec<f64>)>;

pub(super) struct Space {
    pub problem: Description,
    /// The reals that are not fixed, each with its gene.
    reals: Vec<(usize, Axis)>,
}

impl Space {
    pub fn of(problem: Description) -> Self {
        let is_free = |(_, own): &(usize, Axis)| own.values == Values::Real && own.high > own.low;
        let reals = Axis::all(&problem.shape).into_iter().enumerate().filter(is_free).collect();
        Self { problem, reals }
    }

    pub fn len(&self) -> usize {
        self.reals.len()
    }

    /// How far each real can go down and up, as shares of its range.
    pub fn room(&self, genes: &[f64]) -> Vec<[f64; 2]> {
        let room = |&(gene, axis): &(usize, Axis)| {
            let at = axis.coordinate(genes[gene]);
            [at - axis.low, axis.high - at].map(|way| way / axis.range())
        };
        self.reals.iter().map(room).collect()
    }

    /// Each real's magnitude as a share of its range. Its rounding is in proportion.
    pub fn magnitudes(&self, genes: &[f64]) -> impl Iterator<Item = f64> {
        self.reals.iter().map(|&(gene, axis)| {
            let magnitude = axis.coordinate(genes[gene]).abs() + f64::from(axis.logarithmic);
            magnitude / axis.range()
        })
    }

    /// The genes after `length` times a change, within their bounds.
    pub fn moved(&self, genes: &[f64], length: f64, change: &[f64]) -> Vec<f64> {
        let mut moved = genes.to_vec();
        for (&(gene, axis), change) in self.reals.iter().zip(change) {
            moved[gene] = axis.shifted(genes[gene], length * change);
        }
        moved
    }

    pub fn point(&self, member: Member<'_>) -> Point {
        Point { genes: member.genome.numbers(), values: self.values(member) }
    }

    fn values(&self, member: Member<'_>) -> Vec<f64> {
        if !self.problem.constrained || member.cost == FAILED {
            return vec![member.cost];
        }
        if self.problem.constraints.is_empty() {
            return member.score.to_vec();
        }
        let mut values = vec![member.score[0]];
        for (&constraint, &value) in self.problem.constraints.iter().zip(&member.score[1..]) {
            match constraint {
                Constraint::AtMost => values.push(value),
                Constraint::AtLeast => values.push(-value),
                Constraint::Equal(tolerance) => {
                    values.extend([value, -value].map(|own| own - tolerance))
                }
                other => values.push(other.excess(value)),
            }
        }
        values
    }

    /// Scores a point. One that the end of the run cuts off has failed.
    pub fn score(&self, genes: Vec<f64>, scorer: &mut Scorer) -> Result<Point, Error> {
        scorer.fill(&genes, 1);
        scorer.evaluate()?;
        let values = scorer.batch.iter().next().map_or(vec![FAILED], |own| self.values(own));
        Ok(Point { genes, values })
    }

    /// Scores the points that are each shifted along one real, by a share of its range.
    pub fn neighbours(
        &self,
        genes: &[f64],
        shifts: &[(usize, f64)],
        scorer: &mut Scorer,
    ) -> Result<Vec<Neighbour>, Error> {
        scorer.fill(genes, shifts.len());
        let mut distances = Vec::with_capacity(shifts.len());
        for (mut genome, &(real, shift)) in scorer.batch.genomes_mut().iter_mut().zip(shifts) {
            let (gene, axis) = self.reals[real];
            let value = axis.shifted(genes[gene], shift);
            genome.set_real(gene, value);
            distances.push((axis.coordinate(value) - axis.coordinate(genes[gene])) / axis.range());
        }
        scorer.evaluate()?;
        let mut scored = scorer.batch.iter().map(|member| self.values(member));
        let neighbour = |distance| Some((distance, scored.next().filter(|own| are_finite(own))?));
        Ok(distances.into_iter().map(neighbour).collect())
    }
}
