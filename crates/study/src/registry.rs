//! The names that a study can use.

use archipel_core::kinds::{self, Entry, Kind};
use archipel_problems::external::EXTERNAL;

use crate::study::names;
use crate::study::schema::FAMILIES;

/// The problems and operators that studies can name. The default has the built-in ones.
#[derive(Clone)]
pub struct Registry {
    entries: Vec<Entry>,
    presets: &'static [Preset],
}

impl Default for Registry {
    fn default() -> Self {
        let built_in =
            kinds::operators().chain(archipel_problems::KINDS.iter().copied()).chain([EXTERNAL]);
        built_in.fold(Self { entries: Vec::new(), presets: &[] }, Self::with)
    }
}

impl Registry {
    /// Adds a kind. It takes the place of any of the same family and name, so a built-in of a
    /// later release never displaces yours.
    ///
    /// Panics if the kind names a parameter twice, or one that the engine adds, such as `rate`.
    #[must_use]
    pub fn with(mut self, kind: Kind) -> Self {
        let new = Entry::of(kind);
        let family = FAMILIES.iter().filter(|family| family.name == new.family());
        let mut taken =
            Vec::from_iter(family.flat_map(|family| names(family.common)).chain(["kind"]));
        for name in names(new.parameters) {
            assert!(
                !taken.contains(&name),
                "`{}` cannot have a parameter `{name}`: that is taken",
                new.name
            );
            taken.push(name);
        }
        self.entries.retain(|entry| (entry.family(), entry.name) != (new.family(), new.name));
        self.entries.push(new);
        self
    }

    /// Sets the presets that studies can name.
    #[doc(hidden)]
    #[must_use]
    pub fn with_presets(self, presets: &'static [Preset]) -> Self {
        Self { presets, ..self }
    }

    pub(crate) fn presets(&self) -> &'static [Preset] {
        self.presets
    }

    pub fn family(&self, family: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.family() == family)
    }

    pub fn find(&self, family: &str, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name && entry.family() == family)
    }
}

/// A named algorithm: the keys of an algorithm's table, with more for a problem under `[for.KIND]`.
#[derive(Debug, Clone, Copy)]
pub struct Preset {
    /// What a study writes after `preset =`.
    pub name: &'static str,
    /// Its TOML, whose first line is a comment that describes it.
    pub text: &'static str,
}
