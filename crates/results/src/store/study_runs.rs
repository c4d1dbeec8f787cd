//! A store's runs, as a study's schedule asks for them.

use archipel_analysis::Observation;
use archipel_study::identity::RunId;
use archipel_study::{Failure, Group, Study};

use super::Store;
use crate::reading::objectives::Front;
use crate::schedule::{FinishedRuns, Position, Schedule, Slot};

impl Store {
    /// The objectives of a run's final front, which is empty if it has none.
    pub(crate) fn front(&mut self, id: RunId) -> Result<Front, Failure> {
        let points = self.record(id)?.into_iter().flat_map(|stored| stored.result.extras.front);
        Ok(points.map(|point| point.objectives).collect())
    }

    /// How far a study has got with these runs.
    pub fn position(&mut self, study: &Study, schedule: &Schedule) -> Result<Position, Failure> {
        schedule.position(&mut StudyRuns { study, store: self, latest: None })
    }
}

struct StudyRuns<'a> {
    study: &'a Study,
    store: &'a mut Store,
    /// The group last asked about, after its first slot. Making a group takes some hashing.
    latest: Option<(Slot, Group<'a>)>,
}

impl StudyRuns<'_> {
    fn id(&mut self, slot: Slot) -> RunId {
        let first = slot.first();
        self.latest.take_if(|(known, _)| *known != first);
        let (_, group) = self.latest.get_or_insert_with(|| (first, slot.group(self.study)));
        group.run(slot.replicate).id
    }
}

impl FinishedRuns for StudyRuns<'_> {
    fn has(&mut self, slot: Slot) -> bool {
        let id = self.id(slot);
        self.store.has(id)
    }

    fn front(&mut self, slot: Slot) -> Result<Front, Failure> {
        let id = self.id(slot);
        self.store.front(id)
    }

    fn observation(&mut self, slot: Slot) -> Result<Option<Observation>, Failure> {
        let id = self.id(slot);
        Ok(self.store.record(id)?.map(|stored| stored.result.observation()))
    }
}
