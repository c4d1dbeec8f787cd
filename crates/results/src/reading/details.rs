//! What a few runs did in detail: curves, histories, solutions and fronts.

use archipel_study::Failure;

use super::coco::share_of_targets;
use super::{FolderRuns, RunSummary, from_csv};
use crate::csv_rows::CsvRows;
use crate::format::answers::{Probe, Role};
use crate::format::run::StoredRun;
use crate::schedule::Slot;
use crate::store::{Index, InstanceEntry};
use crate::tables::{HISTORY, Quartiles, Table, curve, place_of, quartiles};

impl FolderRuns {
    /// All that is stored of a run. It needs the journals.
    pub fn record(&mut self, run: &RunSummary) -> Result<Option<StoredRun>, Failure> {
        self.store.as_mut().map_or(Ok(None), |store| store.record(run.id))
    }

    /// In an unfinished study, the best answer of a user's function on an instance, if no finished
    /// run has one as good.
    pub fn unfinished_best(&self, entry: &InstanceEntry) -> Result<Option<Probe>, Failure> {
        let Self { manifest, runs, .. } = self;
        let problem_of = |entry: &InstanceEntry| entry.keys.as_ref()?.problem();
        let is_open = self.missing() > 0 && !manifest.has_fronts;
        let (Some(store), Some(problem), true) = (&self.store, problem_of(entry), is_open) else {
            return Ok(None);
        };
        let is_as_good = |probe: &Probe, run: &RunSummary| {
            // A single noisy score is no match for a finished run's mean.
            let quality = (run.observation.violation, run.observation.cost);
            problem_of(manifest.instance(run.slot)) == Some(problem)
                && (manifest.has_noise || quality <= probe.quality())
        };
        let best = store.reusable.probes(problem, 1)?.pop();
        Ok(best.filter(|probe| {
            probe.role == Role::Best && !runs.iter().any(|run| is_as_good(probe, run))
        }))
    }

    /// For each of these groups, the quartiles of its best so far, as in curves.csv.
    pub fn curves(&mut self, groups: &[Slot]) -> Result<Vec<Vec<(u64, Quartiles)>>, Failure> {
        let (goal, budget) = (self.manifest.goal(), self.manifest.count("stop.evaluations"));
        let runs: Vec<Vec<RunSummary>> =
            groups.iter().map(|&slot| self.group(slot).to_vec()).collect();
        let Some(store) = &mut self.store else { return self.listed_curves(groups) };
        let of_group = |runs: &Vec<RunSummary>| {
            let longest = runs.iter().map(|run| run.observation.evaluations).max().unwrap_or(1);
            let ids: Vec<_> = runs.iter().map(|run| run.id).collect();
            let point = |count, costs: &mut [f64]| (count, quartiles(goal, costs));
            curve(&ids, budget.unwrap_or(longest), store, point)
        };
        runs.iter().map(of_group).collect()
    }

    /// The share of COCO's targets that the runs of these groups had reached, against evaluations.
    /// Each group comes with the cost of its optimum. It needs the journals.
    pub fn targets_reached(&mut self, groups: &[(Slot, f64)]) -> Result<Vec<(u64, f64)>, Failure> {
        let runs = groups.iter().flat_map(|&(slot, _)| self.group(slot));
        let (all, longest) =
            (runs.clone().count(), runs.map(|run| run.observation.evaluations).max());
        let end = self.manifest.count("stop.evaluations").or(longest).unwrap_or(1);
        let mut pooled = Vec::new();
        for &(slot, optimum) in groups {
            let ids = Vec::from_iter(self.group(slot).iter().map(|run| run.id));
            let Some(store) = self.store.as_mut().filter(|_| !ids.is_empty()) else { continue };
            let point = |count, costs: &mut [f64]| (count, share_of_targets(costs, optimum));
            let own = curve(&ids, end, store, point)?;
            pooled.resize(own.len(), (0, 0.0));
            for (sum, (count, share)) in pooled.iter_mut().zip(own) {
                *sum = (count, sum.1 + share * ids.len() as f64 / all as f64);
            }
        }
        Ok(pooled)
    }

    fn listed_curves(&self, groups: &[Slot]) -> Result<Vec<Vec<(u64, Quartiles)>>, Failure> {
        let mut curves = vec![Vec::new(); groups.len()];
        let Some(mut rows) =
            CsvRows::open_if_present(&self.folder, Table::Curves.file_name(), "median")?
        else {
            return Ok(curves);
        };
        let (index, worst) =
            (Index::of(&self.manifest), self.manifest.goal().orient(f64::INFINITY));
        while rows.advance()? {
            let own = from_csv::group(&rows, &index)?;
            if let Some(place) = groups.iter().position(|&slot| own == slot.first()) {
                let [lower, median, upper] = ["q25", "median", "q75"]
                    .map(|name| rows.number(name).map(|own| own.unwrap_or(worst)));
                let quartiles = Quartiles { lower: lower?, median: median?, upper: upper? };
                curves[place].push((rows.count("evaluations")?, quartiles));
            }
        }
        curves.iter_mut().for_each(|curve| curve.sort_by_key(|&(evaluations, _)| evaluations));
        Ok(curves)
    }

    /// The evaluations and the diversity along a run's history. It needs the journals.
    ///
    /// Rows within 1% of each other's evaluations are thinned, so that a long log takes no memory.
    pub fn diversity(&mut self, run: &RunSummary) -> Result<Vec<(u64, f64)>, Failure> {
        let mut history: Vec<(u64, f64)> = Vec::new();
        let Some(store) = &mut self.store else { return Ok(history) };
        let Some(stored) = store.record(run.id)? else { return Ok(history) };
        let [evaluations, diversity] =
            ["evaluations", "diversity"].map(|name| place_of(HISTORY, name));
        let point = |line: &str| {
            let cell = |place: Option<usize>| line.split(',').nth(place?);
            Some((cell(evaluations)?.parse::<u64>().ok()?, cell(diversity)?.parse::<f64>().ok()?))
        };
        store.read_log(&stored.logs.history, |lines| {
            for row in lines.lines().filter_map(point) {
                if matches!(history[..], [.., (kept, _), _] if row.0 <= kept + kept / 100) {
                    history.pop();
                }
                history.push(row);
            }
            Ok(())
        })?;
        Ok(history)
    }

    /// The objectives of each point of a run's front. It needs the journals.
    pub fn front(&mut self, run: &RunSummary) -> Result<Vec<Vec<f64>>, Failure> {
        self.store.as_mut().map_or(Ok(Vec::new()), |store| store.front(run.id))
    }

    /// A run's `solution` cell.
    pub fn solution(&mut self, run: &RunSummary) -> Result<String, Failure> {
        if let Some(stored) = self.record(run)? {
            return Ok(stored.result.solution_cell());
        }
        let mut rows = CsvRows::open(&self.folder, Table::Runs.file_name(), "run_id")?;
        while rows.has("solution") && rows.advance()? {
            if rows.run_id()? == run.id {
                return Ok(rows.text("solution")?.to_owned());
            }
        }
        Ok(String::new())
    }
}
