//! A child: its parent A with one AB-cycle's edges exchanged, and the subtours joined again.
//!
//! It is made in the parent's links and then undone, so that it costs far less than a whole tour.

use super::map::Map;
use super::tour::{Links, Tour};

const UNASSIGNED: u32 = u32::MAX;

/// A city whose links differ between a parent and its child.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub city: u32,
    pub old: Links,
    pub new: Links,
}

#[derive(Default)]
pub(super) struct Child {
    changes: Vec<Change>,
    is_changed: Vec<bool>,
    /// The positions in A's order after which an edge is gone, sorted. Each ends a segment, and
    /// the first segment wraps around.
    cuts: Vec<u32>,
    /// The subtour of each segment.
    subtours: Vec<u32>,
    /// The number of cities in each subtour; 0 once it has been joined to another.
    sizes: Vec<usize>,
    /// The cities of the subtour that is being joined, as a list and as a mark for each.
    inside: Vec<u32>,
    is_inside: Vec<bool>,
}

/// Takes the edges a-b and c-d for a-c and b-d.
#[derive(Clone, Copy)]
struct Exchange {
    cities: [u32; 4],
    gain: i64,
}

impl Child {
    pub fn new(cities: usize) -> Self {
        Self { is_changed: vec![false; cities], is_inside: vec![false; cities], ..Self::default() }
    }

    /// Turns the tour's links into the child's, and returns how much shorter that is.
    pub fn make(&mut self, tour: &mut Tour, cycle: &[u32], map: &Map) -> i64 {
        self.changes.clear();
        let mut gain = self.exchange_cycle(tour, cycle, map);
        self.find_subtours(tour);
        for _ in 1..self.sizes.len() {
            gain += self.join_smallest(tour, map);
        }
        gain
    }

    /// Gives the tour its own links back, and returns how the child differed.
    pub fn undo(&mut self, tour: &mut Tour) -> &[Change] {
        for change in &mut self.changes {
            change.new = std::mem::replace(&mut tour.links[change.city as usize], change.old);
            self.is_changed[change.city as usize] = false;
        }
        &self.changes
    }

    /// Replaces one of a city's links, which keeps its side.
    fn relink(&mut self, tour: &mut Tour, city: u32, old: u32, new: u32) {
        let links = &mut tour.links[city as usize];
        if !std::mem::replace(&mut self.is_changed[city as usize], true) {
            self.changes.push(Change { city, old: *links, new: *links });
        }
        links[usize::from(links[0] != old)] = new;
    }

    fn exchange_cycle(&mut self, tour: &mut Tour, cycle: &[u32], map: &Map) -> i64 {
        self.cuts.clear();
        let (mut before, mut gain) = (cycle[cycle.len() - 1], 0);
        for (index, &[from, to]) in cycle.as_chunks().0.iter().enumerate() {
            let after = cycle.get(2 * index + 2).copied().unwrap_or(cycle[0]);
            let earlier = if tour.links[from as usize][1] == to { from } else { to };
            self.cuts.push(tour.positions[earlier as usize]);
            self.relink(tour, from, to, before);
            self.relink(tour, to, from, after);
            gain += map.between(from, to) - map.between(to, after);
            before = to;
        }
        self.cuts.sort_unstable();
        gain
    }

    fn segment_of(&self, tour: &Tour, city: u32) -> usize {
        let segment = self.cuts.partition_point(|&cut| cut < tour.positions[city as usize]);
        if segment == self.cuts.len() { 0 } else { segment }
    }

    /// A segment's cities in order. Only the first segment has two parts.
    fn cities_of<'a>(&self, tour: &'a Tour, segment: usize) -> [&'a [u32]; 2] {
        let end = |segment: usize| self.cuts[segment] as usize + 1;
        match segment {
            0 => [&tour.order[end(self.cuts.len() - 1)..], &tour.order[..end(0)]],
            _ => [&[], &tour.order[end(segment - 1)..end(segment)]],
        }
    }

    /// Follows the new edges from segment to segment.
    fn find_subtours(&mut self, tour: &Tour) {
        self.subtours.clear();
        self.subtours.resize(self.cuts.len(), UNASSIGNED);
        self.sizes.clear();
        for first in 0..self.cuts.len() {
            let (mut segment, mut size) = (first, 0);
            // The city by which the walk enters the segment, and the one that it comes from.
            let mut entry: Option<(u32, u32)> = None;
            while self.subtours[segment] == UNASSIGNED {
                self.subtours[segment] = self.sizes.len() as u32;
                let [wrapped, rest] = self.cities_of(tour, segment);
                size += wrapped.len() + rest.len();
                let (head, tail) = (*wrapped.first().unwrap_or(&rest[0]), rest[rest.len() - 1]);
                let is_forwards = entry.is_none_or(|(city, from)| {
                    city == head && tour.links[head as usize][0] == from
                });
                let (exit, side) = if is_forwards { (tail, 1) } else { (head, 0) };
                let next = tour.links[exit as usize][side];
                (segment, entry) = (self.segment_of(tour, next), Some((next, exit)));
            }
            if size > 0 {
                self.sizes.push(size);
            }
        }
    }

    /// Joins the smallest subtour to another in the cheapest way, and returns the gain.
    fn join_smallest(&mut self, tour: &mut Tour, map: &Map) -> i64 {
        let left = (0..self.sizes.len()).filter(|&subtour| self.sizes[subtour] > 0);
        let smallest = left.min_by_key(|&subtour| self.sizes[subtour]).unwrap_or(0);
        self.inside.clear();
        for segment in
            (0..self.cuts.len()).filter(|&segment| self.subtours[segment] == smallest as u32)
        {
            for part in self.cities_of(tour, segment) {
                self.inside.extend_from_slice(part);
            }
        }
        self.inside.iter().for_each(|&city| self.is_inside[city as usize] = true);
        let Exchange { cities: [a, b, c, d], gain } = self.cheapest_exchange(tour, map);
        self.inside.iter().for_each(|&city| self.is_inside[city as usize] = false);

        for (city, old, new) in [(a, b, c), (b, a, d), (c, d, a), (d, c, b)] {
            self.relink(tour, city, old, new);
        }
        let other = self.subtours[self.segment_of(tour, c)];
        self.sizes[other as usize] += std::mem::take(&mut self.sizes[smallest]);
        for subtour in self.subtours.iter_mut().filter(|subtour| **subtour == smallest as u32) {
            *subtour = other;
        }
        gain
    }

    fn cheapest_exchange(&self, tour: &Tour, map: &Map) -> Exchange {
        let mut best = Exchange { cities: [0; 4], gain: i64::MIN };
        let nearest = map.ten_nearest();
        for &a in &self.inside {
            let near = &nearest[a as usize];
            // Most cities lie deep within their subtour, which this finds out without a branch.
            if !near.iter().fold(true, |all, &c| all & self.is_inside[c as usize]) {
                self.improve(&mut best, a, near, tour, map);
            }
        }
        if best.gain == i64::MIN {
            self.inside
                .iter()
                .for_each(|&a| self.improve(&mut best, a, map.surroundings(a), tour, map));
        }
        // The subtour is a cluster far from all other cities.
        if best.gain == i64::MIN {
            self.improve(&mut best, self.inside[0], &tour.order, tour, map);
            let outside = best.cities[2];
            let others: Vec<u32> =
                map.surroundings(outside).iter().copied().chain([outside]).collect();
            self.inside.iter().for_each(|&a| self.improve(&mut best, a, &others, tour, map));
        }
        best
    }

    /// Tries the exchanges that join `a` to one of the `others` outside its subtour.
    #[inline]
    fn improve(&self, best: &mut Exchange, a: u32, others: &[u32], tour: &Tour, map: &Map) {
        let [before, after] = tour.links[a as usize];
        let own = [(before, map.between(a, before)), (after, map.between(a, after))];
        for &c in others.iter().filter(|&&c| !self.is_inside[c as usize]) {
            let bridge = map.between(a, c);
            for d in tour.links[c as usize] {
                let theirs = map.between(c, d);
                for (b, ours) in own {
                    // An exchange whose other new edge is the shorter is tried from `b`.
                    if ours + theirs - 2 * bridge <= best.gain {
                        continue;
                    }
                    let gain = ours + theirs - bridge - map.between(b, d);
                    if gain > best.gain {
                        *best = Exchange { cities: [a, b, c, d], gain };
                    }
                }
            }
        }
    }
}
