//! The runs of all sources as those of one study.

use std::collections::HashMap;

use archipel_results::{FolderRuns, RunSummary, Slot};
use archipel_study::identity::RunId;
use archipel_study::{Algorithm, Failure, Phase};
use indexmap::IndexSet;

use super::filter::Filter;
use super::instances::Instances;
use super::rival::{self, Rival, RivalRun};
use super::{Named, Sources};
use crate::document::numbers::counted;
use crate::{Design, DesignInstance};

/// The algorithms that take part, with their runs.
pub(crate) struct Field<'a> {
    sources: &'a Sources,
    instances: Instances<'a>,
    /// For each phase, the places of its instances among all.
    phases: [IndexSet<usize>; 2],
    algorithms: Vec<Algorithm>,
    /// In plan order.
    pub runs: Vec<RunSummary>,
    /// Each algorithm's best setting, where its folder's choice still stands.
    pub chosen: Vec<Option<usize>>,
}

/// One algorithm of one source. Its runs' instances are places among all.
struct Entrant<'a> {
    source: (usize, &'a str),
    algorithm: Algorithm,
    runs: Vec<RunSummary>,
    chosen: Option<usize>,
    /// Whether it had one setting and no `[confirm]`, so that its runs are as good as confirming.
    needs_no_confirming: bool,
}

impl<'a> Field<'a> {
    pub fn of(sources: &'a Sources, filter: &Filter) -> Result<Self, Failure> {
        let instances = Instances::of(&sources.folders)?;
        let mut entrants = Vec::new();
        for (place, folder) in sources.folders.iter().enumerate() {
            entrants.extend(Entrant::of_folder(folder, place, &instances, filter));
        }
        for rival in &sources.rivals {
            entrants.extend(Entrant::of_rival(rival, &instances));
        }
        entrants.retain(|entrant| !entrant.algorithm.settings.is_empty());
        entrants.sort_by_key(|entrant| entrant.source.0);
        if entrants.is_empty() {
            return Err(Failure::input("no setting has all of these values together"));
        }

        let of_phase =
            |phase: usize| instances.places.iter().flat_map(|own| own[phase].clone()).collect();
        let phases = [of_phase(0), of_phase(1)];
        let (algorithms, runs, chosen) = Default::default();
        let mut field = Self { sources, instances, phases, algorithms, runs, chosen };
        let mut uses = HashMap::<String, usize>::new();
        entrants.iter().for_each(|own| *uses.entry(own.algorithm.name.clone()).or_default() += 1);
        for mut entrant in entrants {
            if uses[&entrant.algorithm.name] > 1 {
                entrant.algorithm.name.insert_str(0, &format!("{}/", entrant.source.1));
            }
            field.add(entrant);
        }
        field.runs.sort_by_key(|run| run.slot);
        Ok(field)
    }

    fn add(&mut self, entrant: Entrant) {
        let algorithm = self.algorithms.len();
        for run in entrant.runs {
            for phase in [Phase::Search, Phase::Confirm] {
                if (phase == run.slot.phase || entrant.needs_no_confirming)
                    && let Some(instance) =
                        self.phases[phase as usize].get_index_of(&run.slot.instance)
                {
                    self.runs.push(RunSummary {
                        slot: Slot { phase, algorithm, instance, ..run.slot },
                        ..run
                    });
                }
            }
        }
        self.algorithms.push(entrant.algorithm);
        self.chosen.push(entrant.chosen);
    }

    pub fn design(&self) -> Design<'_> {
        let folders = &self.sources.folders;
        let designs = Vec::from_iter(folders.iter().map(|own| Design::of(&own.runs.manifest)));
        let any = |has: fn(&Design) -> bool| designs.iter().any(has);
        let instance = |&place: &usize| {
            let known = &self.instances.all[place];
            let manifest = &folders[known.folders[0]].runs.manifest;
            DesignInstance { name: &known.name, ..DesignInstance::of(known.entry, manifest) }
        };
        Design {
            has_noise: any(|own| own.has_noise),
            has_program: any(|own| own.has_program),
            is_race: any(|own| own.is_race),
            confirm_replicates: designs.iter().find_map(|own| own.confirm_replicates),
            planned_runs: self.runs.len() as u64 + self.sources.missing,
            algorithms: &self.algorithms,
            phases: self.phases.each_ref().map(|own| own.iter().map(instance).collect()),
            ..designs[0].clone()
        }
    }

    /// Says so if some instances are not in every folder.
    pub fn unshared_warning(&self) -> Option<String> {
        let folders = self.sources.folders.len();
        let mut unshared = self.instances.all.iter().filter(|known| known.folders.len() < folders);
        let first = &unshared.next()?.name;
        let others = match unshared.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count as u64, "more instance")),
        };
        Some(format!(
            "Not every folder has {first}{others}. Two algorithms are compared on the instances that both have."
        ))
    }
}

impl<'a> Entrant<'a> {
    fn of_folder(
        folder: &'a Named<FolderRuns>,
        place: usize,
        instances: &Instances,
        filter: &Filter,
    ) -> Vec<Self> {
        let FolderRuns { manifest, runs, chosen, .. } = &folder.runs;
        let kept = Vec::from_iter(manifest.algorithms.iter().map(|own| filter.kept(own)));
        let entrant = |(index, Algorithm { name, axes, settings }): (usize, &Algorithm)| Self {
            source: (folder.place, &folder.name),
            needs_no_confirming: settings.len() == 1 && !manifest.study.contains_key("confirm"),
            algorithm: Algorithm {
                name: name.clone(),
                axes: axes.clone(),
                settings: kept[index].iter().map(|&setting| settings[setting].clone()).collect(),
            },
            runs: Vec::new(),
            chosen: chosen.as_ref().and_then(|all| kept[index].get_index_of(&all[index])),
        };
        let mut entrants = Vec::from_iter(manifest.algorithms.iter().enumerate().map(entrant));
        for &run in runs {
            let Slot { phase, algorithm, .. } = run.slot;
            if let Some(setting) = kept[algorithm].get_index_of(&run.slot.setting) {
                let slot = Slot {
                    setting,
                    instance: instances.place(place, phase, run.slot.instance),
                    ..run.slot
                };
                entrants[algorithm].runs.push(RunSummary { slot, ..run });
            }
        }
        entrants
    }

    fn of_rival(rival: &'a Named<Rival>, instances: &Instances) -> Vec<Self> {
        let entrant = |(name, runs): (&String, &Vec<RivalRun>)| {
            let runs = runs.iter().zip(1..).map(|(run, replicate)| {
                let (folder, phase, instance) = run.instance;
                let instance = instances.place(folder, phase, instance);
                let slot =
                    Slot { phase: Phase::Search, algorithm: 0, setting: 0, instance, replicate };
                RunSummary {
                    id: RunId(0),
                    slot,
                    observation: run.observation(),
                    failures: 0,
                    generations: 0,
                    seconds: None,
                }
            });
            Self {
                source: (rival.place, &rival.name),
                algorithm: rival::algorithm(name),
                runs: runs.collect(),
                chosen: Some(0),
                needs_no_confirming: true,
            }
        };
        rival.runs.algorithms.iter().map(entrant).collect()
    }
}
