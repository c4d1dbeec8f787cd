//! Builds the model of one setting on one instance, or says which key does not fit.

mod builder;

use std::sync::Arc;

use archipel_core::Problem;
use archipel_core::kinds::Value;
use archipel_islands::{IslandSetup, Log, Model, Stop};

use builder::Builder;

use crate::configuration::{Configuration, Parameters};
use crate::failure::ConfigurationError;
use crate::initial;
use crate::limits::MOST_GENOME_BYTES;
use crate::setting::Setting;
use crate::setup::StudyInstance;
use crate::study::Study;

/// A model, ready to run.
pub struct Assembled {
    /// The model.
    pub model: Model,
    /// The parameters that the setting leaves to the instance, such as a mutation's rate.
    pub derived: Parameters,
}

pub(crate) fn assemble(
    Study { registry, initial_files, .. }: &Study,
    setting: &Setting,
    instance: &StudyInstance,
    stop: Stop,
    log: Log,
) -> Result<Assembled, ConfigurationError> {
    let (parameters, configuration) = setting
        .for_class(instance.class)
        .ok_or_else(|| ConfigurationError::new("", "the setting has no parameters for it"))?;
    let problem = encoded(configuration, &instance.problem)?;
    let description = problem.describe();
    let genes = description.shape.length();
    let sized = Vec::from_iter(configuration.sized_islands(genes, registry));
    let sizes = Vec::from_iter(sized.iter().map(|(_, size)| *size));
    let (count, population) = (sizes.len(), sizes.iter().sum::<usize>());
    if sizes.contains(&0) {
        let own = sized.iter().filter(|(island, _)| island.population.is_some());
        let needed = count + own.map(|(_, size)| size - 1).sum::<usize>();
        let given = parameters.get("population").map_or(population.to_string(), Value::to_string);
        let message =
            format!("{count} islands need a `population` of at least {needed}, not {given}");
        return Err(ConfigurationError::new("islands", message));
    }

    let of_class = parameters.iter().filter(|(name, _)| !setting.parameters.contains_key(*name));
    let mut derived: Parameters =
        of_class.map(|(name, value)| (name.clone(), value.clone())).collect();
    if !parameters.contains_key("population") {
        derived.insert("population".into(), Value::Integer(population as i64));
    }
    let mut builder = Builder {
        registry,
        problem: &*problem,
        description: &description,
        has_budget: stop.evaluations.is_some() || stop.generations.is_some(),
        derived: &mut derived,
    };
    let mut islands = Vec::new();
    for &(island, size) in &sized {
        let (optimizer, kind) = builder.optimizer(island, size)?;
        islands.push(IslandSetup { size, optimizer, kind, initial: None, share: island.share });
    }
    tell_kinds_apart(&mut islands, configuration.island_kinds.len());
    let migration = configuration.migration.as_ref();
    let migration = migration.map(|own| builder.migration(own, &sized)).transpose()?;

    if let Some(path) = &configuration.initial {
        let refuse = |cause| ConfigurationError::new("initial", cause);
        let file = initial_files.get(path).ok_or_else(|| refuse(format!("{path} has no copy")))?;
        let genomes = file.genomes(instance, configuration, &*problem).map_err(refuse)?;
        for (island, members) in islands.iter_mut().zip(initial::deal(&genomes, &sizes)) {
            island.initial = Some(members);
        }
    }
    let model = Model::new(problem, islands, migration, stop, log)
        .with_adaptive_shares(configuration.adapts_shares);
    model.check().map_err(ConfigurationError::within(""))?;
    check_memory(&model)?;
    Ok(Assembled { model, derived })
}

/// Where several `island` tables have one optimizer, adds the table's number to its name.
fn tell_kinds_apart(islands: &mut [IslandSetup], tables: usize) {
    let kinds = Vec::from_iter(islands.iter().take(tables).map(|island| island.kind.clone()));
    for (index, island) in islands.iter_mut().enumerate() {
        if kinds.iter().filter(|&kind| *kind == island.kind).count() > 1 {
            island.kind += &format!(".{}", index % tables);
        }
    }
}

fn encoded(
    configuration: &Configuration,
    problem: &Arc<dyn Problem>,
) -> Result<Arc<dyn Problem>, ConfigurationError> {
    let propagate = configuration.propagate;
    match configuration.encoding.as_deref() {
        Some(encoding) if propagate || problem.encodings().first() != Some(&encoding) => {
            problem.encoded(encoding, propagate).map_err(ConfigurationError::within(""))
        }
        _ => Ok(problem.clone()),
    }
}

fn check_memory(model: &Model) -> Result<(), ConfigurationError> {
    let bytes = model.genome_bytes();
    if bytes <= MOST_GENOME_BYTES {
        return Ok(());
    }
    let (needed, limit) = (bytes.div_ceil(1 << 30), MOST_GENOME_BYTES >> 30);
    let message =
        format!("population times genome needs {needed} GiB, past the limit of {limit} GiB");
    Err(ConfigurationError::new("population", message))
}
