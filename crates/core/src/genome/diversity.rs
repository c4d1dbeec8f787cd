//! How unlike a population's members are.

use super::raw::{Block, Gene, Raw};
use super::{Batch, Genes};
use crate::{vectorised, with_gene_type};

/// The mean share of genes in which two genomes differ; for reals, their mean distance over the
/// range. It is 0 where there is no pair or no gene.
pub fn diversity(batch: &Batch) -> f64 {
    let shape = batch.shape();
    let comparisons = batch.len() * batch.len().saturating_sub(1) / 2 * shape.length();
    if comparisons == 0 {
        return 0.0;
    }
    let total = match shape.genes() {
        Genes::Bits => vectorised!(over_pairs(batch, differing_bits)),
        Genes::Reals { min, max } => vectorised!(over_pairs(batch, distance)) / (max - min),
        _ => with_gene_type!(shape, G => vectorised!(over_pairs(batch, differing_genes::<G>))),
    };
    total / comparisons as f64
}

#[inline(always)]
fn over_pairs(batch: &Batch, measure: impl Fn(&Block, &Block) -> f64) -> f64 {
    let mut total = 0.0;
    for (index, a) in batch.rows::<Block>().enumerate() {
        for b in batch.rows::<Block>().take(index) {
            let mut apart = 0.0;
            for (a, b) in a.iter().zip(b) {
                apart += measure(a, b);
            }
            total += apart;
        }
    }
    total
}

#[inline(always)]
fn differing_bits(a: &Block, b: &Block) -> f64 {
    a.0.iter().zip(b.0).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>().into()
}

#[inline(always)]
fn differing_genes<G: Gene>(a: &Block, b: &Block) -> f64 {
    let (a, b): (&[G], &[G]) = (bytemuck::cast_slice(&a.0), bytemuck::cast_slice(&b.0));
    a.iter().zip(b).map(|(a, b)| u8::from(a != b)).sum::<u8>().into()
}

#[inline(always)]
fn distance(a: &Block, b: &Block) -> f64 {
    a.0.iter().zip(b.0).map(|(&a, b)| (f64::from_bits(a) - f64::from_bits(b)).abs()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::Shape;

    #[test]
    fn known_answers() {
        let of = |shape, genomes| diversity(&Batch::from_numbers(shape, genomes).unwrap());
        assert_eq!(of(Shape::bits(2), &[&[0., 0.], &[0., 1.], &[1., 1.]]), 4.0 / 6.0);
        assert_eq!(of(Shape::permutation(3), &[&[0., 1., 2.], &[0., 2., 1.]]), 2.0 / 3.0);
        assert_eq!(of(Shape::reals(2, -1.0..=3.0), &[&[-1., 0.], &[3., 1.]]), 5.0 / 8.0);
        assert_eq!(of(Shape::bits(1), &[&[1.]]), 0.0);
    }
}
