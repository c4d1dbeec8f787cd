//! The lines of a text as the records of a CSV file.

use std::io::{Cursor, SeekFrom};

use super::lines::Line;

/// The rarer a delimiter is in prose and numbers, the earlier it stands.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// Splits one line at a time, so that a stray quote in a title cannot swallow the lines below it.
pub(super) struct Table {
    pub delimiter: char,
    reader: csv::Reader<Cursor<Vec<u8>>>,
}

impl Table {
    /// A table whose delimiter is the one that most of these lines have.
    pub fn of(lines: &[Line]) -> Self {
        let counts = DELIMITERS.map(|delimiter| {
            let has_delimiter = |line: &&Line| {
                let mut unquoted = line.whole.trim_end().split('"').step_by(2);
                unquoted.any(|piece| piece.contains(delimiter))
            };
            lines.iter().filter(|line| !line.is_comment).filter(has_delimiter).count()
        });
        let most = counts.into_iter().max().unwrap_or(0);
        let common = counts.iter().position(|&count| 3 * count > 2 * most);
        let delimiter = common.map_or(',', |index| DELIMITERS[index]);
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::default());
        Self { delimiter, reader }
    }

    /// The fields of a line, without their quotes and outer spaces. There is at least one.
    pub fn fields(&mut self, text: &str) -> Vec<String> {
        let mut record = csv::StringRecord::new();
        *self.reader.get_mut() = Cursor::new(text.into());
        let rewound = self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        // A space before a quote is not CSV, but people type it.
        let bare = |field: &str| field.trim().trim_matches('"').to_owned();
        match rewound.and_then(|()| self.reader.read_record(&mut record)) {
            Ok(true) => record.iter().map(bare).collect(),
            Ok(false) | Err(_) => vec![bare(text)],
        }
    }
}

/// Whether a field is what spreadsheets and data frames write for a value that they lack.
pub(super) fn is_missing(field: &str) -> bool {
    ["", "nan", "na", "n/a", "null", "none"].iter().any(|word| field.eq_ignore_ascii_case(word))
}
