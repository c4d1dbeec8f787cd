//! A setting's parameters as types. This is the one place that reads them by their dotted names.

use archipel_core::kinds::{Arguments, Parameter, Value};
use archipel_core::operators::share_of;
use archipel_islands::{Emigrants, Migration, Mode, Replace, Topology, split};
use archipel_optimizers::ga::Cutoff;
use indexmap::IndexMap;

use crate::failure::ConfigurationError;
use crate::schema;

/// One value for each parameter that matters, by its dotted name.
pub type Parameters = IndexMap<String, Value>;

/// What a setting asks for, whatever the instance.
#[derive(Debug, Clone, PartialEq)]
pub struct Configuration {
    pub(crate) encoding: Option<String>,
    pub(crate) propagate: bool,
    /// The members of all islands, unless some island has a size of its own.
    population: usize,
    /// Whether each island of CMA-ES has its usual size, and not its share of the population.
    has_own_sizes: bool,
    islands: usize,
    /// The path of its file of starting members.
    pub(crate) initial: Option<String>,
    /// The islands take these in turn. There is one, unless the study has `island` tables.
    pub(crate) island_kinds: Vec<IslandConfiguration>,
    migration: Option<Migration>,
}

/// What one island does in a generation. Its optimizer decides which of the rest matter.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IslandConfiguration {
    pub optimizer: KindChoice,
    pub selection: Option<KindChoice>,
    pub crossover: Option<KindChoice>,
    pub mutation: Option<KindChoice>,
    pub adaptation: Option<KindChoice>,
    pub replacement: Option<KindChoice>,
    pub local_search: Option<KindChoice>,
    pub scatter: Option<KindChoice>,
    pub elites: Elites,
    pub unique: bool,
    pub cutoff: Cutoff,
    pub restart_after: Option<u64>,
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

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Elites {
    /// Its dotted name.
    pub key: String,
    amount: Amount,
    /// False where the setting leaves the key out, as it cannot matter.
    matters: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Amount {
    Count(usize),
    Share(f64),
}

impl IslandConfiguration {
    pub fn is_genetic(&self) -> bool {
        self.optimizer.name == schema::GA
    }
}

impl Elites {
    pub fn among(&self, members: usize) -> usize {
        match self.amount {
            Amount::Count(count) => count,
            Amount::Share(share) => share_of(share, members),
        }
    }
}

impl Configuration {
    /// Parses a setting's parameters. A missing one takes its default, and a wrong one is refused.
    pub fn parse(parameters: &Parameters) -> Result<Self, ConfigurationError> {
        let parser = Parser { parameters };
        let whole = parser.bind("", schema::WHOLE)?;
        let islands = whole.count("islands");
        let overrides = parser.bind("island.", &[schema::OVERRIDES])?.count("overrides");
        Ok(Self {
            encoding: parameters.get("encoding").map(Value::to_string),
            propagate: parser.bind("", &[schema::PROPAGATE])?.flag("propagate"),
            population: whole.count("population"),
            has_own_sizes: !parameters.contains_key("population"),
            islands,
            initial: parameters.get("initial").map(Value::to_string),
            island_kinds: (0..overrides)
                .map(|turn| parser.island(turn))
                .collect::<Result<_, _>>()?,
            migration: if islands > 1 { parser.migration()? } else { None },
        })
    }

    /// How many islands it has.
    pub fn islands(&self) -> usize {
        self.islands
    }

    /// The members of all islands together, on a genome with this many genes.
    pub fn population(&self, genes: usize) -> usize {
        self.sized_islands(genes).map(|(_, size)| size).sum()
    }

    /// The elites of all islands together, unless some island has no use for elites.
    pub fn elites(&self, genes: usize) -> Option<usize> {
        let of_island = |(island, size): (&IslandConfiguration, usize)| {
            let replacement = island.replacement.as_ref().map_or("", |own| &own.name);
            let has_elites = island.is_genetic() && !schema::keeps_the_best(replacement);
            (has_elites && island.elites.matters).then(|| island.elites.among(size))
        };
        self.sized_islands(genes).map(of_island).sum()
    }

    /// The elites of each island, if all have the same count, as opposed to a share.
    pub fn elite_count(&self) -> Option<usize> {
        let Amount::Count(count) = self.island_kinds[0].elites.amount else { return None };
        let is_same = |island: &IslandConfiguration| {
            island.is_genetic()
                && island.elites.matters
                && island.elites.amount == Amount::Count(count)
        };
        self.island_kinds.iter().all(is_same).then_some(count)
    }

    /// Whether some island improves its children by local search.
    pub fn has_local_search(&self) -> bool {
        self.island_kinds.iter().any(|island| island.is_genetic() && island.local_search.is_some())
    }

    /// Whether some island adapts its mutation's rate.
    pub fn has_adaptation(&self) -> bool {
        self.island_kinds.iter().any(|island| island.is_genetic() && island.adaptation.is_some())
    }

    /// How members travel, if any do.
    pub fn migration(&self) -> Option<&Migration> {
        self.migration.as_ref()
    }

    /// Whether its islands do not wait for each other.
    pub fn is_asynchronous(&self) -> bool {
        self.migration().is_some_and(|migration| migration.mode == Mode::Asynchronous)
    }

    /// Each island, with its number of members.
    pub(crate) fn sized_islands(
        &self,
        genes: usize,
    ) -> impl Iterator<Item = (&IslandConfiguration, usize)> {
        let shares = split(self.population as u64, &vec![1; self.islands]);
        self.island_kinds.iter().cycle().zip(shares).map(move |(island, share)| {
            if self.has_own_sizes && island.optimizer.name == schema::CMAES {
                // Hansen's default, from "The CMA Evolution Strategy: A Tutorial".
                return (island, 4 + (3.0 * libm::log(genes as f64)) as usize);
            }
            (island, share as usize)
        })
    }
}

struct Parser<'a> {
    parameters: &'a Parameters,
}

impl Parser<'_> {
    fn bind(&self, prefix: &str, wanted: &[Parameter]) -> Result<Arguments, ConfigurationError> {
        let given = |name: &str| self.parameters.get(&format!("{prefix}{name}"));
        Arguments::bind(wanted, None, given).map_err(ConfigurationError::within(prefix))
    }

    /// The prefix of the keys that an island follows: its own if it has `key`, or else none.
    fn owner(&self, turn: usize, key: &str) -> String {
        let own = format!("island.{turn}.");
        if self.parameters.contains_key(&format!("{own}{key}")) { own } else { String::new() }
    }

    fn island(&self, turn: usize) -> Result<IslandConfiguration, ConfigurationError> {
        let cutoff = self.bind(&self.owner(turn, "cutoff"), &[schema::CUTOFF])?;
        let restart =
            self.bind(&format!("{}restart.", self.owner(turn, "restart.after")), schema::RESTART)?;
        let restart_after = restart.get("after").and_then(Value::as_integer);
        let optimizer = self.kind(turn, "optimizer").unwrap_or_else(|| KindChoice {
            family: "optimizer",
            prefix: "optimizer.".into(),
            name: schema::GA.into(),
            values: Vec::new(),
        });
        Ok(IslandConfiguration {
            optimizer,
            selection: self.kind(turn, "selection"),
            crossover: self.kind(turn, "crossover"),
            mutation: self.kind(turn, "mutation"),
            adaptation: self.kind(turn, "adaptation"),
            replacement: self.kind(turn, "replacement"),
            local_search: self.kind(turn, "local_search"),
            scatter: self.kind(turn, "scatter"),
            elites: self.elites(turn)?,
            unique: self.bind(&self.owner(turn, "unique"), &[schema::UNIQUE])?.flag("unique"),
            cutoff: match cutoff.get("cutoff") {
                Some(&Value::Real(fitness)) => Cutoff::Fitness(fitness),
                _ => choose(&cutoff, "cutoff", [("worst", Cutoff::Worst), ("none", Cutoff::None)])?,
            },
            restart_after: restart_after.map(|after| after as u64),
        })
    }

    /// The kind that an island has of a family, unless that is left out or `none`.
    fn kind(&self, turn: usize, family: &'static str) -> Option<KindChoice> {
        let prefix = format!("{}{family}.", self.owner(turn, &format!("{family}.kind")));
        let name = self.parameters.get(&format!("{prefix}kind"))?.to_string();
        let values = self.parameters.iter().filter_map(|(key, value)| {
            let key = key.strip_prefix(&prefix).filter(|&key| key != "kind")?;
            Some((key.to_owned(), value.clone()))
        });
        (name != "none").then(|| KindChoice {
            family,
            name,
            values: values.collect(),
            prefix: prefix.clone(),
        })
    }

    fn elites(&self, turn: usize) -> Result<Elites, ConfigurationError> {
        let owner = self.owner(turn, "elites");
        let arguments = self.bind(&owner, &[schema::ELITES])?;
        let amount = match arguments.get("elites") {
            Some(&Value::Real(share)) => Amount::Share(share),
            _ => Amount::Count(arguments.count("elites")),
        };
        let key = format!("{owner}elites");
        Ok(Elites { matters: self.parameters.contains_key(&key), key, amount })
    }

    fn migration(&self) -> Result<Option<Migration>, ConfigurationError> {
        let arguments = self.bind("migration.", schema::MIGRATION)?;
        let topology = match arguments.get("edges").and_then(schema::edges) {
            Some(edges) => Some(Topology::Edges(edges)),
            None => Topology::named(arguments.word("topology")),
        };
        let count = arguments.count("count");
        let Some(topology) = topology.filter(|_| count > 0) else { return Ok(None) };
        let senders = [("best", Emigrants::Best), ("random", Emigrants::Random)];
        let replacements = [
            ("worst", Replace::Worst),
            ("random", Replace::Random),
            ("if_better", Replace::IfBetter),
        ];
        let modes = [("sync", Mode::Synchronous), ("async", Mode::Asynchronous)];
        Ok(Some(Migration {
            topology,
            interval: arguments.integer("interval") as u64,
            count,
            send: choose(&arguments, "send", senders)?,
            replace: choose(&arguments, "replace", replacements)?,
            mode: choose(&arguments, "mode", modes)?,
        }))
    }
}

/// The meaning of a parameter's word. A word with no meaning is an error, never a default.
pub(crate) fn choose<Meaning>(
    arguments: &Arguments,
    key: &str,
    meanings: impl IntoIterator<Item = (&'static str, Meaning)>,
) -> Result<Meaning, ConfigurationError> {
    let word = arguments.word(key);
    let found = meanings.into_iter().find(|(own, _)| *own == word);
    let unknown = || ConfigurationError::new(key, format!("`{key}` cannot be {word:?}"));
    found.map(|(_, meaning)| meaning).ok_or_else(unknown)
}
