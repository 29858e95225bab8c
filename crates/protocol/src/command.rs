use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Answer, BrowserMode, Mode, Provider};

/// What the user can ask for. A command that fails changes nothing and returns a message to show.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    NewSession,
    OpenSession {
        session_id: String,
    },
    /// Starts a run, or steers the one under way. Success means the text is in the journal.
    Send {
        session_id: String,
        text: String,
    },
    Stop {
        session_id: String,
    },
    /// Goes on from where a run failed or paused, without a new message.
    Continue {
        session_id: String,
    },
    Answer {
        session_id: String,
        card_id: String,
        answer: Answer,
        note: Option<String>,
    },
    SetMode {
        session_id: String,
        mode: Mode,
    },
    /// Turning it on is refused until it has been `confirmed` once in that session.
    SetSessionAuto {
        session_id: String,
        on: bool,
        confirmed: bool,
    },
    SetBrowser {
        enabled: bool,
        mode: BrowserMode,
    },
    RevokeGrant {
        grant_id: String,
    },
    BlockSite {
        site: String,
    },
    UnblockSite {
        site: String,
    },
    AllowHost {
        host: String,
    },
    DisallowHost {
        host: String,
    },
    /// Sends the model one short request. Nothing is saved.
    TestModel {
        setup: ModelSetup,
    },
    /// Asks the provider which models it has; `setup.model` may be empty.
    ListModels {
        setup: ModelSetup,
    },
    SaveModel {
        setup: ModelSetup,
    },
    ReloadConfig,
}

#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelSetup {
    pub provider: Provider,
    pub model: String,
    /// Absent means the provider's own address.
    pub base_url: Option<String>,
    /// Absent means the key in the keychain or the environment.
    pub api_key: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Reply {
    Done,
    Tested { milliseconds: u32 },
    Models { models: Vec<String> },
}
