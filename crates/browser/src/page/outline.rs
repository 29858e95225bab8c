//! A read: the frames' outlines joined into one, with a ref on each element.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use reins_page::{Element, Gap, Node, Observation, Page, shorten};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Budget, Line, Outline, present};
use crate::{
    Fault, Result, TabCall,
    document::{Document, Id},
};

const MAX_FRAME_DEPTH: usize = 4;
const FRAMES_PER_DOCUMENT: usize = 8;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Read {
    #[serde(flatten)]
    pub budget: Budget,
    /// The caller named no budget, so a page that no read could hold gets a smaller one.
    pub may_shrink: bool,
    /// Each link comes with its address.
    pub links: bool,
    pub text_only: bool,
    pub within: Option<Id>,
    pub query: Option<String>,
    pub cursor: Option<Id>,
}

impl Default for Read {
    fn default() -> Self {
        Self {
            budget: Budget::DEFAULT,
            may_shrink: true,
            links: false,
            text_only: false,
            within: None,
            query: None,
            cursor: None,
        }
    }
}

impl Budget {
    pub const DEFAULT: Self = Self { max_chars: 6000, max_elements: 250 };
    pub const LARGEST: Self = Self { max_chars: 12_000, max_elements: 400 };

    fn share(self, parts: usize) -> Self {
        Self {
            max_chars: (self.max_chars / parts).max(1),
            max_elements: (self.max_elements / parts).max(1),
        }
    }

    fn after(self, lines: &[Line]) -> Self {
        let chars: usize =
            lines
                .iter()
                .map(|line| {
                    if let Line::Text { spans } = line {
                        spans.notated().chars().count()
                    } else {
                        0
                    }
                })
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

impl TabCall {
    pub async fn page(&self, document: &Arc<Document>) -> Result<Page> {
        let About { url, title, ready } = self.ask(document, "about", ()).await?;
        self.with_tab(|tab| (tab.shown_url, tab.title) = (tab.url().into(), title.clone()))?;
        Ok(Page {
            title: shorten(&title, 150),
            address: shorten(&url, 500),
            loading: ready != "complete",
            profile: self.driver.kind.profile().map(ToString::to_string),
        })
    }

    pub async fn read_page(&self, document: &Arc<Document>, read: Read) -> Result<Observation> {
        let (outline, page) = tokio::try_join!(self.read(document, read, 0), self.page(document))?;
        Ok(Observation { page: Some(page), outline, ..Observation::default() })
    }

    pub fn read<'a>(
        &'a self,
        document: &'a Arc<Document>,
        read: Read,
        depth: usize,
    ) -> BoxFuture<'a, Result<Vec<Node>>> {
        async move {
            let mut outline: Outline = self.look(document, "read", present(json!(read))).await?;
            let left = read.budget.after(&outline.lines);
            let kept = read.budget.share(4);
            if frames_in(&outline.lines) > 0
                && (left.max_chars < kept.max_chars / 2
                    || left.max_elements < kept.max_elements / 2)
            {
                // The frame that holds the real content must not be starved by the page round it.
                let budget =
                    Budget { max_chars: kept.max_chars * 3, max_elements: kept.max_elements * 3 };
                outline = self.ask(document, "read", Read { budget, ..read.clone() }).await?;
            }
            self.with_tab(|tab| tab.shown.insert(document.frame.clone(), document.serial))?;
            let mut nodes = self.nodes_with_frames(document, outline.lines, &read, depth).await?;
            if let Some(cursor) = outline.cursor {
                let cursor = self.names().cursor_for(document, cursor);
                nodes.push(Node::Gap(Gap::More { cursor, in_frame: depth > 0 }));
            }
            Ok(nodes)
        }
        .boxed()
    }

    /// Reads each frame among the lines in its place, with what is left of the budget.
    pub async fn nodes_with_frames(
        &self,
        document: &Arc<Document>,
        lines: Vec<Line>,
        read: &Read,
        depth: usize,
    ) -> Result<Vec<Node>> {
        let budget =
            read.budget.after(&lines).share(frames_in(&lines).clamp(1, FRAMES_PER_DOCUMENT));
        let mut nodes = Vec::new();
        let mut frames = 0;
        for line in lines {
            let frame = if let Line::Frame { id, .. } = line { Some(id) } else { None };
            let (id, element) = match (frame, self.node(document, line)) {
                (Some(id), Node::Frame { element, .. }) => (id, element),
                (_, node) => {
                    nodes.push(node);
                    continue;
                }
            };
            frames += 1;
            let inner = match frames <= FRAMES_PER_DOCUMENT && depth < MAX_FRAME_DEPTH {
                true => {
                    let read = Read { budget, within: None, cursor: None, ..read.clone() };
                    self.read_frame(document, id, read, depth + 1).await
                }
                false => Err(Fault::refused("Read it by its ref.")),
            };
            match inner {
                Ok(inner) if inner.is_empty() => {}
                Ok(inner) => nodes.push(Node::Frame { element, nodes: inner, unread: None }),
                Err(fault @ (Fault::Dialog(_) | Fault::Disconnected | Fault::TabClosed)) => {
                    return Err(fault);
                }
                Err(fault) => nodes.push(Node::Frame {
                    element,
                    nodes: Vec::new(),
                    unread: Some(fault.to_string()),
                }),
            }
        }
        Ok(nodes)
    }

    async fn read_frame(
        &self,
        parent: &Document,
        element: Id,
        read: Read,
        depth: usize,
    ) -> Result<Vec<Node>> {
        // One frozen advertisement must not use up the whole call.
        let hurried = Self { deadline: self.within(self.remaining() / 3), ..self.clone() };
        let document = self.child_document(parent, element).await?;
        if !self.may_show_frame(&document) {
            return Err(Fault::refused("It is of a site that this call was not approved for.")
                .advise("Read it by its ref."));
        }
        hurried.read(&document, read, depth).await
    }

    /// With a ref for whatever the line names.
    pub fn node(&self, document: &Arc<Document>, line: Line) -> Node {
        node_of(line, |id| Some(self.names().ref_for(document, id)))
    }

    pub fn nodes(&self, document: &Arc<Document>, lines: Vec<Line>) -> Vec<Node> {
        lines.into_iter().map(|line| self.node(document, line)).collect()
    }
}

pub(crate) fn node_of(line: Line, ref_for: impl Fn(Id) -> Option<u64>) -> Node {
    match line {
        Line::Text { spans } => Node::Text(spans),
        Line::Element { id, element } => Node::Element(Element { number: ref_for(id), ..element }),
        Line::Frame { id, name } => Node::Frame {
            element: Element {
                role: "frame".into(),
                name,
                number: ref_for(id),
                ..Element::default()
            },
            nodes: Vec::new(),
            unread: None,
        },
        Line::Gap { mut gap } => {
            if let Gap::Folded { part }
            | Gap::Code { part }
            | Gap::OnScroll { part }
            | Gap::TooDeep { part }
            | Gap::Drawing { part } = &mut gap
            {
                *part = ref_for(*part).unwrap_or_default();
            }
            Node::Gap(gap)
        }
    }
}

fn frames_in(lines: &[Line]) -> usize {
    lines.iter().filter(|line| matches!(line, Line::Frame { .. })).count()
}
