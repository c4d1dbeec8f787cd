//! The parts against their definitions, and the whole against its author's figures.

use std::collections::BTreeMap;

use archipel_core::Random;
use archipel_core::evaluator::Budget;
use archipel_core::genome::Variable;
use archipel_core::testing::{assert_frequencies, lone_deme};

use super::*;
use crate::tests::{Function, build, finish, median_evaluations, median_of_runs};

fn level_of(genomes: &[Vec<u64>], bits: usize) -> Level {
    let (mut level, mut random) = (Level::new(genomes[0].len(), bits), Random::new(1));
    genomes.iter().for_each(|genome| level.add(genome, &mut Clustering::default(), &mut random));
    level
}

/// The ones that five-bit traps lack, where a trap's bits lie a fifth of the genome apart.
fn traps(x: &[f64]) -> f64 {
    let ones = |block: usize| x[block..].iter().step_by(x.len() / 5).sum::<f64>();
    (0..x.len() / 5).map(|block| if ones(block) == 5.0 { 0.0 } else { 1.0 + ones(block) }).sum()
}

#[test]
fn distances_follow_from_the_entropies() {
    let mut random = Random::new(2);
    let genome = |_| {
        let (first, second) = (random.below(5) as u64, random.below(3) as u64);
        vec![first, second, 7 - first, (first + second) / 2, 6]
    };
    let genomes: Vec<Vec<u64>> = (0..150).map(genome).collect();
    let entropy = |a: usize, b: usize| {
        let mut shares = BTreeMap::new();
        genomes.iter().for_each(|x| *shares.entry((x[a], x[b])).or_insert(0.0) += 1.0 / 150.0);
        shares.values().map(|share: &f64| -share * share.ln()).sum::<f64>()
    };
    let mut distances = Vec::new();
    level_of(&genomes, 3).write_distances(&mut distances);
    for (a, b) in (0..4).flat_map(|a| (0..5).map(move |b| (a, b))) {
        let expected = 2.0 - (entropy(a, a) + entropy(b, b)) / entropy(a, b);
        assert!((f64::from(distances[5 * a + b]) - expected).abs() < 1e-4, "{a} {b}");
    }
    assert_eq!([distances[2], distances[24]], [0.0; 2]);
}

#[test]
fn clusters_join_by_mean_distance_and_genes_that_agree_stay_together() {
    // By the nearest gene, 3 would join 0, 1 and 2. By the mean, it joins 4.
    let distances = [
        [0.0, 0.0, 0.1, 0.9, 1.0],
        [0.0, 0.0, 0.1, 0.9, 1.0],
        [0.1, 0.1, 0.0, 0.2, 1.0],
        [0.9, 0.9, 0.2, 0.0, 0.6],
        [1.0, 1.0, 1.0, 0.6, 0.0],
    ];
    for seed in 0..20 {
        let clusters =
            Clustering { distances: distances.concat() }.cluster(5, &mut Random::new(seed));
        assert!(clusters.iter().is_sorted_by_key(<[_]>::len));
        let sets = clusters.iter().map(|genes| genes.iter().map(|gene| 1 << gene).sum());
        assert_eq!(BTreeSet::from_iter(sets), [4, 8, 16, 0b11, 0b11000, 0b111].into());
    }
}

#[test]
fn each_genome_that_differs_is_as_likely_a_donor() {
    let genomes: Vec<Vec<u64>> = (0..70).map(|index| vec![index % 3, index % 2, 1]).collect();
    let (level, mut random, mut counts) = (level_of(&genomes, 2), Random::new(3), [0; 70]);
    let mut donor = |cluster: &[u32]| level.donor(cluster, &[2, 1, 1], &mut vec![], &mut random);
    assert_eq!(donor(&[2]), None);
    (0..20_000).for_each(|_| counts[donor(&[0, 1]).unwrap()] += 1);
    assert_frequencies(
        &counts,
        &Vec::from_iter(genomes.iter().map(|x| f64::from(*x != [2, 1, 1]))),
    );
    assert_eq!([0, 1].map(|gene| level.value(68, gene)), [2, 0]);
}

/// Its author's program needs about 33,000 evaluations. Single runs differ by a third.
#[test]
fn it_solves_scattered_traps_of_200_bits() {
    let problem = Function::new(Shape::bits(200), traps);
    assert!(median_of_runs(81, "p3", 1, &problem, 0.0, 100_000) < 36_000.0);
}

#[test]
fn it_solves_integers_and_choices() {
    // Each pair is drawn to 3, but is best at 7.
    let pairs = |x: &[f64]| {
        let pair = |(a, b): (&f64, &f64)| if a + b == 14.0 { 0.0 } else { a + b - 5.0 };
        x[..15].iter().zip(&x[15..]).map(pair).sum()
    };
    let integers = Function::new(Shape::integers(30, 3..=7), pairs);
    assert!(median_evaluations("p3", 1, &integers, 0.0, 50_000).is_finite());
    let variables =
        vec![Variable::integer("n", -1_000_000..=1_000_000), Variable::choice("c", &["a", "b"])];
    let mixed = Function::new(Shape::variables(variables).unwrap(), |x| (x[0] + 77.0).abs() - x[1]);
    assert!(median_evaluations("p3", 3, &mixed, -1.0, 1000).is_finite());
}

#[test]
fn any_budget_is_spent_even_where_every_genome_is_known() {
    for (shape, budget) in
        [(Shape::bits(1), 50), (Shape::integers(2, 4..=4), 9), (Shape::bits(20), 3001)]
    {
        let problem = Function::new(shape, traps);
        let p3 = build("p3", &problem, 2).unwrap();
        assert_eq!(finish(&mut lone_deme(&*p3, 2, &problem, 1, Budget::of(budget))).0, budget);
    }
}

#[test]
fn a_restored_search_goes_on_as_the_first_does() {
    let problem = Function::new(Shape::bits(40), traps);
    let p3 = build("p3", &problem, 3).unwrap();
    let start = || lone_deme(&*p3, 3, &problem, 4, Budget::of(u64::MAX));
    let mut whole = start();
    whole.generation().unwrap();
    for _ in 1..30 {
        let mut resumed = start();
        resumed.restore(whole.snapshot()).unwrap();
        let [first, second] = [&mut whole, &mut resumed].map(|deme| {
            let evaluations = deme.generation().unwrap().evaluations;
            (evaluations, deme.members().costs().to_vec(), deme.snapshot().search)
        });
        assert_eq!(first, second);
    }
}

#[test]
fn other_genomes_are_refused() {
    for (shape, cause) in [
        (Shape::permutation(4), "this genome is a permutation"),
        (archipel_core::testing::mixed(), "`radius` is a real number"),
        (Shape::bits(MOST_GENES + 1), "its limit is 5000 genes"),
    ] {
        let error = build("p3", &Function::new(shape, traps), 1).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
