//! What is known of the browser, folded from its events.

mod console;
mod downloads;
mod frames;
mod gestures;
mod hearing;
mod listener;
mod pdf;
mod routing;
mod signals;
mod stance;
mod tab;
mod targets;
mod traffic;
mod users_downloads;
mod vetting;

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard},
};

use reins_tool::ToolError;
use tokio::{
    sync::{Notify, mpsc::UnboundedSender},
    time::Instant,
};

use crate::{Fault, Result, locked};

pub(crate) use console::without_queries;
pub use downloads::DOWNLOADS;
pub(crate) use downloads::Download;
pub(crate) use gestures::{Gesture, Heard, Message, Whence};
pub(crate) use listener::Listener;
pub(crate) use stance::{Carried, Stance};
pub(crate) use tab::{Dialog, Journey, Load, Tab};
pub(crate) use targets::document_interception;
pub(crate) use traffic::Request;

#[derive(Default)]
pub(crate) struct State {
    pub tabs: BTreeMap<u64, Tab>,
    /// It stays when its tab closes: a call then fails, and never moves to another tab.
    pub current: Option<u64>,
    pub downloads: Vec<Download>,
    /// The names of downloads from tabs that are not ours, by their ids.
    others_downloads: BTreeMap<String, String>,
    /// A PDF file has been told to download, which the browser has yet to announce.
    pub saves_pdf: bool,
    pub download_allowance: downloads::Allowance,
    /// The stream that a finished trace can be read from.
    pub trace: Option<String>,
    /// Lines for the next result that belong to no tab.
    pub notices: Vec<String>,
    pub stance: Stance,
    pub recorder: Option<UnboundedSender<Heard>>,
    /// When Esc was last pressed in a locked tab.
    escapes: Vec<f64>,
    pub carried: Option<Carried>,
    /// The targets of the user's own tabs that have been listed, by the number given to each.
    pub listed: BTreeMap<u64, String>,
    pub lost: bool,
    /// It was started ahead of need, and no call has used it.
    pub is_spare: bool,
    /// Why Reins itself ended the browser.
    pub ending: Option<String>,
}

impl State {
    pub fn current_tab(&self) -> Result<u64> {
        self.check_connected()?;
        self.current.ok_or(Fault::NoPage)
    }

    pub fn check_connected(&self) -> Result<()> {
        match &self.ending {
            Some(ending) => {
                Err(ToolError::lost(format!("{ending} browser_navigate starts a new one.")).into())
            }
            None if self.lost => Err(Fault::Disconnected),
            None => Ok(()),
        }
    }

    pub fn tab(&mut self, number: u64) -> Result<&mut Tab> {
        self.check_connected()?;
        self.tabs.get_mut(&number).ok_or(Fault::TabClosed)
    }

    /// The tab, unless nothing sent to its page would be answered.
    pub fn usable_tab(&mut self, number: u64) -> Result<&mut Tab> {
        let tab = self.tab(number)?;
        match &tab.dialog {
            _ if tab.crashed => Err(Fault::Crashed),
            Some(dialog) => Err(Fault::Dialog(reins_page::Dialog {
                message: None,
                default: String::new(),
                ..dialog.tell()
            })),
            None => Ok(tab),
        }
    }
}

/// The state, and a way to wait for it to change.
#[derive(Default)]
pub(crate) struct Watched {
    state: Mutex<State>,
    changed: Notify,
}

impl Watched {
    pub fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_waiters();
        result
    }

    /// The first thing that `look` finds, or nothing once `deadline` has passed.
    pub async fn until<T>(
        &self,
        deadline: Instant,
        mut look: impl FnMut(&mut State) -> Option<T>,
    ) -> Option<T> {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = look(&mut self.state()) {
                return Some(found);
            }
            tokio::time::timeout_at(deadline, changed).await.ok()?;
        }
    }
}

fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) const MAX_TABS: usize = 50;
