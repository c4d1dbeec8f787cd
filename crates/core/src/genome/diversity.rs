//! How unlike a population's members are.

use std::array::from_fn;

use bytemuck::cast_slice;

use super::raw::{Block, Gene, Raw};
use super::{Batch, Genes, Genome};
use crate::simd::keep_passes_apart;
use crate::{vectorised, with_gene_type};

/// The mean share of genes in which two genomes differ; for reals, their mean distance over the
/// range. It is 0 where there is no pair or no gene.
pub fn diversity(batch: &Batch) -> f64 {
    let shape = batch.shape();
    let comparisons = batch.len() * batch.len().saturating_sub(1) / 2 * shape.length();
    if comparisons == 0 {
        return 0.0;
    }
    let mut total = 0.0;
    match shape.genes() {
        Genes::Bits => vectorised!(for (a, b) in all_pairs(batch) {
            total += differing_bits(a, b);
        }),
        Genes::Reals { min, max } => total = vectorised!(real_distances(batch)) / (max - min),
        Genes::Mixed => total = mixed_distances(batch),
        _ => with_gene_type!(shape, G => vectorised!(for (a, b) in all_pairs(batch) {
            total += differing_genes::<G>(a, b);
        })),
    }
    total / comparisons as f64
}

/// The number of genes in which two genomes differ. A number that has an order counts by its
/// distance, as a share of its range.
pub fn distance(a: Genome<'_>, b: Genome<'_>) -> f64 {
    let shape = a.shape();
    let blocks =
        |measure: fn(&[Block], &[Block]) -> f64| measure(cast_slice(a.words), cast_slice(b.words));
    let of_variable = |(gene, (&a, &b)): (usize, (&f64, &f64))| match shape.variable(gene) {
        _ if a == b => 0.0,
        variable if variable.is_choice() => 1.0,
        variable => (variable.to_unit(a) - variable.to_unit(b)).abs(),
    };
    match shape.genes() {
        Genes::Bits => blocks(differing_bits),
        Genes::Reals { min, max } => blocks(|a, b| real_distance([0.0; 4], a, b)) / (max - min),
        Genes::Mixed => a.reals().iter().zip(b.reals()).enumerate().map(of_variable).sum(),
        _ => with_gene_type!(shape, G => blocks(differing_genes::<G>)),
    }
}

/// The sum of [`distance`] over all pairs, with each gene put on its scale only once.
fn mixed_distances(batch: &Batch) -> f64 {
    let (mut places, stride, mut unlike_choices) = (batch.clone(), batch.stride::<f64>(), 0);
    for gene in 0..batch.shape().length() {
        let variable = batch.shape().variable(gene);
        let values = || batch.rows::<f64>().map(|row| row[gene]);
        if variable.is_choice() {
            let unlike = |(index, a)| values().take(index).filter(|&b| a != b).count();
            unlike_choices += values().enumerate().map(unlike).sum::<usize>();
        }
        for place in places.buffer_mut::<f64>().iter_mut().skip(gene).step_by(stride) {
            *place = if variable.is_choice() { 0.0 } else { variable.to_unit(*place) };
        }
    }
    vectorised!(real_distances(&places)) + unlike_choices as f64
}

/// The pairs that lie equally far apart are one long comparison of the buffer with itself.
#[inline(always)]
fn all_pairs(batch: &Batch) -> impl Iterator<Item = (&[Block], &[Block])> {
    let (blocks, stride) = (batch.buffer::<Block>(), batch.stride::<Block>());
    (1..batch.len())
        .map(move |apart| (&blocks[..blocks.len() - apart * stride], &blocks[apart * stride..]))
}

/// Sums [`real_distance`] over [all pairs](all_pairs), four comparisons at a time, as each waits for
/// its own sums.
#[inline(always)]
fn real_distances(batch: &Batch) -> f64 {
    let (blocks, stride) = (batch.buffer::<Block>(), batch.stride::<Block>());
    let mut total = 0.0;
    for nearest in (1..batch.len()).step_by(4) {
        let others: [_; 4] = from_fn(|step| &blocks[blocks.len().min((nearest + step) * stride)..]);
        let (mut sums, common) = ([[0.0; 4]; 4], others[3].len());
        for (at, block) in blocks[..common].iter().enumerate() {
            keep_passes_apart();
            for (sums, others) in sums.iter_mut().zip(others) {
                add_distances(sums, block, &others[..common][at]);
            }
        }
        for (sums, others) in sums.into_iter().zip(others) {
            total += real_distance(sums, &blocks[common..], &others[common..]);
        }
    }
    total
}

#[inline(always)]
fn differing_bits(a: &[Block], b: &[Block]) -> f64 {
    let (a, b): (&[u64], &[u64]) = (cast_slice(a), cast_slice(b));
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += u64::from((a ^ b).count_ones());
    }
    count as f64
}

#[inline(always)]
fn differing_genes<G: Gene>(a: &[Block], b: &[Block]) -> f64 {
    let mut total = 0;
    // Each lane counts in a byte, for as long as that cannot overflow.
    for (a, b) in a.chunks(u8::MAX.into()).zip(b.chunks(u8::MAX.into())) {
        let mut counts = [0u8; size_of::<Block>()];
        for (a, b) in a.iter().zip(b) {
            keep_passes_apart();
            let (a, b): (&[G], &[G]) = (cast_slice(&a.0), cast_slice(&b.0));
            for lane in 0..a.len() {
                counts[lane] += u8::from(a[lane] != b[lane]);
            }
        }
        total += counts.iter().map(|&count| u64::from(count)).sum::<u64>();
    }
    total as f64
}

#[inline(always)]
fn real_distance(mut sums: [f64; 4], a: &[Block], b: &[Block]) -> f64 {
    a.iter().zip(b).for_each(|(a, b)| add_distances(&mut sums, a, b));
    sums.iter().sum()
}

#[inline(always)]
fn add_distances(sums: &mut [f64; 4], a: &Block, b: &Block) {
    for (lane, sum) in sums.iter_mut().enumerate() {
        *sum += (f64::from_bits(a.0[lane]) - f64::from_bits(b.0[lane])).abs();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{Shape, Variable};

    #[test]
    fn known_answers() {
        let of = |shape, genomes| diversity(&Batch::from_numbers(shape, genomes).unwrap());
        assert_eq!(of(Shape::bits(2), &[&[0., 0.], &[0., 1.], &[1., 1.]]), 4.0 / 6.0);
        assert_eq!(of(Shape::permutation(3), &[&[0., 1., 2.], &[0., 2., 1.]]), 2.0 / 3.0);
        assert_eq!(of(Shape::reals(2, -1.0..=3.0), &[&[-1., 0.], &[3., 1.]]), 5.0 / 8.0);
        let variables = [Variable::integer("n", 1..=4), Variable::choice("c", &["a", "b", "c"])];
        let mixed = Shape::variables(variables.into()).unwrap();
        assert_eq!(of(mixed, &[&[1., 0.], &[3., 2.]]), (0.5 + 1.0) / 2.0);
        assert_eq!(of(Shape::bits(1), &[&[1.]]), 0.0);
    }
}
