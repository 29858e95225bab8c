//! OpenAI's Responses API.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Api, Decoder, count_at, data_url, list_at, names, text_at};
use crate::{
    Block, Ending, Message, ModelError, Profile, Reply, Request, ToolDeclaration, ToolResult,
    Usage, http::Endpoint,
};

/// An opaque block under this key holds the fields of the item after it that only this API has.
const NEXT: &str = "next";

pub(crate) struct Responses;

#[async_trait]
impl Api for Responses {
    fn reply_url(&self, endpoint: &Endpoint, _: &str) -> String {
        format!("{}/responses", versioned(endpoint))
    }

    fn encode(&self, model: &str, _: &Profile, request: &Request<'_>) -> Value {
        let mut body = json!({ "model": model, "stream": true, "store": false, "prompt_cache_key": request.cache_key });
        // A model that does not reason refuses to be asked for its reasoning.
        if !["gpt-3", "gpt-4", "chatgpt"].iter().any(|family| model.starts_with(family)) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }

        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(encode_tool).collect();
        }
        let items = request.messages.iter().flat_map(|message| match message {
            Message::User { results, texts } => encode_user(results, texts),
            Message::Assistant(blocks) => encode_assistant(blocks),
        });
        // As `instructions`, recent models would bill it afresh in every request.
        let system = json!({ "type": "message", "role": "developer", "content": request.system });
        body["input"] = [system].into_iter().chain(items).collect();
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }

    async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        const OTHER_KINDS: [&str; 10] = [
            "embedding",
            "whisper",
            "tts",
            "dall-e",
            "image",
            "moderation",
            "audio",
            "realtime",
            "transcribe",
            "sora",
        ];
        let mut models =
            names(endpoint, &format!("{}/models", versioned(endpoint)), "data", "id").await?;
        models.retain(|model| !OTHER_KINDS.iter().any(|kind| model.contains(kind)));
        Ok(models)
    }

    async fn look_up(&self, _: &Endpoint, _: &str) -> Option<Profile> {
        None
    }

    fn settle(&self, profile: Profile) -> Profile {
        profile
    }
}

/// A gateway's address has a path of its own, which stays as it is.
fn versioned(endpoint: &Endpoint) -> String {
    let has_path = endpoint.base.matches('/').count() > 2;
    if has_path { endpoint.base.clone() } else { format!("{}/v1", endpoint.base) }
}

fn encode_tool(tool: &ToolDeclaration) -> Value {
    // Left unsaid, the provider makes the schema strict, and so every optional argument required.
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema, "strict": false })
}

fn encode_user(results: &[ToolResult], texts: &[String]) -> Vec<Value> {
    let text_part = |text: &String| json!({ "type": "input_text", "text": text });
    let output = |result: &ToolResult| {
        let output = match &result.png {
            Some(png) => {
                json!([text_part(&result.text), { "type": "input_image", "image_url": data_url(png), "detail": "auto" }])
            }
            None => result.text.as_str().into(),
        };
        json!({ "type": "function_call_output", "call_id": result.call_id, "output": output })
    };
    let mut items: Vec<Value> = results.iter().map(output).collect();
    let late: Vec<Value> =
        results.iter().flat_map(|result| &result.loads).map(encode_tool).collect();
    if !late.is_empty() {
        items.push(json!({ "type": "additional_tools", "role": "developer", "tools": late }));
    }
    if !texts.is_empty() {
        items.push(json!({ "type": "message", "role": "user", "content": texts.iter().map(text_part).collect::<Value>() }));
    }
    items
}

fn encode_assistant(blocks: &[Block]) -> Vec<Value> {
    // Reasoning is refused unless the item that it led to follows.
    let end = blocks
        .iter()
        .rposition(|block| !matches!(block, Block::Opaque(_)))
        .map_or(0, |last| last + 1);
    let mut items = Vec::new();
    let mut own_fields: Option<&serde_json::Map<String, Value>> = None;
    for block in &blocks[..end] {
        let mut item = match block {
            Block::Opaque(block) if block[NEXT].is_object() => {
                own_fields = block[NEXT].as_object();
                continue;
            }
            Block::Opaque(reasoning) if reasoning["type"] == "reasoning" => reasoning.clone(),
            // The same session may have gone through Chat Completions.
            Block::Opaque(_) => continue,
            // Only a message that has its id may be sent in parts.
            Block::Text(text)
                if own_fields.is_none_or(|own| {
                    own.get("type") != Some(&json!("message")) || !own.contains_key("id")
                }) =>
            {
                json!({ "type": "message", "role": "assistant", "content": text })
            }
            Block::Text(text) => {
                json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text, "annotations": [] }] })
            }
            Block::Call { id, name, arguments } => {
                json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments })
            }
        };
        if let Some(fields) =
            own_fields.take().filter(|fields| fields.get("type") == item.get("type"))
        {
            fields.iter().for_each(|(name, value)| item[name] = value.clone());
        }
        items.push(item);
    }
    items
}

#[derive(Default)]
struct Stream {
    /// As their `done` events gave them: the copy in an `added` event can be incomplete.
    items: Vec<Value>,
    /// The item that has begun and is not done.
    open: Option<Value>,
    response: Option<Value>,
}

impl Decoder for Stream {
    fn event(&mut self, event: &Value) -> Option<String> {
        match text_at(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => {
                return event["delta"].as_str().map(Into::into);
            }
            "response.output_item.added" => self.open = Some(event["item"].clone()),
            "response.output_item.done" => {
                self.open = None;
                self.items.push(event["item"].clone());
            }
            "response.completed" | "response.incomplete" => {
                self.response = Some(event["response"].clone())
            }
            _ => {}
        }
        None
    }

    fn is_over(&self) -> bool {
        self.response.is_some()
    }

    fn error<'a>(&self, event: &'a Value) -> Option<&'a Value> {
        let error = match text_at(&event["type"]) {
            "response.failed" => &event["response"]["error"],
            "error" if event["error"].is_null() => event,
            _ => &event["error"],
        };
        Some(error).filter(|error| !error.is_null())
    }

    fn finish(self: Box<Self>) -> Option<Reply> {
        let response = self.response?;
        let mut items =
            if self.items.is_empty() { list_at(&response["output"]).to_vec() } else { self.items };
        let reason = text_at(&response["incomplete_details"]["reason"]);
        if let Some(call) = self.open.filter(|item| {
            item["type"] == "function_call"
                && items.iter().all(|done| done["call_id"] != item["call_id"])
        }) {
            // A call that never finished is told of only as one that was cut off.
            (!reason.is_empty()).then(|| items.push(call))?;
        }
        let refused = items
            .iter()
            .flat_map(|item| list_at(&item["content"]))
            .any(|part| part["type"] == "refusal");
        let ending = match reason {
            _ if refused => Ending::Refused,
            "" => Ending::Complete,
            "content_filter" => Ending::Refused,
            _ => Ending::CutOff,
        };
        let details = &response["usage"]["input_tokens_details"];
        let usage = &response["usage"];
        let usage = Usage {
            input_tokens: count_at(&usage["input_tokens"]),
            cached_tokens: count_at(&details["cached_tokens"]),
            cache_write_tokens: count_at(&details["cache_write_tokens"]),
            output_tokens: count_at(&usage["output_tokens"]),
        };
        Some(Reply { blocks: blocks_of(&items), ending, usage })
    }
}

fn blocks_of(items: &[Value]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut has_reasoned = false;
    for item in items {
        let block = match text_at(&item["type"]) {
            "reasoning" if item["encrypted_content"].is_string() => {
                has_reasoned = true;
                blocks.push(Block::Opaque(only(
                    item,
                    &["type", "id", "summary", "encrypted_content"],
                )));
                continue;
            }
            "message" => {
                let parts = list_at(&item["content"]).iter();
                Block::Text(
                    parts
                        .flat_map(|part| [text_at(&part["text"]), text_at(&part["refusal"])])
                        .collect(),
                )
            }
            "function_call" => Block::Call {
                id: text_at(&item["call_id"]).into(),
                name: text_at(&item["name"]).into(),
                arguments: text_at(&item["arguments"]).into(),
            },
            _ => continue,
        };
        // An id ties an item to the reasoning before it, so the two go back together or not at all.
        let tied: &[&str] = if has_reasoned { &["id", "status"] } else { &[] };
        let kept = [&["type", "phase", "namespace"], tied].concat();
        blocks.extend([Block::Opaque(json!({ NEXT: only(item, &kept) })), block]);
    }
    blocks
}

fn only(item: &Value, fields: &[&str]) -> Value {
    fields
        .iter()
        .filter(|name| !item[**name].is_null())
        .map(|name| (*name, item[*name].clone()))
        .collect()
}
