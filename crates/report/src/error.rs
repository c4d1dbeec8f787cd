//! Why a results folder cannot be compared.

use std::io;
use std::path::PathBuf;

/// Why a results folder cannot be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// A file is missing, or the system refused to read it.
    #[error("cannot read {}: {cause}", file.display())]
    Unreadable {
        /// The file.
        file: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file holds something that no run would have written.
    #[error("{}, line {line}: {cause}", file.display())]
    Malformed {
        /// The file.
        file: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The baseline is none of the study's algorithms.
    #[error("no algorithm is named `{wanted}`; the study has `{}`", names.join("`, `"))]
    UnknownBaseline {
        /// The name asked for.
        wanted: String,
        /// The study's algorithms.
        names: Vec<String>,
    },
}
