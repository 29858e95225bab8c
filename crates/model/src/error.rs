use serde_json::Value;

use crate::Fault;

/// Each message names the cause and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("{0:?} is not a usable base URL. Write it like https://host/v1.")]
    BadBaseUrl(String),
    #[error("The API key holds characters that no key has. Copy it again.")]
    BadKey,
    #[error("The header {0:?} holds characters that no header can. Write it as Name: value.")]
    BadHeader(String),
    #[error("Cannot reach the model at {base}: {failure}.")]
    Network { base: String, failure: reins_net::Failure },
    #[error("{error} It asks to wait {} before the next request.", in_words(*seconds))]
    AskedToWait { error: Box<Self>, seconds: u64 },
    #[error(
        "Cannot reach the model at {base} ({cause}). Check that the server is running and that the base URL is right, in the model settings or REINS_BASE_URL."
    )]
    Unreachable { base: String, cause: String },
    #[error("The model provider answered {status}: {message}. {}", fault.advice())]
    Status { status: u16, message: String, fault: Fault },
    #[error("The model provider reported an error during its reply: {message}. {}", fault.advice())]
    InStream { message: String, fault: Fault },
    #[error(
        "The model's reply ended before it was complete ({0}), so none of its calls ran. Try again."
    )]
    Incomplete(String),
    #[error(
        "The model's reply passed {0} MB, so it was dropped and none of its calls ran. Try again."
    )]
    TooLong(usize),
    #[error(
        "The model stalled: its reply got no further in {0} s, so none of its calls ran. Try again, or raise “Seconds of silence” under Settings, Advanced (agent.stallSecs)."
    )]
    Stalled(u64),
    #[error(
        "The server at {0} does not answer like this provider's API. Check the provider and the base URL."
    )]
    NotThisApi(String),
}

fn in_words(seconds: u64) -> String {
    match seconds.div_ceil(60) {
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes => format!("{} hours", (minutes + 30) / 60),
    }
}

impl ModelError {
    pub fn fault(&self) -> Option<Fault> {
        match self {
            Self::Status { fault, .. } | Self::InStream { fault, .. } => Some(*fault),
            Self::AskedToWait { error, .. } => error.fault(),
            _ => None,
        }
    }

    pub(crate) fn provider_words(&self) -> &str {
        match self {
            Self::Status { message, .. } | Self::InStream { message, .. } => message,
            _ => "",
        }
    }

    pub(crate) fn of_status(status: u16, body: &str) -> Self {
        Self::Status { status, message: provider_message(body), fault: Fault::of(status, body) }
    }

    pub(crate) fn in_stream(error: &Value) -> Self {
        let body = error.to_string();
        let status = error["code"]
            .as_u64()
            .and_then(|code| code.try_into().ok())
            .filter(|code| (400..600).contains(code));
        let status = status.unwrap_or(
            match [&error["type"], &error["code"]]
                .map(|text| text.as_str().unwrap_or_default())
                .concat()
            {
                kind if kind.contains("rate_limit") => 429,
                kind if kind.contains("invalid") || kind.contains("policy") => 400,
                _ => 500,
            },
        );
        Self::InStream { message: provider_message(&body), fault: Fault::of(status, &body) }
    }

    /// Short, for the line above a countdown.
    pub(crate) fn headline(&self) -> String {
        match self {
            Self::Status { status, fault: Fault::RateLimit, .. } => {
                format!("The model provider answered {status}, a rate limit")
            }
            Self::Status { status, .. } => format!("The model provider answered {status}"),
            Self::InStream { message, .. } => format!("The reply ended in an error ({message})"),
            Self::Incomplete(cause) => format!("The reply broke off ({cause})"),
            Self::Stalled(seconds) => format!("The model stalled for {seconds} s"),
            _ => "The model provider cannot be reached".into(),
        }
    }
}

/// The provider's own words, from any of the shapes that providers use.
fn provider_message(body: &str) -> String {
    const MAX_CHARS: usize = 500;
    let text = said_in(body, 3);
    let words: Vec<&str> = text.split_whitespace().take(MAX_CHARS).collect();
    let line: String = words.join(" ").chars().take(MAX_CHARS).collect();
    if line.is_empty() { "no reason given".into() } else { line.trim_end_matches('.').into() }
}

/// Ollama and OpenRouter pass on another's error as JSON inside their own.
fn said_in(body: &str, depth: usize) -> String {
    let Some(parsed) = body.parse::<Value>().ok().filter(|_| depth > 0) else {
        return if body.trim_start().starts_with('<') { page_title(body) } else { body.into() };
    };
    let error = Some(&parsed["error"]).filter(|error| !error.is_null()).unwrap_or(&parsed);
    let own = [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
    let own = own.map_or_else(|| body.into(), |own| said_in(own, depth - 1));
    match error["metadata"]["raw"].as_str() {
        Some(cause) => format!("{own}: {}", said_in(cause, depth - 1)),
        None => own,
    }
}

/// A gateway or a firewall answers with a page, of which only the title is of use.
fn page_title(html: &str) -> String {
    let start = html.to_ascii_lowercase().find("<title").map(|start| &html[start..]);
    let title = start.and_then(|rest| rest.split_once('>')?.1.split('<').next());
    match title.map(str::trim).filter(|title| !title.is_empty()) {
        Some(title) => format!("a web page titled “{}”", title.replace("&amp;", "&")),
        None => "a web page".into(),
    }
}
