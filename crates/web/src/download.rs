//! The request, its redirects, and a bounded body.

use std::time::Duration;

use async_trait::async_trait;
use reins_documents::has_signature;
use reins_net::{GetError, Guard, Refusal};
use reins_policy::Site;
use reins_tool::{Permit, SiteRules, ToolError, shorten};
use reqwest::{Response, StatusCode, header};
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::charset;

const MAX_BYTES: usize = 5_000_000;
/// A document is of no use unless it is whole.
const MAX_DOCUMENT_BYTES: usize = 50_000_000;
const MAX_REDIRECTS: usize = 10;
const TIME_LIMIT: Duration = Duration::from_secs(15);
const ACCEPT: &str =
    "text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, */*;q=0.1";

pub(crate) struct Download {
    pub url: Url,
    pub status: StatusCode,
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// Why `bytes` is not the whole body.
    pub cut: Option<String>,
}

pub(crate) async fn download(
    outside: &dyn Outside,
    rules: &dyn SiteRules,
    mut url: Url,
) -> Result<Download, ToolError> {
    let deadline = Instant::now() + TIME_LIMIT;
    let approved = Site::of(&url);
    let mut visited = Vec::new();
    loop {
        let response = match timeout_at(deadline, outside.guard()?.get(&url, ACCEPT)).await {
            Ok(Ok(response)) => response,
            Ok(Err(GetError::Refused(refusal))) => return Err(refused(refusal)),
            Ok(Err(GetError::Failed(failure))) if failure.is_of_settings() => {
                return Err(ToolError::failed(format!("The request failed: {failure}.")));
            }
            Ok(Err(error)) => {
                return Err(ToolError::failed(format!("{error} Check the address, or try again.")));
            }
            Err(_) => {
                return Err(ToolError::failed(format!(
                    "The server did not answer in {} s. Try again later.",
                    TIME_LIMIT.as_secs()
                )));
            }
        };
        let Some(location) =
            header_text(&response, header::LOCATION).filter(|_| response.status().is_redirection())
        else {
            return body(url, response, deadline).await;
        };
        let next = url.join(&location).map_err(|_| {
            ToolError::failed("The page redirects to an address that cannot be read.")
        })?;
        visited.push(url);
        if visited.contains(&next) || visited.len() > MAX_REDIRECTS {
            return Err(ToolError::failed(format!(
                "The page redirects in a loop, or more than {MAX_REDIRECTS} times. It may need cookies: fetch it with render: true, or use the browser."
            )));
        }
        check_redirect(rules, approved.as_ref(), &next)?;
        url = next;
    }
}

/// A redirect gets no further than a fetch of its target would without a card.
fn check_redirect(
    rules: &dyn SiteRules,
    approved: Option<&Site>,
    next: &Url,
) -> Result<(), ToolError> {
    let Some(site) = Site::of(next) else {
        return Err(refused(Refusal::Scheme(next.scheme().into())));
    };
    if rules.is_blocked(&site) {
        Err(ToolError::failed(format!("The page redirects to {site}, which is on the block list.")))
    } else if approved == Some(&site) || rules.may_read(&site, false) && !rules.is_new(&site, false)
    {
        Ok(())
    } else {
        Err(ToolError::failed(format!(
            "The page redirects to {}, which this call was not approved for. Fetch that address if the task needs it.",
            shorten(next.as_str(), 1000)
        )))
    }
}

async fn body(url: Url, mut response: Response, deadline: Instant) -> Result<Download, ToolError> {
    let content_type = header_text(&response, header::CONTENT_TYPE).unwrap_or_default();
    charset::refuse_binary_type(&content_type)?;
    let mut bytes = Vec::new();
    let cause = loop {
        match timeout_at(deadline, response.chunk()).await {
            Ok(Ok(Some(chunk))) => bytes.extend(chunk),
            Ok(Ok(None)) => break None,
            Ok(Err(_)) => break Some("broke off".to_owned()),
            Err(_) => break Some(format!("had not ended after {} s", TIME_LIMIT.as_secs())),
        }
        let limit = if has_signature(&bytes) { MAX_DOCUMENT_BYTES } else { MAX_BYTES };
        if bytes.len() > limit {
            bytes.truncate(limit);
            break Some(format!("is over {} MB", limit / 1_000_000));
        }
    };
    let cut = cause.map(|cause| {
        format!("The response {cause}, so only its first {} bytes were read.", bytes.len())
    });
    Ok(Download { url, status: response.status(), content_type, bytes, cut })
}

/// Servers put raw UTF-8 in headers, which browsers accept.
fn header_text(response: &Response, name: header::HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into())
}

pub(crate) fn refused(refusal: Refusal) -> ToolError {
    ToolError { refused_host: refusal.private_host(), ..ToolError::refused(refusal.to_string()) }
}

/// What a fetch needs from the rest of Reins.
#[async_trait]
pub trait Outside: Send + Sync {
    /// The address rules at this moment.
    fn guard(&self) -> Result<Guard, ToolError>;

    /// Runs the page's scripts in a throw-away browser. Returns where it landed, its HTTP
    /// status and its HTML.
    async fn render(
        &self,
        url: Url,
        permit: Permit,
    ) -> Result<(Url, Option<u64>, String), ToolError>;
}
