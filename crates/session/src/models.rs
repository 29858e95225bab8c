//! The model of one run. Its provider is fixed when the run starts, and its name can change at any request.

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use reins_agent::Models;
use reins_config::{Config, ModelChoice};
use reins_host::Result;
use reins_local_model::ModelServer;
use reins_model::{Client, Price, Profile};

use crate::ViewFeed;

pub(crate) struct RunModels {
    feed: Arc<ViewFeed>,
    config: Arc<Config>,
    choice: ModelChoice,
    /// Absent for the local model.
    provider: Option<Client>,
    in_use: tokio::sync::Mutex<Option<Connected>>,
}

struct Connected {
    model: String,
    client: Client,
    /// Keeps it from being stopped as idle.
    server: Option<Arc<ModelServer>>,
}

impl RunModels {
    /// It may wait for the keychain, and asks nothing of the provider.
    pub async fn new(
        feed: &Arc<ViewFeed>,
        config: &Arc<Config>,
        choice: ModelChoice,
    ) -> Result<Self> {
        let provider = match choice.provider {
            Some(_) => Some(choice.client(None).await?),
            None => None,
        };
        Ok(Self {
            feed: feed.clone(),
            config: config.clone(),
            choice,
            provider,
            in_use: Default::default(),
        })
    }

    /// Why the local server has ended, which a failed request cannot tell.
    pub async fn server_failure(&self) -> Option<String> {
        self.in_use.lock().await.as_ref()?.server.as_ref()?.failure()
    }

    async fn connect(&self, model: String) -> Result<Connected> {
        let mut stated = self.config.stated_of(&model);
        let (client, server) = match &self.provider {
            Some(provider) => (provider.for_model(&model), None),
            None => {
                self.feed.show_work(Some("Starting the local model"));
                let server = self
                    .feed
                    .permissions
                    .services
                    .local_models
                    .serve(Path::new(&model), stated.window)
                    .await;
                self.feed.show_work(None);
                let server = server?;
                // The server says what window it could really give.
                stated = Profile { window: None, price: Some(Price::default()), ..stated };
                (server.client.clone(), Some(server))
            }
        };
        Ok(Connected {
            model,
            client: client.stalling_after(self.config.stall).profiled(stated).await,
            server,
        })
    }
}

#[async_trait]
impl Models for RunModels {
    async fn current(&self) -> Result<Client, String> {
        let model = self.feed.read(|transcript| transcript.model_at(&self.choice));
        let mut in_use = self.in_use.lock().await;
        let is_good = |used: &Connected| {
            used.model == model
                && used.server.as_ref().is_none_or(|server| server.failure().is_none())
        };
        let used = match in_use.take().filter(is_good) {
            Some(used) => used,
            None => self.connect(model).await.map_err(|error| error.to_string())?,
        };
        Ok(in_use.insert(used).client.clone())
    }
}
