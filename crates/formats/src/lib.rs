//! Text encodings and delimited tables, as people really save them. Pure.

pub mod delimited;
mod encoding;
pub mod sheet;
pub mod text_file;

pub use encoding::{decode_response, decode_text, looks_binary};
