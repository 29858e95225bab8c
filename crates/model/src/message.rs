use serde_json::Value;

pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolDeclaration],
    pub messages: &'a [Message],
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolDeclaration {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    /// The results of the previous message's calls, then any text.
    User {
        results: Vec<ToolResult>,
        texts: Vec<String>,
    },
    Assistant(Vec<Block>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolResult {
    pub call_id: String,
    pub text: String,
    pub png: Option<Vec<u8>>,
    pub is_error: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Text(String),
    /// In a reply, `arguments` is whatever the model wrote. In a request it is a JSON object.
    Call {
        id: String,
        name: String,
        arguments: String,
    },
    /// Reasoning and the like, to be sent back untouched.
    Opaque(Value),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub blocks: Vec<Block>,
    pub ending: Ending,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    /// The token limit cut the last block short.
    CutOff,
    Refused,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}
