//! Edge recombination (Whitley, Starkweather and Fuquay, "Scheduling problems and traveling
//! salesmen", 1989), in the form that prefers the edges that both parents share.

use super::ordering::{Family, Recombination, RowByRow, positions};
use crate::genome::raw::Gene;
use crate::kinds::Kind;
use crate::operators::{Context, room};

pub(super) const EDGE: Kind = Kind::crossover(
    "edge",
    "a tour along the parents' edges, shared ones first",
    &[],
    |_, problem| RowByRow::boxed(problem, Edge),
);

struct Edge;

/// The slot of a stop that the child has visited.
const VISITED: u32 = u32::MAX;

impl Recombination for Edge {
    fn recombine<G: Gene>(&self, family: Family<'_, G>, context: &mut Context<'_>) {
        let Family { first, second, child, values } = family;
        let (random, scratch, length) = (&mut context.random, &mut context.scratch, child.len());

        // A stop is named by its position in the first parent.
        let stop_of = positions(first, values, &mut scratch.indices);
        let tables: &mut [u32] = bytemuck::cast_slice_mut(room(&mut scratch.words, 3 * length));
        let (links, rest) = tables.split_at_mut(4 * length);
        let (links, (unvisited, slot)) = (links.as_chunks_mut::<4>().0, rest.split_at_mut(length));
        for gene in 0..length {
            let around = |gene: usize| [(gene + length - 1) % length, (gene + 1) % length];
            let stop = stop_of[second[gene].index()] as usize;
            let [a, b] = around(stop).map(|stop| stop as u32);
            let [c, d] = around(gene).map(|gene| stop_of[second[gene].index()]);
            links[stop] = [a, b, c, d];
            (unvisited[gene], slot[gene]) = (gene as u32, gene as u32);
        }

        let mut stop = 0;
        for (gene, left) in child.iter_mut().zip((0..length).rev()) {
            *gene = first[stop];
            let moved = unvisited[left];
            unvisited[slot[stop] as usize] = moved;
            slot[moved as usize] = slot[stop];
            slot[stop] = VISITED;

            let open = |stop: &&u32| slot[**stop as usize] != VISITED;
            let choices_after = |next: u32| {
                let links = &links[next as usize];
                let distinct = links
                    .iter()
                    .enumerate()
                    .filter(|(index, link)| !links[..*index].contains(link));
                distinct.map(|(_, link)| link).filter(open).count()
            };
            let unshared =
                |next: u32| links[stop].iter().filter(|&&link| link == next).count() == 1;
            let ranked = links[stop].iter().filter(open);
            let next = ranked
                .map(|&next| (unshared(next), choices_after(next), random.bits(), next))
                .min();
            stop = next.map_or_else(|| unvisited[random.below(left)], |(.., next)| next) as usize;
        }
    }
}
