//! Says which algorithm of a results folder is better, by how much, and how sure that is.
//!
//! [`Report::compare`] makes a [`Comparison`], and [`Report::render`] writes it in a [`Format`].
//! Nothing here prints.
//!
//! | Module | Job |
//! |---|---|
//! | `sources` | The runs of several folders and other programs, cut to one budget and joined |
//! | `judge` | Figures and tests, from the runs |
//! | `warnings` | Reasons to doubt them. [`fairness_warnings`] gives those that a plan can foresee. |
//! | `document` | The comparison as sentences and tables of plain text |
//! | `solution` | The best solutions, as the page draws them |
//! | `islands` | What the islands did, in sentences |
//! | `formats` | A module for each format. A new one also needs its arm in [`Report::render`]. |
//!
//! This crate is a part of `archipel` and may change in any release. Depend on `archipel`.

mod compare;
mod comparison;
mod design;
mod document;
mod formats;
mod islands;
mod judge;
mod report;
mod solution;
mod sources;
#[cfg(test)]
mod tests;
mod warnings;

pub use comparison::{
    AxisEffect, BestSetting, Comparison, Contrast, GridEffects, InstanceResult, Overall, Ranking,
    Spending, Success, Verdict,
};
pub use design::{Design, DesignInstance};
pub use document::numbers::{counted, thousands};
pub use formats::Format;
pub use formats::html::pictured_islands;
pub use formats::terminal::columns;
pub use islands::{explain_folder, explain_run};
pub use report::Report;
pub use sources::{Question, Source};
pub use warnings::{SettingFacts, fairness_warnings};
