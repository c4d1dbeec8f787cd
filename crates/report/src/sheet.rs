//! A CSV file read one row at a time, by column name, with errors that say where.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::str::FromStr;

use csv::{Position, Reader, StringRecord};
use indexmap::IndexMap;

use super::ReportError;

/// An open CSV file and its current row.
pub(super) struct Sheet {
    file: PathBuf,
    reader: Reader<File>,
    columns: IndexMap<String, usize>,
    row: StringRecord,
}

impl Sheet {
    /// Opens the file and reads its header.
    pub fn open(file: PathBuf) -> Result<Self, ReportError> {
        let mut reader = Reader::from_path(&file).map_err(|error| explain(file.clone(), error))?;
        let header = reader.headers().map_err(|error| explain(file.clone(), error))?;
        let columns = header.iter().map(str::to_owned).zip(0..).collect();
        Ok(Self { file, reader, columns, row: StringRecord::new() })
    }

    /// The same for a file that a comparison can do without.
    pub fn open_if_present(file: PathBuf) -> Result<Option<Self>, ReportError> {
        match Self::open(file) {
            Err(ReportError::Unreadable { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }

    /// Moves to the next row, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool, ReportError> {
        self.reader.read_record(&mut self.row).map_err(|error| explain(self.file.clone(), error))
    }

    /// The row's cells, each with its column's name.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        self.columns.iter().map(|(name, &index)| (name.as_str(), &self.row[index]))
    }

    /// The row's cell in a column that must exist.
    pub fn text(&self, column: &str) -> Result<&str, ReportError> {
        let index = self.columns.get(column).ok_or_else(|| ReportError::Malformed {
            file: self.file.clone(),
            line: 1,
            cause: format!("there is no column `{column}`"),
        })?;
        Ok(&self.row[*index])
    }

    /// The cell as a whole number.
    pub fn count(&self, column: &str) -> Result<u64, ReportError> {
        self.parse(column, "a whole number", |_| true)
    }

    /// The cell as a number, which may be infinite but not NaN.
    pub fn number(&self, column: &str) -> Result<f64, ReportError> {
        self.parse(column, "a number", |number: &f64| !number.is_nan())
    }

    /// The cell as `true` or `false`.
    pub fn flag(&self, column: &str) -> Result<bool, ReportError> {
        self.parse(column, "true or false", |_| true)
    }

    /// The cell as `read` takes it, or nothing if it is empty.
    pub fn optional<T>(
        &self,
        column: &str,
        read: fn(&Self, &str) -> Result<T, ReportError>,
    ) -> Result<Option<T>, ReportError> {
        (!self.text(column)?.is_empty()).then(|| read(self, column)).transpose()
    }

    /// An error that points at the current row.
    pub fn malformed(&self, cause: String) -> ReportError {
        let line = self.row.position().map_or(1, Position::line);
        ReportError::Malformed { file: self.file.clone(), line, cause }
    }

    fn parse<T: FromStr>(
        &self,
        column: &str,
        expected: &str,
        is_valid: fn(&T) -> bool,
    ) -> Result<T, ReportError> {
        let text = self.text(column)?;
        let value = text.parse().ok().filter(is_valid);
        value.ok_or_else(|| self.malformed(format!("`{column}` is {text:?}, not {expected}")))
    }
}

fn explain(file: PathBuf, error: csv::Error) -> ReportError {
    let line = error.position().map_or(1, Position::line);
    let cause = match error.kind() {
        csv::ErrorKind::Io(cause) => {
            let cause = io::Error::new(cause.kind(), cause.to_string());
            return ReportError::Unreadable { file, cause };
        }
        csv::ErrorKind::UnequalLengths { expected_len, len, .. } => {
            format!("the header has {expected_len} cells, but this row has {len}")
        }
        csv::ErrorKind::Utf8 { .. } => "the text is not UTF-8".to_owned(),
        _ => error.to_string(),
    };
    ReportError::Malformed { file, line, cause }
}
