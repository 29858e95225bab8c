//! Keeps `docs/tools.md` in step with the tools. `REINS_REGENERATE=1` rewrites it.

use std::sync::Arc;

use reins_session::{Caller, Launch};
use reins_tool::{AnyTool, wire_name};
use serde_json::{Value, json};

use crate::Supervisor;

const INTRODUCTION: &str = "# Tool reference

Generated from the tools' argument types. [Browser](browser.md), [Desktop](desktop.md),
[Files](files.md), [Subagents](subagents.md), [Language servers](language-servers.md),
[Data](data.md) and [Routines](routines.md) explain targets, results and limits, and [Approvals](approvals.md) explains tiers. A model or an MCP client calls `browser.click` as
`browser_click`. Required arguments are in bold. The agent loads most of these through `tool_search`, whose one
argument, `query`, says what it needs to do or names the tools.
";

fn type_name(schema: &Value) -> String {
    match (&schema["enum"], &schema["properties"], &schema["items"]) {
        (Value::Array(values), ..) => values
            .iter()
            .map(|value| format!("`{}`", value.as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(", "),
        (_, Value::Object(properties), _) => {
            format!("`{{{}}}`", properties.keys().cloned().collect::<Vec<_>>().join(", "))
        }
        (.., items @ Value::Object(_)) => format!("list of {}", type_name(items)),
        _ => schema["type"].as_str().unwrap().into(),
    }
}

fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)))
}

/// Asks the tool itself for the tier of each of its actions.
fn tiers(tool: &AnyTool) -> String {
    let schema = &tool.spec.schema;
    let blank = |property: &Value| match property["type"].as_str() {
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => property["enum"].get(0).cloned().unwrap_or(json!("")),
    };
    let required = schema["properties"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| is_required(schema, name));
    let arguments: Value =
        required.map(|(name, property)| (name.clone(), blank(property))).collect();
    let tier = |action: &Value| {
        let mut arguments = arguments.clone();
        arguments["action"] = action.clone();
        tool.parse(arguments).unwrap().tier
    };
    let Some(actions) = schema["properties"]["action"]["enum"].as_array() else {
        return format!("`{}`", tier(&Value::Null));
    };
    let usual =
        actions.iter().map(tier).find(|tier| !tier.only_looks()).unwrap_or(tier(&actions[0]));
    let exceptions = actions
        .iter()
        .filter(|action| tier(action) != usual)
        .map(|action| format!("; `{}` for `{}`", tier(action), action.as_str().unwrap()));
    format!("`{usual}`{}", exceptions.collect::<String>())
}

fn section(tool: &AnyTool) -> String {
    let spec = &tool.spec;
    let rows = spec.schema["properties"].as_object().unwrap().iter().map(|(name, property)| {
        let stars = if is_required(&spec.schema, name) { "**" } else { "" };
        format!(
            "| {stars}`{name}`{stars} | {} | {} |\n",
            type_name(property),
            property["description"].as_str().unwrap_or_default()
        )
    });
    let rows: String = rows.collect();
    let table = if rows.is_empty() {
        rows
    } else {
        format!("\n| Argument | Type | Note |\n|---|---|---|\n{rows}")
    };
    format!("\n## {}\n\n{}\n\nTier: {}.\n{table}", spec.name, spec.description, tiers(tool))
}

#[tokio::test]
async fn the_reference_is_current_and_the_definitions_are_small() {
    let folder = tempfile::tempdir().unwrap();
    let core = Supervisor::at(
        &reins_host::Home::at(folder.path()).unwrap(),
        folder.path(),
        Some(reins_desktop::Desktop::new(Arc::new(reins_machine::ThisMachine::default()))),
    )
    .await
    .unwrap();
    let mut tools: Vec<AnyTool> = Vec::new();
    for caller in [Caller::Agent, Caller::Subagent] {
        let session = core.sample_session(Launch { caller, ..Launch::default() });
        let catalog = session.gate.catalog();
        for spec in catalog.own_specs().filter(|spec| spec.name.contains('.')) {
            let is_new = tools.iter().all(|tool| tool.spec.name != spec.name);
            tools.extend(catalog.find(&spec.name).filter(|_| is_new));
        }
    }
    let definitions = tools.iter().filter(|tool| [reins_web::FAMILY, reins_browser::FAMILY].contains(&tool.spec.family())).map(|tool| json!({ "name": wire_name(&tool.spec.name), "description": tool.spec.description, "inputSchema": tool.spec.schema }));
    let bytes = definitions.collect::<Value>().to_string().len();
    assert!(bytes < 12_000, "the definitions take {bytes} bytes");

    let expected = INTRODUCTION.to_owned() + &tools.iter().map(section).collect::<String>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
    if std::env::var_os("REINS_REGENERATE").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected, "run with REINS_REGENERATE=1");
}
