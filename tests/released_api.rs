//! A user's program, written against the first release. It uses everything that `archipel`
//! exported then, so it may grow, but no line of it may have to change.

use std::any::Any;
use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};
use std::process::ExitCode;
use std::sync::Arc;

use archipel::{
    Arguments, Batch, Constraints, Context, Crossover, Description, Error, Genes, Genome,
    GenomeMut, Goal, Instance, Kind, LocalSearch, Mating, Move, Moves, Mutation, Neighbour,
    Neighbourhood, Parameter, Problem, Random, Registry, Selection, Shape, Source, Walk,
};

/// Counts the genes of a permutation that are not in their own place. It overrides every method.
struct Sorting(usize);

impl Problem for Sorting {
    fn describe(&self) -> Description {
        Description::new(Shape::permutation(self.0), Goal::Minimize).with_optimum(0.0)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            *score = genome.integers().zip(0..).filter(|(value, own)| value != own).count() as f64;
        }
        Ok(())
    }

    fn moves(&self) -> Option<Box<dyn Moves + '_>> {
        Some(Box::new(Order(Vec::new())))
    }

    fn solution(&self, genome: Genome<'_>) -> Vec<f64> {
        genome.numbers().iter().map(|value| value + 1.0).collect()
    }

    fn rescore(&self, solution: &[f64]) -> Result<f64, Error> {
        Ok(solution.iter().zip(1..).filter(|&(&value, own)| value != f64::from(own)).count() as f64)
    }

    fn encodings(&self) -> &'static [&'static str] {
        &["order"]
    }

    fn encoded(&self, _encoding: &str, _propagate: bool) -> Result<Arc<dyn Problem>, Error> {
        Ok(Arc::new(Self(self.0)))
    }
}

struct Order(Vec<u32>);

impl Moves for Order {
    fn load(&mut self, genome: Genome<'_>) {
        self.0 = genome.integers().collect();
    }

    fn delta(&mut self, change: Move) -> Option<f64> {
        let Move::Swap(a, b) = change else { return None };
        let wrong = |gene: usize, from: usize| f64::from(self.0[from] as usize != gene);
        Some(wrong(a, b) + wrong(b, a) - wrong(a, a) - wrong(b, b))
    }

    fn apply(&mut self, _change: Move) -> bool {
        false
    }

    fn constraints(&self) -> Option<&dyn Constraints> {
        Some(self)
    }

    fn neighbourhood(&self) -> Option<&dyn Neighbourhood> {
        Some(self)
    }
}

impl Constraints for Order {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn in_conflict(&self, gene: usize) -> bool {
        self.0[gene] as usize != gene
    }

    fn violated(&self, gene: usize, constraints: &mut Vec<usize>) {
        constraints.extend(self.in_conflict(gene).then_some(gene));
    }

    fn weighted_delta(&self, _change: Move, weights: &[f64]) -> f64 {
        weights[0]
    }
}

impl Neighbourhood for Order {
    fn around(&self, site: usize, moves: &mut Vec<Move>) {
        moves.push(Move::Swap(site, self.0[site] as usize));
    }

    fn disturbed(&self, _change: Move, sites: &mut Vec<usize>) {
        sites.push(0);
    }

    fn kick(&self, random: &mut Random) -> Move {
        Move::Reverse(0, random.below(self.0.len()))
    }
}

/// Implements only the methods that have no default.
struct Least;

impl Problem for Least {
    fn describe(&self) -> Description {
        Description::new(Shape::bits(2), Goal::Maximize)
    }

    fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
        for (genome, score) in batch.iter().zip(scores) {
            *score = genome.bits().filter(|&bit| bit).count() as f64;
        }
        Ok(())
    }
}

impl Moves for Least {
    fn load(&mut self, _: Genome<'_>) {}

    fn delta(&mut self, _: Move) -> Option<f64> {
        None
    }

    fn apply(&mut self, _: Move) -> bool {
        true
    }
}

/// One of each operator.
struct Mine;

impl Selection for Mine {
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
        parents.fill_with(|| context.random().below(costs.len()));
    }
}

impl Crossover for Mine {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        _: &mut Context<'_>,
    ) {
        for &Mating { first, second, child, .. } in matings {
            children.get_mut(child).copy_from(parents.get(first.max(second)));
        }
    }
}

impl Mutation for Mine {
    fn mutate(&self, children: &mut Batch, _: &mut Context<'_>) {
        children.iter_mut().for_each(|mut child: GenomeMut<'_>| child.swap(0, 1));
    }
}

impl LocalSearch for Mine {
    fn improve(&self, walk: &mut Walk<'_>) {
        let length: usize = walk.genome().shape().length();
        let gene = walk.random().below(length);
        let memory: &mut Vec<f64> = walk.memory();
        memory.clear();
        let _: Option<&dyn Constraints> = walk.constraints();
        walk.with_workspace(|walk: &mut Walk<'_>, tried: &mut Vec<Move>| {
            let scored: Option<Neighbour> = walk.score(Move::Swap(0, gene));
            if let Some(neighbour) = scored {
                tried.push(neighbour.change());
                if neighbour.cost() <= walk.cost().min(walk.best_cost()) {
                    walk.take(neighbour);
                }
            }
        });
        walk.return_to_best();
        if walk.spend() {
            walk.jump(|genome: &mut GenomeMut<'_>| genome.swap(0, gene));
        }
    }
}

const PARAMETERS: &[Parameter] = &[
    Parameter::integer("size", 1, 100, "a count").default(8.0),
    Parameter::real("weight", 0.0, 1.0, "a number"),
    Parameter::choice("way", &["up", "down"], "a word"),
    Parameter::flag("fast", "true or false"),
    Parameter::text("title", "a text"),
    Parameter::numbers("data", "a list"),
    Parameter::INSTANCES,
];

fn instances(arguments: &Arguments) -> Result<Vec<Instance>, Error> {
    let _: (i64, f64, bool) =
        (arguments.integer("size"), arguments.real("weight"), arguments.flag("fast"));
    let _: (&str, Vec<f64>) = (arguments.word("way"), arguments.numbers("data"));
    let instance = |source: &Source| {
        let Source { name, path, text, .. } = source;
        let _: [&String; 3] = [name, path, text];
        Instance::new(name, text, Sorting(arguments.count("size")))
    };
    Ok(arguments.sources().iter().map(instance).collect())
}

const KINDS: [Kind; 5] = [
    Kind::problem("sorting", "a problem", PARAMETERS, instances),
    Kind::selection("mine", "a selection", &[], |_, _| Ok(Box::new(Mine))),
    Kind::crossover("mine", "a crossover", &[], |_, _| Ok(Box::new(Mine))),
    Kind::mutation("mine", "a mutation", &[], |_: &Arguments, _: &dyn Problem| Ok(Box::new(Mine))),
    Kind::local_search("mine", "a local search", &[], |_, _| Ok(Box::new(Mine))),
];

/// Fails to compile unless each type has the traits.
macro_rules! implements {
    ($($type:ty),+ => $($traits:tt)+) => {{
        fn check<Type: ?Sized + $($traits)+>() {}
        $(check::<$type>();)+
    }};
}

const _: fn() = || {
    use serde::{Serialize, de::DeserializeOwned};
    use std::panic::{RefUnwindSafe, UnwindSafe};

    implements!(Goal, Mating => Debug + Copy + Eq);
    implements!(Genes, Move => Debug + Copy + PartialEq);
    implements!(Genome<'_>, Neighbour => Debug + Copy);
    implements!(Kind, Parameter => Copy);
    implements!(Source, Error => Debug + Clone + Eq);
    implements!(Shape, Random => Debug + Clone + PartialEq);
    implements!(Batch, Description, Arguments => Debug + Clone);
    implements!(Instance, Registry => Clone);
    implements!(Arguments, Registry => Default);
    implements!(Error => std::error::Error);
    implements!(Random => Serialize + DeserializeOwned);
    implements!(
        Arguments, Batch, Description, Error, Genes, Genome<'_>, GenomeMut<'_>, Goal, Instance,
        Kind, Mating, Move, Neighbour, Parameter, Random, Registry, Shape, Source
        => Send + Sync + Unpin
    );
    implements!(
        Arguments, Batch, Description, Error, Genes, Genome<'_>, Goal, Kind, Mating, Move,
        Neighbour, Parameter, Random, Registry, Shape, Source
        => UnwindSafe + RefUnwindSafe
    );
    implements!(Context<'_>, Walk<'_>, dyn Moves => Send);
    implements!(dyn Selection, dyn Crossover, dyn Mutation, dyn LocalSearch => Send + Sync);
    implements!(dyn Problem => Any + Send + Sync);
    let _: fn(Registry) -> ExitCode = archipel::main_with;
};

#[test]
#[should_panic(expected = "cannot have a parameter `rate`")]
fn a_registry_takes_each_family_and_refuses_a_key_that_the_engine_adds() {
    const RATE: &[Parameter] = &[Parameter::real("rate", 0.0, 1.0, "taken")];
    let registry = KINDS.into_iter().fold(Registry::default(), Registry::with);
    let _ = registry.with(Kind::crossover("rated", "", RATE, |_, _| Ok(Box::new(Mine))));
}

#[test]
fn problems_describe_and_score_themselves() {
    let Instance { name, content, problem, .. } = Instance::new("three", "3", Sorting(3));
    let _: (&String, &String, &Arc<dyn Problem>) = (&name, &content, &problem);
    let Description { shape, goal, optimum, .. } = problem.describe();
    assert_eq!((shape.length(), optimum), (3, Some(0.0)));
    // `Goal` is exhaustive.
    let sign = match goal {
        Goal::Minimize => 1.0,
        Goal::Maximize => -1.0,
    };
    assert_eq!((goal.orient(2.0), Goal::Maximize.orient(2.0)), (2.0 * sign, -2.0));

    let batch = Batch::from_numbers(Shape::bits(2), &[&[1.0, 0.0]]).unwrap();
    assert_eq!(Least.solution(batch.get(0)), [1.0, 0.0]);
    assert_eq!(Least.rescore(&[1.0, 1.0]), Ok(2.0));
    assert!(Problem::moves(&Least).is_none() && Least.encodings().is_empty());
    assert!(Least.encoded("rows", false).is_err());
    assert!(Moves::constraints(&Least).is_none() && Least.neighbourhood().is_none());

    let error = Error::new("too large").at("size");
    let parameter: Option<&'static str> = error.parameter();
    assert_eq!((error.to_string().as_str(), parameter), ("too large", Some("size")));
}

#[test]
fn shapes_tell_their_genes_and_rows() {
    let range: RangeInclusive<u32> = 1..=4;
    let integers = Shape::integers(2, range.clone()).with_candidates(vec![0b110, 0b10000]);
    assert!(matches!(integers.genes(), Genes::Integers { min: 1u32, max: 4, .. }));
    assert!(integers.allows(0, 2) && !integers.allows(1, 2));
    let reals = Shape::reals(2, -1.0..=1.0);
    assert!(matches!(reals.genes(), Genes::Reals { min, max, .. } if min + max == 0f64));
    assert_eq!(Shape::bits(1).genes(), Genes::Bits);

    let rows = Shape::permuted_rows(&[vec![1, 2], vec![3]]);
    let ranges: Option<&[Range<usize>]> = rows.rows();
    assert_eq!((rows.genes(), ranges), (Genes::Permutation, Some(&[0..2, 2..3][..])));
    assert_eq!(Shape::integer_rows(&[2, 3], range).row_of(3), 2..5);
}

#[test]
fn genomes_are_read_edited_and_moved() {
    let mut bits = Batch::from_numbers(Shape::bits(2), &[&[0.0, 0.0]]).unwrap();
    bits.get_mut(0).set_bit(1, true);
    assert!(bits.get(0).bit(1) && bits.get(0).bits().clone().len() == 2);
    assert_eq!(Move::Set(0, 1).make(&mut bits.get_mut(0)), Move::Set(0, 0));

    let mut reals = Batch::from_numbers(Shape::reals(2, 0.0..=1.0), &[&[0.0, 0.5]]).unwrap();
    reals.get_mut(0).set_real(0, 7.0);
    assert_eq!(Move::SetReal(1, 0.25).make(&mut reals.get_mut(0)), Move::SetReal(1, 0.5));
    assert_eq!(reals.get(0).reals(), [1.0, 0.25]);

    let mut orders = Batch::from_numbers(Shape::permutation(4), &[&[0.0, 1.0, 2.0, 3.0]]).unwrap();
    let mut order = orders.get_mut(0);
    Move::Relocate { from: 0, length: 2, to: 2, reversed: true }.make(&mut order);
    Move::Reverse(0, 1).make(&mut order);
    assert_eq!(order.view().numbers(), [3.0, 2.0, 1.0, 0.0]);
    assert_eq!((order.view().integers().clone().len(), order.shape().length()), (4, 4));
    order.set_integer(0, 0);
    assert!(order.view().integer(0) == 0 && order.view().check().is_err());

    let mut copy = Batch::new(orders.shape().clone());
    copy.push(orders.get(0));
    assert_eq!((copy.len(), copy.iter().len(), orders.iter_mut().len()), (1, 1, 1));
    copy.clear();
    assert!(copy.is_empty());
}

#[test]
fn operators_run_in_a_context_of_their_own() {
    let problem = Sorting(3);
    let mut context = Context::new(&problem, 1);
    let genes: [&[f64]; 2] = [&[0.0, 1.0, 2.0], &[2.0, 1.0, 0.0]];
    let parents = Batch::from_numbers(problem.describe().shape, &genes).unwrap();
    let (mut children, mut chosen) = (parents.clone(), [9; 4]);
    Mine.select(&[0.0, 2.0], &mut chosen, &mut context);
    Mine.cross(&parents, &[Mating::new(0, 1, 0)], &mut children, &mut context);
    Mine.mutate(&mut children, &mut context);
    assert!(chosen.iter().all(|&parent| parent < 2));
    assert_eq!(children.get(0).numbers(), [1.0, 2.0, 0.0]);
}

#[test]
fn a_generator_repeats_from_its_seed() {
    let draws = |seed: u64| {
        let (mut random, mut words, mut items) = (Random::new(seed), [0u64; 3], [1, 2, 3, 4]);
        random.fill(&mut words);
        random.shuffle(&mut items);
        let whole: (u64, usize, bool) = (random.bits(), random.below(9), random.chance(0.5));
        let real: (f64, f64) = (random.unit(), random.normal());
        (words, items, whole, real)
    };
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
}
