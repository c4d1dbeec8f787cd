//! What a run reports as it goes. Logging never changes a result.

/// Which generations are logged, besides the last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LoggedGenerations {
    /// Each to 100, then 35 round numbers for each tenfold growth.
    Auto,
    /// The multiples of a stride.
    Every(u64),
    /// None.
    #[default]
    Never,
}

impl LoggedGenerations {
    /// About how many rows a run of this many generations logs.
    pub fn rows(self, generations: f64) -> f64 {
        match self {
            Self::Auto => {
                1.0 + generations.min(100.0) + 35.0 * (generations / 100.0).log10().max(0.0)
            }
            Self::Every(stride) => 1.0 + generations / stride as f64,
            Self::Never => 1.0,
        }
    }

    pub(crate) fn includes(self, generation: u64) -> bool {
        match self {
            Self::Auto if generation <= 100 => true,
            Self::Auto => {
                let unit = 10u64.pow(generation.ilog10() - 1);
                let step = match generation / unit {
                    ..20 => 1,
                    20..50 => 2,
                    _ => 5,
                };
                generation.is_multiple_of(step * unit)
            }
            Self::Every(stride) => generation.is_multiple_of(stride),
            Self::Never => false,
        }
    }
}

/// What to report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Log {
    /// Which generations.
    pub history: LoggedGenerations,
    /// Whether to report each island too.
    pub islands: bool,
    /// Whether to report each migrant.
    pub migrations: bool,
    /// Whether the result holds the final members.
    pub population: bool,
}

/// A run or one island at the end of a generation, before any migration. Values are fitnesses.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row {
    /// The generation; 0 is the initial population.
    pub generation: u64,
    /// The evaluations spent so far.
    pub evaluations: u64,
    /// The best fitness so far, unless nothing feasible has been scored.
    pub best_so_far: Option<f64>,
    /// The fitness of the members that have one. This and the fields below are absent if the run
    /// ended here, off the schedule or within the generation.
    pub population: Option<Spread>,
    /// How unlike the members are.
    pub diversity: Option<f64>,
    /// The generation's mutation rate, as a mean over the islands that adapt it.
    pub mutation_rate: Option<f64>,
}

/// The fitness of some members.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Spread {
    pub best: f64,
    pub mean: f64,
    pub worst: f64,
}

/// One migrant's journey.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrival {
    /// The generation after which it arrived.
    pub generation: u64,
    /// The island that sent it.
    pub from: usize,
    /// The island that it reached.
    pub to: usize,
    /// Its fitness, unless it is infeasible, has failed, or has several objectives.
    pub fitness: Option<f64>,
    /// Whether it took a resident's place.
    pub accepted: bool,
}

/// Receives a run's reports, in order, on the thread that drives the run.
pub trait Observer {
    /// A logged generation of the whole run.
    fn generation(&mut self, _row: &Row) {}
    /// A logged generation of one island.
    fn island(&mut self, _island: usize, _row: &Row) {}
    /// A migrant.
    fn arrival(&mut self, _arrival: &Arrival) {}
}

/// Ignores every report.
impl Observer for () {}
