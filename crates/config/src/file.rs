//! What a config file can say. `config.schema.json` is generated from these types.

use std::{collections::BTreeMap, fmt::Display, num::NonZeroU32, str::FromStr};

use reins_browser::{DebuggingAddress, ProfileName};
use reins_desktop::Chord;
use reins_net::AllowedHost;
use reins_policy::{BlockedSite, Level, Mode};
use reins_protocol::BrowserMode;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{
    model::Service,
    servers::{LspSection, McpSection},
};

/// The settings of Reins. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object of settings")]
#[schemars(title = "Reins config")]
pub(crate) struct ConfigFile {
    #[serde(rename = "$schema")]
    #[schemars(skip)]
    _schema: Option<String>,
    /// The mode that a session starts in: plan-only, cautious, edits (the default) or auto.
    pub approval_mode: Option<Parsed<Mode>>,
    /// The full path of the folder that the app works in, unless REINS_WORKSPACE is set. The default is ~/Reins.
    pub workspace: Option<String>,
    pub model: Option<ModelSection>,
    /// What Reins cannot find out about a model, or finds out wrongly, by the model's name.
    pub models: BTreeMap<String, ModelFacts>,
    pub agent: AgentSection,
    pub policy: PolicySection,
    pub network: NetworkSection,
    pub tools: ToolsSection,
    /// The map of other clients, pasted as it is.
    #[schemars(with = "Option<BTreeMap<String, Value>>")]
    pub mcp_servers: Value,
    /// The key that stops every run. The default is Ctrl+Alt+K. The modifiers are Ctrl, Alt, Shift and Meta.
    pub take_back_shortcut: Option<Parsed<Shortcut>>,
}

impl ConfigFile {
    pub fn mcp_entries(&self) -> [&Value; 2] {
        [&self.tools.mcp_servers, &self.mcp_servers]
    }
}

pub(crate) struct Shortcut(pub Chord);

impl FromStr for Shortcut {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Chord::shortcut(text).map(Self)
    }
}

/// The model to use when REINS_PROVIDER is not set. Its key is kept in the system keychain.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "an object with provider and id")]
pub(crate) struct ModelSection {
    /// anthropic, openai, gemini, ollama, openai-compatible, openrouter, lmstudio, vllm or local.
    pub provider: Parsed<Service>,
    /// The model's name at that provider. For local, the full path of a GGUF file.
    pub id: String,
    /// For openai-compatible, up to and including /v1. The default is the provider's own address.
    pub base_url: Option<String>,
    /// Extra headers for every request, such as anthropic-workspace-id.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct AgentSection {
    /// Model requests after which a run pauses. The default is 100.
    pub max_steps: Option<NonZeroU32>,
    /// Minutes of work after which a run pauses. Waiting for the user does not count. The default is 120.
    pub max_minutes: Option<Amount>,
    /// US dollars after which a run and its subagents pause. For a model with no known price, 250,000 uncached tokens count as a dollar. The default is 10.
    pub max_spend: Option<Amount>,
    /// Tokens that a conversation may hold before it is shortened, if the model takes that many. The default is 200000.
    pub max_context_tokens: Option<NonZeroU32>,
    /// Seconds of silence after which a reply is given up. The default is 300, or 900 for a model on this machine.
    pub stall_secs: Option<NonZeroU32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct ModelFacts {
    /// The tokens that it takes. For ollama and local, this sets the size of the context.
    pub context_window: Option<NonZeroU32>,
    /// Whether it takes pictures.
    pub vision: Option<bool>,
    /// Whether a tool can be loaded late without losing the cache, at anthropic or openai.
    pub deferred_tools: Option<bool>,
    pub price: Option<PriceSection>,
}

/// US dollars for a million tokens.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "an object with input and output")]
pub(crate) struct PriceSection {
    pub input: Amount,
    pub output: Amount,
    /// The default is the price of input.
    pub cached_input: Option<Amount>,
    /// The default is the price of input.
    pub cache_write: Option<Amount>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline)]
pub(crate) struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number >= 0.0).then_some(Self(number)).ok_or("it cannot be negative")
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct PolicySection {
    /// Once a session has read private content, ask before sending text to a new site. On by default.
    pub guard_new_sites: Option<bool>,
    /// Hosts that are never opened, read or driven, with their subdomains.
    pub blocked_sites: Vec<Parsed<BlockedSite>>,
    /// Desktop apps that are never read or driven, by the name that a card shows.
    pub blocked_apps: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct NetworkSection {
    /// Private hosts that may be opened, each as HOST or HOST:PORT.
    pub allow_hosts: Vec<Parsed<AllowedHost>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct ToolsSection {
    #[schemars(with = "Option<Vec<McpSection>>")]
    pub mcp_servers: Value,
    #[schemars(with = "Option<Vec<LspSection>>")]
    pub lsp_servers: Value,
    pub browser: BrowserSection,
    pub computer: ComputerSection,
    pub subagents: SubagentSection,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct SubagentSection {
    /// The most that a subagent may use, from c0 to c3 (the default).
    pub capability_level: Option<Parsed<Level>>,
    /// A model at the session's provider. The default is the session's own model.
    pub default_model: Option<String>,
    /// Subagents of one session that run at once, while the rest wait. The default is 4.
    pub max_concurrent_per_pane: Option<NonZeroU32>,
    /// The same over all the sessions of one process. The default is 12.
    pub max_concurrent_per_process: Option<NonZeroU32>,
    /// Seconds that a subagent may work for. The default is 600.
    pub default_timeout_secs: Option<NonZeroU32>,
    /// The most seconds that a parent can give one. The default is 1800.
    pub max_timeout_secs: Option<NonZeroU32>,
    /// Seconds that a subagent waits for its parent's answer. The default is 300.
    pub default_escalation_timeout_secs: Option<NonZeroU32>,
    /// Tool calls after which a subagent must answer. The default is 100.
    pub max_tool_calls: Option<NonZeroU32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
pub(crate) struct ComputerSection {
    /// Gives the app's sessions the desktop tools. Off by default.
    pub enabled: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(crate) struct BrowserSection {
    /// Gives sessions the browser tools. Off by default.
    pub enabled: Option<bool>,
    /// Where the app starts; chrome by default. The command line takes chrome and cdp to mean headless.
    pub mode: Option<BrowserMode>,
    /// The http or ws debugging address for the cdp mode.
    pub cdp_url: Option<Parsed<DebuggingAddress>>,
    /// The profile in which an isolated browser keeps its cookies. The default is a throw-away one.
    pub profile: Option<Parsed<ProfileName>>,
    /// The browser to start. The default is the first Chrome, Chromium, Edge or Brave found.
    pub executable: Option<String>,
    /// Declares the core browser tools from the first request, and starts an isolated browser while the model thinks. On by default.
    pub preload: Option<bool>,
    /// Allows only refs as targets, and voids them all after each action.
    pub strict: Option<bool>,
    /// Seconds after which an isolated browser is ended. The default is 3600.
    pub max_lifetime_secs: Option<NonZeroU32>,
    /// Seconds without a call after which an isolated browser is ended. The default is 300.
    pub max_idle_secs: Option<NonZeroU32>,
    /// Megabytes, over all its processes, past which an isolated browser is ended. The default is 2048.
    pub max_memory_mb: Option<NonZeroU32>,
    /// Isolated browsers that may run at once. The default is 3.
    pub max_sessions: Option<NonZeroU32>,
    /// Seconds after the last call at which a visible tab's input lock lapses. The default is 300.
    pub lock_lapse_secs: Option<NonZeroU32>,
    /// Days after which the app deletes the screenshots, traces and downloads that Reins saved. The default is never.
    pub keep_artifacts_days: Option<NonZeroU32>,
}

/// A string that must parse, so that its error carries the line.
#[derive(JsonSchema)]
#[schemars(with = "String", inline, bound = "", rename = "Text", description = "")]
pub(crate) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text<T>(std::marker::PhantomData<T>);

        impl<T: FromStr<Err: Display>> serde::de::Visitor<'_> for Text<T> {
            type Value = Parsed<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Parsed<T>, E> {
                text.parse().map(Parsed).map_err(E::custom)
            }
        }

        deserializer.deserialize_str(Text(std::marker::PhantomData))
    }
}
