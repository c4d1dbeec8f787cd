//! Whole runs: threads, epochs, budgets, migration and stop rules.

use std::sync::Arc;

use archipel_core::evolution::{Algorithm, Allowance, Cohort, Population};
use archipel_core::genome::{Batch, Shape};
use archipel_core::testing::{Formula, assert_frequencies, standard};
use archipel_core::{Goal, Problem, Random, derive_seed};

use crate::migration::Customs;
use crate::*;

#[derive(Debug, Default, PartialEq)]
struct Diary {
    generations: Vec<Row>,
    islands: Vec<(usize, Row)>,
    arrivals: Vec<Arrival>,
}

impl Observer for Diary {
    fn generation(&mut self, row: &Row) {
        self.generations.push(*row);
    }
    fn island(&mut self, island: usize, row: &Row) {
        self.islands.push((island, *row));
    }
    fn arrival(&mut self, arrival: &Arrival) {
        self.arrivals.push(*arrival);
    }
}

const EVERYTHING: Log = Log { history: Schedule::Every(1), islands: true, migrations: true };

fn ring(interval: u64) -> Migration {
    let (send, replace, mode) = (Emigrants::Best, Replace::Worst, Mode::Synchronous);
    Migration { topology: Topology::Ring, interval, count: 1, send, replace, mode }
}

fn budget(evaluations: u64) -> Stop {
    Stop { evaluations: Some(evaluations), ..Stop::default() }
}

fn sorting() -> Arc<Formula> {
    Arc::new(Formula::on(Shape::permutation(40)))
}

fn model(
    problem: &Arc<Formula>,
    sizes: &[usize],
    migration: Option<Migration>,
    stop: Stop,
) -> Model {
    let islands = sizes.iter().map(|&size| standard(&**problem, size)).collect();
    Model::new(problem.clone(), islands, migration, stop, EVERYTHING)
}

fn run(model: &Model, threads: usize) -> (Outcome, Diary) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut diary = Diary::default();
    let outcome = pool.install(|| Archipelago::new(model, 1, Arc::default()).finish(&mut diary));
    (Outcome { seconds: 0.0, ..outcome.unwrap().unwrap() }, diary)
}

#[test]
fn threads_change_nothing_even_when_the_target_ends_an_epoch_early() {
    for target in [None, Some(11_500.0)] {
        let migration =
            Migration { topology: Topology::Random, send: Emigrants::Random, ..ring(9) };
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
    let (algorithm, allowance) = (standard(&*problem, 25), Allowance::default());
    let mut population = Population::new(&algorithm, &*problem, derive_seed(1, 0), allowance);
    let stop = Stop { generations: Some(50), ..Stop::default() };
    for row in run(&model(&problem, &[25], None, stop), 2).1.generations {
        population.generation().unwrap();
        assert_eq!(row.population.unwrap().mean, population.members().figures().mean());
    }
}

#[test]
fn without_migrants_the_interval_changes_nothing() {
    let of = |migration| run(&model(&sorting(), &[9, 9, 8], migration, budget(5003)), 2);
    for interval in [1, 7, 1000] {
        assert_eq!(of(None), of(Some(Migration { count: 0, ..ring(interval) })));
    }
}

#[test]
fn a_prime_budget_is_spent_exactly_in_either_mode() {
    assert_eq!(split(100, &[1, 1, 1]), [34, 33, 33]);
    for mode in [Mode::Synchronous, Mode::Asynchronous] {
        for evaluations in [2, 101, 10_007] {
            let problem = sorting();
            let migration = Migration { mode, ..ring(2) };
            let (outcome, diary) =
                run(&model(&problem, &[34, 33, 33], Some(migration), budget(evaluations)), 2);
            assert_eq!((outcome.evaluations, problem.calls()), (evaluations, evaluations));
            let spent: Vec<u64> =
                diary.islands.iter().rev().take(3).rev().map(|(_, row)| row.evaluations).collect();
            assert_eq!(spent, split(evaluations, &[34, 33, 33]));
            assert_eq!(problem.rescore(&outcome.solution), Ok(outcome.best));
        }
    }
}

#[test]
fn the_best_member_moves_exactly_one_hop_an_epoch() {
    let problem = sorting();
    let frozen = || Algorithm { crossover: None, mutation: None, ..standard(&*problem, 4) };
    let stop = Stop { generations: Some(20), ..Stop::default() };
    let model = Model::new(
        problem.clone(),
        (0..6).map(|_| frozen()).collect(),
        Some(ring(3)),
        stop,
        EVERYTHING,
    );
    let (outcome, diary) = run(&model, 2);
    let holders =
        diary.islands.iter().filter(|(_, row)| row.population.unwrap().best == outcome.best);
    let home = holders.clone().next().unwrap().0;
    for hops in 0..6 {
        let (_, first) = holders.clone().find(|(island, _)| *island == (home + hops) % 6).unwrap();
        assert_eq!(first.generation, if hops == 0 { 0 } else { 3 * hops as u64 + 1 });
    }
}

#[test]
fn each_stop_rule_ends_the_run_where_it_says() {
    let flat = Arc::new(Formula::new(Shape::bits(8), Goal::Minimize, |_| 1.0));
    let end = |stop| {
        let (outcome, _) = run(&model(&flat, &[5, 5], Some(ring(4)), stop), 2);
        (outcome.reason, outcome.generations, outcome.evaluations)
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
        archipel_core::testing::local_search("min_conflicts steps=1e9", &*problem).ok();
    let islands = vec![Algorithm { local_search, ..standard(&*problem, 1000) }];
    let stop = Stop { generations: Some(1), seconds: Some(0.05), ..Stop::default() };
    assert_eq!(
        run(&Model::new(problem, islands, None, stop, EVERYTHING), 1).0.reason,
        Reason::Seconds
    );
}

#[test]
fn a_run_resumed_after_every_epoch_ends_as_an_undisturbed_one() {
    let model = model(&sorting(), &[7, 7, 6], Some(ring(3)), budget(4001));
    let (mut archipelago, mut diary) =
        (Archipelago::new(&model, 1, Arc::default()), Diary::default());
    let outcome = loop {
        if let Progress::Finished(outcome) = archipelago.epoch(&mut diary).unwrap() {
            break Outcome { seconds: 0.0, ..outcome };
        }
        archipelago =
            Archipelago::resume(&model, 1, Arc::default(), archipelago.checkpoint()).unwrap();
    };
    assert_eq!((outcome, diary), run(&model, 1));
}

#[test]
fn asynchronous_migrants_keep_to_the_edges_and_the_target_ends_the_run() {
    let migration = Migration { mode: Mode::Asynchronous, ..ring(1) };
    let (problem, stop) = (sorting(), Stop { target: Some(10_660.0), ..budget(100_000_000) });
    let (outcome, diary) = run(&model(&problem, &[20; 5], Some(migration), stop), 1);
    assert_eq!((outcome.reason, outcome.best), (Reason::Target, 10_660.0));
    assert!(diary.arrivals.iter().all(|arrival| arrival.to == (arrival.from + 1) % 5));
}

#[test]
fn an_asynchronous_run_dates_each_improvement_after_the_work_that_led_to_it() {
    let problem = sorting();
    // The tiny island runs far ahead in generations, and feeds the large one.
    let migration = Migration { mode: Mode::Asynchronous, ..ring(1) };
    let (outcome, diary) = run(&model(&problem, &[3, 3000], Some(migration), budget(60_000)), 2);
    for arrival in diary.arrivals.iter().filter(|arrival| arrival.to == 1) {
        let row = diary.generations[arrival.generation as usize + 1..].first();
        assert!(row.is_none_or(|row| outcome.trace.cost_at(row.evaluations) <= arrival.fitness));
    }
    for row in &diary.generations {
        assert_eq!(row.best_so_far, Some(outcome.trace.cost_at(row.evaluations)));
    }
    assert_eq!(diary.generations.last().unwrap().evaluations, 60_000);
}

/// A cohort whose every genome is its own cost, so that a mix-up shows.
fn cohort(costs: &[f64]) -> Cohort {
    let shape = Shape::integers(1, 0..=99);
    let mut cohort = Cohort::new(shape.clone());
    for &cost in costs {
        cohort.push(Batch::from_numbers(shape.clone(), &[&[cost]]).unwrap().get(0), cost);
    }
    cohort
}

fn costs(cohort: &Cohort) -> Vec<f64> {
    assert!(cohort.iter().all(|(genome, cost)| genome.numbers() == [cost]));
    cohort.iter().map(|(_, cost)| cost).collect()
}

#[test]
fn each_policy_sends_and_replaces_whom_it_says() {
    let (mut customs, mut random) = (Customs::default(), Random::new(1));
    let residents = cohort(&[5.0, 9.0, 1.0, 7.0]);
    let mut parcel = cohort(&[]);
    customs.select(&Migration { count: 2, ..ring(1) }, &residents, &mut parcel, &mut random);
    assert_eq!(costs(&parcel), [1.0, 5.0]);

    let mut sent = [0; 4];
    for _ in 0..4000 {
        let migration = Migration { count: 2, send: Emigrants::Random, ..ring(1) };
        customs.select(&migration, &residents, &mut parcel, &mut random);
        assert_ne!(parcel.get(0).1, parcel.get(1).1);
        sent[costs(&residents).iter().position(|&cost| cost == parcel.get(1).1).unwrap()] += 1;
    }
    assert_frequencies(&sent, &[1.0; 4]);

    let mut admit = |replace, arrivals: &[f64]| {
        let mut members = residents.clone();
        customs.admit(replace, 1, &mut members, &cohort(arrivals), &mut random);
        (costs(&members), customs.accepted.clone())
    };
    assert_eq!(admit(Replace::Worst, &[20.0, 2.0]), (vec![5.0, 2.0, 1.0, 20.0], vec![true; 2]));
    assert_eq!(
        admit(Replace::IfBetter, &[7.0, 2.0]),
        (vec![5.0, 2.0, 1.0, 7.0], vec![false, true])
    );
    assert_eq!(admit(Replace::IfBetter, &[0.0; 6]).0, [0.0; 4]);
    let mut replaced = [0; 4];
    for _ in 0..3000 {
        replaced
            [admit(Replace::Random, &[20.0]).0.iter().position(|&cost| cost == 20.0).unwrap()] += 1;
    }
    assert_frequencies(&replaced, &[1.0, 1.0, 0.0, 1.0]);
}
