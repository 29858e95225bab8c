//! The entries for MCP servers and language servers. Each is read by itself, so that a broken one
//! is listed with its error and the rest still work.

use std::{
    collections::BTreeMap,
    num::{NonZeroU16, NonZeroU32},
    time::Duration,
};

use reins_mcp::{HttpConfig, ServerConfig, Transport};
use reins_policy::Tier;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use url::Url;

const DEFAULT_TIMEOUT_SECS: u32 = 300;
const MOST_SERVERS: usize = 100;
/// Other clients' keys, which need no warning. None of them can lower a tool's risk here.
const FOREIGN_KEYS: [&str; 6] =
    ["autoApprove", "alwaysAllow", "description", "timeout", "trust", "tools"];

/// Those of a transport that other clients put beside the name, each with Reins's own.
pub(crate) const TRANSPORT_KEYS: [(&str, &str); 9] = [
    ("type", "kind"),
    ("command", "command"),
    ("args", "args"),
    ("env", "env"),
    ("cwd", "cwd"),
    ("url", "url"),
    ("serverUrl", "url"),
    ("httpUrl", "url"),
    ("headers", "headers"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Entry<T> {
    pub name: String,
    pub enabled: bool,
    pub from_workspace: bool,
    pub server: Result<T, String>,
}

/// An MCP server. The transport's keys may also stand beside the name, as other clients have them.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct McpSection {
    /// Letters, digits, hyphens and underscores. Its tools are called `name.tool`.
    #[serde(skip_serializing)]
    name: String,
    /// On by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    pub transport: TransportSection,
    /// oauth, to use stored tokens from the first request on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auth: Option<String>,
    /// The OAuth client, for an issuer that does not let Reins register itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    client_id: Option<String>,
    /// That client's secret, if it has one. It may hold ${VARIABLE}.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_secret: Option<String>,
    /// For a client that is registered with the redirect `http://localhost:PORT/callback`.
    #[serde(skip_serializing_if = "Option::is_none")]
    callback_port: Option<NonZeroU16>,
    /// For a client that is registered with any other redirect on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect_uri: Option<String>,
    /// The OAuth scopes to ask for. The default is those that the server names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scopes: Vec<String>,
    /// Seconds that a call may take. The default is 300.
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_secs: Option<NonZeroU32>,
    /// A tool's name, and publish, send or spend. It can only raise the tool's tier.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    risk_overrides: BTreeMap<String, String>,
}

/// Any value may hold ${VARIABLE}.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TransportSection {
    /// stdio or http.
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The child gets these and a few of the system's, and no others.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// The default is your home folder, or the workspace for a server in its config.
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
}

/// A language server. For rust, typescript, python and go, only the name is needed.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LspSection {
    name: String,
    /// On by default.
    enabled: Option<bool>,
    pub command: Option<String>,
    pub args: Option<Vec<String>>,
    /// The endings of the files that it knows, such as rs.
    pub extensions: Option<Vec<String>>,
    /// The default follows from the file's ending.
    pub language_id: Option<String>,
    /// Passed to the server as they are.
    pub initialization_options: Option<Value>,
}

/// The entries of a list, or of a map from their names.
pub fn named(given: &Value, warnings: &mut Vec<String>) -> Vec<(String, Value)> {
    let entries: Vec<_> = match given {
        Value::Null => Vec::new(),
        Value::Object(map) => map.clone().into_iter().collect(),
        Value::Array(list) => list
            .iter()
            .map(|entry| (entry["name"].as_str().unwrap_or_default().into(), entry.clone()))
            .collect(),
        other => vec![(String::new(), other.clone())],
    };
    if entries.len() > MOST_SERVERS {
        warnings
            .push(format!("Only the first {MOST_SERVERS} of {} servers were read.", entries.len()));
    }
    entries.into_iter().take(MOST_SERVERS).collect()
}

/// Nothing if it is neither true nor false, with or without quotes.
fn switch(entry: &Value, key: &str, usual: bool) -> Option<bool> {
    match &entry[key] {
        Value::Null => Some(usual),
        Value::String(text) => text.trim().to_lowercase().parse().ok(),
        other => other.as_bool(),
    }
}

/// A switch that cannot be read leaves the server off.
fn is_enabled(entry: &Value) -> bool {
    switch(entry, "enabled", true) == Some(true) && switch(entry, "disabled", false) == Some(false)
}

/// Also `"20"` and `20.0`.
fn whole_number(value: &Value) -> Option<u32> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.trim().trim_end_matches(".0").parse().ok()
}

/// The program and its arguments, where `command` holds a whole line such as `npx -y notes`. A path
/// may have spaces of its own, so one is never split.
fn program_and_args(command: String, args: &[String]) -> (String, Vec<String>) {
    let is_line = command.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\']));
    let words =
        is_line.then(|| words_of_line(&command)).flatten().filter(|words| !words.is_empty());
    let mut words = words.unwrap_or_else(|| vec![command]);
    words.extend_from_slice(args);
    (words.remove(0), words)
}

/// Nothing if a quote is not closed. On Windows a backslash is part of a path, and escapes nothing.
pub fn words_of_line(line: &str) -> Option<Vec<String>> {
    let line = if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() };
    shlex::split(&line)
}

/// The line that `words_of_line` reads as these.
pub fn line_of_words(words: &[String]) -> String {
    let is_plain = |word: &str| words_of_line(word).is_some_and(|read| read == [word]);
    let quoted = |word: &String| match is_plain(word) {
        true => word.clone(),
        false if cfg!(windows) => format!("\"{}\"", word.replace('"', r#""'"'""#)),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn section<T: DeserializeOwned>(
    entry: Value,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<T, String> {
    let mut warn = |key: serde_ignored::Path| {
        warnings.push(format!(
            "The unknown key {} of the server {name} was ignored.",
            reins_tool::shorten(&key.to_string(), 80)
        ))
    };
    serde_path_to_error::deserialize(serde_ignored::Deserializer::new(entry, &mut warn))
        .map_err(|error| format!("its entry is wrong: {error}"))
}

/// Other clients keep these in an object, under `oauth` or `auth`.
fn flatten_oauth(fields: &mut Map<String, Value>) {
    const KEYS: [(&str, &str); 8] = [
        ("clientId", "clientId"),
        ("CLIENT_ID", "clientId"),
        ("clientSecret", "clientSecret"),
        ("CLIENT_SECRET", "clientSecret"),
        ("callbackPort", "callbackPort"),
        ("redirectUri", "redirectUri"),
        ("scopes", "scopes"),
        ("scope", "scopes"),
    ];
    for holder in ["oauth", "auth"] {
        let Some(Value::Object(given)) = fields.get(holder).cloned() else { continue };
        fields.shift_remove(holder);
        fields.extend(
            KEYS.iter().filter_map(|(from, to)| Some(((*to).into(), given.get(*from)?.clone()))),
        );
    }
    if let Some(Value::String(scopes)) = fields.get("scopes").cloned() {
        fields.insert("scopes".into(), scopes.split_whitespace().collect());
    }
}

impl McpSection {
    /// From Reins's own form, or from that of other clients.
    pub fn read(name: &str, entry: &Value, warnings: &mut Vec<String>) -> Result<Self, String> {
        let mut fields = entry.as_object().cloned().ok_or("its entry is not an object")?;
        fields.retain(|key, value| !value.is_null() && !FOREIGN_KEYS.contains(&key.as_str()));
        for key in ["enabled", "disabled"] {
            fields.shift_remove(key);
            if switch(entry, key, true).is_none() {
                warnings.push(format!(
                    "The server {name} is off, since its {key} is neither true nor false."
                ));
            }
        }
        if !is_enabled(entry) {
            fields.insert("enabled".into(), false.into());
        }
        let mut transport = match fields.shift_remove("transport") {
            Some(Value::Object(transport)) => transport,
            kind => kind.map(|kind| ("kind".into(), kind)).into_iter().collect(),
        };
        let moved = TRANSPORT_KEYS.map(|(from, to)| Some((to.into(), fields.shift_remove(from)?)));
        transport.extend(moved.into_iter().flatten());
        // People write ports and switches without quotes.
        let scalars = transport.values_mut().flat_map(|value| match value {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(members) => members.values_mut().collect(),
            _ => Vec::new(),
        });
        scalars
            .filter(|value| value.is_number() || value.is_boolean())
            .for_each(|value| *value = value.to_string().into());
        // A pasted value often brings spaces with it.
        for key in ["kind", "command", "url"] {
            if let Some(Value::String(text)) = transport.get_mut(key) {
                *text = text.trim().to_owned();
            }
        }
        flatten_oauth(&mut fields);
        for key in ["timeoutSecs", "callbackPort"] {
            if let Some(number) = fields.get(key).and_then(whole_number) {
                fields.insert(key.into(), number.into());
            }
        }
        fields.insert("transport".into(), transport.into());
        section(fields.into(), name, warnings)
    }

    fn redirect(&self) -> Result<Option<Url>, String> {
        let by_port = self.callback_port.map(|port| format!("http://localhost:{port}/callback"));
        let Some(address) = self.redirect_uri.clone().or(by_port) else { return Ok(None) };
        let is_here = |url: &Url| {
            url.scheme() == "http" && matches!(url.host_str(), Some("localhost" | "127.0.0.1"))
        };
        let url = Url::parse(&address).ok().filter(is_here);
        url.map(Some)
            .ok_or_else(|| "its redirectUri must be like http://localhost:PORT/callback".into())
    }

    pub fn config(&self, name: &str) -> Result<ServerConfig, String> {
        reins_mcp::check_name(name)?;
        let TransportSection { kind, command, args, env, cwd, url, headers } = &self.transport;
        let oauth = match self.auth.as_deref() {
            Some("oauth" | "rolit") => true,
            None | Some("none" | "bearer") => false,
            Some(other) => {
                return Err(format!("its auth is {other:?}; use oauth, or leave it out"));
            }
        };
        let transport = match (kind.to_lowercase().replace(['-', '_'], "").as_str(), command.clone(), url.clone()) {
            ("stdio" | "", Some(command), None) if !command.is_empty() => {
                let (command, args) = program_and_args(command, args);
                Transport::Stdio { command, args, env: env.clone(), cwd: cwd.clone() }
            }
            ("http" | "streamablehttp" | "", None, Some(url)) => {
                Transport::Http(HttpConfig { url, headers: headers.clone(), oauth, client_id: self.client_id.clone(), client_secret: self.client_secret.clone(), redirect: self.redirect()?, scopes: self.scopes.clone() })
            }
            ("sse", ..) => return Err("it uses the old SSE transport, which Reins does not speak; use its http address, which often ends in /mcp".into()),
            _ => return Err("its transport needs the kind stdio and a command, or the kind http and a url".into()),
        };
        let tier = |(tool, tier): (&String, &String)| {
            let tier =
                tier.parse::<Tier>().map_err(|cause| format!("in its riskOverrides, {cause}"));
            Ok((tool.clone(), tier?))
        };
        let seconds = self.timeout_secs.map_or(DEFAULT_TIMEOUT_SECS, Into::into);
        Ok(ServerConfig {
            name: name.into(),
            transport,
            timeout: Duration::from_secs(seconds.into()),
            risk_overrides: self.risk_overrides.iter().map(tier).collect::<Result<_, String>>()?,
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Servers {
    pub mcp: Vec<Entry<ServerConfig>>,
    pub lsp: Vec<Entry<LspSection>>,
}

impl Servers {
    /// A workspace can add servers and switch the user's off, and can never take the place of one.
    pub fn add(
        &mut self,
        mcp: [&Value; 2],
        lsp: &Value,
        from_workspace: bool,
        warnings: &mut Vec<String>,
    ) {
        for (name, entry) in mcp.map(|given| named(given, warnings)).concat() {
            let enabled = is_enabled(&entry);
            let server = McpSection::read(&name, &entry, warnings).and_then(|it| it.config(&name));
            enter(&mut self.mcp, Entry { name, enabled, from_workspace, server }, warnings);
        }
        for (name, entry) in named(lsp, warnings) {
            let enabled = is_enabled(&entry);
            let server = section(entry, &name, warnings);
            enter(&mut self.lsp, Entry { name, enabled, from_workspace, server }, warnings);
        }
    }
}

fn enter<T>(entries: &mut Vec<Entry<T>>, mut entry: Entry<T>, warnings: &mut Vec<String>) {
    if entry.name.is_empty() {
        (entry.name, entry.server) =
            (format!("(entry {})", entries.len() + 1), Err("its entry has no name".into()));
    }
    match entries.iter_mut().find(|earlier| earlier.name == entry.name) {
        Some(earlier) if !entry.enabled => earlier.enabled = false,
        Some(_) => warnings.push(format!("A second server named {} was ignored.", entry.name)),
        None => entries.push(entry),
    }
}
