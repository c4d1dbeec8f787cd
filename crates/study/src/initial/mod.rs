//! `initial`: the members that a run starts from.

mod columns;
mod reader;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};

use archipel_core::genome::{Batch, Genes};
use archipel_core::kinds::Source;
use archipel_core::solution::{from_json, genome_of};
use archipel_core::{Error, Problem};
use archipel_formats::FormatError;
use indexmap::{IndexMap, IndexSet};

use reader::Row;

use crate::configuration::Configuration;
use crate::identity;
use crate::setup::StudyInstance;

/// A study's files of starting members, by their paths as it writes them.
pub(crate) type InitialFiles = IndexMap<String, InitialFile>;

/// An instance's name and content, an encoding, and whether logic narrows it.
type Encoded = (String, u64, Option<String>, bool);

pub(crate) struct InitialFile {
    /// Its path, for messages.
    path: String,
    rows: Vec<Row>,
    /// The indices of each instance's rows, unless all rows are for every instance.
    by_instance: Option<HashMap<String, Vec<usize>>>,
    /// A hash of which instance gets which members. It stands for the file in a setting's id.
    pub digest: u64,
    /// What is odd about it, though it can be used.
    pub warnings: Vec<String>,
    genomes: Mutex<HashMap<Encoded, Arc<Batch>>>,
}

impl InitialFile {
    /// Reads the members for a study's instances. An error starts with the file and its line.
    pub fn read(source: &Source, instances: &[&StudyInstance]) -> Result<Self, String> {
        let path = source.path.clone();
        let problems = instances.iter().map(|own| (&*own.problem, own.problem.describe().shape));
        let (rows, doubt) = reader::rows(&source.text, &columns::Genes(problems.collect()))
            .map_err(|FormatError { line, cause }| format!("{path}:{line}: {cause}"))?;
        let mut by_instance: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (index, row) in rows.iter().enumerate() {
            if let Some(name) = &row.instance {
                by_instance.entry(name.clone()).or_default().push(index);
            }
        }
        let names: IndexSet<&String> = instances.iter().map(|instance| &instance.name).collect();
        // With one instance here and one there, the names need not agree.
        let is_for_all = by_instance.is_empty() || (by_instance.len(), names.len()) == (1, 1);
        let unserved = names.iter().filter(|name| !is_for_all && !by_instance.contains_key(**name));
        if unserved.clone().count() == names.len() {
            return Err(format!(
                "{path}:{}: no row is for an instance of the study: this one is for {}, not {}",
                rows[0].line,
                by_instance.keys()[0],
                names[0]
            ));
        }
        let unknown = by_instance.keys().filter(|name| !is_for_all && !names.contains(name));
        let file = &source.name;
        let warnings = [
            doubt.map(|line| {
                format!("{file}:{line} is read as a member; if it numbers the columns, delete it")
            }),
            in_short(unserved).map(|names| {
                format!("{file} has no member for {names}, whose runs start at random")
            }),
            in_short(unknown)
                .map(|names| format!("{file} has members for {names}, which the study lacks")),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        let by_instance = (!is_for_all).then(|| by_instance.into_iter().collect());
        let file = Self { path, rows, by_instance, digest: 0, warnings, genomes: Mutex::default() };
        Ok(Self { digest: file.hash(instances), ..file })
    }

    fn hash(&self, instances: &[&StudyInstance]) -> u64 {
        if self.by_instance.is_none() {
            return identity::hash(self.rows.iter().map(|row| &row.solution));
        }
        // An instance's name may change in a folder, so its content stands for it.
        let mut parts = Vec::new();
        for instance in instances.iter().filter(|own| self.count(own) > 0) {
            let members = identity::hash(self.rows_for(instance).iter().map(|row| &row.solution));
            let target = instance.stop.target.map_or(0, f64::to_bits);
            parts.push(format!("{} {} {target} {members}", instance.content, instance.fitness));
        }
        parts.sort_unstable();
        parts.dedup();
        identity::hash(parts)
    }

    /// A hash of the members for one instance, or 0 if it gets none.
    pub fn digest_for(&self, instance: &StudyInstance) -> u64 {
        match self.count(instance) {
            0 => 0,
            _ if self.by_instance.is_none() => self.digest,
            _ => identity::hash(self.rows_for(instance).iter().map(|row| &row.solution)),
        }
    }

    fn rows_for(&self, instance: &StudyInstance) -> Vec<&Row> {
        let Some(by_instance) = &self.by_instance else { return self.rows.iter().collect() };
        let indices = by_instance.get(&instance.name).into_iter().flatten();
        indices.map(|&index| &self.rows[index]).collect()
    }

    /// How many members it has for an instance.
    pub fn count(&self, instance: &StudyInstance) -> usize {
        match &self.by_instance {
            None => self.rows.len(),
            Some(by_instance) => by_instance.get(&instance.name).map_or(0, Vec::len),
        }
    }

    /// An instance's members as genomes of `problem`, which is its problem in this configuration.
    pub fn genomes(
        &self,
        instance: &StudyInstance,
        configuration: &Configuration,
        problem: &dyn Problem,
    ) -> Result<Arc<Batch>, String> {
        let Configuration { encoding, propagate, .. } = configuration;
        let content = instance.content ^ instance.fitness;
        let key = (instance.name.clone(), content, encoding.clone(), *propagate);
        let mut known = self.genomes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(genomes) = known.get(&key) {
            return Ok(genomes.clone());
        }
        let mut genomes = Batch::new(problem.describe().shape);
        for Row { line, solution, .. } in self.rows_for(instance) {
            add_genome(&mut genomes, problem, solution).map_err(|cause| {
                format!("{}:{line}: this member does not fit: {cause}", self.path)
            })?;
        }
        Ok(known.entry(key).or_insert(Arc::new(genomes)).clone())
    }
}

/// The first of some names, and how many more there are.
fn in_short(mut names: impl Iterator<Item: Display>) -> Option<String> {
    let first = names.next()?;
    Some(match names.count() {
        0 => first.to_string(),
        others => format!("{first} and {others} more"),
    })
}

fn add_genome(genomes: &mut Batch, problem: &dyn Problem, solution: &str) -> Result<(), Error> {
    let shape = genomes.shape();
    let single = genome_of(problem, &from_json(shape, solution)?)?;
    let genome = single.get(0);
    let is_whole = matches!(shape.genes(), Genes::Integers { .. } | Genes::Permutation);
    if is_whole && genome.integers().enumerate().any(|(gene, value)| !shape.allows(gene, value)) {
        return Err(Error::new("a gene has a value that is not among its candidates"));
    }
    genomes.push(genome);
    Ok(())
}

/// Deals the genomes to islands of these sizes in turn, until they run out or all are full.
pub(crate) fn deal(genomes: &Batch, sizes: &[usize]) -> Vec<Batch> {
    let mut islands = vec![Batch::new(genomes.shape().clone()); sizes.len()];
    let rounds = 0..sizes.iter().copied().max().unwrap_or(0);
    let turns = rounds.flat_map(|round| (0..sizes.len()).filter(move |&own| round < sizes[own]));
    for (genome, island) in genomes.iter().zip(turns) {
        islands[island].push(genome);
    }
    islands
}
