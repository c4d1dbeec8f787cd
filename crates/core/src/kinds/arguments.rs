//! The checked values that a constructor receives.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Fallback, Parameter, Part, Specification, Value};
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
#[derive(Clone, Default)]
pub struct Arguments {
    values: Vec<(&'static str, Value)>,
    sources: Vec<Source>,
    folder: PathBuf,
    parts: Vec<Part>,
    bound: Option<Arc<dyn Any + Send + Sync>>,
}

// Arguments are never changed in place, so a panic cannot leave them half done.
impl UnwindSafe for Arguments {}
impl RefUnwindSafe for Arguments {}

impl fmt::Debug for Arguments {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(&self.values).finish()
    }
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
                (Some(value), ..) => Some(parameter.domain.check(value).map_err(blame)?),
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

    /// Adds what the registry holds for a kind that was made at run time.
    #[doc(hidden)]
    #[must_use]
    pub fn with_bound(self, bound: Option<Arc<dyn Any + Send + Sync>>) -> Self {
        Self { bound, ..self }
    }

    /// What the registry holds for this kind, such as a Python function.
    #[doc(hidden)]
    pub fn bound<Bound: Any>(&self) -> &Bound {
        let bound = self.bound.as_deref().and_then(|bound| bound.downcast_ref());
        bound.expect("the kind was registered with a value of this type")
    }

    /// Adds the plain keys and the operators that an optimizer takes.
    #[doc(hidden)]
    #[must_use]
    pub fn with_parts(mut self, keys: Self, parts: Vec<Part>) -> Self {
        self.values.extend(keys.values);
        Self { parts, ..self }
    }

    /// The study's choice in a family that the optimizer takes, unless that is `none`.
    #[doc(hidden)]
    pub fn part(&self, family: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.family == family)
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
