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

    /// Adds copies of the `chosen` ones of another's children.
    pub fn extend_from(&mut self, other: &Self, chosen: &[u32]) {
        self.children.extend_from(&other.children, chosen);
        if !other.rivals.is_empty() {
            self.rivals.extend(chosen.iter().map(|&child| other.rivals[child as usize]));
        }
    }
}
