//! `${VARIABLE}` and `${keychain:ID}` in a server's settings, so that no secret need be in a file.

use std::{collections::BTreeMap, path::Path};

use reins_host::{Home, Secrets, env_var, is_secret_argument, redact};
use reins_tool::words_of;

use crate::Transport;

const SECRETS: Secrets = Secrets { scope: "mcp secret" };
const KEYCHAIN: &str = "keychain:";
const SECRET_WORDS: [&str; 10] = [
    "token",
    "key",
    "apikey",
    "secret",
    "password",
    "pass",
    "pat",
    "authorization",
    "cookie",
    "credentials",
];

fn is_secret(name: &str) -> bool {
    words_of(name).iter().any(|word| SECRET_WORDS.contains(&word.as_str()))
}

/// `${NAME:-default}`, `${env:NAME}`, `${userHome}` and `${workspaceFolder}` are how other clients
/// write it. Only a program on this machine is given a `workspace`.
pub(crate) async fn expand(text: &str, workspace: Option<&Path>) -> Result<String, String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, (name, after))) =
        rest.split_once("${").and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
        let (name, default) =
            name.split_once(":-").map_or((name, None), |(name, default)| (name, Some(default)));
        let value = match name.strip_prefix(KEYCHAIN) {
            Some(id) => SECRETS.get(id).await?,
            None => folder_named(name, workspace)
                .or_else(|| env_var(name.trim_start_matches("env:")))
                .or(default.map(Into::into))
                .ok_or_else(|| format!("the variable {name} is not set"))?,
        };
        if is_secret(name) {
            redact::remember(&value);
        }
        expanded.extend([before, &value]);
        rest = after;
    }
    Ok(expanded + rest)
}

fn folder_named(name: &str, workspace: Option<&Path>) -> Option<String> {
    let folder = match name {
        "workspaceFolder" => workspace?.to_path_buf(),
        "userHome" => Home::user_dir().ok()?,
        _ => return None,
    };
    Some(folder.to_string_lossy().into_owned())
}

/// Variables or headers. Those that are named like secrets are masked wherever they turn up.
pub(crate) async fn expand_all(
    settings: &BTreeMap<String, String>,
    workspace: Option<&Path>,
) -> Result<Vec<(String, String)>, String> {
    let mut expanded = Vec::new();
    for (name, value) in settings {
        let value = expand(value, workspace).await?;
        if is_secret(name) {
            redact::remember(value.rsplit(' ').next().unwrap_or_default());
        }
        expanded.push((name.clone(), value));
    }
    Ok(expanded)
}

/// The parts of a server's entry that may hold a secret.
pub struct Settings<'a> {
    pub named: [&'a mut BTreeMap<String, String>; 2],
    pub url: Option<&'a mut String>,
    pub args: &'a mut [String],
    pub client_secret: Option<&'a mut String>,
}

/// Moves the secrets to the keychain, and returns words for those that it could not.
pub async fn store_secrets(settings: Settings<'_>, new_id: fn() -> String) -> Vec<String> {
    // Each with what to call it, and whether the whole of it is secret.
    let mut values: Vec<(String, &mut String, bool)> = Vec::new();
    for (name, value) in settings.named.into_iter().flatten() {
        let is_whole = is_secret(name) && !value.is_empty() && !value.contains("${");
        values.push((name.clone(), value, is_whole));
    }
    values.extend(settings.url.map(|url| ("the key in its address".into(), url, false)));
    values.extend(settings.client_secret.map(|secret| {
        let is_whole = !secret.contains("${");
        ("its client secret".into(), secret, is_whole)
    }));
    let mut flag = String::new();
    for value in settings.args {
        let is_whole = is_secret_argument(&std::mem::replace(&mut flag, value.clone()), value);
        values.push(("the key among its arguments".into(), value, is_whole));
    }
    let mut left = Vec::new();
    for (name, value, is_whole) in values {
        let marked = match is_whole {
            true => SECRETS.put_away(value, new_id()).await,
            false => SECRETS.put_away_in(value, new_id).await,
        };
        match marked {
            Ok(marked) => *value = marked,
            Err(_) => left.push(name),
        }
    }
    left.dedup();
    left
}

fn values_of(transport: &Transport) -> Vec<&String> {
    match transport {
        Transport::Stdio { args, env, .. } => args.iter().chain(env.values()).collect(),
        Transport::Http(http) => {
            http.headers.values().chain([&http.url]).chain(&http.client_secret).collect()
        }
    }
}

/// But for those that `kept` still names.
pub async fn forget_secrets(transport: &Transport, kept: Option<&Transport>) {
    let kept: String = kept.into_iter().flat_map(values_of).map(String::as_str).collect();
    for value in values_of(transport) {
        SECRETS.forget_but(value, &kept).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_variable_is_filled_in_or_named() {
        assert_eq!(
            expand("a ${CARGO_PKG_NAME}/${env:CARGO_PKG_NAME} ${", None).await.unwrap(),
            "a reins-mcp/reins-mcp ${"
        );
        assert_eq!(expand("${REINS_UNSET:-b}", None).await.unwrap(), "b");
        assert_eq!(
            expand("${REINS_UNSET}", None).await.unwrap_err(),
            "the variable REINS_UNSET is not set"
        );
    }
}
