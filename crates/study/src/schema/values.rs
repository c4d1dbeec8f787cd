//! The forms of value that several keys share.

use archipel_core::kinds::Value;

/// A finite number or one of the words.
pub(super) fn number_or(value: &Value, words: &[&str]) -> Option<Value> {
    let number = value.as_real().filter(|number| number.is_finite()).map(Value::Real);
    number.or_else(|| word(value, words))
}

/// A whole number above 0 or one of the words.
pub(super) fn count_or(value: &Value, words: &[&str]) -> Option<Value> {
    value.as_integer().filter(|&count| count > 0).map(Value::Integer).or_else(|| word(value, words))
}

fn word(value: &Value, words: &[&str]) -> Option<Value> {
    words.contains(&value.as_text()?).then(|| value.clone())
}

/// A name as a CSV cell. A spreadsheet would run one that starts with `=`, `+`, `-` or `@`.
pub(crate) fn as_cell(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    format!("{guard}{}", name.replace(char::is_control, " "))
}
