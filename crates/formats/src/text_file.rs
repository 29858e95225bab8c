//! A text file's encoding and line ends, which the model never has to think about.

use std::time::Duration;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{DiffTag, TextDiff};

use crate::encoding::{decode, looks_binary};

const LINE_ENDS: [&str; 3] = ["\r\n", "\n", "\r"];
/// Past this the diff is still right, only longer than it need be.
const DIFF_TIME: Duration = Duration::from_secs(1);

pub struct TextFile {
    /// With `\n` for every line end.
    pub plain: String,
    /// With the file's own line ends.
    exact: String,
    pub encoding: &'static Encoding,
    has_mark: bool,
}

impl TextFile {
    /// Nothing if the bytes are not text.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (exact, encoding) = decode(bytes);
        let has_mark = Encoding::for_bom(bytes).is_some();
        let is_text = !exact.contains('\0') && !looks_binary(&exact);
        is_text.then(|| Self { plain: plain(&exact), exact: exact.into(), encoding, has_mark })
    }

    /// An empty file with no mark has no form to keep.
    pub fn is_blank(&self) -> bool {
        self.exact.is_empty() && !self.has_mark
    }

    /// False if some bytes mean nothing in the encoding, so that saving would change them.
    pub fn gives_back(&self, bytes: &[u8]) -> bool {
        self.encode(&self.exact).is_ok_and(|encoded| encoded == bytes)
    }

    /// The file's bytes with new text, or else a character that its encoding lacks. A line that
    /// stays or is changed keeps its own ending, and a new one gets the file's commonest.
    pub fn rewritten(&self, new_plain: &str) -> Result<Vec<u8>, char> {
        let old: Vec<&str> = lines(&self.exact).collect();
        let new: Vec<&str> = lines(new_plain).collect();
        let count = |end: &&str| old.iter().filter(|line| ending(line) == *end).count();
        let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or("\n");
        let mut exact = String::new();
        let mut push = |line: &str| {
            // A bare CR and the LF of an empty line after it would read as one line end.
            let is_joined = exact.ends_with('\r') && line == "\n";
            exact += if is_joined { "\r" } else { line };
        };
        for operation in diff(&self.plain, new_plain).ops() {
            match operation.as_tag_tuple() {
                (DiffTag::Equal, kept, _) => old[kept].iter().for_each(|line| push(line)),
                (_, removed, added) => {
                    let mut own =
                        old[removed].iter().map(|line| ending(line)).filter(|end| !end.is_empty());
                    new[added]
                        .iter()
                        .for_each(|line| push(&line.replace('\n', own.next().unwrap_or(usual))))
                }
            }
        }
        self.encode(&exact)
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, char> {
        let marked = [if self.has_mark { "\u{feff}" } else { "" }, text].concat();
        if self.encoding == UTF_16LE {
            return Ok(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let lacks = |c: &char| self.encoding.encode(c.encode_utf8(&mut [0; 4])).2;
        match self.encoding.encode(&marked) {
            (bytes, _, false) => Ok(bytes.into()),
            _ => Err(marked.chars().find(lacks).unwrap_or_default()),
        }
    }

    /// Named only where it was a guess or is unusual.
    pub fn encoding_note(&self) -> String {
        if self.encoding == UTF_8 { String::new() } else { format!(", {}", self.encoding.name()) }
    }
}

pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn diff<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new)
}

/// As many whole lines from that line and column as fit in `chars`, and the place that follows them.
pub fn part(text: &str, [line, column]: [usize; 2], chars: usize) -> (&str, Option<[usize; 2]>) {
    let offset = |text: &str, chars: usize| text.char_indices().nth(chars).map(|(at, _)| at);
    let rest = &text[text.split_inclusive('\n').take(line - 1).map(str::len).sum()..];
    let first_line = rest.split('\n').next().unwrap_or_default();
    let rest = &rest[offset(first_line, column - 1).unwrap_or(first_line.len())..];
    let Some(limit) = offset(rest, chars) else { return (rest, None) };
    match rest[..limit].rfind('\n') {
        Some(end) => (&rest[..=end], Some([line + rest[..=end].matches('\n').count(), 1])),
        None => (&rest[..limit], Some([line, column.saturating_add(chars)])),
    }
}

/// Each with its ending.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text
            .find(['\r', '\n'])
            .map_or(text.len(), |at| at + if text[at..].starts_with("\r\n") { 2 } else { 1 });
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

fn ending(line: &str) -> &'static str {
    LINE_ENDS.into_iter().find(|end| line.ends_with(end)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn edited(bytes: &[u8], old: &str, new: &str) -> Result<Vec<u8>, char> {
        let text = TextFile::decode(bytes).unwrap();
        assert!(text.gives_back(bytes) && text.plain.contains(old), "{:?}", text.plain);
        text.rewritten(&text.plain.replace(old, new))
    }

    #[test]
    fn an_edit_keeps_the_encoding_and_its_mark() {
        let encoders: [fn(&str) -> Vec<u8>; 5] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            |text| WINDOWS_1252.encode(text).0.into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for encode in encoders {
            let before = encode("Le thé coûte 5 €\r\nau café");
            assert_eq!(
                edited(&before, "5 €\n", "6 €\nà\n"),
                Ok(encode("Le thé coûte 6 €\r\nà\r\nau café"))
            );
        }
        let japanese = |text| SHIFT_JIS.encode(text).0.into_owned();
        let before = japanese("請求書を送ります。よろしくお願いします。\n");
        assert_eq!(
            edited(&before, "請求書", "領収書"),
            Ok(japanese("領収書を送ります。よろしくお願いします。\n"))
        );
        assert_eq!(edited(&before, "請求書", "🙂"), Err('🙂'));
    }

    #[test]
    fn only_changed_lines_take_the_usual_ending() {
        assert_eq!(edited(b"a\r\nb\nc\r\nd", "c", "x\ny").unwrap(), b"a\r\nb\nx\r\ny\r\nd");
        assert_eq!(edited(b"a\rb\r", "b", "b\nc").unwrap(), b"a\rb\rc\r");
        assert_eq!(edited(b"one line", "line", "line\ntwo").unwrap(), b"one line\ntwo");
    }

    #[test]
    fn binary_data_is_not_text_and_broken_text_is_not_rewritten() {
        for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"%PDF-1.7\n", b"PK\x03\x04\x14\0"] {
            assert!(TextFile::decode(bytes).is_none());
        }
        let broken = b"\xef\xbb\xbfcaf\xe9";
        assert!(!TextFile::decode(broken).unwrap().gives_back(broken));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_parts_are_bounded_and_add_up_to_the_text(text in "(é{0,12}\n?){0,6}", chars in 1..10_usize) {
            let mut whole = String::new();
            let mut next = Some([1, 1]);
            while let Some(place) = next {
                let piece;
                (piece, next) = part(&text, place, chars);
                prop_assert!(piece.chars().count() <= chars);
                whole += piece;
            }
            prop_assert_eq!(whole, text);
        }

        #[test]
        fn a_file_reads_back_as_it_was_written(old in "(a|é|\r|\n){0,12}", new in "(a|b|é|\n){0,12}") {
            let text = TextFile::decode(old.as_bytes()).unwrap();
            prop_assert_eq!(text.rewritten(&text.plain).unwrap(), old.as_bytes());
            prop_assert_eq!(TextFile::decode(&text.rewritten(&new).unwrap()).unwrap().plain, new);
        }
    }
}
