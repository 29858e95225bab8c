//! The user shows a task, and each step is journalled as the call that a model would have made.

use std::sync::Arc;

use async_trait::async_trait;
use reins_agent::Ending;
use reins_browser::{Recorded, RecordedStep, Recorder, Venue};
use reins_gate::Terms;
use reins_host::{Error, Result, redact};
use reins_journal::{Call, Outcome, Record, RunEnd, Status};
use reins_page::{Act, ClickKind, Edit, Mask, Trouble};
use reins_policy::Tier;
use reins_protocol::{NoticeLevel, RecordingCommand};
use reins_session::{Run, Session};
use reins_tool::parse_url;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use url::form_urlencoded::byte_serialize;

const MOST_SECRETS: usize = 50;
const CANNOT_REPLAY: &str = "A routine cannot do this. Remove the step, or a run stops here.";
const NO_LABEL: &str =
    "No label stands before this value, so a run could not find it again. It is not kept.";

pub struct Recording {
    address: String,
    venue: Venue,
    /// What the user typed as passwords and codes. It is only ever in memory.
    secrets: Vec<String>,
}

impl Recording {
    pub fn new(address: &str, venue: Venue) -> Result<Self> {
        let (url, _) = parse_url(address).map_err(|error| Error::new(error.message))?;
        Ok(Self { address: url.into(), venue, secrets: Vec::new() })
    }

    pub fn title(&self) -> String {
        let site = parse_url(&self.address).map(|(_, site)| site.short());
        format!("Recording on {}", site.unwrap_or_default())
    }

    fn add_secret(&mut self, secret: String) {
        self.secrets.retain(|part| !secret.starts_with(part));
        self.secrets.push(secret);
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        self.secrets.truncate(MOST_SECRETS);
    }

    fn hide(&self, text: &str) -> String {
        // Masking a plain word would spoil the pages that have it, and show where its letters occur.
        let is_word = |text: &str| text.len() <= 10 && text.chars().all(char::is_lowercase);
        let secrets = self.secrets.iter().filter(|secret| secret.len() >= 6 && !is_word(secret));
        let spellings =
            |secret: &String| [byte_serialize(secret.as_bytes()).collect(), secret.clone()];
        Terms { mandate: None, secrets: secrets.flat_map(spellings).collect() }
            .hide(&redact::tokens(text))
    }

    fn record_of(&self, step: RecordedStep, is_private: bool) -> Record {
        let RecordedStep {
            number,
            mut act,
            mut targets,
            site,
            consequence,
            mut report,
            is_removed,
        } = step;
        let mask = |text: &str| self.hide(text);
        act.mask(&mask);
        targets.mask(&mask);
        report.mask(&mask);
        let obstacle = match &act {
            Act::Other { .. } => Some(CANNOT_REPLAY),
            Act::Keep { value } if !reins_draft::can_read(value, &report) => Some(NO_LABEL),
            _ => None,
        };
        report.trouble = obstacle.map(|cause| Trouble::new(cause, ""));
        let (tool, arguments) = call_for(&act);
        let call = Call {
            id: format!("step-{number}"),
            tool: tool.into(),
            arguments,
            title: act.recorded(&targets),
            tier: Some(Tier::Control.to_string()),
            place: site.map(|site| site.to_string()),
            consequence: consequence.map(|kind| kind.verb().into()),
            act: Some(act),
            targets,
            ..Call::default()
        };
        let status = if obstacle.is_some() { Status::Failed } else { Status::Done };
        let step = Outcome {
            report: Some(report.into()),
            private: is_private,
            ..Outcome::new(call, status, "")
        };
        Record::Recorded { number, step: step.into(), removed: is_removed }
    }

    async fn take_all(&mut self, recorder: &mut Recorder, session: &Session) -> Result<()> {
        while let Some(recorded) = recorder.next().await {
            match recorded {
                Recorded::Secret(secret) => self.add_secret(secret),
                Recorded::Notice(text) => session.feed.notice(NoticeLevel::Info, &self.hide(&text)),
                Recorded::Step(step) => {
                    session.log.append(self.record_of(*step, recorder.is_private())).await?
                }
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Run for Recording {
    async fn work(&mut self, session: &Arc<Session>, stop: &CancellationToken) -> Result<Ending> {
        let browser = &session.toolbox.browser;
        let opening = stop.run_until_cancelled(browser.record(self.venue.clone(), &self.address));
        let Some(opened) = opening.await else { return Ok(RunEnd::Stopped.into()) };
        let mut recorder = opened.map_err(|error| Error::new(error.message))?;
        // Stop is how a recording is meant to end, and the last step still gets its report.
        let finish = async {
            stop.cancelled().await;
            browser.steer_recording(RecordingCommand::Finish);
            std::future::pending().await
        };
        let taken = tokio::select! { taken = self.take_all(&mut recorder, session) => taken, never = finish => never };
        recorder.close().await;
        taken.map(|()| RunEnd::Done.into())
    }
}

fn call_for(act: &Act) -> (&'static str, Value) {
    match act {
        Act::Open { address, .. } => ("browser.navigate", json!({ "url": address })),
        Act::Go { to, .. } => ("browser.navigate", json!({ "action": to })),
        Act::Click(click) => (
            "browser.click",
            match click.kind {
                ClickKind::Single => json!({}),
                ClickKind::Double => json!({ "clicks": 2 }),
                ClickKind::Triple => json!({ "clicks": 3 }),
                button => json!({ "button": button }),
            },
        ),
        Act::Edit { how, text, enter } => (
            "browser.type",
            json!({ "text": text, "append": *how == Edit::Append, "pressEnter": enter }),
        ),
        Act::Press { key, times } => ("browser.press_key", json!({ "key": key, "times": times })),
        Act::Hover => ("browser.hover", json!({})),
        Act::Drag => ("browser.drag", json!({})),
        Act::Upload { files } => ("browser.upload", json!({ "paths": files })),
        Act::Answer { accept, text, .. } => (
            "browser.dialog",
            json!({ "action": if *accept { "accept" } else { "dismiss" }, "text": text }),
        ),
        Act::SelectTab { number } => {
            ("browser.tabs", json!({ "action": "select", "tab": format!("t{number}") }))
        }
        Act::Keep { .. } => ("browser.get_content", json!({})),
        Act::Collect { .. } => ("browser.extract", json!({})),
        _ => ("browser.other", json!({})),
    }
}
