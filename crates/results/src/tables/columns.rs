//! Every CSV file and its columns. To add a column, add an entry to its file's list.
//!
//! A row starts with keys that say whose it is, and goes on with the columns listed here. A column
//! that is not in every study names the [`Features`] that call for it, so that other studies keep
//! their bytes.

use archipel_analysis::Interval;
use archipel_core::OnFailure;
use archipel_islands::{Arrival, IslandRow, Log, Row};
use archipel_study::Study;
use indexmap::IndexSet;

use super::cell::Cell;
use super::evaluations;
use crate::format::journal::{StoredMember, StoredResult};
use crate::reading::coco::counted_optimum;

/// A CSV file of a results folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Table {
    History,
    Islands,
    Migrations,
    Evaluations,
    Populations,
    Fronts,
    Summary,
    Curves,
    Ecdf,
    Chosen,
    Timing,
    /// The last to be put in place, so that no other file lacks a run that it lists.
    Runs,
}

/// The keys of a row about one setting on one instance.
pub const SETTING_KEYS: [&str; 5] = ["phase", "algorithm", "setting", "label", "instance"];
/// The keys of a row of a run's log.
const LOG_KEYS: [&str; 6] = ["run_id", "phase", "algorithm", "setting", "instance", "replicate"];

impl Table {
    /// Every file, in the order in which they are put in place.
    pub const ALL: [Self; 12] = [
        Self::History,
        Self::Islands,
        Self::Migrations,
        Self::Evaluations,
        Self::Populations,
        Self::Fronts,
        Self::Summary,
        Self::Curves,
        Self::Ecdf,
        Self::Chosen,
        Self::Timing,
        Self::Runs,
    ];

    /// Its name in the folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::History => "history.csv",
            Self::Islands => "islands.csv",
            Self::Migrations => "migrations.csv",
            Self::Evaluations => "evaluations.csv",
            Self::Populations => "populations.csv",
            Self::Fronts => "fronts.csv",
            Self::Summary => "summary.csv",
            Self::Curves => "curves.csv",
            Self::Ecdf => "ecdf.csv",
            Self::Chosen => "chosen.csv",
            Self::Timing => "timing.csv",
            Self::Runs => "runs.csv",
        }
    }

    /// Whether its rows are about many runs at once.
    pub fn holds_statistics(self) -> bool {
        matches!(self, Self::Summary | Self::Curves | Self::Ecdf | Self::Chosen)
    }

    /// Whether a study has this file.
    pub(super) fn is_in(self, features: &Features) -> bool {
        match self {
            Self::Islands => features.log.islands,
            Self::Migrations => features.log.migrations,
            Self::Evaluations => features.log.evaluations,
            Self::Populations => features.log.population,
            Self::Fronts => features.objectives > 0,
            _ => true,
        }
    }

    /// The names of its columns, some of which are the study's parameters and metrics.
    pub(super) fn header(self, features: &Features, study: &Study) -> Vec<String> {
        let parameters = Vec::from_iter(study.columns.iter().map(String::as_str));
        let numbered = |name, count| Vec::from_iter((1..=count).map(|n| format!("{name}_{n}")));
        let numbered = [
            numbered("objective", features.objectives),
            numbered("constraint", features.constraint_values),
        ];
        let [objectives, constraints] =
            numbered.each_ref().map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let (run, seed, solution) = (&["run_id"], &["replicate", "seed"], &["solution"]);
        let parts: &[&[&str]] = match self {
            Self::Runs => &[
                run,
                &SETTING_KEYS,
                seed,
                &names(RUNS, features),
                &constraints,
                &parameters,
                solution,
            ],
            Self::Timing => &[run, &names(TIMING, features)],
            Self::History => &[&LOG_KEYS, &names(HISTORY, features), &study.metrics],
            Self::Islands => {
                &[&LOG_KEYS, &names(HISTORY, features), &names(ISLANDS, features), &study.metrics]
            }
            Self::Migrations => &[run, &names(MIGRATIONS, features)],
            Self::Evaluations => return evaluations::header(features),
            Self::Populations => &[run, &["instance"], &names(POPULATIONS, features), solution],
            Self::Fronts => &[run, &objectives, solution],
            Self::Summary => &[&SETTING_KEYS, &names(SUMMARY, features), &parameters],
            Self::Curves => &[&SETTING_KEYS, &names(CURVES, features)],
            Self::Ecdf => &[&SETTING_KEYS, &names(ECDF, features)],
            Self::Chosen => &[&["algorithm", "setting", "label"]],
        };
        parts.concat().into_iter().map(String::from).collect()
    }
}

/// What a study uses that adds a column or a file.
#[derive(Debug, Default)]
pub struct Features {
    pub(crate) log: Log,
    pub(crate) constraints: bool,
    /// How many constraints have a value of their own.
    pub(crate) constraint_values: usize,
    pub(crate) counts_targets: bool,
    pub(crate) failures: bool,
    pub(crate) noise: bool,
    pub(crate) islands: bool,
    /// How many there are, if there are several.
    pub(crate) objectives: usize,
    /// The names of all instances' variables.
    pub(crate) variables: IndexSet<String>,
    /// Whether some genome has no named variables.
    pub(crate) unnamed_genes: bool,
}

impl Features {
    /// Stored failures keep their column when `on_failure` goes back to `"stop"`.
    pub(super) fn of(study: &Study, log: Log, has_stored_failures: bool) -> Self {
        let mut features = Self { log, failures: has_stored_failures, ..Self::default() };
        for description in study.setup.instances().map(|instance| instance.problem.describe()) {
            features.constraints |= description.constrained;
            features.constraint_values =
                features.constraint_values.max(description.constraints.len());
            features.failures |= description.on_failure == OnFailure::Worst;
            features.noise |= description.reevaluate.is_some();
            let variables = description.shape.named_variables();
            features.unnamed_genes |= variables.is_none();
            features.variables.extend(variables.into_iter().flatten().map(|own| own.name().into()));
            let objectives = description.objectives.map_or(0, |all| all.goals.len());
            features.objectives = features.objectives.max(objectives);
        }
        features.counts_targets = study.setup.instances().any(|own| counted_optimum(own).is_some());
        let mut settings = study.algorithms.iter().flat_map(|algorithm| &algorithm.settings);
        features.islands = settings.any(|setting| setting.islands() > 1);
        features
    }
}

/// A column of the rows that are made from a `Subject`.
pub(crate) struct Column<Subject> {
    name: &'static str,
    cell: fn(&Subject) -> Cell<'_>,
    is_in: fn(&Features) -> bool,
}

const fn column<Subject>(name: &'static str, cell: fn(&Subject) -> Cell<'_>) -> Column<Subject> {
    Column { name, cell, is_in: |_| true }
}

impl<Subject> Column<Subject> {
    const fn only_with(self, is_in: fn(&Features) -> bool) -> Self {
        Self { is_in, ..self }
    }
}

fn names<Subject>(columns: &[Column<Subject>], features: &Features) -> Vec<&'static str> {
    columns.iter().filter(|column| (column.is_in)(features)).map(|column| column.name).collect()
}

/// A column's place in a list whose columns every study has.
pub(crate) fn place_of<Subject>(columns: &[Column<Subject>], name: &str) -> Option<usize> {
    columns.iter().position(|column| column.name == name)
}

/// Appends a subject's cells, each followed by a comma.
pub(crate) fn append<Subject>(
    columns: &[Column<Subject>],
    subject: &Subject,
    features: &Features,
    row: &mut String,
) {
    for column in columns.iter().filter(|column| (column.is_in)(features)) {
        (column.cell)(subject).append_to(row);
    }
}

/// A finished run, for runs.csv and timing.csv.
pub(super) struct RunRow {
    pub result: StoredResult,
    pub has_target: bool,
}

pub(super) const RUNS: &[Column<RunRow>] = &[
    column(
        "solved",
        |run| if run.has_target { Cell::Flag(run.result.is_solved()) } else { Cell::Empty },
    ),
    column("best", |run| Cell::fitness(run.result.best)),
    column::<RunRow>("best_seen", |run| Cell::fitness(run.result.extras.best_seen))
        .only_with(|study| study.noise),
    column::<RunRow>("violation", |run| Cell::fitness(run.result.extras.violation))
        .only_with(|study| study.constraints),
    column("evaluations", |run| Cell::Count(run.result.evaluations)),
    column("neighbours", |run| Cell::Count(run.result.neighbours)),
    column::<RunRow>("failures", |run| Cell::Count(run.result.extras.failures))
        .only_with(|study| study.failures),
    column::<RunRow>("failed_reevaluations", |run| {
        Cell::Count(run.result.extras.failed_reevaluations)
    })
    .only_with(|study| study.failures && study.noise),
    column::<RunRow>("repeatable", |run| Cell::Flag(!run.result.extras.timed_out))
        .only_with(|study| study.failures),
    column("generations", |run| Cell::Count(run.result.generations)),
    column("stop", |run| Cell::Word(run.result.stop.name())),
    column::<RunRow>("found_on", |run| run.on_route(|route| route.rsplit('>').next()))
        .only_with(|study| study.islands),
    column::<RunRow>("origin", |run| run.on_route(|route| route.split('>').next()))
        .only_with(|study| study.islands),
    column::<RunRow>("route", |run| run.on_route(|route| Some(route)))
        .only_with(|study| study.islands),
];

impl RunRow {
    fn on_route(&self, part: fn(&str) -> Option<&str>) -> Cell<'_> {
        self.result.extras.route.as_deref().and_then(part).map_or(Cell::Empty, Cell::Word)
    }
}

pub(super) const TIMING: &[Column<RunRow>] =
    &[column("seconds", |run| Cell::Real(run.result.seconds))];

pub(super) const POPULATIONS: &[Column<StoredMember>] = &[
    column("island", |member| Cell::Count(member.island)),
    column("fitness", |member| Cell::fitness(member.fitness)),
];

/// For history.csv and islands.csv. Journals hold the rows of the three logs as text, so their
/// columns change only with the engine.
pub(crate) const HISTORY: &[Column<Row>] = &[
    column("generation", |row| Cell::Count(row.generation)),
    column("evaluations", |row| Cell::Count(row.evaluations)),
    column("best_so_far", |row| Cell::fitness(row.best_so_far)),
    column("population_best", |row| Cell::fitness(row.population.map(|all| all.best))),
    column("population_mean", |row| Cell::fitness(row.population.map(|all| all.mean))),
    column("population_worst", |row| Cell::fitness(row.population.map(|all| all.worst))),
    column("diversity", |row| Cell::fitness(row.diversity)),
];

/// What islands.csv has after those.
pub(crate) const ISLANDS: &[Column<IslandRow>] = &[
    column("island", |row| Cell::Count(row.island as u64)),
    column("origin", |row| row.origin.map_or(Cell::Empty, |island| Cell::Count(island as u64))),
    column("foreign", |row| Cell::fitness(row.foreign)),
    column("distance", |row| Cell::fitness(row.distance)),
    column("share", |row| Cell::Real(row.share)),
];

pub(crate) const MIGRATIONS: &[Column<Arrival>] = &[
    column("generation", |migrant| Cell::Count(migrant.generation)),
    column("from", |migrant| Cell::Count(migrant.from as u64)),
    column("to", |migrant| Cell::Count(migrant.to as u64)),
    column("fitness", |migrant| Cell::fitness(migrant.fitness)),
    column("accepted", |migrant| Cell::Flag(migrant.accepted)),
    column("evaluations", |migrant| Cell::Count(migrant.evaluations)),
    column("descendants", |migrant| migrant.descendants.map_or(Cell::Empty, Cell::Count)),
];

/// The runs of one setting on one instance, summed up.
pub(super) struct SummaryRow {
    pub runs: u64,
    /// Unless the instance has no target.
    pub success: Option<Success>,
    pub median_best: f64,
}

pub(super) struct Success {
    pub solved: u64,
    pub rate: f64,
    pub rate_interval: Interval,
    pub ert: f64,
    pub ert_interval: Interval,
}

impl SummaryRow {
    fn success(&self, figure: fn(&Success) -> f64) -> Cell<'_> {
        self.success.as_ref().map_or(Cell::Empty, |success| Cell::Real(figure(success)))
    }
}

pub(super) const SUMMARY: &[Column<SummaryRow>] = &[
    column("runs", |row| Cell::Count(row.runs)),
    column("solved", |row| row.success(|all| all.solved as f64)),
    column("success_rate", |row| row.success(|all| all.rate)),
    column("success_low", |row| row.success(|all| all.rate_interval.low)),
    column("success_high", |row| row.success(|all| all.rate_interval.high)),
    column("ert", |row| row.success(|all| all.ert)),
    column("ert_low", |row| row.success(|all| all.ert_interval.low)),
    column("ert_high", |row| row.success(|all| all.ert_interval.high)),
    column("median_best", |row| Cell::fitness(row.median_best)),
];

/// The same runs after so many evaluations.
pub(super) struct CurvePoint {
    pub evaluations: u64,
    pub quartiles: Quartiles,
    pub share_solved: Option<f64>,
    pub share_of_targets: Option<f64>,
}

/// The quartiles of some runs' fitness. One with nothing feasible is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quartiles {
    /// A quarter of the runs lie below it.
    pub lower: f64,
    /// Half of them do.
    pub median: f64,
    /// Three quarters do.
    pub upper: f64,
}

pub(super) const CURVES: &[Column<CurvePoint>] = &[
    column("evaluations", |point| Cell::Count(point.evaluations)),
    column("q25", |point| Cell::fitness(point.quartiles.lower)),
    column("median", |point| Cell::fitness(point.quartiles.median)),
    column("q75", |point| Cell::fitness(point.quartiles.upper)),
];

pub(super) const ECDF: &[Column<CurvePoint>] = &[
    column("evaluations", |point| Cell::Count(point.evaluations)),
    column("share_solved", |point| point.share_solved.map_or(Cell::Empty, Cell::Real)),
    column::<CurvePoint>("share_of_targets", |point| Cell::fitness(point.share_of_targets))
        .only_with(|study| study.counts_targets),
];
