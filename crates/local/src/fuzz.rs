//! What must hold for any input, for the fuzzer.

use reins_formats::text_file::TextFile;

pub fn file(bytes: &[u8]) {
    if let Some(text) = TextFile::decode(bytes).filter(|text| text.gives_back(bytes)) {
        assert_eq!(text.rewritten(&text.plain).as_deref(), Ok(bytes));
    }
}
