//! Islands that never wait: each has a rayon thread for life, and mails its records to the ledger.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Barrier, Mutex, PoisonError};
use std::time::{Duration, Instant};

use archipel_core::Error;
use crossbeam_channel::Sender;

use crate::backlog::Backlog;
use crate::island::{Island, Record, Signals};
use crate::ledger::Ledger;
use crate::{Arrival, Migration, Model, Observer, Reason, Trace};

/// How long an island gathers records before it mails them.
const MAIL_INTERVAL: Duration = Duration::from_millis(5);

struct Letter<'i, 'a> {
    index: usize,
    records: VecDeque<Result<Record, Error>>,
    arrivals: Vec<Arrival>,
    /// The island itself, with its last letter.
    island: Option<&'i mut Island<'a>>,
}

/// What the ledger has from one island and has not yet entered.
#[derive(Default)]
struct Tray<'i, 'a> {
    records: Backlog,
    island: Option<&'i mut Island<'a>>,
}

/// Counts evaluations in the order in which they really end. In the order of generations, a slow
/// island would seem to get for free what migrants bring it from a fast one.
#[derive(Default)]
struct Clock {
    evaluations: u64,
    trace: Trace,
}

impl Clock {
    fn stamp(&mut self, record: &mut Record) {
        self.trace.enter(self.evaluations, &record.tally.improvements);
        self.evaluations += record.tally.evaluations;
        record.reading = Some((self.evaluations, self.trace.best()));
    }
}

/// Runs the islands to the end. Every evaluation counts, since any may have led to the best.
pub(crate) fn run<'a>(
    model: &Model,
    migration: &Migration,
    islands: &mut [Island<'a>],
    ledger: &mut Ledger<'_>,
    signals: &Signals,
    observer: &mut dyn Observer,
) -> Result<Reason, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(islands.len()).build();
    let pool = pool
        .map_err(|error| Error::new(format!("cannot start a thread for each island: {error}")))?;
    let mut trays: Vec<Tray<'_, 'a>> = islands.iter().map(|_| Tray::default()).collect();
    let (start, clock) = (Barrier::new(islands.len()), Mutex::new(Clock::default()));
    let waiting = Mutex::new(islands.iter_mut());
    // Bounded, so that memory stays flat where tiny generations outrun the ledger.
    let (post, letters) = crossbeam_channel::bounded(2 * trays.len());

    pool.in_place_scope(|scope| {
        let (waiting, start, clock) = (&waiting, &start, &clock);
        scope.spawn_broadcast(move |_, _| {
            let _halt = HaltOnPanic(signals);
            start.wait();
            if let Some(island) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
                live(island, model, migration, signals, clock, &post);
            }
        });
        let mut reason = None;
        for Letter { index, records, arrivals, island } in letters {
            arrivals.iter().for_each(|arrival| ledger.enter_arrival(arrival, observer));
            records.into_iter().for_each(|record| trays[index].records.push(record));
            trays[index].island = island;
            if enter_ready(&mut trays, ledger, &mut reason, signals, observer)? {
                break;
            }
        }
        ledger.totals.trace = clock.lock().unwrap_or_else(PoisonError::into_inner).trace.clone();
        if let Some(target) = ledger.target_reached() {
            ledger.totals.trace.postpone(target, ledger.totals.evaluations);
            return Ok(Reason::Target);
        }
        Ok(reason.unwrap_or(Reason::Seconds))
    })
}

/// Stops the other islands if one panics, so that the panic can reach the caller.
struct HaltOnPanic<'s>(&'s Signals);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.last_turn.store(0, Relaxed);
        }
    }
}

fn live<'i, 'a>(
    island: &'i mut Island<'a>,
    model: &Model,
    migration: &Migration,
    signals: &Signals,
    clock: &Mutex<Clock>,
    post: &Sender<Letter<'i, 'a>>,
) {
    let (index, mut arrivals, mut mailed) = (island.index, Vec::new(), Instant::now());
    let last = model.stop.generations.unwrap_or(u64::MAX);
    // Sending fails only once the ledger has given up, and then nobody needs the letter.
    for generation in 0..=last {
        if !island.advance(generation) {
            break;
        }
        if let Some(Ok(record)) = island.records.back_mut() {
            clock.lock().unwrap_or_else(PoisonError::into_inner).stamp(record);
        }
        if generation == last {
            break;
        }
        if signals.last_turn.load(Relaxed) < u64::MAX || signals.halt(0) {
            signals.last_turn.store(0, Relaxed);
            break;
        }
        if migration.is_due_after(generation) {
            island.send(migration, generation);
            // With more islands than cores, one would otherwise do a short run all alone.
            std::thread::yield_now();
        }
        island.receive(migration, generation, |arrival| arrivals.push(arrival));
        if mailed.elapsed() >= MAIL_INTERVAL {
            let (records, arrivals) =
                (std::mem::take(&mut island.records), std::mem::take(&mut arrivals));
            let _ = post.send(Letter { index, records, arrivals, island: None });
            mailed = Instant::now();
        }
    }
    let records = std::mem::take(&mut island.records);
    let _ = post.send(Letter { index, records, arrivals, island: Some(island) });
}

/// Enters each generation that every island has passed. Returns whether the run is over.
fn enter_ready(
    trays: &mut [Tray<'_, '_>],
    ledger: &mut Ledger<'_>,
    reason: &mut Option<Reason>,
    signals: &Signals,
    observer: &mut dyn Observer,
) -> Result<bool, Error> {
    // A working island's latest record is held back, until it is known whether it is the last.
    while trays.iter().all(|tray| tray.records.has_several() || tray.island.is_some()) {
        let generation = ledger.totals.generation;
        for (index, Tray { records, island }) in trays.iter_mut().enumerate() {
            let record = records.pop().or_else(|| Some(island.as_mut()?.next_record(generation)));
            ledger.enter(index, record.unwrap_or_else(|| Ok(Record::default()))?);
        }
        *reason = reason.or(ledger.rule_met(false));
        if reason.is_some() {
            signals.last_turn.store(0, Relaxed);
        }
        let last = trays.iter().all(|tray| tray.records.is_empty());
        ledger.close(last, observer);
        if last {
            return Ok(true);
        }
    }
    Ok(false)
}
