//! From bytes to text. `encoding_rs` follows a byte order mark, and `chardetng` guesses without one.

use std::{borrow::Cow, sync::LazyLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

const DETECTED_BYTES: usize = 200_000;
const SNIFFED_BYTES: usize = 4096;

static IN_HEADER: LazyLock<Regex> = LazyLock::new(|| label_after("charset"));
static IN_MARKUP: LazyLock<Regex> =
    LazyLock::new(|| label_after(r"<(?:meta[^>]*charset|\?xml[^>]*encoding)"));

fn label_after(key: &str) -> Regex {
    Regex::new(&format!(r#"(?i-u){key}\s*=\s*["']?([\w:.-]+)"#)).expect("the pattern is a constant")
}

/// A whole file's text, and the encoding that it had.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let (text, encoding, _) = guess(bytes, false).decode(bytes);
    (text, encoding)
}

pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).0
}

/// For bytes that may name their encoding, and may have been cut off inside a character.
pub fn decode_response<'a>(bytes: &'a [u8], content_type: &str) -> Cow<'a, str> {
    let declared =
        |pattern: &Regex, text| Encoding::for_label_no_replacement(&pattern.captures(text)?[1]);
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let encoding = declared(&IN_HEADER, content_type.as_bytes())
        // Markup that could be read as ASCII is not UTF-16, whatever it says.
        .or_else(|| declared(&IN_MARKUP, start).map(Encoding::output_encoding));
    encoding.unwrap_or_else(|| guess(bytes, true)).decode(bytes).0
}

/// The detector is slow, so it is not given text that is already valid UTF-8.
fn guess(bytes: &[u8], may_be_cut: bool) -> &'static Encoding {
    let error = std::str::from_utf8(bytes).err();
    let Some(error) = error.filter(|error| error.error_len().is_some() || !may_be_cut) else {
        return UTF_8;
    };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(error.valid_up_to() + DETECTED_BYTES)], false);
    detector.guess(None, Utf8Detection::Deny)
}

pub fn looks_binary(decoded: &str) -> bool {
    let start = &decoded[..decoded.floor_char_boundary(SNIFFED_BYTES)];
    let controls =
        start.chars().filter(|c| c.is_ascii_control() && !c.is_ascii_whitespace() && *c != '\x1b');
    controls.count() * 50 > start.chars().count() || start.starts_with("%PDF-")
}
