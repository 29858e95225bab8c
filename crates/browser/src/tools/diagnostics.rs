use std::sync::LazyLock;

use chromiumoxide::cdp::browser_protocol::{io, tracing};
use regex::Regex;
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::io::AsyncWriteExt;

use super::{Timeout, listing};
use crate::{Browser, Fault, Happening, Result, TabCall, step::Step};

pub(super) struct Diagnostics(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(default)]
    action: Kind,
    #[serde(flatten)]
    timeout: Timeout,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Read,
    StartTrace,
    StopTrace,
}

impl Tool for Diagnostics {
    type Args = Args;
    const NAME: &'static str = "browser.diagnostics";
    const TITLE: &'static str = "Check the page for errors";
    const DESCRIPTION: &'static str =
        "Lists console errors, failed requests and load timings, or records a performance trace.";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.timeout.get()).await?;
        if args.action == Kind::StartTrace && call.driver.users_chrome {
            refuse!(
                "A trace can take in the user's other tabs, so none is recorded in their own browser. Use an isolated one, with browser_session."
            );
        }
        let summary = match args.action {
            Kind::Read => Summary::new(["Check", "Checked"], "the page for errors"),
            Kind::StartTrace => Summary::new(["Start", "Started"], "a performance trace"),
            Kind::StopTrace => Summary::new(["Save", "Saved"], "the performance trace"),
        };
        Ok(Step::on_page(call, Tier::Command, summary).await?.run(move |call| async move {
            match args.action {
                Kind::Read => read(&call).await,
                Kind::StartTrace => start_trace(&call).await,
                Kind::StopTrace => stop_trace(&call).await,
            }
        }))
    }
}

async fn read(call: &TabCall) -> Result<String> {
    const LISTED: usize = 20;
    call.showable_page().await?;
    let text = call.with_tab(|tab| {
        let errors = tab
            .console
            .errors
            .iter()
            .rev()
            .take(LISTED)
            .rev()
            .map(|error| format!("Console error: {error}"));
        let failed = tab
            .traffic
            .of_this_page()
            .filter(|request| request.has_failed())
            .take(LISTED)
            .map(|request| format!("Failed request: {}", request.line()));
        let stages = [
            ("first byte", tab.load.committed),
            ("parsed", tab.load.parsed),
            ("loaded", tab.load.complete),
        ];
        let timings = stages.iter().filter_map(|(stage, at)| {
            Some(format!(
                "{stage} {} ms",
                at.as_ref()?.duration_since(tab.load.started?).as_millis()
            ))
        });
        let problems = [
            listing(errors.collect(), "No console errors."),
            listing(failed.collect(), "No failed requests."),
        ]
        .join("\n");
        format!("{problems}\nTimings: {}", timings.collect::<Vec<_>>().join(", "))
    })?;
    Ok(call
        .without_passwords(text)
        .await?
        .lines()
        .map(|line| shorten(line, 300))
        .collect::<Vec<_>>()
        .join("\n"))
}

async fn start_trace(call: &TabCall) -> Result<String> {
    const BUFFER_KB: f64 = 50_000.0;
    let categories = [
        "devtools.timeline",
        "disabled-by-default-devtools.timeline",
        "v8.execute",
        "loading",
        "blink.user_timing",
    ];
    let config = tracing::TraceConfig {
        included_categories: Some(categories.map(Into::into).into()),
        trace_buffer_size_in_kb: Some(BUFFER_KB),
        ..Default::default()
    };
    let start = tracing::StartParams {
        transfer_mode: Some(tracing::StartTransferMode::ReturnAsStream),
        trace_config: Some(config),
        ..Default::default()
    };
    match call.send_to_tab(start).await {
        Err(Fault::Protocol(cause)) => Err(Fault::refused(format!(
            "No trace was started: {cause}. End the running one with stop_trace."
        ))),
        started => started.map(|_| {
            "A trace is being recorded. Do what you want to measure, then use stop_trace.".into()
        }),
    }
}

async fn stop_trace(call: &TabCall) -> Result<String> {
    call.driver.state().trace = None;
    if let Err(fault) = call.send_to_tab(tracing::EndParams::default()).await {
        return Err(if matches!(fault, Fault::Protocol(_)) {
            Fault::refused("No trace is being recorded in this tab. Use start_trace first.")
        } else {
            fault
        });
    }
    let stream = call.driver.watched.until(call.deadline, |state| state.trace.take()).await;
    let stream = stream.ok_or_else(|| {
        Fault::failed("The trace was not ready in time.")
            .advise("Record it again, and stop it with a longer timeoutMs.")
    })?;
    let (file, path) = call.driver.surroundings.new_artifact("trace", "json")?;
    let unsaved = |error| Fault::failed(format!("Cannot save {path}: {error}."));
    let mut file = tokio::fs::File::create(file).await.map_err(unsaved)?;
    let mut bytes = 0;
    let mut unwritten = String::new();
    loop {
        let chunk = call
            .send_to_tab(io::ReadParams {
                size: Some(1 << 19),
                ..io::ReadParams::new(stream.clone())
            })
            .await?;
        unwritten += chunk["data"].as_str().unwrap_or_default();
        let is_last = chunk["eof"] != false;
        // Each event is a line, and a chunk can end inside one.
        let whole =
            if is_last { unwritten.len() } else { unwritten.rfind('\n').unwrap_or_default() };
        let events = without_headers_or_queries(unwritten.drain(..whole).as_str());
        bytes += events.len();
        file.write_all(events.as_bytes()).await.map_err(unsaved)?;
        if is_last {
            break;
        }
    }
    file.flush().await.map_err(unsaved)?;
    call.driver.surroundings.tell(Happening::Saved(path.clone()));
    call.send_to_tab(io::CloseParams::new(stream)).await?;
    Ok(format!("Saved the trace as {path} ({bytes} bytes). Chrome's Performance panel opens it."))
}

/// People pass traces on, and these parts hold tokens and personal data.
fn without_headers_or_queries(events: &str) -> String {
    static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
        let rest_of_string = r#"(?:[^"\\]|\\.)*"#;
        let headers = format!(r#"("headers":\[)(?:[^\]"]|"{rest_of_string}")*"#);
        let query = format!(r#"((?:https?|wss?)://[^"\\?\#]*)[?\#]{rest_of_string}"#);
        Regex::new(&format!("{headers}|{query}")).expect("the pattern is a constant")
    });
    PRIVATE.replace_all(events, "$1$2").into_owned()
}
