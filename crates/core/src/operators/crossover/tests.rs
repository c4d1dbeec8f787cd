//! Known answers, distributions, and what every crossover must keep.

use std::collections::BTreeSet;

use super::KINDS;
use super::ordering::{self, Family};
use super::pmx_rows::ShortRows;
use crate::Random;
use crate::genome::raw::Raw;
use crate::genome::{Batch, Genes, Shape};
use crate::kinds::Entry;
use crate::operators::{Context, Crossover, Mating};
use crate::testing::{
    Formula, assert_distribution, assert_frequencies, assert_valid, crossover, random_batch, shapes,
};

/// Child `i` comes from parents `i` and `i + 1`, wrapping round.
fn cross(operator: &dyn Crossover, parents: &Batch, count: usize) -> Batch {
    let problem = Formula::on(parents.shape().clone());
    let mating =
        |child| Mating { first: child % parents.len(), second: (child + 1) % parents.len(), child };
    let mut children = random_batch(parents.shape(), count, &mut Random::new(0));
    let matings: Vec<Mating> = (0..count).map(mating).collect();
    operator.cross(parents, &matings, &mut children, &mut Context::new(&problem, 1));
    assert_valid(&children);
    children
}

/// Children of one couple, always in the same roles.
fn children(text: &str, shape: &Shape, couple: [&[f64]; 2], count: usize) -> Vec<Vec<f64>> {
    let operator = crossover(text, &Formula::on(shape.clone())).unwrap();
    let children =
        cross(&*operator, &Batch::from_numbers(shape.clone(), &couple).unwrap(), 2 * count);
    children.iter().step_by(2).map(|child| child.numbers()).collect()
}

fn permutations(length: usize) -> Vec<Vec<f64>> {
    (0..length).fold(vec![vec![]], |shorter, value| {
        let inserted =
            |order: &Vec<f64>, at| [&order[..at], &[value as f64], &order[at..]].concat();
        shorter.iter().flat_map(|order| (0..=value).map(move |at| inserted(order, at))).collect()
    })
}

#[test]
fn every_crossover_makes_valid_children_and_copies_twins() {
    let mut fitting = BTreeSet::new();
    for shape in shapes() {
        let problem = Formula::on(shape.clone());
        for name in KINDS.iter().map(|&kind| Entry::of(kind).name) {
            let Ok(operator) = crossover(name, &problem) else { continue };
            fitting.insert(name);
            cross(&*operator, &random_batch(&shape, 50, &mut Random::new(2)), 101);
            let twin = random_batch(&shape, 1, &mut Random::new(3));
            // A tour may be walked the other way round.
            for child in cross(&*operator, &twin, 5).iter().filter(|_| name != "edge") {
                assert_eq!(child.numbers(), twin.get(0).numbers(), "{name}");
            }
        }
    }
    assert_eq!(fitting.len(), KINDS.len());
}

#[test]
fn every_couple_of_up_to_five_genes_has_permutations_for_children() {
    for length in 1..=5 {
        let (shape, orders) = (Shape::permutation(length), permutations(length));
        for name in ["order", "pmx", "cycle", "edge"] {
            let operator = crossover(name, &Formula::on(shape.clone())).unwrap();
            let couples = orders.iter().flat_map(|a| orders.iter().flat_map(|b| [&a[..], &b[..]]));
            let parents = Batch::from_numbers(shape.clone(), &couples.collect::<Vec<_>>()).unwrap();
            cross(&*operator, &parents, parents.len());
        }
    }
}

#[test]
fn textbook_examples() {
    let first: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let second = [9, 3, 7, 8, 2, 6, 5, 1, 4];
    let problem = Formula::on(Shape::permutation(10));
    let child = |recombine: &dyn Fn(Family<'_, u8>, &mut Context<'_>)| {
        let mut child = first;
        let family = Family { first: &first, second: &second, child: &mut child, values: 10 };
        recombine(family, &mut Context::new(&problem, 1));
        child
    };
    let order = child(&|family, context| ordering::order(family, 3..7, context));
    let mapped = child(&|family, context| ordering::partially_mapped(family, 3..7, context));
    let cycle = child(&|family, context| {
        ordering::Recombination::recombine(&ordering::Cycle, family, context);
    });
    assert_eq!(order, [3, 8, 2, 4, 5, 6, 7, 1, 9]);
    assert_eq!(mapped, [9, 3, 2, 4, 5, 6, 7, 1, 8]);
    assert_eq!(cycle, [1, 3, 7, 4, 2, 6, 5, 8, 9]);
}

#[test]
fn the_vector_kernels_of_order_equal_the_plain_one() {
    for length in (2..=290).chain([1023, 1024, 1025, 3000]) {
        let problem = Formula::on(Shape::permutation(length));
        let parents = random_batch(&Shape::permutation(length), 20, &mut Random::new(4));
        let plain = ordering::RowByRow::boxed(&problem, ordering::Order).unwrap();
        let plain = cross(&*plain, &parents, 99);
        for kernel in ordering::order_kernels(parents.shape()) {
            let children = cross(&*kernel, &parents, 99);
            assert_eq!(children.buffer::<u64>(), plain.buffer::<u64>(), "{length}");
        }
    }
}

#[test]
fn the_vector_kernel_of_pmx_equals_the_plain_one() {
    let mut random = Random::new(6);
    for longest in (2..=16).cycle().take(200) {
        let row = |random: &mut Random| (200..).take(random.below(longest + 1)).collect();
        let rows = Vec::from_iter((0..1 + random.below(20)).map(|_| row(&mut random)));
        let shape = Shape::permuted_rows(&rows);
        let parents = random_batch(&shape, 20, &mut random);
        let kernel = ShortRows::new(&shape).unwrap();
        let plain =
            ordering::RowByRow::boxed(&Formula::on(shape), ordering::PartiallyMapped).unwrap();
        let [fast, plain] = [&kernel, &*plain].map(|own: &dyn Crossover| cross(own, &parents, 99));
        assert_eq!(fast.buffer::<u64>(), plain.buffer::<u64>(), "{rows:?}");
    }
}

#[test]
fn edge_keeps_nearly_all_edges_from_the_parents() {
    let shape = Shape::permutation(100);
    let parents = random_batch(&shape, 2, &mut Random::new(5));
    let edges = |tour: Vec<f64>| -> BTreeSet<[u32; 2]> {
        let ends = (0..100).map(|stop| [tour[stop] as u32, tour[(stop + 1) % 100] as u32]);
        ends.map(|[a, b]| [a.min(b), a.max(b)]).collect()
    };
    let [first, second] = [0, 1].map(|parent| edges(parents.get(parent).numbers()));
    for child in cross(&*crossover("edge", &Formula::on(shape)).unwrap(), &parents, 50).iter() {
        let child = edges(child.numbers());
        let [a, b] = [&first, &second].map(|parent| child.intersection(parent).count());
        assert!(a + b >= 90 && a.min(b) >= 20, "{a} and {b} edges");
    }
}

#[test]
fn positional_crossovers_draw_each_pattern_with_its_chance() {
    let pattern_counts = |text, shape: &Shape| {
        let mut counts = [0; 16];
        for child in children(text, shape, [&[0.0; 4], &[1.0; 4]], 20_000) {
            counts[child.iter().fold(0, |pattern, &gene| 2 * pattern + gene as usize)] += 1;
        }
        counts
    };
    let weights = |patterns: &[usize]| -> Vec<f64> {
        (0..16)
            .map(|pattern| patterns.iter().filter(|&&own| own == pattern).count() as f64)
            .collect()
    };
    let widths = [1, 300, 70_000].map(|max| Shape::integers(4, 0..=max));
    for shape in [Shape::bits(4), Shape::reals(4, 0.0..=1.0)].iter().chain(&widths) {
        assert_frequencies(&pattern_counts("uniform", shape), &[1.0; 16]);
        assert_frequencies(
            &pattern_counts("one_point", shape),
            &weights(&[0b0111, 0b0011, 0b0001]),
        );
        let stretches = [0b0100, 0b0010, 0b0001, 0b0110, 0b0110, 0b0011, 0b0011, 0b0111, 0b0111];
        assert_frequencies(&pattern_counts("two_point", shape), &weights(&stretches));
    }
    let rows = Shape::integer_rows(&[1, 0, 0, 2, 0, 1], 0..=1);
    assert_frequencies(&pattern_counts("rows", &rows), &weights(&[0, 1, 6, 7, 8, 9, 14, 15]));
}

#[test]
fn positional_crossovers_take_each_gene_from_a_parent() {
    for shape in shapes().iter().filter(|shape| shape.genes() != Genes::Permutation) {
        let parents = random_batch(shape, 2, &mut Random::new(6));
        let [first, second] = [0, 1].map(|parent| parents.get(parent).numbers());
        for name in ["one_point", "two_point", "uniform"] {
            for child in children(name, shape, [&first, &second], 100) {
                assert!(
                    (0..child.len()).all(|gene| [first[gene], second[gene]].contains(&child[gene]))
                );
            }
        }
    }
}

#[test]
fn sbx_has_the_published_spread() {
    for eta in [2.0, 20.0] {
        let shape = Shape::reals(5, -1e6..=1e6);
        let genes =
            children(&format!("sbx eta={eta}"), &shape, [&[-1.0; 5], &[1.0; 5]], 20_000).concat();
        let count = |keep: fn(f64) -> bool| genes.iter().filter(|&&gene| keep(gene)).count() as u64;
        let sides = [count(|x| x == -1.0), count(|x| x != -1.0 && x < 0.0), count(|x| x > 0.0)];
        assert_frequencies(&sides, &[2.0, 1.0, 1.0]);
        let spreads = genes.iter().filter(|&&gene| gene != -1.0).map(|gene| gene.abs()).collect();
        assert_distribution(spreads, |beta| match beta <= 1.0 {
            true => 0.5 * beta.powf(eta + 1.0),
            false => 1.0 - 0.5 / beta.powf(eta + 1.0),
        });
    }
}

#[test]
fn blend_is_even_over_the_widened_interval() {
    let genes =
        children("blend alpha=0.5", &Shape::reals(3, -9.0..=9.0), [&[1.0; 3], &[3.0; 3]], 10_000);
    assert_distribution(genes.concat(), |gene| gene / 4.0);
}

#[test]
fn bounded_sbx_has_the_published_spread_cut_off_at_the_bound() {
    let shape = Shape::reals(5, -9.0..=1.5);
    let genes = children("bounded_sbx eta=2", &shape, [&[-1.0; 5], &[1.0; 5]], 20_000).concat();
    let unbounded =
        |beta: f64| if beta <= 1.0 { 0.5 * beta.powi(3) } else { 1.0 - 0.5 / beta.powi(3) };
    let upper: Vec<f64> = genes.iter().copied().filter(|&gene| gene > 0.0).collect();
    assert!((upper.len() as f64 / genes.len() as f64 - 0.25).abs() < 0.01);
    assert_distribution(upper, |beta| unbounded(beta) / unbounded(1.5));
}

#[test]
fn a_choice_comes_whole_from_a_parent() {
    let couple: [&[f64]; 2] = [&[10.0, 1.0, 0.0, 1.0, 0.0, 0.0], &[90.0, 9.0, 50.0, 7.0, 2.0, 0.0]];
    for name in ["sbx", "bounded_sbx", "blend"] {
        let all = children(name, &crate::testing::mixed(), couple, 3000);
        let counts = [0.0, 1.0, 2.0].map(|own| all.iter().filter(|x| x[4] == own).count() as u64);
        assert_frequencies(&counts, &[1.0, 0.0, 1.0]);
        assert!(all.iter().any(|x| x[2] != 0.0 && x[2] != 50.0), "{name} blends whole numbers");
    }
}
