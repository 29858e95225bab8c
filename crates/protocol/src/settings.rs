use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BrowserView, DesktopView, LocalView, SubagentSettings};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SettingsView {
    /// Absent until a model is set up.
    pub model: Option<ModelView>,
    /// Keys that the environment offers.
    pub offered_keys: Vec<OfferedKey>,
    pub local: LocalView,
    pub browser: BrowserView,
    pub desktop: DesktopView,
    pub grants: Vec<GrantView>,
    pub blocked_sites: Vec<String>,
    /// How people write each of those that is in punycode.
    pub site_spellings: std::collections::BTreeMap<String, String>,
    pub blocked_apps: Vec<String>,
    pub allowed_hosts: Vec<String>,
    pub subagents: SubagentSettings,
    pub preferences: Vec<Preference>,
    /// The folder in which a new session works.
    pub workspace: String,
    pub config_path: String,
    /// Why the config could not be read. Nothing runs, and nothing is saved, until it is fixed.
    pub config_error: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Anthropic,
    Openai,
    Gemini,
    Ollama,
    OpenaiCompatible,
    /// A GGUF file, which Reins serves itself. The model is the file's path.
    Local,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelView {
    pub provider: Provider,
    pub model: String,
    pub base_url: Option<String>,
    /// Lines of `Name: value`.
    pub headers: String,
    /// `REINS_PROVIDER` chose it, so it cannot be changed in the app.
    pub from_environment: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OfferedKey {
    pub provider: Provider,
    /// The address that the key belongs to, if that is not the provider's own.
    pub base_url: Option<String>,
    /// The variable's name. Its value never reaches a front end.
    pub variable: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GrantView {
    pub id: String,
    /// The site or app.
    pub place: String,
    /// What it allows there, in plain words.
    pub allows: String,
    /// False for a grant that ends with its session.
    pub always: bool,
    /// The title of that session, if it is not the open one.
    pub other_session: Option<String>,
}

/// A key of the config that needs no screen of its own.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Preference {
    pub key: &'static str,
    pub group: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub input: PreferenceInput,
    /// The one in force. Empty where the default is not one value.
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PreferenceInput {
    /// Its value is "true" or "false".
    Switch,
    Number,
    Text,
    /// Each is a value and its label.
    Choice {
        options: Vec<(&'static str, &'static str)>,
    },
}
