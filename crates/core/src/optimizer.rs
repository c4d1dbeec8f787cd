//! What an island runs.

use std::ops::RangeInclusive;

use crate::context::Context;
use crate::genome::Shape;
use crate::mating::Crossover;
use crate::{Error, Evaluator, Member, Population};

/// An algorithm with its parameters. It is immutable: all that changes is in its [`Search`].
///
/// The engine moves migrants, applies the stop rules and keeps the best genome ever scored. The
/// search owns the population: it begins it, ranks it, and makes each further generation.
///
/// ```
/// # use archipel_core::{genome::*, operators::*, *};
/// /// Random search, which keeps each new genome that beats the member in its place.
/// struct RandomSearch;
///
/// impl Optimizer for RandomSearch {
///     fn start(&self, _shape: &Shape, _size: usize) -> Box<dyn Search + '_> {
///         Box::new(RandomSearch)
///     }
/// }
///
/// impl Search for RandomSearch {
///     fn step(
///         &mut self,
///         members: &mut Population,
///         evaluator: &mut Evaluator<'_>,
///         context: &mut Context<'_>,
///     ) -> Result<(), Error> {
///         let mut children = Population::new(members.genomes().shape().clone());
///         children.add_random(members.len(), context.random());
///         evaluator.evaluate(&mut children, context)?;
///         for (place, child) in children.iter().enumerate() {
///             if child.cost < members.get(place).cost {
///                 members.set(place, child);
///             }
///         }
///         Ok(())
///     }
///
///     fn save(&self) -> Vec<u8> {
///         Vec::new() // The members are all the state that it has.
///     }
///
///     fn restore(&mut self, _state: &[u8], _members: &Population) -> Result<(), Error> {
///         Ok(())
///     }
/// }
/// # struct Line;
/// # impl Problem for Line {
/// #     fn describe(&self) -> Description {
/// #         Description::new(Shape::reals(1, 0.0..=1.0), Goal::Minimize)
/// #     }
/// #     fn score(&self, batch: &Batch, scores: &mut [f64]) -> Result<(), Error> {
/// #         batch.iter().zip(scores).for_each(|(x, score)| *score = x.reals()[0]);
/// #         Ok(())
/// #     }
/// # }
/// # let mut deme = deme::Deme::new(&RandomSearch, 5, None, &Line, evaluator::Budget::of(5000), evaluator::Sharing::alone(1));
/// # while deme.is_active() { deme.generation()?; }
/// # assert!(deme.members().costs().iter().all(|&cost| cost < 0.02));
/// # Ok::<(), Error>(())
/// ```
pub trait Optimizer: Send + Sync {
    /// A new search, for an island of `size` genomes of this shape.
    fn start(&self, shape: &Shape, size: usize) -> Box<dyn Search + '_>;

    /// About how many children a generation makes on an island of `size`. That is the island's
    /// share of the evaluations, unless the study gives it one.
    fn children(&self, size: usize) -> usize {
        size
    }

    /// The least and the most evaluations that a generation after the first can cost. The closer
    /// they are, the less islands wait for each other. They change no result.
    fn evaluations(&self, size: usize) -> RangeInclusive<u64> {
        let _ = size;
        1..=u64::MAX
    }

    /// About the bytes that a search needs besides its members and children, for `plan`.
    fn memory(&self, shape: &Shape, size: usize) -> u64 {
        let _ = (shape, size);
        0
    }

    /// How many of the best members `migration.replace = "random"` spares.
    fn elites(&self) -> usize {
        0
    }

    /// Whether a migrant is turned away if the island has its like already.
    fn is_unique(&self) -> bool {
        false
    }

    /// Whether it is for problems with several objectives, and not for those with one.
    fn is_multi_objective(&self) -> bool {
        false
    }

    /// What `migration.replace = "crossover"` mates with, if not the genome's default crossover.
    fn crossover(&self) -> Option<&dyn Crossover> {
        None
    }

    /// Whether its search gives every new member a [line](Population::inherit), and saves those
    /// that it keeps. If not, the engine goes over the members' lines after each generation.
    fn keeps_lines(&self) -> bool {
        false
    }

    /// Whether its search depends on the budget, so that a longer run begins differently.
    fn reads_budget(&self) -> bool {
        false
    }

    /// The names of the numbers that its search [reports](Search::metrics). Each is a column of
    /// the logs.
    fn metrics(&self) -> &'static [&'static str] {
        &[]
    }
}

/// One island's state under an [`Optimizer`], which has an example.
///
/// The island must keep its size, and each step must spend at least one evaluation.
pub trait Search: Send {
    /// Makes generation 0 of `size` members. It is handed those from `initial`, not yet scored.
    ///
    /// By default it adds random ones, scores and ranks all, and calls [`begin`](Self::begin).
    fn initialize(
        &mut self,
        members: &mut Population,
        size: usize,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        members.add_random(size - members.len(), context.random());
        evaluator.evaluate(members, context)?;
        self.rank(members, context);
        if members.len() < size { Ok(()) } else { self.begin(members, evaluator, context) }
    }

    /// Ends generation 0. The members have just been drawn, or read from `initial`, and scored.
    fn begin(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let _ = (members, evaluator, context);
        Ok(())
    }

    /// Makes the next generation. It should draw all of it, whatever the budget: the evaluator
    /// drops what that does not pay for.
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error>;

    /// With several objectives, gives each feasible member a cost that says how much it deserves
    /// to stay: by default, the number of its front.
    ///
    /// Migrants are ranked together with the members, so this decides whose places they take.
    fn rank(&mut self, population: &mut Population, context: &mut Context<'_>) {
        let _ = context;
        for (number, front) in population.fronts().iter().enumerate() {
            front.iter().for_each(|&member| population.set_cost(member as usize, number as f64));
        }
    }

    /// Whether a migrant may come in. The migration's policy places those that may.
    fn admits(&self, migrant: Member<'_>, members: &Population) -> bool {
        let _ = (migrant, members);
        true
    }

    /// Hears that migrants have taken these places among the members.
    fn migrated(&mut self, members: &Population, places: &[u32]) {
        let _ = (members, places);
    }

    /// The present value of each of the optimizer's [`metrics`](Optimizer::metrics).
    fn metrics(&self) -> Vec<f64> {
        Vec::new()
    }

    /// All that later steps depend on, for a checkpoint. The engine saves the members and the
    /// generator.
    fn save(&self) -> Vec<u8>;

    /// Goes back to what [`save`](Self::save) returned. It is called in place of `begin`.
    fn restore(&mut self, state: &[u8], members: &Population) -> Result<(), Error>;
}
