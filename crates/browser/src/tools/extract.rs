use std::{sync::Arc, time::Duration};

use reins_page::{ListSource, MOST_PAGES, Pager, counted};
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::Timeout;
use crate::{
    Browser, Fault, Result, TabCall,
    document::Document,
    extract::{Collection, Destination},
    page::{given, is_ref},
    step::Step,
};

const USUAL_PAGES: usize = 200;
const INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Extract(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(rename = "ref")]
    reference: Option<String>,
    selector: Option<String>,
    /// Ref or name of the control for more.
    next: Option<String>,
    /// Over 1, it finds next itself.
    max_pages: Option<usize>,
    /// A new .csv or .json file.
    path: Option<String>,
    /// Keeps only these. "New=old" renames.
    #[serde(default)]
    columns: Vec<String>,
    /// For a routine: the list that its recording collected.
    #[schemars(skip)]
    source: Option<ListSource>,
    #[serde(flatten)]
    timeout: Timeout,
}

impl Tool for Extract {
    type Args = Args;
    const NAME: &'static str = "browser.extract";
    const TITLE: &'static str = "Collect a list";
    const DESCRIPTION: &'static str = "Saves a table or list (by default the main one), with links, to a file, across pages. Returns the count and a sample.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let most_pages = args.max_pages.unwrap_or(USUAL_PAGES);
        if !(1..=MOST_PAGES).contains(&most_pages) {
            refuse!("`maxPages` is from 1 to {MOST_PAGES}.");
        }
        let destination = Destination::new(&self.0.surroundings.workspace, given(&args.path))?;
        let call = self.0.tab_call(args.timeout.get()).await?;
        let (document, mut source) = list_of(&call, &args).await?;
        let site = call.admit(&document.frame).await?;
        source.next = source.next.take().or(named_pager(&call, &args, &document).await?);
        if source.next.is_none() && args.max_pages.is_some_and(|pages| pages > 1) {
            let found = call.find_pager(&document, &source.selector, None).await?;
            if let Some((control, _)) = found {
                source.next = Some(call.pager_of(&control).await?);
            }
        }
        let mut summary =
            Summary::new(["Collect", "Collected"], format!("a list into {}", destination.path));
        if let Some(Pager { name, .. }) = &source.next {
            let clicks = format!("“{name}”, for up to {}", counted(most_pages, "page"));
            summary = summary.detail("Clicking", clicks);
        }
        let call = TabCall { deadline: Instant::now() + args.timeout.get(), ..call };
        Ok(Step::new(call, Tier::Control, Some(site), summary).run(move |call| async move {
            Collection::new(call, document, source, most_pages)?.save_to(destination).await
        }))
    }
}

/// It waits for one, since a page often draws its rows last.
async fn list_of(call: &TabCall, args: &Args) -> Result<(Arc<Document>, ListSource)> {
    let (only, request) = match (given(&args.reference), given(&args.selector)) {
        _ if let Some(source) = &args.source => (None, json!({ "known": source.selector })),
        (Some(_), Some(_)) => refuse!("Give `ref` or `selector`, not both."),
        (Some(reference), None) => {
            let handle = call.by_ref(reference)?;
            match call.child_document(&handle.document, handle.id).await {
                Ok(inner) => (Some(inner), json!({})),
                Err(_) => (Some(handle.document), json!({ "id": handle.id })),
            }
        }
        (None, selector) => {
            selector.map(|selector| call.check_selector(selector)).transpose()?;
            (None, json!({ "selector": selector }))
        }
    };
    let until = call.within(Duration::MAX);
    loop {
        let documents = match &only {
            Some(document) => vec![document.clone()],
            None => call.admitted_documents().await?,
        };
        match call.find_list(documents, &request).await {
            Ok(Some((document, selector))) => {
                let found =
                    ListSource { selector, columns: args.columns.clone(), ..ListSource::default() };
                return Ok((document, args.source.clone().unwrap_or(found)));
            }
            Ok(None) | Err(Fault::Gone) if Instant::now() + INTERVAL < until => {
                tokio::time::sleep(INTERVAL).await
            }
            Ok(None) => {
                return Err(Fault::refused("No table or repeated list was found there.").advise(
                    "Give the `selector` of its rows, or read it with browser_get_content.",
                ));
            }
            Err(fault) => return Err(fault),
        }
    }
}

async fn named_pager(call: &TabCall, args: &Args, list: &Document) -> Result<Option<Pager>> {
    let Some(next) = given(&args.next) else { return Ok(None) };
    if !is_ref(next) {
        call.refuse_if_strict("names")?;
        return Ok(Some(Pager { name: reins_page::shorten(next, 200), selector: None }));
    }
    let control = call.bind(call.by_ref(next)?, None).await?;
    if control.document.serial != list.serial {
        refuse!("`next` is in another frame than the list.");
    }
    call.pager_of(&control).await.map(Some)
}
