//! The connection to one provider.

use std::{sync::OnceLock, time::Duration};

use reins_net::{Failure, is_this_machine};
use reqwest::{
    RequestBuilder, Response,
    header::{HeaderMap, HeaderName, HeaderValue},
};
use serde_json::Value;
use url::Url;

use crate::{ModelError, retry::Advice};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
pub(crate) const MAX_RESPONSE_MB: usize = 32;

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub base: String,
    pub is_this_machine: bool,
    /// That of the base URL, which goes with every request and into no message.
    query: Vec<(String, String)>,
    headers: HeaderMap,
    http: reqwest::Client,
}

impl Endpoint {
    pub fn new(base_url: &str, given: Vec<(&'static str, String)>) -> Result<Self, ModelError> {
        let without_query = base_url.split(['?', '#']).next().unwrap_or_default();
        let url = Url::parse(base_url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none());
        let url = url.ok_or_else(|| ModelError::BadBaseUrl(without_query.into()))?;
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let mut value = HeaderValue::from_str(&value).map_err(|_| ModelError::BadKey)?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let base = without_query.trim_end_matches('/').to_owned();
        let is_this_machine = is_this_machine(&url);
        let http = shared_http().map_err(|failure| unreachable(&base, failure))?;
        let query = url.query_pairs().into_owned().collect();
        Ok(Self { base, is_this_machine, query, headers, http })
    }

    pub fn add_header(&mut self, name: &str, value: &str) -> Result<(), ModelError> {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        let (name, mut value) = header.ok_or_else(|| ModelError::BadHeader(name.into()))?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(())
    }

    /// The address without the API's version, which users give or leave out.
    pub fn root(&self) -> &str {
        ["/v1", "/v1beta"]
            .iter()
            .find_map(|version| self.base.strip_suffix(version))
            .unwrap_or(&self.base)
    }

    pub async fn get(&self, url: &str) -> Result<Value, ModelError> {
        self.json(self.http.get(self.with_query(url))).await
    }

    pub async fn post(&self, url: &str, body: &Value) -> Result<Value, ModelError> {
        self.json(self.http.post(self.with_query(url)).json(body)).await
    }

    pub async fn open_stream(
        &self,
        url: &str,
        body: &Value,
    ) -> Result<Response, (ModelError, Advice)> {
        self.send(self.http.post(self.with_query(url)).json(body)).await
    }

    fn with_query(&self, url: &str) -> String {
        let Some(mut url) = Url::parse(url).ok().filter(|_| !self.query.is_empty()) else {
            return url.into();
        };
        url.query_pairs_mut().extend_pairs(&self.query);
        url.into()
    }

    pub fn not_this_api(&self) -> ModelError {
        ModelError::NotThisApi(self.base.clone())
    }

    async fn json(&self, request: RequestBuilder) -> Result<Value, ModelError> {
        let response = self.send(request).await.map_err(|(error, _)| error)?;
        body_text(response).await.parse().map_err(|_| self.not_this_api())
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, (ModelError, Advice)> {
        let response = reins_net::send(request.headers(self.headers.clone())).await;
        let response =
            response.map_err(|failure| (unreachable(&self.base, failure), Advice::default()))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let body = body_text(response).await;
        Err((ModelError::of_status(status, &body), Advice::of(&headers, &body)))
    }
}

/// Making one loads the system's certificates, which takes megabytes, so all runs share it.
fn shared_http() -> Result<reqwest::Client, Failure> {
    static SHARED: OnceLock<Result<reqwest::Client, Failure>> = OnceLock::new();
    let build = || {
        let http = reins_net::client_builder()
            // A server that compresses a stream holds its events back.
            .no_gzip()
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        http.build().map_err(|error| Failure::of(&error))
    };
    SHARED.get_or_init(build).clone()
}

fn unreachable(base: &str, failure: Failure) -> ModelError {
    match failure {
        Failure::Other(cause) => ModelError::Unreachable { base: base.into(), cause },
        failure => ModelError::Network { base: base.into(), failure },
    }
}

async fn body_text(mut response: Response) -> String {
    let mut body = Vec::new();
    while body.len() <= MAX_RESPONSE_MB << 20
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&body).into_owned()
}
