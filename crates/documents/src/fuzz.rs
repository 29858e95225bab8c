//! What must hold for any input, for the fuzzer. It parses in the fuzzer's own process.

use crate::{Format, Wanted, document::Document, excerpt};

const CHARS: usize = 16_000;

pub fn document(bytes: &[u8]) {
    let wanted = Wanted { chars: CHARS, ..Wanted::default() };
    let read = Document::open("", bytes.into()).and_then(|mut it| excerpt::of(&mut it, &wanted));
    for piece in read.into_iter().flat_map(|excerpt| excerpt.pieces) {
        assert!(piece.text.chars().count() <= CHARS);
    }
}

/// What is written can be opened again.
pub fn written(bytes: &[u8]) {
    for format in [Format::Xlsx, Format::Docx] {
        if let Ok((_, file)) = reins_compose::from_text(format, &String::from_utf8_lossy(bytes)) {
            assert_eq!(Document::open("", file).err(), None);
        }
    }
}
