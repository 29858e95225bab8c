//! What the settings show, and the commands that change them.

use reins_config::{ConfigStore, ConfigValue, ModelChoice, SubagentConfig, preferences};
use reins_gate::HeldGrant;
use reins_host::{Error, Result, bail, locked};
use reins_net::AllowedHost;
use reins_policy::{BlockedSite, GrantScope, Tier};
use reins_protocol::{GrantView, ModelView, SettingsView, SubagentSetting, SubagentSettings};

use crate::{
    App,
    model::{offered_keys, shown_provider},
};

impl App {
    pub(crate) async fn settings_view(&self) -> SettingsView {
        let loaded = self.workplace().config.current();
        let config = loaded.as_deref().ok();
        let browser = config.map(|config| config.browser.clone()).unwrap_or_default();
        let from_environment = ModelChoice::from_environment();
        let model = config
            .and_then(|config| config.model_in_force().ok())
            .or(from_environment.clone().ok().flatten());
        let warnings = config.iter().flat_map(|config| config.warnings.clone());
        SettingsView {
            model: model.map(|choice| ModelView {
                provider: shown_provider(choice.provider),
                model: choice.model,
                base_url: choice.base_url,
                headers: choice.headers.iter().map(|(key, it)| format!("{key}: {it}\n")).collect(),
                from_environment: matches!(from_environment, Ok(Some(_))),
            }),
            offered_keys: offered_keys(),
            local: self.services.local_models.view(self.local_model_in_use().as_deref()),
            browser: self.browser_view(&browser),
            desktop: self.desktop_view(),
            blocked_apps: config.map(|config| names(&config.blocked_apps)).unwrap_or_default(),
            grants: self.grants().await,
            blocked_sites: config.map(|config| names(&config.blocked_sites)).unwrap_or_default(),
            site_spellings: config
                .iter()
                .flat_map(|config| &config.blocked_sites)
                .filter_map(|site| Some((site.to_string(), site.in_own_script()?)))
                .collect(),
            allowed_hosts: config.map(|config| names(&config.allowed_hosts)).unwrap_or_default(),
            subagents: subagent_settings(
                config.map(|config| config.subagents.clone()).unwrap_or_default(),
            ),
            preferences: config.map(preferences).unwrap_or_default(),
            workspace: self.supervisor.workplace().path(),
            config_path: self.workplace().config.user_file().display().to_string(),
            warnings: warnings
                .chain(locked(&self.workspace_warning).clone())
                .chain(from_environment.err().map(|error| error.to_string()))
                .collect(),
            config_error: loaded.as_ref().err().map(ToString::to_string),
        }
    }

    pub(crate) async fn revoke_grant(&self, id: &str) -> Result<()> {
        for session in self.shown.session().into_iter().chain(self.supervisor.sessions()) {
            let rights = &session.toolbox.rights;
            let is_it = |held: &&HeldGrant| shown_grant(held, session.id()).id == id;
            if let Some(held) = rights.grants().await?.iter().find(is_it) {
                return Ok(rights.revoke(held).await?);
            }
        }
        Ok(())
    }

    /// Those of the open session, and of any other that is at work and so could use them now.
    async fn grants(&self) -> Vec<GrantView> {
        let shown = self.shown.session();
        let shown_id = shown.as_ref().map_or("", |session| session.id());
        let own = match &shown {
            Some(session) => session.toolbox.rights.grants().await,
            None => HeldGrant::stored(&self.services.journal).await,
        };
        let own = own
            .inspect_err(|error| tracing::warn!(%error, "the grants could not be listed"))
            .unwrap_or_default();
        let mut listed: Vec<_> = own.iter().map(|held| shown_grant(held, shown_id)).collect();
        for other in self.supervisor.sessions() {
            if other.id() == shown_id || !other.is_busy() {
                continue;
            }
            let held = other.toolbox.rights.grants().await.unwrap_or_default();
            listed.extend(held.iter().filter(|held| !held.always).map(|held| GrantView {
                other_session: Some(other.feed.view().title),
                ..shown_grant(held, other.id())
            }));
        }
        listed
    }
}

pub(crate) fn set_blocked(config: &ConfigStore, site: &str, blocked: bool) -> Result<()> {
    let site: BlockedSite = site.parse()?;
    config.edit(|config| {
        vec![("policy.blockedSites", with_member(config.blocked_sites, &site, blocked))]
    })?;
    if !blocked && config.current()?.blocked_sites.contains(&site) {
        bail!("This workspace's own config blocks {site}. Remove it there.");
    }
    Ok(())
}

pub(crate) fn set_app_blocked(config: &ConfigStore, app: &str, blocked: bool) -> Result<()> {
    const MAX_NAME_CHARS: usize = 200;
    let app = app.trim().to_owned();
    if !(1..=MAX_NAME_CHARS).contains(&app.chars().count()) {
        bail!("Give the app's name, as a card shows it.");
    }
    config.edit(|config| {
        vec![("policy.blockedApps", with_member(config.blocked_apps, &app, blocked))]
    })?;
    if !blocked && config.current()?.blocked_apps.contains(&app) {
        bail!("This workspace's own config blocks {app}. Remove it there.");
    }
    Ok(())
}

pub(crate) fn set_allowed(config: &ConfigStore, host: &str, allowed: bool) -> Result<()> {
    let host: AllowedHost = host.parse()?;
    config.edit(|config| {
        vec![("network.allowHosts", with_member(config.allowed_hosts, &host, allowed))]
    })
}

fn subagent_settings(config: SubagentConfig) -> SubagentSettings {
    SubagentSettings {
        model: config.model,
        level: config.level,
        per_pane: config.per_pane,
        per_process: config.per_process,
        timeout_secs: config.timeout_secs.min(config.max_timeout_secs),
        max_timeout_secs: config.max_timeout_secs,
    }
}

pub(crate) fn set_subagent_setting(config: &ConfigStore, setting: SubagentSetting) -> Result<()> {
    const MOST_AT_ONCE: u32 = 100;
    let number = |value: u32, most: u32| match (1..=most).contains(&value) {
        true => Ok(ConfigValue::from(value)),
        false => Err(Error::new(format!("Give a number from 1 to {most}."))),
    };
    let change = match setting {
        SubagentSetting::Model(model) => {
            let model =
                model.map(|model| model.trim().to_owned()).filter(|model| !model.is_empty());
            ("tools.subagents.defaultModel", model.map_or(ConfigValue::Null, Into::into))
        }
        SubagentSetting::Level(level) => ("tools.subagents.capabilityLevel", level.name().into()),
        SubagentSetting::Pane(count) => {
            ("tools.subagents.maxConcurrentPerPane", number(count, MOST_AT_ONCE)?)
        }
        SubagentSetting::Process(count) => {
            ("tools.subagents.maxConcurrentPerProcess", number(count, MOST_AT_ONCE)?)
        }
        SubagentSetting::Timeout(seconds) => (
            "tools.subagents.defaultTimeoutSecs",
            number(seconds, config.current()?.subagents.max_timeout_secs)?,
        ),
    };
    config.edit(|_| vec![change])
}

fn shown_grant(HeldGrant { grant, always }: &HeldGrant, session_id: &str) -> GrantView {
    let allows = match grant.scope {
        GrantScope::Scripts => "Running scripts".into(),
        GrantScope::Tier(Tier::Control) => "Opening, reading and acting on pages".into(),
        GrantScope::Tier(Tier::Desktop)
            if grant.place.to_string() == reins_desktop::WHOLE_SCREEN =>
        {
            "Screenshots and the list of windows".into()
        }
        GrantScope::Tier(Tier::Desktop) => "Reading, clicking and typing".into(),
        GrantScope::Tier(Tier::Read) => "Reading its windows".into(),
        GrantScope::Tier(Tier::Navigation) => "Opening and reading pages".into(),
        GrantScope::Tier(tier) => tier.doing()[..1].to_uppercase() + &tier.doing()[1..],
    };
    GrantView {
        id: format!("{} {} {allows}", if *always { "always" } else { session_id }, grant.place),
        place: grant.place.to_string(),
        allows,
        always: *always,
        other_session: None,
    }
}

/// Without repeats, since the user's list and the workspace's may overlap.
fn names<T: ToString>(items: &[T]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.iter().map(ToString::to_string).filter(|name| seen.insert(name.clone())).collect()
}

fn with_member<T: Clone + PartialEq + ToString>(
    mut list: Vec<T>,
    item: &T,
    member: bool,
) -> ConfigValue {
    list.retain(|other| other != item);
    list.extend(member.then(|| item.clone()));
    names(&list).into()
}
