use std::{process::ExitCode, sync::Arc};

use reins_extensions::Added;
use reins_host::Result;
use reins_protocol::{McpServerView, ToolGroup};
use reins_runtime::Supervisor;
use serde_json::json;

use crate::{
    arguments::{Mcp, McpAction},
    output::{self, confirm},
};

pub async fn mcp(supervisor: &Arc<Supervisor>, Mcp { action, json, .. }: Mcp) -> Result<ExitCode> {
    let extensions = &supervisor.services.extensions;
    let place = &supervisor.workplace();
    match action {
        McpAction::Add { name, env, header, oauth, target } => report(
            extensions
                .add_mcp_server(place, &name, &target, &[env, header].concat(), oauth)
                .await?,
            json,
        ),
        McpAction::Import { file } => {
            let given = if file == "-" { std::io::read_to_string(std::io::stdin())? } else { file };
            report(extensions.import_mcp_servers(place, &given).await?, json);
        }
        McpAction::List => {
            extensions.connect_mcp_servers(place).await;
            match extensions.mcp_groups(place)? {
                servers if json => output::json(&servers.iter().map(as_json).collect::<Vec<_>>()),
                servers if servers.is_empty() => {
                    output::plain("There are no MCP servers yet. Add one with `reins mcp add`.\n")
                }
                servers => output::plain(&servers.iter().map(as_lines).collect::<String>()),
            }
        }
        McpAction::Remove { name } => extensions
            .remove_mcp_server(place, &name)
            .await
            .map(|()| confirm("Removed", &name, json))?,
        McpAction::Login { name } => {
            extensions.sign_in(place, &name, |page| output::complain("Sign in at", page)).await?;
            confirm("Authorised", &name, json);
        }
        McpAction::Logout { name } => {
            extensions.sign_out(place, &name).await.map(|()| confirm("Forgot", &name, json))?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn report(Added { names, notes }: Added, json: bool) {
    notes.iter().for_each(|note| output::complain("warning", note));
    match json {
        true => output::json(&json!({ "added": names })),
        false => output::plain(&format!("Added {}.\n", names.join(", "))),
    }
}

fn as_json((server, group): &(McpServerView, ToolGroup)) -> serde_json::Value {
    json!({ "name": server.name, "summary": server.summary, "state": server.state, "error": server.error, "fromWorkspace": server.from_workspace, "changedTools": server.changed_tools, "tools": group.tools })
}

fn as_lines((server, group): &(McpServerView, ToolGroup)) -> String {
    let error = server.error.iter().map(|error| format!("    {error}\n"));
    let tools = group.tools.iter().map(|tool| {
        let is_changed = server.changed_tools.contains(&tool.name);
        let change = if is_changed { ", changed since you approved it" } else { "" };
        format!("    {} ({}{change})\n", tool.name, tool.tier.as_deref().unwrap_or_default())
    });
    format!(
        "{}  {}  {}\n{}",
        server.name,
        server.state.words(),
        server.summary,
        error.chain(tools).collect::<String>()
    )
}
