//! New documents: a workbook from CSV, and a Word document or a PDF from Markdown.

mod blocks;
mod docx;
mod error;
mod mark;
mod pdf;
mod typist;
mod xlsx;

use serde::{Deserialize, Serialize};

pub use self::{
    error::Result,
    typist::{Typed, Typist},
    xlsx::{check_cell, from_rows},
};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Xlsx,
    Docx,
    Pdf,
}

impl Format {
    /// By an extension in lower case.
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "xlsx" => Some(Self::Xlsx),
            "docx" => Some(Self::Docx),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// Whether Reins made it from text, and nothing has changed it since. Writing it anew then loses
/// nothing that text could not say.
pub fn is_as_written(bytes: &[u8]) -> bool {
    mark::is_marked(bytes) || pdf::is_as_written(bytes)
}

/// Notes on what was not as expected, and the file.
pub fn from_text(format: Format, text: &str) -> Result<(Vec<String>, Vec<u8>)> {
    let text = text.trim_start_matches('\u{feff}');
    if format == Format::Xlsx {
        return xlsx::from_csv(text);
    }
    let (blocks, notes) = blocks::of(text)?;
    let bytes = if format == Format::Pdf { pdf::write(&blocks)? } else { docx::write(&blocks)? };
    Ok((notes, bytes))
}
