//! From a response's bytes to its text.

use std::sync::LazyLock;

use regex::bytes::Regex;
use reins_formats::{decode_response, looks_binary};
use reins_tool::{ToolError, shorten};

static HTML_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^\s*<(?:!doctype html|html|head|body|title|!--)").expect("it is a constant")
});

pub(crate) struct Decoded {
    pub text: String,
    pub is_html: bool,
}

/// Refuses before the body is read what its type shows to be no text.
pub(crate) fn refuse_binary_type(content_type: &str) -> Result<(), ToolError> {
    let kind = media_type(content_type);
    let binary = ["image/", "audio/", "video/", "font/", "application/zip"];
    match binary.iter().any(|start| kind.starts_with(start)) && !kind.ends_with("+xml") {
        true => Err(not_text(&kind)),
        false => Ok(()),
    }
}

pub(crate) fn decode(bytes: &[u8], content_type: &str) -> Result<Decoded, ToolError> {
    let kind = media_type(content_type);
    let text = decode_response(bytes, content_type).into_owned();
    if looks_binary(&text) {
        return Err(not_text(&kind));
    }
    let is_untyped = kind.is_empty() || kind == "application/octet-stream";
    let is_html = kind.contains("html") || is_untyped && HTML_START.is_match(text.as_bytes());
    Ok(Decoded { text, is_html })
}

fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_lowercase()
}

fn not_text(kind: &str) -> ToolError {
    let kind = if kind.is_empty() { "no type given".into() } else { shorten(kind, 80) };
    ToolError::failed(format!(
        "The response is binary ({kind}), not text, so it was not read. The browser can open or download it."
    ))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn text_reads_the_same_however_its_character_set_is_told() {
        let russian = "Счёт за октябрь оплачен полностью, спасибо за ваш заказ";
        let with_meta =
            "<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>請求書";
        let false_meta = "<meta charset=utf-16>café";
        let utf16: Vec<u8> = "\u{feff}café".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, content_type, text) in [
            (&*WINDOWS_1252.encode("café €5").0, "text/plain; CHARSET=\"ISO-8859-1\"", "café €5"),
            (&SHIFT_JIS.encode(with_meta).0, "text/html", with_meta),
            (&WINDOWS_1251.encode(russian).0, "text/plain", russian),
            (&utf16, "text/plain; charset=iso-8859-1", "café"),
            (false_meta.as_bytes(), "text/html", false_meta),
            ("café".as_bytes(), "text/plain; charset=nonsense", "café"),
            (&"éé".as_bytes()[..3], "", "é\u{fffd}"),
        ] {
            assert_eq!(decode(bytes, content_type).unwrap().text, text);
        }
    }

    #[test]
    fn binary_data_is_refused_whatever_it_is_called() {
        for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"%PDF-1.7\n", b"PK\x03\x04\x14\0"] {
            assert!(
                decode(bytes, "text/html").is_err_and(|error| error.message.contains("binary"))
            );
        }
        assert!(decode(b"\n<!DOCTYPE html><p>", "").unwrap().is_html);
        assert!(!decode(b"<html>", "text/plain").unwrap().is_html);
    }
}
