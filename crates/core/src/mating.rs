//! The three steps that make children: selection, crossover and mutation.
//!
//! Each call does a whole generation's work. Operators are immutable: whatever lasts between
//! generations belongs to the optimizer.

use crate::context::Context;
use crate::genome::Batch;

/// Chooses parents.
///
/// ```
/// # use archipel_core::{genome::*, operators::*, *};
/// # struct Bits;
/// # impl Problem for Bits {
/// #     fn describe(&self) -> Description { Description::new(Shape::bits(3), Goal::Minimize) }
/// # }
/// /// The better of two random members.
/// struct Duel;
///
/// impl Selection for Duel {
///     fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>) {
///         for parent in parents {
///             let [a, b] = [(); 2].map(|()| context.random().below(costs.len()));
///             *parent = if costs[a] <= costs[b] { a } else { b };
///         }
///     }
/// }
///
/// let mut parents = [0; 1000];
/// Duel.select(&[1.0, 9.0], &mut parents, &mut Context::new(&Bits, 1));
/// assert!(parents.iter().filter(|&&parent| parent == 0).count() > 700);
/// ```
pub trait Selection: Send + Sync {
    /// Fills `parents` with indices into `costs`, where lower is better whatever the goal.
    fn select(&self, costs: &[f64], parents: &mut [usize], context: &mut Context<'_>);
}

/// Two members of the population, and the child to make from them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mating {
    /// An index among the parents.
    pub first: usize,
    /// An index among the parents.
    pub second: usize,
    /// An index among the children.
    pub child: usize,
}

impl Mating {
    /// A mating of your own, for testing a crossover.
    #[inline]
    pub fn new(first: usize, second: usize, child: usize) -> Self {
        Self { first, second, child }
    }
}

/// Combines parents into children.
///
/// ```
/// # use archipel_core::{genome::*, operators::*, *};
/// # struct Line;
/// # impl Problem for Line {
/// #     fn describe(&self) -> Description {
/// #         Description::new(Shape::reals(1, 0.0..=9.0), Goal::Minimize)
/// #     }
/// # }
/// /// The point halfway between the parents.
/// struct Midpoint;
///
/// impl Crossover for Midpoint {
///     fn cross(&self, parents: &Batch, matings: &[Mating], children: &mut Batch, _: &mut Context<'_>) {
///         for mating in matings {
///             let (first, second) = (parents.get(mating.first), parents.get(mating.second));
///             for (gene, (a, b)) in first.reals().iter().zip(second.reals()).enumerate() {
///                 children.get_mut(mating.child).set_real(gene, (a + b) / 2.0);
///             }
///         }
///     }
/// }
///
/// let parents = Batch::from_numbers(Line.describe().shape, &[&[2.0], &[8.0]])?;
/// let mut children = parents.clone();
/// Midpoint.cross(&parents, &[Mating::new(0, 1, 0)], &mut children, &mut Context::new(&Line, 1));
/// assert_eq!(children.get(0).reals(), [5.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait Crossover: Send + Sync {
    /// Writes every gene of each mating's child. Children start with meaningless genes, and
    /// those without a mating are overwritten afterwards.
    fn cross(
        &self,
        parents: &Batch,
        matings: &[Mating],
        children: &mut Batch,
        context: &mut Context<'_>,
    );
}

/// Changes children at random.
///
/// ```
/// # use archipel_core::{genome::*, operators::*, *};
/// # struct Bits;
/// # impl Problem for Bits {
/// #     fn describe(&self) -> Description { Description::new(Shape::bits(3), Goal::Minimize) }
/// # }
/// /// Inverts one bit, ever less often as the budget is spent.
/// struct Cooling;
///
/// impl Mutation for Cooling {
///     fn mutate(&self, children: &mut Batch, context: &mut Context<'_>) {
///         let chance = 1.0 - context.budget_spent();
///         for mut child in children.iter_mut() {
///             if context.random().chance(chance) {
///                 let gene = context.random().below(child.shape().length());
///                 child.set_bit(gene, !child.view().bit(gene));
///             }
///         }
///     }
/// }
///
/// let mut children = Batch::from_numbers(Bits.describe().shape, &[&[0.0, 0.0, 0.0]])?;
/// Cooling.mutate(&mut children, &mut Context::new(&Bits, 1));
/// assert_eq!(children.get(0).integers().sum::<u32>(), 1);
/// # Ok::<(), Error>(())
/// ```
pub trait Mutation: Send + Sync {
    /// Edits the children in place.
    fn mutate(&self, children: &mut Batch, context: &mut Context<'_>);
}
