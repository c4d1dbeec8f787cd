//! A comparison in GitHub's Markdown.

use crate::Comparison;

use super::sentence::findings;
use super::tables::{self, Table};
use super::terminal::columns;

/// The tables, then the findings.
pub(super) fn blocks(comparison: &Comparison) -> Vec<String> {
    let findings = findings(comparison).into_iter().map(|text| paragraph(&text));
    tables::in_full(comparison).map(table).chain(findings).collect()
}

fn table(table: Table) -> String {
    let row = |cells: &Vec<String>| -> Vec<String> {
        cells.iter().map(|cell| format!("| {}", escape(cell))).chain(["|".to_owned()]).collect()
    };
    let mut rows: Vec<Vec<String>> = table.rows.iter().map(row).collect();
    let mut rule = vec!["| ---".to_owned(); table.rows[0].len()];
    rule.push("|".to_owned());
    rows.insert(1, rule);
    format!("**{}**\n\n{}", escape(table.title.trim()), columns(&rows))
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
