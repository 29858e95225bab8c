//! A server's tool as the gate sees it.

use std::sync::{Arc, Weak};

use async_trait::async_trait;
use reins_policy::{AlwaysAsk, Facts, Tier};
use reins_tool::{
    Action, AnyTool, Output, ParsedCall, Permit, Prepared, Spec, Summary, ToolError, off_thread,
    shorten,
};
use rmcp::{
    RoleClient,
    model::{CallToolRequestParams, CallToolResponse, JsonObject, Tool},
    service::{Peer, ServiceError},
};
use serde_json::{Value, json};

use super::approved::Difference;
use crate::{
    Server, Status, names::on_the_wire, result, risk, schema::Schema, server::status_after,
};

const MAX_DESCRIPTION_CHARS: usize = 2000;

#[derive(Clone)]
pub struct McpTool {
    pub tool: AnyTool,
    pub tier: Tier,
    /// What made it more than the `mcp` tier.
    pub raised_by: Option<&'static str>,
}

impl McpTool {
    pub(crate) fn new(owner: &Server, server: Weak<Server>, listed: &Tool) -> Self {
        let family = &owner.config.name;
        let name = listed.name.to_string();
        let (tier, raised_by) = risk::of(&owner.config, &name);
        let schema = Schema::of(&listed.input_schema);
        let spec = Spec {
            name: format!("{family}.{name}"),
            wire: on_the_wire(family, &name, &owner.place.neighbours),
            title: format!("Call {} on {family}", shorten(&name, 80)),
            description: shorten(
                listed.description.as_deref().or(listed.title.as_deref()).unwrap_or(&name),
                MAX_DESCRIPTION_CHARS,
            ),
            schema: schema.offered.clone(),
            is_foreign: true,
            ..Spec::default()
        };
        let as_listed = Arc::new(spec.clone());
        let tool = AnyTool::from_parser(spec, move |arguments| {
            let Value::Object(arguments) = arguments else {
                return Err("the arguments must be a JSON object".into());
            };
            let arguments = schema.restore(arguments);
            if let Some(missing) = schema.missing_from(&arguments) {
                return Err(format!("`{missing}` is missing"));
            }
            let server = server.clone();
            let name = name.clone();
            let spec = as_listed.clone();
            let prepare = async move {
                let server = server
                    .upgrade()
                    .ok_or_else(|| ToolError::refused("That MCP server was turned off."))?;
                let call = Call { server, name, spec, arguments };
                call.connection().await?;
                let differences = call.server.differences(&call.spec);
                let always_ask = (!differences.is_empty()).then_some(AlwaysAsk::ChangedTool);
                let facts =
                    Facts { reads_private: true, raised_by, always_ask, ..Facts::new(tier) };
                Ok(Prepared { facts, summary: call.summary(differences), action: Box::new(call) })
            };
            Ok(ParsedCall { tier, prepare: Box::pin(prepare) })
        });
        Self { tool, tier, raised_by }
    }
}

struct Call {
    server: Arc<Server>,
    name: String,
    spec: Arc<Spec>,
    arguments: JsonObject,
}

impl Call {
    fn summary(&self, differences: Vec<Difference>) -> Summary {
        let config = &self.server.config;
        let mut summary = Summary::new(
            ["Call", "Called"],
            format!("{} on {}", shorten(&self.name, 80), config.name),
        );
        for Difference { part, before, now } in differences {
            summary = summary
                .detail(format!("Changed {part}"), now)
                .detail(format!("The {part} that you approved"), before);
        }
        let shown = |value: &Value| value.as_str().map_or_else(|| format!("{value:#}"), Into::into);
        let summary = self
            .arguments
            .iter()
            .fold(summary, |summary, (name, value)| summary.detail(name, shown(value)));
        summary.detail("MCP server", config.transport.summary())
    }

    /// Refuses if the tool is no longer what the model and the card were shown.
    async fn connection(&self) -> Result<Peer<RoleClient>, ToolError> {
        let peer = self.server.peer().await.map_err(ToolError::refused)?;
        match self.server.tools().iter().any(|now| now.tool.spec == self.spec) {
            true => Ok(peer),
            false => Err(ToolError::refused(
                "The server has changed or withdrawn this tool. Search for it again.",
            )),
        }
    }
}

#[async_trait]
impl Action for Call {
    async fn recheck(&self) -> Result<(), ToolError> {
        self.connection().await.map(drop)
    }

    /// Dropping the call tells the server to cancel it.
    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let peer = self.connection().await?;
        let config = &self.server.config;
        let request =
            CallToolRequestParams::new(self.name.clone()).with_arguments(self.arguments.clone());
        if permit.was_approved {
            self.server.note_approval(&self.spec).map_err(|error| {
                ToolError::refused(format!("Cannot keep a note of what was approved: {error}."))
            })?;
        }
        permit.begin_effect();
        let Ok(answer) = tokio::time::timeout(config.timeout, peer.call_tool_once(request)).await
        else {
            return Err(ToolError::lost(format!(
                "{} did not answer in {} s, so the call was cancelled.",
                config.name,
                config.timeout.as_secs()
            )));
        };
        match answer {
            Ok(CallToolResponse::Complete(answer)) => {
                off_thread(move || result::output(&json!(answer))).await
            }
            Ok(CallToolResponse::InputRequired(_)) => Err(ToolError::failed(
                "The server wants to ask the user for more, which Reins does not pass on. Give it all in the arguments.",
            )),
            Ok(_) => Err(ToolError::lost(
                "The server turned the call into a background task, which Reins does not follow.",
            )),
            Err(ServiceError::McpError(error)) => Err(ToolError::failed(format!(
                "The server answered with an error: {}",
                error.message
            ))),
            Err(error) => {
                let status = status_after(&error);
                let text = match (&error, &status) {
                    (ServiceError::TransportClosed, _) => {
                        format!("The MCP server {} ended during the call.", config.name)
                    }
                    _ => self.server.trouble(&status).unwrap_or_default(),
                };
                if matches!(error, ServiceError::TransportSend(_)) {
                    self.server.give_up(status.clone());
                }
                Err(if status == Status::NeedsSignIn {
                    ToolError::refused(text)
                } else {
                    ToolError::lost(text)
                })
            }
        }
    }
}
