//! `runs.csv` and `timing.csv`, grouped by algorithm, setting, phase and instance.

use std::collections::HashMap;
use std::path::Path;

use archipel_analysis::Trial;
use indexmap::{IndexMap, IndexSet};

use super::sheet::Sheet;
use super::{Design, Phase, ReportError};

/// The columns of `runs.csv` that are not parameters.
const RESULT_COLUMNS: [&str; 15] = [
    "run_id",
    "phase",
    "algorithm",
    "setting",
    "label",
    "instance",
    "replicate",
    "seed",
    "solved",
    "best",
    "evaluations",
    "neighbours",
    "generations",
    "stop",
    "solution",
];

/// All the runs of a folder.
pub(super) struct Runs {
    /// In study order, with those that have no run yet.
    pub algorithms: Vec<Algorithm>,
    pub count: u64,
    instances: [IndexSet<String>; 2],
}

pub(super) struct Algorithm {
    pub name: String,
    pub axes: Vec<String>,
    /// By id, in plan order.
    pub settings: IndexMap<String, Setting>,
}

pub(super) struct Setting {
    pub id: String,
    pub label: String,
    /// Only those that matter to it.
    pub parameters: Vec<(String, String)>,
    /// The generations and evaluations of the run that went furthest.
    pub longest_run: (u64, u64),
    samples: [IndexMap<String, Sample>; 2],
}

/// The runs of one setting on one instance, in one phase.
#[derive(Default)]
pub(super) struct Sample {
    pub trials: Vec<Trial>,
    /// For each trial, where `timing.csv` has it.
    pub seconds: Vec<Option<f64>>,
    pub has_target: bool,
}

impl Runs {
    pub fn read(folder: &Path, design: &Design) -> Result<Self, ReportError> {
        let mut sheet = Sheet::open(folder.join("runs.csv"))?;
        let timing = read_timing(folder)?;
        let algorithms = design.axes.iter().cloned().map(|(name, axes)| Algorithm {
            name,
            axes,
            settings: IndexMap::new(),
        });
        let mut runs =
            Self { algorithms: algorithms.collect(), count: 0, instances: Default::default() };
        while sheet.advance()? {
            runs.add(&sheet, design, timing.get(sheet.text("run_id")?).copied())?;
        }
        Ok(runs)
    }

    /// The instances that have a run in this phase, in plan order.
    pub fn instances(&self, phase: Phase) -> Vec<String> {
        self.instances[phase as usize].iter().cloned().collect()
    }

    fn add(
        &mut self,
        row: &Sheet,
        design: &Design,
        seconds: Option<f64>,
    ) -> Result<(), ReportError> {
        let phase = match row.text("phase")? {
            "search" => Phase::Search,
            "confirm" => Phase::Confirm,
            other => {
                return Err(row.malformed(format!("`phase` is {other:?}, not search or confirm")));
            }
        };
        let (name, id, instance) =
            (row.text("algorithm")?, row.text("setting")?, row.text("instance")?);
        let (evaluations, best) = (row.count("evaluations")?, row.number("best")?);
        let solved = row.optional("solved", Sheet::flag)?;

        let Some(algorithm) = self.algorithms.iter_mut().find(|known| known.name == name) else {
            return Err(row.malformed(format!("the study has no algorithm `{name}`")));
        };
        if !algorithm.settings.contains_key(id) {
            algorithm.settings.insert(id.to_owned(), Setting::described_by(row)?);
        }
        let setting = &mut algorithm.settings[id];
        setting.longest_run = setting.longest_run.max((row.count("generations")?, evaluations));

        let sample = setting.samples[phase as usize].entry(instance.to_owned()).or_default();
        let cost = if design.maximise { -best } else { best };
        sample.trials.push(Trial { evaluations, solved: solved == Some(true), cost });
        sample.seconds.push(seconds);
        sample.has_target |= solved.is_some();

        self.instances[phase as usize].insert(instance.to_owned());
        self.count += 1;
        Ok(())
    }
}

impl Setting {
    fn described_by(row: &Sheet) -> Result<Self, ReportError> {
        let parameters = row
            .cells()
            .filter(|(name, value)| !value.is_empty() && !RESULT_COLUMNS.contains(name))
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        Ok(Self {
            id: row.text("setting")?.to_owned(),
            label: row.text("label")?.to_owned(),
            parameters: parameters.collect(),
            longest_run: (0, 0),
            samples: Default::default(),
        })
    }

    /// Its runs in this phase, by instance.
    pub fn samples(&self, phase: Phase) -> &IndexMap<String, Sample> {
        &self.samples[phase as usize]
    }

    /// Its search runs on an instance, if any.
    pub fn search_trials(&self, instance: &str) -> &[Trial] {
        self.samples(Phase::Search).get(instance).map_or(&[], |sample| &sample.trials)
    }
}

impl Sample {
    pub fn successes(&self) -> u64 {
        self.trials.iter().filter(|trial| trial.solved).count() as u64
    }

    pub fn runs(&self) -> u64 {
        self.trials.len() as u64
    }

    /// One number for each trial.
    pub fn measure(&self, measure: fn(&Trial) -> f64) -> Vec<f64> {
        self.trials.iter().map(measure).collect()
    }
}

fn read_timing(folder: &Path) -> Result<HashMap<String, f64>, ReportError> {
    let mut timing = HashMap::new();
    if let Some(mut sheet) = Sheet::open_if_present(folder.join("timing.csv"))? {
        while sheet.advance()? {
            if let Some(seconds) = sheet.optional("seconds", Sheet::number)? {
                timing.insert(sheet.text("run_id")?.to_owned(), seconds);
            }
        }
    }
    Ok(timing)
}
