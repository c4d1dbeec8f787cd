//! What each axis of the grids does, as `compare --by` finds it.

use archipel_results::FolderRuns;
use indexmap::IndexSet;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::figures::of_study;
use super::runs::rounded;
use super::text::{self, isolated};
use crate::document::{TableBuilder, numbers};
use crate::judge::by_axis;
use crate::{Comparison, Design, Overall};

/// An axis with more values is a sample of a range, whose settings have no partners.
const MOST_VALUES: usize = 30;

/// One value of an axis against its first.
struct Contrast {
    axis: String,
    value: String,
    first: String,
    overall: Overall,
}

/// The tests of all axes.
#[derive(Default)]
pub(super) struct AxisTests {
    contrasts: Vec<Contrast>,
    warnings: Vec<String>,
}

impl AxisTests {
    pub fn of(results: &FolderRuns, comparison: &Comparison) -> Self {
        let axes = || comparison.grids.iter().flat_map(|grid| &grid.axes);
        let mut names: IndexSet<&String> = axes().map(|axis| &axis.name).collect();
        names.retain(|name| {
            axes().all(|axis| axis.name != **name || axis.values.len() <= MOST_VALUES)
        });
        let (mut tests, design) = (Self::default(), Design::of(&results.manifest));
        for axis in names {
            let Ok(values) = by_axis(&design, &results.runs, axis, None) else { continue };
            tests.contrasts.extend(values.best_settings.iter().filter_map(|rival| {
                let (value, first) = (rival.algorithm.clone(), values.baseline.clone());
                Some(Contrast { axis: axis.clone(), value, first, overall: rival.overall? })
            }));
            tests.warnings.extend(values.warnings);
        }
        tests
    }

    pub fn render(&self) -> Markup {
        let table = TableBuilder::new("by", "What each axis does", &self.contrasts)
            .names("axis", |own| Some(own.axis.clone()))
            .names("value", |own| Some(own.value.clone()))
            .names("baseline", |own| Some(own.first.clone()))
            .figures("ERT ratio", |own| Some(numbers::factor(own.overall.ert_ratio?.value)))
            .figures("A12", |own| Some(numbers::a12(own.overall.a12)))
            .figures("p (Holm)", |own| Some(numbers::p_value(own.overall.p)))
            .figures("verdict", |own| Some(own.overall.verdict().name().to_owned()))
            .note_if(
                |_| true,
                "Each value is set against the axis's first, in settings that are otherwise alike, \
                 as by `archipel compare --by`.",
            )
            .build();
        let caption = "A dot is filled where chance cannot explain it. Further right is better.";
        html! {
            @if let Some(mut table) = table {
                @let () = table.notes.extend_from_slice(&self.warnings);
                (text::table(&table))
                div.figures { (of_study("axis-tests", "Each value against its axis's first", caption)) }
            }
        }
    }

    pub fn data(&self) -> Value {
        let row = |Contrast { axis, value, first, overall }: &Contrast| {
            let name = isolated(&format!("{axis}: {value} against {first}"));
            json!({ "name": name, "wins": rounded(overall.a12), "verdict": overall.verdict().name() })
        };
        self.contrasts.iter().map(row).collect()
    }
}
