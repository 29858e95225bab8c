//! What a server's refusals have shown it to want, and a request in that form.
//!
//! The conversation keeps its own names and schemas, so it reads the same at any other server.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{
    Block, Fault, Message, ModelError, Profile, Provider, Reply, Request, ToolDeclaration,
    api::{self, Api},
};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Habits {
    /// The tools whose names the server keeps for its own.
    reserved: BTreeSet<String>,
    /// The tools whose schemas it refuses.
    opened: BTreeSet<String>,
    tools_by: ToolsBy,
    /// For one reply, since it depends on the request's size or the account's balance.
    max_output: Option<u64>,
}

/// How a server of Chat Completions takes tools for a model that reasons.
#[derive(Clone, Copy, Default, PartialEq)]
enum ToolsBy {
    #[default]
    Chat,
    Responses,
    ChatWithoutReasoning,
}

fn other_name(name: &str) -> String {
    match name {
        "tool_search" => "find_tools".into(),
        _ => format!("my_{name}").chars().take(64).collect(),
    }
}

/// Those of the first request and those that searches have loaded, in the order that they are sent.
fn tools_of<'a>(request: &'a Request<'_>) -> impl Iterator<Item = &'a ToolDeclaration> {
    let results = request.messages.iter().flat_map(Message::results);
    request.tools.iter().chain(results.flat_map(|result| &result.loads))
}

fn named_in<'a>(message: &str, request: &'a Request<'_>) -> Option<&'a ToolDeclaration> {
    let words: Vec<&str> =
        message.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).collect();
    tools_of(request).find(|tool| words.contains(&tool.name.as_str()))
}

impl Habits {
    /// Returns whether the request is worth making again.
    pub fn learn(
        &mut self,
        error: &ModelError,
        provider: Provider,
        profile: &Profile,
        request: &Request<'_>,
    ) -> bool {
        let before = self.clone();
        let message = error.provider_words();
        let has_no_responses =
            matches!(error, ModelError::NotThisApi(_)) || error.fault() == Some(Fault::NotFound);
        match error.fault() {
            _ if self.tools_by == ToolsBy::Responses && has_no_responses => {
                self.tools_by = ToolsBy::ChatWithoutReasoning
            }
            Some(Fault::ToolsNeedResponses)
                if provider == Provider::OpenaiCompatible && self.tools_by == ToolsBy::Chat =>
            {
                self.tools_by = ToolsBy::Responses
            }
            Some(Fault::ReservedName) => {
                self.reserved.extend(named_in(message, request).map(|tool| tool.name.clone()))
            }
            Some(Fault::Schema { index }) => {
                let at_index = || tools_of(request).nth(index?);
                match named_in(message, request).or_else(at_index) {
                    Some(tool) if self.opened.insert(tool.name.clone()) => {}
                    _ => self.opened.extend(request.foreign_tools.iter().cloned()),
                }
            }
            Some(Fault::OutputLimit { most })
                if self.max_output.or(profile.max_output).is_none_or(|sent| most < sent) =>
            {
                self.max_output = Some(most)
            }
            _ => {}
        }
        *self != before
    }

    /// What holds for later requests too.
    pub fn lasting(self) -> Self {
        Self { max_output: None, ..self }
    }

    pub fn api(&self, provider: Provider) -> &'static dyn Api {
        match self.tools_by {
            ToolsBy::Chat => provider.api(),
            ToolsBy::Responses => &api::Responses,
            ToolsBy::ChatWithoutReasoning => &api::ChatCompletions { reasons: false },
        }
    }

    pub fn encode(
        &self,
        provider: Provider,
        model: &str,
        profile: &Profile,
        request: &Request<'_>,
    ) -> serde_json::Value {
        let max_output = self.max_output.or(profile.max_output);
        let api = self.api(provider);
        let profile = Profile { max_output, ..profile.clone() };
        if self.reserved.is_empty() && self.opened.is_empty() {
            return api.encode(model, &profile, request);
        }
        let renamed = |text: String, name: &String| text.replace(name, &other_name(name));
        let system = self.reserved.iter().fold(request.system.to_owned(), renamed);
        let mut tools = request.tools.to_vec();
        let mut messages = request.messages.to_vec();
        tools.iter_mut().for_each(|tool| self.adapt_tool(tool));
        messages.iter_mut().for_each(|message| self.adapt_message(message));
        let request =
            Request { system: &system, tools: &tools, messages: &messages, ..request.clone() };
        api.encode(model, &profile, &request)
    }

    /// With each call under its tool's own name.
    pub fn restore(&self, mut reply: Reply) -> Reply {
        for block in &mut reply.blocks {
            if let Block::Call { name, .. } = block
                && let Some(own) = self.reserved.iter().find(|own| other_name(own) == *name)
            {
                name.clone_from(own);
            }
        }
        reply
    }

    fn adapt_name(&self, name: &mut String) {
        if self.reserved.contains(name) {
            *name = other_name(name);
        }
    }

    fn adapt_tool(&self, tool: &mut ToolDeclaration) {
        if self.opened.contains(&tool.name) {
            let open = json!({ "type": "object", "properties": {} });
            let schema = std::mem::replace(&mut tool.schema, open);
            tool.description += &format!("\nIts arguments follow this schema: {schema}");
        }
        self.adapt_name(&mut tool.name);
    }

    fn adapt_message(&self, message: &mut Message) {
        match message {
            Message::User { results, .. } => {
                for result in results {
                    self.adapt_name(&mut result.tool);
                    result.loads.iter_mut().for_each(|tool| self.adapt_tool(tool));
                }
            }
            Message::Assistant(blocks) => {
                for block in blocks {
                    if let Block::Call { name, .. } = block {
                        self.adapt_name(name);
                    }
                }
            }
        }
    }
}
