//! A parameter's name, default, check and help text, in one place.

use super::{Arguments, Number, Value};
use crate::genome::Shape;

/// A key of a study. Reading, `archipel list` and the CSV columns all follow from it.
#[derive(Clone, Copy)]
pub struct Parameter(Specification);

/// The inside of a [`Parameter`].
#[derive(Clone, Copy)]
pub struct Specification {
    /// The key.
    pub name: &'static str,
    /// A few words for `archipel list`.
    pub help: &'static str,
    /// The values that it takes.
    pub domain: Domain,
    /// Its value where a study gives none.
    pub fallback: Fallback,
}

/// The values that a parameter takes.
#[derive(Clone, Copy)]
pub enum Domain {
    /// A whole number within these bounds.
    Integer(i64, i64),
    /// A finite number within these bounds.
    Real(f64, f64),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// True or false.
    Flag,
    /// A list of finite numbers.
    Numbers,
    /// What the text describes. The function returns a fitting value in its standard form.
    Other(&'static str, fn(&Value) -> Option<Value>),
}

/// A parameter's value where a study gives none.
#[derive(Clone, Copy)]
pub enum Fallback {
    /// None: the key is required.
    Required,
    /// None: the key may be absent.
    Absent,
    /// A number.
    Number(f64),
    /// A word.
    Word(&'static str),
    /// True or false.
    Flag(bool),
    /// A word that depends on the kind of genome.
    ByGenome(fn(&Shape) -> &'static str),
    /// A number, described by the text, that depends on the instance and the other arguments.
    ByInstance(&'static str, fn(&Arguments, &Shape) -> f64),
}

impl Parameter {
    /// A whole number from `min` to `max`. It is required unless given a [`default`](Self::default).
    pub const fn integer(name: &'static str, min: i64, max: i64, help: &'static str) -> Self {
        Specification::parameter(name, Domain::Integer(min, max), Fallback::Required, help)
    }

    /// A number from `min` to `max`. It is required unless given a [`default`](Self::default).
    pub const fn real(name: &'static str, min: f64, max: f64, help: &'static str) -> Self {
        Specification::parameter(name, Domain::Real(min, max), Fallback::Required, help)
    }

    /// One of the words, the first by default.
    pub const fn choice(
        name: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Specification::parameter(name, Domain::Choice(words), Fallback::Word(words[0]), help)
    }

    /// True or false, false by default.
    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Specification::parameter(name, Domain::Flag, Fallback::Flag(false), help)
    }

    /// A required text, which [`Arguments::word`] returns.
    pub const fn text(name: &'static str, help: &'static str) -> Self {
        let domain = Domain::Other("a text", |value| value.as_text().map(Value::from));
        Specification::parameter(name, domain, Fallback::Required, help)
    }

    /// A required list of numbers, for a problem's data.
    pub const fn numbers(name: &'static str, help: &'static str) -> Self {
        Specification::parameter(name, Domain::Numbers, Fallback::Required, help)
    }

    /// A problem's `instances`: paths or globs, whose files [`Arguments::sources`] returns.
    pub const INSTANCES: Self =
        optional("instances", Domain::TEXTS, "paths or globs, relative to the study's file");

    /// Gives a numeric parameter its default.
    #[must_use]
    pub const fn default(self, number: f64) -> Self {
        Self(Specification { fallback: Fallback::Number(number), ..self.0 })
    }
}

/// A parameter that a study may leave out, and that has no default.
pub const fn optional(name: &'static str, domain: Domain, help: &'static str) -> Parameter {
    Specification::parameter(name, domain, Fallback::Absent, help)
}

impl Specification {
    /// A parameter from all its parts.
    pub const fn parameter(
        name: &'static str,
        domain: Domain,
        fallback: Fallback,
        help: &'static str,
    ) -> Parameter {
        Parameter(Self { name, help, domain, fallback })
    }

    /// The inside of `parameter`.
    pub const fn of(parameter: &Parameter) -> &Self {
        &parameter.0
    }

    /// The default, unless there is none or it depends on the instance.
    pub fn default(&self, shape: Option<&Shape>) -> Option<Value> {
        match self.fallback {
            Fallback::Required | Fallback::Absent | Fallback::ByInstance(..) => None,
            Fallback::Number(number) => self.domain.accept(&Value::Real(number)),
            Fallback::Word(word) => Some(word.into()),
            Fallback::Flag(flag) => Some(Value::Flag(flag)),
            Fallback::ByGenome(choose) => shape.map(|shape| choose(shape).into()),
        }
    }
}

impl Domain {
    /// A text, or a list of at least one.
    pub const TEXTS: Self = Self::Other("a list of texts", |value| {
        let texts = value.items();
        let fits = !texts.is_empty() && texts.iter().all(|text| text.as_text().is_some());
        fits.then(|| Value::List(texts.to_vec()))
    });

    /// The value in its standard form, or the end of a sentence that says what is wrong with it.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        self.accept(value).ok_or_else(|| match (self, value) {
            (Self::Choice(words), Value::Text(word)) => {
                format!("cannot be {word:?}; {}", suggestion(word, words))
            }
            _ => format!("must be {}, not {}", self.describe(), value.quoted()),
        })
    }

    fn accept(&self, value: &Value) -> Option<Value> {
        let finite = |value: &Value| value.as_real().filter(|real| real.is_finite());
        match (*self, value) {
            (Self::Integer(min, max), _) => {
                value.as_integer().filter(|whole| (min..=max).contains(whole)).map(Value::Integer)
            }
            (Self::Real(min, max), _) => {
                finite(value).filter(|real| (min..=max).contains(real)).map(Value::Real)
            }
            (Self::Choice(words), Value::Text(word)) => {
                words.contains(&word.as_str()).then(|| value.clone())
            }
            (Self::Flag, Value::Flag(_)) => Some(value.clone()),
            (Self::Numbers, Value::List(items)) => {
                let reals = items.iter().map(|item| finite(item).map(Value::Real));
                reals.collect::<Option<_>>().map(Value::List)
            }
            (Self::Other(_, accept), _) => accept(value),
            _ => None,
        }
    }

    /// The values in words.
    pub fn describe(&self) -> String {
        match *self {
            Self::Integer(min, i64::MAX) => format!("a whole number, at least {min}"),
            Self::Integer(min, max) => format!("a whole number from {min} to the limit of {max}"),
            Self::Real(min, f64::INFINITY) => format!("a number, at least {}", Number(min)),
            Self::Real(min, max) => format!("a number from {} to {}", Number(min), Number(max)),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::Flag => "true or false".to_owned(),
            Self::Numbers => "a list of numbers".to_owned(),
            Self::Other(description, _) => description.to_owned(),
        }
    }
}

/// The end of a message about an unknown name: the nearest valid one, or all of them.
pub fn suggestion(unknown: &str, valid: &[impl AsRef<str>]) -> String {
    let valid: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown.to_lowercase(), name);
    match valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("expected one of {}", valid.join(", ")),
        None => "none is expected here".to_owned(),
    }
}
