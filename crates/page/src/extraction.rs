//! A list that was collected into a file.

use serde::{Deserialize, Serialize};

use crate::{Element, is_default};

pub const MOST_PAGES: usize = 2000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extraction {
    pub rows: usize,
    pub pages: usize,
    /// In the workspace.
    pub path: String,
    pub columns: Vec<String>,
    /// The first rows, with long values cut short.
    pub sample: Vec<Vec<String>>,
    pub end: ListEnd,
    pub source: ListSource,
}

/// How to collect the same list on another day.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ListSource {
    /// Of the table, or else of the rows.
    pub selector: String,
    /// A table's own, which it must still have.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub next: Option<Pager>,
    /// Those to keep, each as its name or as `New=old`. Empty for all.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
}

/// The control that brings more rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pager {
    pub name: String,
    /// For one with no name.
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<String>,
}

/// Why the collecting ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ListEnd {
    Reached,
    /// As many pages as were asked for have been taken.
    PageLimit,
    /// This control seems to bring more, and was not to be clicked.
    More(Element),
    /// The next page was one that had been taken before.
    Loop,
    /// In words for anyone.
    Broken(String),
}
