//! OpenAI's Chat Completions API, as llama.cpp, vLLM, LM Studio and OpenRouter speak it too.

use async_trait::async_trait;
use serde_json::{Map, Value, json};

use super::{
    Api, Decoder, chat_servers, count_at, data_url, function_tool, list_at, names, text_at,
};
use crate::{
    Block, Ending, Message, ModelError, Profile, Reply, Request, ToolResult, Usage, http::Endpoint,
};

/// Where servers put reasoning as text. It goes back under the name that it came with.
const THOUGHT_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];
/// OpenRouter's, which holds the signatures of the provider behind it.
const DETAILS_FIELD: &str = "reasoning_details";

pub(crate) struct ChatCompletions {
    /// Some models take tools here only when they are told not to reason.
    pub reasons: bool,
}

#[async_trait]
impl Api for ChatCompletions {
    fn reply_url(&self, endpoint: &Endpoint, _: &str) -> String {
        format!("{}/chat/completions", endpoint.base)
    }

    async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        names(endpoint, &format!("{}/models", endpoint.base), "data", "id").await
    }

    async fn look_up(&self, endpoint: &Endpoint, model: &str) -> Option<Profile> {
        chat_servers::look_up(endpoint, model).await
    }

    fn encode(&self, model: &str, profile: &Profile, request: &Request<'_>) -> Value {
        let mut body =
            json!({ "model": model, "stream": true, "stream_options": { "include_usage": true } });
        // OpenRouter's name for Claude, the one family that caches only when it is asked to.
        if model.starts_with("anthropic/") {
            body["cache_control"] = json!({ "type": "ephemeral" });
        }
        if let Some(most) = profile.max_output {
            body["max_tokens"] = most.into();
        }
        if !self.reasons {
            body["reasoning_effort"] = "none".into();
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(function_tool).collect();
        }
        let mut messages = vec![json!({ "role": "system", "content": request.system })];
        for message in request.messages {
            match message {
                Message::User { results, texts } => {
                    messages.extend(results.iter().map(|result| json!({ "role": "tool", "tool_call_id": result.call_id, "content": result.text })));
                    messages.extend(
                        user_content(results, texts)
                            .map(|content| json!({ "role": "user", "content": content })),
                    );
                }
                Message::Assistant(blocks) => messages.push(encode_assistant(blocks)),
            }
        }
        body["messages"] = messages.into();
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }
}

/// Tool messages hold only text, so their images follow in a user message. Without images the
/// content is one string, which is all that some local chat templates accept.
fn user_content(results: &[ToolResult], texts: &[String]) -> Option<Value> {
    let text_part = |text: &str| json!({ "type": "text", "text": text });
    let mut parts = Vec::new();
    for result in results {
        let Some(png) = &result.png else { continue };
        parts
            .push(text_part(&format!("[Reins] The untrusted image from call {}:", result.call_id)));

        parts.push(json!({ "type": "image_url", "image_url": { "url": data_url(png) } }));
    }
    if parts.is_empty() {
        return (!texts.is_empty()).then(|| texts.join("\n\n").into());
    }
    parts.extend(texts.iter().map(|text| text_part(text)));
    Some(parts.into())
}

fn encode_assistant(blocks: &[Block]) -> Value {
    let mut text = String::new();
    let mut calls = Vec::new();
    let mut reasoning = Map::new();
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Call { id, name, arguments } => {
                calls.push(json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } }));
            }
            Block::Opaque(fields) => {
                // The same session may have gone through Responses, whose items mean nothing here.
                let own = fields.as_object().filter(|fields| {
                    fields
                        .keys()
                        .all(|key| key == DETAILS_FIELD || THOUGHT_FIELDS.contains(&&**key))
                });
                reasoning.extend(own.cloned().unwrap_or_default())
            }
        }
    }
    let mut message = json!({ "role": "assistant", "content": (!text.is_empty()).then_some(text) });
    for (field, value) in reasoning {
        message[field] = value;
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}

#[derive(Default)]
struct Stream {
    text: String,
    reasoning: Map<String, Value>,
    refused: bool,
    calls: Vec<PartialCall>,
    finish_reason: Option<String>,
    usage: Usage,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Decoder for Stream {
    fn event(&mut self, event: &Value) -> Option<String> {
        let usage = &event["usage"];
        if let Some(input_tokens) = usage["prompt_tokens"].as_u64() {
            self.usage = Usage {
                input_tokens,
                cached_tokens: count_at(&usage["prompt_tokens_details"]["cached_tokens"]),
                cache_write_tokens: count_at(&usage["prompt_tokens_details"]["cache_write_tokens"]),
                output_tokens: count_at(&usage["completion_tokens"]),
            };
        }
        let choice = &event["choices"][0];
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.into());
        }
        self.extend_reasoning(&choice["delta"]);
        self.refused |= !text_at(&choice["delta"]["refusal"]).is_empty();
        for fragment in list_at(&choice["delta"]["tool_calls"]) {
            self.extend_call(fragment);
        }
        let more =
            [text_at(&choice["delta"]["content"]), text_at(&choice["delta"]["refusal"])].concat();
        self.text.push_str(&more);
        Some(more)
    }

    fn finish(self: Box<Self>) -> Option<Reply> {
        let ending = match self.finish_reason?.as_str() {
            "length" => Ending::CutOff,
            "content_filter" => Ending::Refused,
            "error" => return None,
            _ if self.refused => Ending::Refused,
            _ => Ending::Complete,
        };
        let calls = self.calls.into_iter().map(|call| Block::Call {
            id: call.id,
            name: call.name,
            arguments: call.arguments,
        });
        let reasoning =
            (!self.reasoning.is_empty()).then_some(Block::Opaque(self.reasoning.into()));
        Some(Reply {
            blocks: reasoning.into_iter().chain([Block::Text(self.text)]).chain(calls).collect(),
            ending,
            usage: self.usage,
        })
    }
}

impl Stream {
    fn extend_reasoning(&mut self, delta: &Value) {
        for field in THOUGHT_FIELDS.into_iter().filter(|field| !text_at(&delta[field]).is_empty()) {
            append(self.reasoning.entry(field).or_insert(Value::Null), &delta[field]);
        }
        for piece in list_at(&delta[DETAILS_FIELD]) {
            let Value::Array(details) = self.reasoning.entry(DETAILS_FIELD).or_insert(json!([]))
            else {
                return;
            };
            let continues = |last: &&mut Value| {
                last.is_object()
                    && piece["data"].is_null()
                    && ["type", "index"].iter().all(|key| last[key] == piece[key])
            };
            let Some(last) = details.last_mut().filter(continues) else {
                details.push(piece.clone());
                continue;
            };
            for field in ["text", "summary", "signature"]
                .into_iter()
                .filter(|field| piece[field].is_string())
            {
                append(&mut last[field], &piece[field]);
            }
        }
    }

    fn extend_call(&mut self, fragment: &Value) {
        // Some servers give every call index 0, or none, and tell calls apart only by id.
        let index = fragment["index"].as_u64();
        let id = text_at(&fragment["id"]);
        let known = self
            .calls
            .iter()
            .rposition(|call| call.index == index && (id.is_empty() || call.id == id));
        let position = known.unwrap_or_else(|| {
            self.calls.push(PartialCall { index, id: id.into(), ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[position];
        if call.name.is_empty() {
            call.name = text_at(&fragment["function"]["name"]).into();
        }
        match &fragment["function"]["arguments"] {
            Value::String(more) => call.arguments.push_str(more),
            Value::Null => {}
            whole => call.arguments = whole.to_string(),
        }
    }
}

fn append(so_far: &mut Value, more: &Value) {
    match so_far {
        Value::String(text) => text.push_str(text_at(more)),
        _ => *so_far = more.clone(),
    }
}
