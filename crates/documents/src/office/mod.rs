//! Text documents and presentations as Markdown.

pub(crate) mod docx;
mod drawing;
mod numbering;
pub(crate) mod odf;
pub(crate) mod pptx;

/// No table is wider, and a damaged count of spanned columns would fill the memory.
const MOST_COLUMNS: usize = 1024;
