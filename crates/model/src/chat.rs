//! OpenAI's Chat Completions API, as llama.cpp, vLLM, LM Studio and OpenRouter speak it too.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{Api, Block, Decoder, Ending, Message, Reply, Request, ToolResult, Usage, text_at};

pub(crate) struct ChatCompletions;

impl Api for ChatCompletions {
    fn reply_url(&self, base: &str) -> String {
        format!("{base}/chat/completions")
    }

    fn models_url(&self, base: &str) -> String {
        format!("{base}/models")
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    fn encode(&self, model: &str, request: &Request<'_>) -> Value {
        let mut body =
            json!({ "model": model, "stream": true, "stream_options": { "include_usage": true } });
        if !request.tools.is_empty() {
            let tools = request.tools.iter();
            body["tools"] = tools
                .map(|tool| json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": tool.schema } }))
                .collect();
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
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        parts.push(json!({ "type": "image_url", "image_url": { "url": url } }));
    }
    if parts.is_empty() {
        return (!texts.is_empty()).then(|| texts.join("\n\n").into());
    }
    parts.extend(texts.iter().map(|text| text_part(text)));
    Some(parts.into())
}

fn encode_assistant(blocks: &[Block]) -> Value {
    let (mut text, mut calls) = (String::new(), Vec::new());
    for block in blocks {
        match block {
            Block::Text(more) => text.push_str(more),
            Block::Call { id, name, arguments } => {
                calls.push(json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } }));
            }
            Block::Opaque(_) => {}
        }
    }
    let mut message = json!({ "role": "assistant", "content": (!text.is_empty()).then_some(text) });
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}

#[derive(Default)]
struct Stream {
    text: String,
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
        if let Some(input_tokens) = event["usage"]["prompt_tokens"].as_u64() {
            self.usage = Usage {
                input_tokens,
                output_tokens: event["usage"]["completion_tokens"].as_u64().unwrap_or_default(),
            };
        }
        let choice = &event["choices"][0];
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.into());
        }
        for fragment in choice["delta"]["tool_calls"].as_array().into_iter().flatten() {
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
            _ => Ending::Complete,
        };
        let calls = self.calls.into_iter().map(|call| Block::Call {
            id: call.id,
            name: call.name,
            arguments: call.arguments,
        });
        Some(Reply {
            blocks: [Block::Text(self.text)].into_iter().chain(calls).collect(),
            ending,
            usage: self.usage,
        })
    }
}

impl Stream {
    fn extend_call(&mut self, fragment: &Value) {
        // Some servers give every call index 0, or none, and tell calls apart only by id.
        let (index, id) = (fragment["index"].as_u64(), text_at(&fragment["id"]));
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
