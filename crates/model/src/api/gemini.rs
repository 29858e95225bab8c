//! Google's Gemini API.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Api, Decoder, arguments_object, base64, count_at, list_at, segment, size_at, text_at};
use crate::{
    Block, Ending, Message, ModelError, Profile, Reply, Request, ToolResult, Usage, http::Endpoint,
};

/// An opaque block with only this field signs the part after it.
const SIGNATURE: &str = "thoughtSignature";
/// What Google documents for a call that another model made, or whose signature was dropped.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub(crate) struct GenerateContent;

#[async_trait]
impl Api for GenerateContent {
    fn reply_url(&self, endpoint: &Endpoint, model: &str) -> String {
        format!("{}:streamGenerateContent?alt=sse", model_url(endpoint, model))
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("x-goog-api-key", key.to_owned())).into_iter().collect()
    }

    fn encode(&self, model: &str, _: &Profile, request: &Request<'_>) -> Value {
        let mut body = json!({ "systemInstruction": { "parts": [{ "text": request.system }] } });
        if !request.tools.is_empty() {
            let tools = request.tools.iter();
            let declared = tools.map(|tool| json!({ "name": tool.name, "description": tool.description, "parametersJsonSchema": tool.schema }));
            body["tools"] = json!([{ "functionDeclarations": declared.collect::<Value>() }]);
        }
        let nests_images = !model.contains("gemini-2");
        let contents = request.messages.iter().flat_map(|message| match message {
            Message::User { results, texts } => encode_user(results, texts, nests_images),
            Message::Assistant(blocks) => {
                vec![json!({ "role": "model", "parts": encode_parts(blocks) })]
            }
        });
        body["contents"] = contents.collect();
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }

    async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        let listing =
            endpoint.get(&format!("{}/v1beta/models?pageSize=1000", endpoint.root())).await?;
        let models = listing["models"].as_array().ok_or_else(|| endpoint.not_this_api())?.iter();
        let chats = |model: &&Value| {
            list_at(&model["supportedGenerationMethods"]).contains(&"generateContent".into())
        };
        Ok(models.filter(chats).map(|model| bare(text_at(&model["name"])).into()).collect())
    }

    async fn look_up(&self, endpoint: &Endpoint, model: &str) -> Option<Profile> {
        let entry = endpoint.get(&model_url(endpoint, model)).await.ok()?;
        Some(Profile { window: size_at(&entry["inputTokenLimit"]), ..Profile::default() })
    }
}

fn bare(model: &str) -> &str {
    model.trim_start_matches("models/")
}

fn model_url(endpoint: &Endpoint, model: &str) -> String {
    format!("{}/v1beta/models/{}", endpoint.root(), segment(bare(model)))
}

/// Responses stand in a content of their own. Before Gemini 3 they could hold no image.
fn encode_user(results: &[ToolResult], texts: &[String], nests_images: bool) -> Vec<Value> {
    let mut responses = Vec::new();
    let mut rest = Vec::new();
    for result in results {
        let key = if result.is_error { "error" } else { "output" };
        let mut response =
            json!({ "id": result.call_id, "name": result.tool, "response": { key: result.text } });
        if let Some(png) = &result.png {
            let image = json!({ "inlineData": { "mimeType": "image/png", "data": base64(png) } });
            if nests_images { response["parts"] = json!([image]) } else { rest.push(image) }
        }
        responses.push(json!({ "functionResponse": response }));
    }
    rest.extend(texts.iter().map(|text| json!({ "text": text })));
    let contents = [responses, rest].into_iter().filter(|parts| !parts.is_empty());
    contents.map(|parts| json!({ "role": "user", "parts": parts })).collect()
}

fn encode_parts(blocks: &[Block]) -> Vec<Value> {
    let mut parts = Vec::new();
    let mut signature = None;
    let mut is_first_call = true;
    for block in blocks {
        let mut part = match block {
            Block::Opaque(block) if block["text"].is_null() => {
                signature = block[SIGNATURE].as_str();
                continue;
            }
            Block::Opaque(part) => part.clone(),
            Block::Text(text) => json!({ "text": text }),
            Block::Call { id, name, arguments } => {
                signature = signature.or(std::mem::take(&mut is_first_call).then_some(UNSIGNED));
                json!({ "functionCall": { "id": id, "name": name, "args": arguments_object(arguments) } })
            }
        };
        if let Some(signature) = signature.take() {
            part[SIGNATURE] = signature.into();
        }
        parts.push(part);
    }
    parts
}

#[derive(Default)]
struct Stream {
    blocks: Vec<Block>,
    ending: Option<Ending>,
    usage: Usage,
}

impl Decoder for Stream {
    fn event(&mut self, event: &Value) -> Option<String> {
        let usage = &event["usageMetadata"];
        if let Some(input_tokens) = usage["promptTokenCount"].as_u64() {
            let output_tokens = count_at(&usage["candidatesTokenCount"])
                .saturating_add(count_at(&usage["thoughtsTokenCount"]));
            let cached_tokens = count_at(&usage["cachedContentTokenCount"]);
            self.usage = Usage { input_tokens, cached_tokens, output_tokens, ..Usage::default() };
        }
        let candidate = &event["candidates"][0];
        self.ending = match text_at(&candidate["finishReason"]) {
            _ if event["promptFeedback"]["blockReason"].is_string() => Some(Ending::Refused),
            "" | "FINISH_REASON_UNSPECIFIED" => self.ending,
            "STOP" => Some(Ending::Complete),
            "MAX_TOKENS"
            | "CONTINUATION"
            | "MALFORMED_FUNCTION_CALL"
            | "MALFORMED_RESPONSE"
            | "UNEXPECTED_TOOL_CALL"
            | "TOO_MANY_TOOL_CALLS"
            | "OTHER" => Some(Ending::CallLost),
            _ => Some(Ending::Refused),
        };
        Some(list_at(&candidate["content"]["parts"]).iter().map(|part| self.add(part)).collect())
    }

    fn finish(self: Box<Self>) -> Option<Reply> {
        Some(Reply { blocks: self.blocks, ending: self.ending?, usage: self.usage })
    }
}

impl Stream {
    /// Returns the part's text, if it is for the user.
    fn add<'a>(&mut self, part: &'a Value) -> &'a str {
        let text = text_at(&part["text"]);
        let call = &part["functionCall"];
        let signature = part[SIGNATURE].as_str();
        let is_spoken = part["thought"] != true;
        if call.is_null() && (!is_spoken || signature.is_some() && text.trim().is_empty()) {
            // A signed part goes back exactly as it came, even with nothing in it.
            self.blocks.extend(
                signature.filter(|_| part["text"].is_string()).map(|_| Block::Opaque(part.clone())),
            );
            return "";
        }
        self.blocks
            .extend(signature.map(|signature| Block::Opaque(json!({ SIGNATURE: signature }))));
        match self.blocks.last_mut() {
            _ if !call.is_null() => self.blocks.push(Block::Call {
                id: text_at(&call["id"]).into(),
                name: text_at(&call["name"]).into(),
                arguments: call.get("args").map(Value::to_string).unwrap_or_default(),
            }),
            _ if text.is_empty() => {}
            Some(Block::Text(so_far)) => so_far.push_str(text),
            _ => self.blocks.push(Block::Text(text.into())),
        }
        text
    }
}
