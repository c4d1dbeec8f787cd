//! `solve`: one run of a preset on each instance, each answer checked by the rules.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

use archipel_core::kinds::{Source, Value};
use archipel_islands::Archipelago;
use archipel_problems::attacked_queens;
use archipel_problems::formats::Puzzle;
use archipel_problems::grid::{GridProblem, cells_in_conflict};
use archipel_study::{Failure, Group, Phase, Registry, Run, Study, limits};

/// What to solve.
#[derive(Debug, Clone)]
pub enum Input {
    /// A file of Sudokus.
    Sudokus(Source),
    /// A file of Futoshikis, and the study's `pairs` for it.
    Futoshikis(Source, Option<&'static str>),
    /// A number of queens.
    Queens(u64),
    /// A file of cities.
    Cities(Source),
}

/// What to solve, and how. The limits are for each instance.
#[derive(Debug, Clone)]
pub struct Request {
    /// The instances.
    pub input: Input,
    /// The algorithm.
    pub preset: String,
    /// The study's seed.
    pub seed: i64,
    /// The most evaluations.
    pub evaluations: Option<i64>,
    /// The most time.
    pub seconds: Option<f64>,
    /// The most generations without an improvement.
    pub stagnation: Option<i64>,
    /// By default, one for each core.
    pub threads: Option<usize>,
}

/// What a solution stands for.
#[derive(Debug, Clone)]
pub enum Layout {
    /// The puzzle with the solution for its givens.
    Grid(Puzzle),
    /// The column of the queen in each row.
    Queens,
    /// The cities in the order of the visits.
    Tour,
}

/// The best that the search found for one instance.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The instance's name.
    pub instance: String,
    /// How to show the solution.
    pub layout: Layout,
    /// As in runs.csv.
    pub solution: Vec<f64>,
    /// For each cell or queen, whether it breaks a rule. A tour breaks none.
    pub conflicts: Vec<bool>,
    /// The solution's fitness.
    pub best: f64,
    /// 0 where logic alone did the work.
    pub evaluations: u64,
    /// The time that it took.
    pub seconds: f64,
}

impl Answer {
    /// Whether it breaks no rule.
    pub fn is_solved(&self) -> bool {
        !self.conflicts.contains(&true)
    }
}

/// A request whose instances have been read and whose preset fits them.
pub struct Solver {
    study: Arc<Study>,
    is_tour: bool,
    threads: Option<usize>,
}

impl Solver {
    /// Checks the request. Nothing runs yet.
    pub fn new(request: Request, registry: &Registry) -> Result<Self, Failure> {
        let (is_tour, threads) = (matches!(request.input, Input::Cities(_)), request.threads);
        // The user wrote no study that a message could point into.
        let study =
            study(request, registry).map_err(|failure| Failure { place: None, ..failure })?;
        Ok(Self { study: Arc::new(study), is_tour, threads })
    }

    /// What the user should know about the instances.
    pub fn warnings(&self) -> &[String] {
        self.study.warnings()
    }

    /// Solves the instances side by side, and hands each answer over in input order.
    /// If `deliver` returns false, the rest are dropped.
    pub fn solve(&self, deliver: impl FnMut(Answer) -> bool) -> Result<(), Failure> {
        let (algorithm, instances) =
            (&self.study.algorithms[0], &self.study.setup.search.instances);
        let run = |index: usize| {
            let setting = &algorithm.settings[0];
            Group::new(&self.study, Phase::Search, algorithm, setting, &instances[index]).run(1)
        };
        let (next, abandoned) = (AtomicUsize::new(0), Arc::<AtomicBool>::default());
        let (sender, answers) = crossbeam_channel::unbounded();
        limits::thread_pool(self.threads)?.in_place_scope(|scope| {
            let (run, next, abandoned) = (&run, &next, &abandoned);
            scope.spawn_broadcast(move |_, _| {
                while !abandoned.load(Relaxed) {
                    let index = next.fetch_add(1, Relaxed);
                    if index >= instances.len() {
                        break;
                    }
                    // Nobody listens once the rest are dropped.
                    let _ = sender.send((index, self.answer(&run(index), abandoned)));
                }
            });
            let delivered = deliver_in_order(answers.iter().take(instances.len()), deliver);
            abandoned.store(true, Relaxed);
            delivered
        })
    }

    fn answer(&self, run: &Run<'_>, abandoned: &Arc<AtomicBool>) -> Result<Answer, Failure> {
        let (started, instance) = (Instant::now(), run.group.instance);
        let model = run.group.assemble()?.model;
        let result = Archipelago::new(&model, run.seed, abandoned.clone()).finish(&mut ());
        let result = result
            .map_err(Failure::work)?
            .ok_or_else(|| Failure::work("the search was abandoned"))?;
        let seconds = started.elapsed().as_secs_f64();

        let numbers = result.solution.iter();
        let (layout, conflicts) =
            match (&*instance.problem as &dyn Any).downcast_ref::<GridProblem>() {
                Some(grid) => {
                    let givens: Vec<u8> = numbers.map(|&digit| digit as u8).collect();
                    let conflicts = cells_in_conflict(grid.puzzle(), &givens);
                    (Layout::Grid(Puzzle { givens, ..grid.puzzle().clone() }), conflicts)
                }
                None if self.is_tour => {
                    // This fails unless the tour visits each city once.
                    instance.problem.rescore(&result.solution).map_err(Failure::work)?;
                    (Layout::Tour, Vec::new())
                }
                None => {
                    let columns: Vec<usize> = numbers.map(|&column| column as usize).collect();
                    (Layout::Queens, attacked_queens(&columns))
                }
            };
        // With no gene left there was nothing to search.
        let has_genes = model.problem().describe().shape.length() > 0;
        Ok(Answer {
            instance: instance.name.clone(),
            layout,
            solution: result.solution,
            conflicts,
            best: result.best,
            evaluations: if has_genes { result.evaluations } else { 0 },
            seconds,
        })
    }
}

/// Holds back each answer until those before it have been delivered.
fn deliver_in_order(
    answers: impl Iterator<Item = (usize, Result<Answer, Failure>)>,
    mut deliver: impl FnMut(Answer) -> bool,
) -> Result<(), Failure> {
    let (mut waiting, mut next) = (BTreeMap::new(), 0);
    for (index, answer) in answers {
        waiting.insert(index, answer);
        while let Some(answer) = waiting.remove(&next) {
            if !deliver(answer?) {
                return Ok(());
            }
            next += 1;
        }
    }
    Ok(())
}

fn study(request: Request, registry: &Registry) -> Result<Study, Failure> {
    let mut keys = vec![
        ("seed", Value::Integer(request.seed)),
        ("replicates", Value::Integer(1)),
        ("log.history", "none".into()),
        ("defaults.preset", request.preset.as_str().into()),
    ];
    keys.extend(request.evaluations.map(|budget| ("stop.evaluations", Value::Integer(budget))));
    keys.extend(request.seconds.map(|seconds| ("stop.seconds", Value::Real(seconds))));
    keys.extend(request.stagnation.map(|count| ("stop.stagnation", Value::Integer(count))));
    let (kind, sources) = match request.input {
        Input::Sudokus(source) => ("sudoku", vec![source]),
        Input::Futoshikis(source, pairs) => {
            keys.extend(pairs.map(|pairs| ("problem.pairs", pairs.into())));
            ("futoshiki", vec![source])
        }
        Input::Queens(size) => {
            keys.push(("problem.size", Value::Real(size as f64)));
            ("queens", Vec::new())
        }
        Input::Cities(source) => ("tsp", vec![source]),
    };
    keys.push(("problem.kind", kind.into()));
    keys.extend(sources.iter().map(|source| ("problem.instances", source.name.as_str().into())));

    match Study::from_keys(keys.clone(), sources.clone(), registry) {
        // A preset whose roulette weighs by fitness needs the fitness that is maximised.
        Err(failure) if is_in_preset(&failure) => {
            keys.push(("problem.fitness", "score".into()));
            Study::from_keys(keys, sources, registry).map_err(|_| failure)
        }
        study => study,
    }
}

fn is_in_preset(failure: &Failure) -> bool {
    failure.place.as_ref().is_some_and(|place| place.document.name.starts_with("preset "))
}
