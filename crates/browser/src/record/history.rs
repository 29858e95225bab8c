//! What the user did with the address bar and the browser's own buttons.

use std::{collections::HashMap, time::Duration};

use chromiumoxide::cdp::browser_protocol::page::GetNavigationHistoryParams;
use reins_page::{Act, History};
use reins_policy::Site;
use reins_tool::parse_url;
use serde_json::Value;

use super::steps::opening;
use crate::{TabCall, state::Journey};

/// The browser does not answer for a page that has only just replaced another.
const TRIES: usize = 20;
const PAUSE: Duration = Duration::from_millis(25);

/// The place of each tab's page in its history, when that was last asked.
#[derive(Default)]
pub(super) struct Histories(HashMap<u64, i64>);

impl Histories {
    /// Returns how far the tab has moved since, and the browser's name for how its page was reached.
    pub async fn note(&mut self, call: &TabCall) -> Option<(i64, Value)> {
        let mut history = call.send_to_tab(GetNavigationHistoryParams::default()).await.ok()?;
        let now = history["currentIndex"].as_i64()?;
        let before = self.0.insert(call.tab, now).unwrap_or(now);
        Some((now - before, history["entries"].get_mut(now as usize)?["transitionType"].take()))
    }

    /// Nothing if it turns out that a page caused it.
    pub async fn act_for(
        &mut self,
        call: &TabCall,
        Journey { kind, address, .. }: Journey,
    ) -> Option<(Act, Site)> {
        let (url, site) = parse_url(&address).ok()?;
        let mut noted = self.note(call).await;
        for _ in 0..TRIES {
            if noted.is_none() {
                tokio::time::sleep(PAUSE).await;
                noted = self.note(call).await;
            }
        }
        let (moved, cause) = noted.unwrap_or_default();
        let go = |to| Act::Go { to, address: url.to_string(), name: site.short() };
        let is_history = kind.starts_with("history") || kind.starts_with("restore");
        let act = match moved {
            _ if kind.starts_with("reload") => go(History::Reload),
            -1 if is_history => go(History::Back),
            1 if is_history => go(History::Forward),
            _ if is_history || cause != "link" && cause != "form_submit" => opening(&url),
            _ => return None,
        };
        Some((act, site))
    }
}
