//! 2-opt and Or-opt over neighbour lists, with double bridges as kicks. A site is a city.

use archipel_core::Random;
use archipel_core::genome::Genome;
use archipel_core::search::{Move, Moves, Neighbourhood};

use super::map::Map;

/// The most cities that Or-opt moves, and the most in each of the two stretches of a kick.
const LONGEST_RELOCATED: usize = 3;
const LONGEST_KICKED: usize = 50;

pub(super) struct TourMoves<'a> {
    map: &'a Map,
    cities: Vec<u32>,
    positions: Vec<u32>,
}

type Edge = [usize; 2];

impl<'a> TourMoves<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, cities: Vec::new(), positions: Vec::new() }
    }

    /// The city at a position, which may be one past either end.
    #[inline]
    fn at(&self, position: usize) -> usize {
        let wrapped =
            if position == self.cities.len() { 0 } else { position.min(self.cities.len() - 1) };
        self.cities[wrapped] as usize
    }

    #[inline]
    fn before(&self, position: usize) -> usize {
        self.at(position.wrapping_sub(1))
    }

    /// The edges that a move removes and adds. An edge from a city to itself is none.
    #[inline]
    fn exchange(&self, change: Move) -> Option<([Edge; 3], [Edge; 3])> {
        let count = self.cities.len();
        match change {
            Move::Reverse(first, last) if last - first + 1 < count => {
                let (a, b, c, d) =
                    (self.before(first), self.at(first), self.at(last), self.at(last + 1));
                Some(([[a, b], [c, d], [a, a]], [[a, c], [b, d], [a, a]]))
            }
            Move::Relocate { from, length, to, reversed } if length < count => {
                let (head, tail) = (self.at(from), self.at(from + length - 1));
                let (left, right) = (self.before(from), self.at(from + length));
                let rest = count - length;
                let remaining =
                    |index: usize| self.at(if index < from { index } else { index + length });
                let a = remaining(if to == 0 { rest - 1 } else { to - 1 });
                let b = remaining(if to == rest { 0 } else { to });
                let (first, last) = if reversed { (tail, head) } else { (head, tail) };
                Some((
                    [[left, head], [tail, right], [a, b]],
                    [[left, right], [a, first], [last, b]],
                ))
            }
            _ => None,
        }
    }

    fn note_positions(&mut self, changed: std::ops::Range<usize>) {
        for (&city, position) in self.cities[changed.clone()].iter().zip(changed) {
            self.positions[city as usize] = position as u32;
        }
    }

    /// The moves that join the cities at `own` and `other`, and cut the edge that leaves `own`
    /// `forwards` or backwards.
    fn joining(&self, own: usize, other: usize, forwards: bool, moves: &mut Vec<Move>) {
        let (low, high) = (own.min(other), own.max(other));
        moves.push(if forwards {
            Move::Reverse(low + 1, high)
        } else {
            Move::Reverse(low, high - 1)
        });
        for length in 1..=LONGEST_RELOCATED {
            let from = if forwards { (own + 1).checked_sub(length) } else { Some(own) };
            let Some(from) = from.filter(|from| from + length <= self.cities.len()) else { break };
            for (gap, reversed) in [(other, !forwards), (other + 1, forwards)] {
                if !(from..=from + length).contains(&gap) {
                    let to = if gap > from { gap - length } else { gap };
                    moves.push(Move::Relocate { from, length, to, reversed });
                }
            }
        }
    }
}

impl Moves for TourMoves<'_> {
    fn load(&mut self, genome: Genome<'_>) {
        self.cities.clear();
        self.cities.extend(genome.integers());
        self.positions.resize(self.cities.len(), 0);
        self.note_positions(0..self.cities.len());
    }

    fn delta(&mut self, change: Move) -> Option<f64> {
        let (removed, added) = self.exchange(change)?;
        let length =
            |edges: [Edge; 3]| edges.map(|[a, b]| self.map.distance(a, b)).iter().sum::<i64>();
        Some(self.map.fitness(length(added) - length(removed)))
    }

    fn apply(&mut self, change: Move) -> bool {
        match change {
            Move::Reverse(first, last) => {
                self.cities[first..=last].reverse();
                self.note_positions(first..last + 1);
            }
            Move::Relocate { from, length, to, reversed } => {
                let span = from.min(to)..from.max(to) + length;
                self.cities[span.clone()].rotate_left(if from < to { length } else { from - to });
                if reversed {
                    self.cities[to..to + length].reverse();
                }
                self.note_positions(span);
            }
            _ => return false,
        }
        true
    }

    fn neighbourhood(&self) -> Option<&dyn Neighbourhood> {
        Some(self)
    }
}

impl Neighbourhood for TourMoves<'_> {
    fn around(&self, city: usize, moves: &mut Vec<Move>) {
        let own = self.positions[city] as usize;
        for (forwards, adjacent) in [(true, self.at(own + 1)), (false, self.before(own))] {
            // A move that shortens the tour replaces some edge by a shorter one at one of its ends.
            let cut = self.map.distance(city, adjacent);
            for &near in self
                .map
                .neighbours(city)
                .iter()
                .take_while(|&&near| self.map.distance(city, near) < cut)
            {
                self.joining(own, self.positions[near] as usize, forwards, moves);
            }
        }
    }

    fn disturbed(&self, change: Move, sites: &mut Vec<usize>) {
        sites.extend(self.exchange(change).iter().flat_map(|(removed, _)| removed.as_flattened()));
    }

    fn kick(&self, random: &mut Random) -> Move {
        let count = self.cities.len();
        let [length, passed] = [(); 2].map(|()| 1 + random.below(LONGEST_KICKED.min(count / 2)));
        let from = random.below(count - length - passed + 1);
        Move::Relocate { from, length, to: from + passed, reversed: false }
    }
}
