//! A hash table of genomes that lie elsewhere, each known by a number.

use archipel_core::genome::Shape;
use archipel_core::genome::raw::{self, Block};
use archipel_core::simd::keep_passes_apart;
use archipel_core::{Random, vectorised};

/// There are at least this many slots for each genome that the table is made for.
const SLOTS_EACH: usize = 8;
/// Rounding up to a power of two may double the slots, and a quarter may be listed as used.
pub(super) const MOST_BYTES_EACH: u64 = 2 * (SLOTS_EACH * (size_of::<Entry>() + 1)) as u64;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    number: u32,
}

const EMPTY: Entry = Entry { hash: u32::MAX, number: u32::MAX };

/// Linear probing, with each hash kept so that unlike genomes are seldom compared.
///
/// An entry whose genome has been overwritten does no harm: it takes a slot and matches only what
/// lies in that place now.
#[derive(Default)]
pub(super) struct GenomeTable {
    slots: Vec<Entry>,
    /// The slots in use, oldest first.
    used: Vec<u32>,
}

impl GenomeTable {
    /// Empties the table, and sizes it for `count` genomes.
    pub fn reset(&mut self, count: usize) {
        self.slots.clear();
        self.slots.resize((SLOTS_EACH * count).next_power_of_two(), EMPTY);
        self.used.clear();
    }

    pub fn len(&self) -> usize {
        self.used.len()
    }

    /// Whether it stays quick with `count` more entries.
    pub fn has_room_for(&self, count: usize) -> bool {
        4 * (self.len() + count) <= self.slots.len()
    }

    /// Takes out all but the oldest `count` entries.
    pub fn truncate(&mut self, count: usize) {
        self.used.drain(count..).for_each(|slot| self.slots[slot as usize] = EMPTY);
    }

    /// Adds the genome of this number, unless its like is there. Says whether it did.
    #[inline(always)]
    pub fn insert<'a>(
        &mut self,
        number: u32,
        hash: u32,
        genome: impl Fn(u32) -> &'a [Block],
    ) -> bool {
        let last = self.slots.len() - 1;
        let mut slot = hash as usize & last;
        while self.slots[slot].number != EMPTY.number {
            let other = self.slots[slot];
            if other.hash == hash && genome(other.number) == genome(number) {
                return false;
            }
            slot = (slot + 1) & last;
        }
        self.slots[slot] = Entry { hash, number };
        self.used.push(slot as u32);
        true
    }
}

/// The NH hash of UMAC (Black, Halevi, Krawczyk, Krovetz and Rogaway, 1999), which takes one vector
/// multiplication for each block. No result depends on it.
pub(super) struct Hasher {
    key: Vec<Block>,
    hashes: Vec<u32>,
}

impl Hasher {
    pub fn new(shape: &Shape) -> Self {
        let mut key = vec![Block::default(); raw::stride(shape)];
        Random::new(0).fill(bytemuck::cast_slice_mut(&mut key));
        Self { key, hashes: Vec::new() }
    }

    /// The hash of each genome.
    #[inline(always)]
    pub fn hash_each<'a>(&mut self, genomes: impl ExactSizeIterator<Item = &'a [Block]>) -> &[u32] {
        self.hashes.resize(genomes.len(), 0);
        vectorised!(for (own, genome) in self.hashes.iter_mut().zip(genomes) {
            *own = hash(genome, &self.key);
        });
        &self.hashes
    }
}

#[inline(always)]
fn hash(genome: &[Block], key: &[Block]) -> u32 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut sums = [0u64; 4];
    for (Block(words), Block(keys)) in genome.iter().zip(key) {
        keep_passes_apart();
        for lane in 0..4 {
            let word = words[lane].wrapping_add(keys[lane]);
            sums[lane] = sums[lane].wrapping_add((word >> 32) * u64::from(word as u32));
        }
    }
    (sums.into_iter().fold(0, u64::wrapping_add).wrapping_mul(ODD) >> 32) as u32
}
