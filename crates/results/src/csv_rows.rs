//! One of the folder's CSV files, read by column name, as it is or as a spreadsheet has saved it.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use archipel_study::identity::RunId;
use archipel_study::{Failure, Phase};
use csv::{ByteRecord, Reader, ReaderBuilder, Trim};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows may stand above the header.
const MOST_TITLES: usize = 20;

/// An open CSV file and its current row.
pub(crate) struct CsvRows {
    path: PathBuf,
    reader: Reader<File>,
    separator: u8,
    columns: HashMap<String, usize>,
    width: usize,
    row: ByteRecord,
}

impl CsvRows {
    /// Opens a file at its header: the first row in which a separator sets `key` apart.
    pub fn open(folder: &Path, name: &str, key: &str) -> Result<Self, Failure> {
        let path = folder.join(name);
        for separator in SEPARATORS {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
            let reader = builder.from_path(&path).map_err(|error| unreadable(&path, &error))?;
            let (columns, width, row) = Default::default();
            let mut rows = Self { path: path.clone(), reader, separator, columns, width, row };
            if rows.find_header(key)? {
                return Ok(rows);
            }
        }
        let path = path.display();
        Err(Failure::input(format!(
            "{path} has no column `{key}`; save it as CSV in UTF-8, with its header"
        )))
    }

    /// The same for a file that the reader can do without.
    pub fn open_if_present(folder: &Path, name: &str, key: &str) -> Result<Option<Self>, Failure> {
        folder.join(name).exists().then(|| Self::open(folder, name, key)).transpose()
    }

    fn find_header(&mut self, key: &str) -> Result<bool, Failure> {
        for _ in 0..=MOST_TITLES {
            self.read_row()?;
            let names = self.row.iter().map(|name| String::from_utf8_lossy(name).to_lowercase());
            let names: Vec<String> = names.collect();
            if names.iter().any(|name| name == key) {
                self.width =
                    names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
                // Of two columns with one name, ours is the first.
                self.columns = names
                    .into_iter()
                    .enumerate()
                    .map(|(place, name)| (name, place))
                    .rev()
                    .collect();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the next row that is not empty, and says whether there was one.
    pub fn read_row(&mut self) -> Result<bool, Failure> {
        loop {
            let read = self.reader.read_byte_record(&mut self.row);
            let found = read.map_err(|error| unreadable(&self.path, &error))?;
            if !found || self.row.iter().any(|cell| !cell.is_empty()) {
                return Ok(found);
            }
        }
    }

    /// Moves to the next row, which must fit the header, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool, Failure> {
        let found = self.read_row()?;
        if found {
            self.check_width()?;
        }
        Ok(found)
    }

    /// Fails unless the row has a cell for each column, and no more.
    pub fn check_width(&self) -> Result<(), Failure> {
        let (width, cells) = (self.width, self.row.len());
        if cells < width || self.row.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(
                self.refuse(&format!("the header has {width} cells, but this row has {cells}"))
            );
        }
        Ok(())
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns.contains_key(column)
    }

    /// The row's cell in a column that must exist.
    pub fn text(&self, column: &str) -> Result<&str, Failure> {
        let Some(&place) = self.columns.get(column) else {
            return Err(Failure::input(format!(
                "{} has no column `{column}`",
                self.path.display()
            )));
        };
        str::from_utf8(&self.row[place])
            .map_err(|_| self.refuse(&format!("`{column}` is not UTF-8; save the file as UTF-8")))
    }

    /// The cell as a whole number, which a spreadsheet may write as `4.0` or `1E+05`.
    pub fn count(&self, column: &str) -> Result<u64, Failure> {
        self.parse(column, "a whole number", |text| {
            // `1.000` may be one or a thousand.
            let is_grouped = text.rsplit_once(['.', ',']).is_some_and(|(_, end)| end.len() == 3);
            let real =
                self.real(text).filter(|real| real.fract() == 0.0 && *real >= 0.0 && !is_grouped);
            text.parse().ok().or(real.map(|real| real as u64))
        })
    }

    /// The cell as a number, or nothing if it is empty.
    pub fn number(&self, column: &str) -> Result<Option<f64>, Failure> {
        if self.text(column)?.is_empty() {
            return Ok(None);
        }
        self.parse(column, "a number", |text| self.real(text)).map(Some)
    }

    /// The cell as true or false.
    pub fn flag(&self, column: &str) -> Result<bool, Failure> {
        self.parse(column, "true or false", |text| match text.to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        })
    }

    pub fn run_id(&self) -> Result<RunId, Failure> {
        self.parse("run_id", "a run's id", |text| text.parse().ok())
    }

    pub fn phase(&self) -> Result<Phase, Failure> {
        self.parse("phase", "search or confirm", Phase::named)
    }

    /// The cell as `read` takes it. `expected` says what it should have been.
    pub fn parse<T>(
        &self,
        column: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let text = self.text(column)?;
        read(text).ok_or_else(|| self.refuse(&format!("`{column}` is {text:?}, not {expected}")))
    }

    /// Spreadsheets separate cells with semicolons where the comma is the decimal mark.
    fn real(&self, text: &str) -> Option<f64> {
        let parsed =
            if self.separator == b';' { text.replace(',', ".").parse() } else { text.parse() };
        parsed.ok().filter(|real: &f64| !real.is_nan())
    }

    /// A failure that points at the current row.
    pub fn refuse(&self, cause: &str) -> Failure {
        let line = self.row.position().map_or(1, csv::Position::line);
        Failure::input(format!("{}, line {line}: {cause}", self.path.display()))
    }
}

fn unreadable(path: &Path, error: &csv::Error) -> Failure {
    Failure::input(format!("cannot read {}: {error}", path.display()))
}
