//! Whether a workspace's servers may start. Trust is given to a folder with one exact config, and is
//! kept outside the workspace.

use std::{
    fs,
    iter::once,
    path::{Path, PathBuf},
    sync::Mutex,
};

use reins_host::{Error, Result, bail, locked};
use reins_mcp::Transport;
use reins_protocol::{Trust, TrustView, TrustedServer};
use sha2::{Digest, Sha256};

use crate::{Config, Workplace, servers::Entry};

fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

fn digest_of(config: &Config) -> String {
    digest(config.of_workspace.as_ref().map_or("", |(_, text)| text))
}

pub struct TrustStore {
    folder: PathBuf,
    /// The workspace and digest that `--trust` named.
    for_now: Mutex<Option<(String, String)>>,
}

impl TrustStore {
    pub fn new(data: &Path) -> Self {
        Self { folder: data.join("trusted"), for_now: Mutex::default() }
    }

    /// For this process only, and for the config as it is now.
    pub fn give_for_now(&self, place: &Workplace) -> Result<()> {
        *locked(&self.for_now) = Some((place.path(), digest_of(&*place.config.current()?)));
        Ok(())
    }

    pub fn state(&self, place: &Workplace, config: &Config) -> Trust {
        let now = digest_of(config);
        match fs::read_to_string(self.record_of(place)) {
            _ if *locked(&self.for_now) == Some((place.path(), now.clone())) => Trust::Trusted,
            Ok(trusted) if trusted == now => Trust::Trusted,
            Ok(_) => Trust::Changed,
            Err(_) => Trust::Untrusted,
        }
    }

    /// `seen` is the digest of what the user was shown.
    pub fn give(&self, place: &Workplace, seen: &str) -> Result<()> {
        if digest_of(&*place.config.current()?) != seen {
            bail!("The workspace's config has just changed. Look at it again.");
        }
        let saved =
            fs::create_dir_all(&self.folder).and_then(|()| fs::write(self.record_of(place), seen));
        saved.map_err(|error| Error::new(format!("The trust could not be saved: {error}.")))
    }

    pub fn withdraw(&self, place: &Workplace) -> Result<()> {
        match fs::remove_file(self.record_of(place)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(Error::new(format!("The trust could not be withdrawn: {error}.")))
            }
            _ => Ok(()),
        }
    }

    /// Nothing is masked or shortened, since the user is judging exactly this.
    pub fn view(&self, place: &Workplace, config: &Config) -> TrustView {
        let mcp = of_workspace(&config.servers.mcp).map(|(name, server)| {
            let (first, settings, between) = match &server.transport {
                Transport::Stdio { command, args, env, .. } => {
                    (command_line(command, args), env, "=")
                }
                Transport::Http(http) => (http.url.clone(), &http.headers, ": "),
            };
            let settings = settings.iter().map(|(name, value)| format!("{name}{between}{value}"));
            let lines = once(first).chain(settings).collect();
            TrustedServer { name, kind: "MCP server".into(), lines }
        });
        let lsp = of_workspace(&config.servers.lsp).map(|(name, server)| {
            let args = server.args.as_deref().unwrap_or_default();
            let command = command_line(server.command.as_ref().unwrap_or(&name), args);
            let options = server.initialization_options.as_ref().map(ToString::to_string);
            let lines = once(command).chain(options).collect();
            TrustedServer { name, kind: "Language server".into(), lines }
        });
        let (path, text) = config.of_workspace.clone().unzip();
        TrustView {
            workspace: place.path(),
            state: self.state(place, config),
            digest: digest_of(config),
            config_path: path.map(|path| path.display().to_string()),
            config_text: text.unwrap_or_default(),
            servers: mcp.chain(lsp).collect(),
        }
    }

    fn record_of(&self, place: &Workplace) -> PathBuf {
        self.folder.join(digest(&place.path()))
    }
}

/// The servers that trust would let start.
fn of_workspace<T>(entries: &[Entry<T>]) -> impl Iterator<Item = (String, &T)> {
    let entries = entries.iter().filter(|entry| entry.from_workspace && entry.enabled);
    entries.filter_map(|entry| Some((entry.name.clone(), entry.server.as_ref().ok()?)))
}

fn command_line(command: &String, args: &[String]) -> String {
    let quoted =
        |word: &String| shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), Into::into);
    once(command).chain(args).map(quoted).collect::<Vec<_>>().join(" ")
}
