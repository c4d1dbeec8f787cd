//! AB-cycles: closed walks along the edges that only one of two tours has, A's and B's in turn.

use archipel_core::Random;

use super::tour::{Links, Tour};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Cycles {
    /// The cycles, one after another. Each starts with an edge of A.
    cities: Vec<u32>,
    ends: Vec<usize>,
    /// The cities at which the tours differ, and from which a walk may still start.
    starts: Vec<u32>,
    /// For each city that the walk has met, its unused edges in A and in B. A spare place is last.
    unused: Vec<[Links; 2]>,
    /// The cities that the walk has met, as a list and as a mark for each.
    met: Vec<u32>,
    is_met: Vec<bool>,
    /// The walk that has not closed yet. It leaves its even places by an edge of A.
    path: Vec<u32>,
    /// Each city's even and odd place in the path.
    places: Vec<[u32; 2]>,
}

impl Cycles {
    pub fn new(cities: usize) -> Self {
        let (unused, places) = (vec![[[NONE; 2]; 2]; cities], vec![[NONE; 2]; cities]);
        Self { unused, is_met: vec![false; cities], places, ..Self::default() }
    }

    /// The cycles that [`find`](Self::find) found, each as its cities.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.cities[start..end])
    }

    /// Finds up to `most` cycles at random, no two of which share an edge.
    pub fn find(&mut self, a: &Tour, b: &Tour, most: usize, random: &mut Random) {
        self.reset(a, b);
        while self.ends.len() < most {
            if self.path.len() <= 1 && !self.start_path(a, b, random) {
                break;
            }
            // As many of a city's edges are A's as are B's, so the walk can always go on.
            let (city, side) = (self.path[self.path.len() - 1], (self.path.len() - 1) % 2);
            let edges = self.unused[city as usize][side];
            let next = if edges[1] == NONE { edges[0] } else { edges[random.below(2)] };
            self.meet(next, a, b);
            self.use_edge(city, next, side);
            self.use_edge(next, city, side);
            match self.places[next as usize][1 - side] {
                NONE => self.push(next),
                place => self.cut_out(place as usize),
            }
        }
    }

    fn reset(&mut self, a: &Tour, b: &Tour) {
        for city in self.met.drain(..) {
            self.is_met[city as usize] = false;
            self.places[city as usize] = [NONE; 2];
        }
        self.cities.clear();
        self.ends.clear();
        self.path.clear();
        // Without a branch, as a processor cannot foresee where two tours differ.
        self.starts.resize(a.links.len(), 0);
        let mut count = 0;
        for (city, (&[before, after], &theirs)) in a.links.iter().zip(&b.links).enumerate() {
            self.starts[count] = city as u32;
            count += usize::from((theirs != [before, after]) & (theirs != [after, before]));
        }
        self.starts.truncate(count);
    }

    /// Starts a path at a random city that has unused edges, if there is one.
    fn start_path(&mut self, a: &Tour, b: &Tour, random: &mut Random) -> bool {
        if let Some(city) = self.path.pop() {
            self.places[city as usize][0] = NONE;
        }
        while !self.starts.is_empty() {
            let index = random.below(self.starts.len());
            let city = self.starts[index];
            self.meet(city, a, b);
            if self.unused[city as usize][0][0] != NONE {
                self.push(city);
                return true;
            }
            self.starts.swap_remove(index);
        }
        false
    }

    /// Notes a city's edges when the walk first comes to it.
    fn meet(&mut self, city: u32, a: &Tour, b: &Tour) {
        if std::mem::replace(&mut self.is_met[city as usize], true) {
            return;
        }
        self.met.push(city);
        let unshared = |[first, second]: Links, other: Links| match (
            other.contains(&first),
            other.contains(&second),
        ) {
            (false, false) => [first, second],
            (false, true) => [first, NONE],
            (true, false) => [second, NONE],
            (true, true) => [NONE; 2],
        };
        let (in_a, in_b) = (a.links[city as usize], b.links[city as usize]);
        self.unused[city as usize] = [unshared(in_a, in_b), unshared(in_b, in_a)];
    }

    fn use_edge(&mut self, from: u32, to: u32, side: usize) {
        let edges = &mut self.unused[from as usize][side];
        *edges = [if edges[0] == to { edges[1] } else { edges[0] }, NONE];
    }

    fn push(&mut self, city: u32) {
        self.places[city as usize][self.path.len() % 2] = self.path.len() as u32;
        self.path.push(city);
    }

    /// Takes the cycle that has just closed at this place out of the path.
    fn cut_out(&mut self, place: usize) {
        let start = self.cities.len();
        self.cities.extend_from_slice(&self.path[place..]);
        self.cities[start..].rotate_left(place % 2);
        self.ends.push(self.cities.len());
        for later in place + 1..self.path.len() {
            self.places[self.path[later] as usize][later % 2] = NONE;
        }
        self.path.truncate(place + 1);
    }
}
