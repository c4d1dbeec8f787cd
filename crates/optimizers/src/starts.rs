//! The members of an island whose search follows one point at a time.
//!
//! They are the best points known. Each that the island did not find by searching, a first member
//! or a migrant, is a start that it has yet to try.

use archipel_core::genome::Shape;
use archipel_core::operators::Context;
use archipel_core::{Error, Evaluator, Line, Member, Population, Search};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::axis::write_gene;
use crate::state;

/// An island's searches, one after another. `step` makes a generation of the present one, and
/// begins another where there is none.
pub(crate) fn searches<'a, Present: Serialize + DeserializeOwned + Send + 'a>(
    shape: &Shape,
    size: usize,
    step: impl Fn(&mut Option<Present>, &mut Scorer) -> Result<(), Error> + Send + 'a,
) -> Box<dyn Search + 'a> {
    let starts = Starts { untried: vec![true; size], home: 0, line: Line::NEW, searches: 0 };
    Box::new(Searches { step, starts, present: None, batch: Population::new(shape.clone()) })
}

struct Searches<Present, Step> {
    step: Step,
    starts: Starts,
    present: Option<Present>,
    batch: Population,
}

impl<Present, Step> Search for Searches<Present, Step>
where
    Present: Serialize + DeserializeOwned + Send,
    Step: Fn(&mut Option<Present>, &mut Scorer) -> Result<(), Error> + Send,
{
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let Self { step, starts, present, batch } = self;
        step(present, &mut Scorer { starts, batch, members, evaluator, context })
    }

    fn migrated(&mut self, _members: &Population, places: &[u32]) {
        places.iter().for_each(|&place| self.starts.untried[place as usize] = true);
    }

    fn metrics(&self) -> Vec<f64> {
        vec![self.starts.restarts() as f64]
    }

    fn save(&self) -> Vec<u8> {
        state::save(&(&self.starts, &self.present))
    }

    fn restore(&mut self, bytes: &[u8], _members: &Population) -> Result<(), Error> {
        (self.starts, self.present) = state::restore(bytes)?;
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Starts {
    untried: Vec<bool>,
    /// The member that the present search may replace.
    home: usize,
    /// The present search's line of descent.
    line: Line,
    searches: u64,
}

impl Starts {
    /// How many searches came before the present one.
    pub fn restarts(&self) -> u64 {
        self.searches.saturating_sub(1)
    }
}

/// Scores a search's points, and keeps the best among the members.
pub(crate) struct Scorer<'a, 'e, 'c> {
    pub starts: &'a mut Starts,
    /// The points to score.
    pub batch: &'a mut Population,
    pub members: &'a mut Population,
    evaluator: &'a mut Evaluator<'e>,
    context: &'a mut Context<'c>,
}

impl Scorer<'_, '_, '_> {
    /// Begins a search, and returns the best untried member if there is one.
    pub fn begin(&mut self) -> Option<Member<'_>> {
        let (starts, costs) = (&mut *self.starts, self.members.costs());
        let by_cost = |a: &usize, b: &usize| costs[*a].total_cmp(&costs[*b]);
        let place = (0..costs.len()).filter(|&place| starts.untried[place]).min_by(by_cost);
        starts.home = place.or((0..costs.len()).max_by(by_cost)).unwrap_or(0);
        starts.untried[starts.home] = false;
        starts.searches += 1;
        let start = place.map(|place| self.members.get(place));
        starts.line = start.map_or(starts.line, |start| start.line);
        start
    }

    /// Scores a random point, which begins a new line. There is none if the run has ended.
    pub fn random_start(&mut self) -> Result<Option<Member<'_>>, Error> {
        self.starts.line = Line::NEW;
        self.batch.clear();
        self.batch.add_random(1, self.context.random());
        self.evaluate()?;
        Ok(self.batch.iter().next())
    }

    /// Makes the batch `count` copies of a point.
    pub fn fill(&mut self, genes: &[f64], count: usize) {
        self.batch.resize(1);
        let mut first = self.batch.genomes_mut().get_mut(0);
        genes.iter().enumerate().for_each(|(gene, &value)| write_gene(&mut first, gene, value));
        if count > 1 {
            let original = self.batch.genomes().clone();
            self.batch.resize(count);
            self.batch.genomes_mut().iter_mut().for_each(|mut own| own.copy_from(original.get(0)));
        }
    }

    /// Scores the batch, which the end of the run may shorten.
    pub fn evaluate(&mut self) -> Result<(), Error> {
        let Starts { untried, home, line, .. } = self.starts;
        (0..self.batch.len()).for_each(|index| self.batch.set_line(index, *line));
        self.evaluator.evaluate(self.batch, self.context)?;
        if let Some(best) =
            self.batch.fittest().filter(|own| own.cost < self.members.costs()[*home])
        {
            self.members.set(*home, best);
            untried[*home] = false;
        }
        Ok(())
    }
}
