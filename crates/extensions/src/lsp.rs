//! Which language servers a workspace has: those in the config, and the known ones that are installed.

use std::sync::Arc;

use reins_config::{
    Config, Workplace,
    servers::{Entry, LspSection},
    text::EntryChange,
};
use reins_host::{Error, Result};
use reins_lsp::{
    Languages, Running, ServerConfig,
    catalog::{KNOWN, known},
};
use reins_protocol::{LspServerView, LspState, Trust};

use crate::{Extensions, mcp::sentence};

impl Extensions {
    /// Those that may be used now, or why none may.
    pub fn language_servers(&self, place: &Workplace) -> Result<Vec<ServerConfig>, String> {
        let config = place.config.current().map_err(|error| error.to_string())?;
        if self.trust.state(place, &config) != Trust::Trusted {
            return Err("A language server can run a project's build scripts, so it starts only once the user trusts this workspace, with /lsp or --trust.".into());
        }
        Ok(entries(&config)
            .iter()
            .filter(|entry| entry.enabled)
            .filter_map(|entry| self.resolve(entry, place).ok()?)
            .collect())
    }

    pub fn lsp_view(
        &self,
        place: &Workplace,
        config: &Config,
        languages: Option<&Languages>,
    ) -> Vec<LspServerView> {
        let is_trusted = self.trust.state(place, config) == Trust::Trusted;
        let view = |entry: Entry<LspSection>| {
            let resolved = self.resolve(&entry, place);
            let known = known(&entry.name);
            let section = entry.server.clone().unwrap_or_default();
            let running = languages.map_or(Running::No, |it| it.running(&entry.name));
            let (state, error) = match (&resolved, running) {
                _ if !entry.enabled => (LspState::Off, None),
                (Err(cause), _) => (LspState::Failed, Some(sentence(cause))),
                (Ok(None), _) => (LspState::NotInstalled, None),
                _ if !is_trusted => (LspState::Untrusted, None),
                (_, Running::No) => (LspState::Ready, None),
                (_, Running::Yes) => (LspState::Running, None),
                (_, Running::Failed(cause)) => (LspState::Failed, Some(cause)),
            };
            let usual = known.map(|known| known.run_as(known.program.into()));
            let found = resolved.ok().flatten().map(|server| server.program.display().to_string());
            let installer =
                known.filter(|_| section.command.is_none()).map(|it| it.installer.into());
            let extensions = section.extensions.or(usual.map(|usual| usual.extensions));
            let program = found.or(section.command).or(known.map(|known| known.program.into()));
            LspServerView {
                installer,
                extensions: extensions.unwrap_or_default(),
                program: program.unwrap_or_default(),
                name: entry.name,
                state,
                error,
                from_workspace: entry.from_workspace,
            }
        };
        entries(config).into_iter().map(view).collect()
    }

    pub fn enable_language_server(
        &self,
        place: &Workplace,
        name: &str,
        enabled: bool,
    ) -> Result<()> {
        let entry = entries(&*place.config.current()?).into_iter().find(|entry| entry.name == name);
        match entry
            .ok_or_else(|| format!("There is no language server named {name}. /lsp lists them."))?
        {
            entry if entry.enabled == enabled => Ok(()),
            entry if entry.from_workspace => Err(Error::new(format!(
                "The workspace's own config has {name}. Change it there, or stop trusting the workspace."
            ))),
            _ => place
                .config
                .edit_servers("lspServers", vec![(name.into(), EntryChange::Enable(enabled))]),
        }
    }

    /// Sessions have it from their next call on. `tell` is given a sentence that says so.
    pub fn install_language_server(
        self: &Arc<Self>,
        name: &str,
        place: Arc<Workplace>,
        tell: impl FnOnce(&str) + Send + 'static,
    ) -> Result<()> {
        let names = KNOWN.map(|known| known.name).join(", ");
        let known = known(name).ok_or_else(|| {
            format!(
                "Reins can install {names}. Add any other under tools.lspServers in the config."
            )
        })?;
        let programs = self.programs();
        let extensions = self.clone();
        self.lsp_install.start(name, |reporter| async move {
            reporter.step(format!("Installing {} with {}", known.program, known.installer));
            known.install(&programs, |line| reporter.detail(line)).await?;
            known
                .find(&programs)
                .ok_or_else(|| format!("{} was installed, but cannot be found.", known.program))?;
            extensions.enable_language_server(&place, known.name, true)?;
            let next = match extensions.language_servers(&place) {
                Ok(_) => "and this session can use it",
                Err(_) => "and will start once you trust this workspace with /trust",
            };
            tell(&format!("The {} language server is installed, {next}.", known.name));
            Ok(())
        })
    }

    /// Nothing if it is a known one that is not installed.
    fn resolve(
        &self,
        entry: &Entry<LspSection>,
        place: &Workplace,
    ) -> Result<Option<ServerConfig>, String> {
        let section = entry.server.clone()?;
        let known = known(&entry.name);
        let program = |command: &str| {
            reins_host::find_command(command, place.workspace.root())
                .ok_or_else(|| format!("the command {command} was not found"))
        };
        let base = match (&section.command, known) {
            (None, Some(known)) => known.find(&self.programs()),
            (Some(command), Some(known)) => Some(known.run_as(program(command)?)),
            (Some(command), None) if section.extensions.is_some() => Some(ServerConfig {
                name: entry.name.clone(),
                program: program(command)?,
                ..ServerConfig::default()
            }),
            _ => return Err("its entry needs a command and extensions".into()),
        };
        let bare = |ending: &String| ending.trim_start_matches(['*', '.']).to_lowercase();
        let extensions = section.extensions.map(|endings| endings.iter().map(bare).collect());
        Ok(base.map(|base| ServerConfig {
            args: section.args.unwrap_or(base.args),
            extensions: extensions.unwrap_or(base.extensions),
            language_id: section.language_id,
            initialization_options: section
                .initialization_options
                .unwrap_or(base.initialization_options),
            ..base
        }))
    }
}

/// The config's come first, so that one of them wins a file that a known one could take too.
fn entries(config: &Config) -> Vec<Entry<LspSection>> {
    let unlisted = KNOWN
        .iter()
        .filter(|known| config.servers.lsp.iter().all(|entry| entry.name != known.name));
    let unlisted = unlisted.map(|known| Entry {
        name: known.name.into(),
        enabled: true,
        from_workspace: false,
        server: Ok(LspSection::default()),
    });
    config.servers.lsp.iter().cloned().chain(unlisted).collect()
}
