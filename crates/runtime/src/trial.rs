//! Trying a model with a real first request, for the model form and `reins doctor --model`.

use reins_config::ModelChoice;
use reins_host::{Error, Result};
use reins_session::Launch;
use std::{
    path::Path,
    time::{Duration, Instant},
};

use crate::Supervisor;

/// A model on a slow processor takes minutes to read the tools.
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub struct Trial {
    pub time: Duration,
    pub takes_pictures: bool,
}

impl Supervisor {
    /// `typed_key` is one that the user has just entered.
    pub async fn try_model(&self, choice: &ModelChoice, typed_key: Option<&str>) -> Result<Trial> {
        // The form must work while the config is broken, since it may be what repairs it.
        let config = self.workplace().config.current().ok();
        let stated = config.map(|config| config.stated_of(&choice.model)).unwrap_or_default();
        let server = match choice.provider {
            Some(_) => None,
            None => Some(
                self.services.local_models.serve(Path::new(&choice.model), stated.window).await?,
            ),
        };
        let client = match &server {
            Some(server) => server.client.clone(),
            None => choice.client(typed_key).await?,
        };
        let client = client.profiled(stated).await;
        let session = self.sample_session(Launch::default());
        let started = Instant::now();
        let answer = tokio::time::timeout(TIME_LIMIT, session.try_model(&client)).await;
        let late = |_| {
            let minutes = TIME_LIMIT.as_secs() / 60;
            Error::new(format!(
                "The model did not answer in {minutes} minutes. Check the server and the base URL."
            ))
        };
        Ok(Trial { takes_pictures: answer.map_err(late)??, time: started.elapsed() })
    }
}
