//! A study as a sequence of stages: the grid or the rounds of a race, then `[confirm]`.
//!
//! Each stage is a pure function of the manifest and of the runs of the stages before it, so
//! shards, resumed sweeps and readers all agree on it. Its choice of settings is the one
//! that is stored and confirmed.

mod race;
mod stage;
#[cfg(test)]
mod tests;

use archipel_analysis::{Observation, choose_setting, mean_ranks};
use archipel_core::derive_seed;
use archipel_study::{Failure, Phase, identity};

pub use stage::{Slot, Stage, StageSetting};

use crate::Manifest;
use crate::reading::objectives::{Front, ObjectivesEntry};

/// The runs that a schedule decides by.
pub trait FinishedRuns {
    /// Whether a run has finished.
    fn has(&mut self, slot: Slot) -> bool;
    /// How a run ended, if it has.
    fn observation(&mut self, slot: Slot) -> Result<Option<Observation>, Failure>;
    /// With several objectives, those of a finished run's front.
    fn front(&mut self, _slot: Slot) -> Result<Front, Failure> {
        Ok(Front::new())
    }
    /// The setting that an earlier engine chose for an algorithm, which stands.
    fn stored_choice(&self, _algorithm: usize) -> Option<usize> {
        None
    }
}

/// The rules by which a study goes from stage to stage.
#[derive(Debug, Clone)]
pub struct Schedule {
    /// For each setting of each algorithm, the number that breaks its ties in a race.
    tie_breakers: Vec<Vec<u64>>,
    /// The replicates that each stage of the search brings its settings to. A grid has one stage.
    rounds: Vec<u64>,
    /// For each instance of the search, its objectives if it has several.
    search_instances: Vec<Option<ObjectivesEntry>>,
    /// The instances and the replicates of `[confirm]`.
    confirm: Option<(usize, u64)>,
}

/// How far a study has got.
#[derive(Debug, Clone)]
pub struct Position {
    /// The first stage of the search that is not complete, or else its last.
    pub search: Stage,
    /// Each algorithm's best setting, once the search is complete.
    pub chosen: Option<Vec<usize>>,
    /// The stage of `[confirm]`, once the search is complete.
    pub confirm: Option<Stage>,
}

impl Position {
    /// The stages that together list every run known to be planned.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        [&self.search].into_iter().chain(&self.confirm)
    }
}

impl Schedule {
    /// The schedule of the study that a manifest describes.
    pub fn of(manifest: &Manifest) -> Self {
        let seed = manifest.count("seed").unwrap_or_default();
        let replicates = manifest.count("replicates").unwrap_or_default();
        let first = manifest.count("search.first").unwrap_or(1);
        let [search, confirm] =
            [Phase::Search, Phase::Confirm].map(|own| manifest.instances_of(own));
        let tie_breaker = |id: &str| derive_seed(seed, identity::hash([id]));
        Self {
            tie_breakers: (manifest.algorithms.iter())
                .map(|own| own.settings.iter().map(|setting| tie_breaker(&setting.id)).collect())
                .collect(),
            rounds: if manifest.is_race() {
                race::rounds(first, replicates)
            } else {
                vec![replicates]
            },
            search_instances: search.iter().map(|own| own.objectives.clone()).collect(),
            confirm: manifest.count("confirm.replicates").map(|each| (confirm.len(), each)),
        }
    }

    /// The same study as a race whose first round has one replicate.
    #[must_use]
    pub fn as_race(&self) -> Self {
        Self { rounds: race::rounds(1, self.rounds[self.rounds.len() - 1]), ..self.clone() }
    }

    /// The same study as a full grid.
    #[must_use]
    pub fn as_grid(&self) -> Self {
        Self { rounds: self.rounds[self.rounds.len() - 1..].to_vec(), ..self.clone() }
    }

    /// Each stage of the search: how many settings take part, and the replicates that they reach.
    pub fn search_stages(&self) -> Vec<(usize, u64)> {
        let mut left: Vec<usize> = self.tie_breakers.iter().map(Vec::len).collect();
        let mut stages = Vec::new();
        for &replicates in &self.rounds {
            stages.push((left.iter().sum(), replicates));
            left = left.into_iter().map(race::survivors).collect();
        }
        stages
    }

    /// The names of all its stages, in order.
    pub fn stage_names(&self) -> Vec<String> {
        let search = (0..self.rounds.len()).map(|round| self.round_name(round));
        search.chain(self.confirm.map(|_| Phase::Confirm.name().into())).collect()
    }

    fn round_name(&self, round: usize) -> String {
        if self.rounds.len() == 1 {
            Phase::Search.name().into()
        } else {
            format!("round-{}", round + 1)
        }
    }

    /// How many runs an algorithm has in a phase.
    pub fn runs_of(&self, algorithm: usize, phase: Phase) -> u64 {
        match phase {
            Phase::Search => {
                let settings = self.tie_breakers[algorithm].len();
                race::runs(&self.rounds, settings) * self.search_instances.len() as u64
            }
            Phase::Confirm => {
                self.confirm.map_or(0, |(instances, replicates)| instances as u64 * replicates)
            }
        }
    }

    /// How many runs the finished study has.
    pub fn runs(&self) -> u64 {
        let both = |own| self.runs_of(own, Phase::Search) + self.runs_of(own, Phase::Confirm);
        (0..self.tie_breakers.len()).map(both).sum()
    }

    /// Follows the stages as far as the finished runs allow.
    pub fn position(&self, finished: &mut impl FinishedRuns) -> Result<Position, Failure> {
        let mut search = self.first_stage();
        while search.slots().all(|slot| finished.has(slot)) {
            if search.ends_phase {
                let chosen = self.choose(&search, finished)?;
                let confirm = self.confirming_stage(&chosen);
                return Ok(Position { search, chosen: Some(chosen), confirm });
            }
            search = self.next_round(search, finished)?;
        }
        Ok(Position { search, chosen: None, confirm: None })
    }

    /// The stage that every setting takes part in.
    fn first_stage(&self) -> Stage {
        let replicates = self.rounds[0];
        let settings = self.tie_breakers.iter().enumerate().flat_map(|(algorithm, settings)| {
            (0..settings.len()).map(move |setting| StageSetting { algorithm, setting, replicates })
        });
        self.search_stage(0, settings.collect())
    }

    fn search_stage(&self, round: usize, settings: Vec<StageSetting>) -> Stage {
        Stage {
            number: round + 1,
            name: self.round_name(round),
            phase: Phase::Search,
            ends_phase: round + 1 == self.rounds.len(),
            instances: self.search_instances.len(),
            replicates: self.rounds[round],
            settings,
        }
    }

    /// Gives more replicates to the best third of each algorithm's settings.
    fn next_round(&self, last: Stage, finished: &mut impl FinishedRuns) -> Result<Stage, Failure> {
        let (round, mut settings) = (last.number, last.settings.clone());
        for places in contenders(&last) {
            if places.len() == race::survivors(places.len()) {
                places.iter().for_each(|&place| settings[place].replicates = self.rounds[round]);
                continue;
            }
            let ranks = mean_ranks(&self.observations(&last, &places, finished)?);
            let tie_breaker = |place: usize| {
                let StageSetting { algorithm, setting, .. } = last.settings[place];
                self.tie_breakers[algorithm][setting]
            };
            let mut ranked: Vec<(f64, usize)> = ranks.into_iter().zip(places).collect();
            ranked
                .sort_by(|a, b| a.0.total_cmp(&b.0).then(tie_breaker(a.1).cmp(&tie_breaker(b.1))));
            for &(_, place) in &ranked[..race::survivors(ranked.len())] {
                settings[place].replicates = self.rounds[round];
            }
        }
        Ok(self.search_stage(round, settings))
    }

    /// Each algorithm's best setting among those of the last round.
    fn choose(
        &self,
        last: &Stage,
        finished: &mut impl FinishedRuns,
    ) -> Result<Vec<usize>, Failure> {
        let mut chosen = Vec::new();
        for (algorithm, places) in contenders(last).into_iter().enumerate() {
            let setting = |index: usize| last.settings[places[index]].setting;
            chosen.push(match finished.stored_choice(algorithm) {
                Some(stored) => stored,
                None if places.len() == 1 => setting(0),
                None => setting(choose_setting(&self.observations(last, &places, finished)?)),
            });
        }
        Ok(chosen)
    }

    /// The runs of these settings in a complete stage, by setting and instance. Any later replicates
    /// are left out.
    fn observations(
        &self,
        stage: &Stage,
        places: &[usize],
        finished: &mut impl FinishedRuns,
    ) -> Result<Vec<Vec<Vec<Observation>>>, Failure> {
        let mut settings = vec![Vec::new(); places.len()];
        for (instance, objectives) in self.search_instances.iter().enumerate() {
            let groups = places.iter().map(|place| place * stage.instances + instance);
            let slots = groups
                .flat_map(|group| (1..=stage.replicates).map(move |own| stage.slot(group, own)));
            let runs = slots.clone().filter_map(|slot| finished.observation(slot).transpose());
            let mut runs: Vec<Observation> = runs.collect::<Result<_, _>>()?;
            if let Some(objectives) = objectives {
                objectives
                    .settle(&mut runs, || slots.map(|slot| finished.front(slot)).collect())?;
            }
            for (setting, own) in settings.iter_mut().zip(runs.chunks(stage.replicates as usize)) {
                setting.push(own.to_vec());
            }
        }
        Ok(settings)
    }

    fn confirming_stage(&self, chosen: &[usize]) -> Option<Stage> {
        let (instances, replicates) = self.confirm?;
        let own = |(algorithm, &setting)| StageSetting { algorithm, setting, replicates };
        Some(Stage {
            number: self.rounds.len() + 1,
            name: Phase::Confirm.name().into(),
            phase: Phase::Confirm,
            ends_phase: true,
            instances,
            replicates,
            settings: chosen.iter().enumerate().map(own).collect(),
        })
    }
}

/// For each algorithm, the places in the stage's list of its settings that have not been dropped.
fn contenders(stage: &Stage) -> Vec<Vec<usize>> {
    let algorithms = stage.settings.last().map_or(0, |last| last.algorithm + 1);
    let mut places = vec![Vec::new(); algorithms];
    for (place, own) in stage.settings.iter().enumerate() {
        if own.replicates == stage.replicates {
            places[own.algorithm].push(place);
        }
    }
    places
}
