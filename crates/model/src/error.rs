use serde_json::Value;

/// Each message names the cause and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("{0:?} is not a usable base URL. Write it like https://host/v1.")]
    BadBaseUrl(String),
    #[error("The API key holds characters that no key has. Copy it again.")]
    BadKey,
    #[error(
        "Cannot reach the model at {base} ({cause}). Check that the server is running and that the base URL is right, in the model settings or REINS_BASE_URL."
    )]
    Unreachable { base: String, cause: String },
    #[error("The model provider answered {status}: {message}. {}", advice(*status))]
    Status { status: u16, message: String },
    #[error("The model provider reported an error during its reply: {0}. Try again.")]
    InStream(String),
    #[error(
        "The model's reply ended before it was complete ({0}), so none of its calls ran. Try again."
    )]
    Incomplete(String),
    #[error(
        "The server at {0} does not answer like this provider's API. Check the provider and the base URL."
    )]
    NotThisApi(String),
}

fn advice(status: u16) -> &'static str {
    match status {
        401 | 403 => {
            "It did not accept the API key. Enter a valid key in the model settings, or set REINS_API_KEY."
        }
        402 => "Check the account's billing.",
        300..=399 | 404 | 405 => {
            "Check the model's name and the base URL (for openai-compatible, up to and including /v1)."
        }
        413 => "The conversation is too large. Start a new session.",
        429 => {
            "A rate or spending limit was reached. Wait and try again, or check the account's limits."
        }
        500.. | 408 | 409 => "The provider is having trouble. Try again in a moment.",
        _ => {
            "Check the model's name; if the conversation has outgrown the model, start a new session."
        }
    }
}

/// The provider's own words, from any of the shapes that providers use.
pub(crate) fn provider_message(body: &str) -> String {
    let parsed: Value = body.parse().unwrap_or_default();
    let candidates =
        [&parsed["error"]["message"], &parsed["error"], &parsed["message"], &parsed["detail"]];
    let message = candidates.into_iter().find_map(Value::as_str).unwrap_or(body);
    let line: String =
        message.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect();
    if line.is_empty() { "no reason given".into() } else { line.trim_end_matches('.').into() }
}

pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
