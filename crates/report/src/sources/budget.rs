//! Cuts the runs of all sources to one budget.
//!
//! A run is the beginning of the same run under any larger budget, so its trace tells how it would
//! have ended under a smaller one.

use archipel_results::{ENGINE, FolderRuns, RunSummary, StoredResult};
use archipel_study::Failure;

use super::{Named, Rival, Sources};
use crate::document::numbers::thousands;

/// Cuts to the budget that is asked for, or else to the smallest of the folders'. Returns where the
/// runs now end, if any was cut.
pub(crate) fn cut(
    sources: &mut Sources,
    asked: Option<u64>,
    warnings: &mut Vec<String>,
) -> Result<Option<u64>, Failure> {
    let budgets = Vec::from_iter(sources.folders.iter().map(|own| budget_of(&own.runs)));
    let poorest = (0..budgets.len()).min_by_key(|&place| budgets[place]).unwrap_or_default();
    let (least, poorest) = (budgets[poorest], sources.folders[poorest].title.clone());
    let stop = |own: &Named<FolderRuns>| own.runs.manifest.study.get("stop").cloned();
    let stop_alike = sources.folders.iter().all(|own| stop(own) == stop(&sources.folders[0]));
    let longest_rival = sources.rivals.iter().map(|own| own.runs.longest()).max().unwrap_or(0);
    let wanted = match asked {
        Some(0) => return Err(Failure::input("a budget needs at least one evaluation")),
        Some(asked) if asked > least => {
            let (asked, least) = (thousands(asked), thousands(least));
            return Err(Failure::input(format!(
                "the runs of {poorest} end at {least} evaluations, short of {asked}; raise `stop.evaluations` and run its study again"
            )));
        }
        Some(asked) => asked,
        // Equal rules are one budget, even in generations or seconds.
        None if stop_alike && longest_rival <= least => return Ok(None),
        None => least,
    };

    let count = last_exact(sources, &budgets, wanted)?;
    let mut is_cut = longest_rival > count;
    sources.rivals.iter_mut().for_each(|own| own.runs.cut(count));
    for (folder, &budget) in sources.folders.iter_mut().zip(&budgets) {
        visit(folder, budget, count, |run, result| {
            let share = count as f64 / run.observation.evaluations as f64;
            run.observation = result
                .observation_at(count)
                .ok_or("a run had nothing feasible by then, and its violation is not stored")?;
            run.generations = (run.generations as f64 * share) as u64;
            run.seconds = run.seconds.map(|seconds| seconds * share);
            is_cut = true;
            Ok(())
        })?;
        // The best settings under this budget may be others.
        folder.runs.chosen.take_if(|_| budget > count);
    }

    if asked.is_none() && is_cut {
        warnings.push(format!(
            "The budgets are unequal, so all runs are cut to the {} evaluations of {poorest}.",
            thousands(least)
        ));
    }
    if count < wanted {
        warnings.push(format!(
            "Not every run's best is stored at {} evaluations, so all are cut at {}, the last count where it is.",
            thousands(wanted),
            thousands(count)
        ));
    }
    Ok((is_cut || asked.is_some()).then_some(count))
}

/// The last count up to `wanted` at which the best of every run is known.
fn last_exact(sources: &mut Sources, budgets: &[u64], wanted: u64) -> Result<u64, Failure> {
    let mut count = wanted;
    // Each pass may find a trace that is not exact where the last one ended.
    loop {
        let rivals = sources.rivals.iter().map(|own| own.runs.last_exact(count));
        let mut exact = rivals.fold(count, u64::min);
        for (folder, &budget) in sources.folders.iter_mut().zip(budgets) {
            let is_front = folder.runs.manifest.has_fronts;
            visit(folder, budget, count, |_, result| {
                exact = exact.min(result.last_exact(count, is_front));
                Ok(())
            })?;
        }
        if exact == count {
            return Ok(count);
        }
        if exact <= 1 {
            return Err(Failure::input(format!(
                "up to {} evaluations, there is no count at which every run's hypervolume is \
                 known; run the study with that budget",
                thousands(wanted)
            )));
        }
        count = exact;
    }
}

/// Warns of other programs that were stopped well short of the budget.
pub(crate) fn short_rivals(sources: &Sources, cut: Option<u64>) -> Vec<String> {
    let budgets = sources.folders.iter().map(|own| budget_of(&own.runs));
    let budget = cut.or(budgets.min()).filter(|&budget| budget < u64::MAX).unwrap_or(0);
    let warning = |own: &Named<Rival>| {
        let spent = own.runs.budget().filter(|&spent| spent < budget - budget / 20)?;
        Some(format!(
            "The unsolved runs of {} end by {} evaluations, short of the budget of {}. If that was \
             their limit, add --budget {spent}.",
            own.title,
            thousands(spent),
            thousands(budget)
        ))
    };
    sources.rivals.iter().filter_map(warning).collect()
}

/// The evaluations that a folder's runs were allowed.
fn budget_of(folder: &FolderRuns) -> u64 {
    let has_other =
        ["generations", "seconds"].iter().any(|key| folder.manifest.key("stop", key).is_some());
    let unsolved = folder.runs.iter().map(|run| run.observation).filter(|run| !run.solved);
    let longest = unsolved.map(|run| run.evaluations).max().filter(|_| has_other);
    longest.or(folder.manifest.count("stop.evaluations")).unwrap_or(u64::MAX)
}

/// Hands on each of a folder's runs that goes past `count`, with what is stored of it. Fails if the
/// runs would have been others under that budget.
fn visit(
    folder: &mut Named<FolderRuns>,
    budget: u64,
    count: u64,
    mut handle: impl FnMut(&mut RunSummary, &StoredResult) -> Result<(), &'static str>,
) -> Result<(), Failure> {
    if budget <= count {
        return Ok(());
    }
    let Named { title, runs: folder, .. } = folder;
    let refuse = |cause: &str| {
        Failure::input(format!(
            "cannot cut the runs of {title} to {} evaluations: {cause}",
            thousands(count)
        ))
    };
    obstacle(folder).map_or(Ok(()), |cause| Err(refuse(cause)))?;
    for place in 0..folder.runs.len() {
        let run = folder.runs[place];
        let stored = folder.record(&run)?.ok_or_else(|| refuse("its journals are missing"))?;
        if stored.result.extras.read_budget {
            return Err(refuse(
                "they read their budget, as `linear` adaptation does, and so depend on it",
            ));
        }
        if run.observation.evaluations > count {
            handle(&mut folder.runs[place], &stored.result).map_err(refuse)?;
        }
    }
    Ok(())
}

fn obstacle(folder: &FolderRuns) -> Option<&'static str> {
    let manifest = &folder.manifest;
    let groups = folder.runs.iter().filter(|run| run.slot.replicate == 1);
    let mut settings = groups.map(|run| manifest.setting(run.slot).1);
    let obstacles = [
        (manifest.has_noise, "a noisy run's solution is scored again only at its end"),
        (manifest.engine != ENGINE, "in the engine that made them, the budget changed a run"),
        (manifest.key("stop", "seconds").is_some(), "runs under `stop.seconds` do not repeat"),
        (settings.any(|own| own.is_asynchronous()), "`async` islands do not repeat"),
    ];
    obstacles.into_iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
}
