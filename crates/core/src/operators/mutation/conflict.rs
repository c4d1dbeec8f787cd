//! A mutation aimed at violated constraints, after the min-conflicts heuristic (Minton, Johnston,
//! Philips and Laird, 1992).

use super::sites::{PER, RATE, Sites};
use crate::Error;
use crate::genome::{Batch, Genes, redraw};
use crate::kinds::Kind;
use crate::operators::{Context, Mutation};

pub(super) const CONFLICT: Kind = Kind::mutation(
    "conflict",
    "redraws or swaps a gene that is in conflict, in the chosen row",
    &[PER, RATE],
    |arguments, problem| {
        if problem.moves().is_none_or(|moves| moves.constraints().is_none()) {
            let cause = "it needs a problem that reports conflicts, as the puzzles and queens do";
            return Err(Error::new(cause).at("kind"));
        }
        let sites = Sites::from_arguments(arguments, &problem.describe().shape)?;
        Ok(Box::new(Conflict { sites, within_row: arguments.word("per") == "row" }))
    },
);

struct Conflict {
    sites: Sites,
    within_row: bool,
}

impl Mutation for Conflict {
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
        let Some(moves) = &mut context.moves else { return };
        let conflicted = &mut context.scratch.indices;
        let mut examined = None;
        self.sites.each(
            children,
            context.mutation_rate,
            &mut context.random,
            |children, child, site, random| {
                let mut genome = children.get_mut(child);
                let shape = genome.shape();
                let permutation = shape.genes() == Genes::Permutation;
                if examined.replace(child) != Some(child) {
                    moves.load(genome.view());
                    let Some(constraints) = moves.constraints() else { return };
                    let movable = (0..shape.length())
                        .filter(|&gene| !permutation || shape.row_of(gene).len() > 1);
                    conflicted.clear();
                    conflicted.extend(
                        movable
                            .filter(|&gene| constraints.in_conflict(gene))
                            .map(|gene| gene as u32),
                    );
                }

                let scope = if self.within_row { shape.row_of(site) } else { 0..shape.length() };
                let before = |end: usize| conflicted.partition_point(|&gene| (gene as usize) < end);
                let in_scope = &conflicted[before(scope.start)..before(scope.end)];
                let Some(&gene) = in_scope.get(random.below(in_scope.len())) else { return };
                let (gene, row) = (gene as usize, shape.row_of(gene as usize));
                if permutation {
                    genome.swap(gene, row.start + random.below_except(row.len(), gene - row.start));
                } else {
                    redraw(&mut genome, gene, random);
                }
            },
        );
    }
}
