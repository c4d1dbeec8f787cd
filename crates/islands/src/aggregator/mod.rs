//! Merges the islands' records in the order of the clock, and applies the stop rules.

mod rows;
mod totals;

use archipel_core::Population;
use archipel_core::evaluator::{Improvement, Note};
pub(crate) use totals::Totals;

use crate::clock::{Clock, Moment, end_of};
use crate::island::Island;
use crate::record::{Event, Records};
use crate::summary::MOST_FOLLOWED;
use crate::{Model, Observer, Reason, front};

pub(crate) struct Aggregator<'a> {
    pub totals: Totals,
    model: &'a Model,
    follows_breaks: bool,
    /// The events of one stretch of the clock, each with its island's evaluation.
    events: Vec<(Moment, u64, Event)>,
}

impl<'a> Aggregator<'a> {
    pub fn new(model: &'a Model) -> Self {
        let follows_breaks =
            model.log.summary && model.islands.len() <= MOST_FOLLOWED && !model.keeps_step();
        Self { totals: Totals::new(model), model, follows_breaks, events: Vec::new() }
    }

    /// The moment at which the last island ends the run's present generation, if all have.
    #[inline]
    pub fn end_of_generation(&self, islands: &[Island<'_>], clock: &Clock) -> Option<Moment> {
        let mut latest = None;
        for (island, merged) in islands.iter().zip(&self.totals.islands) {
            if merged.generations <= self.totals.generation {
                let end = clock.moment(island.index, island.records.breaks.front()?.evaluations);
                latest = latest.max(Some(end));
            }
        }
        latest
    }

    /// Enters all that the islands did up to a moment.
    #[inline]
    pub fn advance(
        &mut self,
        to: Moment,
        islands: &mut [Island<'_>],
        clock: &Clock,
        observer: &mut dyn Observer,
    ) {
        let mut events = std::mem::take(&mut self.events);
        for island in islands.iter_mut() {
            let (index, count) =
                (island.index, clock.count(island.index, to).min(island.deme.evaluations()));
            while let Some((own, event)) = island.records.events.pop_front_if(|own| own.0 <= count)
            {
                events.push((clock.moment(index, own), own, event));
            }
            let merged = &mut self.totals.islands[index].evaluations;
            *merged = count.max(*merged);
        }
        if islands.len() > 1 {
            events.sort_by_key(|event| event.0);
        }
        let count_by = |moment| -> u64 {
            islands
                .iter()
                .map(|own| clock.count(own.index, moment).min(own.deme.evaluations()))
                .sum()
        };
        for (moment, own, event) in events.drain(..) {
            let is_arrival = matches!(event, Event::Arrivals(..));
            let number = || {
                count_by(if is_arrival { end_of(clock.time(moment.1, own - 1)) } else { moment })
            };
            self.enter(moment.1, own, event, number, observer);
        }
        self.events = events;
        islands.iter_mut().for_each(|island| self.pass_breaks(island.index, &mut island.records));
    }

    /// Enters an asynchronous island's records as the run's next evaluations.
    pub fn append(
        &mut self,
        island: usize,
        mut records: Records,
        evaluations: u64,
        observer: &mut dyn Observer,
    ) {
        let others = self.totals.evaluations() - self.totals.islands[island].evaluations;
        for (own, event) in std::mem::take(&mut records.events) {
            let number = others + own - u64::from(matches!(event, Event::Arrivals(..)));
            self.enter(island, own, event, || number, observer);
        }
        self.totals.islands[island].evaluations = evaluations;
        self.pass_breaks(island, &mut records);
    }

    #[inline]
    fn pass_breaks(&mut self, island: usize, records: &mut Records) {
        let merged = &mut self.totals.islands[island];
        while let Some(passed) =
            records.breaks.pop_front_if(|own| own.evaluations <= merged.evaluations)
        {
            records.state_bytes -= passed.state.as_ref().map_or(0, |state| state.bytes());
            (merged.generations, merged.state) = (merged.generations + 1, passed.state);
        }
    }

    /// Enters an event of an island's evaluation. `number` finds that among the run's.
    fn enter(
        &mut self,
        island: usize,
        own: u64,
        event: Event,
        number: impl Fn() -> u64,
        observer: &mut dyn Observer,
    ) {
        let totals = &mut self.totals;
        let merged = &mut totals.islands[island];
        match event {
            Event::Improvement(cost) => {
                merged.lowest = merged.lowest.min(cost);
                if cost < totals.trace.best() {
                    totals.trace.push(Improvement { evaluation: number(), cost });
                    (totals.improved_in, totals.improved_on) = (totals.generation, island);
                    merged.improvements += 1;
                }
            }
            Event::Note(Note::Failed(kind, cause)) => totals.failures.add(kind, cause),
            Event::Note(Note::LocalSearch(begins)) => merged.switch_phase(own, begins),
            Event::Note(Note::Answered(answer)) => observer.evaluation(number(), island, &answer),
            Event::Arrivals(mut arrivals, lowest) => {
                merged.lowest = merged.lowest.min(lowest.unwrap_or(f64::INFINITY));
                let evaluations = if self.model.log.migrations { number() } else { 0 };
                arrivals.iter_mut().for_each(|arrival| arrival.evaluations = evaluations);
                if self.model.log.summary {
                    totals.summary.first_arrival.get_or_insert_with(number);
                }
                totals.follow(island, arrivals);
            }
            Event::Descendants(counts) => {
                totals.count_descendants(island, counts);
                self.report_arrivals(false, observer);
            }
        }
    }

    /// Each island's members at its last break, as far as they were kept.
    pub fn kept_members(&self) -> Vec<Option<Population>> {
        let packed = self.totals.islands.iter().map(|own| own.state.as_ref()?.members.as_ref());
        packed.map(|own| own?.unpack(&self.model.description.shape).ok()).collect()
    }

    /// With several objectives, enters the hypervolume of these islands as the run's best.
    pub fn measure_front<'p>(&mut self, islands: impl IntoIterator<Item = &'p Population>) {
        let Some(objectives) = &self.model.description.objectives else { return };
        let totals = &mut self.totals;
        let cost =
            front::of(islands).map_or(f64::INFINITY, |all| front::cost(&all.points(), objectives));
        if totals.trace.points().iter().all(|earlier| cost < earlier.cost) {
            totals.improved_in = totals.generation;
        }
        totals.trace.set(Improvement { evaluation: totals.evaluations(), cost });
    }

    pub fn has_reached_target(&self) -> bool {
        self.model.target().is_some_and(|target| self.totals.trace.best() <= target)
    }

    /// Measures any front at the end of the run's generation, and returns the rule that this meets.
    #[inline]
    pub fn rule_met(&mut self) -> Option<Reason> {
        let (model, generation) = (self.model, self.totals.generation);
        if model.measures_front(generation) {
            self.measure_front(self.kept_members().iter().flatten());
        }
        let reaches = |count: u64, limit: Option<u64>| limit.is_some_and(|limit| count >= limit);
        let knows_best = model.description.objectives.is_none() || model.measures_front(generation);
        if self.has_reached_target() {
            Some(Reason::Target)
        } else if reaches(generation, model.stop.generations) {
            Some(Reason::Generations)
        } else {
            let is_stagnant = reaches(generation - self.totals.improved_in, model.stop.stagnation);
            (knows_best && is_stagnant).then_some(Reason::Stagnation)
        }
    }

    /// The first generation with which a rule may end the run.
    pub fn horizon(&self) -> Option<u64> {
        let (stop, totals) = (&self.model.stop, &self.totals);
        let by_progress = if self.model.description.objectives.is_none() {
            stop.stagnation.map(|patience| totals.improved_in.saturating_add(patience))
        } else {
            let follows_front = stop.target.is_some() || stop.stagnation.is_some();
            follows_front.then(|| front::next_scheduled(totals.generation))
        };
        by_progress.into_iter().chain(stop.generations).min()
    }
}
