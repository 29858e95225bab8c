//! Ollama's own API, the only one of its two that can set the size of the context.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{
    Api, Decoder, arguments_object, base64, count_at, function_tool, list_at, names, size_at,
    text_at,
};
use crate::{
    Block, Ending, Message, ModelError, Price, Profile, Reply, Request, ToolResult, Usage,
    http::Endpoint,
};

/// Memory grows with the context, so a model gets no more than this unless the user says so.
const USUAL_WINDOW: u64 = 32_768;

pub(crate) struct OllamaChat;

#[async_trait]
impl Api for OllamaChat {
    fn reply_url(&self, endpoint: &Endpoint, _: &str) -> String {
        format!("{}/chat", api(endpoint))
    }

    fn encode(&self, model: &str, profile: &Profile, request: &Request<'_>) -> Value {
        // Left to itself it takes 4,096 tokens, and drops the oldest messages without a word.
        let options = json!({ "num_ctx": profile.window.unwrap_or(USUAL_WINDOW) });
        let mut body = json!({ "model": model, "stream": true, "options": options, "truncate": false, "shift": false });
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(function_tool).collect();
        }
        let mut messages = vec![json!({ "role": "system", "content": request.system })];
        for message in request.messages {
            match message {
                Message::User { results, texts } => {
                    messages.extend(results.iter().map(encode_result));
                    messages.extend(
                        (!texts.is_empty())
                            .then(|| json!({ "role": "user", "content": texts.join("\n\n") })),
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

    async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        names(endpoint, &format!("{}/tags", api(endpoint)), "models", "name").await
    }

    async fn look_up(&self, endpoint: &Endpoint, model: &str) -> Option<Profile> {
        let shown = endpoint
            .post(&format!("{}/show", api(endpoint)), &json!({ "model": model }))
            .await
            .ok()?;
        let architecture = text_at(&shown["model_info"]["general.architecture"]);
        let trained = size_at(&shown["model_info"][format!("{architecture}.context_length")]);
        let runs_here =
            endpoint.is_this_machine && shown["remote_host"].is_null() && !model.ends_with("cloud");
        Some(Profile {
            window: trained.map(|trained| trained.min(USUAL_WINDOW)),
            vision: shown["capabilities"].as_array().map(|able| able.contains(&"vision".into())),
            price: runs_here.then(Price::default),
            ..Profile::default()
        })
    }

    fn settle(&self, profile: Profile) -> Profile {
        Profile {
            window: profile.window.or(Some(USUAL_WINDOW)),
            defers_tools: Some(false),
            ..profile
        }
    }
}

fn api(endpoint: &Endpoint) -> String {
    format!("{}/api", endpoint.root().trim_end_matches("/api"))
}

fn encode_result(result: &ToolResult) -> Value {
    let mut message = json!({ "role": "tool", "tool_call_id": result.call_id, "tool_name": result.tool, "content": result.text });
    if let Some(png) = &result.png {
        message["images"] = json!([base64(png)]);
    }
    message
}

fn encode_assistant(blocks: &[Block]) -> Value {
    let mut message = json!({ "role": "assistant" });
    let mut text = String::new();
    let mut calls = Vec::new();
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Call { id, name, arguments } => {
                calls.push(json!({ "id": id, "function": { "index": calls.len(), "name": name, "arguments": arguments_object(arguments) } }));
            }
            Block::Opaque(block) => message["thinking"] = block["thinking"].clone(),
        }
    }
    message["content"] = text.into();
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}

#[derive(Default)]
struct Stream {
    thinking: String,
    text: String,
    calls: Vec<Block>,
    ending: Option<Ending>,
    usage: Usage,
}

/// The model's own mistake, which it can mend once it is told.
fn is_broken_call(event: &Value) -> bool {
    text_at(&event["error"]).contains("error parsing tool call")
}

impl Decoder for Stream {
    fn event(&mut self, event: &Value) -> Option<String> {
        let message = &event["message"];
        self.thinking.push_str(text_at(&message["thinking"]));
        self.text.push_str(text_at(&message["content"]));
        self.calls.extend(list_at(&message["tool_calls"]).iter().map(|call| {
            Block::Call {
                id: text_at(&call["id"]).into(),
                name: text_at(&call["function"]["name"]).into(),
                arguments: call["function"]
                    .get("arguments")
                    .filter(|given| !given.is_null())
                    .map(Value::to_string)
                    .unwrap_or_default(),
            }
        }));
        if event["done"] == true || is_broken_call(event) {
            let lost = event["done_reason"] == "length" || is_broken_call(event);
            self.ending = Some(if lost { Ending::CallLost } else { Ending::Complete });
            self.usage = Usage {
                input_tokens: count_at(&event["prompt_eval_count"]),
                cached_tokens: count_at(&event["prompt_eval_cached_count"]),
                output_tokens: count_at(&event["eval_count"]),
                ..Usage::default()
            };
        }
        message["content"].as_str().map(Into::into)
    }

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    fn error<'a>(&self, event: &'a Value) -> Option<&'a Value> {
        Some(&event["error"]).filter(|error| !error.is_null() && !is_broken_call(event))
    }

    fn finish(self: Box<Self>) -> Option<Reply> {
        let thinking = (!self.thinking.is_empty())
            .then(|| Block::Opaque(json!({ "thinking": self.thinking })));
        let blocks =
            thinking.into_iter().chain([Block::Text(self.text)]).chain(self.calls).collect();
        Some(Reply { blocks, ending: self.ending?, usage: self.usage })
    }
}
