//! The commands that choose, try and set up a model.

use std::{path::PathBuf, time::Duration};

use reins_config::{ConfigStore, ConfigValue, ModelChoice, USUAL_KEYS, parse_headers};
use reins_host::{Error, Result, env_var, locked};
use reins_local_model::Source;
use reins_model::Provider;
use reins_protocol::{self as protocol, ModelSetup, OfferedKey, Reply};
use reins_runtime::Trial;
use tokio_util::sync::CancellationToken;

use crate::App;

const LISTING_TIMEOUT: Duration = Duration::from_secs(90);

const PROVIDERS: [(protocol::Provider, Provider); 5] = [
    (protocol::Provider::Anthropic, Provider::Anthropic),
    (protocol::Provider::Openai, Provider::Openai),
    (protocol::Provider::Gemini, Provider::Gemini),
    (protocol::Provider::Ollama, Provider::Ollama),
    (protocol::Provider::OpenaiCompatible, Provider::OpenaiCompatible),
];

impl App {
    pub(crate) async fn save_model(&self, setup: &ModelSetup) -> Result<()> {
        let choice = named_choice(setup)?;
        let place = self.workplace();
        place.config.current()?;
        choice.client(typed_key(setup)).await?;
        if let Some(key) = typed_key(setup) {
            choice.save_key(key).await?;
        }
        store_choice(&place.config, choice.without_secrets().await?)?;
        self.services.local_models.stop().await;
        match self.shown.session() {
            Some(session) => session.switch_model(None).await,
            None => Ok(()),
        }
    }

    pub(crate) async fn test_model(&self, setup: &ModelSetup) -> Result<Reply> {
        let choice = named_choice(setup)?;
        let stop = self.end_model_test();
        let trial =
            stop.run_until_cancelled(self.supervisor.try_model(&choice, typed_key(setup))).await;
        Ok(trial.transpose()?.map_or(Reply::Done, |Trial { time, takes_pictures }| Reply::Tested {
            milliseconds: time.as_millis().try_into().unwrap_or(u32::MAX),
            takes_pictures,
        }))
    }

    /// Returns what ends the next one.
    pub(crate) fn end_model_test(&self) -> CancellationToken {
        let mut stop = locked(&self.model_test);
        std::mem::take(&mut *stop).cancel();
        stop.clone()
    }

    pub(crate) fn set_up_local_model(&self, text: &str) -> Result<()> {
        let source = Source::parse(text)?;
        let services = self.services.clone();
        let place = self.workplace();
        let config = place.config.current()?;
        self.services.local_models.set_up.start(text, |reporter| async move {
            let file = services.local_models.obtain(source, &reporter).await?;
            let model = file.to_string_lossy();
            reporter.step("Loading the model");
            services.local_models.serve(&file, config.stated_of(&model).window).await?;
            store_choice(&place.config, ModelChoice::new(None, &model, None))
        })
    }

    pub(crate) fn local_model_in_use(&self) -> Option<PathBuf> {
        let choice = self.workplace().model().ok()?;
        choice.provider.is_none().then(|| choice.model.into())
    }
}

pub(crate) async fn list_models(setup: &ModelSetup) -> Result<Reply> {
    let client = choice(setup)?.client(typed_key(setup)).await?;
    Ok(Reply::Models { models: in_time(client.list_models()).await?? })
}

pub(crate) fn offered_keys() -> Vec<OfferedKey> {
    let set = USUAL_KEYS.into_iter().filter(|(.., variable)| env_var(variable).is_some());
    set.map(|(provider, base_url, variable)| OfferedKey {
        provider: shown_provider(Some(provider)),
        base_url: base_url.map(Into::into),
        variable: variable.into(),
    })
    .collect()
}

pub(crate) fn shown_provider(provider: Option<Provider>) -> protocol::Provider {
    let known = PROVIDERS.into_iter().find(|(_, own)| Some(*own) == provider);
    known.map_or(protocol::Provider::Local, |(shown, _)| shown)
}

fn store_choice(config: &ConfigStore, choice: ModelChoice) -> Result<()> {
    let fields = [
        ("provider", Some(choice.provider_name().into())),
        ("id", Some(choice.model)),
        ("baseUrl", choice.base_url),
    ];
    let mut fields: Vec<(String, ConfigValue)> =
        fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
    let headers: Vec<(String, ConfigValue)> =
        choice.headers.into_iter().map(|(name, value)| (name, value.into())).collect();
    fields.extend((!headers.is_empty()).then(|| ("headers".into(), headers.into())));
    config.edit(|_| vec![("model", fields.into())])
}

async fn in_time<T>(request: impl Future<Output = T>) -> Result<T> {
    let late = format!(
        "The model did not answer in {} s. Check the server and the base URL.",
        LISTING_TIMEOUT.as_secs()
    );
    tokio::time::timeout(LISTING_TIMEOUT, request).await.map_err(|_| Error::new(late))
}

fn choice(setup: &ModelSetup) -> Result<ModelChoice> {
    Ok(ModelChoice { headers: parse_headers(&setup.headers)?, ..address_of(setup) })
}

pub(crate) fn address_of(setup: &ModelSetup) -> ModelChoice {
    let provider =
        PROVIDERS.into_iter().find(|(shown, _)| *shown == setup.provider).map(|(_, own)| own);
    ModelChoice::new(provider, &setup.model, setup.base_url.as_deref())
}

fn named_choice(setup: &ModelSetup) -> Result<ModelChoice> {
    Some(choice(setup)?)
        .filter(|choice| !choice.model.is_empty())
        .ok_or_else(|| Error::new("Enter the model's name."))
}

fn typed_key(setup: &ModelSetup) -> Option<&str> {
    setup.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty())
}
