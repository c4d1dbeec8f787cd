//! Where an island's lines of descent have been.
//!
//! A member carries only the number of the last migrant in its line. The island keeps the route of
//! each such migrant for as long as the line lives.

use std::sync::Arc;

use archipel_core::Line;
use serde::{Deserialize, Serialize};

/// A route keeps its latest hops, at least so many and fewer than twice, so that memory does not
/// grow with the length of a run.
const KEPT_HOPS: u64 = 500;
/// Below so many routes, the dead ones are not worth looking for.
const FEW_ROUTES: usize = 16;

/// A line's arrival on an island.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    /// The island.
    pub island: usize,
    /// The generation of that island after which it arrived.
    pub generation: u64,
    /// The evaluations by then: the run's in a [`Route`], and until then the island's own.
    pub evaluations: u64,
}

/// The islands that a line passed through.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// The island on which it began.
    pub origin: usize,
    /// How many of the first hops of a very long route are left out.
    pub omitted: u64,
    /// The others, in order.
    pub hops: Vec<Hop>,
}

impl std::fmt::Display for Route {
    /// As in `3>0>1`.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.origin, if self.omitted > 0 { ">..." } else { "" })?;
        self.hops.iter().try_for_each(|hop| write!(formatter, ">{}", hop.island))
    }
}

struct Link {
    hop: Hop,
    before: Option<Arc<Link>>,
}

/// A route that shares its hops with those that branch from it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Route", into = "Route")]
pub(crate) struct SharedRoute {
    pub origin: usize,
    length: u64,
    /// The latest hops, and the full block before them.
    blocks: [Option<Arc<Link>>; 2],
}

impl SharedRoute {
    fn at_home(origin: usize) -> Self {
        Self { origin, length: 0, blocks: [None, None] }
    }

    fn then(mut self, hop: Hop) -> Self {
        if self.length.is_multiple_of(KEPT_HOPS) {
            self.blocks[1] = self.blocks[0].take();
        }
        self.blocks[0] = Some(Arc::new(Link { hop, before: self.blocks[0].take() }));
        Self { length: self.length + 1, ..self }
    }
}

impl From<SharedRoute> for Route {
    fn from(route: SharedRoute) -> Self {
        let links = route.blocks.iter().flat_map(|latest| {
            std::iter::successors(latest.as_deref(), |link| link.before.as_deref())
        });
        let mut hops = Vec::from_iter(links.map(|link| link.hop));
        hops.reverse();
        Self { origin: route.origin, omitted: route.length - hops.len() as u64, hops }
    }
}

impl From<Route> for SharedRoute {
    fn from(route: Route) -> Self {
        let start = Self { length: route.omitted, ..Self::at_home(route.origin) };
        route.hops.into_iter().fold(start, Self::then)
    }
}

/// One island's routes, by the numbers that it gave to the migrants.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lineage {
    island: usize,
    /// In the order of their numbers.
    routes: Vec<(u32, SharedRoute)>,
    latest: u32,
    /// How many routes were living at the last look.
    living: usize,
}

impl Lineage {
    pub fn new(island: usize) -> Self {
        Self { island, routes: Vec::new(), latest: 0, living: 0 }
    }

    fn find(&self, line: Line) -> Option<&SharedRoute> {
        let place = self.routes.binary_search_by_key(&line.migrant(), |own| own.0).ok()?;
        Some(&self.routes[place].1)
    }

    pub fn route(&self, line: Line) -> SharedRoute {
        self.find(line).cloned().unwrap_or(SharedRoute::at_home(self.island))
    }

    pub fn origin(&self, line: Line) -> usize {
        self.find(line).map_or(self.island, |route| route.origin)
    }

    /// The line on this island of a migrant that came by this route.
    pub fn arrive(&mut self, route: SharedRoute, generation: u64, evaluations: u64) -> Line {
        self.latest = self.latest.checked_add(1).unwrap_or(1);
        let hop = Hop { island: self.island, generation, evaluations };
        // That is the end, until the numbers wrap round.
        let place = self.routes.partition_point(|own| own.0 < self.latest);
        self.routes.insert(place, (self.latest, route.then(hop)));
        Line::of_migrant(self.latest)
    }

    /// Forgets the lines that have died out, once that is worth the look.
    pub fn prune(&mut self, living: impl Iterator<Item = Line>) {
        if self.routes.len() >= FEW_ROUTES.max(2 * self.living) {
            let mut numbers = Vec::from_iter(living.map(Line::migrant));
            numbers.dedup();
            numbers.sort_unstable();
            self.routes.retain(|(number, _)| numbers.binary_search(number).is_ok());
            self.living = self.routes.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_travels_for_ever_takes_bounded_room() {
        let (mut lineage, mut route) = (Lineage::new(1), SharedRoute::at_home(7));
        for generation in 1..=100_123 {
            let line = lineage.arrive(route, generation, 0);
            lineage.prune(std::iter::once(line));
            route = lineage.route(line);
        }
        assert!(lineage.routes.len() <= FEW_ROUTES);
        let route = Route::from(route);
        assert_eq!((route.origin, route.omitted, route.hops.len()), (7, 99_500, 623));
        assert_eq!((route.hops[0].generation, &route.to_string()[..9]), (99_501, "7>...>1>1"));
        assert_eq!(Route::from(SharedRoute::from(route.clone())), route);
    }
}
