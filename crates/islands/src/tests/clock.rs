//! Properties of the clock, over random studies of unlike islands.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use archipel_core::genome::{Batch, Shape};
use archipel_core::kinds::Constructor;
use archipel_core::testing::{local_search, parse};
use archipel_core::{
    Description, Error, FailureKind, Goal, OnFailure, Optimizer, Problem, Random, Scores,
};
use archipel_optimizers::ga::{Cutoff, GeneticAlgorithm, Replacement};
use archipel_optimizers::nsga2::Nsga2;
use archipel_optimizers::testing::{breeding, standard};

use super::{EVERYTHING, Reports, Travel, budget, resumed_after_every_epoch, ring, run};
use crate::{
    Archipelago, Arrival, Checkpoint, Interval, IslandRow, IslandSetup, Log, Model, Observer,
    Reason, Row, RunResult, Stop,
};

const STUDIES: u64 = 80;

/// A rugged function that fails in a corner, with any constraint or second objective.
struct Rugged {
    description: Description,
    genomes: AtomicU64,
    calls: AtomicU64,
}

impl Problem for Rugged {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn evaluate(&self, batch: &Batch, scores: &mut Scores) -> Result<(), Error> {
        self.genomes.fetch_add(batch.len() as u64, Relaxed);
        self.calls.fetch_add(1, Relaxed);
        for (index, genome) in batch.iter().enumerate() {
            let x = genome.reals();
            let score =
                [x.iter().map(|x| x * x + (x - x.round()).abs()).sum(), (x[0] - 0.5).max(0.0)];
            match x[1] > 2.9 {
                true => scores.fail(index, FailureKind::Crash, "the corner"),
                false => scores.set(index, &score[..self.description.score_length()]),
            }
        }
        Ok(())
    }
}

fn pick<Item: Copy>(random: &mut Random, items: &[Item]) -> Item {
    items[random.below(items.len())]
}

fn optimizer(problem: &Rugged, size: usize, variant: usize) -> Box<dyn Optimizer> {
    let (plain, search) =
        (standard(problem, size), local_search("hill_climb steps=4", problem).ok());
    let named = |name| {
        let kinds = archipel_optimizers::KINDS.iter().copied();
        let shape = Some(&problem.description.shape);
        let (Constructor::Optimizer(build), arguments) = parse(kinds, "optimizer", name, shape)
        else {
            panic!()
        };
        build(&arguments, problem, size).unwrap()
    };
    Box::new(match variant {
        _ if problem.description.objectives.is_some() => {
            return Box::new(Nsga2 { breeding: breeding(problem) });
        }
        0 => return named("de"),
        1 => return named("cmaes"),
        2 => GeneticAlgorithm { local_search: search, local_search_share: 0.4, ..plain },
        3 => GeneticAlgorithm { restart_after: Some(2), unique: true, ..plain },
        4 => GeneticAlgorithm { cutoff: Cutoff::Worst, ..plain },
        5 => GeneticAlgorithm { replacement: Replacement::Plus(1), ..plain },
        _ => plain,
    })
}

/// The random study of this number.
fn study(number: u64, stop: Stop, gathers: bool) -> (Model, Arc<Rugged>) {
    let (random, shape) = (&mut Random::new(number), Shape::reals(4, -3.0..=3.0));
    let description = match random.below(5) {
        0 => Description::multi_objective(
            shape,
            vec![Goal::Minimize, Goal::Maximize],
            vec![50.0, -1.0],
        ),
        1 => Description::new(shape, Goal::Minimize).with_constraints(),
        _ => Description::new(shape, Goal::Minimize),
    };
    let description = if gathers { gathering(description) } else { description };
    let description = description.with_failures(OnFailure::Worst, 0);
    let problem = Arc::new(Rugged { description, genomes: 0.into(), calls: 0.into() });
    let (count, are_alike) = (1 + random.below(5), random.chance(0.3));
    let island = |_| {
        let (size, variant, share) = (
            6 + random.below(9),
            random.below(7),
            pick(random, &[None, None, Some(2.5), Some(40.0)]),
        );
        let (variant, share) = if are_alike { (6, None) } else { (variant, share) };
        IslandSetup {
            size,
            optimizer: optimizer(&problem, size, variant),
            kind: String::new(),
            initial: None,
            share,
        }
    };
    let islands = (0..count).map(island).collect();
    let mut travel = || Travel {
        topology: pick(random, &["ring", "complete", "random", "star", "scale_free"]),
        interval: pick(
            random,
            &[Interval::Generations(1), Interval::Generations(4), Interval::Evaluations(50)],
        ),
        probability: pick(random, &[1.0, 1.0, 0.5]),
        send: pick(random, &["best", "random", "tournament"]),
        replace: pick(
            random,
            &["worst", "worst", "random", "if_better", "most_similar", "crossover"],
        ),
        ..ring(1)
    };
    let mut migration = travel().among(count, &*problem);
    migration.policies[0] = travel().among(1, &*problem).policies.remove(0);
    let migration = (count > 1 && random.chance(0.9)).then_some(migration);
    let model = Model::new(
        problem.clone(),
        islands,
        migration,
        stop,
        Log { evaluations: true, ..EVERYTHING },
    );
    let model = model.with_adaptive_shares(random.chance(0.3));
    model.check().unwrap();
    (model, problem)
}

fn budgets(number: u64) -> (u64, u64) {
    let mut random = Random::new(!number);
    let short = 1 + random.below(pick(&mut Random::new(number + 99), &[60, 1500, 1500])) as u64;
    (short, short + 1 + random.below(700) as u64)
}

/// Each kind of stop, and some at once.
fn stops(number: u64) -> [Stop; 4] {
    let limit = budget(budgets(number).1);
    [
        limit,
        Stop { generations: Some(number % 9), ..Stop::default() },
        Stop { stagnation: Some(1 + number % 4), ..limit },
        Stop {
            target: Some(if number.is_multiple_of(2) { 0.6 } else { 9.0 }),
            generations: Some(20),
            ..limit
        },
    ]
}

#[test]
fn a_run_is_the_beginning_of_the_same_run_under_a_larger_budget() {
    for number in 0..STUDIES {
        let (short, long) = budgets(number);
        let [(short_run, few), (long_run, many)] =
            [(short, 1), (long, 3)].map(|(limit, threads)| {
                let (model, problem) = study(number, budget(limit), false);
                let (result, reports) = run(&model, threads);
                assert_eq!(
                    (result.evaluations, problem.genomes.load(Relaxed)),
                    (limit, limit),
                    "study {number}"
                );
                assert!(
                    reports.evaluations.iter().map(|own| own.0).eq(1..=limit),
                    "study {number}"
                );
                (result, reports)
            });
        assert!(many.evaluations.starts_with(&few.evaluations), "study {number}");
        assert!(
            many.generations.starts_with(&few.generations[..few.generations.len() - 1]),
            "study {number}"
        );
        let journeys = |reports: &Reports| {
            Vec::from_iter(reports.arrivals.iter().map(|own| (own.from, own.to, own.fitness)))
        };
        assert!(journeys(&many).starts_with(&journeys(&few)), "study {number}");
        if long_run.extras.front.is_empty() {
            assert_eq!(short_run.best, long_run.trace.cost_at(short), "study {number}");
        }
    }
}

#[test]
fn threads_checkpoints_and_gathering_change_nothing() {
    for (number, stop) in (0..STUDIES).flat_map(|number| stops(number).map(|stop| (number, stop))) {
        let (model, _) = study(number, stop, false);
        let alone = run(&model, 1);
        assert!(alone == run(&model, 3), "study {number}, {stop:?}");
        assert!(alone == resumed_after_every_epoch(&model), "study {number}, {stop:?}");
        assert!(
            number % 4 > 0 || alone == run(&study(number, stop, true).0, 1),
            "study {number}, {stop:?}"
        );
    }
}

#[test]
fn any_other_stop_gives_the_run_of_a_budget_that_ends_there() {
    let mut reasons = Vec::new();
    for (number, stop) in (0..STUDIES).flat_map(|number| stops(number).map(|stop| (number, stop))) {
        let (mut stopped, reports) = run(&study(number, stop, false).0, 2);
        let (mut spent, same) = run(&study(number, budget(stopped.evaluations), false).0, 1);
        assert!(
            stopped.reason != Reason::Generations || Some(stopped.generations) == stop.generations
        );
        reasons.push(std::mem::replace(&mut stopped.reason, Reason::Evaluations));
        if stopped.generations == 0 {
            // An island that is still scoring its first members has none to show at a target.
            (stopped.extras.population, spent.extras.population) = Default::default();
        }
        assert!(stopped == spent && reports == same, "study {number}, {stop:?}");
    }
    for reason in [Reason::Target, Reason::Evaluations, Reason::Generations, Reason::Stagnation] {
        assert!(reasons.iter().filter(|&&own| own == reason).count() > 20, "{reason:?}");
    }
}

/// Keeps a run's continuation, and what was reported before it.
#[derive(Default)]
struct Keeper(Reports, Option<(Checkpoint, Reports)>);

impl Observer for Keeper {
    fn generation(&mut self, row: &Row) {
        self.0.generation(row);
    }
    fn island(&mut self, row: &IslandRow) {
        self.0.island(row);
    }
    fn arrival(&mut self, arrival: &Arrival) {
        self.0.arrival(arrival);
    }
    fn evaluation(
        &mut self,
        number: u64,
        island: usize,
        answer: &archipel_core::evaluator::Answer,
    ) {
        self.0.evaluation(number, island, answer);
    }
    fn continuation(&mut self, checkpoint: Checkpoint) {
        self.1 = Some((checkpoint, self.0.clone()));
    }
}

#[test]
fn a_finished_run_goes_on_as_a_fresh_one_and_asks_again_for_one_generation_an_island() {
    let generations = |last| Stop { generations: Some(last), ..Stop::default() };
    for number in 0..STUDIES {
        let (short, long) = budgets(number);
        for (first, second) in
            [(budget(short), budget(long)), (generations(number % 5), generations(7))]
        {
            let (model, asked_first) = study(number, first, false);
            let (mut archipelago, mut keeper) =
                (Archipelago::new(&model, 1, Arc::default()), Keeper::default());
            archipelago.keep_continuation();
            let result =
                RunResult { seconds: 0.0, ..archipelago.finish(&mut keeper).unwrap().unwrap() };
            let asked = asked_first.genomes.load(Relaxed);
            assert!((result, keeper.0) == run(&model, 1), "study {number}");

            let ((checkpoint, mut reports), (model, problem)) =
                (keeper.1.unwrap(), study(number, second, false));
            let resumed = Archipelago::resume(&model, 1, Arc::default(), checkpoint).unwrap();
            let result =
                RunResult { seconds: 0.0, ..resumed.finish(&mut reports).unwrap().unwrap() };
            let again = asked + problem.genomes.load(Relaxed) - result.evaluations;
            assert!(
                second.evaluations.is_none() || again <= 100 * model.islands.len() as u64,
                "study {number}: {again}"
            );
            assert!((result, reports) == run(&model, 1), "study {number}");
        }
    }
}

#[test]
fn one_call_holds_the_genomes_of_all_islands() {
    let description = gathering(Description::new(Shape::reals(4, -2.0..=2.0), Goal::Minimize));
    let problem = Arc::new(Rugged { description, genomes: 0.into(), calls: 0.into() });
    let islands = (0..8).map(|_| IslandSetup::new(9, standard(&*problem, 9))).collect();
    let stop = Stop { generations: Some(49), ..Stop::default() };
    run(
        &Model::new(problem.clone(), islands, Some(ring(5).among(8, &*problem)), stop, EVERYTHING),
        1,
    );
    assert_eq!((problem.calls.load(Relaxed), problem.genomes.load(Relaxed)), (50, 72 + 49 * 64));
}

#[test]
fn adaptive_shares_go_to_the_island_that_gains() {
    let description = Description::new(Shape::reals(30, -2.0..=2.0), Goal::Minimize);
    let problem = Arc::new(Rugged { description, genomes: 0.into(), calls: 0.into() });
    let islands = vec![
        IslandSetup::new(10, super::policies::Still { unique: false }),
        IslandSetup::new(10, standard(&*problem, 10)),
    ];
    let model =
        Model::new(problem, islands, None, budget(5000), EVERYTHING).with_adaptive_shares(true);
    let [idle, busy] = &run(&model, 1).1.islands.last_chunk().cloned().unwrap();
    assert!(
        busy.row.evaluations > 3 * idle.row.evaluations && idle.share > 0.0,
        "{idle:?} {busy:?}"
    );
}

fn gathering(mut description: Description) -> Description {
    (description.whole_batches, description.gathers_islands) = (true, true);
    description
}
