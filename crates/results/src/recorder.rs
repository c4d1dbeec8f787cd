//! Turns a run's reports into CSV lines, and spills long logs to the journal.

use archipel_islands::{Arrival, Observer, Row};
use archipel_study::Failure;

use crate::format::journal::{LogLines, Logs};
use crate::store::Journal;
use crate::tables::cell::{Cell, end_row};
use crate::tables::columns::{self, Features, HISTORY, MIGRATIONS};

/// A log is spilled when it grows to this many bytes.
const CHUNK: usize = 1 << 18;

/// Keeps the logs of one run.
pub struct Recorder<'a> {
    journal: &'a Journal,
    /// What the run has logged so far.
    pub logs: Logs,
    /// A failed spill, which ends the run at the end of the epoch.
    pub failure: Option<Failure>,
}

impl<'a> Recorder<'a> {
    /// A recorder that has logged nothing.
    pub fn new(journal: &'a Journal) -> Self {
        Self { journal, logs: Logs::default(), failure: None }
    }

    fn line(&mut self, log: fn(&mut Logs) -> &mut LogLines, fill: impl FnOnce(&mut String)) {
        let log = log(&mut self.logs);
        fill(&mut log.tail);
        end_row(&mut log.tail);
        if log.tail.len() >= CHUNK {
            match self.journal.append_chunk(std::mem::take(&mut log.tail)) {
                Ok(location) => log.chunks.push(location),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }
}

fn append_generation(row: &Row, island: Option<usize>, line: &mut String) {
    columns::append(HISTORY, row, &Features::default(), line);
    if let Some(island) = island {
        Cell::Count(island as u64).append_to(line);
    }
    if let Some(rate) = row.mutation_rate {
        Cell::Real(rate).append_to(line);
    }
}

impl Observer for Recorder<'_> {
    fn generation(&mut self, row: &Row) {
        self.line(|logs| &mut logs.history, |line| append_generation(row, None, line));
    }

    fn island(&mut self, island: usize, row: &Row) {
        self.line(|logs| &mut logs.islands, |line| append_generation(row, Some(island), line));
    }

    fn arrival(&mut self, arrival: &Arrival) {
        let fill =
            |line: &mut String| columns::append(MIGRATIONS, arrival, &Features::default(), line);
        self.line(|logs| &mut logs.migrations, fill);
    }
}
