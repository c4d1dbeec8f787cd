//! Everything that a study can name, for `archipel list`.

use archipel_core::kinds::{Domain, Fallback, Parameter, Specification};

use crate::registry::Registry;
use crate::schema;

/// Problems, one family of operators, presets, or a study's tables.
pub struct Section {
    /// Where a study names its items.
    pub title: String,
    /// The items.
    pub items: Vec<Item>,
}

/// A kind, a preset or a table.
pub struct Item {
    /// Its name.
    pub name: String,
    /// One line on it.
    pub help: &'static str,
    /// Each of its keys: the name, the default, and a few words.
    pub keys: Vec<[String; 3]>,
}

fn item(name: &str, help: &'static str, parameters: &[Parameter]) -> Item {
    let key = |parameter: &Specification| {
        let default = match parameter.fallback {
            Fallback::Required => "(required)".to_owned(),
            Fallback::ByGenome(_) => "(by genome)".to_owned(),
            Fallback::ByInstance(description, _) => format!("({description})"),
            _ => parameter
                .default(None)
                .map(|default| format!("= {}", default.quoted()))
                .unwrap_or_default(),
        };
        let help = match parameter.domain {
            Domain::Choice(words) if words.len() > 1 => {
                format!("{}: {}", words.join(", "), parameter.help)
            }
            _ => parameter.help.to_owned(),
        };
        [parameter.name.to_owned(), default, help]
    };
    Item {
        name: name.to_owned(),
        help,
        keys: parameters.iter().map(Specification::of).map(key).collect(),
    }
}

/// The problems, the operators, the presets and the other keys.
pub fn sections(registry: &Registry) -> Vec<Section> {
    let family = |name: &str, title: &str, common: &[Parameter], optional: bool| {
        let kinds =
            registry.choices(name).map(|entry| item(&entry.name, entry.help, entry.parameters));
        let shared = (!common.is_empty()).then(|| item("(any)", "", common));
        Section {
            title: title.to_owned(),
            items: kinds.chain(optional.then(|| item("none", "off", &[]))).chain(shared).collect(),
        }
    };
    let mut sections = vec![family("problem", "problem.kind", &[], false)];
    sections
        .extend(schema::families().map(|own| family(own.name, own.key, own.common, own.optional)));

    let headline =
        |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
    let presets =
        registry.presets.iter().map(|preset| item(preset.name, headline(preset.text), &[]));
    sections.push(Section { title: "preset".into(), items: presets.collect() });

    let whole = [schema::SHARES, schema::INITIAL];
    let plain = [schema::WHOLE, &whole, schema::PLAIN, &[schema::PROPAGATE]].concat();
    let tables = vec![
        item("(top)", "", schema::TOP),
        item(
            "algorithm",
            "also encoding, preset, zip, exclude, island and the operators above",
            &plain,
        ),
        item("restart", "", schema::RESTART),
        item(
            "migration",
            "also topology, send and replace",
            &[schema::POLICY, schema::MIGRATION].concat(),
        ),
        item(
            "island",
            "a table for some islands; also the optimizer's keys, and those of `migration` from `interval` to `fraction`, `send` and `replace`",
            schema::ISLAND,
        ),
        item("stop", "the first rule met ends a run", schema::STOP),
        item("log", "", schema::LOG),
        item("search", "which settings get how many runs", schema::SEARCH),
        item(
            "problem.instance",
            "a table for each part of a suite, whose keys override those of [problem]",
            schema::INSTANCE_TABLE,
        ),
        item(
            "confirm",
            "reruns the best settings on fresh seeds, or other instances",
            &[schema::REPLICATES],
        ),
    ];
    sections.push(Section { title: "other keys".into(), items: tables });
    sections
}
