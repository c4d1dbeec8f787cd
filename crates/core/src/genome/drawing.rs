//! Random genomes and genes, within each gene's candidates.

use std::ops::Range;

use super::{Genes, GenomeMut};
use crate::Random;

/// Draws every gene afresh.
pub(crate) fn randomise(genome: &mut GenomeMut<'_>, random: &mut Random) {
    let shape = genome.shape();
    let length = shape.length();
    match shape.genes() {
        Genes::Bits => {
            for (index, word) in genome.words[..length.div_ceil(64)].iter_mut().enumerate() {
                *word = random.bits() >> (64 * (index + 1)).saturating_sub(length);
            }
        }
        Genes::Permutation => {
            (0..length).for_each(|gene| genome.set_integer(gene, shape.unshuffled(gene)));
            shape.segments().for_each(|row| genome.shuffle(row, random));
            repair(genome, random);
        }
        _ => (0..length).for_each(|gene| redraw(genome, gene, random)),
    }
}

/// Draws one gene afresh, perhaps to the value it had. In a permutation that is a swap.
#[inline(always)]
pub(crate) fn redraw(genome: &mut GenomeMut<'_>, gene: usize, random: &mut Random) {
    let shape = genome.shape();
    match (shape.genes(), shape.candidates()) {
        (Genes::Bits, _) => genome.set_bit(gene, random.bits() & 1 == 1),
        (Genes::Integers { .. }, Some(masks)) => {
            genome.set_integer(gene, random.one_of_bits(masks[gene]));
        }
        (Genes::Integers { min, max }, None) => {
            genome.set_integer(gene, min + random.below((max - min) as usize + 1) as u32);
        }
        (Genes::Reals { min, max }, _) => genome.set_real(gene, min + (max - min) * random.unit()),
        (Genes::Mixed, _) => genome.set_real(gene, shape.variable(gene).from_unit(random.unit())),
        (Genes::Permutation, _) => {
            let row = shape.row_of(gene);
            genome.swap(gene, row.start + random.below(row.len()));
        }
    }
}

/// Brings every gene back among its candidates, changing as few others as it can.
///
/// Returns false if some row has no order that keeps to the candidates.
pub fn repair(genome: &mut GenomeMut<'_>, random: &mut Random) -> bool {
    let shape = genome.shape();
    let Some(masks) = shape.candidates() else { return true };
    let mut whole = true;
    for gene in 0..shape.length() {
        if shape.allows(gene, genome.view().integer(gene)) {
            continue;
        }
        match shape.genes() {
            Genes::Permutation => {
                whole &= swap_chain(genome, gene, shape.row_of(gene), masks, random)
            }
            _ => redraw(genome, gene, random),
        }
    }
    whole
}

/// Gives `needy` a candidate by the shortest chain of swaps that leaves no gene worse off: a
/// breadth-first search for an augmenting path, as in bipartite matching.
fn swap_chain(
    genome: &mut GenomeMut<'_>,
    needy: usize,
    row: Range<usize>,
    masks: &[u64],
    random: &mut Random,
) -> bool {
    let mut holder = [0; 64];
    let mut unvisited = 0u64;
    for gene in row {
        let value = genome.view().integer(gene);
        holder[value as usize] = gene;
        unvisited |= 1 << value;
    }
    let spare = genome.view().integer(needy);
    unvisited &= !(1 << spare);

    // Each entry is a gene, and the entry of the gene that wants its value.
    let mut queue = [(needy, 0); 64];
    let (mut head, mut tail) = (0, 1);
    while head < tail {
        while masks[queue[head].0] & unvisited != 0 {
            let value = random.one_of_bits(masks[queue[head].0] & unvisited);
            unvisited &= !(1 << value);
            let gene = holder[value as usize];
            queue[tail] = (gene, head);
            if masks[gene] >> spare & 1 == 1 || masks[gene] >> value & 1 == 0 {
                // The chain's last gene is content with the spare value, or had nothing to lose.
                let mut entry = tail;
                while entry != 0 {
                    entry = queue[entry].1;
                    genome.swap(gene, queue[entry].0);
                }
                return true;
            }
            tail += 1;
        }
        head += 1;
    }
    false
}
