//! Scores a batch by asking a program, which is started again when it fails.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use archipel_core::genome::{Batch, Genome};
use archipel_core::solution::to_json;
use archipel_core::{Description, Error, FailureKind, OnFailure, Problem, Scores};

use super::answer::read_numbers;
use super::command::Launch;
use super::definition::Definition;
use super::keys::GOING_ON;
use super::pool::Processes;
use super::process::locked;
use super::program::{Program, clipped};

/// One instance of an external problem.
pub(super) struct External {
    definition: Definition,
    pub launch: Arc<Launch>,
    /// Its own, until it is adopted.
    pub processes: Mutex<Processes>,
}

impl External {
    pub fn new(definition: Definition, launch: Launch) -> Self {
        Self { definition, launch: Arc::new(launch), processes: Mutex::default() }
    }

    pub fn of(problem: &dyn Problem) -> Option<&Self> {
        (problem as &dyn Any).downcast_ref()
    }

    /// The line that the program reads.
    fn question(&self, genome: Genome<'_>, seed: u64) -> String {
        let genome = to_json(genome.shape(), &self.definition.solution(genome));
        match self.definition.description.reevaluate {
            Some(_) => format!(r#"{{"seed":{seed},"genome":{genome}}}"#),
            None => genome,
        }
    }

    /// Asks one process about the genomes from `first` on, until they are done or it fails at one.
    /// Returns where the next process must go on.
    fn ask(&self, questions: &[String], first: usize, scores: &mut Scores) -> Result<usize, Error> {
        let processes = locked(&self.processes).clone();
        let stray_line = |program: &Program, deed: &str| {
            processes.doubt(program, deed);
            Error::new(program.sentence(deed) + &program.post_mortem())
        };
        let must_check_start = !self.launch.starts_cleanly.load(Relaxed);
        let mut program = processes.take(&self.launch).map_err(|error| {
            Error::new(format!("{error}\n  genome: {}", clipped(&questions[first])))
        })?;
        if let Some(deed) = program.unasked_output() {
            return Err(stray_line(&program, &deed));
        }

        program.process.send(questions[first..].join("\n") + "\n");
        let mut numbers = Vec::new();
        for (index, question) in questions.iter().enumerate().skip(first) {
            let line = match program.answer() {
                Ok(line) => line,
                Err(silence) => {
                    let deed = program.diagnose(silence);
                    let cause = program.failure(&deed, question);
                    if !self.definition.survives_failures() {
                        return Err(Error::new(cause + GOING_ON));
                    }
                    // Being ended by us is no failure of the genome's.
                    processes.expect_open()?;
                    scores.fail(index, silence, cause);
                    return Ok(index + 1);
                }
            };
            match self.judge(&program, question, &line, &mut numbers)? {
                None => scores.set(index, &numbers),
                Some(cause) => scores.fail(index, FailureKind::NotFinite, cause),
            }
        }

        // A slow program's extra line may be still to come. Only the end of its output tells.
        let mut extra = program.unasked_output();
        if must_check_start && extra.is_none() {
            extra = program.leftover_answer(Instant::now() + program.patience_at_start());
            processes.expect_open()?;
        }
        match extra {
            Some(deed) => return Err(stray_line(&program, &deed)),
            None if must_check_start => self.launch.starts_cleanly.store(true, Relaxed),
            None => processes.put_back(program),
        }
        Ok(questions.len())
    }

    /// Reads an answer into `numbers`. Returns the cause of a failure, if it is one that the study
    /// tolerates. An answer of the wrong form never is: the lines may be out of step.
    fn judge(
        &self,
        program: &Program,
        question: &str,
        line: &str,
        numbers: &mut Vec<f64>,
    ) -> Result<Option<String>, Error> {
        let answered = |remark: &str| format!("answered {:?}, {remark}", clipped(line));
        let fatal = |remark: &str| Error::new(program.failure(&answered(remark), question));
        if !read_numbers(line, numbers) {
            return Err(fatal("which is no number"));
        }
        let description = &self.definition.description;
        let is_finite = numbers.iter().all(|number| number.is_finite());
        // A lone `nan` will do for all the numbers of a failure.
        if numbers.len() != description.score_length() && (is_finite || numbers.len() > 1) {
            let wanted = self.definition.wanted_answer();
            let error = fatal(&format!("but the study calls for {wanted}"));
            return Err(if description.score_length() > 1 { error.at("goal") } else { error });
        }
        match description.on_failure {
            _ if is_finite => Ok(None),
            OnFailure::Stop => {
                Err(fatal("but a fitness must be finite, unless `on_failure` is \"worst\""))
            }
            _ => Ok(Some(program.remark(&answered("which is not finite"), question))),
        }
    }
}

impl Problem for External {
    fn describe(&self) -> Description {
        self.definition.description.clone()
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        let question = |(index, genome)| self.question(genome, scores.seed(index));
        let questions: Vec<String> = batch.iter().enumerate().map(question).collect();
        let mut next = 0;
        while next < questions.len() {
            next = self.ask(&questions, next, scores)?;
        }
        let processes = || locked(&self.processes).clone();
        self.launch
            .check_instance()
            .inspect_err(|error| processes().doubt_answers(&self.launch, error))
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        self.definition.solution(genome)
    }

    fn genes(&self, solution: &[f64]) -> Result<Vec<f64>, Error> {
        Ok(self.definition.genes(solution))
    }
}
