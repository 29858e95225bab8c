//! A read: the frames' outlines joined into one, with a ref on each element.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use reins_tool::{defuse, element_line, quote, shorten};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Budget, Id, Line, Outline, present};
use crate::{Fault, Result, Visit, state::Document};

const MAX_FRAME_DEPTH: usize = 4;
const FRAMES_PER_DOCUMENT: usize = 8;

#[derive(Clone, Serialize)]
pub(crate) struct Read {
    #[serde(flatten)]
    pub budget: Budget,
    pub within: Option<Id>,
    pub query: Option<String>,
    pub cursor: Option<Id>,
}

impl Default for Read {
    fn default() -> Self {
        Self { budget: Budget::DEFAULT, within: None, query: None, cursor: None }
    }
}

impl Budget {
    pub const DEFAULT: Self = Self { max_chars: 3000, max_elements: 40 };
    pub const LARGEST: Self = Self { max_chars: 5000, max_elements: 120 };

    fn share(self, parts: usize) -> Self {
        Self {
            max_chars: (self.max_chars / parts).max(1),
            max_elements: (self.max_elements / parts).max(1),
        }
    }

    fn after(self, lines: &[Line]) -> Self {
        let chars: usize = lines
            .iter()
            .map(|line| if let Line::Text { text } = line { text.chars().count() } else { 0 })
            .sum();
        let elements = lines.iter().filter(|line| matches!(line, Line::Element { .. })).count();
        Self {
            max_chars: self.max_chars.saturating_sub(chars),
            max_elements: self.max_elements.saturating_sub(elements),
        }
    }
}

#[derive(Deserialize)]
struct About {
    url: String,
    title: String,
    ready: String,
}

impl Visit {
    /// `Page: "Title" URL`, and whether it is still loading.
    pub async fn page_line(&self, document: &Arc<Document>) -> Result<String> {
        let About { url, title, ready } = self.ask(document, "about", ()).await?;
        self.with_tab(|tab| (tab.shown_url, tab.title) = (tab.url().into(), title.clone()))?;
        let loading = if ready == "complete" {
            ""
        } else {
            "\nStill loading; what is here so far can be used."
        };
        Ok(format!(
            "Page: {} {}{loading}",
            quote(&defuse(&shorten(&title, 150))),
            shorten(&url, 500)
        ))
    }

    /// The page's line and its outline.
    pub async fn read_page(&self, document: &Arc<Document>, read: Read) -> Result<Vec<String>> {
        let (lines, page) =
            tokio::try_join!(self.read(document, read, 0), self.page_line(document))?;
        Ok([page].into_iter().chain(lines).collect())
    }

    pub fn read<'a>(
        &'a self,
        document: &'a Arc<Document>,
        read: Read,
        depth: usize,
    ) -> BoxFuture<'a, Result<Vec<String>>> {
        async move {
            let mut outline: Outline = self.look(document, "read", present(json!(read))).await?;
            let (left, half) = (read.budget.after(&outline.lines), read.budget.share(2));
            if frames_in(&outline.lines) > 0
                && (left.max_chars < half.max_chars / 2
                    || left.max_elements < half.max_elements / 2)
            {
                // The frame that holds the real content must not be starved by the page round it.
                outline = self.ask(document, "read", Read { budget: half, ..read.clone() }).await?;
            }
            self.with_tab(|tab| tab.shown.insert(document.frame.clone(), document.serial))?;
            let mut lines = self.print_with_frames(document, &outline.lines, &read, depth).await?;
            if let Some(cursor) = outline.cursor {
                let whose = if depth == 0 { "More" } else { "More in this frame" };
                lines.push(format!(
                    "{whose}: browser_get_content with cursor \"c{}\", or with a query.",
                    self.names().cursor_for(document, cursor)
                ));
            }
            Ok(lines)
        }
        .boxed()
    }

    /// Prints lines, reading each frame among them in its place with what is left of the budget.
    pub async fn print_with_frames(
        &self,
        document: &Arc<Document>,
        lines: &[Line],
        read: &Read,
        depth: usize,
    ) -> Result<Vec<String>> {
        let budget = read.budget.after(lines).share(frames_in(lines).clamp(1, FRAMES_PER_DOCUMENT));
        let (mut printed, mut frames) = (Vec::new(), 0);
        for line in lines {
            let heading = self.print(document, line);
            let Line::Frame { id, .. } = line else {
                printed.push(heading);
                continue;
            };
            frames += 1;
            let inner = match frames <= FRAMES_PER_DOCUMENT && depth < MAX_FRAME_DEPTH {
                true => {
                    self.read_frame(
                        document,
                        *id,
                        Read { budget, query: read.query.clone(), ..Read::default() },
                        depth + 1,
                    )
                    .await
                }
                false => Err(Fault::refused("Read it by its ref.")),
            };
            match inner {
                Ok(inner) if inner.is_empty() => {}
                Ok(inner) => printed
                    .extend([heading].into_iter().chain(inner).chain(["End of frame.".into()])),
                Err(fault @ (Fault::Dialog(_) | Fault::Disconnected | Fault::TabClosed)) => {
                    return Err(fault);
                }
                Err(fault) => printed.push(format!("{heading} was not read. {fault}")),
            }
        }
        Ok(printed)
    }

    async fn read_frame(
        &self,
        parent: &Document,
        element: Id,
        read: Read,
        depth: usize,
    ) -> Result<Vec<String>> {
        // One frozen advertisement must not use up the whole call.
        let hurried = Self { deadline: self.within(self.remaining() / 3), ..self.clone() };
        let document = self.child_document(parent, element).await?;
        if !self.may_show_frame(&document) {
            return Err(Fault::refused(
                "It is of a site that this call was not approved for. Read it by its ref.",
            ));
        }
        hurried.read(&document, read, depth).await
    }

    pub fn print(&self, document: &Arc<Document>, line: &Line) -> String {
        match line {
            Line::Text { .. } => print(line, None),
            Line::Element { id, .. } | Line::Frame { id, .. } => {
                print(line, Some(self.names().ref_for(document, *id)))
            }
        }
    }
}

pub(crate) fn print(line: &Line, number: Option<u64>) -> String {
    match line {
        Line::Text { text } => defuse(text).into(),
        Line::Frame { name, .. } => element_line("frame", name, number, "", ""),
        Line::Element { role, name, row, state, .. } => {
            let [state, row] = [state, row].map(|part| part.as_deref().unwrap_or_default());
            element_line(role, name, number, state, row)
        }
    }
}

fn frames_in(lines: &[Line]) -> usize {
    lines.iter().filter(|line| matches!(line, Line::Frame { .. })).count()
}
