//! The value of a parameter.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// What a key of a study can hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Value {
    Flag(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    List(Vec<Value>),
    Table(BTreeMap<String, Value>),
}

impl Value {
    /// The value of a number of either type.
    pub fn as_real(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    /// The value of a whole number, even one written as `1e6`.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(integer) => Some(integer),
            Self::Real(real) if real.fract() == 0.0 && real.abs() < 9e18 => Some(real as i64),
            _ => None,
        }
    }

    /// The value of a text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list, or any other value as the only item.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// The value as a study would write it: like `Display`, with quotes around a text.
    pub fn quoted(&self) -> String {
        // Stored ids are hashes of this, so it must not follow `Debug`, which Rust may change.
        let escaped =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        self.as_text().map_or_else(|| self.to_string(), |text| format!("\"{}\"", escaped(text)))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Real(real) => Number(*real).fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::List(items) => {
                write!(
                    formatter,
                    "[{}]",
                    items.iter().map(Self::quoted).collect::<Vec<_>>().join(",")
                )
            }
            Self::Table(table) => {
                let pairs = table.iter().map(|(key, value)| format!("{key}={}", value.quoted()));
                write!(formatter, "{{{}}}", pairs.collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Displays a number in the fewest digits that read back exactly, a whole one without a point.
#[derive(Debug, Clone, Copy)]
pub struct Number(pub f64);

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(number) = *self;
        if number.abs() < 1e15 && number as i64 as f64 == number {
            (number as i64).fmt(formatter)
        } else if (1e-5..1e16).contains(&number.abs()) {
            number.fmt(formatter)
        } else {
            write!(formatter, "{number:e}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_exact() {
        let numbers = [3.0, -0.0, 0.1 + 0.2, 1.5e-300, 1e21, f64::INFINITY];
        let shown = ["3", "0", "0.30000000000000004", "1.5e-300", "1e21", "inf"];
        assert_eq!(numbers.map(|number| Number(number).to_string()), shown);
    }
}
