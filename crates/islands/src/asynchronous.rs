//! Islands that never wait: each has a rayon thread for life, and sends its records to the aggregator.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Barrier, Mutex, PoisonError};
use std::time::{Duration, Instant};

use archipel_core::Error;
use crossbeam_channel::Sender;

use crate::aggregator::Aggregator;
use crate::backlog::Backlog;
use crate::island::{Island, Signals};
use crate::record::GenerationRecord;
use crate::{Arrival, Migration, Model, Observer, Reason, Trace};

/// How long an island gathers records before it sends them.
const SEND_INTERVAL: Duration = Duration::from_millis(5);

struct Message<'i, 'a> {
    index: usize,
    records: VecDeque<Result<GenerationRecord, Error>>,
    arrivals: Vec<Arrival>,
    /// The island itself, with its last message.
    island: Option<&'i mut Island<'a>>,
}

/// What the aggregator has from one island and has not yet entered.
#[derive(Default)]
struct Queue<'i, 'a> {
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
    fn stamp(&mut self, record: &mut GenerationRecord) {
        self.trace.enter(self.evaluations, &record.tally.improvements);
        self.evaluations += record.tally.evaluations;
        record.stamp = Some((self.evaluations, self.trace.best()));
    }
}

/// Runs the islands to the end. Every evaluation counts, since any may have led to the best.
pub(crate) fn run<'a>(
    model: &Model,
    migration: &Migration,
    islands: &mut [Island<'a>],
    aggregator: &mut Aggregator<'_>,
    signals: &Signals,
    observer: &mut dyn Observer,
) -> Result<Reason, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(islands.len()).build();
    let pool = pool
        .map_err(|error| Error::new(format!("cannot start a thread for each island: {error}")))?;
    let mut queues: Vec<Queue<'_, 'a>> = islands.iter().map(|_| Queue::default()).collect();
    let (start, clock) = (Barrier::new(islands.len()), Mutex::new(Clock::default()));
    let waiting = Mutex::new(islands.iter_mut());
    // Bounded, so that memory stays flat where tiny generations outrun the aggregator.
    let (sender, messages) = crossbeam_channel::bounded(2 * queues.len());

    pool.in_place_scope(|scope| {
        let (waiting, start, clock) = (&waiting, &start, &clock);
        scope.spawn_broadcast(move |_, _| {
            let _halt = HaltOnPanic(signals);
            start.wait();
            if let Some(island) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
                evolve(island, model, migration, signals, clock, &sender);
            }
        });
        let mut reason = None;
        for Message { index, records, arrivals, island } in messages {
            arrivals.iter().for_each(|arrival| aggregator.enter_arrival(arrival, observer));
            records.into_iter().for_each(|record| queues[index].records.push(record));
            queues[index].island = island;
            let is_over = enter_ready(&mut queues, aggregator, &mut reason, signals, observer);
            // After an error the islands must stop, or the scope would wait for their whole run.
            if is_over.inspect_err(|_| signals.last_turn.store(0, Relaxed))? {
                break;
            }
        }
        if model.description.objectives.is_none() {
            aggregator.totals.trace =
                clock.lock().unwrap_or_else(PoisonError::into_inner).trace.clone();
        }
        if let Some(target) = aggregator.target_reached() {
            aggregator.totals.trace.postpone(target, aggregator.totals.evaluations);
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

fn evolve<'i, 'a>(
    island: &'i mut Island<'a>,
    model: &Model,
    migration: &Migration,
    signals: &Signals,
    clock: &Mutex<Clock>,
    sender: &Sender<Message<'i, 'a>>,
) {
    let (index, mut arrivals, mut last_sent) = (island.index, Vec::new(), Instant::now());
    let last = model.stop.generations.unwrap_or(u64::MAX);
    // Sending fails only once the aggregator has given up, and then nobody needs the message.
    for generation in 0..=last {
        if !island.advance(generation) {
            break;
        }
        if let Some(Ok(record)) = island.records.back_mut()
            && model.description.objectives.is_none()
        {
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
        if last_sent.elapsed() >= SEND_INTERVAL {
            let (records, arrivals) =
                (std::mem::take(&mut island.records), std::mem::take(&mut arrivals));
            let _ = sender.send(Message { index, records, arrivals, island: None });
            last_sent = Instant::now();
        }
    }
    let records = std::mem::take(&mut island.records);
    let _ = sender.send(Message { index, records, arrivals, island: Some(island) });
}

/// Enters each generation that every island has passed. Returns whether the run is over.
fn enter_ready(
    queues: &mut [Queue<'_, '_>],
    aggregator: &mut Aggregator<'_>,
    reason: &mut Option<Reason>,
    signals: &Signals,
    observer: &mut dyn Observer,
) -> Result<bool, Error> {
    // A working island's latest record is held back, until it is known whether it is the last.
    while queues.iter().all(|queue| queue.records.has_several() || queue.island.is_some()) {
        let generation = aggregator.totals.generation;
        for (index, Queue { records, island }) in queues.iter_mut().enumerate() {
            let record = records.pop().or_else(|| Some(island.as_mut()?.next_record(generation)));
            aggregator.enter(index, record.unwrap_or_else(|| Ok(GenerationRecord::default()))?)?;
        }
        aggregator.measure_scheduled_front();
        *reason = reason.or(aggregator.rule_met(false));
        if reason.is_some() {
            signals.last_turn.store(0, Relaxed);
        }
        let last = queues.iter().all(|queue| queue.records.is_empty());
        if last {
            let islands = queues.iter().filter_map(|queue| queue.island.as_deref());
            aggregator.measure_front(islands.map(|island| island.deme.members()));
        }
        aggregator.close(last, observer);
        if last {
            return Ok(true);
        }
    }
    Ok(false)
}
