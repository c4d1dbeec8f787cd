//! Who stays when the children are born.

use archipel_core::Population;

use super::offspring::Offspring;

/// A policy of survival, with the children that a generation has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replacement {
    /// Children replace all but the elites (De Jong's elitist plan, 1975).
    Generational,
    /// Children replace the worst members (Whitley's GENITOR, 1989).
    Worst(usize),
    /// The best of the members and the children stay (Schwefel's (μ+λ), 1977).
    Plus(usize),
    /// The best children replace all members (Schwefel's (μ,λ), 1977).
    Comma(usize),
    /// A child competes with the nearer of its parents (Mahfoud's deterministic crowding, 1992).
    Crowding(usize),
}

impl Replacement {
    /// How many children a generation needs on an island of `size`.
    pub fn children(self, size: usize, elites: usize) -> usize {
        match self {
            Self::Generational => size - elites,
            Self::Worst(count) | Self::Plus(count) | Self::Comma(count) | Self::Crowding(count) => {
                count
            }
        }
    }
}

/// Which places among the members hold another genome than before.
pub(super) enum Replaced<'a> {
    Places(&'a [u32]),
    /// Any may, as even those that stay have moved.
    All,
}

/// Applies a policy, with the buffers that it reuses.
#[derive(Default)]
pub(super) struct Survival {
    places: Vec<u32>,
    contenders: Vec<u32>,
}

impl Survival {
    /// The children are used up.
    pub fn apply(
        &mut self,
        policy: Replacement,
        members: &mut Population,
        born: &mut Offspring,
    ) -> Replaced<'_> {
        match policy {
            Replacement::Comma(_) if born.children.len() > members.len() => {
                born.children.best(members.len(), &mut self.places);
                members.clear();
                members.extend_from(&born.children, &self.places);
                Replaced::All
            }
            Replacement::Generational | Replacement::Worst(_) | Replacement::Comma(_) => {
                self.replace_worst(members, &mut born.children)
            }
            Replacement::Plus(_) => self.keep_best(members, &born.children),
            Replacement::Crowding(_) => self.replace_rivals(members, born),
        }
    }

    /// Takes in every child, in place of the worst members.
    fn replace_worst(
        &mut self,
        members: &mut Population,
        children: &mut Population,
    ) -> Replaced<'_> {
        // Whichever side is smaller is copied into the other.
        if 2 * children.len() < members.len() {
            members.worst(children.len(), &mut self.places);
            for (&place, child) in self.places.iter().zip(children.iter()) {
                members.set(place as usize, child);
            }
            Replaced::Places(&self.places)
        } else {
            members.best(members.len() - children.len(), &mut self.places);
            children.extend_from(members, &self.places);
            std::mem::swap(members, children);
            Replaced::All
        }
    }

    /// Keeps the best of members and children, a child winning a tie.
    fn keep_best(&mut self, members: &mut Population, children: &Population) -> Replaced<'_> {
        // Only children that match the worst member can stay, and mostly few do.
        members.worst(1, &mut self.places);
        let worst = members.costs()[self.places[0] as usize];
        let count = children.costs().iter().filter(|&&cost| cost <= worst).count();
        if count > 1 {
            members.worst(count, &mut self.places);
        }
        children.best(count.min(members.len()), &mut self.contenders);
        let mut replaced = 0;
        for (&place, &child) in self.places.iter().zip(&self.contenders) {
            let child = children.get(child as usize);
            if child.cost > members.costs()[place as usize] {
                break;
            }
            members.set(place as usize, child);
            replaced += 1;
        }
        Replaced::Places(&self.places[..replaced])
    }

    /// Lets each child take its rival's place, unless it is worse.
    fn replace_rivals(&mut self, members: &mut Population, born: &Offspring) -> Replaced<'_> {
        self.places.clear();
        for (child, &rival) in born.children.iter().zip(&born.rivals) {
            if child.cost <= members.costs()[rival as usize] {
                members.set(rival as usize, child);
                self.places.push(rival);
            }
        }
        Replaced::Places(&self.places)
    }
}
