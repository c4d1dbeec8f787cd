//! A TOML tree that remembers where each part was written.

use std::fmt::Display;
use std::sync::Arc;

use archipel_core::Error;
use archipel_core::genome::Shape;
use archipel_core::kinds::{Arguments, Domain, Parameter, Specification, Value, suggestion};
use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::MOST_NESTING;
use crate::{Document, Failure, Place};

pub type Table = IndexMap<String, Node>;

#[derive(Debug, Clone)]
pub enum Data {
    Scalar(Value),
    /// A step of a range, which a whole-numbered parameter rounds.
    Step(f64),
    List(Vec<Node>),
    Table(Table),
}

#[derive(Debug, Clone)]
pub struct Node {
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
            let too_deep = error.message().contains("recurs");
            let message = if too_deep {
                nesting_limit()
            } else {
                format!("invalid TOML: {}", error.message())
            };
            Failure {
                place: Some(place(error.span().unwrap_or_default())),
                ..Failure::input(message)
            }
        })?;
        Self::convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), place(0..0), 0)
    }

    fn convert(value: Spanned<DeValue<'_>>, place: Place, depth: usize) -> Result<Self, Failure> {
        let refuse =
            |message: String| Failure { place: Some(place.clone()), ..Failure::input(message) };
        if depth > MOST_NESTING {
            return Err(refuse(nesting_limit()));
        }
        let child = |value, span| Self::convert(value, Place { span, ..place.clone() }, depth + 1);
        let data = match value.into_inner() {
            DeValue::String(text) => Data::Scalar(Value::Text(text.into_owned())),
            DeValue::Boolean(flag) => Data::Scalar(Value::Flag(flag)),
            DeValue::Integer(digits) => {
                let integer = i64::from_str_radix(digits.as_str(), digits.radix());
                Data::Scalar(Value::Integer(
                    integer.map_err(|_| refuse("this number is past the limit of 2^63".into()))?,
                ))
            }
            DeValue::Float(digits) => {
                Data::Scalar(Value::Real(digits.as_str().parse().unwrap_or(f64::NAN)))
            }
            DeValue::Datetime(_) => {
                return Err(refuse("no key takes a date; put text in quotes".into()));
            }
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
        Failure { place: Some(self.place.clone()), ..Failure::input(message) }
    }

    /// Refuses the key of this table that the error blames, or else the table.
    pub fn blame(&self, error: &Error) -> Failure {
        error.parameter().and_then(|key| self.get(key)).unwrap_or(self).refuse(error)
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

    /// This node as the value of a parameter, whose dotted name starts with `prefix`.
    pub fn checked(&self, prefix: &str, parameter: &Specification) -> Result<Value, Failure> {
        let checked = parameter.check(&self.value()).or_else(|cause| match self.data {
            Data::Step(step) if !matches!(parameter.domain, Domain::Real(..)) => {
                parameter.check(&Value::Integer(step.round() as i64)).map_err(|_| cause)
            }
            _ => Err(cause),
        });
        checked.map_err(|cause| self.refuse(format!("`{prefix}{}` {cause}", parameter.name)))
    }

    /// Refuses the first key of this table that is not `known`.
    pub fn expect_keys(&self, owner: &str, known: &[&str]) -> Result<(), Failure> {
        match self.table(owner)?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, node)) => {
                Err(node
                    .refuse(format!("unknown key `{key}` in {owner}; {}", suggestion(key, known))))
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
pub fn names(parameters: &[Parameter]) -> impl Iterator<Item = &'static str> {
    parameters.iter().map(|parameter| Specification::of(parameter).name)
}

fn nesting_limit() -> String {
    format!("nesting is past the limit of {MOST_NESTING} levels")
}
