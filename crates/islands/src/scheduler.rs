//! Which island runs next, and on which thread. Neither changes a result.
//!
//! An island may begin a generation once no other can still send it anything dated at or before
//! its time. No thread ever waits for that: it takes the earliest island that may run, or else
//! goes back to the pool, and whoever frees more islands calls for more threads.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Model;
use crate::clock::{Clock, Moment, Time};
use crate::gathering;
use crate::island::Island;
use crate::signals::Signals;

/// Long enough to hide the cost of a join, and short enough to notice Ctrl-C.
const EPOCH: Duration = Duration::from_millis(20);
/// No epoch is longer than the run so far, so that one which stalls early has something to save.
const FIRST_EPOCH: Duration = Duration::from_micros(250);
/// Out of step, threads end an epoch at different times, so it lasts this many of the longest turns.
const TURNS_AN_EPOCH: u32 = 32;
/// How long an island keeps its thread. Alone, it is less, as what runs ahead may be wasted.
const TURN: Duration = Duration::from_micros(200);
const TURN_ALONE: Duration = Duration::from_micros(30);
/// Below this much work between two waits, waking another thread costs more than it saves. Tests
/// share any, as theirs is little.
const SHARED_WORK: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 100 });
/// About the most memory that all islands' records take.
const RECORD_BYTES: usize = 1 << 20;
/// The most islands whose genomes are gathered into one call, as each needs a thread.
const MOST_GATHERED: usize = 256;

/// What holds for one epoch.
pub(crate) struct Epoch<'e> {
    pub model: &'e Model,
    pub clock: &'e Clock,
    pub signals: &'e Signals,
    /// Ends the epoch soon.
    pub pause: &'e AtomicBool,
    /// How long the run has been going.
    pub age: Duration,
    /// The generation with which a stop rule may end the run, and a time that the run surely reaches.
    pub horizon: Option<(u64, Time)>,
    /// When islands report for adaptive shares.
    pub mark: Time,
    /// No island begins a generation from this time on.
    pub end: Time,
    /// How many of each island's evaluations are known to count.
    pub counted: Vec<u64>,
}

/// The islands that no thread holds, and how far each may go.
struct Board<'i, 'a> {
    idle: Vec<Option<&'i mut Island<'a>>>,
    /// Those of them that may run again in this epoch.
    queue: BinaryHeap<Reverse<Moment>>,
    /// Each island's earliest departure, the earliest of those, and how many islands have it.
    departures: Vec<Time>,
    departure: Time,
    departing: usize,
    reached: Time,
    end: Time,
    threads: usize,
    work: Duration,
    longest_turn: Duration,
    /// How often the earliest departure has moved on.
    waits: u32,
}

impl<'i, 'a> Board<'i, 'a> {
    fn limit(&self) -> Time {
        self.departure.min(self.reached).min(self.end)
    }

    fn has_ready(&self) -> bool {
        self.queue.peek().is_some_and(|Reverse((time, _))| *time < self.limit())
    }

    fn find_departure(&mut self) {
        self.departure = self.departures.iter().copied().min().unwrap_or(Time::NEVER);
        self.departing = self.departures.iter().filter(|&&own| own == self.departure).count();
        self.waits += 1;
    }

    fn put_back(&mut self, island: &'i mut Island<'a>, epoch: &Epoch<'_>, has_room: bool) {
        let (clock, index) = (epoch.clock, island.index);
        if let Some(moment) = island.ends_run_at(clock) {
            self.end = self.end.min(moment.0);
            epoch.signals.end_at(moment, clock);
        }
        match epoch
            .horizon
            .map(|(horizon, _)| (horizon, island.finished().checked_sub(1).cmp(&Some(horizon))))
        {
            // If it stops short of the horizon, so does the run.
            Some((_, Ordering::Less)) if !island.is_active() => self.reached = Time::NEVER,
            Some((horizon, Ordering::Less)) => {
                self.reached = self.reached.max(island.earliest_end(horizon, clock))
            }
            Some((_, Ordering::Equal)) => {
                self.reached = self.reached.max(clock.time(index, island.at_break))
            }
            _ => {}
        }
        let departure = island.earliest_departure(clock);
        let earlier = std::mem::replace(&mut self.departures[index], departure);
        if earlier == self.departure && departure != earlier {
            self.departing -= 1;
            if self.departing == 0 {
                self.find_departure();
            }
        }
        if has_room && island.is_active() {
            self.queue.push(Reverse((island.time(clock), index)));
        }
        self.idle[index] = Some(island);
    }
}

struct Scheduler<'e, 'i, 'a> {
    epoch: &'e Epoch<'e>,
    board: Mutex<Board<'i, 'a>>,
    /// For each island, the bytes of records at which it waits for the next epoch.
    room: Vec<usize>,
    most_threads: usize,
    is_gathering: bool,
    started: Instant,
    is_over: AtomicBool,
}

/// Runs an epoch, and says whether any island could. `work` is what the islands do between two
/// waits, as last measured.
pub(crate) fn run(epoch: &Epoch<'_>, islands: &mut [Island<'_>], work: &mut Duration) -> bool {
    let is_gathering = epoch.model.description.gathers_islands && islands.len() > 1;
    let most_threads = match is_gathering {
        true => MOST_GATHERED,
        false if *work >= SHARED_WORK => rayon::current_num_threads(),
        false => 1,
    };
    let scheduler = Scheduler::new(epoch, islands, most_threads, is_gathering);
    if !scheduler.lock().has_ready() {
        return false;
    } else if is_gathering {
        let after_call = || scheduler.look_at_time(Instant::now(), Duration::ZERO);
        gathering::run(
            epoch.model.problem(),
            &|call_for_thread| scheduler.work(call_for_thread),
            after_call,
        );
    } else if scheduler.most_threads > 1 {
        rayon::in_place_scope(|scope| scheduler.work_in(scope));
    } else {
        scheduler.work(&|| ());
    }
    let board = scheduler.lock();
    // One slow epoch among many may only mean that the thread was descheduled.
    let latest = board.work / (board.waits - 1).max(1);
    *work = if work.is_zero() { latest } else { latest.min(4 * *work) };
    true
}

impl<'e, 'i, 'a> Scheduler<'e, 'i, 'a> {
    fn new(
        epoch: &'e Epoch<'e>,
        islands: &'i mut [Island<'a>],
        most_threads: usize,
        is_gathering: bool,
    ) -> Self {
        let (count, clock) = (islands.len(), epoch.clock);
        let active = islands.iter().filter(|island| island.is_active());
        let earliest = active.map(|island| (island.time(clock), island.index)).min();
        // Nothing can be merged until the earliest has gone on, so it always has room.
        let room_of = |island: &Island<'_>| match earliest {
            Some((time, _)) if time == island.time(clock) => {
                island.records.bytes() + RECORD_BYTES / count
            }
            _ => RECORD_BYTES / count,
        };
        let room = Vec::from_iter(islands.iter().map(room_of));
        let mut board = Board {
            idle: islands.iter().map(|_| None).collect(),
            queue: BinaryHeap::with_capacity(count),
            departures: islands.iter().map(|island| island.earliest_departure(clock)).collect(),
            departure: Time::NEVER,
            departing: 0,
            reached: epoch.horizon.map_or(Time::NEVER, |(_, reached)| reached),
            end: epoch.end,
            threads: 1,
            work: Duration::ZERO,
            longest_turn: Duration::ZERO,
            waits: 0,
        };
        board.find_departure();
        for island in islands {
            let has_room = island.records.bytes() < room[island.index];
            board.put_back(island, epoch, has_room);
        }
        let (board, most_threads) = (Mutex::new(board), most_threads.min(count));
        let (started, is_over) = (Instant::now(), AtomicBool::new(false));
        Self { epoch, board, room, most_threads, is_gathering, started, is_over }
    }

    fn lock(&self) -> MutexGuard<'_, Board<'i, 'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_in<'s>(&'s self, scope: &rayon::Scope<'s>) {
        self.work(&|| scope.spawn(|scope| self.work_in(scope)));
    }

    /// Gives islands their turns for as long as one is ready.
    fn work(&self, call_for_thread: &dyn Fn()) {
        // Reading the time is costly beside a small generation, so a turn does it once.
        let (mut board, mut now) = (self.lock(), Instant::now());
        while board.has_ready() && !self.is_over.load(Relaxed) {
            let next = board.queue.pop().and_then(|Reverse((_, index))| board.idle[index].take());
            let Some(island) = next else { break };
            let (limit, wants_thread) =
                (board.limit(), board.threads < self.most_threads && board.has_ready());
            board.threads += usize::from(wants_thread);
            drop(board);
            if wants_thread {
                call_for_thread();
            }
            let (started, generations) = (now, self.turn(island, limit));
            now = Instant::now();
            let (took, keeps_step) = (now - started, island.keeps_step);
            island.pace = took / generations as u32;
            let has_room = island.records.bytes() < self.room[island.index];

            board = self.lock();
            board.put_back(island, self.epoch, has_room);
            (board.work, board.longest_turn) = (board.work + took, board.longest_turn.max(took));
            if !self.is_gathering {
                let is_ragged = board.threads > 1 && !keeps_step;
                self.look_at_time(now, if is_ragged { board.longest_turn } else { Duration::ZERO });
            }
        }
        board.threads -= 1;
    }

    fn look_at_time(&self, now: Instant, longest_turn: Duration) {
        let length = self.epoch.age.clamp(FIRST_EPOCH, EPOCH);
        let is_long = now - self.started >= length.max(TURNS_AN_EPOCH * longest_turn);
        if is_long || self.epoch.pause.load(Relaxed) || self.epoch.signals.is_over() {
            self.is_over.store(true, Relaxed);
        }
    }

    /// Runs an island for some generations, up to its next sending, and returns how many.
    fn turn(&self, island: &mut Island<'_>, limit: Time) -> u64 {
        let Epoch { model, clock, horizon, mark, .. } = *self.epoch;
        let length = if self.most_threads > 1 { TURN } else { TURN_ALONE };
        let fitting = length.div_duration_f64(island.pace) as u64;
        // A function of the user's is called in the order of the clock, however quick it is.
        let is_stepped = self.is_gathering || model.description.whole_batches;
        let most = if is_stepped { 1 } else { fitting.min(island.deme.generations()).max(1) };
        let horizon = horizon.map_or(u64::MAX, |(generation, _)| generation);
        let mut generations = 0;
        loop {
            island.deme.keep_each_best(
                island.deme.generations() > horizon,
                self.epoch.counted[island.index],
            );
            island.advance(clock);
            generations += 1;
            let (has_sent, time) = (island.depart(), island.time(clock));
            if time >= mark && island.report.is_none() && island.end.is_none() {
                island.make_report();
            }
            let is_full = island.records.bytes() >= self.room[island.index];
            let is_at_horizon = island.finished().checked_sub(1) == Some(horizon);
            if generations >= most
                || has_sent
                || time >= limit
                || is_full
                || is_at_horizon
                || !island.is_active()
            {
                return generations;
            }
        }
    }
}
