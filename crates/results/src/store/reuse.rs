//! What a folder holds that saves or guards work: answers, probes, and runs under other budgets.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use archipel_study::{Failure, Run};

use super::journal::Reader;
use super::{Folder, Manifest, SavedRun, Store};
use crate::format::answers::{Probe, Role, StoredAnswer};
use crate::format::journal::{Entry, Location};
use crate::format::run::{StopRule, StoredRun};

/// The most probes that an instance keeps, and is asked.
pub const MOST_PROBES: usize = 12;

struct ProbePlace {
    location: Location,
    role: Role,
    quality: (f64, f64),
}

struct AnswersPlace {
    location: Location,
    sequence: u64,
    problem: u64,
    spent: u64,
    count: u64,
    seconds: f64,
}

/// An index of those entries.
#[derive(Default)]
pub struct Reusable {
    /// The directory of the journals.
    store: PathBuf,
    /// The runs that are not the study's, by their families.
    pub(super) relatives: HashMap<u64, Vec<Location>>,
    /// By their sequences, once the scan is over.
    answers: Vec<AnswersPlace>,
    /// By their problems.
    probes: HashMap<u64, Vec<ProbePlace>>,
    /// The journals that no longer count: for their probes, and for their answers.
    forgotten: [Vec<u64>; 2],
    /// For each problem, the evaluations that have succeeded in finished runs.
    successes: HashMap<u64, u64>,
}

/// What earlier sweeps have left for a run that is not stored.
pub enum Inheritance {
    /// It ended by a rule that the other budget did not touch, and is the same now.
    Whole(Box<StoredRun>),
    /// States from which it may go on, the furthest first.
    States(Vec<Location>),
}

impl Reusable {
    pub(super) fn new(folder: &Folder) -> Self {
        Self { store: folder.store(), ..Self::default() }
    }

    pub(super) fn note(&mut self, location: Location, entry: Entry) {
        match entry {
            Entry::Answers(own) => self.answers.push(AnswersPlace {
                location,
                sequence: own.sequence,
                problem: own.problem,
                spent: own.spent,
                count: own.answers.len() as u64,
                seconds: own.seconds,
            }),
            Entry::Probe(probe) => {
                let place = ProbePlace { location, role: probe.role, quality: probe.quality() };
                self.probes.entry(probe.problem).or_default().push(place);
            }
            Entry::ForgetProbes(journals) => self.forgotten[0].extend(journals),
            Entry::ForgetAnswers(journals) => {
                self.forgotten.iter_mut().for_each(|all| all.extend(&journals));
            }
            _ => {}
        }
    }

    pub(super) fn note_run(&mut self, run: &StoredRun) {
        let successes = run.result.evaluations.saturating_sub(run.result.extras.failures);
        if let Some(keys) = &run.keys {
            *self.successes.entry(keys.problem).or_default() += successes;
        }
    }

    /// Drops what is forgotten. Journals may say so in any order.
    pub(super) fn settle(&mut self) {
        self.forgotten.iter_mut().for_each(|journals| journals.sort_unstable());
        let [probes, answers] = &self.forgotten;
        for places in self.probes.values_mut() {
            places.retain(|own| probes.binary_search(&own.location.journal).is_err());
        }
        self.answers.retain(|own| answers.binary_search(&own.location.journal).is_err());
        self.answers.sort_by_key(|own| (own.sequence, own.spent));
    }

    /// The journals that hold its probes and answers.
    pub(super) fn journals(&self) -> Vec<u64> {
        let probes = self.probes.values().flatten().map(|own| own.location);
        let places = probes.chain(self.answers.iter().map(|own| own.location));
        Vec::from_iter(BTreeSet::from_iter(places.map(|place| place.journal)))
    }

    /// Whether some evaluation of a problem is known to have succeeded.
    pub fn has_success(&self, problem: u64) -> bool {
        self.probe_count(problem) > 0 || self.successes.get(&problem).is_some_and(|&all| all > 0)
    }

    /// The time that the stored answers took.
    pub fn seconds_of_answers(&self) -> f64 {
        self.answers.iter().map(|own| own.seconds).sum()
    }

    /// How many probes a problem has.
    pub fn probe_count(&self, problem: u64) -> usize {
        self.probes.get(&problem).map_or(0, Vec::len)
    }

    /// For each problem, how many probes to ask: one for each 100 evaluations, from 2 to a dozen.
    pub fn probes_wanted(&self) -> HashMap<u64, usize> {
        let mut answers: HashMap<u64, u64> = HashMap::new();
        self.answers.iter().for_each(|own| *answers.entry(own.problem).or_default() += own.count);
        let wanted = |problem: &u64| {
            let stored = answers.get(problem).max(self.successes.get(problem));
            (*problem, (stored.unwrap_or(&0) / 100).clamp(2, MOST_PROBES as u64) as usize)
        };
        self.probes.keys().map(wanted).collect()
    }

    /// Some of a problem's probes, all different: the roles in turn, and the very best first.
    pub fn probes(&self, problem: u64, count: usize) -> Result<Vec<Probe>, Failure> {
        let mut places = Vec::from_iter(self.probes.get(&problem).into_iter().flatten());
        places
            .sort_by(|a, b| a.quality.partial_cmp(&b.quality).unwrap_or(std::cmp::Ordering::Equal));
        let mut seen = [0; 3];
        let turn = |place: &ProbePlace| {
            seen[place.role as usize] += 1;
            (seen[place.role as usize], place.role as usize, place.location)
        };
        let mut turns = Vec::from_iter(places.into_iter().map(turn));
        turns.sort_by_key(|&(round, role, _)| (round, role));

        let (mut reader, mut probes) = (Reader::new(self.store.clone()), Vec::<Probe>::new());
        for (_, _, location) in turns {
            if probes.len() < count
                && let Entry::Probe(probe) = reader.read(location)?
                && !probes.iter().any(|own| (&own.genes, own.seed) == (&probe.genes, probe.seed))
            {
                probes.push(*probe);
            }
        }
        Ok(probes)
    }

    /// The answers that a run was given under any budget and logs, from the epoch in which it had
    /// spent so much. Those of earlier epochs are in the state that it goes on from.
    pub fn answers(&self, run: &Run<'_>, spent: u64) -> Result<Vec<StoredAnswer>, Failure> {
        let key = run.answers_key();
        let rest = &self.answers[self.answers.partition_point(|own| own.sequence < key)..];
        let places = &rest[..rest.partition_point(|own| own.sequence == key)];
        let epoch =
            places.iter().map(|own| own.spent).filter(|&own| own <= spent).max().unwrap_or(0);
        let (mut reader, mut all) = (Reader::new(self.store.clone()), Vec::new());
        for place in places.iter().filter(|own| own.spent >= epoch) {
            if let Entry::Answers(own) = reader.read(place.location)? {
                all.extend(own.answers);
            }
        }
        Ok(all)
    }

    /// What the same run under other budgets has left. Its model must not read the budget.
    pub fn inheritance(&self, run: &Run<'_>) -> Result<Inheritance, Failure> {
        let (stop, mut states) = (run.group.instance.stop, Vec::new());
        let limits = [stop.evaluations, stop.generations];
        let relatives = (!self.relatives.is_empty()).then(|| self.relatives.get(&run.family()));
        let mut reader = Reader::new(self.store.clone());
        for &location in relatives.flatten().into_iter().flatten() {
            let Some(relative) = reader.read(location)?.into_run() else { continue };
            let (Some(keys), result) = (relative.keys, &relative.result) else { continue };
            let spent = [result.evaluations, result.generations];
            let is_untouched = |index: usize| {
                let both = [keys.limits[index], limits[index]];
                both[0] == both[1] || both.iter().flatten().all(|&limit| spent[index] < limit)
            };
            let is_own_end = !result.extras.read_budget && result.stop != StopRule::Stopped;
            if is_own_end && is_untouched(0) && is_untouched(1) {
                let whole = StoredRun::of(run, relative.result, relative.logs);
                let continuation = relative.continuation;
                return Ok(Inheritance::Whole(Box::new(StoredRun { continuation, ..whole })));
            }
            if spent.iter().zip(limits).all(|(&spent, limit)| limit.is_none_or(|own| spent <= own))
            {
                states.extend(relative.continuation.map(|state| (result.evaluations, state)));
            }
        }
        states.sort_by_key(|&(evaluations, _)| std::cmp::Reverse(evaluations));
        Ok(Inheritance::States(states.into_iter().map(|(_, state)| state).collect()))
    }

    /// One of an [`Inheritance`]'s states, unless it is of another release.
    pub fn state(&self, location: Location) -> Result<Option<SavedRun>, Failure> {
        Ok(match Reader::new(self.store.clone()).read(location)? {
            Entry::Continuation(bytes) => SavedRun::decode(&bytes).map(|(_, saved)| saved),
            _ => None,
        })
    }
}

/// The answers that a folder holds for a run, in the order in which they came.
pub fn stored_answers(folder: &Path, run: &Run<'_>) -> Result<Vec<StoredAnswer>, Failure> {
    let manifest = Manifest::of(run.group.study);
    Store::scan(&Folder::new(folder), &manifest, |_| {})?.reusable.answers(run, 0)
}
