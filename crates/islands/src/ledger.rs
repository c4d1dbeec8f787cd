//! Merges the islands' records, by generation and then by island, and applies the stop rules.

use archipel_core::Goal;
use archipel_core::evolution::Figures;
use archipel_core::genome::diversity;
use serde::{Deserialize, Serialize};

use crate::island::{Record, Survey};
use crate::{Arrival, Model, Observer, Reason, Row, Spread, Trace};

/// A run's totals, up to the generation being merged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub generation: u64,
    pub evaluations: u64,
    pub neighbours: u64,
    pub trace: Trace,
    /// The generation and the island of the last improvement.
    pub improved_in: u64,
    pub improved_on: usize,
    /// Each island's evaluations, and the lowest cost that it has scored or taken in.
    pub islands: Vec<(u64, f64)>,
}

pub(crate) struct Ledger<'a> {
    pub totals: Totals,
    model: &'a Model,
    goal: Goal,
    surveys: Vec<Survey>,
    /// How many islands have finished this generation.
    finished: usize,
    /// Whether some island was halted within a generation.
    halted: bool,
    /// The latest of the records' readings.
    reading: Option<(u64, f64)>,
}

impl<'a> Ledger<'a> {
    pub fn new(model: &'a Model) -> Self {
        let totals =
            Totals { islands: vec![(0, f64::INFINITY); model.islands.len()], ..Totals::default() };
        Self {
            totals,
            model,
            goal: model.problem.describe().goal,
            surveys: Vec::new(),
            finished: 0,
            halted: false,
            reading: None,
        }
    }

    pub fn enter(&mut self, island: usize, Record { tally, survey, reading }: Record) {
        let totals = &mut self.totals;
        let (spent, lowest) = &mut totals.islands[island];
        tally.improvements.iter().for_each(|found| *lowest = lowest.min(found.cost));
        if totals.trace.enter(totals.evaluations, &tally.improvements) {
            (totals.improved_in, totals.improved_on) = (totals.generation, island);
        }
        *spent += tally.evaluations;
        totals.evaluations += tally.evaluations;
        totals.neighbours += tally.neighbours;
        self.halted |= tally.halted;
        self.finished += usize::from(!tally.cut_short);
        self.reading = self.reading.into_iter().chain(reading).max_by_key(|reading| reading.0);
        self.surveys.extend(survey.map(|survey| *survey));
    }

    pub fn enter_arrival(&mut self, arrival: &Arrival, observer: &mut dyn Observer) {
        if arrival.accepted {
            let lowest = &mut self.totals.islands[arrival.to].1;
            *lowest = lowest.min(self.goal.orient(arrival.fitness));
        }
        if self.model.log.migrations {
            observer.arrival(arrival);
        }
    }

    /// The target as a cost, if it has been reached.
    pub fn target_reached(&self) -> Option<f64> {
        let target = self.model.stop.target.map(|target| self.goal.orient(target));
        target.filter(|&target| self.totals.trace.best() <= target)
    }

    /// The rule that the records so far meet. `out_of_time` says that they end after the deadline.
    pub fn rule_met(&self, out_of_time: bool) -> Option<Reason> {
        let (stop, totals) = (&self.model.stop, &self.totals);
        let reaches = |count: u64, limit: Option<u64>| limit.is_some_and(|limit| count >= limit);
        let rules = [
            (Reason::Target, self.target_reached().is_some()),
            (Reason::Evaluations, reaches(totals.evaluations, stop.evaluations)),
            // A generation that the clock cut short is not one that these two rules may count.
            (Reason::Generations, !self.halted && reaches(totals.generation, stop.generations)),
            (
                Reason::Stagnation,
                !self.halted && reaches(totals.generation - totals.improved_in, stop.stagnation),
            ),
            (Reason::Seconds, out_of_time),
        ];
        rules.into_iter().find(|rule| rule.1).map(|rule| rule.0)
    }

    /// The generation by which a rule may end the run. No epoch passes it, so none is rolled back.
    pub fn horizon(&self) -> u64 {
        let stop = &self.model.stop;
        let stagnant =
            stop.stagnation.map(|patience| self.totals.improved_in.saturating_add(patience));
        stagnant.into_iter().chain(stop.generations).min().unwrap_or(u64::MAX)
    }

    /// Reports the generation if it is logged, and moves on unless it is the `last`.
    pub fn close(&mut self, last: bool, observer: &mut dyn Observer) {
        let islands = self.model.islands.len();
        let surveyed = self.surveys.len() == islands;
        if surveyed || last {
            if !surveyed || (last && self.finished < islands) {
                self.surveys.clear();
            }
            self.report(observer);
        }
        self.surveys.clear();
        self.finished = 0;
        self.totals.generation += u64::from(!last);
    }

    fn report(&mut self, observer: &mut dyn Observer) {
        let (goal, totals) = (self.goal, &self.totals);
        let row = |evaluations, lowest: f64, population: Option<(Figures, f64)>| Row {
            generation: totals.generation,
            evaluations,
            best_so_far: lowest.is_finite().then(|| goal.orient(lowest)),
            population: population.map(|(figures, diversity)| Spread {
                best: goal.orient(figures.best),
                mean: goal.orient(figures.mean()),
                worst: goal.orient(figures.worst),
                diversity,
            }),
        };
        if self.model.log.islands {
            for (island, &(spent, lowest)) in totals.islands.iter().enumerate() {
                let population =
                    self.surveys.get(island).map(|survey| (survey.figures, survey.diversity));
                observer.island(island, &row(spent, lowest, population));
            }
        }
        let whole = self.surveys.drain(..).reduce(|mut whole, survey| {
            survey.sample.iter().for_each(|genome| whole.sample.push(genome));
            Survey { figures: whole.figures.join(survey.figures), ..whole }
        });
        let population = whole.map(|whole| (whole.figures, diversity(&whole.sample)));
        let (evaluations, lowest) =
            self.reading.unwrap_or((totals.evaluations, totals.trace.best()));
        observer.generation(&row(evaluations, lowest, population));
    }
}
