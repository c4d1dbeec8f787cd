//! Keeps an island's members distinct (Mauldin, "Maintaining diversity in genetic search", 1984).

use archipel_core::Population;
use archipel_core::genome::raw::{Block, Raw};
use archipel_core::genome::{Batch, Shape};

use super::offspring::Offspring;

const EMPTY: u32 = u32::MAX;

pub(super) struct Uniqueness {
    /// A hash table with linear probing, of the members and then the children, by their numbers.
    slots: Vec<u32>,
    /// The members that repeat an earlier one.
    copies: Vec<u32>,
    /// The children that are new to the island.
    new: Vec<u32>,
    kept: Offspring,
}

impl Uniqueness {
    pub fn new(shape: Shape) -> Self {
        Self { slots: Vec::new(), copies: Vec::new(), new: Vec::new(), kept: Offspring::new(shape) }
    }

    /// Drops the children that the island has already, and those worse than `bar`. Where members
    /// are alike, as after the first draw, the best new children take the copies' places at once.
    pub fn filter(&mut self, members: &mut Population, born: &mut Offspring, bar: f64) {
        let (size, children) = (members.len(), &born.children);
        self.slots.clear();
        self.slots.resize((4 * (size + children.len())).next_power_of_two(), EMPTY);
        let mut is_new =
            |number| insert(&mut self.slots, [members.genomes(), children.genomes()], number);

        self.copies.clear();
        self.copies.extend((0..size as u32).filter(|&member| !is_new(member as usize)));
        let cost = |child: u32| children.costs()[child as usize];
        let may_stay = |&child: &u32| !self.copies.is_empty() || cost(child) <= bar;
        let candidates = (0..children.len() as u32).filter(may_stay);
        self.new.clear();
        self.new.extend(candidates.filter(|&child| is_new(size + child as usize)));

        if !self.copies.is_empty() {
            self.new.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        }
        for (&place, &child) in self.copies.iter().zip(&self.new) {
            members.set(place as usize, children.get(child as usize));
        }
        self.kept.clear();
        for &child in self.new.iter().skip(self.copies.len()) {
            self.kept.push_from(born, child as usize);
        }
        std::mem::swap(born, &mut self.kept);
    }
}

/// Adds the genome of this number to the table, unless its like is there. Says whether it did.
#[inline]
fn insert(slots: &mut [u32], [members, children]: [&Batch; 2], number: usize) -> bool {
    let genome = |number: usize| match number.checked_sub(members.len()) {
        None => members.row::<Block>(number),
        Some(child) => children.row(child),
    };
    let own = genome(number);
    let mut slot = (hash(own) >> (64 - slots.len().ilog2())) as usize;
    while slots[slot] != EMPTY {
        if genome(slots[slot] as usize) == own {
            return false;
        }
        slot = (slot + 1) & (slots.len() - 1);
    }
    slots[slot] = number as u32;
    true
}

/// Its high bits depend on every gene. No result depends on it.
#[inline]
fn hash(genome: &[Block]) -> u64 {
    const ODD: [u64; 4] = [
        0x9E37_79B9_7F4A_7C15,
        0xBF58_476D_1CE4_E5B9,
        0x94D0_49BB_1331_11EB,
        0xD6E8_FEB8_6659_FD93,
    ];
    genome.iter().fold(0, |hash: u64, Block(words)| {
        let mixed = words.iter().zip(ODD).map(|(word, odd)| (word ^ word >> 32).wrapping_mul(odd));
        mixed.fold(hash.rotate_left(29).wrapping_mul(ODD[0]), u64::wrapping_add)
    })
}
