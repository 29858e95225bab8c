//! The app as a whole, for the tray and the small windows.

use reins_config::default_shortcut;
use reins_host::{Result, locked};
use reins_protocol::{Activity, Command, SessionStatus, Status, Update, WaitingCard};
use reins_session::shown::subagent_name;
use tokio::sync::watch;

use crate::App;

impl App {
    pub fn status(&self) -> watch::Receiver<Status> {
        self.status.subscribe()
    }

    /// Safe on any thread, and waits for nothing.
    pub fn take_back(&self) {
        if let Err(error) = self.supervisor.take_back() {
            tracing::warn!(%error, "take-back holds in this process only");
        }
    }

    pub async fn switch_browser(&self, enabled: bool) -> Result<()> {
        let mode = self.workplace().config.current()?.browser.mode;
        self.dispatch(Command::SetBrowser { enabled, mode }).await.map(drop)
    }

    /// Returns false if the window must confirm it first, which it is then told to do.
    pub async fn switch_session_auto(&self, on: bool) -> Result<bool> {
        let Some(session) = self.shown.session().map(|session| session.feed.view()) else {
            return Ok(false);
        };
        if on && !session.session_auto_confirmed {
            locked(&self.sink).iter().for_each(|sink| sink(Update::ConfirmSessionAuto));
            return Ok(false);
        }
        self.dispatch(Command::SetSessionAuto { session_id: session.id, on, confirmed: false })
            .await
            .map(|_| true)
    }

    pub(crate) fn publish_status(&self) -> Status {
        let config = self.workplace().config.current().ok();
        let shown = self.shown.session();
        let sessions: Vec<_> =
            shown.iter().cloned().chain(self.supervisor.sessions_and_subagents()).collect();
        // A scheduled run's card waits in the inbox, and puts no window before the user.
        let watched =
            || sessions.iter().filter(|it| it.permissions.launch.attendance.is_watching());
        let activity = if self.services.hold.is_on() {
            Activity::TakenBack
        } else if watched().any(|session| session.feed.view().status == SessionStatus::Waiting) {
            Activity::Waiting
        } else if sessions.iter().any(|session| session.is_running()) {
            Activity::Working
        } else {
            Activity::Idle
        };
        let shortcut = config.as_ref().map_or_else(default_shortcut, |it| it.shortcut.clone());
        let status = Status {
            activity,
            driving: self.desktop.driving().borrow().clone(),
            shortcut: shortcut.to_string(),
            browser: config.as_ref().is_some_and(|config| config.browser.enabled),
            computer: self.computer_is_on(),
            routines: self.ready_routines(),
            session_auto: shown.as_ref().is_some_and(|session| session.feed.view().session_auto),
            schedules: self.schedules_status(),
            waiting: watched().find_map(|session| {
                let card = session.toolbox.approvals.card()?;
                let title = session.feed.view().title;
                let name = session.number().map(|number| subagent_name(number) + ": ");
                let session_title = name.unwrap_or_default() + &title;
                Some(WaitingCard { session_id: session.id().into(), session_title, card })
            }),
        };
        self.status.send_if_modified(|last| std::mem::replace(last, status.clone()) != status);
        status
    }
}
