//! Crossovers for permutations. Each row is crossed on its own, whatever values it holds.
//!
//! Order crossover is Davis's ("Applying adaptive algorithms to epistatic domains", 1985), PMX
//! Goldberg and Lingle's ("Alleles, loci, and the traveling salesman problem", 1985), and cycle
//! crossover Oliver, Smith and Holland's ("A study of permutation crossover operators on the
//! traveling salesman problem", 1987).

use std::ops::Range;

use super::pmx_rows::ShortRows;
use super::stretch;
use crate::genome::raw::{Gene, Raw};
use crate::genome::{Batch, Genes, Shape};
use crate::kinds::Kind;
use crate::operators::{Context, Crossover, Mating, room, shape_if};
use crate::{Error, Problem, with_gene_type};

pub(super) const ORDER: Kind = Kind::crossover(
    "order",
    "a stretch of the first parent, and the other values in the second's order",
    &[],
    |_, problem| match order_kernels(&problem.describe().shape).pop() {
        Some(faster) => Ok(faster),
        None => RowByRow::boxed(problem, Order),
    },
);

/// The vector kernels of `order` that the processor and the shape allow, the fastest last.
pub(super) fn order_kernels(shape: &Shape) -> Vec<Box<dyn Crossover>> {
    if *shape != Shape::permutation(shape.length()) {
        return Vec::new();
    }
    #[cfg(target_arch = "x86_64")]
    let (avx2, avx512) = (crate::simd::level().as_avx2(), crate::simd::level().as_avx512());
    let kernels: [Option<Box<dyn Crossover>>; 2] = match shape.length() {
        #[cfg(target_arch = "x86_64")]
        2..=256 => [
            avx2.map(|simd| Box::new(super::order_avx2::Order(simd)) as _),
            avx512.map(|simd| Box::new(super::order_avx512::Order(simd)) as _),
        ],
        #[cfg(target_arch = "x86_64")]
        257..=super::order_long::MOST_GENES => {
            [None, avx512.map(|simd| Box::new(super::order_long::Order(simd)) as _)]
        }
        _ => [None, None],
    };
    kernels.into_iter().flatten().collect()
}

pub(super) const PARTIALLY_MAPPED: Kind = Kind::crossover(
    "pmx",
    "the second parent, with a stretch of the first swapped into place",
    &[],
    |_, problem| match ShortRows::new(&problem.describe().shape) {
        Some(faster) => Ok(Box::new(faster)),
        None => RowByRow::boxed(problem, PartiallyMapped),
    },
);

pub(super) const CYCLE: Kind =
    Kind::crossover("cycle", "cycles of positions from each parent in turn", &[], |_, problem| {
        RowByRow::boxed(problem, Cycle)
    });

/// One row of two parents and their child.
pub(super) struct Family<'a, G> {
    pub first: &'a [G],
    pub second: &'a [G],
    pub child: &'a mut [G],
    /// One more than the highest value.
    pub values: usize,
}

/// Crosses one row of at least two genes.
pub(super) trait Recombination: Send + Sync + 'static {
    fn recombine<G: Gene>(&self, family: Family<'_, G>, context: &mut Context<'_>);
}

pub(super) struct RowByRow<R> {
    recombination: R,
    values: usize,
}

impl<R: Recombination> RowByRow<R> {
    pub fn boxed(problem: &dyn Problem, recombination: R) -> Result<Box<dyn Crossover>, Error> {
        let shape =
            shape_if(problem, "a permutation", |shape| shape.genes() == Genes::Permutation)?;
        Ok(Box::new(Self { recombination, values: shape.value_bound() }))
    }

    fn mate<G: Gene>(
        &self,
        parents: &Batch,
        mating: &Mating,
        child: &mut [G],
        context: &mut Context<'_>,
    ) {
        let (first, second) = (parents.row(mating.first), parents.row(mating.second));
        child.copy_from_slice(first);
        for row in parents.shape().segments().filter(|row| row.len() > 1) {
            let (first, second) = (&first[row.clone()], &second[row.clone()]);
            let family = Family { first, second, child: &mut child[row], values: self.values };
            self.recombination.recombine(family, context);
        }
    }
}

impl<R: Recombination> Crossover for RowByRow<R> {
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    ) {
        with_gene_type!(parents.shape(), G => for mating in matings {
            self.mate::<G>(parents, mating, children.row_mut(mating.child), context);
        });
    }
}

/// Davis's order crossover.
pub(super) struct Order;

impl Recombination for Order {
    #[inline(always)]
    fn recombine<G: Gene>(&self, family: Family<'_, G>, context: &mut Context<'_>) {
        let kept = stretch(family.child.len(), &mut context.random);
        order(family, kept, context);
    }
}

/// Keeps `kept` of the first parent. From its end and wrapping round, the other values follow as
/// they stand in the second parent from that same point. The child starts as the first parent.
#[inline(always)]
pub(super) fn order<G: Gene>(family: Family<'_, G>, kept: Range<usize>, context: &mut Context<'_>) {
    const GROUP: usize = 8;
    let Family { first, second, child, values } = family;
    // A table that any narrow gene can index, like a window for each group, spares bounds checks.
    let indexable = if size_of::<G>() <= 2 { 1 << (8 * size_of::<G>()) } else { values };
    let wanted = room(&mut context.scratch.marks, indexable);
    if values <= 2 * child.len() {
        wanted[..values].fill(1);
    } else {
        first.iter().for_each(|value| wanted[value.index()] = 1);
    }
    first[kept.clone()].iter().for_each(|value| wanted[value.index()] = 0);

    let others: &mut [G] =
        bytemuck::cast_slice_mut(room(&mut context.scratch.indices, child.len() + GROUP));
    let mut found = 0;
    for part in [&second[kept.end..], &second[..kept.end]] {
        let mut sift = |group: &[G]| {
            let (window, mut filled) = (&mut others[found..][..GROUP], 0);
            for &value in group {
                // Always written and only sometimes counted, as a branch here is unpredictable.
                window[filled % GROUP] = value;
                filled += usize::from(wanted[value.index()]);
            }
            found += filled;
        };
        let (groups, rest) = part.as_chunks::<GROUP>();
        for group in groups {
            sift(group);
        }
        sift(rest);
    }
    let (tail, head) = others[..found].split_at(child.len() - kept.end);
    child[kept.end..].copy_from_slice(tail);
    child[..kept.start].copy_from_slice(head);
}

/// Goldberg and Lingle's partially mapped crossover.
pub(super) struct PartiallyMapped;

impl Recombination for PartiallyMapped {
    fn recombine<G: Gene>(&self, family: Family<'_, G>, context: &mut Context<'_>) {
        let kept = stretch(family.child.len(), &mut context.random);
        partially_mapped(family, kept, context);
    }
}

pub(super) fn partially_mapped<G: Gene>(
    family: Family<'_, G>,
    kept: Range<usize>,
    context: &mut Context<'_>,
) {
    let Family { first, second, child, values } = family;
    let position = positions(second, values, &mut context.scratch.indices);
    child.copy_from_slice(second);
    for gene in kept {
        let holder = position[first[gene].index()];
        position[child[gene].index()] = holder;
        child.swap(gene, holder as usize);
    }
}

/// Oliver, Smith and Holland's cycle crossover.
pub(super) struct Cycle;

impl Recombination for Cycle {
    fn recombine<G: Gene>(&self, family: Family<'_, G>, context: &mut Context<'_>) {
        let Family { first, second, child, values } = family;
        let position = positions(first, values, &mut context.scratch.indices);
        let visited = room(&mut context.scratch.marks, child.len());
        visited.fill(0);
        let (mut giver, mut next_giver) = (first, second);
        for start in 0..child.len() {
            // Where the parents agree no turn is taken, or the child would often be a copy.
            if visited[start] == 1 || first[start] == second[start] {
                continue;
            }
            let mut gene = start;
            while std::mem::replace(&mut visited[gene], 1) == 0 {
                child[gene] = giver[gene];
                gene = position[second[gene].index()] as usize;
            }
            (giver, next_giver) = (next_giver, giver);
        }
    }
}

/// Where each value stands in `genes`.
pub(super) fn positions<'a, G: Gene>(
    genes: &[G],
    values: usize,
    buffer: &'a mut Vec<u32>,
) -> &'a mut [u32] {
    let position = room(buffer, values);
    genes.iter().zip(0..).for_each(|(value, gene)| position[value.index()] = gene);
    position
}
