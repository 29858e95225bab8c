//! One model at one provider: a reply, with its retries and time limits.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::Response;
use serde_json::Value;
use tokio::time::timeout;

use crate::{
    ModelError, Profile, Provider, Reply, Request,
    api::{Api, Reader},
    catalog,
    habits::Habits,
    http::{Endpoint, MAX_RESPONSE_MB},
    retry::Advice,
};

/// A model can think for minutes without a word.
const HOSTED_STALL: Duration = Duration::from_secs(300);
/// One on this machine is silent for as long as it reads the prompt.
const LOCAL_STALL: Duration = Duration::from_secs(900);
/// A provider's keep-alives can go on after its model has died.
const STALLS_IN_LONGEST_REPLY: u32 = 10;
/// How often one request is put in another form, each time for something else that was refused.
const MOST_CHANGES: u32 = 12;
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(5);

pub enum Progress<'a> {
    Text(&'a str),
    /// Any text so far is void.
    Retrying {
        cause: &'a str,
        delay: Duration,
    },
}

#[derive(Clone)]
pub struct Client {
    provider: Provider,
    model: String,
    endpoint: Endpoint,
    profile: Profile,
    stall: Duration,
    has_answered: Arc<AtomicBool>,
}

impl Client {
    pub fn new(
        provider: Provider,
        model: &str,
        base_url: &str,
        key: Option<&str>,
    ) -> Result<Self, ModelError> {
        let endpoint = Endpoint::new(base_url, provider.api().headers(key))?;
        let stall = if endpoint.is_this_machine { LOCAL_STALL } else { HOSTED_STALL };
        Ok(Self {
            provider,
            model: model.into(),
            endpoint,
            profile: Profile::default(),
            stall,
            has_answered: Arc::default(),
        })
    }

    /// It goes with every request, in the place of any of that name.
    pub fn with_header(mut self, name: &str, value: &str) -> Result<Self, ModelError> {
        self.endpoint.add_header(name, value).map(|()| self)
    }

    /// Another model at the same provider, of which nothing is known yet.
    pub fn for_model(&self, model: &str) -> Self {
        Self { model: model.into(), profile: Profile::default(), ..self.clone() }
    }

    pub fn stalling_after(self, stall: Option<Duration>) -> Self {
        Self { stall: stall.unwrap_or(self.stall), ..self }
    }

    /// Completes what the user has `stated` from the catalog, or else from the server. A server that
    /// does not say is no error.
    pub async fn profiled(self, stated: Profile) -> Self {
        let found = match catalog::find(self.provider, &self.model) {
            Some(known) => known,
            None => self.look_up().await.unwrap_or_default(),
        };
        Self { profile: self.provider.api().settle(stated.or(found)), ..self }
    }

    /// A server on this machine is asked each time, since it may have been restarted with other limits.
    async fn look_up(&self) -> Option<Profile> {
        static TOLD: Mutex<BTreeMap<(String, String), Profile>> = Mutex::new(BTreeMap::new());
        let key = (self.endpoint.base.clone(), self.model.clone());
        if let Some(told) = TOLD.lock().ok()?.get(&key).filter(|_| !self.endpoint.is_this_machine) {
            return Some(told.clone());
        }
        let asking = self.provider.api().look_up(&self.endpoint, &self.model);
        let told = timeout(LOOK_UP_TIMEOUT, asking).await.ok()??;
        TOLD.lock().ok()?.insert(key, told.clone());
        Some(told)
    }

    pub fn provider(&self) -> Provider {
        self.provider
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub async fn list_models(&self) -> Result<Vec<String>, ModelError> {
        self.provider.api().list(&self.endpoint).await
    }

    /// Streams one reply. Dropping the future closes the connection.
    pub async fn reply(
        &self,
        request: &Request<'_>,
        progress: &mut (dyn FnMut(Progress<'_>) + Send),
    ) -> Result<Reply, ModelError> {
        static LEARNED: Mutex<BTreeMap<(String, String), Habits>> = Mutex::new(BTreeMap::new());
        let learned = || LEARNED.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (format!("{} {}", self.provider, self.endpoint.base), self.model.clone());
        let mut habits = learned().get(&key).cloned().unwrap_or_default();
        let mut changes = 0..MOST_CHANGES;
        loop {
            let body = habits.encode(self.provider, &self.model, &self.profile, request);
            match self.reply_to(habits.api(self.provider), &body, progress).await {
                Ok(reply) => {
                    let reply = habits.restore(reply);
                    // Only a form that has worked is kept, since a guess at the cause can be wrong.
                    learned().insert(key, habits.lasting());
                    return Ok(reply);
                }
                Err(error)
                    if changes.next().is_some()
                        && habits.learn(&error, self.provider, &self.profile, request) =>
                {
                    tracing::info!(fault = ?error.fault(), "asking the model in another form");
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn reply_to(
        &self,
        api: &dyn Api,
        body: &Value,
        progress: &mut (dyn FnMut(Progress<'_>) + Send),
    ) -> Result<Reply, ModelError> {
        let longest = self.stall.saturating_mul(STALLS_IN_LONGEST_REPLY);
        let mut retries = 0;
        loop {
            let (error, advice) = match timeout(longest, self.attempt(api, body, progress)).await {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(failure)) => failure,
                Err(_) => return Err(ModelError::Stalled(longest.as_secs())),
            };
            let Some(delay) =
                advice.delay(&error, retries, self.has_answered.load(Ordering::Relaxed))
            else {
                return Err(advice.explain(error));
            };
            tracing::info!(fault = ?error.fault(), ?delay, "retrying a model request");
            progress(Progress::Retrying { cause: &error.headline(), delay });
            tokio::time::sleep(delay).await;
            retries += 1;
        }
    }

    async fn attempt(
        &self,
        api: &dyn Api,
        body: &Value,
        progress: &mut (dyn FnMut(Progress<'_>) + Send),
    ) -> Result<Reply, (ModelError, Advice)> {
        let url = api.reply_url(&self.endpoint, &self.model);
        let unadvised = |error| (error, Advice::default());
        let response =
            self.in_time(self.endpoint.open_stream(&url, body)).await.map_err(unadvised)??;
        self.has_answered.store(true, Ordering::Relaxed);
        self.read(api, response, progress).await.map_err(unadvised)
    }

    async fn read(
        &self,
        api: &dyn Api,
        mut response: Response,
        progress: &mut (dyn FnMut(Progress<'_>) + Send),
    ) -> Result<Reply, ModelError> {
        let mut reader = Reader::new(api);
        let mut received = 0;
        let mut show = |text: &str| progress(Progress::Text(text));
        while !reader.is_over() {
            let chunk = self.in_time(response.chunk()).await?;
            let chunk = chunk.map_err(|error| {
                ModelError::Incomplete(reins_net::Failure::of(&error).to_string())
            })?;
            let Some(chunk) = chunk else { break };
            received += chunk.len();
            if received > MAX_RESPONSE_MB << 20 {
                return Err(ModelError::TooLong(MAX_RESPONSE_MB));
            }
            reader.push(&chunk, &mut show)?;
        }
        // Read to its end, a connection can serve the next request.
        tokio::spawn(
            async move { timeout(Duration::from_secs(1), response.chunk()).await.map(drop) },
        );
        reader.finish(&mut show)?.ok_or_else(|| self.endpoint.not_this_api())
    }

    async fn in_time<T>(&self, step: impl Future<Output = T>) -> Result<T, ModelError> {
        timeout(self.stall, step).await.map_err(|_| ModelError::Stalled(self.stall.as_secs()))
    }
}
