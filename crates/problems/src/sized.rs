//! Problems whose instances differ only in size.

use archipel_core::kinds::{Arguments, Domain, Fallback, Parameter, Specification, Value};
use archipel_core::{Error, Instance, Problem};

/// The longest genome.
pub const MOST_GENES: i64 = 100_000_000;

pub(crate) const SIZE: Parameter = Specification::parameter(
    "size",
    Domain::Other("a whole number from 1 to the limit of 100000000, or a list of them", |value| {
        let size = |size: &Value| size.as_integer().filter(|size| (1..=MOST_GENES).contains(size));
        let sizes: Vec<Value> = value
            .items()
            .iter()
            .map(|item| size(item).map(Value::Integer))
            .collect::<Option<_>>()?;
        (!sizes.is_empty()).then_some(Value::List(sizes))
    }),
    Fallback::Required,
    "the number of genes; a list gives one instance each",
);

/// An instance such as `queens-100` for each `size`. `build` may refuse one, with the cause.
pub(crate) fn instances<P: Problem>(
    kind: &str,
    arguments: &Arguments,
    build: impl Fn(usize) -> Result<P, String>,
) -> Result<Vec<Instance>, Error> {
    let instance = |size: f64| {
        let problem = build(size as usize).map_err(|cause| Error::new(cause).at("size"))?;
        Ok(Instance::new(format!("{kind}-{size}"), format!("{kind}-{size}"), problem))
    };
    arguments.numbers("size").into_iter().map(instance).collect()
}
