//! Adding MCP servers to the user's config, and changing them there.

use std::{collections::BTreeMap, path::Path};

use reins_config::{
    Config, Workplace,
    servers::{Entry, McpSection, line_of_words, named},
    text::{self, EntryChange},
};
use reins_host::{Error, Result, bail, typed_path};
use reins_mcp::{ServerConfig, Transport};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Extensions;

const KEY: &str = "mcpServers";

#[derive(Debug, Default, Serialize)]
pub struct Added {
    pub names: Vec<String>,
    pub notes: Vec<String>,
}

fn entry_of(place: &Workplace, target: &[String], settings: &[String]) -> Result<Value> {
    let pair = |line: &String| {
        let (name, value) =
            line.split_once([':', '=']).filter(|(name, _)| !name.trim().is_empty())?;
        Some((name.trim().to_owned(), Value::from(value.trim())))
    };
    let settings: Option<serde_json::Map<_, _>> =
        settings.iter().filter(|line| !line.trim().is_empty()).map(pair).collect();
    let settings =
        settings.ok_or("Write each header as Name: value, and each variable as NAME=value.")?;
    Ok(match target {
        [url] if url.starts_with("http://") || url.starts_with("https://") => {
            json!({ "url": url, "headers": settings })
        }
        [command, args @ ..] => {
            // `node server.js` must still find its file when Reins is used in another folder.
            let is_here = |word: &String| {
                !word.is_empty()
                    && Path::new(word).is_relative()
                    && place.workspace.root().join(word).exists()
            };
            let cwd = target.iter().any(is_here).then(|| place.path());
            json!({ "command": command, "args": args, "env": settings, "cwd": cwd })
        }
        [] => {
            bail!("Give the server's address, or the command that starts it.");
        }
    })
}

/// Moves its secrets to the keychain.
async fn put_secrets_away(section: &mut McpSection) -> Result<(), String> {
    let transport = &mut section.transport;
    transport.kind = if transport.url.is_some() { "http" } else { "stdio" }.into();
    let settings = reins_mcp::Settings {
        named: [&mut transport.env, &mut transport.headers],
        url: transport.url.as_mut(),
        args: &mut transport.args,
        client_secret: section.client_secret.as_mut(),
    };
    match reins_mcp::store_secrets(settings, reins_host::new_id).await.join(" and ") {
        left if left.is_empty() => Ok(()),
        left => Err(format!(
            "there is no keychain to keep {left} in. Write ${{VARIABLE}} there, and set that variable before Reins starts."
        )),
    }
}

impl Extensions {
    /// `target` is one http address, or a command and its arguments. `settings` are headers or
    /// variables, as `Name: value` or `NAME=value`.
    pub async fn add_mcp_server(
        &self,
        place: &Workplace,
        name: &str,
        target: &[String],
        settings: &[String],
        oauth: bool,
    ) -> Result<Added> {
        let mut entry = entry_of(place, target, settings)?;
        entry["auth"] = json!((oauth && entry["url"].is_string()).then_some("oauth"));
        self.add_entries(place, vec![(name.trim().into(), entry)], Vec::new()).await
    }

    /// Its target as one line, and its settings.
    pub fn read_mcp_server(&self, place: &Workplace, name: &str) -> Result<(String, Vec<String>)> {
        let lines = |settings: BTreeMap<String, String>, mark: &str| {
            settings.iter().map(|(name, value)| format!("{name}{mark}{value}")).collect()
        };
        Ok(match self.users_entry(place, name)?.server.map(|server| server.transport) {
            Ok(Transport::Http(http)) => (line_of_words(&[http.url]), lines(http.headers, ": ")),
            Ok(Transport::Stdio { command, args, env, .. }) => {
                (line_of_words(&[vec![command], args].concat()), lines(env, "="))
            }
            Err(_) => {
                bail!("Its entry cannot be read. Mend it in the config, under Settings, Advanced.")
            }
        })
    }

    /// Secrets that it no longer names go, and so does its sign-in if the address has changed.
    pub async fn edit_mcp_server(
        &self,
        place: &Workplace,
        name: &str,
        target: &[String],
        settings: &[String],
    ) -> Result<()> {
        let before = self.users_entry(place, name)?.server.ok().map(|server| server.transport);
        let mut entry = entry_of(place, target, settings)?;
        match &before {
            // An address may begin with a variable.
            Some(Transport::Http(http))
                if target == [http.url.clone()] && entry["url"].is_null() =>
            {
                entry = json!({ "url": http.url, "headers": entry["env"] });
            }
            Some(Transport::Stdio { command, args, cwd, .. })
                if entry["command"].is_string()
                    && (cwd.is_some() || target.split_first() == Some((command, args))) =>
            {
                entry["cwd"] = json!(cwd)
            }
            _ => {}
        }
        let unusable = |cause: String| Error::new(crate::mcp::sentence(&cause));
        let mut section = McpSection::read(name, &entry, &mut Vec::new()).map_err(unusable)?;
        section.config(name).map_err(unusable)?;
        put_secrets_away(&mut section)
            .await
            .map_err(|cause| format!("It was not changed: {cause}"))?;
        let change = EntryChange::Transport(json!(section.transport));
        place.config.edit_servers(KEY, vec![(name.into(), change)])?;
        let now = self.users_entry(place, name)?.server.ok().map(|server| server.transport);
        if let Some(before) = before {
            self.forget(&before, now.as_ref()).await;
        }
        Ok(())
    }

    async fn forget(&self, old: &Transport, kept: Option<&Transport>) {
        if let Transport::Http(http) = old
            && !matches!(kept, Some(Transport::Http(now)) if now.url == http.url)
        {
            let _ = reins_mcp::sign_out(http, &self.data).await;
        }
        reins_mcp::forget_secrets(old, kept).await;
    }

    /// The `mcpServers` map of another client, as text or as the path of its file.
    pub async fn import_mcp_servers(&self, place: &Workplace, given: &str) -> Result<Added> {
        let given = given.trim().trim_start_matches('\u{feff}');
        let text = match given {
            _ if given.contains('{') => given.to_owned(),
            _ if typed_path(given)?.is_file() => text::read(&typed_path(given)?)?,
            _ => bail!("That is neither JSON nor the path of a file."),
        };
        // People copy it out of a README, or take the key and its value out of a larger file.
        let lines = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
        let text = lines.collect::<Vec<_>>().join("\n");
        let text = if text.trim_start().starts_with('"') { format!("{{{text}}}") } else { text };
        let whole = text::parse_value(&text)?;
        let places = [
            &whole[KEY],
            &whole["servers"],
            &whole["mcp"]["servers"],
            &whole["tools"][KEY],
            &whole,
        ];
        let mut notes = Vec::new();
        let entries =
            named(places.into_iter().find(|place| !place.is_null()).unwrap_or(&whole), &mut notes);
        let legal = |name: &str| {
            let name = name.trim().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
            name.trim_matches('-').chars().take(40).collect()
        };
        let entries = entries.into_iter().filter(|(_, entry)| entry.is_object());
        let entries = entries.map(|(name, entry)| (legal(&name), entry)).collect();
        self.add_entries(place, entries, notes).await
    }

    /// Its secrets and tokens go too.
    pub async fn remove_mcp_server(&self, place: &Workplace, name: &str) -> Result<()> {
        let entry = self.users_entry(place, name)?;
        place.config.edit_servers(KEY, vec![(name.into(), EntryChange::Remove)])?;
        if let Ok(ServerConfig { transport, .. }) = entry.server {
            self.forget(&transport, None).await;
        }
        Ok(())
    }

    pub fn enable_mcp_server(&self, place: &Workplace, name: &str, enabled: bool) -> Result<()> {
        self.users_entry(place, name)?;
        place.config.edit_servers(KEY, vec![(name.into(), EntryChange::Enable(enabled))])
    }

    fn users_entries(&self, place: &Workplace) -> Result<Vec<Entry<ServerConfig>>> {
        Ok(Config::read(place.config.user_file())?.servers.mcp)
    }

    fn users_entry(&self, place: &Workplace, name: &str) -> Result<Entry<ServerConfig>> {
        let found = self.users_entries(place)?.into_iter().find(|entry| entry.name == name);
        found.ok_or_else(|| Error::new(format!("Your config has no MCP server named {name}. One of a workspace is changed in that workspace's config.")))
    }

    /// One that cannot be added is noted, and it is an error only if none can.
    async fn add_entries(
        &self,
        place: &Workplace,
        entries: Vec<(String, Value)>,
        notes: Vec<String>,
    ) -> Result<Added> {
        let existing = self.users_entries(place)?;
        let mut added = Added { names: Vec::new(), notes };
        let mut changes = Vec::new();
        for (name, entry) in entries {
            let checked = McpSection::read(&name, &entry, &mut added.notes)
                .and_then(|section| section.config(&name).map(|_| section));
            let mut section = match checked {
                _ if added.names.contains(&name)
                    || existing.iter().any(|other| other.name == name) =>
                {
                    added.notes.push(format!("There is already a server named {name}."));
                    continue;
                }
                Err(cause) => {
                    added
                        .notes
                        .push(format!("{name} was not added. {}", crate::mcp::sentence(&cause)));
                    continue;
                }
                Ok(section) => section,
            };
            if let Err(cause) = put_secrets_away(&mut section).await {
                added.notes.push(format!("{name} was not added: {cause}"));
                continue;
            }
            changes.push((name.clone(), EntryChange::Add(json!(section))));
            added.names.push(name);
        }
        if changes.is_empty() {
            return Err(Error::new(if added.notes.is_empty() {
                "It holds no MCP servers.".into()
            } else {
                added.notes.join(" ")
            }));
        }
        place.config.edit_servers(KEY, changes)?;
        Ok(added)
    }
}
