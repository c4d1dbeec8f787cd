//! Reasons to doubt a comparison: those that a plan can foresee, and those that only runs show.

mod choice;
mod costs;
mod elites;
mod facts;
mod fairness;
mod results;
mod runs;

pub(crate) use costs::measured_costs;
pub use facts::SettingFacts;
pub use fairness::fairness_warnings;
pub(crate) use results::of_results;
pub(crate) use runs::of_runs;
