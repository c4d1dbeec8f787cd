//! One island: a population, the records that it leaves, and its end of the channels.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use archipel_core::evolution::{Allowance, Cohort, Figures, Population, Tally};
use archipel_core::genome::{Batch, diversity};
use archipel_core::{Error, Goal, derive_seed};
use crossbeam_channel::{Receiver, Sender};

use crate::migration::Customs;
use crate::{Arrival, Migration, Mode, Model, split};

/// Diversity is measured on at most this many members.
pub(crate) const SAMPLE: usize = 32;

/// What one island did in one generation.
#[derive(Default)]
pub(crate) struct Record {
    pub tally: Tally,
    pub survey: Option<Box<Survey>>,
    /// Under `async`, the whole run's evaluations and lowest cost when this generation ended.
    pub reading: Option<(u64, f64)>,
}

/// An island's members at the end of a logged generation.
pub(crate) struct Survey {
    pub figures: Figures,
    /// Its members among the evenly spaced ones of the whole run.
    pub sample: Batch,
    /// Its own diversity, if islands are logged.
    pub diversity: f64,
}

/// What tells islands to stop within an epoch.
pub(crate) struct Signals {
    /// The turn at which the run is known to end. Later turns would be dropped.
    pub last_turn: AtomicU64,
    pub deadline: Option<Instant>,
    pub abandoned: Arc<AtomicBool>,
}

impl Signals {
    pub fn halt(&self, turn: u64) -> bool {
        turn > self.last_turn.load(Relaxed) || self.abandoned.load(Relaxed) || self.is_late()
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// A generation of one island, numbered in the order in which evaluations count.
#[repr(align(128))]
struct Turn(AtomicU64);

type Parcel = (usize, Arc<Cohort>);

#[repr(align(128))]
pub(crate) struct Island<'a> {
    pub index: usize,
    pub population: Population<'a>,
    pub records: VecDeque<Result<Record, Error>>,
    model: &'a Model,
    goal: Goal,
    signals: Arc<Signals>,
    turn: Arc<Turn>,
    sampled: Vec<usize>,
    inbox: Receiver<Parcel>,
    inboxes: Arc<[Sender<Parcel>]>,
    route_seed: u64,
    // Buffers that migration reuses.
    customs: Customs,
    emigrants: Arc<Cohort>,
    targets: Vec<usize>,
    parcels: Vec<Parcel>,
    arrivals: Cohort,
}

fn evenly_spaced(members: usize) -> impl Iterator<Item = usize> {
    let count = members.min(SAMPLE);
    (0..count).map(move |index| index * members / count)
}

impl<'a> Island<'a> {
    /// A model's islands, joined by a channel into each.
    pub fn all(model: &'a Model, seed: u64, signals: &Arc<Signals>) -> Vec<Self> {
        let description = model.problem.describe();
        let sizes: Vec<usize> = model.islands.iter().map(|island| island.size).collect();
        let budgets = model.stop.evaluations.map(|budget| split(budget, &sizes));
        let (inboxes, receivers): (Vec<_>, Vec<_>) = match &model.migration {
            // Room for two migrations, beyond which a slow asynchronous island misses some.
            Some(migration) if migration.mode == Mode::Asynchronous => {
                let edges = migration.topology.in_degrees(sizes.len());
                edges.iter().map(|edges| crossbeam_channel::bounded(2 * edges)).unzip()
            }
            _ => sizes.iter().map(|_| crossbeam_channel::unbounded()).unzip(),
        };
        let inboxes: Arc<[_]> = inboxes.into();
        let (total, mut first) = (sizes.iter().sum(), 0);
        let island = |(index, inbox): (usize, _)| {
            let turn = Arc::new(Turn(AtomicU64::new(0)));
            let (own_turn, own_signals) = (turn.clone(), signals.clone());
            let allowance = Allowance {
                evaluations: budgets.as_ref().map(|budgets| budgets[index]),
                target: model.stop.target,
                halted: Some(Arc::new(move || own_signals.halt(own_turn.0.load(Relaxed)))),
            };
            let own = first..first + sizes[index];
            first = own.end;
            let stream = derive_seed(seed, index as u64);
            Self {
                index,
                population: Population::new(
                    &model.islands[index],
                    &model.scorers[index],
                    stream,
                    allowance,
                ),
                records: VecDeque::new(),
                model,
                goal: description.goal,
                signals: signals.clone(),
                turn,
                sampled: evenly_spaced(total)
                    .filter(|member| own.contains(member))
                    .map(|member| member - own.start)
                    .collect(),
                inbox,
                inboxes: inboxes.clone(),
                route_seed: derive_seed(seed, u64::MAX),
                customs: Customs::default(),
                emigrants: Arc::new(Cohort::new(description.shape.clone())),
                targets: Vec::new(),
                parcels: Vec::new(),
                arrivals: Cohort::new(description.shape.clone()),
            }
        };
        receivers.into_iter().enumerate().map(island).collect()
    }

    /// Runs a generation and records it. Returns false, having done nothing, if the island is done.
    pub fn advance(&mut self, generation: u64) -> bool {
        let turn = generation * self.inboxes.len() as u64 + self.index as u64;
        if !self.population.is_active() || turn > self.signals.last_turn.load(Relaxed) {
            return false;
        }
        self.turn.0.store(turn, Relaxed);
        let tally = self.population.generation().cloned();
        let target = self.model.stop.target.map(|target| self.goal.orient(target));
        let ends_run = tally.as_ref().map_or(true, |tally| {
            tally.improvements.last().zip(target).is_some_and(|(best, target)| best.cost <= target)
        });
        if ends_run {
            self.signals.last_turn.fetch_min(turn, Relaxed);
        }
        self.records.push_back(tally.map(|tally| self.record(tally, generation)));
        true
    }

    /// The record of the next generation, in which a spent island only sat still.
    pub fn next_record(&mut self, generation: u64) -> Result<Record, Error> {
        self.records.pop_front().unwrap_or_else(|| {
            let tally = Tally { cut_short: true, ..Tally::default() };
            Ok(self.record(tally, generation))
        })
    }

    fn record(&self, tally: Tally, generation: u64) -> Record {
        Record { tally, survey: self.survey(generation), reading: None }
    }

    fn survey(&self, generation: u64) -> Option<Box<Survey>> {
        let members = self.population.members();
        if !self.model.logs(generation) || members.len() < self.population.algorithm().size {
            return None;
        }
        let gather = |chosen: &mut dyn Iterator<Item = usize>| {
            let mut batch = Batch::new(members.get(0).0.shape().clone());
            chosen.for_each(|member| batch.push(members.get(member).0));
            batch
        };
        let own =
            self.model.log.islands.then(|| diversity(&gather(&mut evenly_spaced(members.len()))));
        let sample = gather(&mut self.sampled.iter().copied());
        Some(Box::new(Survey {
            figures: members.figures(),
            sample,
            diversity: own.unwrap_or_default(),
        }))
    }

    /// Sends copies of the emigrants along each edge, without waiting.
    pub fn send(&mut self, migration: &Migration, generation: u64) {
        let (members, random) = self.population.harbour();
        self.customs.select(migration, members, Arc::make_mut(&mut self.emigrants), random);
        let occasion = (self.route_seed, generation);
        migration.topology.targets(self.index, self.inboxes.len(), occasion, &mut self.targets);
        for &target in &self.targets {
            // Only an asynchronous inbox can be full, and then the parcel is meant to be lost.
            let _ = self.inboxes[target].try_send((self.index, self.emigrants.clone()));
        }
    }

    /// Takes in what has arrived, in the order of the senders, and reports each migrant.
    pub fn receive(
        &mut self,
        migration: &Migration,
        generation: u64,
        mut report: impl FnMut(Arrival),
    ) {
        self.parcels.extend(self.inbox.try_iter());
        self.parcels.sort_by_key(|parcel| parcel.0);
        // A slow asynchronous island may find two parcels from one sender, and takes the later.
        self.parcels.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                std::mem::swap(later, earlier);
            }
            same
        });
        if self.parcels.is_empty() {
            return;
        }
        self.arrivals.clear();
        for (genome, cost) in self.parcels.iter().flat_map(|parcel| parcel.1.iter()) {
            self.arrivals.push(genome, cost);
        }
        let elites = self.population.algorithm().elites;
        let (members, random) = self.population.harbour();
        self.customs.admit(migration.replace, elites, members, &self.arrivals, random);

        let migrants = self
            .parcels
            .iter()
            .flat_map(|(from, parcel)| parcel.iter().map(|(_, cost)| (*from, cost)));
        for ((from, cost), &accepted) in migrants.zip(&self.customs.accepted) {
            report(Arrival {
                generation,
                from,
                to: self.index,
                fitness: self.goal.orient(cost),
                accepted,
            });
        }
        self.parcels.clear();
    }
}
