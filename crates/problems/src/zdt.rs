//! The benchmarks of Zitzler, Deb and Thiele, "Comparison of multiobjective evolutionary algorithms:
//! empirical results" (2000). Both objectives are minimised.

use std::f64::consts::PI;

use archipel_core::genome::raw::Raw;
use archipel_core::genome::{Batch, Shape, Variable};
use archipel_core::kinds::{Arguments, Kind};
use archipel_core::math::sin_pi_squared;
use archipel_core::{Description, Error, Goal, Instance, Problem, Scores, vectorised};

use crate::sized::{SIZE, instances};
use crate::sums;

pub(crate) const ZDT1: Kind = Kind::problem(
    "zdt1",
    "two objectives, a convex front; usually size 30",
    &[SIZE],
    |arguments| Function::Zdt1.instances("zdt1", arguments),
);

pub(crate) const ZDT2: Kind = Kind::problem(
    "zdt2",
    "two objectives, a concave front; usually size 30",
    &[SIZE],
    |arguments| Function::Zdt2.instances("zdt2", arguments),
);

pub(crate) const ZDT3: Kind = Kind::problem(
    "zdt3",
    "two objectives, a front in five parts; usually size 30",
    &[SIZE],
    |arguments| Function::Zdt3.instances("zdt3", arguments),
);

pub(crate) const ZDT4: Kind = Kind::problem(
    "zdt4",
    "two objectives, many local fronts; usually size 10",
    &[SIZE],
    |arguments| Function::Zdt4.instances("zdt4", arguments),
);

pub(crate) const ZDT6: Kind = Kind::problem(
    "zdt6",
    "two objectives, an unevenly reached front; usually size 10",
    &[SIZE],
    |arguments| Function::Zdt6.instances("zdt6", arguments),
);

/// Each coordinate of the point from which the hypervolume is measured.
pub(crate) const REFERENCE: f64 = 1.1;
/// ZDT4 keeps a variable for each gene, which takes far more memory than the gene.
const MOST_VARIABLES: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Zdt1,
    Zdt2,
    Zdt3,
    Zdt4,
    Zdt6,
}

impl Function {
    fn instances(self, name: &str, arguments: &Arguments) -> Result<Vec<Instance>, Error> {
        instances(name, arguments, |size| {
            if !(2..=MOST_VARIABLES).contains(&size) {
                return Err(format!("{name} needs a `size` from 2 to {MOST_VARIABLES}"));
            }
            Benchmark::new(self, size).map_err(|error| error.to_string())
        })
    }
}

struct Benchmark {
    function: Function,
    shape: Shape,
}

impl Benchmark {
    fn new(function: Function, size: usize) -> Result<Self, Error> {
        if function != Function::Zdt4 {
            return Ok(Self { function, shape: Shape::reals(size, 0.0..=1.0) });
        }
        let variable = |gene: usize| {
            Variable::real(format!("x{gene}"), if gene == 1 { 0.0..=1.0 } else { -5.0..=5.0 })
        };
        Ok(Self { function, shape: Shape::bounded((1..=size).map(variable).collect())? })
    }
}

impl Problem for Benchmark {
    fn describe(&self) -> Description {
        let (goals, reference) = (vec![Goal::Minimize; 2], vec![REFERENCE; 2]);
        Description::multi_objective(self.shape.clone(), goals, reference)
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        let (others, scores) = (1..self.shape.length(), scores.numbers_mut().as_chunks_mut().0);
        let count = others.len() as f64;
        let found = |genome: usize, sum| scores[genome] = [batch.row(genome)[0], sum];
        vectorised!(match self.function {
            Function::Zdt4 => sums::of_genes(batch, others, rippled, found),
            _ => sums::of_genes(batch, others, |x| x, found),
        });
        for score in scores {
            *score = zdt(self.function, score[0], score[1], count);
        }
        Ok(())
    }
}

/// 10 − 10 cos(4πx) is 20 sin²(2πx), which loses no precision near the front.
#[inline(always)]
fn rippled(x: f64) -> f64 {
    x * x + 20.0 * sin_pi_squared(2.0 * x)
}

/// In the paper's terms: f₁ of the first gene, and g·h, where g is 1 on the front. It follows from
/// a sum over the `count` other genes.
#[inline(always)]
fn zdt(function: Function, first: f64, sum: f64, count: f64) -> [f64; 2] {
    let (f1, g) = match function {
        Function::Zdt4 => (first, 1.0 + sum),
        Function::Zdt6 => {
            let sine_squared = sin_pi_squared(6.0 * first);
            let peak = libm::exp(-4.0 * first) * sine_squared * sine_squared * sine_squared;
            (1.0 - peak, 1.0 + 9.0 * (sum / count).sqrt().sqrt())
        }
        _ => (first, 1.0 + 9.0 * (sum / count)),
    };
    let ratio = f1 / g;
    let h = match function {
        Function::Zdt2 | Function::Zdt6 => 1.0 - ratio * ratio,
        Function::Zdt3 => 1.0 - ratio.sqrt() - ratio * libm::sin(10.0 * PI * f1),
        _ => 1.0 - ratio.sqrt(),
    };
    [f1, g * h]
}

#[cfg(test)]
mod tests {
    use archipel_core::Random;

    use super::Function::{Zdt1, Zdt2, Zdt3, Zdt4, Zdt6};
    use super::*;

    fn objectives(function: Function, x: &[f64]) -> Vec<f64> {
        let problem = Benchmark::new(function, x.len()).unwrap();
        let mut scores = Scores::new(1, 2);
        let batch = Batch::from_numbers(problem.shape.clone(), &[x]).unwrap();
        problem.evaluate(&batch, &mut scores).unwrap();
        scores.get(0).to_vec()
    }

    #[test]
    fn the_optimal_genes_lie_on_the_known_fronts() {
        assert_eq!(objectives(Zdt1, &[0.25, 0.0, 0.0]), [0.25, 0.5]);
        assert_eq!(objectives(Zdt2, &[0.5, 0.0, 0.0]), [0.5, 0.75]);
        assert_eq!(objectives(Zdt4, &[0.25, 0.0, 0.0]), [0.25, 0.5]);
        assert_eq!(objectives(Zdt6, &[0.0, 0.0, 0.0]), [1.0, 0.0]);
    }

    #[test]
    fn each_function_equals_its_published_formula() {
        let mut random = Random::new(5);
        for size in [3, 10, 12, 30] {
            let x: Vec<f64> = (0..size).map(|_| random.unit()).collect();
            let (f, rest, count) = (x[0], &x[1..], size as f64 - 1.0);
            let mean = rest.iter().sum::<f64>() / count;
            let g = 1.0 + 9.0 * mean;
            let g4 = 1.0
                + 10.0 * count
                + rest.iter().map(|x| x * x - 10.0 * (4.0 * PI * x).cos()).sum::<f64>();
            let (f6, g6) = (
                1.0 - (-4.0 * f).exp() * (6.0 * PI * f).sin().powi(6),
                1.0 + 9.0 * mean.powf(0.25),
            );
            for (function, expected) in [
                (Zdt1, vec![f, g * (1.0 - (f / g).sqrt())]),
                (Zdt2, vec![f, g * (1.0 - (f / g).powi(2))]),
                (Zdt3, vec![f, g * (1.0 - (f / g).sqrt() - f / g * (10.0 * PI * f).sin())]),
                (Zdt4, vec![f, g4 * (1.0 - (f / g4).sqrt())]),
                (Zdt6, vec![f6, g6 * (1.0 - (f6 / g6).powi(2))]),
            ] {
                for (found, expected) in objectives(function, &x).iter().zip(expected) {
                    assert!((found - expected).abs() < 1e-11, "{found} for {expected}");
                }
            }
        }
    }

    #[test]
    fn zdt4_has_wider_bounds_after_its_first_gene() {
        let shape = Benchmark::new(Zdt4, 3).unwrap().shape;
        assert_eq!([0, 2].map(|gene| shape.variable(gene).bounds()), [(0.0, 1.0), (-5.0, 5.0)]);
    }
}
