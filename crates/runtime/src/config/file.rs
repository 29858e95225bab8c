//! What a config file can say. `config.schema.json` is generated from these types.

use std::{fmt::Display, num::NonZeroU32, str::FromStr};

use reins_model::Provider;
use reins_net::AllowedHost;
use reins_policy::{BlockedSite, Mode};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

/// The settings of Reins. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object of settings")]
#[schemars(title = "Reins config")]
pub(super) struct ConfigFile {
    #[serde(rename = "$schema")]
    #[schemars(skip)]
    _schema: Option<String>,
    /// The mode that a session starts in: plan-only, cautious, edits (the default) or auto.
    pub approval_mode: Option<Parsed<Mode>>,
    pub model: Option<ModelSection>,
    pub agent: AgentSection,
    pub policy: PolicySection,
    pub network: NetworkSection,
    pub tools: ToolsSection,
}

/// The model to use when REINS_PROVIDER is not set. Its key is kept in the system keychain.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "an object with provider and id")]
pub(super) struct ModelSection {
    /// anthropic or openai-compatible.
    pub provider: Parsed<Provider>,
    /// The model's name at that provider.
    pub id: String,
    /// For openai-compatible, up to and including /v1. The default is the provider's own address.
    pub base_url: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct AgentSection {
    /// Model requests after which a run pauses. The default is 100.
    pub max_steps: Option<NonZeroU32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct PolicySection {
    /// Once a session has read private content, ask before sending text to a new site. On by default.
    pub guard_new_sites: Option<bool>,
    /// Hosts that are never opened, read or driven, with their subdomains.
    pub blocked_sites: Vec<Parsed<BlockedSite>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub(super) struct NetworkSection {
    /// Private hosts that may be opened, each as HOST or HOST:PORT.
    pub allow_hosts: Vec<Parsed<AllowedHost>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
pub(super) struct ToolsSection {
    pub browser: BrowserSection,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
pub(super) struct BrowserSection {
    /// Gives sessions the browser tools. Off by default.
    pub enabled: Option<bool>,
    pub mode: Option<BrowserMode>,
    /// The browser to start. The default is the first Chrome, Chromium, Edge or Brave found.
    pub executable: Option<String>,
    /// Declares the core browser tools from the first request, for a model too small to use tool_search.
    pub preload: Option<bool>,
    /// Allows only refs as targets, and voids them all after each action.
    pub strict: Option<bool>,
}

/// Whether the browser shows a window. With chrome, the default, it does in the app and does not on the command line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BrowserMode {
    #[default]
    Chrome,
    Headed,
    Headless,
}

/// A string that must parse, so that its error carries the line.
#[derive(JsonSchema)]
#[schemars(with = "String", inline, bound = "", rename = "Text", description = "")]
pub(super) struct Parsed<T>(pub T);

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
