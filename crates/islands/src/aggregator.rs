//! Merges the islands' records, by generation and then by island, and applies the stop rules.

use archipel_core::evaluator::Improvement;
use archipel_core::genome::diversity;
use archipel_core::population::Statistics;
use archipel_core::{Error, Population};

use crate::checkpoint::Totals;
use crate::record::{GenerationRecord, Measurement};
use crate::{Arrival, Model, Observer, Reason, Row, Spread, front};

/// A run gives up if it starts with this many failures in a row.
const MOST_LEADING_FAILURES: u64 = 100;

pub(crate) struct Aggregator<'a> {
    pub totals: Totals,
    /// Each island's members as of the latest record that had them.
    pub members: Vec<Population>,
    model: &'a Model,
    measurements: Vec<Measurement>,
    /// How many islands have finished this generation.
    finished: usize,
    /// Whether some island was halted within a generation.
    halted: bool,
    /// The latest of the records' stamps.
    stamp: Option<(u64, f64)>,
}

impl<'a> Aggregator<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (description, islands) = (&model.description, model.islands.len());
        let mut totals = Totals { islands: vec![(0, f64::INFINITY); islands], ..Totals::default() };
        if description.objectives.is_some() && !description.constrained {
            // Curves start at the first evaluation, and nothing is measured yet.
            totals.trace.set(Improvement { evaluation: 1, cost: 0.0 });
        }
        Self {
            totals,
            members: vec![Population::new(description.shape.clone()); islands],
            model,
            measurements: Vec::new(),
            finished: 0,
            halted: false,
            stamp: None,
        }
    }

    pub fn enter(&mut self, island: usize, record: GenerationRecord) -> Result<(), Error> {
        let GenerationRecord { tally, measurement, members, stamp } = record;
        let totals = &mut self.totals;
        let (spent, lowest) = &mut totals.islands[island];
        tally.improvements.iter().for_each(|found| *lowest = lowest.min(found.cost));
        if totals.trace.enter(totals.evaluations, &tally.improvements) {
            (totals.improved_in, totals.improved_on) = (totals.generation, island);
        }
        totals.failures.append(totals.evaluations, tally.failures);
        *spent += tally.evaluations;
        totals.evaluations += tally.evaluations;
        totals.neighbours += tally.neighbours;
        totals.used_deltas |= tally.used_deltas;
        self.halted |= tally.halted;
        self.finished += usize::from(!tally.cut_short);
        self.stamp = self.stamp.into_iter().chain(stamp).max_by_key(|stamp| stamp.0);
        self.measurements.extend(measurement.map(|measurement| *measurement));
        if let Some(members) = members {
            self.members[island] = *members;
        }
        match &totals.failures.first {
            Some(cause) if totals.failures.leading >= MOST_LEADING_FAILURES => {
                Err(Error::new(format!(
                    "the first {MOST_LEADING_FAILURES} evaluations all failed; the first because {cause}"
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn enter_arrival(&mut self, arrival: &Arrival, observer: &mut dyn Observer) {
        if let Some(fitness) = arrival.fitness.filter(|_| arrival.accepted) {
            let lowest = &mut self.totals.islands[arrival.to].1;
            *lowest = lowest.min(self.model.description.goal.orient(fitness));
        }
        if self.model.log.migrations {
            observer.arrival(arrival);
        }
    }

    /// Works out the hypervolume, if the generation just entered is on its schedule.
    pub fn measure_scheduled_front(&mut self) {
        if self.model.measures_front(self.totals.generation) {
            let members = std::mem::take(&mut self.members);
            self.measure_front(&members);
            self.members = members;
        }
    }

    /// With several objectives, enters the hypervolume of these islands as the run's best.
    pub fn measure_front<'p>(&mut self, islands: impl IntoIterator<Item = &'p Population>) {
        let Some(objectives) = &self.model.description.objectives else { return };
        let totals = &mut self.totals;
        let cost = front::of(islands).map_or(f64::INFINITY, |all| front::cost(&all, objectives));
        if totals.trace.points().iter().all(|earlier| cost < earlier.cost) {
            totals.improved_in = totals.generation;
        }
        totals.trace.set(Improvement { evaluation: totals.evaluations, cost });
    }

    /// The target as a cost, if it has been reached.
    pub fn target_reached(&self) -> Option<f64> {
        let (description, best) = (&self.model.description, self.totals.trace.best());
        let target = description.goal.orient(self.model.stop.target?);
        (best <= target).then_some(target)
    }

    /// The rule that the records so far meet. `out_of_time` says that they end after the deadline.
    pub fn rule_met(&self, out_of_time: bool) -> Option<Reason> {
        let (model, stop, totals) = (self.model, &self.model.stop, &self.totals);
        let reaches = |count: u64, limit: Option<u64>| limit.is_some_and(|limit| count >= limit);
        let knows_best =
            model.description.objectives.is_none() || model.measures_front(totals.generation);
        let is_stagnant = reaches(totals.generation - totals.improved_in, stop.stagnation);
        let rules = [
            (Reason::Target, self.target_reached().is_some()),
            (Reason::Evaluations, reaches(totals.evaluations, stop.evaluations)),
            // A generation that the clock cut short is not one that these two rules may count.
            (Reason::Generations, !self.halted && reaches(totals.generation, stop.generations)),
            (Reason::Stagnation, !self.halted && knows_best && is_stagnant),
            (Reason::Seconds, out_of_time),
        ];
        rules.into_iter().find(|rule| rule.1).map(|rule| rule.0)
    }

    /// The generation by which a rule may end the run. No epoch passes it, so none is rolled back.
    pub fn horizon(&self) -> u64 {
        let (stop, totals) = (&self.model.stop, &self.totals);
        let by_progress = if self.model.description.objectives.is_none() {
            stop.stagnation.map(|patience| totals.improved_in.saturating_add(patience))
        } else {
            let follows_front = stop.target.is_some() || stop.stagnation.is_some();
            follows_front.then(|| front::next_scheduled(totals.generation))
        };
        by_progress.into_iter().chain(stop.generations).min().unwrap_or(u64::MAX)
    }

    /// Reports the generation if it is logged, and moves on unless it is the `last`.
    pub fn close(&mut self, last: bool, observer: &mut dyn Observer) {
        let islands = self.model.islands.len();
        let measured = self.measurements.len() == islands;
        if measured || last {
            if !measured || (last && self.finished < islands) {
                self.measurements.clear();
            }
            self.report(observer);
        }
        self.measurements.clear();
        self.finished = 0;
        self.totals.generation += u64::from(!last);
    }

    fn report(&mut self, observer: &mut dyn Observer) {
        if self.model.log.islands {
            for (island, &(spent, lowest)) in self.totals.islands.iter().enumerate() {
                observer.island(island, &self.row(spent, lowest, self.measurements.get(island)));
            }
        }
        let rates = || self.measurements.iter().filter_map(|island| island.mutation_rate);
        let mutation_rate = rates().next().map(|_| Statistics::of(rates()).mean());
        let whole = self.measurements.drain(..).reduce(|mut whole, island| {
            island.sample.iter().for_each(|genome| whole.sample.push(genome));
            Measurement { statistics: whole.statistics.join(island.statistics), ..whole }
        });
        let whole = whole.map(|whole| Measurement {
            diversity: diversity(&whole.sample),
            mutation_rate,
            ..whole
        });
        let (evaluations, lowest) =
            self.stamp.unwrap_or((self.totals.evaluations, self.totals.trace.best()));
        observer.generation(&self.row(evaluations, lowest, whole.as_ref()));
    }

    fn row(&self, evaluations: u64, lowest: f64, measurement: Option<&Measurement>) -> Row {
        let description = &self.model.description;
        let fitness = |cost| description.goal.orient(cost);
        let is_feasible = archipel_core::cost::is_feasible(lowest, description.constrained);
        let statistics = measurement.map(|own| own.statistics).filter(|own| own.count > 0);
        Row {
            generation: self.totals.generation,
            evaluations,
            best_so_far: is_feasible.then(|| fitness(lowest)),
            population: statistics.map(|all| Spread {
                best: fitness(all.best),
                mean: fitness(all.mean()),
                worst: fitness(all.worst),
            }),
            diversity: measurement.map(|own| own.diversity),
            mutation_rate: measurement.and_then(|own| own.mutation_rate),
        }
    }
}
