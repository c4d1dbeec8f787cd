//! What a run has done up to the moment that the aggregator has reached.

use std::collections::{BTreeMap, VecDeque};

use archipel_core::FailureKind;
use archipel_core::evaluator::Improvement;
use serde::{Deserialize, Serialize};

use crate::record::State;
use crate::{Arrival, Model, Summary, Trace};

/// Further kinds of failure are counted together.
const MOST_FAILURE_KINDS: usize = 32;

/// The evaluations of a run that failed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Failures {
    /// How many there were.
    pub count: u64,
    /// How many of each kind, which is the first line of the cause.
    pub kinds: BTreeMap<String, u64>,
    /// The cause of the first.
    pub first: Option<String>,
    /// Whether one was a timeout, which may not happen again.
    pub timed_out: bool,
}

impl Failures {
    pub(super) fn add(&mut self, kind: FailureKind, cause: String) {
        let name = cause.lines().next().unwrap_or_default();
        let has_room = self.kinds.len() < MOST_FAILURE_KINDS || self.kinds.contains_key(name);
        *self.kinds.entry(if has_room { name } else { "other" }.to_owned()).or_default() += 1;
        self.count += 1;
        self.timed_out |= kind == FailureKind::Timeout;
        self.first.get_or_insert(cause);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Totals {
    /// The lowest generation that some island has not finished.
    pub generation: u64,
    pub failures: Failures,
    /// How the best cost has moved.
    pub trace: Trace,
    /// The generation of the last improvement, and the island that made it.
    pub improved_in: u64,
    pub improved_on: usize,
    pub islands: Vec<IslandTotals>,
    pub summary: Summary,
    /// The migrants of each admission that is not yet reported, and how many came before those.
    pub(super) admissions: VecDeque<Vec<Arrival>>,
    pub(super) reported: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct IslandTotals {
    pub evaluations: u64,
    /// The generations that it has finished, and its state after the last.
    pub generations: u64,
    pub state: Option<Box<State>>,
    /// The lowest cost that it has scored or taken in.
    pub lowest: f64,
    /// How often it has improved on the run's best.
    pub improvements: u64,
    /// The evaluations of its finished local searches, and where any present one began.
    neighbours: u64,
    searching_from: Option<u64>,
    /// The numbers of its admissions whose descendants are not yet counted.
    followed: VecDeque<usize>,
}

impl IslandTotals {
    pub(super) fn switch_phase(&mut self, evaluation: u64, begins_local_search: bool) {
        self.neighbours += self.searching_from.map_or(0, |first| evaluation - first);
        self.searching_from = begins_local_search.then_some(evaluation);
    }
}

impl Totals {
    pub(super) fn new(model: &Model) -> Self {
        let mut trace = Trace::default();
        let objectives = model.description.objectives.as_ref();
        if objectives.is_some_and(|all| !all.reference.is_empty()) && !model.description.constrained
        {
            // Curves start at the first evaluation, and nothing is measured yet.
            trace.set(Improvement { evaluation: 1, cost: 0.0 });
        }
        let island = IslandTotals { lowest: f64::INFINITY, ..IslandTotals::default() };
        Self {
            generation: 0,
            failures: Failures::default(),
            trace,
            improved_in: 0,
            improved_on: 0,
            islands: vec![island; model.islands.len()],
            summary: Summary::default(),
            admissions: VecDeque::new(),
            reported: 0,
        }
    }

    pub fn evaluations(&self) -> u64 {
        self.islands.iter().map(|island| island.evaluations).sum()
    }

    /// The evaluations that local search spent.
    pub fn neighbours(&self) -> u64 {
        let under_way =
            |own: &IslandTotals| own.searching_from.map_or(0, |first| own.evaluations + 1 - first);
        self.islands.iter().map(|island| island.neighbours + under_way(island)).sum()
    }

    /// Holds an island's arrivals back until their descendants are counted.
    pub(super) fn follow(&mut self, island: usize, arrivals: Vec<Arrival>) {
        self.islands[island].followed.push_back(self.reported + self.admissions.len());
        self.admissions.push_back(arrivals);
    }

    pub(super) fn count_descendants(&mut self, island: usize, counts: Vec<u64>) {
        let Some(number) = self.islands[island].followed.pop_front() else { return };
        for (arrival, count) in self.admissions[number - self.reported].iter_mut().zip(counts) {
            arrival.descendants = Some(count);
        }
    }
}
