//! Which model to use, and finding its key.

use std::{collections::BTreeMap, str::FromStr};

use reins_host::{Error, Result, Secrets, env_var, keychain, redact, secrets_in};
use reins_model::{Client, Provider};

const LOCAL: &str = "local";
const OWN_KEY: &str = "REINS_API_KEY";
const OWN_HEADERS: &str = "REINS_HEADERS";
const OPENROUTER: &str = "https://openrouter.ai/api/v1";

/// Servers that speak Chat Completions, by the address that they have unless they are told otherwise.
const PRESETS: [(&str, &str); 3] = [
    ("openrouter", OPENROUTER),
    ("lmstudio", "http://127.0.0.1:1234/v1"),
    ("vllm", "http://127.0.0.1:8000/v1"),
];

/// A provider's usual variable is sent to that provider's own address and nowhere else.
pub const USUAL_KEYS: [(Provider, Option<&str>, &str); 5] = [
    (Provider::Anthropic, None, "ANTHROPIC_API_KEY"),
    (Provider::Openai, None, "OPENAI_API_KEY"),
    (Provider::Gemini, None, "GEMINI_API_KEY"),
    (Provider::Gemini, None, "GOOGLE_API_KEY"),
    (Provider::OpenaiCompatible, Some(OPENROUTER), "OPENROUTER_API_KEY"),
];

/// What can be named as a provider.
#[derive(Clone, Copy)]
pub struct Service {
    provider: Option<Provider>,
    preset: Option<&'static str>,
}

impl FromStr for Service {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let preset = PRESETS.into_iter().find(|(preset, _)| *preset == name).map(|(_, base)| base);
        let provider = match name {
            LOCAL => None,
            _ if preset.is_some() => Some(Provider::OpenaiCompatible),
            _ => Some(name.parse().map_err(|cause| {
                format!("{cause}, {} or {LOCAL}", PRESETS.map(|(name, _)| name).join(", "))
            })?),
        };
        Ok(Self { provider, preset })
    }
}

impl Service {
    pub fn with(self, model: &str, base_url: Option<&str>) -> ModelChoice {
        ModelChoice::new(
            self.provider,
            model,
            base_url.filter(|url| !url.trim().is_empty()).or(self.preset),
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelChoice {
    /// Absent for a file that Reins serves itself, whose path is the `model`.
    pub provider: Option<Provider>,
    pub model: String,
    pub base_url: Option<String>,
    pub headers: Headers,
}

/// They go with every request. A secret value may be a mark for the keychain.
pub type Headers = BTreeMap<String, String>;

fn is_secret_header(name: &str, value: &str) -> bool {
    name.to_lowercase().contains("auth") && !value.contains("${")
        || !secrets_in(&format!("{name}: {value}")).is_empty()
}

/// From lines of `Name: value`.
pub fn parse_headers(text: &str) -> Result<Headers> {
    let header = |line: &str| {
        let (name, value) = line.split_once(':').filter(|(name, _)| !name.trim().is_empty())?;
        Some((name.trim().to_owned(), value.trim().to_owned()))
    };
    let headers: Option<Headers> =
        text.lines().filter(|line| !line.trim().is_empty()).map(header).collect();
    headers.ok_or_else(|| Error::new("Write each header on a line of its own, as Name: value."))
}

impl ModelChoice {
    pub fn new(provider: Option<Provider>, model: &str, base_url: Option<&str>) -> Self {
        let base_url = base_url.map(str::trim).filter(|url| !url.is_empty()).map(Into::into);
        Self { provider, model: model.trim().into(), base_url, headers: Headers::new() }
    }

    pub fn provider_name(&self) -> &'static str {
        self.provider.map_or(LOCAL, Provider::name)
    }

    pub fn from_environment() -> Result<Option<Self>> {
        let Some(provider) = env_var("REINS_PROVIDER") else { return Ok(None) };
        let service: Service =
            provider.parse().map_err(|cause| format!("REINS_PROVIDER: {cause}."))?;
        let model = env_var("REINS_MODEL")
            .ok_or("REINS_PROVIDER is set, so set REINS_MODEL to the model's name too.")?;
        Ok(Some(service.with(&model, env_var("REINS_BASE_URL").as_deref())))
    }

    /// `typed_key` is one that the user has just entered.
    pub async fn client(&self, typed_key: Option<&str>) -> Result<Client> {
        let provider = self.provider.ok_or("Set up the local model with /setup model.")?;
        let key = match typed_key {
            Some(key) => Some(key.to_owned()),
            None => self.find_key().await,
        };
        key.as_deref().inspect(|key| redact::remember(key));
        let base = Secrets { scope: &self.origin() }.fill_in(self.base()).await;
        let base = base.map_err(|cause| format!("The base URL cannot be used: {cause}."))?;
        let mut client = Client::new(provider, &self.model, &base, key.as_deref())?;
        let more = parse_headers(&env_var(OWN_HEADERS).unwrap_or_default());
        let more = more.map_err(|error| format!("{OWN_HEADERS}: {error}"))?;
        for (name, value) in self.headers.iter().chain(&more) {
            let value = Secrets { scope: &self.origin() }.fill_in(value).await;
            let value =
                value.map_err(|cause| format!("The header {name} cannot be used: {cause}."))?;
            if is_secret_header(name, &value) {
                // Without a word such as Bearer, which a server leaves out when it quotes the key.
                redact::remember(value.rsplit(' ').next().unwrap_or_default());
            }
            client = client.with_header(name, &value)?;
        }
        Ok(client)
    }

    /// With any key in its address or its headers moved to the keychain, so that it can be written to the config.
    pub async fn without_secrets(mut self) -> Result<Self> {
        let scope = &self.origin();
        if let Some(address) = &mut self.base_url {
            *address = Secrets { scope }.put_away_in(address, reins_host::new_id).await?;
        }
        for (name, value) in &mut self.headers {
            if is_secret_header(name, value) {
                *value = Secrets { scope }.put_away(value, reins_host::new_id()).await?;
            }
        }
        Ok(self)
    }

    pub async fn has_stored_key(&self) -> bool {
        keychain::get(&self.origin()).await.is_ok_and(|key| key.is_some())
    }

    pub async fn remove_key(&self) -> Result<()> {
        Ok(keychain::delete(&self.origin()).await?)
    }

    pub async fn save_key(&self, key: &str) -> Result<()> {
        Ok(keychain::set(&self.origin(), key.into()).await?)
    }

    async fn find_key(&self) -> Option<String> {
        if let Some(key) = env_var(OWN_KEY) {
            return Some(key);
        }
        // A local server needs no key, so a machine with no keychain is no error here.
        let stored = keychain::get(&self.origin())
            .await
            .inspect_err(|error| tracing::info!(%error, "no stored key"));
        let is_usual = |provider: Provider, base| {
            Self::new(Some(provider), "", base).origin() == self.origin()
        };
        let mut usual =
            USUAL_KEYS.into_iter().filter(|(provider, base, _)| is_usual(*provider, *base));
        stored.ok().flatten().or_else(|| usual.find_map(|(.., variable)| env_var(variable)))
    }

    fn base(&self) -> &str {
        self.provider.map_or(LOCAL, |provider| {
            self.base_url.as_deref().unwrap_or(provider.default_base_url())
        })
    }

    /// Keys are stored by origin, so that changing the address never sends a key somewhere new.
    pub fn origin(&self) -> String {
        url::Url::parse(self.base())
            .map_or_else(|_| self.base().into(), |url| url.origin().ascii_serialization())
    }
}

/// The variables that may hold a key.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    USUAL_KEYS.into_iter().map(|(.., name)| name).chain([OWN_KEY, OWN_HEADERS])
}
