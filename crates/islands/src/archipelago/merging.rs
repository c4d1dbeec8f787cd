//! How far a run's records are certain, and when they end.

use std::sync::atomic::Ordering::Relaxed;

use archipel_core::Error;

use super::Archipelago;
use crate::clock::{Clock, Moment, Time, end_of};
use crate::island::End;
use crate::{Observer, Reason};

/// How a run's records ended.
pub(crate) struct Finish {
    /// The rule, unless the totals show that it was the target or the budget.
    pub reason: Reason,
    /// Whether that was with a whole generation.
    pub is_whole: bool,
    pub time: Time,
}

impl Archipelago<'_> {
    /// Enters all that is certain, and says whether the run is over.
    pub(super) fn merge(
        &mut self,
        has_run: bool,
        observer: &mut dyn Observer,
    ) -> Result<Option<Finish>, Error> {
        let clock = self.clock.clone();
        let ended = self.islands.iter().filter_map(|island| island.ends_run_at(&clock)).min();
        let end = ended.map_or(self.budget_end, |moment| moment.min(self.budget_end));
        // Spent islands will do nothing more, but a halted one would have.
        let unfinished = self
            .islands
            .iter()
            .filter(|own| own.is_active() || matches!(own.end, Some(End::Halted)));
        let certain = unfinished.map(|island| end_of(island.time(&clock))).fold(end, Moment::min);

        if self.may_continue {
            // What follows the first break that a larger budget must go back to has to wait.
            let spent = self.islands.iter().filter(|island| !island.is_active());
            let until = spent
                .map(|island| clock.moment(island.index, island.at_break))
                .fold(certain, Moment::min);
            let (last, budget_end) = (self.model.stop.generations, self.budget_end);
            let is_last = |generation, moment| Some(generation) == last || moment == budget_end;
            match self.merge_until(until, is_last, &clock, observer) {
                Merged::Finished(finish) => return Ok(Some(finish)),
                Merged::Open if has_run && certain < end && !self.signals.is_over() => {
                    return Ok(None);
                }
                Merged::Open | Merged::Held => {}
            }
            if let Some(checkpoint) = self.save().filter(|_| !self.has_read_budget()) {
                observer.continuation(checkpoint);
            }
            self.may_continue = false;
        }
        if let Merged::Finished(finish) = self.merge_until(certain, |_, _| false, &clock, observer)
        {
            return Ok(Some(finish));
        }
        let reason =
            if self.signals.stopped.load(Relaxed) { Reason::Stopped } else { Reason::Seconds };
        if certain < end {
            if !self.signals.is_over() {
                return Ok(None);
            }
            // All that was done in time counts, though the islands stand at different times.
            self.aggregator.advance(end, &mut self.islands, &clock, observer);
        }
        match ended
            .filter(|&moment| moment == end)
            .and_then(|(_, island)| self.islands[island].end.as_ref())
        {
            Some(End::Failed(error)) => Err(error.clone()),
            _ => Ok(Some(Finish { reason, is_whole: false, time: end.0 })),
        }
    }

    /// Enters the records up to a moment, a generation at a time, but not one that is to be held.
    fn merge_until(
        &mut self,
        until: Moment,
        is_held: impl Fn(u64, Moment) -> bool,
        clock: &Clock,
        observer: &mut dyn Observer,
    ) -> Merged {
        let Self { aggregator, islands, .. } = self;
        while let Some(moment) =
            aggregator.end_of_generation(islands, clock).filter(|&own| own <= until)
        {
            if is_held(aggregator.totals.generation, moment) {
                return Merged::Held;
            }
            aggregator.follow_breaks(moment, islands, clock, observer);
            aggregator.advance(moment, islands, clock, observer);
            if let Some(reason) =
                aggregator.rule_met().or((moment == self.budget_end).then_some(Reason::Evaluations))
            {
                return Merged::Finished(Finish { reason, is_whole: true, time: moment.0 });
            }
            aggregator.close(clock, moment.0, observer);
        }
        aggregator.follow_breaks(until, islands, clock, observer);
        aggregator.advance(until, islands, clock, observer);
        Merged::Open
    }

    pub(super) fn has_read_budget(&self) -> bool {
        self.islands.iter().any(|island| island.deme.has_read_budget())
    }
}

/// How far a merge got.
enum Merged {
    Open,
    Held,
    Finished(Finish),
}
