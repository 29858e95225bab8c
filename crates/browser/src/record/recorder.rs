//! One recording, from the opening of its tab to its end.

mod input;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use reins_page::{Act, Pending};
use reins_protocol::{RecordingCommand, RecordingState};
use reins_tool::{ToolError, parse_url};
use tokio::{
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    time::{Instant, sleep},
};

use super::{
    RecordedStep, Venue,
    history::Histories,
    reports::{ANSWER_TIME, has_news},
    steps::{Entry, Steps, opening},
    window::plainly,
};
use crate::{
    Browser, Happening, Result, TabCall,
    state::{Heard, Stance, Whence},
};

const CALL_TIMEOUT: Duration = Duration::from_secs(10);
/// For the click that follows the release of a button.
const AFTER_RELEASE: Duration = Duration::from_millis(30);
const BETWEEN_KEYS: Duration = Duration::from_millis(400);
const IDLE_CHECK: Duration = Duration::from_millis(200);
/// The last step's answer is its evidence, and is worth waiting for.
const LAST_WAIT: Duration = Duration::from_secs(5);

pub enum Recorded {
    Step(Box<RecordedStep>),
    /// A password or a code, as far as it has been typed. It is given only to be masked.
    Secret(String),
    Notice(String),
}

pub struct Recorder {
    /// The session's, which passes on its commands.
    owner: Opened,
    browser: Browser,
    /// Of the tab that the user opened. Closing that ends the recording.
    first: TabCall,
    heard: UnboundedReceiver<Heard>,
    steps: Steps,
    state: RecordingState,
    news: VecDeque<Recorded>,
    /// The input whose effects have not been waited for, and how long after it more may come.
    unsettled: Option<(Whence, Duration)>,
    /// The tab of the latest input, and when that had settled.
    latest: (u64, Instant),
    history: Histories,
    is_over: bool,
    _deferral: Arc<()>,
}

impl Browser {
    pub async fn record(&self, venue: Venue, address: &str) -> Result<Recorder, ToolError> {
        let (url, site) = parse_url(address)?;
        let browser = self.for_user(venue, &url, true);
        self.surroundings.tell(Happening::Recording(Some(RecordingState::Opening)));
        let opened = Opened(self.clone());
        let first = browser.users_tab(&url).await.map_err(plainly)?;
        let (sender, heard) = unbounded_channel();
        first.driver.state().recorder = Some(sender.clone());
        *crate::locked(&self.recorder) = Some(sender);
        let mut recorder = Recorder {
            owner: opened,
            _deferral: browser.defer_lifetime_cap(),
            browser,
            latest: (first.tab, Instant::now()),
            first,
            heard,
            steps: Steps::default(),
            state: RecordingState::Recording,
            news: VecDeque::new(),
            unsettled: None,
            history: Histories::default(),
            is_over: false,
        };
        recorder.show();
        let whence = Whence { site: Some(site), ..recorder.whence_now().map_err(plainly)? };
        let mut entry = Entry::new(&whence, Some(opening(&url)));
        match recorder.first.open_for_user(url).await {
            Ok(report) => {
                entry.seen = reins_page::Observation { console: Vec::new(), ..report.seen }
            }
            Err(fault) => {
                recorder.close().await;
                return Err(plainly(fault));
            }
        }
        recorder.steps.add(entry);
        recorder.history.note(&recorder.call(whence.tab)).await;
        Ok(recorder)
    }

    /// Returns false if this session is not recording.
    pub fn steer_recording(&self, command: RecordingCommand) -> bool {
        let recorder = crate::locked(&self.recorder);
        recorder.as_ref().is_some_and(|it| it.send(Heard::Command(command)).is_ok())
    }
}

/// Has the session's view say that nothing is recorded any more, however the recording ends.
struct Opened(Browser);

impl Drop for Opened {
    fn drop(&mut self) {
        crate::locked(&self.0.recorder).take();
        self.0.surroundings.tell(Happening::Recording(None));
    }
}

impl Recorder {
    /// Whether its pages may hold what only the user can see.
    pub fn is_private(&self) -> bool {
        self.first.driver.kind.has_sign_ins()
    }

    /// Nothing once the recording is over. Cancelling it may lose what a step changed on its page.
    pub async fn next(&mut self) -> Option<Recorded> {
        loop {
            if let Some(news) = self.news.pop_front() {
                return Some(news);
            } else if self.is_over {
                return None;
            }
            self.advance().await;
            // Text that is still being typed is told at the next pause.
            if self.is_over || self.heard.is_empty() && !self.is_mid_gesture() {
                self.news
                    .extend(self.steps.take_news().into_iter().map(Box::new).map(Recorded::Step));
                self.show();
            }
        }
    }

    /// Ends an isolated browser, and leaves the tab in any other.
    pub async fn close(self) {
        self.browser.release().await;
    }

    fn is_mid_gesture(&self) -> bool {
        self.unsettled.as_ref().is_some_and(|(_, pause)| *pause == BETWEEN_KEYS)
    }

    fn call(&self, tab: u64) -> TabCall {
        TabCall::new(self.first.driver.clone(), tab, CALL_TIMEOUT)
    }

    fn whence_now(&self) -> Result<Whence> {
        let of = |tab| self.call(tab).with_tab(|tab| tab.whence(&tab.target));
        of(self.latest.0).or_else(|_| of(self.first.tab))
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.news.push_back(Recorded::Notice(text.into()));
    }

    fn show(&self) {
        let state = match self.state {
            RecordingState::Recording if self.steps.is_signing_in() => RecordingState::SigningIn,
            state => state,
        };
        let latest = self.steps.last_step().and_then(|last| {
            let act = last.act.as_ref()?;
            let cannot = if matches!(act, Act::Other { .. }) { "Cannot be replayed: " } else { "" };
            Some(format!("{cannot}{}", act.recorded(&last.targets)))
        });
        let latest = latest.unwrap_or_default();
        let driver = &self.first.driver;
        let mut now = driver.state();
        let stance =
            Stance::Recording { state, latest, expects_code: self.steps.may_be_asked_for_code() };
        if now.stance != stance {
            now.stance = stance;
            now.tell_pages(&driver.cdp);
            drop(now);
            self.owner.0.surroundings.tell(Happening::Recording(Some(state)));
        }
    }

    /// Takes in one thing that was heard, or looks at the page once it has come to rest.
    async fn advance(&mut self) {
        let unsettled = self.unsettled.clone();
        let call = self.call(unsettled.as_ref().map_or(self.latest.0, |(whence, _)| whence.tab));
        let rest = async {
            sleep(unsettled.as_ref().map_or(IDLE_CHECK, |(_, pause)| *pause)).await;
            match unsettled {
                Some((_, BETWEEN_KEYS)) | None => None,
                Some((whence, _)) => Some(settle(&call, whence).await),
            }
        };
        let settled = tokio::select! {
            biased;
            Some(heard) = self.heard.recv() => return self.hear(heard).await,
            settled = rest => settled,
        };
        match (settled, &mut self.unsettled) {
            (None, Some((_, pause))) => *pause = Duration::ZERO,
            (Some(pending), _) => {
                (self.unsettled, self.latest) = (None, (call.tab, Instant::now()));
                self.look(pending).await;
            }
            (None, None) if self.first.with_tab(|_| ()).is_err() => self.finish().await,
            (None, None) => {
                // A popup that has closed leaves the user in the first tab.
                self.latest.0 = self.whence_now().map_or(self.first.tab, |now| now.tab);
                if has_news(&mut call.driver.state(), self.latest.0) {
                    self.look(Vec::new()).await;
                }
            }
        }
    }

    async fn look(&mut self, pending: Vec<Pending>) {
        let call = self.call(self.latest.0);
        let look = call.look_for_recording(pending).await;
        self.history.note(&call).await;
        // What was done meanwhile may be in what was seen.
        while let Ok(heard) = self.heard.try_recv() {
            Box::pin(self.hear(heard)).await;
        }
        look.into_iter().for_each(|look| self.steps.take_look(look));
        self.take_news();
        if self.unsettled.is_none() && self.heard.is_empty() {
            call.driver.state().tabs.values_mut().for_each(|tab| tab.traffic.acting = false);
        }
    }

    fn take_news(&mut self) {
        let is_prompt = self.unsettled.is_some() || self.latest.1.elapsed() < ANSWER_TIME;
        let (notices, opened) = self.steps.take_news_of(&self.call(self.latest.0), is_prompt);
        self.latest.0 = opened.unwrap_or(self.latest.0);
        self.news.extend(notices.into_iter().map(Recorded::Notice));
    }

    async fn finish(&mut self) {
        self.catch_up().await;
        let call = TabCall { deadline: Instant::now() + LAST_WAIT, ..self.call(self.latest.0) };
        let is_answered = |tab: &mut crate::state::Tab| {
            tab.traffic.unanswered("").all(|it| it.method == "GET").then_some(())
        };
        let _ = call.until(call.deadline, is_answered).await;
        if has_news(&mut call.driver.state(), call.tab) {
            let _ = call.wait_for_load().await;
            call.look_for_recording(Vec::new())
                .await
                .into_iter()
                .for_each(|it| self.steps.take_look(it));
        }
        self.take_news();
        if let Some(ending) = call.driver.state().ending.clone() {
            self.news.push_back(Recorded::Notice(ending));
        }
        self.is_over = true;
    }

    async fn obey(&mut self, command: RecordingCommand) {
        let now = self.whence_now();
        match (command, now) {
            (RecordingCommand::Finish, _) | (_, Err(_)) => self.finish().await,
            (RecordingCommand::Pause, Ok(now)) if self.state != RecordingState::Paused => {
                self.catch_up().await;
                let now = self.whence_now().unwrap_or(now);
                if self.steps.adrift.is_none() {
                    self.steps.drift(&now, Some(now.address.clone()));
                }
                self.state = RecordingState::Paused;
            }
            (RecordingCommand::RemoveLast, Ok(now)) => {
                if !self.steps.remove_last(&now) {
                    self.notice("There is no step to remove.");
                }
            }
            (RecordingCommand::Pause, _) => {}
            (RecordingCommand::Resume, _) => self.state = RecordingState::Recording,
            (RecordingCommand::KeepValue, _) => self.state = RecordingState::KeepingValue,
            (RecordingCommand::KeepList, _) => self.state = RecordingState::KeepingList,
        }
    }

    /// Gives the last step its report now.
    async fn catch_up(&mut self) {
        if let Some((whence, _)) = self.unsettled.take() {
            let call = self.call(whence.tab);
            let pending = settle(&call, whence).await;
            call.look_for_recording(pending)
                .await
                .into_iter()
                .for_each(|it| self.steps.take_look(it));
        }
        self.take_news();
    }
}

async fn settle(call: &TabCall, whence: Whence) -> Vec<Pending> {
    let Ok(cause) = call.cause_since(whence.requests, whence.document) else { return Vec::new() };
    call.settle(&cause).await.unwrap_or_default()
}
