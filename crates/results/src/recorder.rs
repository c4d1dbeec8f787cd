//! Turns a run's reports into CSV lines, and spills long logs to the journal.

use std::fmt::{self, Write};

use archipel_core::kinds::Number;
use archipel_islands::{Arrival, Observer, Row};
use archipel_study::Failure;

use crate::format::journal::{LogLines, Logs};
use crate::store::Journal;

/// A log is spilled when it grows to this many bytes.
const CHUNK: usize = 1 << 18;

pub struct Recorder<'a> {
    journal: &'a Journal,
    pub logs: Logs,
    /// A failed spill, which ends the run at the end of the epoch.
    pub failure: Option<Failure>,
}

impl<'a> Recorder<'a> {
    pub fn new(journal: &'a Journal) -> Self {
        Self { journal, logs: Default::default(), failure: None }
    }

    fn line(&mut self, log: fn(&mut Logs) -> &mut LogLines, cells: fmt::Arguments<'_>) {
        let log = log(&mut self.logs);
        let _ = writeln!(log.tail, "{cells}");
        if log.tail.len() >= CHUNK {
            match self.journal.append_chunk(std::mem::take(&mut log.tail)) {
                Ok(location) => log.chunks.push(location),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }
}

/// The cells from `generation` to `diversity`.
fn figures(row: &Row) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        write!(formatter, "{},{}", row.generation, row.evaluations)?;
        let population = row
            .population
            .map_or([None; 4], |all| [all.best, all.mean, all.worst, all.diversity].map(Some));
        [row.best_so_far].iter().chain(&population).try_for_each(|figure| match *figure {
            Some(figure) => write!(formatter, ",{}", Number(figure)),
            None => formatter.write_char(','),
        })
    })
}

impl Observer for Recorder<'_> {
    fn generation(&mut self, row: &Row) {
        self.line(|logs| &mut logs.history, format_args!("{}", figures(row)));
    }

    fn island(&mut self, island: usize, row: &Row) {
        self.line(|logs| &mut logs.islands, format_args!("{},{island}", figures(row)));
    }

    fn arrival(&mut self, &Arrival { generation, from, to, fitness, accepted }: &Arrival) {
        self.line(
            |logs| &mut logs.migrations,
            format_args!("{generation},{from},{to},{},{accepted}", Number(fitness)),
        );
    }
}
