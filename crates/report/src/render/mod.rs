//! Turns a comparison into text. Nothing here prints.

mod chart;
mod csv;
mod latex;
mod markdown;
mod numbers;
mod sentence;
mod tables;
mod terminal;
#[cfg(test)]
mod tests;

use crate::Comparison;

pub use chart::convergence;
pub use numbers::thousands;
pub use terminal::columns;

/// The forms that a comparison can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A summary for the terminal
    Table,
    /// Every test in full precision, one row for each other algorithm and instance
    Csv,
    /// Tables of every instance, in GitHub's Markdown
    Markdown,
    /// The same tables, to \input into a LaTeX document
    Latex,
}

/// The comparison without its warnings, in whole lines.
pub fn comparison(comparison: &Comparison, format: Format) -> String {
    let blocks = match format {
        Format::Csv => return csv::contrasts(comparison),
        Format::Table => terminal::blocks(comparison),
        Format::Markdown => markdown::blocks(comparison),
        Format::Latex => latex::blocks(comparison),
    };
    blocks.join("\n")
}
