//! Keeps an island's members distinct (Mauldin, "Maintaining diversity in genetic search", 1984).

use archipel_core::Population;
use archipel_core::genome::Shape;
use archipel_core::genome::raw::Raw;

use super::genome_table::{GenomeTable, Hasher};
use super::offspring::Offspring;
use super::replacement::Replaced;

pub(super) struct Uniqueness {
    hasher: Hasher,
    /// The members by their places, and during a filter the children after them. It lasts from one
    /// generation to the next, so that a few children cost only a few look-ups.
    table: GenomeTable,
    /// Whether the table has every member, and no two are alike.
    is_current: bool,
    /// The members that repeat an earlier one.
    copies: Vec<u32>,
    /// The children that are new to the island.
    new: Vec<u32>,
    kept: Offspring,
}

impl Uniqueness {
    pub fn new(shape: &Shape) -> Self {
        Self {
            hasher: Hasher::new(shape),
            table: GenomeTable::default(),
            is_current: false,
            copies: Vec::new(),
            new: Vec::new(),
            kept: Offspring::new(shape.clone()),
        }
    }

    /// Drops the children that the island has already, and those worse than `bar`. Where members
    /// are alike, as after the first draw, the best new children take the copies' places at once.
    pub fn filter(&mut self, members: &mut Population, born: &mut Offspring, bar: f64) {
        let children = &born.children;
        if !self.is_current || !self.table.has_room_for(children.len()) {
            self.enter_all(members, children.len());
        }
        self.find_new(members, children, if self.copies.is_empty() { bar } else { f64::INFINITY });
        if !self.copies.is_empty() {
            let cost = |child: u32| children.costs()[child as usize];
            self.new.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        }
        for (&place, &child) in self.copies.iter().zip(&self.new) {
            members.set(place as usize, children.get(child as usize));
        }
        self.kept.clear();
        self.kept.extend_from(born, self.new.get(self.copies.len()..).unwrap_or_default());
        std::mem::swap(born, &mut self.kept);
    }

    /// Hears that members have been replaced by genomes that were new to the island.
    pub fn update(&mut self, members: &Population, replaced: Replaced<'_>) {
        match replaced {
            Replaced::Places(places)
                if self.is_current && self.table.has_room_for(places.len()) =>
            {
                let genome = |place: u32| members.genomes().row(place as usize);
                let hashes = self.hasher.hash_each(places.iter().map(|&place| genome(place)));
                for (&place, &hash) in places.iter().zip(hashes) {
                    self.table.insert(place, hash, genome);
                }
            }
            _ => self.is_current = false,
        }
    }

    /// Makes the table anew, and finds the copies.
    fn enter_all(&mut self, members: &Population, children: usize) {
        self.table.reset(members.len() + children);
        self.copies.clear();
        let genome = |place: u32| members.genomes().row(place as usize);
        for (place, &hash) in (0..).zip(self.hasher.hash_each(members.genomes().rows())) {
            if !self.table.insert(place, hash, genome) {
                self.copies.push(place);
            }
        }
        self.is_current = self.copies.is_empty();
    }

    fn find_new(&mut self, members: &Population, children: &Population, bar: f64) {
        let (size, entries) = (members.len() as u32, self.table.len());
        let genome = |number: u32| match number.checked_sub(size) {
            None => members.genomes().row(number as usize),
            Some(child) => children.genomes().row(child as usize),
        };
        self.new.clear();
        let may_stay = |&child: &u32| children.costs()[child as usize] <= bar;
        self.new.extend((0..children.len() as u32).filter(may_stay));
        let hashes = self.hasher.hash_each(self.new.iter().map(|&child| genome(size + child)));
        let mut count = 0;
        for (place, &hash) in hashes.iter().enumerate() {
            let child = self.new[place];
            self.new[count] = child;
            count += usize::from(self.table.insert(size + child, hash, genome));
        }
        self.new.truncate(count);
        self.table.truncate(entries);
    }
}
