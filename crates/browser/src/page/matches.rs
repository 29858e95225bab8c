//! A target given by a selector or a name, which must match exactly one element of all the frames.

use std::{fmt, sync::Arc, time::Duration};

use futures_util::future::join_all;
use reins_page::{Trouble, TroubleKind, quote, shorten};
use reins_tool::{ErrorKind, refuse};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::Instant;

use super::{Budget, Line, present};
use crate::{Fault, Result, TabCall, document::Document, names::Handle};

const MAX_BYTES: usize = 2000;
const LISTED: usize = 10;
const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Serialize)]
pub(crate) struct Named<'a> {
    pub name: Option<&'a str>,
    pub role: Option<&'a str>,
    #[serde(rename = "in")]
    pub place: Option<&'a str>,
    pub purpose: Option<Purpose>,
}

/// It decides between a field and a button of one name.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    Value,
    Submit,
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The {}", shorten(self.role.unwrap_or("name"), 30))?;
        self.name.iter().try_for_each(|name| write!(f, " {}", quote(&shorten(name, 100))))?;
        self.place.iter().try_for_each(|place| write!(f, " in {}", quote(&shorten(place, 100))))
    }
}

#[derive(Deserialize)]
struct InFrame {
    count: usize,
    lines: Vec<Line>,
}

pub(crate) struct Matches {
    pub count: usize,
    /// The first matches, or else what comes near.
    lines: Vec<(Arc<Document>, Line)>,
}

impl Matches {
    fn gather(documents: Vec<Arc<Document>>, answers: Vec<Result<InFrame>>) -> Result<Self> {
        let mut frames = Vec::new();
        for (index, (document, answer)) in documents.into_iter().zip(answers).enumerate() {
            match answer {
                Ok(found) => frames.push((document, found)),
                Err(Fault::Gone) if index > 0 => {}
                Err(fault) => return Err(fault),
            }
        }
        let count = frames.iter().map(|(_, found)| found.count).sum();
        frames.retain(|(_, found)| count == 0 || found.count > 0);
        let lines = frames.into_iter().flat_map(|(document, found)| {
            found.lines.into_iter().map(move |line| (document.clone(), line))
        });
        Ok(Self { count, lines: lines.collect() })
    }

    pub fn only(&self) -> Option<Handle> {
        match &self.lines[..] {
            [(document, Line::Element { id, .. })] if self.count == 1 => {
                Some(Handle { document: document.clone(), id: *id })
            }
            _ => None,
        }
    }
}

impl TabCall {
    pub(super) async fn by_selector(&self, selector: &str) -> Result<Handle> {
        self.check_selector(selector)?;
        let documents = self.admitted_documents().await?;
        let request = json!({ "selector": selector });
        let answers = join_all(documents.iter().map(|it| self.ask(it, "select", &request))).await;
        let matches = Matches::gather(documents, answers)?;
        self.the_only(&matches, format!("The selector {}", quote(&shorten(selector, 100))))
    }

    pub fn check_selector(&self, selector: &str) -> Result<()> {
        self.refuse_if_strict("selectors")?;
        if selector.len() > MAX_BYTES {
            return Err(Fault::refused(format!("The selector is over {MAX_BYTES} bytes."))
                .advise("Use a ref."));
        }
        Ok(())
    }

    /// It waits for a match, since the step before may have begun what brings one.
    pub(super) async fn by_name(&self, named: &Named<'_>) -> Result<Handle> {
        self.check_named(named)?;
        let until = self.within(Duration::MAX);
        loop {
            let is_last = Instant::now() + INTERVAL >= until;
            let is_parsed = self.with_tab(|tab| {
                !tab.load.provisional && (tab.load.committed.is_none() || tab.load.parsed.is_some())
            })?;
            match self.matches_of(named).await {
                Ok(matches) if is_last || is_parsed && matches.count > 0 => {
                    return self.the_only(&matches, named);
                }
                Ok(_) => {}
                Err(Fault::Gone | Fault::Navigating) if !is_last => {}
                Err(fault) => return Err(fault),
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    pub fn check_named(&self, Named { name, role, place, .. }: &Named<'_>) -> Result<()> {
        self.refuse_if_strict("names")?;
        if name.or(role.and(*place)).is_none() {
            refuse!("Give the target's `name`, or for one with none, both `role` and `in`.");
        }
        if [name, role, place].into_iter().flatten().any(|text| text.len() > MAX_BYTES) {
            refuse!("`name`, `role` and `in` are each at most {MAX_BYTES} bytes.");
        }
        Ok(())
    }

    pub async fn matches_of(&self, named: &Named<'_>) -> Result<Matches> {
        let documents = self.admitted_documents().await?;
        // The query has the survey look at the parts of a large page that bear the name.
        let mut request = json!(named);
        request["query"] = json!(named.name.or(named.place));
        request["maxChars"] = Budget::DEFAULT.max_chars.into();
        request["maxElements"] = Budget::DEFAULT.max_elements.into();
        let request = present(request);
        let answers = documents.iter().map(|it| self.look(it, "named", request.clone()));
        let answers = join_all(answers).await;
        Matches::gather(documents, answers)
    }

    pub fn the_only(&self, matches: &Matches, subject: impl fmt::Display) -> Result<Handle> {
        if let Some(handle) = matches.only() {
            return Ok(handle);
        }
        // This is before policy has allowed the call, so only what may be read anyway is listed.
        let listed = matches.lines.iter().filter(|(document, _)| self.may_show_frame(document));
        let nodes: Vec<_> =
            listed.take(LISTED).map(|(document, line)| self.node(document, line.clone())).collect();
        let trouble = match matches.count {
            0 => Trouble {
                kind: TroubleKind::Absent,
                ..Trouble::new(
                    format!("{subject} matches no element."),
                    match nodes.is_empty() {
                        true => "Look with browser_get_content, or wait with browser_wait_for.",
                        false => "These come near:",
                    },
                )
            },
            count => Trouble::new(
                format!("{subject} matches {count} elements, so nothing was done."),
                "Use the ref of the one you mean.",
            ),
        };
        Err(Fault::told(ErrorKind::Refused, Trouble { nodes, ..trouble }))
    }
}
