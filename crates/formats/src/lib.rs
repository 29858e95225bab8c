//! Text encodings, delimited tables as people really save them, and Markdown. Pure.

pub mod delimited;
mod encoding;
pub mod markdown;
pub mod sheet;
pub mod text_file;

pub use encoding::{decode_response, decode_text, looks_binary};
