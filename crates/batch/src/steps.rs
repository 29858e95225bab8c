//! A batch's steps as calls, all checked before the first is made.

use std::borrow::Cow;

use reins_gate::CallRequest;
use reins_tool::{Catalog, ToolError, quote, refuse, shorten};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value};

const MOST_STEPS: usize = 50;

#[derive(Deserialize)]
pub(crate) struct Step {
    /// A tool, and after a dot its own `action` if it has one.
    action: String,
    #[serde(flatten)]
    arguments: Map<String, Value>,
}

impl JsonSchema for Step {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": { "action": { "type": "string" } },
            "required": ["action"],
            "additionalProperties": true,
        })
    }
}

impl Step {
    fn call(self, catalog: &Catalog) -> Result<CallRequest, ToolError> {
        let Self { action, mut arguments } = self;
        let bare = action.strip_prefix("browser.").or(action.strip_prefix("browser_"));
        let bare = bare.unwrap_or(&action);
        let (name, own) =
            bare.split_once('.').map_or((bare, None), |(name, own)| (name, Some(own)));
        let Some(tool) = catalog.find(&format!("browser.{name}")).filter(|_| name != "batch")
        else {
            refuse!(
                "{} is no action. Give the name of a browser tool other than this one, such as click.",
                quote(&shorten(&action, 60))
            );
        };
        let mut required = tool.spec.schema["required"].as_array().into_iter().flatten();
        if own.is_none() && required.any(|argument| argument == "action") {
            let actions = &tool.spec.schema["properties"]["action"]["enum"];
            refuse!(
                "Write its own action after a dot, as in {name}.{}. It has {actions}.",
                actions[0].as_str().unwrap_or_default()
            );
        }
        arguments.extend(own.map(|own| ("action".into(), own.into())));
        let arguments = tool.conformed(arguments.into())?;
        Ok(CallRequest { id: reins_host::new_id(), name: tool.spec.name.clone(), arguments })
    }
}

pub(crate) fn calls(steps: Vec<Step>, catalog: &Catalog) -> Result<Vec<CallRequest>, ToolError> {
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        refuse!(
            "A batch has from 1 to {MOST_STEPS} steps, and this has {}. None was taken.",
            steps.len()
        );
    }
    let call = |(index, step): (usize, Step)| {
        step.call(catalog).map_err(|error| {
            ToolError::refused(format!(
                "No step was taken, since step {} is wrong. {error}",
                index + 1
            ))
        })
    };
    steps.into_iter().enumerate().map(call).collect()
}
