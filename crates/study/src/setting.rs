//! An algorithm and its settings, as a manifest stores them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::configuration::{Configuration, Parameters};
use crate::failure::ConfigurationError;

/// A study's `[algorithm.NAME]`: a named grid of settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Algorithm {
    /// What the `algorithm` column shows.
    pub name: String,
    /// The dotted names that its labels show.
    pub axes: Vec<String>,
    /// Its settings, in the order of the grid.
    pub settings: Vec<Setting>,
}

impl Algorithm {
    /// The name in the ids of a setting's runs on a class of instance. Settings that differ only on
    /// other instances make the same runs there, so it then ends with the setting's id.
    pub fn owner(&self, setting: &Setting, class: usize) -> Cow<'_, str> {
        if setting.basis(class) == setting.id {
            return Cow::Borrowed(&self.name);
        }
        Cow::Owned(format!("{} {}", self.name, setting.id))
    }
}

/// One point of an algorithm's grid. The default is another program's, of which nothing is known.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredSetting")]
pub struct Setting {
    /// A hash of the parameters that differ from their defaults.
    pub id: String,
    /// The values of its axes, for people.
    pub label: String,
    /// The parameters that it has on every instance, for columns and messages.
    pub parameters: Parameters,
    /// In a suite whose classes of instance get different parameters, those of each class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variants: Vec<Parameters>,
    /// For each class, the id without `initial`. There are none if each would be the id itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bases: Vec<String>,
    /// One for each variant, or the only one. A setting of an earlier release may have none.
    #[serde(skip)]
    configurations: Vec<Configuration>,
}

#[derive(Deserialize)]
struct StoredSetting {
    id: String,
    label: String,
    parameters: Parameters,
    #[serde(default)]
    variants: Vec<Parameters>,
    #[serde(default)]
    bases: Vec<String>,
}

impl From<StoredSetting> for Setting {
    fn from(stored: StoredSetting) -> Self {
        let StoredSetting { id, label, parameters, variants, bases } = stored;
        let all = if variants.is_empty() { std::slice::from_ref(&parameters) } else { &variants };
        // Parameters that this release refuses must not keep their results from being read.
        let configurations = all.iter().map(Configuration::parse).collect::<Result<_, _>>();
        let configurations = configurations.unwrap_or_default();
        Self { id, label, parameters, variants, bases, configurations }
    }
}

impl Setting {
    /// A setting with these parameters for each class of instance, of which there is at least one.
    pub(crate) fn new(
        id: String,
        label: String,
        mut variants: Vec<Parameters>,
    ) -> Result<Self, ConfigurationError> {
        if variants[1..].iter().all(|variant| *variant == variants[0]) {
            let parameters = variants.swap_remove(0);
            let configurations = vec![Configuration::parse(&parameters)?];
            let (variants, bases) = Default::default();
            return Ok(Self { id, label, parameters, variants, bases, configurations });
        }
        let mut parameters = variants[0].clone();
        parameters.retain(|name, value| variants.iter().all(|own| own.get(name) == Some(value)));
        let configurations = variants.iter().map(Configuration::parse).collect::<Result<_, _>>()?;
        Ok(Self { id, label, parameters, variants, bases: Vec::new(), configurations })
    }

    /// Its algorithm's name and then any label, for people.
    pub fn title(&self, algorithm: &str) -> String {
        format!("{algorithm} {}", self.label).trim_end().to_owned()
    }

    /// What its runs on a class of instance are stored under, whatever other instances there are.
    pub fn basis(&self, class: usize) -> &str {
        self.bases.get(class).unwrap_or(&self.id)
    }

    /// The path of its file of starting members.
    pub fn initial(&self) -> Option<&str> {
        self.parameters.get("initial")?.as_text()
    }

    /// Its parameters as types: one configuration, or in a mixed suite one for each class.
    pub fn configurations(&self) -> &[Configuration] {
        &self.configurations
    }

    /// The most islands that it has on any instance.
    pub fn islands(&self) -> u64 {
        self.configurations.iter().map(|own| own.islands() as u64).max().unwrap_or(1)
    }

    /// Whether its islands do not wait for each other, so that its results do not repeat.
    pub fn is_asynchronous(&self) -> bool {
        self.configurations.iter().any(Configuration::is_asynchronous)
    }

    /// Its parameters and configuration for a class of instance. A damaged manifest may lack them.
    pub(crate) fn for_class(&self, class: usize) -> Option<(&Parameters, &Configuration)> {
        if self.variants.is_empty() {
            return Some((&self.parameters, self.configurations.first()?));
        }
        self.variants.get(class).zip(self.configurations.get(class))
    }
}
