//! A setting's parameters as types.

mod parser;

use std::sync::LazyLock;

use archipel_core::kinds::Value;
use archipel_core::operators::share_of;
use archipel_islands::{Interval, Mode};
use indexmap::IndexMap;

use self::parser::Parser;
use crate::failure::ConfigurationError;
use crate::registry::{Registered, Registry};
use crate::schema::{self, Edge};

/// What a report goes by, as it reads a folder without the program that made it.
static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::default);

/// One value for each parameter that matters, by its dotted name.
pub type Parameters = IndexMap<String, Value>;

/// What a setting asks for, whatever the instance.
#[derive(Debug, Clone, PartialEq)]
pub struct Configuration {
    pub(crate) encoding: Option<String>,
    pub(crate) propagate: bool,
    /// The members of all islands, and whether the setting says so.
    population: (usize, bool),
    islands: usize,
    pub(crate) adapts_shares: bool,
    /// The path of its file of starting members.
    pub(crate) initial: Option<String>,
    /// The islands take these in turn. There is one, unless the study has `island` tables.
    pub(crate) island_kinds: Vec<IslandConfiguration>,
    pub(crate) migration: Option<MigrationConfiguration>,
}

/// What one island does. Its optimizer decides which of the operators and keys matter.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IslandConfiguration {
    /// A stored setting may leave it to the default.
    pub optimizer: Option<KindChoice>,
    pub operators: Vec<KindChoice>,
    /// `elites`, `unique`, `cutoff` and `restart.after` as far as it has them, by their dotted names.
    pub keys: Vec<(String, Value)>,
    pub population: Option<usize>,
    pub share: Option<f64>,
    pub policy: Option<Box<PolicyConfiguration>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MigrationConfiguration {
    /// The topology's kind, or else its edges.
    pub topology: Result<KindChoice, Vec<Edge>>,
    pub moves: bool,
    pub mode: Mode,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PolicyConfiguration {
    pub interval: Interval,
    pub probability: f64,
    count: usize,
    fraction: Option<f64>,
    pub send: KindChoice,
    pub replace: KindChoice,
}

/// A kind from the registry, and the values that the setting gives to its parameters.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct KindChoice {
    pub family: &'static str,
    /// Where its keys were written, such as `island.1.mutation.`.
    pub prefix: String,
    pub name: String,
    pub values: Vec<(String, Value)>,
}

impl PolicyConfiguration {
    /// The migrants along each edge from an island of this size.
    pub fn count(&self, size: usize) -> usize {
        self.fraction.map_or(self.count, |part| if part > 0.0 { share_of(part, size) } else { 0 })
    }
}

impl IslandConfiguration {
    fn kind<'r>(&self, registry: &'r Registry) -> Option<&'r Registered> {
        registry.find("optimizer", &self.optimizer.as_ref()?.name)
    }

    /// Whether its optimizer has a use for a key.
    pub fn takes(&self, key: &str, registry: &Registry) -> bool {
        self.optimizer.is_none() || self.kind(registry).is_some_and(|optimizer| optimizer.uses(key))
    }

    pub fn operator(&self, family: &str) -> Option<&KindChoice> {
        self.operators.iter().find(|choice| choice.family == family)
    }

    /// The dotted name and the value of a plain key, by its last word.
    pub fn key(&self, name: &str) -> Option<&(String, Value)> {
        self.keys.iter().find(|(own, _)| own.rsplit('.').next() == Some(name))
    }

    /// Its `elites`, unless they have no say in who survives.
    fn elites(&self) -> Option<&Value> {
        let replacement = self.operator("replacement").map_or("", |own| &own.name);
        let matter = self.takes("elites", &BUILT_IN) && !schema::ignores_elites(replacement);
        self.key("elites").filter(|_| matter).map(|(_, value)| value)
    }
}

impl Configuration {
    /// Parses a setting's parameters. A missing one takes its default, and a wrong one is refused.
    pub fn parse(parameters: &Parameters) -> Result<Self, ConfigurationError> {
        let parser = Parser { parameters };
        let whole = parser.bind("", schema::WHOLE)?;
        let plain = parser.bind("", &[schema::PROPAGATE, schema::SHARES])?;
        let islands = whole.count("islands");
        let overrides = parser.bind("island.", &[schema::OVERRIDES])?.count("overrides");
        let migration = if islands > 1 { parser.migration()? } else { None };
        let island_kinds = (0..overrides).map(|turn| parser.island(turn, migration.is_some()));
        let island_kinds: Vec<_> = island_kinds.collect::<Result<_, _>>()?;
        let sends =
            |own: &IslandConfiguration| own.policy.as_ref().is_some_and(|own| own.count(1) > 0);
        Ok(Self {
            encoding: parameters.get("encoding").map(Value::to_string),
            propagate: plain.flag("propagate"),
            population: (whole.count("population"), parameters.contains_key("population")),
            islands,
            adapts_shares: plain.word("shares") == "adaptive",
            initial: parameters.get("initial").map(Value::to_string),
            migration: migration.filter(|_| island_kinds.iter().any(sends)),
            island_kinds,
        })
    }

    /// How many islands it has.
    pub fn islands(&self) -> usize {
        self.islands
    }

    /// The members of all islands together, on a genome with this many genes.
    pub fn population(&self, genes: usize) -> usize {
        self.sized_islands(genes, &BUILT_IN).map(|(_, size)| size).sum()
    }

    /// The elites of all islands together, unless some island has no use for elites, or their
    /// weights in the run move.
    pub fn elites(&self, genes: usize) -> Option<usize> {
        let of_island = |(island, size): (&IslandConfiguration, usize)| match island.elites()? {
            &Value::Real(share) => Some(share_of(share, size)),
            count => Some(count.as_integer()? as usize),
        };
        self.sized_islands(genes, &BUILT_IN)
            .map(of_island)
            .sum::<Option<_>>()
            .filter(|_| !self.adapts_shares)
    }

    /// The elites of each island, if all have the same count, as opposed to a share.
    pub fn elite_count(&self) -> Option<usize> {
        let first @ &Value::Integer(count) = self.island_kinds[0].elites()? else { return None };
        self.island_kinds.iter().all(|own| own.elites() == Some(first)).then_some(count as usize)
    }

    /// Whether some island may improve its children by local search.
    pub fn has_local_search(&self) -> bool {
        self.island_kinds.iter().any(|island| island.operator("local_search").is_some())
    }

    /// Whether members travel between its islands.
    pub fn migrates(&self) -> bool {
        self.migration.is_some()
    }

    /// The generations from one migration to the next, if all islands count them alike and keep pace.
    pub fn interval(&self) -> Option<u64> {
        let interval = |own: &IslandConfiguration| Some(own.policy.as_ref()?.interval);
        let first @ Interval::Generations(generations) = interval(&self.island_kinds[0])? else {
            return None;
        };
        let leader = &self.island_kinds[0];
        let is_alike = |own: &IslandConfiguration| {
            let has_its_pace = own.optimizer == leader.optimizer
                && (own.population, own.share) == (leader.population, leader.share)
                && own.operator("local_search") == leader.operator("local_search");
            has_its_pace && interval(own) == Some(first)
        };
        let are_alike = !self.adapts_shares && self.island_kinds.iter().all(is_alike);
        (self.migrates() && are_alike).then_some(generations)
    }

    /// Whether its islands do not wait for each other.
    pub fn is_asynchronous(&self) -> bool {
        self.migration.as_ref().is_some_and(|migration| migration.mode == Mode::Asynchronous)
    }

    /// Each island, with its number of members. Those with no size of their own divide what is
    /// left of a given `population`, or else get their optimizer's size or their part of the default.
    pub(crate) fn sized_islands(
        &self,
        genes: usize,
        registry: &Registry,
    ) -> impl Iterator<Item = (&IslandConfiguration, usize)> {
        let islands = self.island_kinds.iter().cycle().take(self.islands);
        let (mut left, is_given) = self.population;
        let mut sharing = self.islands;
        for own in islands.clone().filter_map(|own| own.population).filter(|_| is_given) {
            (left, sharing) = (left.saturating_sub(own), sharing - 1);
        }
        let usual = |own: &IslandConfiguration| {
            Some(own.kind(registry)?.needs.size.filter(|_| !is_given)?(genes))
        };
        let own_sizes =
            Vec::from_iter(self.island_kinds.iter().map(|own| own.population.or(usual(own))));
        let mut parts =
            (0..sharing).map(move |index| left / sharing + usize::from(index < left % sharing));
        islands.zip(own_sizes.into_iter().cycle()).map(move |(island, own)| {
            let part = if own.is_none() || !is_given { parts.next() } else { None };
            (island, own.or(part).unwrap_or(0))
        })
    }
}
