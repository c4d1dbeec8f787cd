//! `solve`: one run of a preset on each instance, each answer checked by the rules.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use archipel_core::kinds::{Source, Value};
use archipel_problems::attacked_queens;
use archipel_problems::formats::Puzzle;
use archipel_problems::grid::{GridProblem, cells_in_conflict};
use archipel_study::{Failure, Group, Phase, Registry, Run, Study};

use crate::Runner;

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
    fn of(run: &Run<'_>, runner: &Runner) -> Result<Self, Failure> {
        let (started, instance) = (Instant::now(), run.group.instance);
        let model = run.group.assemble()?.model;
        // With no gene left there is nothing to search.
        let has_genes = model.problem().describe().shape.length() > 0;
        let result = runner.run_once(run, model, &mut ())?;
        let seconds = started.elapsed().as_secs_f64();

        let numbers = result.solution.iter();
        let (layout, conflicts) =
            match (&*instance.problem as &dyn Any).downcast_ref::<GridProblem>() {
                Some(grid) => {
                    let givens: Vec<u8> = numbers.map(|&digit| digit as u8).collect();
                    let conflicts = cells_in_conflict(grid.puzzle(), &givens);
                    (Layout::Grid(Puzzle { givens, ..grid.puzzle().clone() }), conflicts)
                }
                None if instance.kind == "tsp" => {
                    // This fails unless the tour visits each city once.
                    instance.problem.rescore(&result.solution).map_err(Failure::work)?;
                    (Layout::Tour, Vec::new())
                }
                None => {
                    let columns: Vec<usize> = numbers.map(|&column| column as usize).collect();
                    (Layout::Queens, attacked_queens(&columns))
                }
            };
        Ok(Self {
            instance: instance.name.clone(),
            layout,
            solution: result.solution,
            conflicts,
            best: result.best,
            evaluations: if has_genes { result.evaluations } else { 0 },
            seconds,
        })
    }

    /// Whether it breaks no rule.
    pub fn is_solved(&self) -> bool {
        !self.conflicts.contains(&true)
    }
}

/// A study of one preset, whose instances have been read and fit it.
pub struct Solver {
    study: Study,
}

impl Solver {
    /// Checks the study that has these keys, and the instances of any source. Nothing runs yet.
    pub fn new(
        mut keys: Vec<(&str, Value)>,
        source: Option<Source>,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        keys.extend([("replicates", Value::Integer(1)), ("log.history", "none".into())]);
        keys.extend(source.iter().map(|own| ("problem.instances", own.name.as_str().into())));
        let sources = Vec::from_iter(source);
        let study = match Study::from_keys(keys.clone(), sources.clone(), registry) {
            // A preset whose roulette weighs by fitness needs the fitness that is maximised.
            Err(failure) if is_in_preset(&failure) => {
                keys.push(("problem.fitness", "score".into()));
                Study::from_keys(keys, sources, registry).map_err(|_| failure)
            }
            study => study,
        };
        // The user wrote no study that a message could point into.
        Ok(Self { study: study.map_err(|failure| Failure { place: None, ..failure })? })
    }

    /// What the user should know about the instances.
    pub fn warnings(&self) -> &[String] {
        self.study.warnings()
    }

    /// Solves the instances side by side, and hands each answer over in input order.
    /// If `deliver` returns false, the rest are dropped.
    pub fn solve(
        &self,
        threads: Option<usize>,
        deliver: impl FnMut(Answer) -> bool,
    ) -> Result<(), Failure> {
        let (algorithm, instances) =
            (&self.study.algorithms[0], &self.study.setup.search.instances);
        let run = |index: usize| {
            let setting = &algorithm.settings[0];
            Group::new(&self.study, Phase::Search, algorithm, setting, &instances[index]).run(1)
        };
        let (next, runner) = (AtomicUsize::new(0), Runner { threads, ..Runner::default() });
        let (sender, answers) = crossbeam_channel::unbounded();
        runner.with_resources(&self.study, |resources| {
            resources.pool.in_place_scope(|scope| {
                let (run, next, runner) = (&run, &next, &runner);
                scope.spawn_broadcast(move |_, _| {
                    while !runner.is_cancelled()
                        && let index = next.fetch_add(1, Relaxed)
                        && index < instances.len()
                    {
                        // Nobody listens once the rest are dropped.
                        let _ = sender.send((index, Answer::of(&run(index), runner)));
                    }
                });
                let delivered = deliver_in_order(answers.iter().take(instances.len()), deliver);
                runner.cancel.store(true, Relaxed);
                delivered
            })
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

fn is_in_preset(failure: &Failure) -> bool {
    failure.place.as_ref().is_some_and(|place| place.document.name.starts_with("preset "))
}
