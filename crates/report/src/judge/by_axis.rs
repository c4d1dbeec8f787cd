//! The values of one axis as rivals, each over all of its settings.

use archipel_analysis::{
    IntervalEstimate, Observation, PairedTest, Seeded, expected_running_time, paired_test, reason,
    run_a12,
};
use archipel_results::RunSummary;
use archipel_study::{Failure, Phase};
use indexmap::IndexMap;

use super::contrast::{corrected, figures, observations, spending};
use super::pairing::{Member, paired, value_of};
use super::runs::{Sample, SettingRuns, group};
use crate::document::numbers::counted;
use crate::{BestSetting, Comparison, Contrast, Design, Overall};

/// Sets each value of `axis` against the baseline, which is the first by default, on the search's
/// runs.
pub(crate) fn by_axis(
    design: &Design,
    runs: &[RunSummary],
    axis: &str,
    baseline: Option<&str>,
) -> Result<Comparison, Failure> {
    let (settings, unfinished) = (group(design, runs), (runs.len() as u64) < design.planned_runs);
    let values = values(design, &settings, axis)?;
    let place =
        baseline.map_or(Some(0), |wanted| values.get_index_of(wanted)).ok_or_else(|| {
            let (wanted, all) = (baseline.unwrap_or_default(), listed(values.keys()));
            Failure::input(format!("`{axis}` has no value `{wanted}`; it has {all}"))
        })?;
    let runs = Runs::of(design, &values);
    let (mut rivals, mut warnings) = (Vec::new(), Vec::new());
    for (index, (value, members)) in values.iter().enumerate() {
        let result = |instance| {
            let sample = Some(runs.sample(members, instance)).filter(|own| !own.is_empty())?;
            Some(figures(&sample, design.maximise, |runs| bare(expected_running_time(runs))))
        };
        let mut rival = BestSetting {
            algorithm: value.clone(),
            chosen_from: members.len(),
            results: (0..design.instances(Phase::Search).len()).map(result).collect(),
            place: members[0].runs.place,
            ..BestSetting::default()
        };
        if index != place {
            let pairing = paired(members, &values[place], axis);
            runs.contrast(&pairing.pairs, &mut rival);
            let both = format!("{axis} = {value} and {}", values.keys()[place]);
            if !pairing.confounded.is_empty() {
                let others = listed(&pairing.confounded);
                warnings.push(format!("The settings of {both} also differ in {others}, which may be the cause of a difference."));
            }
            if pairing.unpaired > 0 {
                let count = counted(pairing.unpaired as u64, "setting");
                warnings.push(format!("The test of {both} leaves out {count} with no partner."));
            }
        }
        rivals.push(rival);
    }
    let comparison =
        super::assemble(design, Phase::Search, &values.keys()[place], corrected(rivals));
    Ok(Comparison { axis: Some(axis.to_owned()), unfinished, warnings, ..comparison })
}

type Values<'a> = IndexMap<String, Vec<Member<'a>>>;

/// The settings with each value, in study order. Where the key varies within some algorithms, the
/// others have nothing to pair and are left out.
fn values<'a>(
    design: &Design<'a>,
    settings: &'a [Vec<SettingRuns<'a>>],
    axis: &str,
) -> Result<Values<'a>, Failure> {
    let varies = |own: &[SettingRuns]| {
        let mut values = own.iter().filter_map(|runs| value_of(runs.setting, axis));
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    let is_axis = settings.iter().any(|own| varies(own));
    let mut values = Values::new();
    for (algorithm, own) in design.algorithms.iter().zip(settings) {
        for runs in own.iter().take(if varies(own) == is_axis { own.len() } else { 0 }) {
            if let Some(value) = value_of(runs.setting, axis) {
                let member = Member { algorithm, runs, pairs_within_algorithm: is_axis };
                values.entry(value.to_string()).or_default().push(member);
            }
        }
    }
    if values.len() < 2 {
        let axes = design.algorithms.iter().flat_map(|algorithm| &algorithm.axes);
        let axes = indexmap::IndexSet::<&String>::from_iter(axes.filter(|own| *own != axis));
        let advice =
            if axes.is_empty() { String::new() } else { format!("; try {}", listed(axes)) };
        return Err(Failure::input(format!(
            "`{axis}` does not take two values among the settings that have runs{advice}"
        )));
    }
    Ok(values)
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

/// Runs that share seeds and come from unlike settings give no honest bootstrap.
fn bare(value: f64) -> IntervalEstimate {
    IntervalEstimate { value, interval: None, is_reliable: true }
}

/// Picks the runs that count.
struct Runs<'a> {
    design: &'a Design<'a>,
    /// A race gives its better settings more runs, so only those that all had count.
    replicates: u64,
}

/// The runs of two values in one pair of settings on one instance.
type Cell<'a> = [Sample<'a>; 2];

impl<'a> Runs<'a> {
    fn of(design: &'a Design<'a>, values: &Values) -> Self {
        let samples = values.values().flatten().flat_map(|own| own.runs.samples(Phase::Search));
        let fewest = samples.map(Sample::count).filter(|&count| count > 0).min();
        Self { design, replicates: fewest.filter(|_| design.is_race).unwrap_or(u64::MAX) }
    }

    fn sample<'m>(&self, members: &[Member<'m>], instance: usize) -> Sample<'m> {
        let runs = members.iter().flat_map(|own| &own.runs.samples(Phase::Search)[instance].runs);
        let runs = runs.copied().filter(|run| run.slot.replicate <= self.replicates);
        Sample::of(runs.collect(), self.design.instances(Phase::Search)[instance].has_target)
    }

    /// Fills in the tests, with no p corrected yet.
    fn contrast(&self, pairs: &[[Vec<Member>; 2]], rival: &mut BestSetting) {
        let (mut all, mut pooled) = (Vec::new(), Vec::new());
        for (instance, result) in rival.results.iter_mut().enumerate() {
            let cells =
                pairs.iter().map(|pair| pair.each_ref().map(|side| self.sample(side, instance)));
            let cells = Vec::from_iter(cells.filter(|cell| !cell.iter().any(Sample::is_empty)));
            if let (Some(result), [first, ..]) = (result, &cells[..]) {
                let sides = [0, 1].map(|side| {
                    let runs = cells.iter().flat_map(|cell| &cell[side].runs);
                    Sample::of(runs.copied().collect(), first[side].has_target)
                });
                result.contrast = Some(on_instance(&cells, &sides));
                pooled.push(sides);
                all.extend(cells);
            }
        }
        rival.overall = (!all.is_empty()).then(|| overall(&all, &pooled));
    }
}

fn test(cells: &[Cell], view: fn(&Observation) -> Observation) -> PairedTest {
    let seed = |run: &RunSummary| (run.slot.instance as u64) << 32 | run.slot.replicate;
    let seeded = |side: &Sample| -> Vec<Seeded> {
        side.runs.iter().map(|run| (seed(run), view(&run.observation))).collect()
    };
    paired_test(&Vec::from_iter(cells.iter().map(|[own, other]| (seeded(own), seeded(other)))))
}

fn mean_a12(cells: &[Cell]) -> f64 {
    let a12 = |[own, other]: &Cell| run_a12(&own.observations, &other.observations);
    cells.iter().map(a12).sum::<f64>() / cells.len() as f64
}

fn on_instance(cells: &[Cell], [own, other]: &[Sample; 2]) -> Contrast {
    let p_by = |view| own.has_target.then(|| test(cells, view).p);
    let PairedTest { p, smallest_p, .. } = test(cells, |run| *run);
    let ratio =
        expected_running_time(&own.observations) / expected_running_time(&other.observations);
    Contrast {
        p_success: p_by(|run| Observation::new(0, run.solved, 0.0)),
        p_evaluations: p_by(|run| Observation::new(run.evaluations, run.solved, 0.0)),
        p_fitness: test(cells, |run| Observation::new(0, false, run.cost)).p,
        p_rank: p,
        p_holm: p,
        smallest_p,
        a12: mean_a12(cells),
        ert_ratio: (!ratio.is_nan()).then(|| bare(ratio)),
        has_better_median: None,
    }
}

fn overall(cells: &[Cell], instances: &[[Sample; 2]]) -> Overall {
    let PairedTest { p, smallest_p, first_leads } = test(cells, |run| *run);
    let pairs = Vec::from_iter(cells.iter().map(|[own, other]| (own, other)));
    let solvable = || instances.iter().filter(|sides| sides[0].has_target);
    let sides = [0, 1].map(|side| spending(solvable().map(|sides| &sides[side])));
    let [own, other] = sides.map(|side| side.evaluations / side.solved as f64);
    Overall {
        instances: instances.len(),
        p,
        smallest_p,
        a12: mean_a12(cells),
        is_ahead: first_leads,
        reason: reason(&observations(&pairs), first_leads),
        own: sides[0],
        baseline: sides[1],
        ert_ratio: (!(own / other).is_nan()).then(|| bare(own / other)),
    }
}
