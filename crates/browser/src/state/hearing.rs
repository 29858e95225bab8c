//! Takes a tab's signals from the browser's events.

use reins_page::{Permission, Prompt};
use reins_policy::Site;
use serde_json::Value;

use super::{Tab, signals::Signal, text};
use crate::connect::Event;

impl Tab {
    pub(super) fn hear_signal(&mut self, Event { session_id, params, .. }: &Event) -> Option<()> {
        let document = self.documents().into_iter().find(|document| {
            document.session == *session_id && params["executionContextId"] == document.context
        })?;
        if self.lineage(&document.frame).any(|frame| frame.refused.is_some()) {
            return None;
        }
        let site = self.site(&document.frame)?;
        let signal = serde_json::from_str(text(&params["payload"])).ok()?;
        match signal {
            Signal::Prompt(Prompt::Print) => self.signals.prints |= document.frame == self.target,
            Signal::Prompt(Prompt::Permission(asked)) if asked != Permission::Clipboard => {
                self.signals.refused = Some((site.clone(), asked))
            }
            _ => {}
        }
        self.signals.add(site, signal);
        Some(())
    }

    /// The browser holds back the response itself while its prompt is open, but not these headers.
    pub(super) fn hear_challenge(&mut self, params: &Value) -> Option<()> {
        const PROMPTING: [&str; 4] = ["basic", "digest", "ntlm", "negotiate"];
        let headers = params["headers"].as_object().filter(|_| params["statusCode"] == 401)?;
        let (_, challenges) =
            headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("www-authenticate"))?;
        let challenges = text(challenges).to_lowercase();
        challenges.lines().find(|line| PROMPTING.iter().any(|scheme| line.starts_with(scheme)))?;
        let requests = &self.traffic.requests;
        let request = requests.iter().rfind(|request| request.id == params["requestId"])?;
        let site = Site::of(&request.url.parse().ok()?).filter(|_| request.shapes_page())?;
        self.signals.needs_sign_in |= request.kind == "Document";
        self.signals.add(site.clone(), Signal::Prompt(Prompt::SignIn { site: site.short() }));
        Some(())
    }
}
