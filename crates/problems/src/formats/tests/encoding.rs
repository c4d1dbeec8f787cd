use super::super::decode;
use super::assert_refused;

const TEXT: &str = "Größe €\n1 · 2\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_text() {
    for text in [TEXT.to_owned(), format!("\u{feff}{TEXT}"), TEXT.replace('\n', "\r\n")] {
        assert_eq!(decode(text.as_bytes()).unwrap(), TEXT);
        assert_eq!(decode(&utf16(&text, u16::to_le_bytes)).unwrap(), TEXT);
        assert_eq!(decode(&utf16(&text, u16::to_be_bytes)).unwrap(), TEXT);
    }
    assert_eq!(decode(b"Gr\xf6\xdfe \x80\r1 \xb7 2\r").unwrap(), TEXT);
}

#[test]
fn spaces_and_a_missing_last_line_feed_are_kept() {
    assert_eq!(decode(b"\ta = 1  \n\n b").unwrap(), "\ta = 1  \n\n b");
    assert_eq!(decode(b"").unwrap(), "");
}

#[test]
fn what_is_not_text_is_refused() {
    assert_refused(decode(b"PK\x03\x04\x14\x00\x00\x00"), 1, "binary");
    assert_refused(decode(b"one\r\ntwo\x00"), 2, "binary");
    assert_refused(decode(b"\xef\xbb\xbfone\n\xff"), 2, "UTF-8");
    assert_refused(decode(b"\xff\xfea\x00b"), 1, "UTF-16");
    assert_refused(decode(b"\xff\xfe\x00\xd8a\x00"), 1, "UTF-16");
}
