//! A comparison as one page that loads nothing and runs no script.

mod axis;
mod canvas;
mod grid;
mod progress;
mod solution;
mod text;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::details::{Details, InstanceDetails, MOST_ALGORITHMS};
use crate::document::numbers::counted;
use crate::document::{findings, tables, without_verdict};
use crate::{Comparison, GridEffects};
use text::{MOST_ROWS, left_out, preformatted, table};

const MOST_STUDY_CHARACTERS: usize = 50_000;

/// The whole page.
pub(crate) fn render(comparison: &Comparison, details: &Details) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (details.title) }
                style { (PreEscaped(include_str!("style.css"))) (PreEscaped(canvas::dash_rules())) }
            }
            body {
                h1 { (details.title) }
                p.note { (details.summary) }
                (verdict(comparison, details))
                (all_tables(comparison))
                (all_instances(comparison, details))
                @for instance in &details.instances { (one_instance(comparison, instance)) }
                (pictures_left_out(comparison, details))
                (grid_search(comparison))
                (best_solutions(comparison, details))
                (study(details))
            }
        }
    };
    page.into_string() + "\n"
}

fn verdict(comparison: &Comparison, details: &Details) -> Markup {
    let warnings = [&details.warnings[..], &comparison.warnings[..]].concat();
    let findings = findings(comparison);
    let rest = "archipel compare prints all";
    html! {
        @for finding in findings.iter().take(MOST_ROWS) { p.verdict { (finding) } }
        (left_out(findings.len(), MOST_ROWS, "verdict", rest))
        @if findings.is_empty() { p.verdict { (without_verdict(comparison)) } }
        @if !warnings.is_empty() {
            h2 { "Warnings" }
            ul { @for warning in warnings.iter().take(MOST_ROWS) { li { (warning) } } }
            (left_out(warnings.len(), MOST_ROWS, "warning", rest))
        }
    }
}

fn all_tables(comparison: &Comparison) -> Markup {
    html! {
        @if !comparison.best_settings.is_empty() {
            h2 { "Tables" }
            @for each in tables::in_full(comparison) { (table(&each)) }
        }
    }
}

fn all_instances(comparison: &Comparison, details: &Details) -> Markup {
    let pooled = (comparison.instances.len() > 1)
        .then(|| progress::share_solved("Runs solved, pooled over instances", &details.pooled));
    let figures = [pooled.flatten(), grid::mean_ranks(comparison)];
    section("All instances", figures.into_iter().flatten().collect())
}

fn one_instance(comparison: &Comparison, instance: &InstanceDetails) -> Markup {
    let figures = [
        progress::convergence(instance, comparison),
        progress::share_solved("Runs solved", &instance.successes),
        progress::diversity(instance),
    ];
    let figures = figures.into_iter().flatten().chain(progress::fronts(instance));
    let has_target = !instance.successes.is_empty();
    html! {
        (section(&format!("The best settings on {}", instance.name), figures.collect()))
        @if has_target && instance.successes.iter().all(|own| own.times.is_empty()) {
            p.note { "None of these runs solved " (instance.name) ", so there is no share solved to draw." }
        }
    }
}

fn pictures_left_out(comparison: &Comparison, details: &Details) -> Markup {
    let counts = [
        (comparison.instances.len(), details.instances.len(), "instance"),
        (comparison.best_settings.len(), MOST_ALGORITHMS, "algorithm"),
    ];
    html! {
        @for (all, drawn, noun) in counts {
            @if all > drawn {
                p.note { "Only the first " (drawn) " of " (counted(all as u64, noun)) " are drawn. scripts/plot.py draws any of them." }
            }
        }
        @if !details.has_journals && !details.instances.is_empty() {
            p.note { "The folder has no journals, so diversity and fronts are left out." }
        }
    }
}

fn grid_search(comparison: &Comparison) -> Markup {
    let drawn = &comparison.best_settings[..comparison.best_settings.len().min(MOST_ALGORITHMS)];
    let grids = drawn.iter().enumerate().filter_map(|(series, best)| {
        Some((series, comparison.grids.iter().find(|grid| grid.algorithm == best.algorithm)?))
    });
    let grids: Vec<(usize, &GridEffects)> = grids.collect();
    html! {
        @if !grids.is_empty() {
            h2 { "The grid search" }
            p.note {
                "A score is the chance that a run beats another of the same algorithm on the same \
                 instance. Higher is better, and 50% is that algorithm's average."
            }
            div.figures { @for (_, each) in &grids { (grid::heat_map(each).unwrap_or_default()) } }
            div.figures { @for figure in grid::axis_effects(&grids) { (figure) } }
        }
    }
}

fn best_solutions(comparison: &Comparison, details: &Details) -> Markup {
    let figures = details.instances.iter().filter_map(|instance| {
        let best = instance.best_solution.as_ref()?;
        Some(solution::best_solution(&instance.name, best, comparison.measure))
    });
    section("The best solution found", figures.collect())
}

fn study(details: &Details) -> Markup {
    html! {
        h2 { "The study" }
        (preformatted(&details.study.text, MOST_STUDY_CHARACTERS, "manifest.toml has all"))
        @if details.study.needs_python {
            p { "Its fitness is a Python function. To repeat it, give that and the study to archipel.run." }
        } @else if details.study.is_whole {
            p { "To repeat it, save this as study.toml beside any files that it names, and run:" }
            pre { (details.study.command) }
        } @else {
            p { "This folder does not keep the study as it was written. manifest.toml lists every setting." }
        }
        @if !details.study.needs_python {
            p { "To check that some of its runs repeat, run this in the results folder:" }
            pre { "archipel verify ." @if details.study.has_program { " --allow-program" } }
        }
    }
}

/// Figures under a heading, if there are any.
fn section(heading: &str, figures: Vec<Markup>) -> Markup {
    html! {
        @if !figures.is_empty() {
            h2 { (heading) }
            div.figures { @for figure in figures { (figure) } }
        }
    }
}
