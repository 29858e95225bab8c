//! What the window's side keeps. None of it is needed for a run to go on.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, OnceLock, atomic::AtomicBool},
};

use reins_config::Workplace;
use reins_desktop::{Chord, Desktop, readiness::Readiness};
use reins_host::{locked, off_thread};
use reins_protocol::{Lesson, ScheduleView, SessionSummary, Status, Update};
use reins_runtime::Supervisor;
use reins_session::{Services, Session, Sink, ViewFeed};
use tokio::sync::watch;
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

use crate::{artifacts::Artifacts, shown::Shown};

pub struct App {
    pub(crate) supervisor: Arc<Supervisor>,
    pub(crate) services: Arc<Services>,
    pub(crate) shown: Shown,
    pub(crate) sink: Mutex<Option<Sink>>,
    /// The latest update of each kind that is about no one session.
    pub(crate) sent: tokio::sync::Mutex<Vec<Update>>,
    /// The subagent whose transcript the panel shows.
    pub(crate) watched: tokio::sync::Mutex<Option<Watch>>,
    /// Why the app did not start in the folder that was chosen.
    pub(crate) workspace_warning: Mutex<Option<String>>,
    pub(crate) desktop: Arc<Desktop>,
    pub(crate) desk: Desk,
    pub(crate) tour: Mutex<Option<Tour>>,
    pub(crate) status: watch::Sender<Status>,
    pub(crate) model_test: Mutex<CancellationToken>,
    pub(crate) schedules: Mutex<ListedSchedules>,
    /// Ends the scheduler's task, which then lets its runs finish their rows.
    pub(crate) quit: CancellationToken,
    pub(crate) scheduler: TaskTracker,
}

#[derive(Default)]
pub(crate) struct ListedSchedules {
    /// Absent until they have been read.
    pub revision: Option<Vec<u8>>,
    pub views: Vec<ScheduleView>,
    /// Those that only their histories list.
    pub sessions: HashSet<String>,
}

/// Whoever can hear a key that is pressed in any app.
pub trait ShortcutKeeper: Send + Sync {
    /// It may block. A failure leaves the earlier key working, and gives the cause as a clause.
    fn listen_for(&self, chord: &Chord) -> Result<(), String>;
}

#[derive(Default)]
pub(crate) struct Desk {
    pub keeper: OnceLock<Arc<dyn ShortcutKeeper>>,
    pub is_asked: AtomicBool,
    /// `None` until the system has answered.
    pub readiness: Arc<Mutex<Option<Readiness>>>,
    /// The configured key, and why it does not work.
    pub shortcut: Mutex<Option<(Chord, Option<String>)>>,
    pub test_picture: Mutex<Option<Vec<u8>>>,
}

pub(crate) struct Watch {
    pub id: String,
    pub source: Option<Arc<ViewFeed>>,
    /// Its entry in the list when it was read, unless it is live in this process.
    pub as_of: Option<SessionSummary>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.source.iter().for_each(|source| source.watch(None));
    }
}

/// The practice site is open for as long as this lives.
pub(crate) struct Tour {
    pub session: Arc<Session>,
    pub lesson: Lesson,
    pub _site: DropGuard,
}

impl App {
    /// The media type and bytes of a journal's image, `artifact/<path>`, `live/<session>/<any>` or
    /// `screen/<any>`.
    pub async fn image(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        match name.split_once('/') {
            None => Some(("image/png", self.services.journal.image(name).await.ok()?)),
            Some(("artifact", path)) => {
                let artifacts = self.artifacts();
                let path = path.to_owned();
                off_thread(move || artifacts.image(&path)).await.ok()?
            }
            Some(("page", rest)) => {
                let artifacts = self.artifacts();
                let (page, path) = rest.split_once('/')?;
                let page = page.parse().ok()?;
                let path = path.to_owned();
                Some(("image/png", off_thread(move || artifacts.page(&path, page)).await.ok()??))
            }
            Some(("live", rest)) => {
                let session = self.supervisor.session(rest.split('/').next()?).ok()?;
                Some(("image/jpeg", session.toolbox.browser.picture().await?))
            }
            Some(("screen", _)) => Some(("image/png", locked(&self.desk.test_picture).clone()?)),
            Some(_) => None,
        }
    }

    /// Where the shell keeps the main window's size and place.
    pub fn window_file(&self) -> std::path::PathBuf {
        self.services.home.data_dir().join("window.json")
    }

    pub async fn shut_down(&self) {
        self.desktop.close().await;
        self.quit.cancel();
        self.scheduler.close();
        self.scheduler.wait().await;
        self.supervisor.shut_down().await;
    }

    /// That of the session that the window shows.
    pub(crate) fn workplace(&self) -> Arc<Workplace> {
        self.shown.feed().permissions.workplace.clone()
    }

    pub(crate) fn artifacts(&self) -> Artifacts {
        Artifacts { place: self.workplace(), journal: self.services.journal.clone() }
    }
}
