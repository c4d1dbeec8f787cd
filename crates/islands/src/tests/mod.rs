//! Whole runs: threads, epochs, budgets, migration and stop rules.

mod clock;
mod descent;
mod policies;
mod problems;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use archipel_core::evaluator::{Answer, Budget};
use archipel_core::genome::Shape;
use archipel_core::kinds::Constructor;
use archipel_core::population::Statistics;
use archipel_core::testing::{Formula, lone_deme, parse};
use archipel_core::{Emigration, Error, Goal, Immigration, Problem, Topology};
use archipel_optimizers::ga::GeneticAlgorithm;
use archipel_optimizers::testing::standard;

use crate::*;

#[derive(Debug, Clone, Default, PartialEq)]
struct Reports {
    generations: Vec<Row>,
    islands: Vec<IslandRow>,
    arrivals: Vec<Arrival>,
    evaluations: Vec<(u64, usize, Answer)>,
}

impl Observer for Reports {
    fn generation(&mut self, row: &Row) {
        self.generations.push(row.clone());
    }
    fn island(&mut self, row: &IslandRow) {
        self.islands.push(row.clone());
    }
    fn arrival(&mut self, arrival: &Arrival) {
        self.arrivals.push(*arrival);
    }
    fn evaluation(&mut self, number: u64, island: usize, answer: &Answer) {
        self.evaluations.push((number, island, answer.clone()));
    }
}

const EVERYTHING: Log = Log {
    history: LoggedGenerations::Every(1),
    islands: true,
    migrations: true,
    population: true,
    evaluations: false,
    summary: true,
};

/// The policy of a text such as `small_world rewiring=0`.
pub(crate) fn topology(text: &str, islands: usize) -> Result<Box<dyn Topology>, Error> {
    let (Constructor::Topology(build), arguments) = parse(policy_kinds(), "topology", text, None)
    else {
        panic!()
    };
    build(&arguments, islands)
}

fn send(text: &str, problem: &dyn Problem) -> Box<dyn Emigration> {
    if text.starts_with("tournament") {
        return by_selection(archipel_core::testing::selection(text, problem).unwrap());
    }
    let (Constructor::Send(build), arguments) = parse(policy_kinds(), "send", text, None) else {
        panic!()
    };
    build(&arguments, problem).unwrap()
}

fn replace(text: &str, problem: &dyn Problem) -> Box<dyn Immigration> {
    let (Constructor::Replace(build), arguments) = parse(policy_kinds(), "replace", text, None)
    else {
        panic!()
    };
    build(&arguments, problem).unwrap()
}

/// A migration that is the same on each island, by the names of its policies.
#[derive(Debug, Clone, Copy)]
struct Travel {
    topology: &'static str,
    interval: Interval,
    probability: f64,
    count: usize,
    send: &'static str,
    replace: &'static str,
    moves: bool,
    mode: Mode,
}

impl Travel {
    fn among(self, islands: usize, problem: &dyn Problem) -> Migration {
        let Self { interval, probability, count, moves, mode, .. } = self;
        let policy = |_| {
            let (send, replace) = (send(self.send, problem), replace(self.replace, problem));
            Policy { interval, probability, count, send, replace }
        };
        let (topology, policies) =
            (topology(self.topology, islands).unwrap(), (0..islands).map(policy).collect());
        Migration { topology, probabilities: Default::default(), policies, moves, mode }
    }
}

fn ring(interval: u64) -> Travel {
    let (interval, mode) = (Interval::Generations(interval), Mode::Synchronous);
    let (topology, send, replace) = ("ring", "best", "worst");
    Travel { topology, interval, probability: 1.0, count: 1, send, replace, moves: false, mode }
}

fn budget(evaluations: u64) -> Stop {
    Stop { evaluations: Some(evaluations), ..Stop::default() }
}

fn sorting() -> Arc<Formula> {
    Arc::new(Formula::on(Shape::permutation(40)))
}

fn model(problem: &Arc<Formula>, sizes: &[usize], migration: Option<Travel>, stop: Stop) -> Model {
    let islands =
        sizes.iter().map(|&size| IslandSetup::new(size, standard(&**problem, size))).collect();
    let migration = migration.map(|own| own.among(sizes.len(), &**problem));
    Model::new(problem.clone(), islands, migration, stop, EVERYTHING)
}

fn run(model: &Model, threads: usize) -> (RunResult, Reports) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut reports = Reports::default();
    let result = pool.install(|| Archipelago::new(model, 1, Arc::default()).finish(&mut reports));
    (RunResult { seconds: 0.0, ..result.unwrap().unwrap() }, reports)
}

#[test]
fn threads_change_nothing_even_when_the_target_ends_an_epoch_early() {
    for target in [None, Some(11_500.0)] {
        let migration = Travel { topology: "random", send: "random", ..ring(9) };
        let model =
            model(&sorting(), &[60; 9], Some(migration), Stop { target, ..budget(100_003) });
        let alone = run(&model, 1);
        assert_eq!(alone.0.reason == Reason::Target, target.is_some());
        assert_eq!(alone, run(&model, 2));
        assert_eq!(alone, run(&model, 7));
    }
}

#[test]
fn one_island_is_the_standard_algorithm() {
    let problem = sorting();
    let algorithm = standard(&*problem, 25);
    let mut deme = lone_deme(&algorithm, 25, &*problem, 1, Budget::default());
    let stop = Stop { generations: Some(50), ..Stop::default() };
    for row in run(&model(&problem, &[25], None, stop), 2).1.generations {
        deme.generation().unwrap();
        assert_eq!(
            row.population.unwrap().mean,
            Statistics::of(deme.members().costs().to_vec()).mean()
        );
    }
}

#[test]
fn without_migrants_the_interval_changes_nothing() {
    let of = |migration| run(&model(&sorting(), &[9, 9, 8], migration, budget(5003)), 2);
    for interval in [1, 7, 1000] {
        assert_eq!(of(None), of(Some(Travel { count: 0, ..ring(interval) })));
    }
}

#[test]
fn a_prime_budget_is_spent_exactly_in_either_mode() {
    for mode in [Mode::Synchronous, Mode::Asynchronous] {
        for (evaluations, parts) in
            [(2, [1, 1, 0]), (101, [35, 33, 33]), (10_007, [3405, 3301, 3301])]
        {
            let problem = sorting();
            let migration = Travel { mode, ..ring(2) };
            let (result, reports) =
                run(&model(&problem, &[34, 33, 33], Some(migration), budget(evaluations)), 2);
            assert_eq!((result.evaluations, problem.calls()), (evaluations, evaluations));
            let spent: Vec<u64> =
                reports.islands.iter().rev().take(3).rev().map(|own| own.row.evaluations).collect();
            assert_eq!(spent, parts);
            assert_eq!(problem.rescore(&result.solution), Ok(result.best));
        }
    }
}

#[test]
fn each_stop_rule_ends_the_run_where_it_says() {
    let flat = Arc::new(Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0));
    let end = |stop| {
        let (result, _) = run(&model(&flat, &[5, 5], Some(ring(4)), stop), 2);
        (result.reason, result.generations, result.evaluations)
    };
    let large = budget(1_000_000_000);
    assert_eq!(end(Stop { generations: Some(0), ..large }), (Reason::Generations, 0, 10));
    assert_eq!(end(Stop { generations: Some(13), ..large }), (Reason::Generations, 13, 114));
    assert_eq!(end(Stop { stagnation: Some(6), ..large }), (Reason::Stagnation, 6, 58));
    assert_eq!(end(Stop { target: Some(1.0), ..large }), (Reason::Target, 0, 1));
    assert_eq!(end(budget(27)), (Reason::Evaluations, 3, 27));
    assert_eq!(end(Stop { seconds: Some(0.01), ..large }).0, Reason::Seconds);
}

#[test]
fn a_generation_that_the_clock_cuts_short_ends_the_run_on_seconds() {
    // One gene has no swap, so this search scores nothing and only the clock can end it.
    let problem = Arc::new(Formula::on(Shape::permutation(1)));
    let local_search =
        Some(archipel_core::testing::local_search("min_conflicts steps=1e9", &*problem).unwrap());
    let islands = vec![IslandSetup::new(
        1000,
        GeneticAlgorithm { local_search, ..standard(&*problem, 1000) },
    )];
    let stop = Stop { generations: Some(1), seconds: Some(0.05), ..Stop::default() };
    assert_eq!(
        run(&Model::new(problem, islands, None, stop, EVERYTHING), 1).0.reason,
        Reason::Seconds
    );
}

fn resumed_after_every_epoch(model: &Model) -> (RunResult, Reports) {
    let (mut archipelago, mut reports) =
        (Archipelago::new(model, 1, Arc::default()), Reports::default());
    loop {
        archipelago.pause_at(Arc::new(AtomicBool::new(true)));
        if let Progress::Finished(result) = archipelago.epoch(&mut reports).unwrap() {
            return (RunResult { seconds: 0.0, ..*result }, reports);
        }
        archipelago =
            Archipelago::resume(model, 1, Arc::default(), archipelago.checkpoint()).unwrap();
    }
}

#[test]
fn a_run_resumed_after_every_epoch_ends_as_an_undisturbed_one() {
    let model = model(&sorting(), &[7, 7, 6], Some(ring(3)), budget(4001));
    assert_eq!(resumed_after_every_epoch(&model), run(&model, 1));
}

#[test]
fn asynchronous_migrants_keep_to_the_edges_and_the_target_ends_the_run() {
    let migration = Travel { mode: Mode::Asynchronous, ..ring(1) };
    let (_, reports) = run(&model(&sorting(), &[20; 5], Some(migration), budget(20_000)), 1);
    // However the threads are scheduled, some island is still at work when another has sent.
    assert!(!reports.arrivals.is_empty());
    assert!(reports.arrivals.iter().all(|arrival| arrival.to == (arrival.from + 1) % 5));

    let (problem, stop) = (sorting(), Stop { target: Some(10_660.0), ..budget(100_000_000) });
    let (result, _) = run(&model(&problem, &[20; 5], Some(migration), stop), 1);
    assert_eq!((result.reason, result.best), (Reason::Target, 10_660.0));
}

#[test]
fn an_asynchronous_run_dates_each_improvement_after_the_work_that_led_to_it() {
    let problem = sorting();
    // The tiny island runs far ahead in generations, and feeds the large one.
    let migration = Travel { mode: Mode::Asynchronous, ..ring(1) };
    let model = model(&problem, &[3, 3000], Some(migration), budget(60_000));
    // The large island ends in generation 19. A run in which it is fed no sooner shows nothing.
    let feeds = |arrival: &Arrival| arrival.to == 1 && arrival.generation < 19;
    let is_fed = |reports: &Reports| reports.arrivals.iter().any(feeds);
    let mut runs = (0..100).map(|_| run(&model, 2));
    let (result, reports) = runs.find(|(_, reports)| is_fed(reports)).expect("no migrant arrived");
    for arrival in reports.arrivals.iter().filter(|arrival| feeds(arrival)) {
        let row = reports.generations[arrival.generation as usize + 1..].first();
        assert!(
            row.is_none_or(|row| result.trace.cost_at(row.evaluations) <= arrival.fitness.unwrap())
        );
    }
    for row in &reports.generations {
        assert_eq!(row.best_so_far, Some(result.trace.cost_at(row.evaluations)));
    }
    assert_eq!(reports.generations.last().unwrap().evaluations, 60_000);
}
