//! Children from parents: selection, crossover and mutation.

use archipel_core::Population;
use archipel_core::genome::Batch;
use archipel_core::operators::{Chance, Context, Crossover, Mating, Mutation, Selection};

/// The operators that make children.
pub struct Breeding {
    /// Chooses parents.
    pub selection: Box<dyn Selection>,
    /// Combines them.
    pub crossover: Option<Box<dyn Crossover>>,
    /// The chance that a child is crossed rather than copied.
    pub crossover_rate: f64,
    /// Changes children.
    pub mutation: Option<Box<dyn Mutation>>,
}

/// One island's use of a [`Breeding`], with the buffers that it reuses.
pub(crate) struct Breeder<'a> {
    operators: &'a Breeding,
    uncrossed: Chance,
    /// Each child's first parent, and then each child's second if there is a crossover.
    parents: Vec<usize>,
    matings: Vec<Mating>,
    /// The children that are not crossed.
    copies: Vec<usize>,
    count: usize,
}

impl<'a> Breeder<'a> {
    pub fn new(operators: &'a Breeding, most_children: usize) -> Self {
        Self {
            operators,
            uncrossed: Chance::new(1.0 - operators.crossover_rate),
            parents: Vec::new(),
            matings: Vec::new(),
            copies: Vec::with_capacity(most_children),
            count: 0,
        }
    }

    /// Fills `children` with new genomes, whose parents `selection` chooses among the members.
    pub fn breed(
        &mut self,
        selection: &dyn Selection,
        members: &Population,
        children: &mut Population,
        context: &mut Context<'_>,
    ) {
        self.count = children.len();
        if self.count == 0 {
            return;
        }
        let parents_each = if self.operators.crossover.is_some() { 2 } else { 1 };
        self.parents.resize(self.count * parents_each, 0);
        selection.select(members.costs(), &mut self.parents, context);
        self.cross(members.genomes(), children.genomes_mut(), context);
        if let Some(mutation) = &self.operators.mutation {
            mutation.mutate(children.genomes_mut(), context);
        }
    }

    /// The parents of one of the latest children. Without a crossover, both are the same.
    pub fn parents_of(&self, child: usize) -> [usize; 2] {
        let first = self.parents[child];
        [first, self.parents.get(self.count + child).copied().unwrap_or(first)]
    }

    /// Makes each child by crossover, or else as a copy of its first parent.
    fn cross(&mut self, members: &Batch, children: &mut Batch, context: &mut Context<'_>) {
        let (first, second) = self.parents.split_at(self.count);
        self.copies.clear();
        if let Some(crossover) = &self.operators.crossover {
            self.uncrossed.among(self.count, context.random(), |child, _| self.copies.push(child));
            let couples = first.iter().zip(second).enumerate();
            self.matings.clear();
            self.matings.extend(couples.map(|(child, (&a, &b))| Mating::new(a, b, child)));
            for &child in self.copies.iter().rev() {
                self.matings.swap_remove(child);
            }
            crossover.cross(members, &self.matings, children, context);
        } else {
            self.copies.extend(0..self.count);
        }
        for &child in &self.copies {
            children.get_mut(child).copy_from(members.get(first[child]));
        }
    }
}
