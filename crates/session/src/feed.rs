//! A session as it is shown: the whole view, and then each change to it.

use std::sync::{Arc, Mutex};

use reins_host::{Result, locked};
use reins_journal::Record;
use reins_protocol::{
    Attaching, Delay, NoticeLevel, Question, RecordingState, RoutineRunView, SessionStatus,
    SessionView, Update,
};

use crate::{Permissions, Transcript, shown::shown_usage};

/// Receives updates in order. It is called with the feed locked, so it must not block.
pub type Sink = Arc<dyn Fn(Update) + Send + Sync>;

pub struct ViewFeed {
    pub id: String,
    /// The view shows them, and never changes them.
    pub permissions: Arc<Permissions>,
    state: Mutex<FeedState>,
}

#[derive(Default)]
pub(crate) struct FeedState {
    pub transcript: Transcript,
    pub attaching: Option<Attaching>,
    pub recording: Option<RecordingState>,
    pub delay: Option<Delay>,
    pub question: Option<Question>,
    pub has_card: bool,
    read_only: bool,
    sink: Option<Sink>,
    sent: Option<SessionView>,
}

impl ViewFeed {
    pub(crate) fn new(id: &str, permissions: Permissions, transcript: Transcript) -> Arc<Self> {
        let state = Mutex::new(FeedState { transcript, ..FeedState::default() });
        Arc::new(Self { id: id.into(), permissions: Arc::new(permissions), state })
    }

    /// For a session that is only looked at, from `first_record` on.
    pub async fn of_stored(
        id: &str,
        permissions: Permissions,
        first_record: usize,
    ) -> Result<Arc<Self>> {
        let journal = &permissions.services.journal;
        let stored = journal.stored(id).await?;
        let transcript = Transcript::since(journal, &stored, first_record).await?;
        let feed = Self::new(id, permissions.restored(&stored.digest), transcript);
        locked(&feed.state).read_only = true;
        Ok(feed)
    }

    pub fn read<T>(&self, read: impl FnOnce(&Transcript) -> T) -> T {
        read(&locked(&self.state).transcript)
    }

    /// Changes the state, and tells whoever is watching what that changed.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut FeedState) -> T) -> T {
        let mut state = locked(&self.state);
        let result = change(&mut state);
        let updates = state.transcript.take_updates();
        if let Some(sink) = state.sink.clone() {
            let only_text = matches!(updates[..], [Update::Text { .. }]);
            updates.into_iter().for_each(&*sink);
            if !only_text
                && let session = self.view_of(&state)
                && state.sent.replace(session.clone()).as_ref() != Some(&session)
            {
                sink(Update::Session { session });
            }
        }
        result
    }

    /// Sends what has changed in the permissions or the config.
    pub fn refresh(&self) {
        self.change(|_| ());
    }

    /// Shows a record that has just been stored.
    pub(crate) fn apply(&self, record: &Record) {
        self.change(|state| {
            if matches!(record, Record::Reply { .. } | Record::RunEnded { .. }) {
                state.delay = None;
            }
            state.transcript.apply(record);
        });
    }

    pub fn notice(&self, level: NoticeLevel, text: &str) {
        self.change(|state| state.transcript.notice(level, text));
    }

    /// What the run is doing, while that is nothing that the chat would show.
    pub(crate) fn show_work(&self, work: Option<&str>) {
        let delay = work.map(|text| Delay { text: text.into(), retry_at: None });
        self.change(|state| state.delay = delay);
    }

    pub(crate) fn is_delayed(&self) -> bool {
        locked(&self.state).delay.is_some()
    }

    pub fn set_title(&self, title: String) {
        self.change(|state| state.transcript.title = title);
    }

    /// Sends the whole view and then each change to it. With no sink, it stops.
    pub fn watch(&self, sink: Option<Sink>) {
        let mut state = locked(&self.state);
        state.sink = sink;
        self.send_whole(&mut state);
    }

    pub async fn show_earlier(&self) -> Result<()> {
        let range = self.read(Transcript::earlier_records);
        let records = self.permissions.services.journal.records_in(&self.id, range.clone()).await?;
        let mut state = locked(&self.state);
        if state.transcript.first_record == range.end {
            state.transcript.add_earlier(&records);
            self.send_whole(&mut state);
        }
        Ok(())
    }

    fn send_whole(&self, state: &mut FeedState) {
        let session = self.view_of(state);
        if let Some(sink) = &state.sink {
            let items = state.transcript.items().into();
            sink(Update::Opened { session: session.clone(), items });
        }
        state.sent = Some(session);
    }

    pub fn view(&self) -> SessionView {
        self.view_of(&locked(&self.state))
    }

    fn view_of(&self, state: &FeedState) -> SessionView {
        let Self { permissions, .. } = self;
        let FeedState { transcript, .. } = state;
        let is_waiting = state.has_card || state.question.is_some();
        let mode = permissions.mode();
        let browser = permissions.has_browser();
        let computer = permissions.has_desktop();
        let choices = locked(&permissions.choices);
        SessionView {
            id: self.id.clone(),
            title: transcript.title.clone(),
            status: if is_waiting { SessionStatus::Waiting } else { transcript.status() },
            mode,
            session_auto: choices.session_auto,
            session_auto_confirmed: choices.session_auto_confirmed,
            browser,
            computer,
            can_continue: transcript.digest.can_continue() && !state.read_only,
            has_earlier: transcript.first_record > 0,
            workspace: permissions.workplace.path(),
            read_only: state.read_only,
            attaching: state.attaching,
            question: state.question.clone(),
            taken_back: choices.taken_back,
            own_model: (transcript.digest.model.as_ref())
                .and_then(|_| transcript.own_model_at(&permissions.workplace.model().ok()?)),
            usage: shown_usage(transcript.spent()),
            delay: state.delay.clone(),
            recording: state.recording,
            has_recording: transcript.digest.is_recording,
            routine: transcript.digest.routine.as_ref().map(|last| RoutineRunView {
                name: last.name.clone(),
                result: reins_routine::views::result_view(&last.result),
                followed_up: last.followed_up,
            }),
        }
    }
}
