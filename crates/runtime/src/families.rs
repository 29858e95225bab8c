//! Every family of tools, in the order that a model is given them: the lightest first.

use std::sync::Arc;

use async_trait::async_trait;
use reins_agent::{AskUser, Asker, Response};
use reins_browser::Browser;
use reins_net::Guard;
use reins_replay::SignIn;
use reins_session::{
    Caller::{self, Agent, McpClient, Subagent},
    Family, Session, Switch, Toolbox, subagents,
};
use reins_tool::{AnyTool, Permit, ToolError};
use url::Url;

pub(crate) const FAMILIES: &[Family] = &[
    Family::new(reins_agent::FAMILY, &[Agent], |own, _| vec![AnyTool::new(AskUser(own.clone()))])
        .preloaded(),
    Family::new(reins_agent::FAMILY, &[Subagent], |_, session| subagents::subagents_tools(session))
        .preloaded(),
    Family::new(reins_web::FAMILY, &[Agent, Subagent, McpClient], |own, _| {
        reins_web::tools(Arc::new(ThroughBrowser(own.browser.clone())), own.rights.clone())
    })
    .preloaded(),
    Family::new(reins_browser::FAMILY, &[Agent, McpClient], |own, session| {
        let session = session.clone();
        let batch = reins_batch::tool(move || Some(session.upgrade()?.gate.clone()));
        reins_browser::tools(&own.browser)
            .into_iter()
            .chain([batch.with_note(reins_browser::COST)])
            .collect()
    })
    .needing(Switch::Browser),
    Family::new(reins_desktop::FAMILY, &[Agent], |own, _| {
        own.computer.iter().flat_map(reins_desktop::tools).collect()
    })
    .needing(Switch::Desktop),
    Family::new(reins_local::FAMILY, AGENTS, |own, _| reins_local::tools(&own.files)).preloaded(),
    Family::new(reins_lsp::FAMILY, AGENTS, |own, _| reins_lsp::tools(&own.languages)),
    Family::new(reins_data::FAMILY, AGENTS, |own, _| reins_data::tools(&own.data))
        .needing(Switch::DuckDb),
    Family::new(reins_agent::FAMILY, &[Agent], |_, session| subagents::parents_tools(session)),
    Family::new(reins_replay::FAMILY, &[Agent], |own, session| {
        let session = session.clone();
        let stage = move || Some(stage_of(&*session.upgrade()?));
        reins_replay::tools(&own.permissions.services.routines, Arc::new(stage))
    })
    .needing(Switch::Browser),
];

const AGENTS: &[Caller] = &[Agent, Subagent];

pub(crate) fn stage_of(session: &Session) -> reins_replay::Stage {
    let browser = &session.toolbox.browser;
    reins_replay::Stage {
        gate: session.gate.clone(),
        users_chrome: browser.is_users_chrome(),
        browser: Arc::new(ForRoutines(session.toolbox.clone())),
    }
}

/// The session's browser, for the families that do not depend on its crate.
struct ThroughBrowser(Browser);

#[async_trait]
impl reins_web::Outside for ThroughBrowser {
    fn guard(&self) -> Result<Guard, ToolError> {
        self.0.guard()
    }

    async fn render(
        &self,
        url: Url,
        permit: Permit,
    ) -> Result<(Url, Option<u64>, String), ToolError> {
        self.0.render(url, permit).await
    }
}

struct ForRoutines(Arc<Toolbox>);

#[async_trait]
impl reins_replay::SessionBrowser for ForRoutines {
    fn defer(&self) -> Arc<()> {
        self.0.browser.defer_lifetime_cap()
    }

    async fn end_if_old(&self) {
        self.0.browser.end_if_old().await
    }

    fn use_profile(&self, name: &str) -> Result<(), ToolError> {
        let unusable =
            |cause| ToolError::refused(format!("The routine's profile cannot be used: {cause}."));
        self.0.browser.use_profile(name.parse().map_err(unusable)?)
    }

    async fn ask_to_sign_in(&self) -> SignIn {
        const REQUEST: &str = "The site asks you to sign in. Sign in there and hand the tab back, and the routine goes on where it stopped.";
        if !self.0.permissions.launch.attendance.is_watching() {
            return SignIn::NobodyThere;
        } else if self.0.browser.come_into_view().unwrap_or_default() {
            return SignIn::TryAgain;
        }
        match self.0.ask(REQUEST.into(), true).await {
            Ok(Response::HandedBack) => SignIn::TryAgain,
            _ => SignIn::NotDone,
        }
    }
}

#[test]
fn no_mcp_server_can_take_a_familys_name() {
    for Family { name, .. } in FAMILIES {
        assert!(reins_mcp::check_name(name).is_err(), "{name} is not reserved");
    }
}
