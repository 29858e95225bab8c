//! What the network says of a host: its addresses, and the way to it.

use std::{
    collections::HashMap,
    io,
    net::IpAddr,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use reins_host::locked;
use url::Url;

use crate::{Failure, Route};

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);
const ANSWER_LIFETIME: Duration = Duration::from_secs(60);

/// Nothing if the name server did not answer in time.
type Answer = Option<Vec<IpAddr>>;

#[async_trait]
pub trait Resolve: Send + Sync {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>>;

    /// The next lookup of that host must ask afresh.
    fn forget(&self, _host: &str) {}

    async fn route(&self, _: &Url) -> Result<Route, Failure> {
        Ok(None)
    }
}

/// Remembers answers briefly, since one page load checks its host several times.
#[derive(Default)]
pub struct SystemResolver {
    answers: Mutex<HashMap<String, (Instant, Answer)>>,
}

impl SystemResolver {
    fn answers(&self) -> MutexGuard<'_, HashMap<String, (Instant, Answer)>> {
        locked(&self.answers)
    }
}

#[async_trait]
impl Resolve for SystemResolver {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        self.answers().retain(|_, (asked, _)| asked.elapsed() < ANSWER_LIFETIME);
        let timed_out = || io::ErrorKind::TimedOut.into();
        if let Some((_, answer)) = self.answers().get(host) {
            return answer.clone().ok_or_else(timed_out);
        }
        let found = tokio::time::timeout(LOOKUP_TIMEOUT, tokio::net::lookup_host((host, 0))).await;
        // No answer is remembered too, since behind a proxy every lookup may take its whole time.
        let answer: Answer =
            found.ok().map(|found| found.into_iter().flatten().map(|it| it.ip()).collect());
        self.answers().insert(host.into(), (Instant::now(), answer.clone()));
        answer.ok_or_else(timed_out)
    }

    fn forget(&self, host: &str) {
        self.answers().remove(host);
    }

    async fn route(&self, url: &Url) -> Result<Route, Failure> {
        crate::route(url).await
    }
}
