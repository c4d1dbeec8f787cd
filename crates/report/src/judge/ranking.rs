//! All the best settings ranked together: which lead, and their mean ranks over instances.

use archipel_analysis::{
    Friedman, Observation, critical_difference, friedman, mean_ranks, run_a12, wilcoxon,
};
use archipel_results::FolderRuns;
use archipel_study::Phase;
use indexmap::IndexMap;

use super::choice::Choice;
use crate::{BestSetting, Design, DesignInstance, Ranking};

/// With fewer units, Wilcoxon's test cannot reach 5%.
const FEWEST_UNITS: usize = 6;

/// What the instances of one unit add up to.
#[derive(Default)]
struct Unit {
    /// For each algorithm, the mean ranks of its runs.
    ranks: Vec<f64>,
    /// How far the first algorithm's A12 against the last is above a half, which has one scale on
    /// all instances.
    lead: f64,
    instances: f64,
}

/// The units, each known by its BBOB function and size, or else by the place of its instance.
#[derive(Default)]
struct Units(IndexMap<Result<(u32, usize), usize>, Unit>);

impl Units {
    /// Adds each algorithm's runs on the instance at a place, and gives their mean ranks there.
    /// Only an instance on which every algorithm has runs counts.
    fn add(
        &mut self,
        place: usize,
        instance: &DesignInstance,
        samples: &[impl AsRef<[Observation]>],
    ) -> Option<Vec<f64>> {
        let (first, last) = (samples.first()?.as_ref(), samples.last()?.as_ref());
        if samples.iter().any(|runs| runs.as_ref().is_empty()) {
            return None;
        }
        let ranks = mean_ranks(&Vec::from_iter(samples.iter().map(|runs| vec![runs])));
        // COCO's numbers of one function in one size are near copies, and no further evidence.
        let function = instance.function.map(|function| (function, instance.genes));
        let unit = self.0.entry(function.ok_or(place)).or_default();
        unit.ranks.resize(ranks.len(), 0.0);
        unit.ranks.iter_mut().zip(&ranks).for_each(|(sum, rank)| *sum += rank);
        unit.lead += run_a12(first, last) - 0.5;
        unit.instances += 1.0;
        Some(ranks)
    }

    /// Nothing, without two algorithms and enough units.
    fn ranking(&self) -> Option<Ranking> {
        let (units, algorithms) = (&self.0, self.0.first()?.1.ranks.len());
        if units.len() < FEWEST_UNITS || algorithms < 2 {
            return None;
        }
        // Rounded, so that equal sums tie.
        let round = |value: f64| (value * 1e9).round();
        let scores = units.values().map(|unit| unit.ranks.iter().copied().map(round).collect());
        let Friedman { p, mean_ranks, .. } = friedman(&Vec::from_iter(scores));
        let leads = Vec::from_iter(units.values().map(|unit| round(unit.lead / unit.instances)));
        let (p, critical_difference) = match algorithms {
            2 => (wilcoxon(&leads), None),
            count => (p, Some(critical_difference(count, units.len()))),
        };
        let unit =
            if units.values().any(|unit| unit.instances > 1.0) { "function" } else { "instance" };
        Some(Ranking { instances: units.len(), unit, mean_ranks, p, critical_difference })
    }
}

/// Marks the settings that lead, and ranks them if there are enough units.
pub(super) fn rank(
    design: &Design,
    choices: &[Choice],
    phase: Phase,
    best_settings: &mut [BestSetting],
) -> Option<Ranking> {
    let (mut units, mut totals) = (Units::default(), vec![0.0; choices.len()]);
    for (place, instance) in design.instances(phase).iter().enumerate() {
        let samples = choices.iter().map(|own| &own.best.samples(phase)[place].observations);
        let Some(ranks) = units.add(place, instance, &Vec::from_iter(samples)) else { continue };
        for (best, leads) in best_settings.iter_mut().zip(leaders(&ranks)) {
            best.results[place].as_mut()?.leads = leads;
        }
        totals.iter_mut().zip(&ranks).for_each(|(sum, rank)| *sum += rank);
    }
    for (best, leads) in best_settings.iter_mut().zip(leaders(&totals)) {
        best.leads = leads;
    }
    units.ranking()
}

impl Ranking {
    /// That of some of a folder's best settings, in either phase, on the instances with these names.
    pub fn among(
        results: &FolderRuns,
        settings: &[&BestSetting],
        phase: Phase,
        names: &[String],
    ) -> Option<Self> {
        let (design, mut units) = (Design::of(&results.manifest), Units::default());
        let instances = design.instances(phase).iter().enumerate();
        for (place, instance) in
            instances.filter(|(_, own)| names.iter().any(|name| name == own.name))
        {
            let samples = settings.iter().map(|best| results.observations(best.slot(phase, place)));
            units.add(place, instance, &Vec::from_iter(samples));
        }
        units.ranking()
    }
}

/// For each rank, whether it is the lowest. Where all are alike, none leads.
fn leaders(ranks: &[f64]) -> Vec<bool> {
    let lowest = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    let is_lowest = |rank: &f64| rank - lowest < 1e-9;
    let all_tie = ranks.iter().all(is_lowest);
    ranks.iter().map(|rank| is_lowest(rank) && !all_tie).collect()
}
