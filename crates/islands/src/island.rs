//! One island: a population, the records that it leaves, and its end of the channels.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use archipel_core::deme::Deme;
use archipel_core::evaluator::{Budget, Sharing, Tally};
use archipel_core::genome::{diversity, gather};
use archipel_core::population::Statistics;
use archipel_core::{Description, Error, Population, cost, derive_seed};
use crossbeam_channel::{Receiver, Sender};

use crate::migration::MigrationPolicy;
use crate::record::{GenerationRecord, Measurement, evenly_spaced};
use crate::{Arrival, Migration, Mode, Model, split};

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

/// The island that sent them, and copies of its members.
type Migrants = (usize, Arc<Population>);

#[repr(align(128))]
pub(crate) struct Island<'a> {
    pub index: usize,
    pub deme: Deme<'a>,
    pub records: VecDeque<Result<GenerationRecord, Error>>,
    model: &'a Model,
    signals: Arc<Signals>,
    turn: Arc<Turn>,
    sampled: Vec<usize>,
    inbox: Receiver<Migrants>,
    inboxes: Arc<[Sender<Migrants>]>,
    route_seed: u64,
    // Buffers that migration reuses.
    policy: MigrationPolicy,
    emigrants: Arc<Population>,
    targets: Vec<usize>,
    received: Vec<Migrants>,
    arrivals: Population,
}

impl<'a> Island<'a> {
    /// A model's islands, joined by a channel into each.
    pub fn all(model: &'a Model, seed: u64, signals: &Arc<Signals>) -> Vec<Self> {
        let description = &model.description;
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
        let sharing = Sharing { islands: sizes.len(), ..Sharing::alone(seed) };
        let (total, mut first) = (sizes.iter().sum(), 0);
        let island = |(index, inbox): (usize, _)| {
            let turn = Arc::new(Turn(AtomicU64::new(0)));
            let (own_turn, own_signals) = (turn.clone(), signals.clone());
            let budget = Budget {
                evaluations: budgets.as_ref().map(|budgets| budgets[index]),
                generations: model.stop.generations,
                target: model.stop.target,
                halted: Some(Arc::new(move || own_signals.halt(own_turn.0.load(Relaxed)))),
            };
            let own = first..first + sizes[index];
            first = own.end;
            let setup = &model.islands[index];
            Self {
                index,
                deme: Deme::new(
                    &*setup.optimizer,
                    setup.size,
                    setup.initial.as_ref(),
                    &model.scorers[index],
                    budget,
                    Sharing { island: index, ..sharing.clone() },
                ),
                records: VecDeque::new(),
                model,
                signals: signals.clone(),
                turn,
                sampled: evenly_spaced(total)
                    .filter(|member| own.contains(member))
                    .map(|member| member - own.start)
                    .collect(),
                inbox,
                inboxes: inboxes.clone(),
                route_seed: derive_seed(seed, u64::MAX),
                policy: MigrationPolicy::default(),
                emigrants: Arc::new(Population::new(description.shape.clone())),
                targets: Vec::new(),
                received: Vec::new(),
                arrivals: Population::new(description.shape.clone()),
            }
        };
        receivers.into_iter().enumerate().map(island).collect()
    }

    /// Runs a generation and records it. Returns false, having done nothing, if the island is done.
    pub fn advance(&mut self, generation: u64) -> bool {
        let turn = generation * self.inboxes.len() as u64 + self.index as u64;
        if !self.deme.is_active() || turn > self.signals.last_turn.load(Relaxed) {
            return false;
        }
        self.turn.0.store(turn, Relaxed);
        let tally = self.deme.generation().cloned();
        let target =
            self.model.stop.target.map(|target| self.model.description.goal.orient(target));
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
    pub fn next_record(&mut self, generation: u64) -> Result<GenerationRecord, Error> {
        self.records.pop_front().unwrap_or_else(|| {
            let tally = Tally { cut_short: true, ..Tally::default() };
            Ok(self.record(tally, generation))
        })
    }

    fn record(&self, tally: Tally, generation: u64) -> GenerationRecord {
        let model = self.model;
        let needs_members = model.keeps_members() || model.measures_front(generation);
        GenerationRecord {
            measurement: self.measure(generation, tally.evaluations > 0),
            members: needs_members.then(|| Box::new(self.deme.members().clone())),
            stamp: None,
            tally,
        }
    }

    fn measure(&self, generation: u64, has_bred: bool) -> Option<Box<Measurement>> {
        let (model, members) = (self.model, self.deme.members());
        if !model.logs(generation) || members.len() < model.islands[self.index].size {
            return None;
        }
        let genomes = members.genomes();
        let own =
            model.log.islands.then(|| diversity(&gather(genomes, evenly_spaced(members.len()))));
        // With several objectives a cost is a rank, and no member has a fitness.
        let Description { constrained, ref objectives, .. } = model.description;
        let costs = if objectives.is_none() { members.costs() } else { &[] };
        let has_fitness = |&cost: &f64| cost::is_feasible(cost, constrained);
        Some(Box::new(Measurement {
            statistics: Statistics::of(costs.iter().copied().filter(has_fitness)),
            sample: gather(genomes, self.sampled.iter().copied()),
            diversity: own.unwrap_or_default(),
            mutation_rate: self.deme.mutation_rate().filter(|_| has_bred),
        }))
    }

    /// Sends copies of the emigrants along each edge, without waiting.
    pub fn send(&mut self, migration: &Migration, generation: u64) {
        let (members, random) = self.deme.members_and_random();
        self.policy.select(migration, members, Arc::make_mut(&mut self.emigrants), random);
        let occasion = (self.route_seed, generation);
        migration.topology.targets(self.index, self.inboxes.len(), occasion, &mut self.targets);
        for &target in &self.targets {
            // Only an asynchronous inbox can be full, and then the migrants are meant to be lost.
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
        self.received.extend(self.inbox.try_iter());
        self.received.sort_by_key(|migrants| migrants.0);
        // A slow asynchronous island may find two sendings from one island, and takes the later.
        self.received.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                std::mem::swap(later, earlier);
            }
            same
        });
        if self.received.is_empty() {
            return;
        }
        self.arrivals.clear();
        for migrant in self.received.iter().flat_map(|migrants| migrants.1.iter()) {
            self.arrivals.push(migrant);
        }
        let optimizer = &*self.model.islands[self.index].optimizer;
        let (members, random) = self.deme.members_and_random();
        self.policy.admit(migration.replace, optimizer, members, &mut self.arrivals, random);
        self.deme.migrated(&self.policy.places);

        let migrants = self
            .received
            .iter()
            .flat_map(|(from, migrants)| migrants.costs().iter().map(|&cost| (*from, cost)));
        for ((from, cost), &accepted) in migrants.zip(&self.policy.accepted) {
            report(Arrival {
                generation,
                from,
                to: self.index,
                fitness: self.model.description.fitness(cost),
                accepted,
            });
        }
        self.received.clear();
    }
}
