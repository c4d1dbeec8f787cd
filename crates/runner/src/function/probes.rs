//! Whether a function still gives the answers that a folder has stored.

use archipel_core::genome::Batch;
use archipel_core::kinds::Number;
use archipel_core::{Error, FailureKind, Problem, scores};
use archipel_results::{Probe, Reusable};
use archipel_study::{Failure, Study, StudyInstance};

/// Two answers may differ by this share through rounding, or by the second in single precision.
const ROUNDING: [f64; 2] = [1e-9, 1e-5];
/// Near 0, by this share of the largest answer.
const CANCELLATION: f64 = 1e-13;

/// What the probes of a study's instances showed.
#[derive(Default)]
pub(crate) struct Probing {
    /// An answer that has changed, in words.
    pub change: Option<String>,
    /// Whether a function that is not said to be noisy gave two answers to one question.
    pub is_noisy: bool,
    /// The probes that were answered, with their answers of today.
    pub answered: Vec<Probe>,
}

/// A score, or how the evaluation failed.
type Answer = Result<Vec<f64>, FailureKind>;

impl Probing {
    pub fn of(study: &Study, stored: &Reusable) -> Result<Self, Failure> {
        let (mut probing, mut wanted) = (Self::default(), stored.probes_wanted());
        for instance in study.setup.instances() {
            let problem = study.problem_key(instance);
            let Some(count) = wanted.remove(&problem) else { continue };
            let probes = stored.probes(problem, count)?;
            probing.add(instance, probes).map_err(|error| {
                Failure::work(format!(
                    "cannot score stored genomes of {} again: {error}",
                    instance.name
                ))
            })?;
        }
        Ok(probing)
    }

    fn add(&mut self, instance: &StudyInstance, mut probes: Vec<Probe>) -> Result<(), Error> {
        let (problem, description) = (&*instance.problem, instance.problem.describe());
        // A probe may be in another encoding than the problem's default.
        if probes.is_empty() || !problem.encodings().is_empty() {
            return Ok(());
        }
        let numbers = probes.iter().flat_map(|probe| &probe.score).filter(|own| own.is_finite());
        let scale = numbers.fold(0.0, |largest: f64, number| largest.max(number.abs()));
        let agree = |first: &Answer, second: &Answer| match (first, second) {
            (Ok(first), Ok(second)) => {
                first.len() == second.len()
                    && first.iter().zip(second).all(|(&a, &b)| is_close(a, b, scale))
            }
            (Err(FailureKind::Timeout), _) | (_, Err(FailureKind::Timeout)) => true,
            _ => first == second,
        };

        let answers = ask(problem, &probes)?;
        let mut pairs = probes.iter().zip(&answers);
        if let Some((probe, answer)) =
            pairs.find(|(probe, now)| !agree(&Ok(probe.score.clone()), now))
        {
            if answers
                .iter()
                .zip(&ask(problem, &probes)?)
                .all(|(first, second)| agree(first, second))
            {
                let now = answer
                    .as_ref()
                    .map_or("fails".into(), |score| format!("scores {}", listed(score)));
                let (name, before) = (&instance.name, listed(&probe.score));
                self.change
                    .get_or_insert(format!("a genome of {name} that scored {before} now {now}"));
            } else {
                self.is_noisy |= description.reevaluate.is_none();
            }
        }
        for (mut probe, answer) in probes.drain(..).zip(answers) {
            let Ok(score) = answer else { continue };
            (probe.violation, probe.cost) = super::samples::quality(&description, &score);
            self.answered.push(Probe { score, ..probe });
        }
        Ok(())
    }
}

fn ask(problem: &dyn Problem, probes: &[Probe]) -> Result<Vec<Answer>, Error> {
    let description = problem.describe();
    let genes = Vec::from_iter(probes.iter().map(|probe| &probe.genes[..]));
    let batch = Batch::from_numbers(description.shape.clone(), &genes)?;
    let seeds = probes.iter().map(|probe| probe.seed).collect();
    let mut scores = scores::for_probes(seeds, description.score_length());
    problem.evaluate(&batch, &mut scores)?;
    let answer = |index| match scores::failures(&scores).iter().find(|own| own.index == index) {
        Some(failure) => Err(failure.kind),
        None if description.is_answer(scores.get(index)) => Ok(scores.get(index).to_vec()),
        None => Err(FailureKind::NotFinite),
    };
    Ok((0..scores.answered()).map(answer).collect())
}

fn is_close(first: f64, second: f64, scale: f64) -> bool {
    let is_single = |number: f64| f64::from(number as f32) == number;
    // Whole numbers and halves are exact in either precision, and show nothing of it.
    let is_short = |number: f64| (number * 16.0).fract() == 0.0;
    let is_rough = is_single(first) && is_single(second) && !(is_short(first) && is_short(second));
    let allowed = ROUNDING[usize::from(is_rough)] * first.abs().min(second.abs());
    first.total_cmp(&second).is_eq() || (first - second).abs() <= allowed.max(CANCELLATION * scale)
}

fn listed(score: &[f64]) -> String {
    Vec::from_iter(score.iter().map(|&number| Number(number).to_string())).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_no_change_and_one_in_a_million_is() {
        assert!(is_close(0.1 + 0.2, 0.3, 1.0) && is_close(1e-20, 3e-16, 10.0));
        assert!(is_close(0.3f32.into(), 0.300_000_1f32.into(), 1.0));
        assert!(!is_close(1e6, 1e6 + 1.0, 1e6) && !is_close(0.3, 0.300_000_3, 1.0));
        assert!(is_close(f64::INFINITY, f64::INFINITY, 1.0) && !is_close(f64::INFINITY, 1.0, 1.0));
    }
}
