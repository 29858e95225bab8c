use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::{
    browser::{PermissionDescriptor, PermissionSetting, SetPermissionParams},
    page::HandleJavaScriptDialogParams,
};
use reins_page::{Act, Done, Observation, Permission, Report};
use reins_policy::{AlwaysAsk, Consequence, Site, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, has_words, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    state::{State, Tab},
    step::Step,
};

pub(super) struct Dialog(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    action: Kind,
    /// For a prompt.
    text: Option<String>,
    /// A routine answers only the dialog that has these words.
    #[schemars(skip)]
    says: Option<String>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Read,
    Accept,
    Dismiss,
}

impl Tool for Dialog {
    type Args = Args;
    const NAME: &'static str = "browser.dialog";
    const TITLE: &'static str = "Answer a dialog";
    const DESCRIPTION: &'static str =
        "Reads, accepts or dismisses an alert, confirm, prompt or leave-page dialog.";
    const TIER: Tier = Tier::Control;

    fn tier(args: &Args) -> Tier {
        if args.action == Kind::Read { Tier::Command } else { Self::TIER }
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        if args.says.is_some() {
            let opened = |state: &mut State| {
                state.tab(call.tab).map_or(Some(()), |tab| tab.dialog.as_ref().map(drop))
            };
            call.driver.watched.until(call.within(Duration::MAX), opened).await;
        }
        let (dialog, site) = call.with_tab(|tab| {
            let site = tab.dialog.as_ref().and_then(|dialog| tab.site(&dialog.frame));
            (tab.dialog.clone(), site.or(tab.site(&tab.target)))
        })?;
        if args.action == Kind::Read {
            let notices =
                dialog.is_none().then(|| "No dialog is open.".into()).into_iter().collect();
            let seen = Observation {
                dialog: dialog.map(|dialog| dialog.tell()),
                notices,
                ..Default::default()
            };
            return Ok(Step::new(
                call,
                Tier::Command,
                site,
                Summary::new(["Read", "Read"], "the dialog"),
            )
            .run(|_| async { Ok(Report::from(seen)) }));
        }
        if dialog.is_none()
            && args.action == Kind::Accept
            && args.says.is_none()
            && let Some((site, permission)) = call.with_tab(|tab| tab.signals.refused.clone())?
        {
            return Ok(allow(call, site, permission));
        }
        let dialog = dialog.ok_or_else(|| {
            ToolError::refused("No dialog is open. For one drawn in the page, click its buttons.")
        })?;
        let accept = args.action == Kind::Accept;
        let text = args
            .text
            .or(Some(dialog.default.clone()))
            .filter(|_| accept && dialog.kind == "prompt");
        if text.is_some() && dialog.message.to_lowercase().contains("password") {
            refuse!(
                "This prompt asks for a password, and Reins never enters passwords. Dismiss it, and ask the user."
            );
        }
        let message = if dialog.kind == "beforeunload" {
            "Leave the page and lose unsaved changes?".into()
        } else {
            shorten(&dialog.message, 1000)
        };
        if args.says.is_some_and(|says| !has_words(&message, &says)) {
            refuse!("The dialog that is open says something else.");
        }
        let act = Act::Answer { accept, says: message.clone(), text: text.clone() };
        let summary = Summary::of(act, Vec::new());
        let step = Step::new(call, Tier::Control, site, summary).with_facts(|facts| {
            facts.carries_text = text.is_some();
            facts.consequence =
                Consequence::asked_by(&message).filter(|_| accept && dialog.kind != "alert");
        });
        Ok(step.with_screenshot(args.common.screenshot).run(move |call| async move {
            let is_open = |tab: &mut Tab| {
                tab.dialog.as_ref().is_some_and(|open| open.opened == dialog.opened)
            };
            let session = call.with_tab(|tab| is_open(tab).then(|| tab.session.clone()))?;
            let session = session.ok_or_else(|| {
                Fault::refused("That dialog is no longer the one open. Read the dialog again.")
            })?;
            let cause = call.cause()?;
            call.begin_effect();
            let answer = call
                .driver
                .cdp
                .send(&session, HandleJavaScriptDialogParams { accept, prompt_text: text });
            tokio::time::timeout_at(call.deadline, answer)
                .await
                .unwrap_or(Err(Fault::Unresponsive))?;
            call.driver
                .watched
                .until(call.deadline, |state| {
                    state.tab(call.tab).map_or(Some(()), |tab| (!is_open(tab)).then_some(()))
                })
                .await;
            if accept && dialog.kind == "beforeunload" {
                call.with_tab(|tab| {
                    tab.load.requested = (!tab.load.provisional
                        && tab.load.committed < Some(dialog.opened))
                    .then(tokio::time::Instant::now)
                })?;
            }
            call.conclude(cause, [Done::Answered { accept, kind: dialog.kind }]).await
        }))
    }
}

/// The browser forgets the permission when Reins lets go of it.
fn allow(call: TabCall, site: Site, permission: Permission) -> Prepared {
    let name = match permission {
        Permission::Location => "geolocation",
        Permission::Notifications => "notifications",
        Permission::Camera => "camera",
        Permission::Microphone => "microphone",
        Permission::Clipboard => unreachable!("the clipboard is never on offer"),
    };
    let grant = SetPermissionParams {
        origin: Some(site.to_string()),
        ..SetPermissionParams::new(PermissionDescriptor::new(name), PermissionSetting::Granted)
    };
    let summary = Summary::new(["Give", "Gave"], format!("the page {}", permission.words()));
    Step::new(call, Tier::Control, Some(site), summary)
        .with_facts(|facts| facts.always_ask = Some(AlwaysAsk::SitePermission))
        .run(|call| async move {
            call.begin_effect();
            call.driver.command(grant).await?;
            call.with_tab(|tab| tab.signals.refused = None)?;
            Ok(Report { done: vec![Done::Allowed], ..Report::default() })
        })
}
