//! Numbered lines without their comments, and the small pieces that they are made of.

use super::FormatError;
use super::error::quote;

/// A line of the input.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// As it is written.
    pub whole: &'a str,
    /// Without its comment, but with its spaces, which matter in drawings.
    pub text: &'a str,
    /// Whether the line holds nothing but a comment.
    pub is_comment: bool,
}

/// What spreadsheets put between two columns.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// What a spreadsheet writes for a value that it has lost. These are damage, not comments.
pub(super) const SPREADSHEET_ERRORS: [&str; 6] =
    ["#N/A", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"];

/// Splits a text at LF, CRLF or CR.
pub(super) fn split(text: &str) -> Vec<Line<'_>> {
    let lines = text.trim_end_matches('\x1a').lines().flat_map(|line| line.split('\r'));
    lines.zip(1..).map(|(text, number)| Line::new(number, text)).collect()
}

impl<'a> Line<'a> {
    /// A line for each text.
    pub fn all(texts: &'a [String]) -> Vec<Self> {
        texts.iter().zip(1..).map(|(text, number)| Self::new(number, text)).collect()
    }

    fn new(number: usize, text: &'a str) -> Self {
        // Files that were joined have a byte-order mark at each seam.
        let text = text.trim_start_matches('\u{feff}');
        let opens_comment = |&position: &usize| {
            let (before, after) = text.split_at(position);
            before.chars().next_back().is_none_or(is_separator)
                && !SPREADSHEET_ERRORS.iter().any(|error| after.starts_with(error))
        };
        let marks = text.match_indices('#').chain(text.match_indices("//"));
        let comment = marks.map(|(position, _)| position).filter(opens_comment).min();
        let mut line = Self { number, whole: text, text, is_comment: false };
        if let Some(position) = comment {
            line.text = &text[..position];
            line.is_comment = line.is_empty();
        }
        line
    }

    /// Whether the line says nothing, as a comment or an empty row of a spreadsheet does.
    pub fn is_empty(&self) -> bool {
        self.trimmed().is_empty()
    }

    pub fn trimmed(&self) -> &'a str {
        self.text.trim_matches(is_separator)
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split(is_separator).filter(|field| !field.is_empty())
    }

    /// The number that stands alone on this line, if it is too short to be a row of digits.
    pub fn lone_number(&self) -> Option<usize> {
        let text = self.trimmed();
        if text.len() <= 3 { whole_number(text).ok() } else { None }
    }

    pub fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError::new(self.number, cause)
    }
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(&character) || character == '"'
}

pub(super) fn is_dot(character: char) -> bool {
    matches!(character, '.' | '·')
}

/// Splits a text after its leading digits.
pub(super) fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

pub(super) fn whole_number(text: &str) -> Result<usize, String> {
    match split_digits(text) {
        (digits, "") if !digits.is_empty() => {
            digits.parse().map_err(|_| format!("{} is too large", quote(digits)))
        }
        _ => Err(format!("{} is not a whole number", quote(text))),
    }
}
