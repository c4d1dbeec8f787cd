//! The moves at one site of a genome.

use super::{Move, Walk};
use crate::Random;
use crate::genome::{Genes, Genome};

/// Sets `moves` to the moves at `site` in a random order, or to `most` of them.
pub(super) fn around(walk: &mut Walk<'_>, site: usize, most: usize, moves: &mut Vec<Move>) {
    let (genome, neighbourhood, random) = walk.surroundings();
    moves.clear();
    match neighbourhood {
        Some(neighbourhood) => neighbourhood.around(site, moves),
        None => by_genome(genome, site, most, random, moves),
    }
    random.shuffle(moves);
    moves.truncate(most);
}

/// Sets `sites` to those that a move, not yet made, disturbs.
pub(super) fn disturbed(walk: &mut Walk<'_>, change: Move, sites: &mut Vec<usize>) {
    sites.clear();
    match walk.surroundings().1 {
        Some(neighbourhood) => neighbourhood.disturbed(change, sites),
        None => sites.extend(change.ends()),
    }
}

fn by_genome(
    genome: Genome<'_>,
    gene: usize,
    most: usize,
    random: &mut Random,
    moves: &mut Vec<Move>,
) {
    let shape = genome.shape();
    match shape.genes() {
        Genes::Bits => moves.push(Move::Set(gene, 1 - genome.integer(gene))),
        Genes::Integers { min, max } => {
            let held = (genome.integer(gene) - min) as usize;
            let values = others((max - min) as usize + 1, held, most, random)
                .map(|index| min + index as u32);
            moves.extend(
                values
                    .filter(|&value| shape.allows(gene, value))
                    .map(|value| Move::Set(gene, value)),
            );
        }
        Genes::Permutation => {
            let row = shape.row_of(gene);
            let partners =
                others(row.len(), gene - row.start, most, random).map(|index| row.start + index);
            moves.extend(
                partners
                    .filter(|&other| may_swap(genome, gene, other))
                    .map(|other| Move::Swap(gene, other)),
            );
        }
        Genes::Mixed => of_variable(genome, gene, most, random, moves),
        Genes::Reals { min, max } => {
            // The right scale is unknown, so try any from the whole range down to a billionth.
            let step = (max - min) * libm::exp2(-30.0 * random.unit());
            moves
                .extend([step, -step].map(|step| {
                    Move::SetReal(gene, (genome.reals()[gene] + step).clamp(min, max))
                }));
        }
    }
}

/// A choice's other options; a number's steps both ways, on a random scale; and a whole number's
/// next values.
fn of_variable(
    genome: Genome<'_>,
    gene: usize,
    most: usize,
    random: &mut Random,
    moves: &mut Vec<Move>,
) {
    let (variable, held) = (genome.shape().variable(gene), genome.reals()[gene]);
    let (min, max) = variable.bounds();
    let mut values: Vec<f64> = if variable.is_choice() {
        others(max as usize + 1, held as usize, most, random).map(|index| index as f64).collect()
    } else {
        let halvings = if variable.is_integer() { libm::log2(max - min + 1.0) } else { 30.0 };
        let (place, step) = (variable.to_unit(held), libm::exp2(-halvings * random.unit()));
        vec![variable.from_unit(place + step), variable.from_unit(place - step)]
    };
    if variable.is_integer() {
        values.extend([(held + 1.0).min(max), (held - 1.0).max(min)]);
    }
    values.sort_by(f64::total_cmp);
    values.dedup();
    values.retain(|&value| value != held);
    moves.extend(values.into_iter().map(|value| Move::SetReal(gene, value)));
}

/// Whether both genes would stay among their candidates.
#[inline]
pub(super) fn may_swap(genome: Genome<'_>, a: usize, b: usize) -> bool {
    let shape = genome.shape();
    shape.candidates().is_none()
        || (shape.allows(a, genome.integer(b)) && shape.allows(b, genome.integer(a)))
}

/// Every number below `bound` but `own`, or `most` random ones where there are more.
fn others(
    bound: usize,
    own: usize,
    most: usize,
    random: &mut Random,
) -> impl Iterator<Item = usize> {
    let sampled = bound - 1 > most;
    (0..most.min(bound - 1)).map(move |index| {
        if sampled { random.below_except(bound, own) } else { index + usize::from(index >= own) }
    })
}
