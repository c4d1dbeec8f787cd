//! What went wrong, whose fault it is, and where.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use archipel_core::Error;

/// A text that a user wrote: a study, a preset or a `--set`.
#[derive(Debug)]
pub struct Document {
    /// Its path, or what else it is known by.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// A part of a document.
#[derive(Debug, Clone)]
pub struct Place {
    /// The document.
    pub document: Arc<Document>,
    /// The bytes of the part.
    pub span: Range<usize>,
}

impl Place {
    /// Bad input, written here.
    pub(crate) fn refuse(&self, message: impl Display) -> Failure {
        Failure { place: Some(self.clone()), ..Failure::input(message) }
    }
}

/// When a failure came to light.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Before any work: the input cannot work.
    Input,
    /// During the work.
    Work,
    /// During the work, which was given up because no evaluation had succeeded.
    Fruitless,
}

/// Why a command could not do its job.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Bad input, or failed work.
    pub fault: Fault,
    /// The cause.
    pub message: String,
    /// What the user wrote that is to blame.
    pub place: Option<Place>,
}

impl Failure {
    /// Bad input.
    pub fn input(message: impl Display) -> Self {
        Self { fault: Fault::Input, message: message.to_string(), place: None }
    }

    /// Failed work.
    pub fn work(message: impl Display) -> Self {
        Self { fault: Fault::Work, ..Self::input(message) }
    }

    /// For `map_err`: failed work on a file, as in "cannot write x: disk full".
    pub fn file<Cause: Display>(verb: &'static str, path: &Path) -> impl Fn(Cause) -> Self {
        move |cause| Self::work(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The same failure, counted as bad input because no work has begun.
    #[must_use]
    pub fn before_work(self) -> Self {
        Self { fault: Fault::Input, ..self }
    }
}

/// Why a setting cannot work.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ConfigurationError {
    /// The dotted name of the key to blame.
    pub(crate) key: String,
    pub(crate) message: String,
}

impl ConfigurationError {
    pub(crate) fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }

    /// For `map_err`: blames the error's parameter, in the table with this prefix.
    pub(crate) fn within(prefix: &str) -> impl Fn(Error) -> Self {
        move |error| {
            let key = format!("{prefix}{}", error.parameter().unwrap_or_default());
            Self::new(key, error.to_string())
        }
    }
}
