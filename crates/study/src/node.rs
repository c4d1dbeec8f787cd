//! A TOML tree that remembers where each part was written.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use archipel_core::Error;
use archipel_core::genome::Shape;
use archipel_core::kinds::{Arguments, Domain, Parameter, Specification, Value, suggestion};
use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::failure::{Document, Failure, Place};
use crate::limits::MOST_NESTING;

const NOT_UTF8: &str = "this is not UTF-8; save the file as UTF-8";
const NO_DATE: &str = "no key takes a date; put text in quotes";

pub(crate) type Table = IndexMap<String, Node>;

#[derive(Debug, Clone)]
pub(crate) enum Data {
    Scalar(Value),
    /// A step of a range, which a whole-numbered parameter rounds.
    Step(f64),
    List(Vec<Node>),
    Table(Table),
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub data: Data,
    pub place: Place,
    /// Whether it was written for several kinds at once, so that one without this key ignores it.
    pub shared: bool,
}

impl Node {
    pub fn parse(document: Document) -> Result<Self, Failure> {
        let document = Arc::new(document);
        let place = |span| Place { document: document.clone(), span };
        let table = DeTable::parse(&document.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let message = if error.message().contains("recurs") {
                nesting_limit()
            } else if document.text.get(span.clone()).is_some_and(has_stray_byte) {
                NOT_UTF8.to_owned()
            } else {
                format!("invalid TOML: {}", error.message())
            };
            place(span).refuse(message)
        })?;
        let table = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let root = Self::convert(table, place(0..0), 0)?;
        root.expect_no_stray_byte()?;
        Ok(root)
    }

    /// A tree of values that no file holds. Its dotted name stands for each part's line.
    pub fn from_value(value: &toml::Value, name: &str) -> Result<Self, Failure> {
        Self::convert_value(value, name, 0)
    }

    fn convert_value(value: &toml::Value, name: &str, depth: usize) -> Result<Self, Failure> {
        let document = Arc::new(Document { name: name.to_owned(), text: String::new() });
        let place = Place { document, span: 0..0 };
        if depth > MOST_NESTING {
            return Err(place.refuse(nesting_limit()));
        }
        let data = match value {
            toml::Value::String(text) => Data::Scalar(Value::Text(text.clone())),
            toml::Value::Boolean(flag) => Data::Scalar(Value::Flag(*flag)),
            toml::Value::Integer(integer) => Data::Scalar(Value::Integer(*integer)),
            toml::Value::Float(real) => Data::Scalar(Value::Real(*real)),
            toml::Value::Datetime(_) => return Err(place.refuse(NO_DATE)),
            toml::Value::Array(items) => {
                let item = |item| Self::convert_value(item, name, depth + 1);
                Data::List(items.iter().map(item).collect::<Result<_, _>>()?)
            }
            toml::Value::Table(entries) => {
                let mut table = Table::new();
                for (key, entry) in entries {
                    let node = Self::convert_value(entry, &format!("{name}.{key}"), depth + 1)?;
                    table.insert(key.clone(), node);
                }
                Data::Table(table)
            }
        };
        Ok(Self { data, place, shared: false })
    }

    /// Refuses a key or a text with a byte that was not UTF-8. One in a comment does no harm.
    fn expect_no_stray_byte(&self) -> Result<(), Failure> {
        match &self.data {
            Data::Scalar(Value::Text(text)) if has_stray_byte(text) => Err(self.refuse(NOT_UTF8)),
            Data::Scalar(_) | Data::Step(_) => Ok(()),
            Data::List(items) => items.iter().try_for_each(Self::expect_no_stray_byte),
            Data::Table(table) => table.iter().try_for_each(|(key, node)| match key.as_str() {
                key if has_stray_byte(key) => Err(node.refuse(NOT_UTF8)),
                // The puzzles' own reader tells their comments from their cells.
                "puzzles" => Ok(()),
                _ => node.expect_no_stray_byte(),
            }),
        }
    }

    fn convert(value: Spanned<DeValue<'_>>, place: Place, depth: usize) -> Result<Self, Failure> {
        if depth > MOST_NESTING {
            return Err(place.refuse(nesting_limit()));
        }
        let child = |value, span| Self::convert(value, Place { span, ..place.clone() }, depth + 1);
        let data = match value.into_inner() {
            DeValue::String(text) => Data::Scalar(Value::Text(text.into_owned())),
            DeValue::Boolean(flag) => Data::Scalar(Value::Flag(flag)),
            DeValue::Integer(digits) => {
                let integer = i64::from_str_radix(digits.as_str(), digits.radix());
                Data::Scalar(Value::Integer(
                    integer.map_err(|_| place.refuse("this number is past the limit of 2^63"))?,
                ))
            }
            DeValue::Float(digits) => {
                Data::Scalar(Value::Real(digits.as_str().parse().unwrap_or(f64::NAN)))
            }
            DeValue::Datetime(_) => return Err(place.refuse(NO_DATE)),
            DeValue::Array(items) => {
                let spanned = items.into_iter().map(|item| (item.span(), item));
                Data::List(spanned.map(|(span, item)| child(item, span)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(entries) => {
                let mut table = Table::new();
                for (key, value) in entries {
                    let compound = value.get_ref().is_table() || value.get_ref().is_array();
                    let span =
                        if compound { key.span() } else { key.span().start..value.span().end };
                    table.insert(key.into_inner().into_owned(), child(value, span)?);
                }
                Data::Table(table)
            }
        };
        Ok(Self { data, place, shared: false })
    }

    /// Other data, written in the same place.
    pub fn with(&self, data: Data) -> Self {
        Self { data, place: self.place.clone(), shared: self.shared }
    }

    /// A table of one key, written in the same place.
    pub fn under(&self, key: &str) -> Self {
        self.with(Data::Table(Table::from([(key.to_owned(), self.clone())])))
    }

    pub fn refuse(&self, message: impl Display) -> Failure {
        self.place.refuse(message)
    }

    /// Refuses the key of this table that the error blames, or else the table. A message that
    /// starts with a dotted name under that key, in backticks, points at that name.
    pub fn blame(&self, error: &Error) -> Failure {
        let Some(key) = error.parameter() else { return self.refuse(error) };
        let message = error.to_string();
        let quoted = message.strip_prefix('`').and_then(|rest| rest.split('`').next());
        let path = quoted.filter(|path| path.split('.').next() == Some(key));
        self.nearest(path.unwrap_or(key)).refuse(error)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.data {
            Data::Table(table) => table.get(key),
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// The deepest node along a dotted path.
    pub fn nearest(&self, path: &str) -> &Self {
        let mut keys = path.split('.');
        std::iter::successors(Some(self), |node| node.get(keys.next()?)).last().unwrap_or(self)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.data {
            Data::Scalar(value) => value.as_text(),
            _ => None,
        }
    }

    /// The items of a list, or any other node as the only item.
    pub fn items(&self) -> &[Self] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn table(&self, name: &str) -> Result<&Table, Failure> {
        match &self.data {
            Data::Table(table) => Ok(table),
            _ => {
                Err(self.refuse(format!("`{name}` must be a table, not {}", self.value().quoted())))
            }
        }
    }

    /// This table without some of its keys.
    pub fn without(&self, keys: &[&str]) -> Self {
        let Data::Table(table) = &self.data else { return self.clone() };
        let kept = table.iter().filter(|(key, _)| !keys.contains(&key.as_str()));
        self.with(Data::Table(kept.map(|(key, node)| (key.clone(), node.clone())).collect()))
    }

    /// The table under a key, or an empty one.
    pub fn section(&self, key: &str) -> Result<Self, Failure> {
        let section =
            self.get(key).cloned().unwrap_or_else(|| self.with(Data::Table(Table::new())));
        section.table(key)?;
        Ok(section)
    }

    pub fn value(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => value.clone(),
            Data::Step(step) => Value::Real(*step),
            Data::List(items) => Value::List(items.iter().map(Self::value).collect()),
            Data::Table(table) => {
                Value::Table(table.iter().map(|(key, node)| (key.clone(), node.value())).collect())
            }
        }
    }

    /// The value of each key of this table.
    pub fn values(&self, name: &str) -> Result<BTreeMap<String, Value>, Failure> {
        Ok(self.table(name)?.iter().map(|(key, node)| (key.clone(), node.value())).collect())
    }

    /// This node as the value of a parameter, whose dotted name starts with `prefix`.
    pub fn checked(&self, prefix: &str, parameter: &Specification) -> Result<Value, Failure> {
        let checked = parameter.domain.check(&self.value()).or_else(|cause| match self.data {
            Data::Step(step) if !matches!(parameter.domain, Domain::Real(..)) => {
                parameter.domain.check(&Value::Integer(step.round() as i64)).map_err(|_| cause)
            }
            _ => Err(cause),
        });
        checked.map_err(|cause| self.refuse(format!("`{prefix}{}` {cause}", parameter.name)))
    }

    /// Refuses the first key of this table that is not `known`.
    pub fn expect_keys<'k>(
        &self,
        owner: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Result<(), Failure> {
        let known = Vec::from_iter(known);
        match self.table(owner)?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, node)) => {
                let advice = suggestion(key, &known);
                Err(node.refuse(format!("unknown key `{key}` in {owner}; {advice}")))
            }
            None => Ok(()),
        }
    }

    /// The parameters' values in this table, with defaults. Other keys are left to the caller.
    pub fn arguments(
        &self,
        prefix: &str,
        parameters: &[Parameter],
        shape: Option<&Shape>,
    ) -> Result<Arguments, Failure> {
        let mut given = Vec::new();
        for parameter in parameters.iter().map(Specification::of) {
            if let Some(node) = self.get(parameter.name) {
                given.push((parameter.name, node.checked(prefix, parameter)?));
            }
        }
        let find = |name: &str| given.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
        Arguments::bind(parameters, shape, find).map_err(|error| self.blame(&error))
    }
}

/// The parameters' keys.
pub(crate) fn names(parameters: &[Parameter]) -> impl Iterator<Item = &'static str> {
    parameters.iter().map(|parameter| Specification::of(parameter).name)
}

/// Decoding leaves this character for a byte that is not UTF-8.
fn has_stray_byte(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

fn nesting_limit() -> String {
    format!("nesting is past the limit of {MOST_NESTING} levels")
}
