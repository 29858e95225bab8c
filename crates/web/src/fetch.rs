use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use reins_policy::{Facts, Place, Site, Tier};
use reins_tool::{Permit, Prepared, SiteRules, Summary, Tool, ToolError, parse_url, shorten};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::timeout;
use url::Url;

use crate::{
    Document, Outside, charset,
    download::{Download, download},
    markdown,
    recent::RecentPages,
};

#[derive(Clone)]
pub(crate) struct Fetch {
    pub outside: Arc<dyn Outside>,
    pub rules: Arc<dyn SiteRules>,
    pub recent: Arc<RecentPages>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    url: Option<String>,
    /// Runs its scripts first, if the plain page is empty.
    #[serde(default)]
    render: bool,
    cursor: Option<String>,
}

impl Tool for Fetch {
    type Args = Args;
    const NAME: &'static str = "web.fetch";
    const TITLE: &'static str = "Fetch a page";
    const DESCRIPTION: &'static str = "Reads a web page by url as Markdown, or a PDF, text or JSON file. The cheapest way to read. It is not signed in to anything.";
    const CORE: bool = true;
    const FIRST_FOR: &'static str =
        "read fetch summarise summarize summary article docs documentation markdown research";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        match [args.cursor, args.url].map(|text| text.filter(|text| !text.trim().is_empty())) {
            [Some(cursor), _] => self.go_on(&cursor),
            [None, Some(url)] => self.request(&url, args.render),
            [None, None] => Err(ToolError::refused("Give the `url` to fetch.")),
        }
    }
}

impl Fetch {
    fn go_on(&self, cursor: &str) -> Result<Prepared, ToolError> {
        let part = self.recent.part(cursor)?;
        let facts =
            Facts { place: Site::of(part.url()).map(Place::Site), ..Facts::new(Tier::Command) };
        let summary = Summary::new(["Read", "Read"], "more of a fetched page");
        Ok(Prepared::simple(facts, summary, |_| async move { Ok(part.print().into()) }))
    }

    fn request(&self, address: &str, render: bool) -> Result<Prepared, ToolError> {
        let (url, site) = parse_url(address)?;
        // A lookup would tell a name server whatever the model put in the name, before any card.
        self.outside.guard()?.check_without_lookup(&url).map_err(crate::download::refused)?;
        let name = shorten(&format!("{}{}", site.short(), url.path().trim_end_matches('/')), 80);
        let mut summary = Summary::new(["Fetch", "Fetched"], name).detail("Address", url.as_str());
        if render {
            summary =
                summary.detail("How", "In a throw-away browser, which runs the page's scripts");
        }
        let facts = Facts {
            place: Some(Place::Site(site)),
            carries_text: true,
            ..Facts::new(Tier::Command)
        };
        let fetch = self.clone();
        Ok(Prepared::simple(facts, summary, move |permit| async move {
            let (document, is_error) = if render {
                fetch.rendered(url, permit).await?
            } else {
                fetch.downloaded(url).await?
            };
            let text = fetch.recent.keep(document).print();
            if is_error { Err(ToolError::failed(text)) } else { Ok(text.into()) }
        }))
    }

    /// Also returns whether the server answered with an error.
    async fn rendered(&self, url: Url, permit: Permit) -> Result<(Document, bool), ToolError> {
        let (url, status, html) = self.outside.render(url, permit).await?;
        let mut document =
            off_thread(move || markdown::of_html(url, &html, |_| Vec::new())).await?;
        let error = status.filter(|status| *status >= 400);
        document.notes.extend(error.map(|status| format!("The server answered {status}.")));
        Ok((document, error.is_some()))
    }

    /// Only the page's own site was approved. A sheet that fails or is slow is done without.
    async fn sheets(&self, links: Vec<Url>, site: Option<Site>) -> Vec<String> {
        const MOST: usize = 6;
        const TIME_LIMIT: Duration = Duration::from_secs(2);
        let own = links.into_iter().filter(|link| Site::of(link) == site).take(MOST);
        let fetched = join_all(
            own.map(|link| timeout(TIME_LIMIT, download(&*self.outside, &*self.rules, link))),
        )
        .await;
        let whole =
            fetched.into_iter().flatten().flatten().filter(|sheet| sheet.status.is_success());
        whole.map(|sheet| String::from_utf8_lossy(&sheet.bytes).into()).collect()
    }

    async fn downloaded(&self, url: Url) -> Result<(Document, bool), ToolError> {
        let Download { url, status, content_type, bytes, cut } =
            download(&*self.outside, &*self.rules, url).await?;
        let fetch = self.clone();
        let runtime = tokio::runtime::Handle::current();
        let site = Site::of(&url);
        let sheets = move |links| runtime.block_on(fetch.sheets(links, site));
        let is_document = reins_documents::has_signature(&bytes);
        if let Some(cut) = cut.as_ref().filter(|_| is_document) {
            return Err(ToolError::failed(format!(
                "{cut} A document must be whole to be read. The browser can download it."
            )));
        }
        let mut document = off_thread(move || {
            if is_document {
                return Document::of_file(url, &bytes);
            }
            let decoded = charset::decode(&bytes, &content_type)?;
            Ok::<_, ToolError>(match decoded.is_html {
                true => markdown::of_html(url, &decoded.text, sheets),
                false => {
                    let text = match content_type.contains("json") {
                        true => reins_host::redact::likely_secret_fields(&decoded.text),
                        false => decoded.text,
                    };
                    Document { url, title: String::new(), text, notes: Vec::new() }
                }
            })
        })
        .await??;
        let is_error = !status.is_success();
        document.notes.splice(
            ..0,
            is_error.then(|| format!("The server answered {status}.")).into_iter().chain(cut),
        );
        if document.text.trim().is_empty() && !is_error {
            document
                .notes
                .push("It has no text. If scripts draw it, fetch it with render: true.".into());
        }
        Ok((document, is_error))
    }
}

/// Converting megabytes must not hold up Stop.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ToolError> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| {
        ToolError::failed("The page could not be converted. Open it with browser_navigate.")
    })
}
