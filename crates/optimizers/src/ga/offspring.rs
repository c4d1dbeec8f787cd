//! A generation's children, and under crowding the member that each competes with.

use archipel_core::Population;
use archipel_core::genome::Shape;

pub(super) struct Offspring {
    pub children: Population,
    /// Empty unless the replacement is crowding.
    pub rivals: Vec<u32>,
}

impl Offspring {
    pub fn new(shape: Shape) -> Self {
        Self { children: Population::new(shape), rivals: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.children.clear();
        self.rivals.clear();
    }

    /// Adds a copy of one of another's children.
    pub fn push_from(&mut self, other: &Self, child: usize) {
        self.children.push(other.children.get(child));
        self.rivals.extend(other.rivals.get(child));
    }
}
