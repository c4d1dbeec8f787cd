//! `solve`: one run of a preset on each instance, each answer checked by the rules.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

use archipel_core::kinds::{Source, Value};
use archipel_islands::Archipelago;
use archipel_problems::attacked_queens;
use archipel_problems::formats::Puzzle;
use archipel_problems::grid::{GridProblem, cells_in_conflict};
use archipel_study::Run;
use archipel_study::limits::{self, MOST_FILE_BYTES};
use archipel_study::{Failure, Plan, Registry, Study};
use archipel_study::{instance_names, read_all, read_text};

/// Where the instances come from.
#[derive(Debug, Clone)]
pub enum Input {
    /// A file of puzzles.
    File(PathBuf),
    /// Puzzles on standard input.
    Standard,
    /// A number of queens.
    Size(u64),
}

/// What to solve, and how.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct Request {
    pub kind: &'static str,
    pub input: Input,
    pub preset: String,
    pub seed: i64,
    /// The limits are for each instance.
    pub evaluations: Option<i64>,
    pub seconds: Option<f64>,
    pub threads: Option<usize>,
}

/// The best that the search found for one instance.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The instance's name.
    pub instance: String,
    /// The puzzle with the solution for its givens; `None` for queens.
    pub grid: Option<Puzzle>,
    /// As in runs.csv.
    pub solution: Vec<f64>,
    /// For each cell or queen, whether it breaks a rule.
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

/// Solves the instances side by side, and hands each answer over in input order.
/// If `deliver` returns false, the rest are dropped.
pub fn solve(
    request: &Request,
    registry: &Registry,
    mut deliver: impl FnMut(Answer) -> bool,
) -> Result<(), Failure> {
    let plan = Plan::search(&Arc::new(study(request, registry)?));
    let (taken, abandoned) = (AtomicUsize::new(0), Arc::<AtomicBool>::default());
    let (sender, answers) = crossbeam_channel::unbounded();
    limits::thread_pool(request.threads)?.in_place_scope(|scope| {
        let (plan, taken, abandoned) = (&plan, &taken, &abandoned);
        scope.spawn_broadcast(move |_, _| {
            let indices = std::iter::repeat_with(|| taken.fetch_add(1, Relaxed));
            for index in
                indices.take_while(|&index| index < plan.count() && !abandoned.load(Relaxed))
            {
                let _ = sender.send((index, answer(&plan.run(index), abandoned)));
            }
        });
        let mut early = BTreeMap::new();
        let mut in_order = (0..plan.count()).map_while(|index| {
            while !early.contains_key(&index) {
                early.extend([answers.recv().ok()?]);
            }
            early.remove(&index)
        });
        let ended = in_order.find_map(|answer| match answer {
            Ok(answer) => (!deliver(answer)).then_some(Ok(())),
            Err(failure) => Some(Err(failure)),
        });
        abandoned.store(true, Relaxed);
        ended.unwrap_or(Ok(()))
    })
}

fn study(request: &Request, registry: &Registry) -> Result<Study, Failure> {
    let source = match &request.input {
        Input::File(path) => Source::new(
            &instance_names(&[path])[0],
            path.display().to_string(),
            read_text(path, MOST_FILE_BYTES)?,
        ),
        Input::Standard => Source::new(
            "stdin",
            "standard input",
            read_all(std::io::stdin(), 0, "standard input", MOST_FILE_BYTES)?,
        ),
        Input::Size(_) => Source::new("", "", ""),
    };
    let instances = match request.input {
        Input::Size(size) => ("problem.size", Value::Real(size as f64)),
        _ => ("problem.instances", source.name.as_str().into()),
    };
    let mut keys = BTreeMap::from([
        instances,
        ("seed", Value::Integer(request.seed)),
        ("replicates", Value::Integer(1)),
        ("problem.kind", request.kind.into()),
        ("log.history", "none".into()),
        ("defaults.preset", request.preset.as_str().into()),
    ]);
    keys.extend(request.evaluations.map(|budget| ("stop.evaluations", Value::Integer(budget))));
    keys.extend(request.seconds.map(|seconds| ("stop.seconds", Value::Real(seconds))));
    let read = |keys: &BTreeMap<&str, Value>| {
        Study::from_keys(keys.clone(), vec![source.clone()], registry)
    };
    let study = read(&keys).or_else(|failure| {
        // A preset whose roulette weighs by fitness needs the fitness that is maximised.
        let from_preset =
            failure.place.as_ref().is_some_and(|place| place.document.name.starts_with("preset "));
        keys.insert("problem.fitness", "score".into());
        from_preset.then(|| read(&keys).ok()).flatten().ok_or(failure)
    });
    // The user wrote no study that a message could point into.
    study.map_err(|failure| Failure { place: None, ..failure })
}

fn answer(run: &Run<'_>, abandoned: &Arc<AtomicBool>) -> Result<Answer, Failure> {
    let (started, instance) = (Instant::now(), run.group.instance);
    let model = run.group.assemble()?.model;
    let outcome = Archipelago::new(&model, run.seed, abandoned.clone()).finish(&mut ());
    let outcome =
        outcome.map_err(Failure::work)?.ok_or_else(|| Failure::work("the search was abandoned"))?;
    let seconds = started.elapsed().as_secs_f64();

    let numbers = outcome.solution.iter();
    let (grid, conflicts) = match (&*instance.problem as &dyn Any)
        .downcast_ref::<GridProblem>()
        .map(GridProblem::puzzle)
    {
        Some(puzzle) => {
            let givens: Vec<u8> = numbers.map(|&digit| digit as u8).collect();
            let conflicts = cells_in_conflict(puzzle, &givens);
            (Some(Puzzle { givens, ..puzzle.clone() }), conflicts)
        }
        None => {
            (None, attacked_queens(&numbers.map(|&column| column as usize).collect::<Vec<_>>()))
        }
    };
    // With no gene left there was nothing to search.
    let evaluations =
        if model.problem().describe().shape.length() == 0 { 0 } else { outcome.evaluations };
    Ok(Answer {
        instance: instance.name.clone(),
        grid,
        solution: outcome.solution,
        conflicts,
        best: outcome.best,
        evaluations,
        seconds,
    })
}
