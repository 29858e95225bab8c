use std::sync::Arc;

use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, TimeDelta};
use reins_page::{Act, Done, Report};
use reins_policy::{AlwaysAsk, Site, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    document::{Document, OBJECT_GROUP},
    page::object,
    step::Step,
};

pub(super) struct ExecuteJs(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    expression: String,
    #[serde(flatten)]
    common: Common,
}

impl Tool for ExecuteJs {
    type Args = Args;
    const NAME: &'static str = "browser.execute_js";
    const TITLE: &'static str = "Run a script";
    const DESCRIPTION: &'static str = "Evaluates JavaScript in the page (await works) and returns the last value as JSON, up to 5000 characters. A last resort.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        const MAX_SCRIPT_BYTES: usize = 50_000;
        if args.expression.len() > MAX_SCRIPT_BYTES {
            refuse!("The script is over {MAX_SCRIPT_BYTES} bytes. Send a shorter one.");
        }
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let document = call.main_document().await?;
        let site = call.admit(&document.frame).await?;
        let summary = Summary::of(Act::Script { source: args.expression.clone() }, Vec::new());
        let rules = &self.0.surroundings.rules;
        let users_chrome = call.driver.users_chrome;
        let reaches_out = sites_in(&args.expression)
            .any(|named| named != site && rules.is_new(&named, users_chrome));
        let step = Step::new(call, Tier::Control, Some(site), summary).with_facts(|facts| {
            (facts.runs_script, facts.carries_text) = (true, true);
            facts.always_ask = reaches_out.then_some(AlwaysAsk::ScriptNamingNewSite);
        });
        Ok(step
            .with_screenshot(args.common.screenshot)
            .run(|call| execute(call, document, args.expression)))
    }
}

/// The sites of the addresses that are written out in a script.
fn sites_in(script: &str) -> impl Iterator<Item = Site> {
    script.split(|c: char| c.is_whitespace() || "\"'`$".contains(c)).filter_map(|word| {
        let address = match word.strip_prefix("//") {
            Some(rest) if rest.contains('.') => format!("https://{rest}"),
            _ => word.replacen("ws:", "http:", 1).replacen("wss:", "https:", 1),
        };
        Site::of(&address.parse().ok()?)
    })
}

async fn execute(call: TabCall, document: Arc<Document>, expression: String) -> Result<Report> {
    let cause = call.begin_once_awake(&document).await?;
    // Bound to the document that was approved, so that it cannot run on whatever has replaced it.
    let context = call.with_tab(|tab| {
        tab.frames.get(&document.frame).filter(|_| tab.holds(&document))?.page_context.clone()
    })?;
    let evaluate = EvaluateParams {
        unique_context_id: Some(context.ok_or(Fault::Gone)?),
        object_group: Some(OBJECT_GROUP.into()),
        repl_mode: Some(true),
        await_promise: Some(true),
        timeout: Some(TimeDelta::new(call.page_patience() as f64)),
        ..EvaluateParams::new(expression)
    };
    call.with_tab(|tab| tab.scripted = Some(document.serial))?;
    call.begin_effect();
    let reply = match call.send(&document.session, evaluate).await {
        Ok(reply) => reply,
        Err(Fault::Unresponsive) => {
            return Err(ToolError::lost(
                "The script did not finish within the timeout, and may still be running.",
            )
            .into());
        }
        Err(Fault::Protocol(cause)) => {
            return Err(Fault::failed(format!(
                "The script was stopped before it finished: {cause}."
            )));
        }
        Err(fault) if fault.is_page_moving_on() => {
            return call.conclude(cause, [Done::Ran(None)]).await;
        }
        Err(fault) => return Err(fault),
    };
    let thrown = &reply["exceptionDetails"];
    let shown = if thrown.is_object() {
        Err(describe(&thrown["exception"]))
    } else {
        show(&call, &document, &reply["result"]).await?
    };
    call.release_handles(&document);
    match shown {
        Ok(value) => call.conclude(cause, [Done::Ran(Some(bounded(&call, value).await))]).await,
        Err(error) => {
            Err(Fault::failed(format!("The script threw: {}", bounded(&call, error).await)))
        }
    }
}

/// Turns a value into bounded JSON inside the page, awaiting it first if it is a promise.
async fn show(
    call: &TabCall,
    document: &Document,
    result: &Value,
) -> Result<Result<String, String>> {
    let Some(id) = result["objectId"].as_str() else {
        return Ok(Ok(result.get("value").map_or_else(|| describe(result), Value::to_string)));
    };
    let function = chromiumoxide::cdp::js_protocol::runtime::CallFunctionOnParams {
        object_id: Some(id.to_owned().into()),
        arguments: Some(vec![object(id.into())]),
        await_promise: Some(true),
        return_by_value: Some(true),
        ..chromiumoxide::cdp::js_protocol::runtime::CallFunctionOnParams::new(SHOW)
    };
    Ok(match call.send(&document.session, function).await {
        Ok(reply) if reply["exceptionDetails"].is_object() => {
            Err(describe(&reply["exceptionDetails"]["exception"]))
        }
        Ok(reply) => Ok(reply["result"]["value"].as_str().unwrap_or("undefined").into()),
        Err(fault) if fault.is_page_moving_on() => Ok(describe(result)),
        Err(Fault::Unresponsive) => {
            return Err(
                ToolError::lost("The script's promise did not settle within the timeout.").into()
            );
        }
        Err(fault) => return Err(fault),
    })
}

const SHOW: &str = concat!(
    "async (value) => {",
    include_str!(concat!(env!("OUT_DIR"), "/show.js")),
    "\nreturn bundle.show(await value); }"
);

fn describe(object: &Value) -> String {
    object["description"]
        .as_str()
        .or(object["value"].as_str())
        .or(object["type"].as_str())
        .unwrap_or_default()
        .into()
}

async fn bounded(call: &TabCall, text: String) -> String {
    const MAX_CHARS: usize = 5000;
    const CUT: &str = "\n(Cut at 5000 characters. Return a smaller part.)";
    // Masked before the cut, which could otherwise leave half of a password.
    match call.without_passwords(shorten(&text, MAX_CHARS * 2)).await {
        Ok(text) if text.chars().count() > MAX_CHARS => shorten(&text, MAX_CHARS - CUT.len()) + CUT,
        Ok(text) => text,
        Err(_) => {
            "(withheld, since the page could not be asked whether it holds a password)".into()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn addresses_are_found_in_any_quotes_and_comments_are_not_addresses() {
        let script = "fetch(`https://a.test/${x}`); //note\nnew WebSocket('wss://b.test:8/'); i.src=\"//c.test/p\"; ({a:1})";
        let found: Vec<String> = super::sites_in(script).map(|site| site.to_string()).collect();
        assert_eq!(found, ["https://a.test", "https://b.test:8", "https://c.test"]);
    }
}
