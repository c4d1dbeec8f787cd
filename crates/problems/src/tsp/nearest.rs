//! Finding a city's nearest others, through a k-d tree (Bentley, 1975) where there are coordinates.
//!
//! Cities are ranked by their rounded distance and then by their number. A general spatial index
//! knows neither that order nor quadrants, so it would give other lists, and other seeded results.

use std::ops::Range;

use crate::formats::Cities;

const LEAF_CITIES: usize = 8;

/// A city's distance from the one that was asked about, and its number.
pub(super) type Near = (i64, usize);

/// For each coordinate, whether it is below that of the city that was asked about.
pub(super) type Quadrant = [bool; 2];

pub(super) struct Index {
    /// The cities, so ordered that each node's are together.
    order: Vec<usize>,
    /// The root first. Empty where there are no coordinates.
    nodes: Vec<Node>,
}

struct Node {
    cities: Range<usize>,
    children: Option<[usize; 2]>,
    lowest_city: usize,
    positions: Bounds<3>,
    coordinates: Bounds<2>,
}

struct Bounds<const AXES: usize> {
    low: [f64; AXES],
    high: [f64; AXES],
}

impl<const AXES: usize> Bounds<AXES> {
    fn of(points: impl Iterator<Item = [f64; AXES]>) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; AXES], [f64::NEG_INFINITY; AXES]);
        for point in points {
            low = std::array::from_fn(|axis| low[axis].min(point[axis]));
            high = std::array::from_fn(|axis| high[axis].max(point[axis]));
        }
        Self { low, high }
    }

    fn widest_axis(&self) -> usize {
        let width = |axis: &usize| self.high[*axis] - self.low[*axis];
        (0..AXES).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0)
    }

    fn closest_to(&self, point: [f64; AXES]) -> [f64; AXES] {
        std::array::from_fn(|axis| point[axis].clamp(self.low[axis], self.high[axis]))
    }
}

impl Index {
    pub fn new(cities: &Cities) -> Self {
        let mut index = Self { order: (0..cities.count()).collect(), nodes: Vec::new() };
        if let Some(coordinates) = cities.coordinates() {
            let positions: Vec<_> = (0..cities.count()).map(|city| cities.position(city)).collect();
            index.add_node(0..cities.count(), &positions, coordinates);
        }
        index
    }

    fn add_node(
        &mut self,
        range: Range<usize>,
        positions: &[[f64; 3]],
        coordinates: &[[f64; 2]],
    ) -> usize {
        let (number, own) = (self.nodes.len(), &mut self.order[range.clone()]);
        let node = Node {
            cities: range.clone(),
            children: None,
            lowest_city: own.iter().copied().min().unwrap_or(0),
            positions: Bounds::of(own.iter().map(|&city| positions[city])),
            coordinates: Bounds::of(own.iter().map(|&city| coordinates[city])),
        };
        let axis = node.positions.widest_axis();
        self.nodes.push(node);
        if own.len() > LEAF_CITIES {
            let half = own.len() / 2;
            own.select_nth_unstable_by(half, |&a, &b| {
                positions[a][axis].total_cmp(&positions[b][axis]).then(a.cmp(&b))
            });
            let halves = [range.start..range.start + half, range.start + half..range.end];
            let children = halves.map(|half| self.add_node(half, positions, coordinates));
            self.nodes[number].children = Some(children);
        }
        number
    }

    /// All cities, in an order that tends to keep near ones together.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Up to `most` other cities, nearest first. A quadrant needs coordinates.
    pub fn nearest(
        &self,
        cities: &Cities,
        city: usize,
        most: usize,
        quadrant: Option<Quadrant>,
    ) -> Vec<Near> {
        let mut query = Query { cities, city, most, quadrant, found: Vec::with_capacity(most + 1) };
        match self.nodes.first() {
            Some(root) => self.search(root, cities.position(city), &mut query),
            None => self.order.iter().for_each(|&other| query.offer(other)),
        }
        query.found
    }

    fn search(&self, node: &Node, position: [f64; 3], query: &mut Query) {
        let Some(children) = node.children else {
            return self.order[node.cities.clone()].iter().for_each(|&other| query.offer(other));
        };
        let mut children = children.map(|child| {
            let child = &self.nodes[child];
            let least = query.cities.least_distance(position, child.positions.closest_to(position));
            ((least, child.lowest_city), child)
        });
        children.sort_by_key(|(best_possible, _)| *best_possible);
        for (best_possible, child) in children {
            if query.would_take(best_possible) && query.reaches(&child.coordinates) {
                self.search(child, position, query);
            }
        }
    }
}

struct Query<'a> {
    cities: &'a Cities,
    city: usize,
    most: usize,
    quadrant: Option<Quadrant>,
    /// Sorted.
    found: Vec<Near>,
}

impl Query<'_> {
    fn would_take(&self, near: Near) -> bool {
        self.found.len() < self.most || self.found.last().is_some_and(|&last| near < last)
    }

    /// Whether any of these coordinates lie in the quadrant.
    fn reaches(&self, bounds: &Bounds<2>) -> bool {
        let (Some(quadrant), Some(points)) = (self.quadrant, self.cities.coordinates()) else {
            return true;
        };
        (0..2).all(|axis| match quadrant[axis] {
            true => bounds.low[axis] < points[self.city][axis],
            false => bounds.high[axis] >= points[self.city][axis],
        })
    }

    fn offer(&mut self, other: usize) {
        let point = self.cities.coordinates().map_or([0.0; 2], |points| points[other]);
        if other == self.city || !self.reaches(&Bounds { low: point, high: point }) {
            return;
        }
        let near = (self.cities.distance(self.city, other), other);
        if self.would_take(near) {
            self.found.insert(self.found.partition_point(|&found| found < near), near);
            self.found.truncate(self.most);
        }
    }
}
