//! The checked values that a constructor receives.

use std::path::{Path, PathBuf};

use super::{Fallback, Parameter, Specification, Value};
use crate::Error;
use crate::genome::Shape;

/// A file that `instances` names.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The file's stem, which names its instances.
    pub name: String,
    /// Its path, for messages.
    pub path: String,
    /// Its content, with Unix line ends.
    pub text: String,
}

impl Source {
    /// A file's name, path and content.
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), path: path.into(), text: text.into() }
    }
}

/// A value for each of a kind's parameters, already checked.
///
/// Asking for a parameter that the kind does not declare, or as another type, panics.
#[derive(Debug, Clone, Default)]
pub struct Arguments {
    values: Vec<(&'static str, Value)>,
    sources: Vec<Source>,
    folder: PathBuf,
}

impl Arguments {
    /// Checks what `given` has for each parameter, and fills in the defaults.
    #[doc(hidden)]
    pub fn bind<'a>(
        parameters: &[Parameter],
        shape: Option<&Shape>,
        given: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<Self, Error> {
        let mut arguments = Self::default();
        for parameter in parameters.iter().map(Specification::of) {
            let name = parameter.name;
            let blame = |cause: String| Error::new(format!("`{name}` {cause}")).at(name);
            let value = match (given(name), parameter.fallback, shape) {
                (Some(value), ..) => Some(parameter.check(value).map_err(blame)?),
                (None, Fallback::Required, _) => {
                    return Err(blame(format!("is missing: {}", parameter.help)));
                }
                (None, Fallback::ByInstance(_, compute), Some(shape)) => {
                    Some(Value::Real(compute(&arguments, shape)))
                }
                (None, ..) => parameter.default(shape),
            };
            arguments.values.extend(value.map(|value| (name, value)));
        }
        Ok(arguments)
    }

    /// Adds the study's folder, and the files that `instances` names.
    #[doc(hidden)]
    #[must_use]
    pub fn with_files(self, folder: PathBuf, sources: Vec<Source>) -> Self {
        Self { sources, folder, ..self }
    }

    /// The study's folder.
    #[doc(hidden)]
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every parameter that has a value.
    #[doc(hidden)]
    pub fn values(&self) -> &[(&'static str, Value)] {
        &self.values
    }

    /// The value of a parameter that may be absent.
    #[doc(hidden)]
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    fn typed<'a, T>(&'a self, name: &str, read: impl Fn(&'a Value) -> Option<T>) -> T {
        let value = self.get(name).and_then(read);
        value.unwrap_or_else(|| panic!("the kind declares no parameter `{name}` of this type"))
    }

    /// The value of a [`Parameter::integer`].
    pub fn integer(&self, name: &str) -> i64 {
        self.typed(name, Value::as_integer)
    }

    /// The value of a [`Parameter::integer`] that cannot be negative.
    pub fn count(&self, name: &str) -> usize {
        self.typed(name, |value| value.as_integer()?.try_into().ok())
    }

    /// The value of a [`Parameter::real`].
    pub fn real(&self, name: &str) -> f64 {
        self.typed(name, Value::as_real)
    }

    /// The value of a [`Parameter::choice`] or a [`Parameter::text`].
    pub fn word(&self, name: &str) -> &str {
        self.typed(name, Value::as_text)
    }

    /// The value of a [`Parameter::flag`].
    pub fn flag(&self, name: &str) -> bool {
        self.typed(name, |value| {
            matches!(value, Value::Flag(_)).then(|| *value == Value::Flag(true))
        })
    }

    /// The value of a [`Parameter::numbers`].
    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.typed(name, |value| value.items().iter().map(Value::as_real).collect())
    }

    /// The files that [`Parameter::INSTANCES`] names.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }
}
