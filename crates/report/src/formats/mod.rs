//! The forms that a comparison can take. Each sets the same words and tables in its own way.

pub(crate) mod csv;
pub(crate) mod html;
pub(crate) mod latex;
pub(crate) mod markdown;
pub(crate) mod terminal;
pub(crate) mod text_chart;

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
    /// One page with the tables and pictures, which opens offline
    Html,
}
