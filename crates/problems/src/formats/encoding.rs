//! From the bytes of a file to its text.

use super::FormatError;

/// What Windows-1252 puts at 0x80 to 0x9F, the only place where it differs from Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
///
/// The mark is dropped and every line ends in LF. Nothing else changes.
///
/// # Errors
///
/// The bytes are not text, or break the encoding that they start in.
pub fn decode(bytes: &[u8]) -> Result<String, FormatError> {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest)?,
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if is_utf16(bytes, u16::from_le_bytes) => utf16(bytes, u16::from_le_bytes)?,
        _ if is_utf16(bytes, u16::from_be_bytes) => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes).unwrap_or_else(|_| bytes.iter().copied().map(windows_1252).collect()),
    };
    match text.find(is_binary) {
        Some(position) => Err(error_after(&text[..position], "this is a binary file, not text")),
        None => Ok(with_line_feeds(&text)),
    }
}

fn utf8(bytes: &[u8]) -> Result<String, FormatError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        error_after(&valid, "the file starts as UTF-8, but this line is not")
    })
}

/// Mostly Latin text in UTF-16 has a zero in every other byte, which no other text has.
fn is_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    let (pairs, rest) = bytes.as_chunks();
    let latin = pairs.iter().filter(|&&pair| (1..0x100).contains(&unit(pair))).count();
    rest.is_empty() && 2 * latin > pairs.len()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, FormatError> {
    let (pairs, rest) = bytes.as_chunks();
    let broken = |text: &str| error_after(text, "the file starts as UTF-16, but this line is not");
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(broken(&text)) }
}

fn windows_1252(byte: u8) -> char {
    match byte {
        0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }
}

/// Control characters that no editor writes. DOS ends its text files with 0x1A.
fn is_binary(character: char) -> bool {
    character < ' ' && !character.is_whitespace() && character != '\x1a'
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn error_after(text: &str, cause: &str) -> FormatError {
    FormatError::new(with_line_feeds(text).matches('\n').count() + 1, cause)
}
