//! The pages, slides or sheets that a document is read by.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Label {
    /// A text document, which has no pages until it is printed.
    #[default]
    Whole,
    Page(usize),
    Slide(usize),
    Sheet(String),
}

impl fmt::Display for Label {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::Page(number) => write!(to, "Page {number}"),
            Self::Slide(number) => write!(to, "Slide {number}"),
            Self::Sheet(name) => write!(to, "Sheet {}", reins_page::quote(name)),
        }
    }
}

#[derive(Default)]
pub(crate) struct Section {
    pub label: Label,
    pub notes: Vec<String>,
    /// What every part of a sheet starts with: the letters of its columns.
    pub head: String,
    /// In a sheet, each line is the row of that number.
    pub text: String,
    /// Its words can be had only from a picture of it.
    pub is_scan: bool,
}
