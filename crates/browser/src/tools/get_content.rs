use std::sync::Arc;

use reins_page::{Gap, Node, Report};
use reins_policy::{Site, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Timeout;
use crate::{
    Browser, Fault, Result, TabCall,
    document::Document,
    names::Handle,
    page::{Budget, Element, Read, Target},
    step::Step,
};

const MAX_QUERY_CHARS: usize = 500;
const TEXT_CHARS: usize = 24_000;

pub(super) struct GetContent(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    query: Option<String>,
    cursor: Option<String>,
    #[serde(flatten)]
    target: Target,
    /// 6000; at most 12000.
    max_chars: Option<usize>,
    /// 250; at most 400.
    max_elements: Option<usize>,
    #[serde(default)]
    links: bool,
    /// For long articles.
    #[serde(default)]
    text_only: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

impl Tool for GetContent {
    type Args = Args;
    const NAME: &'static str = "browser.get_content";
    const TITLE: &'static str = "Read the page";
    const DESCRIPTION: &'static str = "Reads the page, or a target. On a long page use query.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.timeout.get()).await?;
        let (usual_chars, most_chars) = match args.text_only {
            true => (TEXT_CHARS, TEXT_CHARS),
            false => (Budget::DEFAULT.max_chars, Budget::LARGEST.max_chars),
        };
        let budget = Budget {
            max_chars: args.max_chars.unwrap_or(usual_chars).clamp(1, most_chars),
            max_elements: args
                .max_elements
                .unwrap_or(Budget::DEFAULT.max_elements)
                .clamp(1, Budget::LARGEST.max_elements),
        };
        let query = args.query.filter(|query| !query.trim().is_empty());
        if query.as_ref().is_some_and(|query| query.chars().count() > MAX_QUERY_CHARS) {
            refuse!("The query is over {MAX_QUERY_CHARS} characters. Search for a few words.");
        }
        let cursor = args
            .cursor
            .filter(|cursor| !cursor.is_empty())
            .map(|cursor| call.names().cursor(&cursor))
            .transpose()?;
        let part = call.locate(&args.target).await?;
        let summary = match (&query, &part) {
            (Some(query), _) => {
                Summary::new(["Look", "Looked"], format!("for “{}”", shorten(query, 60)))
            }
            (None, Some(part)) => Summary::new(["Read", "Read"], part.target.label()),
            (None, None) => Summary::new(["Read", "Read"], "the page"),
        };
        let may_shrink = args.max_chars.is_none() && args.max_elements.is_none() && !args.text_only;
        let links = args.links || part.as_ref().is_some_and(|part| part.facts.href.is_some());
        let read =
            Read { budget, may_shrink, links, query, text_only: args.text_only, ..Read::default() };
        let (document, read) = scope(&call, cursor, part.as_ref(), read).await;
        // A frame is judged by its own site, and not by that of the element that holds it.
        let step = match &document {
            Some(inner)
                if part.as_ref().is_none_or(|part| part.document.serial != inner.serial) =>
            {
                let site = admit(&call, inner).await?;
                Step::new(call, Tier::Command, Some(site), summary)
            }
            _ => Step::on(call, Tier::Command, part.as_ref(), summary).await?,
        };
        Ok(step.run(|call| async move {
            let document = match document {
                Some(document) => document,
                None => call.showable_page().await?,
            };
            admit(&call, &document).await?;
            let mut seen = call.read_page(&document, read.clone()).await?;
            if seen.outline.iter().all(|node| *node == Node::Gap(Gap::HiddenMatch)) {
                let gap = read.query.map_or(Gap::Nothing, |query| Gap::NoMatch { query });
                seen.outline.insert(0, Node::Gap(gap));
            }
            seen.extend(call.news().await);
            Ok(Report::from(seen))
        }))
    }
}

/// The document to read, unless it is the whole page, and the part of it.
async fn scope(
    call: &TabCall,
    cursor: Option<Handle>,
    part: Option<&Element>,
    read: Read,
) -> (Option<Arc<Document>>, Read) {
    match (cursor, part) {
        (Some(cursor), _) => (Some(cursor.document), Read { cursor: Some(cursor.id), ..read }),
        (None, Some(part))
            if let Ok(inner) = call.child_document(&part.document, part.id).await =>
        {
            (Some(inner), read)
        }
        (None, Some(part)) => (Some(part.document.clone()), Read { within: Some(part.id), ..read }),
        (None, None) => (None, read),
    }
}

async fn admit(call: &TabCall, document: &Document) -> Result<Site> {
    if !call.with_tab(|tab| tab.holds(document))? {
        return Err(Fault::refused("That cursor or ref is stale: it is from another page.")
            .advise("Read again without it."));
    }
    call.admit(&document.frame).await
}
