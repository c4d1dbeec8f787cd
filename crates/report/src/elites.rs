//! Whether algorithms keep equally many elites, once all their islands are counted.

use archipel_core::operators::share_of;
use indexmap::{IndexMap, IndexSet};

use super::SettingFacts;

/// Totals within this factor count as equal, since each island rounds its share down.
const SLACK: f64 = 1.25;

/// A setting's elites and members, over all its islands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Elitism {
    elites: u64,
    members: u64,
}

impl Elitism {
    /// Nothing, if some island's replacement has no use for elites.
    fn of(setting: &SettingFacts) -> Option<Self> {
        let (members, islands) = (setting.population(), setting.islands());
        let overrides = setting.parameters.iter().filter_map(override_index).max();
        let overrides = overrides.map_or(1, |last| last + 1);
        let of_island = |island: u64| {
            let own = |name: &str| format!("island.{}.{name}", island % overrides);
            if setting.text(&own("replacement.kind")) == Some("plus") {
                return None;
            }
            let elites = setting.number(&own("elites")).or_else(|| setting.number("elites"))?;
            let size = members / islands + u64::from(island < members % islands);
            Some(if elites > 0.0 && elites < 1.0 {
                share_of(elites, size as usize) as u64
            } else {
                elites as u64
            })
        };
        Some(Self { elites: (0..islands).map(of_island).sum::<Option<u64>>()?, members })
    }

    /// Whether they agree as counts, or as shares of the population.
    fn matches(self, other: Self) -> bool {
        let near = |a: f64, b: f64| a.max(b) <= a.min(b) * SLACK;
        let (own, others) = (self.elites as f64, other.elites as f64);
        near(own, others) || near(own * other.members as f64, others * self.members as f64)
    }
}

/// Warns of the first setting whose elites another algorithm matches in none of its own.
pub(super) fn total_warning(algorithms: &IndexMap<&str, Vec<&SettingFacts>>) -> Option<String> {
    let distinct = |settings: &[&SettingFacts]| -> IndexSet<Elitism> {
        settings.iter().copied().filter_map(Elitism::of).collect()
    };
    let all: Vec<_> = algorithms.iter().map(|(name, own)| (name, distinct(own))).collect();
    let mut pairs = all.iter().flat_map(|first| all.iter().map(move |second| (first, second)));
    pairs.find_map(|((name, own), (other_name, others))| {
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
    let islands = settings.first()?.islands();
    if settings.iter().all(|setting| setting.islands() == islands) {
        return None;
    }
    settings.iter().filter(|setting| setting.islands() > 1).find_map(|setting| {
        let count = setting.number("elites").filter(|&elites| elites >= 1.0)?;
        Some(format!(
            "elites = {count} is a count for each island, so the {} islands of {} keep {} in all. \
             A share, such as 0.1, does not grow with the number of islands.",
            setting.islands(),
            setting.algorithm,
            count * setting.islands() as f64
        ))
    })
}

/// The 2 of `island.2.elites`.
fn override_index((name, value): &(String, String)) -> Option<u64> {
    let (index, _) = name.strip_prefix("island.")?.split_once('.')?;
    index.parse().ok().filter(|_| !value.is_empty())
}
