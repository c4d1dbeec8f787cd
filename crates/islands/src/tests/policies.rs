//! Who leaves, and whose place an arrival takes.

use archipel_core::deme::{Arrivals, Deme};
use archipel_core::evaluator::{Budget, Sharing};
use archipel_core::genome::{Batch, Shape};
use archipel_core::operators::Context;
use archipel_core::testing::{Formula, assert_frequencies};
use archipel_core::{
    Admission, Emigration, Error, Evaluator, Immigration, Optimizer, Population, Random, Search,
    Topology,
};

use super::{EVERYTHING, Travel, budget, model, replace, ring, run, send, sorting};
use crate::{Archipelago, IslandSetup, Migration, Model, Stop};

fn problem() -> Formula {
    Formula::on(Shape::integers(1, 0..=99))
}

fn genomes(costs: &[f64]) -> Batch {
    Batch::from_numbers(Shape::integers(1, 0..=99), &Vec::from_iter(costs.chunks(1))).unwrap()
}

/// A population whose every genome is its own cost, so that a mix-up shows.
fn population(costs: &[f64]) -> Population {
    let (problem, mut population) = (problem(), Population::new(Shape::integers(1, 0..=99)));
    *population.genomes_mut() = genomes(costs);
    Evaluator::new(&problem, 99).evaluate(&mut population, &mut Context::new(&problem, 1)).unwrap();
    population
}

/// An optimizer with one elite, whose generations score the members and change nothing.
#[derive(Clone, Copy)]
pub(super) struct Still {
    pub unique: bool,
}

impl Optimizer for Still {
    fn start(&self, _: &Shape, _: usize) -> Box<dyn Search + '_> {
        Box::new(*self)
    }
    fn evaluations(&self, size: usize) -> std::ops::RangeInclusive<u64> {
        size as u64..=size as u64
    }
    fn elites(&self) -> usize {
        1
    }
    fn is_unique(&self) -> bool {
        self.unique
    }
}

impl Search for Still {
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        evaluator.evaluate(&mut members.clone(), context)
    }
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
    fn restore(&mut self, _: &[u8], _: &Population) -> Result<(), Error> {
        Ok(())
    }
}

const RESIDENTS: [f64; 4] = [5.0, 9.0, 1.0, 7.0];

/// The members after an admission, and the place that each arrival got.
fn admit(
    policy: &str,
    unique: bool,
    arrivals: &[f64],
    seed: u64,
) -> (Vec<f64>, Vec<Option<usize>>) {
    let (problem, optimizer, initial) = (problem(), Still { unique }, genomes(&RESIDENTS));
    let mut deme =
        Deme::new(&optimizer, 4, Some(&initial), &problem, Budget::default(), Sharing::alone(seed));
    deme.generation().unwrap();
    let policy = &*replace(policy, &problem);
    let mut arrivals = Arrivals::new(population(arrivals));
    deme.generation_after(Some((&mut arrivals, policy))).unwrap();
    assert!(deme.members().iter().all(|member| member.genome.numbers() == [member.cost]));
    (deme.members().costs().to_vec(), arrivals.places)
}

#[test]
fn each_policy_sends_whom_it_says() {
    let (problem, residents) = (problem(), population(&RESIDENTS));
    let mut context = Context::new(&problem, 1);
    assert_eq!(send("best", &problem).emigrants(&residents, 2, &mut context), Ok(vec![2, 0]));
    // The better of two draws is the member of rank r with the weight 2 (4 - r) + 1.
    for (text, weights) in [("random", [1.0; 4]), ("tournament size=2", [5.0, 1.0, 7.0, 3.0])] {
        let (policy, mut sent) = (send(text, &problem), [0; 4]);
        for _ in 0..4000 {
            let chosen = policy.emigrants(&residents, 2, &mut context).unwrap();
            assert_ne!(chosen[0], chosen[1]);
            sent[chosen[0]] += 1;
        }
        assert_frequencies(&sent, &weights);
    }
}

#[test]
fn each_policy_replaces_whom_it_says() {
    let of = |policy, arrivals: &[f64]| admit(policy, false, arrivals, 1);
    assert_eq!(of("worst", &[20.0, 2.0]), (vec![5.0, 2.0, 1.0, 20.0], vec![Some(3), Some(1)]));
    assert_eq!(of("if_better", &[7.0, 2.0]), (vec![5.0, 2.0, 1.0, 7.0], vec![None, Some(1)]));
    assert_eq!(of("if_better", &[0.0; 6]).0, [0.0; 4]);
    assert_eq!(of("most_similar", &[7.0, 1.0, 9.0]).1, [Some(3), Some(2), Some(1)]);
    let mut replaced = [0; 4];
    (0..3000).for_each(|seed| replaced[admit("random", false, &[20.0], seed).1[0].unwrap()] += 1);
    assert_frequencies(&replaced, &[1.0, 1.0, 0.0, 1.0]);

    // A child of one gene is the arrival or its mate, and stays only where it beats that mate.
    let mut replaced = [0; 4];
    let places = (0..3000).filter_map(|seed| admit("crossover", false, &[6.0], seed).1[0]);
    places.for_each(|place| replaced[place] += 1);
    assert_frequencies(&replaced, &[0.0, 1.0, 0.0, 1.0]);
    assert!((650..850).contains(&replaced.iter().sum::<u64>()), "{replaced:?}");
}

#[test]
fn a_unique_island_turns_away_what_it_has_and_what_comes_twice() {
    let admitted = admit("worst", true, &[1.0, 2.0, 2.0], 1);
    assert_eq!(admitted, (vec![5.0, 2.0, 1.0, 7.0], vec![None, Some(1), None]));
}

#[test]
fn an_edge_is_used_as_often_as_its_probability_says() {
    let problem = sorting();
    let stop = Stop { generations: Some(2001), ..Stop::default() };
    let mut model = model(&problem, &[4; 3], Some(Travel { probability: 0.5, ..ring(1) }), stop);
    model.migration.as_mut().unwrap().probabilities.extend([((0, 1), 0.125), ((1, 2), 1.0)]);
    let mut sent = [0; 3];
    run(&model, 1).1.arrivals.iter().for_each(|arrival| sent[arrival.from] += 1);
    assert!(
        sent[1] == 2000 && (200..300).contains(&sent[0]) && (920..1080).contains(&sent[2]),
        "{sent:?}"
    );
}

#[test]
fn under_move_no_member_is_copied_or_lost() {
    let problem = sorting();
    let fitnesses = |travel: Option<Travel>| {
        let islands = (0..6).map(|_| IslandSetup::new(12, Still { unique: false })).collect();
        let migration = travel.map(|own| own.among(6, &*problem));
        let model = Model::new(problem.clone(), islands, migration, budget(3001), EVERYTHING);
        model.check().unwrap();
        Vec::from_iter(
            run(&model, 2).0.extras.population.iter().map(|own| own.fitness.unwrap() as u64),
        )
    };
    let mut at_home = fitnesses(None);
    for topology in ["ring", "star", "random", "small_world"] {
        let mut moved = fitnesses(Some(Travel { topology, count: 2, moves: true, ..ring(2) }));
        assert_ne!(moved, fitnesses(None));
        moved.sort_unstable();
        at_home.sort_unstable();
        assert_eq!(moved, at_home, "{topology}");
    }
}

#[test]
fn a_policy_that_names_no_island_or_row_is_told_so() {
    struct Named(Vec<usize>);
    impl Topology for Named {
        fn receivers(&self, _: usize, _: u64, _: &mut Random) -> Result<Vec<usize>, Error> {
            Ok(self.0.clone())
        }
    }
    impl Emigration for Named {
        fn emigrants(
            &self,
            _: &Population,
            _: usize,
            _: &mut Context<'_>,
        ) -> Result<Vec<usize>, Error> {
            Ok(self.0.clone())
        }
    }
    impl Immigration for Named {
        fn places(&self, _: &mut Admission<'_, '_>) -> Result<Vec<Option<usize>>, Error> {
            Ok(self.0.iter().copied().map(Some).collect())
        }
    }
    let failure = |spoil: fn(&mut Migration)| {
        let mut model =
            model(&sorting(), &[5; 3], Some(Travel { count: 2, ..ring(1) }), budget(99));
        spoil(model.migration.as_mut().unwrap());
        Archipelago::new(&model, 1, Default::default()).finish(&mut ()).unwrap_err().to_string()
    };
    assert!(
        failure(|own| own.topology = Box::new(Named(vec![3])))
            .ends_with("named island 3, but the 3 islands are 0 to 2")
    );
    assert!(
        failure(|own| own.topology = Box::new(Named(vec![1])))
            .ends_with("has island 1 send to itself")
    );
    assert!(
        failure(|own| own.policies[1].send = Box::new(Named(vec![0, 5])))
            .contains("`migration.send` named row 5")
    );
    assert!(
        failure(|own| own.policies[1].send = Box::new(Named(vec![0])))
            .ends_with("where `count` asks for 2")
    );
    assert!(
        failure(|own| own.policies[1].replace = Box::new(Named(vec![0, 5])))
            .contains("`migration.replace` named row 5")
    );
    assert!(
        failure(|own| own.policies[1].replace = Box::new(Named(vec![1, 1])))
            .ends_with("gave row 1 to two arrivals")
    );
    assert!(
        failure(|own| own.policies[1].replace = Box::new(Named(vec![])))
            .ends_with("gave 0 places for 2 arrivals")
    );
}
