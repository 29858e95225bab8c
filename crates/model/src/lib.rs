//! One small client per model API.
//!
//! Encoding is a pure function of the messages, so a conversation that only grows gives requests
//! that are each a prefix of the next.

mod anthropic;
mod chat;
mod client;
mod error;
mod message;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr};

pub use client::{Client, Progress};
pub use error::ModelError;
pub use message::*;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenaiCompatible,
}

impl Provider {
    pub fn default_base_url(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenaiCompatible => "https://api.openai.com/v1",
        }
    }

    fn api(self) -> &'static dyn Api {
        match self {
            Self::Anthropic => &anthropic::Messages,
            Self::OpenaiCompatible => &chat::ChatCompletions,
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anthropic => "anthropic",
            Self::OpenaiCompatible => "openai-compatible",
        })
    }
}

impl FromStr for Provider {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        [Self::Anthropic, Self::OpenaiCompatible]
            .into_iter()
            .find(|known| known.to_string() == name)
            .ok_or_else(|| {
                format!(
                    "{name:?} is not a provider that this version speaks; use anthropic, or \
                 openai-compatible with the service's Chat Completions address as the base URL"
                )
            })
    }
}

/// One provider's wire format.
trait Api: Sync {
    fn reply_url(&self, base: &str) -> String;
    fn models_url(&self, base: &str) -> String;
    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)>;
    fn encode(&self, model: &str, request: &Request<'_>) -> Value;
    fn decoder(&self) -> Box<dyn Decoder>;
}

/// Assembles a reply from the events of one stream.
trait Decoder: Send {
    /// Returns the text that the event adds for the user to see.
    fn event(&mut self, event: &Value) -> Option<String>;
    /// Nothing, unless the stream said that the reply was complete.
    fn finish(self: Box<Self>) -> Option<Reply>;
}

fn text_at(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
