//! One run's answers. The engine repeats, so a run that is given its stored answers goes the same
//! way again without asking the function.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use archipel_core::genome::raw::Raw;
use archipel_core::genome::{Batch, gather};
use archipel_core::{Description, Error, OnFailure, Problem, Scores, scores};
use archipel_islands::Model;
use archipel_results::{Answers, StoredAnswer};
use archipel_study::{Failure, Run};

use super::locked;
use super::samples::{Question, Samples, quality};
use crate::sweep::Shared;

/// Answers that come slower than this are stored.
const SLOW: Duration = Duration::from_millis(1);
/// The most work that waits to be written, and to reach the disk.
const UNWRITTEN: Duration = Duration::from_millis(50);
const UNSYNCED: Duration = Duration::from_secs(10);

pub(crate) struct AnswerBook {
    sweep: Arc<Shared>,
    description: Description,
    sequence: u64,
    problem: u64,
    /// Whether the latest batch was slow, or there has been none.
    is_slow: AtomicBool,
    /// The bits of the samples' bar, so that most quick batches take no lock.
    bar: AtomicU64,
    /// The answers of earlier sweeps that are yet to be given, if there were any.
    stored: OnceLock<Mutex<HashMap<u64, VecDeque<StoredAnswer>>>>,
    /// The run's evaluations at the start of this epoch.
    pub spent: AtomicU64,
    pages: Mutex<Pages>,
}

struct Pages {
    unwritten: Vec<StoredAnswer>,
    /// A signal or a passing fault may be to blame for these, so they wait for a later success.
    failures: Vec<StoredAnswer>,
    samples: Samples,
    written: Instant,
    synced: Instant,
}

/// For each genome of a batch, whether its answer is entered; and how many have been heard.
type Heard = Arc<Mutex<(Vec<bool>, u32)>>;

fn hash(batch: &Batch, index: usize, seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(batch.row::<u8>(index), seed)
}

impl AnswerBook {
    /// The book of a run, and its model with the book.
    pub fn open(sweep: &Arc<Shared>, run: &Run<'_>, model: Model) -> (Arc<Self>, Model) {
        let description = model.problem().describe();
        let (problem, now) = (run.group.study.problem_key(run.group.instance), Instant::now());
        let (samples, (unwritten, failures)) = (Samples::new(problem), Default::default());
        let book = Arc::new(Self {
            sweep: sweep.clone(),
            description,
            sequence: run.answers_key(),
            problem,
            is_slow: true.into(),
            bar: f64::INFINITY.to_bits().into(),
            stored: OnceLock::new(),
            spent: 0.into(),
            pages: Mutex::new(Pages { unwritten, failures, samples, written: now, synced: now }),
        });
        let own = book.clone();
        let model =
            super::intercept(model, book.description.clone(), move |problem, batch, scores| {
                own.answer(problem, batch, scores)
            });
        (book, model)
    }

    /// Takes the answers that earlier sweeps were given.
    pub fn recall(&self, answers: Vec<StoredAnswer>) {
        let mut stored: HashMap<u64, VecDeque<StoredAnswer>> = HashMap::new();
        for answer in answers {
            if answer.failure.is_none() || self.description.on_failure == OnFailure::Worst {
                stored.entry(answer.question).or_default().push_back(answer);
            }
        }
        if !stored.is_empty() {
            self.stored.get_or_init(|| stored.into());
        }
    }

    /// Gives each stored answer once, and asks for the rest.
    fn answer(
        self: &Arc<Self>,
        problem: &Arc<dyn Problem>,
        batch: &Batch,
        scores: &mut Scores,
    ) -> Result<(), Error> {
        let Some(stored) = self.stored.get() else { return self.ask(problem, batch, scores) };
        let (mut stored, mut unknown) = (locked(stored), Vec::new());
        for index in 0..batch.len() {
            let answers = stored.get_mut(&hash(batch, index, scores.seed(index)));
            match answers.and_then(VecDeque::pop_front) {
                None => unknown.push(index),
                Some(StoredAnswer { failure: Some((how, kind)), .. }) => {
                    scores.fail(index, how.into(), kind)
                }
                Some(StoredAnswer { score, .. }) => scores.set(index, &score),
            }
        }
        drop(stored);
        let Some(&first) = unknown.first() else { return Ok(()) };
        // A function that stopped at the target was never asked about the genomes after it.
        if first > 0 && scores.ends_run(first - 1) {
            scores.stop_after(first);
            return Ok(());
        }
        let mut part = scores::select(scores, &unknown);
        self.ask(problem, &gather(batch, unknown.iter().copied()), &mut part)?;
        scores::put_back(scores, &unknown, part);
        Ok(())
    }

    fn ask(
        self: &Arc<Self>,
        problem: &Arc<dyn Problem>,
        batch: &Batch,
        scores: &mut Scores,
    ) -> Result<(), Error> {
        let started = Instant::now();
        let heard =
            self.is_slow.load(Relaxed).then(|| self.listen(problem, batch, scores, started));
        let outcome = problem.evaluate(batch, scores);
        scores::listen(scores, None);

        let mut is_passed = heard.map_or_else(Vec::new, |own| std::mem::take(&mut locked(&own).0));
        for failure in scores::failures(scores) {
            is_passed.resize(batch.len(), false);
            is_passed[failure.index] = true;
        }
        let is_answer = |index: &usize| self.description.is_answer(scores.get(*index));
        let all = 0..scores.answered();
        let count = if outcome.is_ok() { all.len() } else { all.clone().filter(is_answer).count() };
        let is_slow = started.elapsed() >= SLOW * count as u32;
        self.is_slow.store(is_slow, Relaxed);

        let (is_kept, bar) = (
            is_slow || self.sweep.runner.keeps_all_answers,
            f64::from_bits(self.bar.load(Relaxed)),
        );
        let is_plain = self.description.score_length() == 1;
        if !is_kept
            && is_plain
            && all.clone().all(|index| self.description.goal.orient(scores.get(index)[0]) >= bar)
        {
            return outcome;
        }
        let pages = &mut *locked(&self.pages);
        let question =
            |index| Question { problem: &**problem, batch, index, seed: scores.seed(index) };
        for index in all.filter(|index| is_passed.get(*index) != Some(&true) && is_answer(index)) {
            self.enter(pages, question(index), scores.get(index), is_kept);
        }
        self.bar.store(pages.samples.bar().to_bits(), Relaxed);
        // Only under `"worst"` is a cause reduced to its kind.
        if is_kept && self.description.on_failure == OnFailure::Worst {
            pages.failures.extend(scores::failures(scores).iter().map(|own| StoredAnswer {
                failure: Some((own.kind.into(), own.cause.clone())),
                ..self.blank(question(own.index))
            }));
        }
        outcome.and(self.write_if_due(pages).map_err(|failure| Error::new(failure.message)))
    }

    /// Stores a slow batch's answers as they come, so that even a kill loses none.
    fn listen(
        self: &Arc<Self>,
        problem: &Arc<dyn Problem>,
        batch: &Batch,
        scores: &mut Scores,
        started: Instant,
    ) -> Heard {
        let heard: Heard = Arc::new(Mutex::new((vec![false; batch.len()], 0)));
        let seeds = Vec::from_iter((0..batch.len()).map(|index| scores.seed(index)));
        let (book, problem, batch, own) =
            (self.clone(), problem.clone(), batch.clone(), heard.clone());
        let listener = move |index: usize, score: &[f64]| {
            let (is_entered, count) = &mut *locked(&own);
            *count += 1;
            if started.elapsed() >= SLOW * *count && book.description.is_answer(score) {
                let pages = &mut *locked(&book.pages);
                let question =
                    Question { problem: &*problem, batch: &batch, index, seed: seeds[index] };
                book.enter(pages, question, score, true);
                is_entered[index] = true;
                // A journal that has failed fails again when the run is stored.
                let _ = book.write_if_due(pages);
            }
        };
        scores::listen(scores, Some(Arc::new(listener)));
        heard
    }

    fn enter(&self, pages: &mut Pages, question: Question<'_>, score: &[f64], is_kept: bool) {
        pages.samples.offer(question, score, quality(&self.description, score));
        if is_kept {
            if !self.sweep.runner.cancel.load(Relaxed) {
                pages.unwritten.append(&mut pages.failures);
            }
            pages.unwritten.push(StoredAnswer { score: score.to_vec(), ..self.blank(question) });
        }
    }

    fn blank(&self, Question { problem, batch, index, seed }: Question<'_>) -> StoredAnswer {
        let solution =
            self.sweep.runner.keeps_all_answers.then(|| problem.solution(batch.get(index)));
        let (question, solution) = (hash(batch, index, seed), solution.unwrap_or_default());
        StoredAnswer { question, score: Vec::new(), failure: None, solution }
    }

    fn write_if_due(&self, pages: &mut Pages) -> Result<(), Failure> {
        if pages.unwritten.is_empty() || pages.written.elapsed() < UNWRITTEN {
            return Ok(());
        }
        self.write(pages, true)?;
        if pages.synced.elapsed() > UNSYNCED {
            pages.synced = Instant::now();
            self.sweep.journal.sync()?;
        }
        Ok(())
    }

    fn write(&self, pages: &mut Pages, with_probes: bool) -> Result<(), Failure> {
        let (journal, answers) = (&self.sweep.journal, std::mem::take(&mut pages.unwritten));
        // No answer is stored without probes to guard it.
        if with_probes || !answers.is_empty() {
            pages
                .samples
                .take(&self.description)
                .try_for_each(|probe| journal.append_probe(probe))?;
        }
        if !answers.is_empty() {
            let (sequence, problem, spent) =
                (self.sequence, self.problem, self.spent.load(Relaxed));
            let seconds = pages.written.elapsed().as_secs_f64();
            journal.append_answers(Answers { sequence, problem, spent, seconds, answers })?;
            pages.written = Instant::now();
            self.sweep.runner.has_stored.store(true, Relaxed);
        }
        Ok(())
    }

    /// Writes all that an unfinished run has learnt, its best too.
    pub fn save(&self) -> Result<(), Failure> {
        self.write(&mut locked(&self.pages), true)
    }

    /// Writes the rest of a finished run's answers, and its probes if its instance wants more.
    pub fn close(&self, wants_probes: bool) -> Result<(), Failure> {
        let pages = &mut *locked(&self.pages);
        pages.unwritten.append(&mut pages.failures);
        self.write(pages, wants_probes)
    }
}
