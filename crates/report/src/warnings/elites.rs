//! Whether algorithms keep equally many elites, once all their islands are counted.

use indexmap::{IndexMap, IndexSet};

use super::facts::{ByAlgorithm, SettingFacts};

/// Totals within this factor count as equal, since each island rounds its share down.
const SLACK: f64 = 1.25;

/// A setting's elites and members, over all its islands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Elitism {
    elites: usize,
    members: usize,
}

impl Elitism {
    /// Nothing, if some island has no use for elites.
    fn of(setting: &SettingFacts) -> Option<Self> {
        Some(Self {
            elites: setting.configuration.elites(setting.genes)?,
            members: setting.population(),
        })
    }

    /// Whether they agree as counts, or as shares of the population.
    fn matches(self, other: Self) -> bool {
        let near = |a: f64, b: f64| a.max(b) <= a.min(b) * SLACK;
        let (own, others) = (self.elites as f64, other.elites as f64);
        near(own, others) || near(own * other.members as f64, others * self.members as f64)
    }
}

/// Warns of the first setting whose elites another algorithm matches in none of its own.
pub(super) fn total_warning(algorithms: &ByAlgorithm) -> Option<String> {
    // Algorithms with the same totals stand for each other, which leaves few pairs to try.
    let mut all: IndexMap<Vec<Elitism>, &str> = IndexMap::new();
    for (name, settings) in algorithms {
        let distinct: IndexSet<Elitism> =
            settings.iter().copied().filter_map(Elitism::of).collect();
        all.entry(distinct.into_iter().collect()).or_insert(name);
    }
    let mut pairs = all.iter().flat_map(|first| all.iter().map(move |second| (first, second)));
    pairs.find_map(|((own, name), (others, other_name))| {
        let odd = own.iter().find(|&&own| !others.iter().any(|other| other.matches(own)))?;
        let nearest = others.iter().min_by_key(|other| other.elites.abs_diff(odd.elites))?;
        Some(format!(
            "The total elites are unequal: {name} keeps {} of {} members, and {other_name} {} of \
             {}. A difference between them may come from that alone.",
            odd.elites, odd.members, nearest.elites, nearest.members
        ))
    })
}

/// Warns of elites given as a count, in a study whose settings differ in their islands.
pub(super) fn count_warning(settings: &[SettingFacts]) -> Option<String> {
    let first = settings.first()?.configuration.islands();
    if settings.iter().all(|setting| setting.configuration.islands() == first) {
        return None;
    }
    settings.iter().find_map(|setting| {
        let islands = setting.configuration.islands();
        let count = setting.configuration.elite_count().filter(|&count| count > 0 && islands > 1)?;
        Some(format!(
            "elites = {count} is a count for each island, so the {islands} islands of {} keep {} in \
             all. A share, such as 0.1, does not grow with the number of islands.",
            setting.algorithm,
            count * islands
        ))
    })
}
