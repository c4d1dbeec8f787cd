//! One island: its population, its end of the channels, and the records that it leaves.

mod mailbox;
mod measuring;
mod migrants;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use archipel_core::Error;
use archipel_core::deme::{Deme, Snapshot};
use archipel_core::evaluator::{Budget, Sharing};
use serde::{Deserialize, Serialize};

use self::mailbox::{Mailbox, SavedSending};
use self::migrants::Traffic;
use crate::clock::{Clock, Moment, Time};
use crate::lineage::Lineage;
use crate::record::{Break, Event, Records, evenly_spaced};
use crate::shares::Report;
use crate::signals::Signals;
use crate::{Model, Route};

/// To go on under a larger budget, an island saves itself before a generation that may be cut
/// short: one for which it has less than this many times its longest so far.
const CUT_MARGIN: u64 = 16;

/// Why an island cannot go on, whatever the budget.
pub(crate) enum End {
    /// Its last generation was cut short, and it stood so before that.
    Cut(Option<Box<Before>>),
    Target,
    /// The time was up, or the run ended elsewhere.
    Halted,
    Failed(Error),
}

/// What a generation changes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Before {
    deme: Snapshot,
    lineage: Lineage,
    traffic: Traffic,
}

/// An island at a break, as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedIsland {
    state: Before,
    waiting: Vec<SavedSending>,
    records: Records,
    report: Option<Report>,
    longest: u64,
}

/// Aligned, so that no two islands' threads write to one cache line.
#[repr(align(128))]
pub(crate) struct Island<'a> {
    pub index: usize,
    pub deme: Deme<'a>,
    pub records: Records,
    pub end: Option<End>,
    /// Its evaluations at its last break.
    pub at_break: u64,
    /// Under adaptive shares, how it stood at its first break from the mark on.
    pub report: Option<Report>,
    /// Whether the run may go on under a larger budget.
    pub may_continue: bool,
    /// The time that a generation last took. It changes no result.
    pub pace: Duration,
    /// Whether all islands end each generation at the same time.
    pub keeps_step: bool,
    model: &'a Model,
    signals: Arc<Signals>,
    /// The least and the most that a generation costs, as its optimizer declares.
    costs: (u64, u64),
    /// The most that one has cost.
    longest: u64,
    sampled: Vec<usize>,
    lineage: Lineage,
    traffic: Traffic,
    mailbox: Mailbox,
}

impl<'a> Island<'a> {
    /// A model's islands, joined by a channel into each.
    pub fn all(model: &'a Model, seed: u64, signals: &Arc<Signals>) -> Vec<Self> {
        let (count, notes_answers) = (model.islands.len(), model.log.evaluations);
        let sharing = Sharing { islands: count, notes_answers, ..Sharing::alone(seed) };
        let (total, keeps_step, mut first) = (model.members(), model.keeps_step(), 0);
        let island = |(index, mailbox): (usize, _)| {
            let (setup, own_signals) = (&model.islands[index], signals.clone());
            let budget = Budget {
                evaluations: None,
                generations: model.stop.generations,
                target: model.stop.target,
                halted: Some(Arc::new(move |made| own_signals.halts(index, made))),
            };
            let own = first..first + setup.size;
            first = own.end;
            let sampled = evenly_spaced(total).filter(|member| own.contains(member));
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
                records: Records::default(),
                end: None,
                at_break: 0,
                report: None,
                may_continue: false,
                pace: Duration::MAX,
                model,
                signals: signals.clone(),
                keeps_step,
                costs: setup.optimizer.evaluations(setup.size).into_inner(),
                longest: 0,
                sampled: sampled.map(|member| member - own.start).collect(),
                lineage: Lineage::new(index),
                traffic: Traffic::default(),
                mailbox,
            }
        };
        Mailbox::all(model, seed).into_iter().enumerate().map(island).collect()
    }

    /// Whether it can begin a generation under the present budget.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.end.is_none() && self.deme.is_active()
    }

    /// How many whole generations it has made.
    #[inline]
    pub fn finished(&self) -> u64 {
        self.deme.generations().saturating_sub((self.deme.evaluations() > self.at_break).into())
    }

    /// The time of its latest evaluation.
    #[inline]
    pub fn time(&self, clock: &Clock) -> Time {
        clock.time(self.index, self.deme.evaluations())
    }

    /// The earliest time at which it can have finished a generation.
    #[inline]
    pub fn earliest_end(&self, generation: u64, clock: &Clock) -> Time {
        let (begun, least) = (self.deme.generations(), self.costs.0.max(1));
        let later = generation.saturating_sub(begun.max(1) - 1).saturating_mul(least);
        clock.time(self.index, (self.deme.evaluations().max(1)).saturating_add(later))
    }

    /// The moment at which it has reached the target or failed.
    pub fn ends_run_at(&self, clock: &Clock) -> Option<Moment> {
        match self.end {
            Some(End::Target) => Some(clock.moment(self.index, self.deme.evaluations())),
            Some(End::Failed(_)) => Some(clock.moment(self.index, self.deme.evaluations() + 1)),
            _ => None,
        }
    }

    fn size(&self) -> u64 {
        self.model.islands[self.index].size as u64
    }

    /// Admits the migrants that have come by now, runs a generation, and records it.
    #[inline]
    pub fn advance(&mut self, clock: &Clock) {
        if let Err(error) = self.try_advance(clock) {
            self.end = Some(End::Failed(error));
        }
    }

    fn try_advance(&mut self, clock: &Clock) -> Result<(), Error> {
        let is_early = self.deme.generations() < 3;
        let longest = if is_early { u64::MAX } else { self.longest.saturating_mul(CUT_MARGIN) };
        let may_be_cut = self.model.stop.evaluations.is_some() && self.deme.left() < longest;
        let before = (self.may_continue && may_be_cut).then(|| Box::new(self.state()));

        let arrivals = self.arrivals(clock)?;
        let outcome = self.generation_after(arrivals);
        // What came before a failure counts, if the run ends elsewhere in time.
        self.record_events();
        outcome?;
        let tally = self.deme.tally();
        let (is_whole, halted) = (!tally.cut_short, tally.halted);
        if tally.stopped {
            self.signals.stopped.store(true, Relaxed);
        }
        if is_whole {
            self.check_cost()?;
            self.mailbox.admitted.clear();
            self.record_break();
        }
        self.end = if self.deme.has_reached_target() {
            Some(End::Target)
        } else if halted {
            Some(End::Halted)
        } else {
            (!is_whole).then_some(End::Cut(before))
        };
        Ok(())
    }

    #[inline]
    fn record_events(&mut self) {
        let (earlier, tally, events) = (self.at_break, self.deme.tally(), &mut self.records.events);
        let mut notes = tally.notes.drain(..).peekable();
        for found in &tally.improvements {
            while let Some((own, note)) = notes.next_if(|(own, _)| *own <= found.evaluation) {
                events.push_back((earlier + own, Event::Note(note)));
            }
            events.push_back((earlier + found.evaluation, Event::Improvement(found.cost)));
        }
        notes.for_each(|(own, note)| events.push_back((earlier + own, Event::Note(note))));
    }

    /// The other islands have relied on what the optimizer declared.
    #[inline]
    fn check_cost(&mut self) -> Result<(), Error> {
        let (cost, is_first) =
            (self.deme.evaluations() - self.at_break, self.deme.generations() == 1);
        self.longest = self.longest.max(cost);
        let (least, most) = if is_first { (self.size(), self.size()) } else { self.costs };
        let is_exact = self.keeps_step && self.model.islands.len() > 1;
        if (cost >= least || is_first && !is_exact) && (cost <= most || !is_exact) {
            return Ok(());
        }
        Err(Error::new(format!(
            "a generation cost {cost} evaluations, where `Optimizer::evaluations` and \
             `Immigration::evaluates` promise from {least} to {most}"
        )))
    }

    #[inline]
    fn record_break(&mut self) {
        self.at_break = self.deme.evaluations();
        self.count_descendants();
        let state = self.state_at_break();
        self.records.state_bytes += state.as_ref().map_or(0, |state| state.bytes());
        self.records.breaks.push_back(Break { evaluations: self.at_break, state });
    }

    /// The route of the best genome among its first evaluations.
    pub fn route_of_best(&self, evaluations: u64) -> Option<Route> {
        Some(self.lineage.route(self.deme.best_within(evaluations)?.line).into())
    }

    fn state(&self) -> Before {
        let (lineage, traffic) = (self.lineage.clone(), self.traffic.clone());
        Before { deme: self.deme.snapshot(), lineage, traffic }
    }

    /// Takes in the channel's content, which [`save`](Self::save) cannot.
    pub fn collect_mail(&mut self) {
        self.mailbox.waiting.extend(self.mailbox.inbox.try_iter());
    }

    /// It at its last break, unless that is lost.
    pub fn save(&self) -> Option<SavedIsland> {
        let state = match &self.end {
            None => self.state(),
            Some(End::Cut(before)) => Before::clone(before.as_deref()?),
            Some(_) => return None,
        };
        let mut records = self.records.clone();
        records.events.retain(|(evaluation, _)| *evaluation <= self.at_break);
        let (waiting, report) = (self.mailbox.save(), self.report.clone());
        Some(SavedIsland { state, waiting, records, report, longest: self.longest })
    }

    pub fn restore(&mut self, saved: SavedIsland) -> Result<(), Error> {
        let SavedIsland { state, waiting, records, report, longest } = saved;
        self.deme.restore(state.deme)?;
        self.mailbox.restore(waiting, &self.model.description.shape)?;
        (self.lineage, self.traffic) = (state.lineage, state.traffic);
        (self.records, self.report, self.longest) = (records, report, longest);
        self.at_break = self.deme.evaluations();
        Ok(())
    }
}
