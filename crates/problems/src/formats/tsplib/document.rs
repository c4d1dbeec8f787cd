//! The keywords of a TSPLIB file, each with its value or its lines of data.

use std::collections::HashMap;

use super::super::FormatError;
use super::super::error::quote;
use super::super::lines::{Line, is_separator};

const SETTINGS: [&str; 4] = ["TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT"];
const SECTIONS: [&str; 3] = ["NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"];

pub(super) struct Part<'a> {
    /// The line of the keyword.
    pub line: Line<'a>,
    /// The first word after the keyword, in upper case. Remarks may follow it in the file.
    pub value: String,
    pub data: Vec<Line<'a>>,
}

pub(super) struct Document<'a> {
    parts: HashMap<String, Part<'a>>,
}

impl<'a> Document<'a> {
    pub fn read(lines: &[Line<'a>]) -> Result<Self, FormatError> {
        let mut parts: HashMap<String, Part> = HashMap::new();
        let mut section = None;
        for &line in lines.iter().filter(|line| !line.is_empty()) {
            let text = line.trimmed();
            if !text.starts_with(char::is_alphabetic) {
                if let Some(part) = section.as_ref().and_then(|keyword| parts.get_mut(keyword)) {
                    part.data.push(line);
                } else if !parts.is_empty() && text.contains(char::is_numeric) {
                    return Err(line.error("these numbers are in no section"));
                }
                continue;
            }
            let (keyword, value) = keyword_and_value(text);
            check_supported(&keyword, &value).map_err(|cause| line.error(cause))?;
            section = SECTIONS.contains(&keyword.as_str()).then(|| keyword.clone());
            let is_setting = SETTINGS.contains(&keyword.as_str());
            if (is_setting || section.is_some())
                && parts.insert(keyword.clone(), Part { line, value, data: Vec::new() }).is_some()
            {
                return Err(line.error(format!("{keyword} is given twice")));
            }
        }
        Ok(Self { parts })
    }

    pub fn get(&self, keyword: &str) -> Result<&Part<'a>, FormatError> {
        let missing = || FormatError::new(1, format!("a TSPLIB file needs {keyword}"));
        self.parts.get(keyword).ok_or_else(missing)
    }
}

fn keyword_and_value(text: &str) -> (String, String) {
    let words = text.split(|character| is_separator(character) || character == ':');
    let mut words = words.filter(|word| !word.is_empty()).map(str::to_ascii_uppercase);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// Refuses what would change the problem if it were ignored.
fn check_supported(keyword: &str, value: &str) -> Result<(), String> {
    if keyword == "TYPE" && value != "TSP" {
        Err(format!("TYPE {} is not supported; only the symmetric TSP is", quote(value)))
    } else if keyword.ends_with("_SECTION") && !SECTIONS.contains(&keyword) {
        Err(format!("{} is not supported", quote(keyword)))
    } else {
        Ok(())
    }
}
