//! What a fetch gives.

use reins_documents::Wanted;
use reins_tool::{ToolError, counted};
use url::Url;

const MAX_FILE_CHARS: usize = 2_000_000;
const ELSEWHERE: &str = "The browser can download it, for local_read.";

/// A page that has been fetched.
pub(crate) struct Document {
    pub url: Url,
    pub title: String,
    pub text: String,
    /// What the reader should know: an error status, or a part that is missing.
    pub notes: Vec<String>,
}

impl Document {
    /// From a PDF or an Office file. It blocks.
    pub fn of_file(url: Url, bytes: &[u8]) -> Result<Self, ToolError> {
        // An address need not end as the file's name does.
        let excerpt =
            reins_documents::read("", bytes, Wanted { chars: MAX_FILE_CHARS, ..Wanted::default() })
                .map_err(|cause| {
                    ToolError::failed(format!("The response cannot be read. {cause}"))
                })?;
        let scans = excerpt.pieces.iter().filter(|piece| piece.is_scan).count();
        let notes = [
            (scans > 0).then(|| {
                format!("It has {}, with no text. {ELSEWHERE}", counted(scans, "scanned page"))
            }),
            excerpt
                .next
                .as_ref()
                .map(|_| format!("It is too long, so its end is left out. {ELSEWHERE}")),
        ];
        let notes = notes.into_iter().flatten().collect();
        Ok(Self { url, title: excerpt.about(), text: excerpt.markdown(), notes })
    }
}
