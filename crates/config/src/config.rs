//! The user's config, tightened by the workspace's.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use reins_agent::Limits;
use reins_desktop::Chord;
use reins_host::{Error, Result};
use reins_model::Profile;
use reins_net::AllowedHost;
use reins_policy::{BlockList, BlockedSite, Mode};

use crate::{
    BrowserConfig, ModelChoice, SubagentConfig, agent, file::ConfigFile, servers::Servers, text,
};

const DEFAULT_SHORTCUT: &str = "Ctrl+Alt+K";

#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    pub approval_mode: Mode,
    pub model: Option<ModelChoice>,
    pub(crate) models: BTreeMap<String, Profile>,
    pub limits: Limits,
    pub stall: Option<Duration>,
    pub guard_new_sites: bool,
    pub blocked_sites: Vec<BlockedSite>,
    pub allowed_hosts: Vec<AllowedHost>,
    pub browser: BrowserConfig,
    pub computer: bool,
    pub subagents: SubagentConfig,
    pub workspace: Option<String>,
    pub servers: Servers,
    /// The workspace's own config file and its text, which trust is bound to.
    pub of_workspace: Option<(PathBuf, String)>,
    pub blocked_apps: Vec<String>,
    pub shortcut: Chord,
    pub warnings: Vec<String>,
}

pub fn default_shortcut() -> Chord {
    DEFAULT_SHORTCUT.parse().expect("it is a constant")
}

impl Config {
    pub fn blocks(&self) -> BlockList {
        BlockList { sites: self.blocked_sites.clone(), apps: self.blocked_apps.clone() }
    }

    /// The environment's, or else the file's.
    pub fn model_in_force(&self) -> Result<ModelChoice> {
        ModelChoice::from_environment()?.or(self.model.clone()).ok_or_else(|| {
            Error::new("No model is set up. Choose one in the app with /model, or set REINS_PROVIDER, REINS_MODEL and REINS_API_KEY.")
        })
    }

    /// A local model goes by its file's name too.
    pub fn stated_of(&self, model: &str) -> Profile {
        let by_file = || {
            self.models.get(
                Path::new(model).file_name()?.to_str().filter(|name| name.ends_with(".gguf"))?,
            )
        };
        self.models.get(model).or_else(by_file).cloned().unwrap_or_default()
    }

    pub(crate) fn of_user(file: ConfigFile) -> Self {
        let mut servers = Servers::default();
        let mut warnings = Vec::new();
        servers.add(file.mcp_entries(), &file.tools.lsp_servers, false, &mut warnings);
        let models = file.models.into_iter().map(|(name, facts)| (name, agent::profile(facts)));
        Self {
            servers,
            of_workspace: None,
            approval_mode: file.approval_mode.map(|mode| mode.0).unwrap_or_default(),
            model: file.model.map(|model| ModelChoice {
                headers: model.headers,
                ..model.provider.0.with(&model.id, model.base_url.as_deref())
            }),
            models: models.collect(),
            limits: agent::limits(&file.agent, agent::DEFAULT_LIMITS),
            stall: file.agent.stall_secs.map(|seconds| Duration::from_secs(seconds.get().into())),
            guard_new_sites: file.policy.guard_new_sites.unwrap_or(true),
            blocked_sites: file.policy.blocked_sites.into_iter().map(|site| site.0).collect(),
            allowed_hosts: file.network.allow_hosts.into_iter().map(|host| host.0).collect(),
            browser: BrowserConfig::of_user(file.tools.browser),
            computer: file.tools.computer.enabled.unwrap_or_default(),
            subagents: SubagentConfig::of_user(file.tools.subagents),
            workspace: file.workspace,
            blocked_apps: file.policy.blocked_apps,
            shortcut: file
                .take_back_shortcut
                .map_or_else(default_shortcut, |shortcut| shortcut.0.0),
            warnings,
        }
    }

    /// The user's own settings, without any workspace's.
    pub fn read(user_file: &Path) -> Result<Self> {
        Ok(Self::of_user(text::parse(user_file, &text::read(user_file)?)?.file))
    }

    /// A workspace may be a stranger's clone. Returns the keys that would have loosened something.
    pub(crate) fn tighten(&mut self, file: ConfigFile) -> Vec<String> {
        self.servers.add(file.mcp_entries(), &file.tools.lsp_servers, true, &mut self.warnings);
        let mode = file.approval_mode.map_or(self.approval_mode, |mode| mode.0);

        let loosening = [
            ("approvalMode", mode > self.approval_mode),
            ("model", file.model.is_some()),
            ("workspace", file.workspace.is_some()),
            ("models", !file.models.is_empty()),
            (
                "policy.guardNewSites",
                file.policy.guard_new_sites == Some(false) && self.guard_new_sites,
            ),
            ("network.allowHosts", !file.network.allow_hosts.is_empty()),
            ("tools.computer.enabled", file.tools.computer.enabled == Some(true) && !self.computer),
            ("takeBackShortcut", file.take_back_shortcut.is_some()),
        ];
        self.approval_mode = self.approval_mode.min(mode);

        self.computer &= file.tools.computer.enabled != Some(false);
        self.blocked_apps.extend(file.policy.blocked_apps);
        self.guard_new_sites |= file.policy.guard_new_sites == Some(true);
        self.blocked_sites.extend(file.policy.blocked_sites.into_iter().map(|site| site.0));
        let sections = [
            ("", loosening.into()),
            ("agent.", agent::tighten(&mut self.limits, &file.agent).into()),
            ("tools.browser.", self.browser.tighten(file.tools.browser)),
            ("tools.subagents.", self.subagents.tighten(file.tools.subagents)),
        ];
        let keys =
            sections.iter().flat_map(|(section, keys)| keys.iter().map(move |key| (section, key)));
        keys.filter(|(_, (_, loosens))| *loosens)
            .map(|(section, (key, _))| format!("{section}{key}"))
            .collect()
    }
}
