//! Starting the window's side, and keeping what it shows up to date.

use std::{
    mem::discriminant,
    path::Path,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use reins_desktop::{Desktop, Machine};
use reins_host::{FolderWatch, Result, locked};
use reins_policy::Attendance;
use reins_protocol::{SessionStatus, Update};
use reins_runtime::{Scheduler, Span, Supervisor};
use reins_session::{Services, Sink};
use tokio::{
    sync::{Notify, watch},
    time::{interval, sleep},
};

use crate::{App, artifacts::Artifacts, shown::Shown, workspace::first_folder};

/// No file tells of a program that is installed, starts or dies, so those are looked for.
const LOOK_INTERVAL: Duration = Duration::from_secs(2);
/// Busy subagents change something all the time.
const REFRESH_GAP: Duration = Duration::from_millis(30);
/// A run writes to the journal all the time.
const FILE_GAP: Duration = Duration::from_secs(1);
const CLEAN_UP_INTERVAL: Duration = Duration::from_secs(3600);

impl App {
    pub async fn start(machine: Arc<dyn Machine>) -> Result<Arc<Self>> {
        let (workspace, warning) = first_folder()?;
        // The login shell can take seconds, and whatever needs its path first would wait for it.
        std::thread::spawn(reins_host::search_path);
        let desktop = Desktop::new(machine);
        let supervisor = Supervisor::start(&workspace, Some(desktop.clone())).await?;
        let app = Arc::new(Self {
            shown: Shown::new(&supervisor),
            services: supervisor.services.clone(),
            supervisor,
            sink: Mutex::default(),
            sent: Default::default(),
            watched: Default::default(),
            workspace_warning: Mutex::new(warning),
            desktop,
            desk: Default::default(),
            tour: Mutex::default(),
            status: Default::default(),
            model_test: Mutex::default(),
            schedules: Mutex::default(),
            quit: Default::default(),
            scheduler: Default::default(),
        });
        let scheduler =
            Scheduler::new(&app.supervisor, Attendance::Reachable, app.quit.clone(), |_, _| ());
        app.scheduler.spawn(async {
            if let Err(error) = scheduler.run(Span::UntilQuit).await {
                tracing::warn!(%error, "no schedule can run");
            }
        });
        tokio::spawn(keep_fresh(
            Arc::downgrade(&app),
            app.services.changed.clone(),
            app.desktop.driving(),
        ));
        tokio::spawn(follow_files(app.services.clone()));
        tokio::spawn(keep_tidy(Arc::downgrade(&app)));
        Ok(app)
    }

    /// Sends the whole view, then each change to it. A web view that reloads subscribes again.
    pub async fn subscribe(&self, sink: Sink) {
        let changed = self.services.changed.clone();
        let sink: Sink = Arc::new(move |update| {
            if matches!(update, Update::Session { .. }) {
                changed.notify_one();
            }
            sink(update);
        });
        *locked(&self.sink) = Some(sink.clone());
        self.sent.lock().await.clear();
        self.watch_subagent(None).await;
        self.refresh().await;
        self.shown.watch(sink);
    }

    pub(crate) async fn refresh(&self) {
        self.send_changes(true).await;
    }

    /// The lists of sessions, runs and routines take longest, and are read only `with_lists`.
    async fn send_changes(&self, with_lists: bool) {
        let mut sent = self.sent.lock().await;
        self.follow_desktop_settings().await;
        self.follow_schedules().await;
        let status = Box::new(self.publish_status());
        let Some(sink) = locked(&self.sink).clone() else { return };
        let settings = Box::new(self.settings_view().await);
        let mut now = vec![Update::Settings { settings }, Update::Status { status }];
        self.shown.feed().refresh();
        if with_lists || self.shown.session().is_none() || sent.iter().any(lists_a_run) {
            match self.supervisor.stored_sessions().await {
                Ok(sessions) => {
                    self.shown.refresh(&sessions).await;
                    now.extend(self.follow_runs(&sessions, &sink).await);
                    now.extend(self.follow_routines().await);
                    now.push(self.schedules_update());
                    now.push(Update::Sessions { sessions: self.listed(sessions) });
                }
                Err(error) => tracing::warn!(%error, "the sessions could not be listed"),
            }
        }
        now.extend(self.follow_extensions().await);
        now.iter().filter(|update| !sent.contains(update)).cloned().for_each(&*sink);
        sent.retain(|old| now.iter().all(|new| discriminant(new) != discriminant(old)));
        sent.extend(now);
    }
}

/// Its process may be another one, and may die.
fn lists_a_run(update: &Update) -> bool {
    let Update::Sessions { sessions } = update else { return false };
    sessions.iter().any(|session| session.status == SessionStatus::Running)
}

async fn keep_fresh(
    app: Weak<App>,
    changed: Arc<Notify>,
    mut driving: watch::Receiver<Option<String>>,
) {
    loop {
        let has_changed = tokio::select! {
            () = changed.notified() => true,
            Ok(()) = driving.changed() => true,
            () = sleep(LOOK_INTERVAL) => false,
        };
        let Some(app) = app.upgrade() else { return };
        app.send_changes(has_changed).await;
        drop(app);
        sleep(REFRESH_GAP).await;
    }
}

/// Notices what another process or a text editor does to the journal, the config and the routines.
async fn follow_files(services: Arc<Services>) {
    let config = services.home.config_file();
    let routines = services.home.routines_dir();
    let _ = reins_host::create_privately(&routines);
    let written = Arc::new(Notify::new());
    let tell = written.clone();
    let folders = [services.home.data_dir(), config.parent().unwrap_or(&config), &routines];
    let _watch = FolderWatch::new(&folders, move |_: &Path| tell.notify_one()).inspect_err(
        |error| tracing::warn!(%error, "changes by other processes will not be shown"),
    );
    loop {
        written.notified().await;
        services.changed.notify_one();
        sleep(FILE_GAP).await;
    }
}

async fn keep_tidy(app: Weak<App>) {
    let mut hourly = interval(CLEAN_UP_INTERVAL);
    loop {
        hourly.tick().await;
        let Some(app) = app.upgrade() else { return };
        let artifacts = Artifacts { place: app.supervisor.workplace(), ..app.artifacts() };
        if artifacts.clean_up().await.is_err() {
            tracing::warn!("old files were not all cleaned up");
        }
        if let Err(error) = app.supervisor.index_sessions().await {
            tracing::warn!(%error, "the sessions were not indexed");
        }
    }
}
