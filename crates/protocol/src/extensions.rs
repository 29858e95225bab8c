//! MCP servers, language servers, DuckDB, and the inbox of pending actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::SetUpProgress;

/// Each is about the open session and its workspace.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ExtensionCommand {
    /// Replies with every tool. It starts the MCP servers that have not been, and waits for none.
    ListTools,
    /// `target` is an http address or a command line. `settings` are its headers or its variables,
    /// as `Name: value` or `NAME=value`. Secrets among them go to the keychain.
    AddMcpServer {
        name: String,
        target: String,
        settings: Vec<String>,
    },
    /// Replies with what `EditMcpServer` takes. A secret stands as its mark in the keychain.
    ReadMcpServer {
        name: String,
    },
    /// Replaces those two, and keeps the rest of its entry.
    EditMcpServer {
        name: String,
        target: String,
        settings: Vec<String>,
    },
    /// The `mcpServers` map of another client, as text or as the full path of its file.
    ImportMcpServers {
        text: String,
    },
    RemoveMcpServer {
        name: String,
    },
    SetMcpServer {
        name: String,
        enabled: bool,
    },
    RestartMcpServer {
        name: String,
    },
    /// Opens the server's sign-in page in the user's browser, and waits there in the background.
    SignIn {
        name: String,
    },
    /// Also gives up a sign-in that is under way.
    SignOut {
        name: String,
    },
    /// Refused if the config is no longer the one with that digest.
    TrustWorkspace {
        digest: String,
    },
    DistrustWorkspace,
    InstallLanguageServer {
        name: String,
    },
    SetLanguageServer {
        name: String,
        enabled: bool,
    },
    CancelLanguageInstall,
    InstallDuckdb,
    CancelDuckdbInstall,
    /// Opens a session of its own that shows the action's approval card. Denying it there dismisses it.
    ReviewPending {
        id: String,
    },
    DismissPending {
        id: String,
    },
    GetChart {
        id: String,
    },
    /// Writes its data to the file at `path`, as CSV.
    ExportChart {
        id: String,
        path: String,
    },
    /// Absent stops every live chart.
    StopChart {
        id: Option<String>,
    },
}

/// As things stand in the open session's workspace.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExtensionsView {
    pub mcp: Vec<McpServerView>,
    pub lsp: Vec<LspServerView>,
    /// Its subject is the server's name.
    pub lsp_install: JobView,
    /// Its version, once it is installed.
    pub duckdb: Option<String>,
    pub duckdb_install: JobView,
    pub trust: TrustView,
    /// From every workspace, oldest first.
    pub pending: Vec<PendingAction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum JobView {
    Idle,
    Running { subject: String, progress: SetUpProgress },
    Failed { error: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct McpServerView {
    pub name: String,
    /// Its command line or address.
    pub summary: String,
    pub signed_in: bool,
    pub state: McpState,
    /// Why it failed, or why signing in did.
    pub error: Option<String>,
    /// The page on which the user is signing in.
    pub sign_in_url: Option<String>,
    pub tools: usize,
    /// The workspace's config has it, so it cannot be changed or removed here.
    pub from_workspace: bool,
    /// Those whose definitions the server has changed since the user approved them.
    pub changed_tools: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum McpState {
    Off,
    /// It waits for the user to trust the workspace.
    Untrusted,
    NotStarted,
    Connecting,
    Ready,
    NeedsSignIn,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LspServerView {
    pub name: String,
    pub extensions: Vec<String>,
    /// Its path, or else the name that it is looked for under.
    pub program: String,
    pub state: LspState,
    pub error: Option<String>,
    /// The package manager that Reins can install it with, such as "npm".
    pub installer: Option<String>,
    pub from_workspace: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LspState {
    Off,
    NotInstalled,
    Untrusted,
    /// It starts when it is first needed.
    Ready,
    Running,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrustView {
    pub workspace: String,
    pub state: Trust,
    /// Of the workspace's config as it is now. Trust is given to this and nothing else.
    pub digest: String,
    /// Absent if the workspace has no config.
    pub config_path: Option<String>,
    pub config_text: String,
    /// What that config would start or connect to.
    pub servers: Vec<TrustedServer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Trust {
    Untrusted,
    /// It was trusted with another config.
    Changed,
    Trusted,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TrustedServer {
    pub name: String,
    /// "MCP server" or "Language server".
    pub kind: String,
    /// The command line or the address, and then its variables or headers, a line each.
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PendingAction {
    pub id: String,
    pub title: String,
    pub tier: String,
    /// Indented JSON.
    pub arguments: String,
    pub session_id: String,
    pub session_title: String,
    #[ts(type = "number")]
    pub created_at: i64,
}

/// One of Reins's own families, or an MCP server.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolGroup {
    pub name: String,
    /// Such as "Built in", or "MCP server · connection failed".
    pub kind: String,
    /// Why it cannot be used just now.
    pub problem: Option<String>,
    pub tools: Vec<ToolView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolView {
    pub name: String,
    pub description: String,
    /// Only an MCP tool's is the same for every call.
    pub tier: Option<String>,
    /// Such as "risk inferred from tool name".
    pub raised_by: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChartSummary {
    pub id: String,
    pub title: String,
    pub kind: ChartKind,
    pub live: bool,
    /// When it changes, `getChart` has new data.
    pub revision: u32,
    /// Why a live chart still shows its last good data.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    Bar,
    Line,
    Area,
    Scatter,
    Histogram,
}

/// At most 2,000 points in each of 8 series.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChartData {
    pub sql: String,
    /// The name of the column along the bottom.
    pub x: String,
    /// Its values. A scatter plot's are numbers, and a histogram's are ranges.
    pub labels: Vec<String>,
    pub series: Vec<ChartSeries>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ChartSeries {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

impl McpState {
    pub fn words(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Untrusted => "workspace not trusted",
            Self::NotStarted => "not started",
            Self::Connecting => "connecting",
            Self::Ready => "connected",
            Self::NeedsSignIn => "sign-in needed",
            Self::Failed => "connection failed",
        }
    }
}
