//! A comparison as LaTeX that needs no package.

use console::measure_text_width;

use crate::Comparison;
use crate::document::{Row, Table, findings, tables};

// Widths are counted in characters, which at `\footnotesize` are about half an em each.
const EMS_A_CHARACTER: f64 = 0.55;
/// What fits the text of an `article`, and one of two columns.
const PAGE_WIDTH: usize = 75;
const COLUMN_WIDTH: usize = 44;
/// The space between two columns.
const GAP: usize = 2;

/// A table cannot break across pages, so a longer one is set as several.
const LINES_TO_A_TABLE: usize = 40;

/// A column of names that has to be wrapped keeps at least this width.
const NARROWEST_NAMES: usize = 9;
/// A word too long for its column may break after every so many characters.
const PIECE: usize = 4;

/// The tables, then the findings.
pub(crate) fn render(comparison: &Comparison) -> String {
    let paragraph =
        |text: String| format!("{{\\sloppy {}\\par}}\n", breakable(&text, COLUMN_WIDTH));
    let findings = findings(comparison).into_iter().map(paragraph);
    tables::in_full(comparison).map(table).chain(findings).collect::<Vec<_>>().join("\n")
}

/// How a column is set.
struct Column {
    width: usize,
    wraps: bool,
}

/// Narrows the widest columns of names until the table fits the page.
fn layout(table: &Table) -> Vec<Column> {
    let natural = |column: usize| {
        let cells = table.rows.iter().map(|row| row.cells[column].as_str());
        let widest = cells.chain(heading_lines(&table.header[column])).map(width).max();
        widest.unwrap_or(0)
    };
    let natural: Vec<usize> = (0..table.header.len()).map(natural).collect();
    let capped = |cap: usize| {
        let columns = natural.iter().zip(&table.holds_names);
        columns.map(move |(&width, &holds_names)| {
            let wraps = holds_names && width > cap;
            Column { width: if wraps { cap } else { width }, wraps }
        })
    };
    let fits =
        |&cap: &usize| capped(cap).map(|column| column.width + GAP).sum::<usize>() <= PAGE_WIDTH;
    capped((NARROWEST_NAMES..PAGE_WIDTH).rev().find(fits).unwrap_or(NARROWEST_NAMES)).collect()
}

/// Capitals, `m` and `w` are about two thirds wider than other characters.
fn width(text: &str) -> usize {
    let wide = text.chars().filter(|letter| letter.is_uppercase() || "mw".contains(*letter));
    measure_text_width(text) + wide.count() * 2 / 3
}

/// A long heading takes two lines.
fn heading_lines(heading: &str) -> impl Iterator<Item = &str> {
    heading.splitn(if heading.len() > 8 { 2 } else { 1 }, ' ')
}

fn table(table: Table) -> String {
    let columns = layout(&table);
    let is_wide = columns.iter().map(|column| column.width + GAP).sum::<usize>() > COLUMN_WIDTH;
    let environment = if is_wide { "table*" } else { "table" };
    let specification = |column: &Column| match column.width as f64 * EMS_A_CHARACTER {
        ems if column.wraps => format!("p{{{ems:.1}em}}"),
        _ => "l".to_owned(),
    };
    let specification: String = columns.iter().map(specification).collect();
    let heading = |heading: &String| {
        let lines: Vec<String> = heading_lines(heading).map(escape).collect();
        format!("\\shortstack[l]{{\\strut {}\\strut}}", lines.join("\\\\"))
    };
    let header = table.header.iter().map(heading).collect::<Vec<_>>().join(" & ");
    let notes: Vec<&str> = table.notes_with_bold().collect();
    let caption =
        breakable(format!("{}. {}", table.title, notes.join(" ")).trim_end(), COLUMN_WIDTH);

    let parts = parts(&table.rows, &columns);
    let mut text = String::new();
    for (index, rows) in parts.iter().enumerate() {
        let (caption, label) = match index {
            0 => (caption.clone(), table.id.to_owned()),
            _ => (
                format!("Table~\\ref{{tab:archipel-{}}}, continued.", table.id),
                format!("{}-{}", table.id, index + 1),
            ),
        };
        let rows: String = rows.iter().map(|each| row(each, &columns)).collect();
        text += &format!(
            "\\begin{{{environment}}}[!htbp]\n\
             \\caption{{{caption}}}\\label{{tab:archipel-{label}}}\n\
             \\smallskip\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\
             \\begin{{tabular}}{{{specification}}}\n\\hline\n{header} \\\\\n\\hline\n{rows}\\hline\n\
             \\end{{tabular}}\n\\end{{{environment}}}\n"
        );
        // LaTeX can hold back only a few dozen tables.
        if parts.len() > 1 {
            text += "\\clearpage\n";
        }
    }
    text
}

/// The rows, in runs that fit a page.
fn parts<'a>(rows: &'a [Row], columns: &[Column]) -> Vec<Vec<&'a Row>> {
    let (mut parts, mut lines) = (vec![Vec::new()], 0);
    for row in rows {
        let cells = row.cells.iter().zip(columns);
        let heights = cells.map(|(cell, column)| width(cell).div_ceil(column.width));
        let height = heights.max().unwrap_or(1);
        if lines > 0 && lines + height > LINES_TO_A_TABLE {
            parts.push(Vec::new());
            lines = 0;
        }
        lines += height;
        parts.last_mut().expect("there is a first part").push(row);
    }
    parts
}

fn row(row: &Row, columns: &[Column]) -> String {
    let cell = |(text, column): (&String, &Column)| {
        let mut cell = if column.wraps { breakable(text, column.width) } else { escape(text) };
        if row.leads {
            // The plain bold series is wider than the widths allow for.
            cell = format!("\\textbf{{\\fontseries{{b}}\\selectfont {cell}}}");
        }
        if column.wraps { format!("\\raggedright\\hspace{{0pt}}{cell}") } else { cell }
    };
    let cells: Vec<String> = row.cells.iter().zip(columns).map(cell).collect();
    format!("{} \\tabularnewline\n", cells.join(" & "))
}

/// Escapes a text, and lets any word that is wider than `room` break.
fn breakable(text: &str, room: usize) -> String {
    let word = |word: &str| {
        if width(word) <= room {
            return escape(word);
        }
        let characters: Vec<char> = word.chars().collect();
        let pieces = characters.chunks(PIECE).map(|piece| escape(&String::from_iter(piece)));
        pieces.collect::<Vec<_>>().join("\\penalty500{}")
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '%' | '&' | '#' | '$' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row, the end of the one before would take these as its own.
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
        '†' => r"\dag{}",
        // The field's own notation, as in (μ+λ).
        'μ' => r"$\mu$",
        'λ' => r"$\lambda$",
        _ => return None,
    })
}
