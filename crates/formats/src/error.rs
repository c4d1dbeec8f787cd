//! Why a text was refused.

/// Why a text was refused, and where.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FormatError {
    /// The line at fault, from 1.
    pub line: usize,
    /// What is wrong with it, for people.
    pub cause: String,
}

impl FormatError {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    pub(super) fn unknown_form(line: usize, what: &str) -> Self {
        let cause = "in a form that Archipel reads; docs/formats.md shows the forms";
        Self::new(line, format!("this is no {what} {cause}"))
    }
}

/// A piece of the input for a message, cut short if it is long.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(30) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
