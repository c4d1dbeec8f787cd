//! Turns a run's reports into CSV lines, and spills long logs to the journal.

use archipel_core::evaluator::Answer;
use archipel_islands::{Arrival, Checkpoint, IslandRow, Observer, Row};
use archipel_study::Failure;

use crate::format::journal::{Entry, LogLines, Logs};
use crate::store::{Journal, SavedRun};
use crate::tables::cell::{Cell, end_row};
use crate::tables::columns::{self, Features, HISTORY, ISLANDS, MIGRATIONS};
use crate::tables::evaluations;

/// A log is spilled when it grows to this many bytes.
const CHUNK: usize = 1 << 18;

/// Keeps the logs of one run.
pub struct Recorder<'a> {
    journal: &'a Journal,
    /// What the run has logged so far.
    pub logs: Logs,
    /// The state from which it would go on under a larger budget, once it has ended.
    pub continuation: Option<SavedRun>,
    /// A failed spill, which ends the run at the end of the epoch.
    pub failure: Option<Failure>,
}

impl<'a> Recorder<'a> {
    /// A recorder that has logged nothing.
    pub fn new(journal: &'a Journal) -> Self {
        Self { journal, logs: Logs::default(), continuation: None, failure: None }
    }

    fn line(&mut self, log: fn(&mut Logs) -> &mut LogLines, fill: impl FnOnce(&mut String)) {
        let log = log(&mut self.logs);
        fill(&mut log.tail);
        end_row(&mut log.tail);
        if log.tail.len() >= CHUNK {
            match self.journal.append(&Entry::Chunk(std::mem::take(&mut log.tail))) {
                Ok(location) => log.chunks.push(location),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }
}

/// Metrics go last and by name, as their columns depend on the other settings of the study.
fn append_metrics(row: &Row, line: &mut String) {
    for &(name, value) in &row.metrics {
        line.extend([name, "="]);
        Cell::Real(value).append_to(line);
    }
}

impl Observer for Recorder<'_> {
    fn generation(&mut self, row: &Row) {
        let fill = |line: &mut String| {
            columns::append(HISTORY, row, &Features::default(), line);
            append_metrics(row, line);
        };
        self.line(|logs| &mut logs.history, fill);
    }

    fn island(&mut self, island: &IslandRow) {
        let fill = |line: &mut String| {
            columns::append(HISTORY, &island.row, &Features::default(), line);
            columns::append(ISLANDS, island, &Features::default(), line);
            append_metrics(&island.row, line);
        };
        self.line(|logs| &mut logs.islands, fill);
    }

    fn evaluation(&mut self, number: u64, island: usize, answer: &Answer) {
        self.line(
            |logs| &mut logs.evaluations,
            |line| evaluations::append_stored(number, island, answer, line),
        );
    }

    fn continuation(&mut self, state: Checkpoint) {
        self.continuation = Some(SavedRun { logs: self.logs.clone(), state });
    }

    fn arrival(&mut self, arrival: &Arrival) {
        let fill =
            |line: &mut String| columns::append(MIGRATIONS, arrival, &Features::default(), line);
        self.line(|logs| &mut logs.migrations, fill);
    }
}
