//! The latest pages, kept so that a cursor goes on in the same text with no second request.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use reins_host::locked;
use reins_tool::{ToolError, quote, shorten};
use url::Url;

use crate::Document;

const PAGES_KEPT: usize = 4;
const PART_CHARS: usize = 8000;

#[derive(Default)]
pub(crate) struct RecentPages(Mutex<VecDeque<Part>>);

#[derive(Clone)]
pub(crate) struct Part {
    /// Random, so that a cursor from before a restart never opens another page.
    page: u16,
    document: Arc<Document>,
    start: usize,
}

impl RecentPages {
    /// Returns the first part.
    pub fn keep(&self, document: Document) -> Part {
        let page = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u16;
        let first = Part { page, document: Arc::new(document), start: 0 };
        if first.end() < first.document.text.len() {
            let mut pages = locked(&self.0);
            pages.truncate(PAGES_KEPT - 1);
            pages.push_front(first.clone());
        }
        first
    }

    pub fn part(&self, cursor: &str) -> Result<Part, ToolError> {
        let pages = locked(&self.0);
        let found = cursor.trim().split_once('-').and_then(|(page, start)| {
            let first = pages.iter().find(|kept| format!("f{}", kept.page) == page)?;
            let start =
                start.parse().ok().filter(|start| first.document.text.is_char_boundary(*start))?;
            Some(Part { start, ..first.clone() })
        });
        found.ok_or_else(|| {
            ToolError::refused(
                "That cursor is unknown or stale. Fetch the `url` again without one.",
            )
        })
    }
}

impl Part {
    pub fn url(&self) -> &Url {
        &self.document.url
    }

    /// At the end of a line, if there is one in the second half.
    fn end(&self) -> usize {
        let rest = &self.document.text[self.start..];
        let Some((limit, _)) = rest.char_indices().nth(PART_CHARS) else {
            return self.document.text.len();
        };
        self.start
            + rest[..limit].rfind('\n').filter(|end| *end > limit / 2).map_or(limit, |end| end + 1)
    }

    pub fn print(&self) -> String {
        let Document { url, title, text, notes } = &*self.document;
        let mut lines =
            vec![format!("Page: {} {}", quote(&shorten(title, 150)), shorten(url.as_str(), 500))];
        lines.extend(notes.iter().cloned());
        let end = self.end();
        lines.push(text[self.start..end].trim_end_matches('\n').into());
        if end < text.len() {
            let left = text[end..].chars().count();
            lines.push(format!(
                "More: {left} characters are left. Go on with web_fetch and cursor \"f{}-{end}\".",
                self.page
            ));
        }
        lines.join("\n")
    }
}
