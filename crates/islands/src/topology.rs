//! Which islands send to which.

use std::cell::RefCell;

use archipel_core::{Error, Random, derive_seed};

/// A graph over the islands, which are numbered from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Topology {
    /// One way, from each island to the next.
    Ring,
    /// To the next and to the previous.
    TwoWayRing,
    /// To the four neighbours on the squarest grid that wraps round.
    Torus,
    /// Between island 0 and each other.
    Star,
    /// Between islands whose numbers differ in one bit.
    Hypercube,
    /// From each to every other.
    Complete,
    /// A one-way ring in a new random order at each migration.
    Random,
    /// Along these edges.
    Edges(Vec<(usize, usize)>),
}

impl Topology {
    /// The names that a study can use, the default first. `none` is no topology at all.
    pub const NAMES: &[&str] =
        &["ring", "two_way_ring", "torus", "star", "hypercube", "complete", "random", "none"];

    /// The topology of that name.
    pub fn named(name: &str) -> Option<Self> {
        use Topology::{Complete, Hypercube, Random, Ring, Star, Torus, TwoWayRing};
        let topologies = [Ring, TwoWayRing, Torus, Star, Hypercube, Complete, Random];
        topologies
            .into_iter()
            .zip(Self::NAMES)
            .find(|(_, own)| **own == name)
            .map(|(topology, _)| topology)
    }

    /// Fails unless it can join this many islands.
    pub fn check(&self, islands: usize) -> Result<(), Error> {
        let counts = |name: &str, needs: &str, fits: fn(usize) -> bool| {
            if fits(islands) {
                return Ok(());
            }
            let nearest = [
                (2..islands).rev().find(|&count| fits(count)),
                (islands..).find(|&count| fits(count)),
            ];
            let nearest: Vec<String> = nearest.iter().flatten().map(usize::to_string).collect();
            let cause =
                format!("a {name} needs {needs}, not {islands}; try {}", nearest.join(" or "));
            Err(Error::new(cause).at("topology"))
        };
        match self {
            Self::Torus => {
                counts("torus", "islands that fill a grid of at least 2 by 2", |count| {
                    grid_rows(count) > 1
                })
            }
            Self::Hypercube => {
                counts("hypercube", "a power of two of islands", usize::is_power_of_two)
            }
            Self::Edges(edges) => {
                check_edges(edges, islands).map_err(|cause| Error::new(cause).at("edges"))
            }
            _ => Ok(()),
        }
    }

    /// Sets `targets` to the islands that `island` sends to after `generation`, in order.
    pub(crate) fn targets(
        &self,
        island: usize,
        islands: usize,
        (seed, generation): (u64, u64),
        targets: &mut Vec<usize>,
    ) {
        targets.clear();
        match self {
            Self::Ring => targets.push((island + 1) % islands),
            Self::TwoWayRing => {
                targets.extend([(island + 1) % islands, (island + islands - 1) % islands])
            }
            Self::Torus => {
                let width = islands / grid_rows(islands);
                let along_row = |step| island - island % width + (island + step) % width;
                let along_column = |step| (island + step) % islands;
                targets.extend([
                    along_row(1),
                    along_row(width - 1),
                    along_column(width),
                    along_column(islands - width),
                ]);
            }
            Self::Star if island > 0 => targets.push(0),
            Self::Star | Self::Complete => {
                targets.extend((0..islands).filter(|&other| other != island))
            }
            Self::Hypercube => targets.extend((0..islands.ilog2()).map(|bit| island ^ (1 << bit))),
            Self::Random => {
                targets.push(next_in_random_ring(island, islands, derive_seed(seed, generation)))
            }
            Self::Edges(edges) => {
                targets.extend(edges.iter().filter(|edge| edge.0 == island).map(|edge| edge.1))
            }
        }
        targets.sort_unstable();
        targets.dedup();
    }

    /// How many edges lead to each island.
    pub(crate) fn in_degrees(&self, islands: usize) -> Vec<usize> {
        let (mut degrees, mut targets) = (vec![0; islands], Vec::new());
        for island in 0..islands {
            self.targets(island, islands, (0, 0), &mut targets);
            targets.iter().for_each(|&target| degrees[target] += 1);
        }
        degrees
    }
}

/// Every island would draw the same ring, so none needs to ask another, and a thread draws it once.
fn next_in_random_ring(island: usize, islands: usize, seed: u64) -> usize {
    thread_local! {
        static RING: RefCell<(u64, Vec<usize>)> = const { RefCell::new((0, Vec::new())) };
    }
    RING.with_borrow_mut(|(drawn_from, next)| {
        if (*drawn_from, next.len()) != (seed, islands) {
            let mut order: Vec<usize> = (0..islands).collect();
            Random::new(seed).shuffle(&mut order);
            (*drawn_from, *next) = (seed, vec![0; islands]);
            (0..islands).for_each(|place| next[order[place]] = order[(place + 1) % islands]);
        }
        next[island]
    })
}

/// The rows of the squarest grid that this many islands fill.
fn grid_rows(islands: usize) -> usize {
    (1..=islands.isqrt()).rev().find(|&rows| islands.is_multiple_of(rows)).unwrap_or(1)
}

fn check_edges(edges: &[(usize, usize)], islands: usize) -> Result<(), String> {
    let mut seen = std::collections::BTreeSet::new();
    for &(from, to) in edges {
        let edge = format!("the edge [{from}, {to}]");
        if from.max(to) >= islands {
            let needed = from.max(to) + 1;
            return Err(format!(
                "{edge} needs at least {needed} islands, numbered from 0, not {islands}"
            ));
        } else if from == to {
            return Err(format!("{edge} leads from an island to itself"));
        } else if !seen.insert((from, to)) {
            return Err(format!("{edge} is listed twice"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(topology: &Topology, island: usize, islands: usize, generation: u64) -> Vec<usize> {
        let mut targets = Vec::new();
        topology.targets(island, islands, (1, generation), &mut targets);
        targets
    }

    #[test]
    fn each_topology_has_its_textbook_edges() {
        let of =
            |name, island, islands| targets(&Topology::named(name).unwrap(), island, islands, 1);
        assert_eq!(of("ring", 4, 5), [0]);
        assert_eq!(of("two_way_ring", 0, 5), [1, 4]);
        assert_eq!(of("two_way_ring", 0, 2), [1]);
        assert_eq!(of("torus", 3, 12), [0, 2, 7, 11]);
        assert_eq!(of("torus", 0, 4), [1, 2]);
        assert_eq!((of("star", 0, 4), of("star", 2, 4)), (vec![1, 2, 3], vec![0]));
        assert_eq!(of("hypercube", 5, 8), [1, 4, 7]);
        assert_eq!(of("complete", 1, 4), [0, 2, 3]);
    }

    #[test]
    fn the_random_topology_is_one_ring_that_changes() {
        let ring = |generation| {
            let next = |&island: &usize| Some(targets(&Topology::Random, island, 7, generation)[0]);
            std::iter::successors(Some(0), next).take(8).collect::<Vec<_>>()
        };
        for tour in (1..20).map(ring) {
            assert_eq!(tour.iter().skip(1).position(|&island| island == 0), Some(6));
        }
        assert_ne!(ring(1), ring(2));
    }

    #[test]
    fn a_misfit_is_refused_with_counts_that_fit() {
        let refusal =
            |topology: Topology, islands| topology.check(islands).unwrap_err().to_string();
        assert!(refusal(Topology::Torus, 7).ends_with("try 6 or 8"));
        assert!(refusal(Topology::Torus, 2).ends_with("try 4"));
        assert!(refusal(Topology::Hypercube, 6).ends_with("try 4 or 8"));
        assert!(refusal(Topology::Edges(vec![(0, 4)]), 4).contains("at least 5 islands"));
        assert!(refusal(Topology::Edges(vec![(1, 1)]), 4).contains("itself"));
        assert!(refusal(Topology::Edges(vec![(0, 1), (0, 1)]), 4).contains("twice"));
    }
}
