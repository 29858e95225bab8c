//! The providers' wire formats.

mod anthropic;
mod chat;
mod chat_servers;
mod gemini;
mod ollama;
mod responses;

pub(crate) use anthropic::Messages;
use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    ModelError, Profile, Provider, Reply, Request, ToolDeclaration, frames::Frames, http::Endpoint,
};

pub(crate) use chat::ChatCompletions;
pub(crate) use gemini::GenerateContent;
pub(crate) use ollama::OllamaChat;
pub(crate) use responses::Responses;

#[async_trait]
pub(crate) trait Api: Sync {
    fn reply_url(&self, endpoint: &Endpoint, model: &str) -> String;
    fn encode(&self, model: &str, profile: &Profile, request: &Request<'_>) -> Value;
    fn decoder(&self) -> Box<dyn Decoder>;
    async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError>;
    /// Whatever the server tells of a model.
    async fn look_up(&self, endpoint: &Endpoint, model: &str) -> Option<Profile>;

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    /// Holds a profile to what this API can do.
    fn settle(&self, profile: Profile) -> Profile {
        Profile { defers_tools: Some(false), ..profile }
    }
}

/// Assembles a reply from the events of one stream.
pub(crate) trait Decoder: Send {
    /// Returns the text that the event adds for the user to see.
    fn event(&mut self, event: &Value) -> Option<String>;
    /// Nothing, unless the stream said that the reply was complete.
    fn finish(self: Box<Self>) -> Option<Reply>;

    /// Whether the stream has said that nothing follows.
    fn is_over(&self) -> bool {
        false
    }

    fn error<'a>(&self, event: &'a Value) -> Option<&'a Value> {
        Some(&event["error"]).filter(|error| !error.is_null())
    }
}

/// A stream's bytes in, a reply out.
pub(crate) struct Reader {
    frames: Frames,
    decoder: Box<dyn Decoder>,
    any_event: bool,
    done: bool,
}

impl Reader {
    pub fn new(api: &dyn Api) -> Self {
        Self { frames: Frames::default(), decoder: api.decoder(), any_event: false, done: false }
    }

    pub fn is_over(&self) -> bool {
        self.done || self.decoder.is_over()
    }

    pub fn push(&mut self, bytes: &[u8], show: &mut impl FnMut(&str)) -> Result<(), ModelError> {
        self.frames.push(bytes).iter().try_for_each(|data| self.take(data, show))
    }

    /// Nothing if the stream held no event at all.
    pub fn finish(mut self, show: &mut impl FnMut(&str)) -> Result<Option<Reply>, ModelError> {
        std::mem::take(&mut self.frames)
            .finish()
            .iter()
            .try_for_each(|data| self.take(data, show))?;
        match self.decoder.finish() {
            None if self.any_event => Err(ModelError::Incomplete("the connection closed".into())),
            reply => Ok(reply),
        }
    }

    fn take(&mut self, data: &str, show: &mut impl FnMut(&str)) -> Result<(), ModelError> {
        self.done |= data.trim() == "[DONE]";
        if self.is_over() {
            return Ok(());
        }
        self.any_event = true;
        let event: Value =
            data.parse().map_err(|_| ModelError::Incomplete("an event was not JSON".into()))?;
        if let Some(error) = self.decoder.error(&event) {
            return Err(ModelError::in_stream(error));
        }
        self.decoder.event(&event).filter(|text| !text.is_empty()).inspect(|text| show(text));
        Ok(())
    }
}

pub(crate) fn text_at(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn count_at(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

fn list_at(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A window of 0 means that the server does not know.
fn size_at(value: &Value) -> Option<u64> {
    value.as_u64().filter(|size| *size > 0)
}

fn base64(png: &[u8]) -> String {
    BASE64_STANDARD.encode(png)
}

fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", base64(png))
}

fn arguments_object(arguments: &str) -> Value {
    arguments.parse().unwrap_or(json!({}))
}

/// As Chat Completions has it, and Ollama after it.
fn function_tool(tool: &ToolDeclaration) -> Value {
    json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": tool.schema } })
}

/// A model's name as one segment of a path.
fn segment(model: &str) -> String {
    url::form_urlencoded::byte_serialize(model.as_bytes()).collect()
}

/// The names in a listing's `list`, each under `field`.
async fn names(
    endpoint: &Endpoint,
    url: &str,
    list: &str,
    field: &str,
) -> Result<Vec<String>, ModelError> {
    let listing = endpoint.get(url).await?;
    let models = listing[list].as_array().ok_or_else(|| endpoint.not_this_api())?;
    Ok(models.iter().filter_map(|model| model[field].as_str()).map(Into::into).collect())
}

impl Provider {
    pub(crate) fn api(self) -> &'static dyn Api {
        match self {
            Self::Anthropic => &Messages,
            Self::Openai => &Responses,
            Self::Gemini => &GenerateContent,
            Self::Ollama => &OllamaChat,
            Self::OpenaiCompatible => &ChatCompletions { reasons: true },
        }
    }
}
