//! Draws the points of a grid of any size, each once, spread evenly over each axis.
//!
//! Each axis has a shuffled deck of its options, which is dealt to the end before it is shuffled
//! again, as in a Latin hypercube. The order of the draws depends on the seed alone, so a larger
//! sample starts with a smaller one.

use std::collections::{HashMap, HashSet};

use archipel_core::{Random, derive_seed};

use super::axes::{Grid, Pick, Point};
use crate::failure::Failure;
use crate::identity;

pub(super) struct Sampler {
    seed: u64,
    /// By an axis's dotted name and its number of options.
    decks: HashMap<(String, usize), Deck>,
    /// For the options that lead to an axis, those of its own whose points are all drawn.
    spent: HashMap<Vec<usize>, HashSet<usize>>,
    is_exhausted: bool,
}

struct Deck {
    cards: Vec<usize>,
    random: Random,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self { seed, decks: HashMap::new(), spent: HashMap::new(), is_exhausted: false }
    }

    /// Whether every point has been drawn.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// A new point of one of the grids, with that grid's index. Some must be left.
    pub fn draw(&mut self, grids: &[&Grid<'_>]) -> Result<(usize, Point), Failure> {
        let mut route = Vec::new();
        let grid = self.deal("preset", grids.len(), &mut route);
        let point =
            grids[grid].descend(&mut |axis, options| self.deal(axis, options, &mut route))?;
        let first = Pick { option: grid, options: grids.len() };
        self.mark_drawn(&[&[first], &point.picks[..]].concat());
        Ok((grid, point))
    }

    /// The next option of an axis that still leads to a new point. It is added to the route.
    fn deal(&mut self, axis: &str, options: usize, route: &mut Vec<usize>) -> usize {
        let deck = self.decks.entry((axis.to_owned(), options)).or_insert_with(|| {
            let stream = derive_seed(identity::hash([axis]), options as u64);
            Deck { cards: Vec::new(), random: Random::new(derive_seed(self.seed, stream)) }
        });
        let spent = self.spent.get(route);
        let is_open = |card: &usize| spent.is_none_or(|spent| !spent.contains(card));
        loop {
            if let Some(place) = deck.cards.iter().rposition(is_open) {
                let card = deck.cards.remove(place);
                route.push(card);
                return card;
            }
            // Cards that were passed over stay on top, for as long as they are few.
            let mut fresh: Vec<usize> = (0..options).collect();
            deck.random.shuffle(&mut fresh);
            deck.cards.truncate(options);
            deck.cards.splice(0..0, fresh);
        }
    }

    /// Marks a point's last option as spent, and so on upwards while that leaves an axis none.
    fn mark_drawn(&mut self, picks: &[Pick]) {
        for (depth, pick) in picks.iter().enumerate().rev() {
            let route = picks[..depth].iter().map(|earlier| earlier.option).collect();
            let spent = self.spent.entry(route).or_default();
            spent.insert(pick.option);
            if spent.len() < pick.options {
                return;
            }
        }
        self.is_exhausted = true;
    }
}
