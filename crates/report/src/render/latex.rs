//! A comparison as LaTeX that needs no package.

use crate::Comparison;

use super::sentence::findings;
use super::tables::{self, Table};

/// A `tabular` cannot break across pages, so a long table is set as several.
const ROWS_TO_A_TABULAR: usize = 36;

/// The tables, then the findings.
pub(super) fn blocks(comparison: &Comparison) -> Vec<String> {
    let findings = findings(comparison).into_iter().map(|text| escape(&text) + "\n");
    tables::in_full(comparison).map(table).chain(findings).collect()
}

fn table(table: Table) -> String {
    let (header, body) = (&table.rows[0], &table.rows[1..]);
    // A setting's label can be far longer than a line.
    let column = |heading: &String| if heading == "setting" { "p{0.6\\linewidth}" } else { "l" };
    let layout: String = header.iter().map(column).collect();
    let (title, header) = (escape(&table.title), row(header));
    let tabular = |rows: &[Vec<String>]| {
        let rows: String = rows.iter().map(|cells| row(cells)).collect();
        format!(
            "\\begin{{center}}\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\
             \\textbf{{{title}}}\\\\*[1ex]\n\
             \\begin{{tabular}}{{{layout}}}\n\\hline\n{header}\\hline\n{rows}\\hline\n\
             \\end{{tabular}}\n\\end{{center}}\n"
        )
    };
    body.chunks(ROWS_TO_A_TABULAR).map(tabular).collect()
}

fn row(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| escape(cell)).collect();
    format!("{} \\\\\n", cells.join(" & "))
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '%' | '&' | '#' | '$' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row, the `\\` before it would take these as its own.
            '[' | '*' => escaped.extend(['{', character, '}']),
            // Two in a row would join into a dash, or a low quotation mark.
            '-' | ',' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            _ => match command(character) {
                Some(command) => escaped.push_str(command),
                None => escaped.push(character),
            },
        }
    }
    escaped
}

/// For the characters that LaTeX would obey, or set as something else.
fn command(character: char) -> Option<&'static str> {
    Some(match character {
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}",
        '\'' => r"\textquotesingle{}",
        '"' => r"\texttt{\char34}",
        '–' => r"\textendash{}",
        // The field's own notation, as in (μ+λ).
        'μ' => r"$\mu$",
        'λ' => r"$\lambda$",
        _ => return None,
    })
}
