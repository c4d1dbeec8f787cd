//! The best settings' median curves, picked out of `curves.csv`.

use std::path::Path;

use super::sheet::Sheet;
use super::{BestSetting, Phase, ReportError};

/// Gives each outcome its curve, if the folder has one.
pub(super) fn attach(
    folder: &Path,
    phase: Phase,
    best_settings: &mut [BestSetting],
) -> Result<(), ReportError> {
    let Some(mut row) = Sheet::open_if_present(folder.join("curves.csv"))? else {
        return Ok(());
    };
    while row.advance()? {
        if row.text("phase")? != phase.name() {
            continue;
        }
        let (algorithm, setting) = (row.text("algorithm")?, row.text("setting")?);
        let instance = row.text("instance")?;
        let outcome = best_settings
            .iter_mut()
            .find(|best| best.algorithm == algorithm && best.setting == setting)
            .and_then(|best| best.outcomes.iter_mut().find(|each| each.instance == instance));
        if let Some(outcome) = outcome
            && let Some(median) = row.optional("median", Sheet::number)?
        {
            outcome.curve.push((row.count("evaluations")?, median));
        }
    }
    Ok(())
}
