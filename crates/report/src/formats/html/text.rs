//! Tables, notes and quoted text. Every value is escaped as it enters the markup.

use maud::{Markup, html};

use crate::document::Table;
use crate::document::numbers::{counted, thousands};

/// A longer table or list is cut short.
pub(super) const MOST_ROWS: usize = 400;
/// A longer table starts folded.
const MOST_OPEN_ROWS: usize = 30;
/// A longer name wraps.
const LONGEST_UNWRAPPED: usize = 28;

pub(super) fn table(table: &Table) -> Markup {
    let content = html! {
        div.scroll {
            table {
                thead { tr { @for heading in &table.header { th { (heading) } } } }
                @for row in table.rows.iter().take(MOST_ROWS) {
                    tr class=[row.leads.then_some("leads")] {
                        @for cell in &row.cells {
                            td class=[(cell.len() > LONGEST_UNWRAPPED).then_some("long")] { (cell) }
                        }
                    }
                }
            }
        }
        (left_out(table.rows.len(), MOST_ROWS, "row", "archipel compare --format markdown lists all"))
        @for note in table.notes_with_bold() { p.note { (note) } }
    };
    html! {
        h3 id=(table.id) { (table.title) }
        @if table.rows.len() > MOST_OPEN_ROWS {
            details { summary { (counted(table.rows.len() as u64, "row")) } (content) }
        } @else {
            (content)
        }
    }
}

/// Says that only the first `shown` of `all` things are there, if so, and where to find the rest.
pub(super) fn left_out(all: usize, shown: usize, noun: &str, rest: &str) -> Markup {
    html! {
        @if all > shown {
            p.note { "This shows the first " (thousands(shown as u64)) " of " (counted(all as u64, noun)) "; " (rest) "." }
        }
    }
}

/// A text as it is, up to so many characters. `rest` says where to find the whole of a longer one.
pub(super) fn preformatted(text: &str, most: usize, rest: &str) -> Markup {
    html! {
        pre { (text.chars().take(most).collect::<String>()) }
        (left_out(text.chars().count(), most, "character", rest))
    }
}
