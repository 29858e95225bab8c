use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Timeout, listing};
use crate::{Browser, Fault, Result, TabCall, names::number_in, state::Request, step::Step};

pub(super) struct Network(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    /// Part of a URL.
    query: Option<String>,
    /// Such as r3.
    request: Option<String>,
    #[serde(flatten)]
    timeout: Timeout,
}

impl Tool for Network {
    type Args = Args;
    const NAME: &'static str = "browser.network";
    const TITLE: &'static str = "Look at network requests";
    const DESCRIPTION: &'static str = "Lists the page's requests, or gives one's response text.";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.timeout.get()).await?;
        let Some(name) = args.request.filter(|name| !name.is_empty()) else {
            let step = Step::on_page(
                call,
                Tier::Command,
                Summary::new(["List", "Listed"], "the page's requests"),
            )
            .await?;
            return Ok(step.run(|call| list(call, args.query.unwrap_or_default())));
        };
        let number = number_in(&name, 'r');
        let request = call.with_tab(|tab| {
            tab.traffic.of_this_page().find(|request| Some(request.number) == number).cloned()
        })?;
        let request = request.ok_or_else(|| {
            ToolError::refused(
                "This page has no such request. Call without `request` to list them.",
            )
        })?;
        let site = request.url.parse().ok().as_ref().and_then(reins_policy::Site::of);
        let summary = Summary::new(["Read", "Read"], "a response").detail("Address", &request.url);
        Ok(Step::new(call, Tier::Command, site, summary).run(|call| response(call, request)))
    }
}

async fn list(call: TabCall, query: String) -> Result<String> {
    const LISTED: usize = 40;
    call.showable_page().await?;
    let mut lines: Vec<String> = call.with_tab(|tab| {
        let matching = tab
            .traffic
            .of_this_page()
            .filter(|request| request.url.to_lowercase().contains(&query.to_lowercase()));
        let time = |request: &Request| {
            request
                .finished
                .map(|end| format!(", {} ms", end.duration_since(request.started).as_millis()))
                .unwrap_or_default()
        };
        matching
            .map(|request| {
                format!(
                    "[r{}] {} ({}{})",
                    request.number,
                    request.line(),
                    request.kind.to_lowercase(),
                    time(request)
                )
            })
            .collect()
    })?;
    if let Some(earlier) = lines.len().checked_sub(LISTED).filter(|earlier| *earlier > 0) {
        lines.splice(
            ..earlier,
            [format!("{earlier} earlier requests are left out. Narrow the list with `query`.")],
        );
    }
    Ok(listing(lines, "No request matches."))
}

async fn response(call: TabCall, request: Request) -> Result<String> {
    const MAX_CHARS: usize = 5000;
    const MAX_BYTES: u64 = 2 << 20;
    // The browser may hold what a page was not allowed to read, such as a private host's answer.
    call.driver.surroundings.admit_loaded(&request.url.parse().map_err(|_| Fault::Gone)?).await?;
    if request.bytes > MAX_BYTES {
        refuse!("That response is over 2 MB, so it is not read.");
    }
    let body = match call
        .send(&request.session, GetResponseBodyParams::new(request.id.clone()))
        .await
    {
        Err(Fault::Protocol(_) | Fault::Gone) => {
            refuse!(
                "The browser has no body for that request: it is pending, empty or no longer kept."
            );
        }
        body => body?,
    };
    if body["base64Encoded"] == true {
        return Ok(format!("{}\nThe response is not text.", request.line()));
    }
    let whole = body["body"].as_str().unwrap_or_default();
    let text =
        call.without_passwords(reins_host::redact::data(&shorten(whole, MAX_CHARS * 2))).await?;
    let cut = if text.chars().count() > MAX_CHARS {
        format!("\n(The first {MAX_CHARS} characters of {} bytes.)", whole.len())
    } else {
        String::new()
    };
    Ok(format!("{}\n{}{cut}", request.line(), shorten(&text, MAX_CHARS)))
}
