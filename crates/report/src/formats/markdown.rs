//! A comparison in GitHub's Markdown.

use super::terminal::columns;
use crate::Comparison;
use crate::document::{Table, findings, tables};

/// The tables, then the findings.
pub(crate) fn render(comparison: &Comparison) -> String {
    let findings = findings(comparison).into_iter().map(|text| paragraph(&text));
    tables::in_full(comparison).map(table).chain(findings).collect::<Vec<_>>().join("\n")
}

fn table(table: Table) -> String {
    let line = |cells: &[String], is_bold: bool| -> Vec<String> {
        let cell = |text: &String| match escape(text.trim()) {
            text if is_bold => format!("| **{text}**"),
            text => format!("| {text}"),
        };
        cells.iter().map(cell).chain(["|".to_owned()]).collect()
    };
    let mut rule = vec!["| ---".to_owned(); table.header.len()];
    rule.push("|".to_owned());
    let mut lines = vec![line(&table.header, false), rule];
    lines.extend(table.rows.iter().map(|row| line(&row.cells, row.leads)));
    let notes: String =
        table.notes_with_bold().map(|note| format!("\n{}", paragraph(note))).collect();
    format!("**{}**\n\n{}{notes}", escape(table.title.trim()), columns(&lines))
}

/// A name that opens a paragraph must not make it a block of code, or item 1 of a list.
fn paragraph(text: &str) -> String {
    let mut text = escape(text.trim());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 0 && text[digits..].starts_with(['.', ')']) {
        text.insert(digits, '\\');
    }
    text + "\n"
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        // Some renderers turn two hyphens into a dash.
        let second_hyphen = character == '-' && escaped.ends_with('-');
        if second_hyphen || r"\`*_[]<>|&~#$^".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
