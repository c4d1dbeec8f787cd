//! From the key `genome` to a shape.

use std::collections::BTreeMap;

use archipel_core::Error;
use archipel_core::genome::{Shape, Variable};
use archipel_core::kinds::{Domain, Value, suggestion};

use crate::MOST_GENES;

pub(super) type Table = BTreeMap<String, Value>;

/// Whole numbers up to this size are exact as reals.
const EXACT: i64 = 1 << 53;
pub(super) const WHOLE_BOUND: Domain = Domain::Integer(-EXACT, EXACT);
pub(super) const REAL_BOUND: Domain = Domain::Real(-1e300, 1e300);

/// `genome` with its numbers in one form, so that 5 and 5.0 make the same runs.
pub(super) fn standard_genome(genome: &Value) -> Option<Value> {
    let Value::Table(keys) = genome else { return None };
    Some(Value::Table(keys.iter().map(|(key, value)| (key.clone(), plain(value))).collect()))
}

pub(super) fn plain(value: &Value) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(plain).collect()),
        _ => value.as_integer().map_or_else(|| value.clone(), Value::Integer),
    }
}

/// The shape of `genome`, and what is added to each gene for the user, as ours cannot be negative.
pub(super) fn genome_shape(keys: &Table) -> Result<(Shape, f64), Error> {
    let genome = Section { path: "genome".to_owned(), keys };
    let kinds = Domain::Choice(&["bits", "permutation", "integers", "reals"]);
    let kind = genome.required("kind", kinds)?.to_string();
    let has_bounds = kind == "integers" || kind == "reals";
    genome.expect_keys(&["kind", "length", "min", "max"][..if has_bounds { 4 } else { 2 }])?;
    let length = genome.number("length", Domain::Integer(1, MOST_GENES))? as usize;
    match kind.as_str() {
        "bits" => Ok((Shape::bits(length), 0.0)),
        "permutation" => Ok((Shape::permutation(length), 0.0)),
        _ => bounded_shape(&genome, length, kind == "integers"),
    }
}

fn bounded_shape(genome: &Section<'_>, length: usize, whole: bool) -> Result<(Shape, f64), Error> {
    let domain = if whole { WHOLE_BOUND } else { REAL_BOUND };
    let (mins, maxes) =
        (genome.bounds("min", domain, length)?, genome.bounds("max", domain, length)?);
    if let ([min], [max]) = (&mins[..], &maxes[..])
        && min != max
    {
        if min > max {
            return Err(genome.refuse("min", "must be below `max`"));
        }
        if !whole {
            return Ok((Shape::reals(length, *min..=*max), 0.0));
        }
        let span = u32::try_from((max - min) as u64).map_err(|_| {
            genome.refuse("max", &format!("less `min` is past the limit of {}", u32::MAX))
        })?;
        return Ok((Shape::integers(length, 0..=span), *min));
    }
    let mut genes = Vec::new();
    for (gene, (&min, &max)) in
        mins.iter().cycle().zip(maxes.iter().cycle()).take(length).enumerate()
    {
        if min > max {
            let cause = format!("must be below `max`, but gene {gene} has {min} and {max}");
            return Err(genome.refuse("min", &cause));
        }
        genes.push(number_between(format!("gene {gene}"), min, max, whole));
    }
    Ok((Shape::bounded(genes).map_err(|error| error.at("genome"))?, 0.0))
}

pub(super) fn number_between(name: String, min: f64, max: f64, whole: bool) -> Variable {
    if whole {
        Variable::integer(name, min as i64..=max as i64)
    } else {
        Variable::real(name, min..=max)
    }
}

/// A table inside `genome` or `variables`. Each message starts with the path of the key at fault.
pub(super) struct Section<'a> {
    pub path: String,
    pub keys: &'a Table,
}

impl Section<'_> {
    pub fn refuse(&self, key: &str, cause: &str) -> Error {
        let owner = if self.path == "genome" { "genome" } else { "variables" };
        Error::new(format!("`{}.{key}` {cause}", self.path)).at(owner)
    }

    pub fn expect_keys(&self, known: &[&str]) -> Result<(), Error> {
        match self.keys.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => {
                Err(self.refuse(key, &format!("is an unknown key; {}", suggestion(key, known))))
            }
            None => Ok(()),
        }
    }

    fn checked(&self, key: &str, domain: Domain, value: &Value) -> Result<Value, Error> {
        domain.check(value).map_err(|cause| self.refuse(key, &cause))
    }

    pub fn optional(&self, key: &str, domain: Domain) -> Result<Option<Value>, Error> {
        self.keys.get(key).map(|value| self.checked(key, domain, value)).transpose()
    }

    fn required(&self, key: &str, domain: Domain) -> Result<Value, Error> {
        let missing = || self.refuse(key, &format!("is missing: {}", domain.describe()));
        self.optional(key, domain)?.ok_or_else(missing)
    }

    pub fn number(&self, key: &str, domain: Domain) -> Result<f64, Error> {
        Ok(self.required(key, domain)?.as_real().expect("the domain holds only numbers"))
    }

    /// A bound for each gene, or a single one if all the genes share it.
    fn bounds(&self, key: &str, domain: Domain, length: usize) -> Result<Vec<f64>, Error> {
        let Some(Value::List(items)) = self.keys.get(key) else {
            return Ok(vec![self.number(key, domain)?]);
        };
        if items.len() != length {
            let cause = format!("is a list of {}, but `length` is {length}", items.len());
            return Err(self.refuse(key, &cause));
        }
        let mut bounds = Vec::new();
        for item in items {
            bounds.extend(self.checked(key, domain, item)?.as_real());
        }
        if bounds.iter().all(|&bound| bound == bounds[0]) {
            bounds.truncate(1);
        }
        Ok(bounds)
    }
}
