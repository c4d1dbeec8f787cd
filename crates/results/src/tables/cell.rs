//! The cells of a CSV row. Users' text is quoted where it must be; numbers need no quoting.

use std::fmt::Write;

use archipel_core::kinds::Number;

/// What a column holds in one row.
pub(crate) enum Cell<'a> {
    Empty,
    Count(u64),
    Real(f64),
    Flag(bool),
    /// Text that needs no quotes.
    Word(&'a str),
    /// Text in quotes, as JSON always is.
    Quoted(String),
}

impl Cell<'_> {
    /// A fitness or a statistic of fitnesses. It is infinite, and so empty, where nothing is feasible.
    pub fn fitness(value: impl Into<Option<f64>>) -> Self {
        value.into().filter(|value| value.is_finite()).map_or(Self::Empty, Self::Real)
    }

    /// Appends the cell and a comma.
    pub fn append_to(&self, row: &mut String) {
        // Writing to a string cannot fail.
        let _ = match self {
            Self::Empty => write!(row, ","),
            Self::Count(count) => write!(row, "{count},"),
            Self::Real(real) => write!(row, "{},", Number(*real)),
            Self::Flag(flag) => write!(row, "{flag},"),
            Self::Word(word) => write!(row, "{word},"),
            Self::Quoted(text) => write!(row, "\"{}\",", text.replace('"', "\"\"")),
        };
    }
}

/// Texts as CSV cells, quoted where they need it, each followed by a comma.
pub fn cells<Text: AsRef<str>>(texts: impl IntoIterator<Item = Text>) -> String {
    let mut row = String::new();
    for text in texts {
        let text = text.as_ref();
        let is_plain = !text.contains([',', '"', '\n', '\r']);
        if is_plain { Cell::Word(text) } else { Cell::Quoted(text.into()) }.append_to(&mut row);
    }
    row
}

/// Ends a row whose last cell is followed by a comma.
pub(crate) fn end_row(row: &mut String) {
    row.pop();
    row.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_quoted_where_it_must_be_and_json_always() {
        assert_eq!(cells(["a\"b", "c\n", "\r", " #d"]), "\"a\"\"b\",\"c\n\",\"\r\", #d,");
        let mut row = cells(["plain", "a,b", ""]);
        for cell in [
            Cell::fitness(f64::INFINITY),
            Cell::Quoted("[1]".into()),
            Cell::Quoted(r#"{"a":1}"#.into()),
        ] {
            cell.append_to(&mut row);
        }
        end_row(&mut row);
        assert_eq!(row, "plain,\"a,b\",,,\"[1]\",\"{\"\"a\"\":1}\"\n");
    }
}
