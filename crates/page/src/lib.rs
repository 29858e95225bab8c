//! An action on a page and what it caused, as values. Pure.
//!
//! An [`Act`] on its [`Target`]s is what a call means to do, and a [`Report`] is what came of it.
//! The journal stores all three, so these types are a stored format: add variants and optional
//! fields, and rename nothing. Prose is made from them last, in `render`, and is never read back.

mod act;
mod extraction;
mod mask;
mod node;
mod observation;
mod render;
mod report;
mod surprise;
mod target;
mod text;
mod words;

pub use act::*;
pub use extraction::*;
pub use mask::Mask;
pub use node::*;
pub use observation::*;
pub use render::Card;
pub use report::*;
pub use surprise::Surprise;
pub use target::*;
pub use text::{defuse, quote, shorten};
pub use words::{counted, has_words, words_of};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
