//! Which model to use, and finding its key.

use reins_host::{env_var, keychain, redact};
use reins_model::{Client, Provider};

use crate::{Error, Result, config::Config};

/// A provider's usual variable is sent to that provider's own address and nowhere else.
pub(crate) const USUAL_KEYS: [(Provider, &str, &str); 3] = [
    (Provider::Anthropic, "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    (Provider::OpenaiCompatible, "https://api.openai.com", "OPENAI_API_KEY"),
    (Provider::OpenaiCompatible, "https://openrouter.ai", "OPENROUTER_API_KEY"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ModelChoice {
    pub provider: Provider,
    pub model: String,
    pub base_url: Option<String>,
}

impl ModelChoice {
    pub fn new(provider: Provider, model: &str, base_url: Option<&str>) -> Self {
        let base_url = base_url.map(str::trim).filter(|url| !url.is_empty()).map(Into::into);
        Self { provider, model: model.trim().into(), base_url }
    }

    pub fn from_environment() -> Result<Option<Self>> {
        let Some(provider) = env_var("REINS_PROVIDER") else { return Ok(None) };
        let provider =
            provider.parse().map_err(|cause| Error::new(format!("REINS_PROVIDER: {cause}.")))?;
        let model = env_var("REINS_MODEL").ok_or_else(|| {
            Error::new("REINS_PROVIDER is set, so set REINS_MODEL to the model's name too.")
        })?;
        Ok(Some(Self::new(provider, &model, env_var("REINS_BASE_URL").as_deref())))
    }

    pub fn in_force(config: &Config) -> Result<Self> {
        Self::from_environment()?.or(config.model.clone()).ok_or_else(|| {
            Error::new("No model is set up. Choose one in the app with /model, or set REINS_PROVIDER, REINS_MODEL and REINS_API_KEY.")
        })
    }

    /// `typed_key` is one that the user has just entered.
    pub async fn client(&self, typed_key: Option<&str>) -> Result<Client> {
        let key = match typed_key {
            Some(key) => Some(key.to_owned()),
            None => self.find_key().await,
        };
        key.as_deref().inspect(|key| redact::remember(key));
        Ok(Client::new(self.provider, &self.model, self.base(), key.as_deref())?)
    }

    pub async fn save_key(&self, key: &str) -> Result<()> {
        Ok(keychain::set(&self.origin(), key.into()).await?)
    }

    async fn find_key(&self) -> Option<String> {
        if let Some(key) = env_var("REINS_API_KEY") {
            return Some(key);
        }
        // A local server needs no key, so a machine with no keychain is no error here.
        let stored = keychain::get(&self.origin())
            .await
            .inspect_err(|error| tracing::info!(%error, "no stored key"));
        let usual = USUAL_KEYS.iter().find(|(_, origin, _)| *origin == self.origin());
        stored.ok().flatten().or_else(|| env_var(usual?.2))
    }

    fn base(&self) -> &str {
        self.base_url.as_deref().unwrap_or(self.provider.default_base_url())
    }

    /// Keys are stored by origin, so that changing the address never sends a key somewhere new.
    fn origin(&self) -> String {
        url::Url::parse(self.base())
            .map_or_else(|_| self.base().into(), |url| url.origin().ascii_serialization())
    }
}
