//! What one session's tools work with.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use reins_agent::{Asker, Response};
use reins_browser::{Browser, Context, Settings};
use reins_data::Store;
use reins_desktop::{Computer, Rules};
use reins_gate::{Authoriser, Rights};
use reins_journal::Record;
use reins_local::{Files, History};
use reins_lsp::Languages;
use reins_protocol::{BrowserMode, ChromeState};
use reins_tool::{ToolError, refuse};

use crate::{
    Approvals, Permissions, ViewFeed,
    attachments::refresh,
    happenings::{hear, note_saved},
};

pub struct Toolbox {
    pub permissions: Arc<Permissions>,
    pub approvals: Arc<Approvals>,
    pub rights: Arc<Rights>,
    pub browser: Browser,
    pub computer: Option<Arc<Computer>>,
    pub languages: Arc<Languages>,
    pub data: Arc<Store>,
    pub files: Files,
    /// By this the desktop tools tell whether the model has seen their last picture.
    pub(crate) model_requests: Arc<AtomicU64>,
}

impl Toolbox {
    /// A subagent shares its parent's grants, language servers, tables and history of changes.
    pub(crate) fn new(feed: &Arc<ViewFeed>, parent: Option<&Self>) -> Arc<Self> {
        let permissions = feed.permissions.clone();
        let Permissions { services, workplace, .. } = &*feed.permissions;
        let workspace = &workplace.workspace;
        let folder = services.journal.folder_of(&feed.id);
        let rights = Arc::new(match parent {
            Some(parent) => parent.rights.for_subagent(permissions.clone()),
            None => Rights::new(permissions.clone(), services.journal.clone()),
        });
        let languages = || {
            let own = permissions.clone();
            let servers = move || own.services.extensions.language_servers(&own.workplace);
            Languages::new(workspace.clone(), Arc::new(servers))
        };
        let data = || Store::new(workspace.clone(), folder.clone(), services.extensions.programs());
        let writer = feed.clone();
        let model_requests = Arc::<AtomicU64>::default();
        Arc::new(Self {
            browser: new_browser(feed.clone(), rights.clone()),
            computer: services.desktop.clone().map(|desktop| {
                let permissions = permissions.clone();
                let requests = model_requests.clone();
                Computer::new(desktop, move || desktop_rules(&permissions, &requests))
            }),
            languages: parent.map_or_else(languages, |parent| parent.languages.clone()),
            data: parent.map_or_else(data, |parent| parent.data.clone()),
            files: Files {
                workspace: workspace.clone(),
                history: parent
                    .map_or_else(|| History::in_folder(&folder), |it| it.files.history.clone()),
                wrote: Arc::new(move |path| note_saved(&writer, path)),
            },
            approvals: Approvals::new(feed),
            permissions,
            rights,
            model_requests,
        })
    }

    /// Takes in what the session did before it was opened.
    pub(crate) fn recall(&self, records: &[Record]) {
        for record in records {
            self.rights.learn(record);
            if let Record::Outcome(outcome) = record {
                self.browser.avoid_names_in(&outcome.text);
                self.computer.iter().for_each(|computer| computer.avoid_refs_in(&outcome.text));
            }
        }
    }

    /// Returns whether any was drawn again. One of an attachment follows the user's own file.
    pub async fn follow_live_charts(&self) -> bool {
        let Files { workspace, history, .. } = self.files.clone();
        let refresh = async |paths: Vec<String>| {
            // One that cannot be copied keeps its last data.
            let copy = move || paths.iter().for_each(|it| drop(refresh(&workspace, it, &history)));
            let _ = tokio::task::spawn_blocking(copy).await;
        };
        self.data.follow_files(refresh).await
    }

    /// Gives the user back their tab and their desktop.
    pub(crate) fn end_run(&self) {
        self.browser.end_run();
        self.computer.iter().for_each(|computer| computer.end_run());
    }
}

#[async_trait]
impl Asker for Toolbox {
    async fn ask(&self, text: String, hand_over: bool) -> Result<Response, ToolError> {
        if !self.permissions.launch.attendance.can_answer() {
            refuse!(
                "Nobody is here to answer. Do what you can without the user, and say what is left."
            );
        }
        if hand_over && self.permissions.launch.schedule.is_some() {
            refuse!("A scheduled run has no window to hand over. Say what is left for the user.");
        }
        let site = hand_over.then(|| self.browser.hand_over()).transpose()?;
        let _kept = self.browser.keep();
        let response = self.approvals.ask_question(text, site.map(|site| site.to_string())).await;
        response.ok_or_else(|| ToolError::refused("The question was withdrawn."))
    }
}

fn new_browser(feed: Arc<ViewFeed>, rights: Arc<Rights>) -> Browser {
    let permissions = feed.permissions.clone();
    Browser::new(Context {
        pool: permissions.services.browsers.clone(),
        workspace: permissions.workplace.workspace.clone(),
        rules: rights,
        settings: Arc::new(move || browser_settings(&permissions)),
        watcher: Arc::new(move |happening| hear(&feed, happening)),
    })
}

fn desktop_rules(
    permissions: &Permissions,
    model_requests: &AtomicU64,
) -> Result<Rules, ToolError> {
    if let Some(reason) = permissions.switched_off(reins_desktop::FAMILY) {
        return Err(ToolError::refused(reason));
    }
    let config = permissions.workplace.config.current();
    let config = config.map_err(|error| ToolError::refused(error.to_string()))?;
    let chrome = permissions.services.browsers.chrome().presence;
    Ok(Rules {
        blocks: config.blocks(),
        workspace: permissions.workplace.workspace.clone(),
        take_back: config.shortcut.clone(),
        model_requests: model_requests.load(Ordering::Relaxed),
        debugging_is_on: chrome >= ChromeState::Ready,
        awaits_consent: chrome == ChromeState::AwaitingConsent,
    })
}

fn browser_settings(
    Permissions { workplace, launch, .. }: &Permissions,
) -> Result<Settings, String> {
    let config = workplace.config.current().map_err(|error| error.to_string())?;
    let browser = &config.browser;
    Ok(Settings {
        mode: match browser.mode {
            _ if launch.practice => BrowserMode::Headed,
            _ if launch.schedule.is_some() => BrowserMode::Headless,
            _ if launch.cdp.is_some() => BrowserMode::Cdp,
            // The user's own browser is driven only while they watch.
            BrowserMode::Chrome | BrowserMode::Cdp if !launch.attendance.is_watching() => {
                BrowserMode::Headless
            }
            BrowserMode::Chrome | BrowserMode::Cdp if launch.profile.is_some() => {
                BrowserMode::Headed
            }
            mode => mode,
        },
        program: browser.program(),
        profile: launch.profile.clone().or(browser.profile.clone()).filter(|_| !launch.practice),
        endpoint: launch.cdp.clone().or(browser.cdp_url.clone()),
        endpoint_is_consented: launch.cdp.is_some(),
        strict: browser.strict,
        allowed_hosts: [&config.allowed_hosts[..], &launch.allowed_hosts[..]].concat(),
        caps: browser.caps,
        lock_lapse: Duration::from_secs(browser.lock_lapse_secs.into()),
        stays_unseen: launch.schedule.is_some(),
        resumes_in_page: !launch.attendance.can_answer(),
    })
}
