//! What one session may do. The config is read afresh each time, so lowering it applies at once.

use std::{
    sync::{Arc, Mutex},
    time::SystemTime,
};

use reins_config::{SubagentConfig, Workplace};
use reins_gate::Authoriser;
use reins_host::{Error, Result, locked};
use reins_journal::Digest;
use reins_policy::{Authority, Level, Mode, NewSiteGuard};
use tokio_util::sync::CancellationToken;

use crate::{Launch, Services};

/// What must be on for a family's tools to run.
#[derive(Clone, Copy)]
pub enum Switch {
    Browser,
    Desktop,
    DuckDb,
}

pub struct Permissions {
    pub services: Arc<Services>,
    pub launch: Launch,
    pub workplace: Arc<Workplace>,
    /// By the family's name.
    pub(crate) switches: Vec<(&'static str, Switch)>,
    /// A subagent follows its parent's permissions, up to the level that it was given.
    pub(crate) parent: Option<(Arc<Permissions>, Level)>,
    pub(crate) choices: Mutex<Choices>,
}

#[derive(Default)]
pub(crate) struct Choices {
    /// Absent while the session follows the config.
    pub mode: Option<Mode>,
    pub session_auto: bool,
    pub session_auto_confirmed: bool,
    /// A take-back stopped the run. No call runs until the user resumes.
    pub taken_back: bool,
    /// When the user last took a tab back.
    tab_taken_back_at: Option<SystemTime>,
    /// What a take-back cancels.
    stops: Vec<CancellationToken>,
    /// Turning the browser or the desktop on applies only to sessions that have not yet run.
    browser_at_first_run: Option<bool>,
    desktop_at_first_run: Option<bool>,
    subagents_at_first_run: Option<SubagentConfig>,
}

impl Permissions {
    pub fn new(services: &Arc<Services>, launch: Launch, workplace: Arc<Workplace>) -> Self {
        let choices = Mutex::new(Choices { mode: launch.mode, ..Choices::default() });
        let services = services.clone();
        Self { services, launch, workplace, switches: Vec::new(), parent: None, choices }
    }

    /// Takes up a stored session's mode and workspace. A script gets only what its flags say.
    pub(crate) fn restored(mut self, digest: &Digest) -> Self {
        if self.launch.attendance.can_answer() {
            let mode = digest.mode.as_ref().map(|mode| mode.parse().unwrap_or(Mode::PlanOnly));
            locked(&self.choices).mode = self.launch.mode.or(mode);
            let open = |folder: &String| Workplace::open(&self.services.home, folder.as_ref()).ok();
            self.workplace = digest.workspace.as_ref().and_then(open).unwrap_or(self.workplace);
        }
        self
    }

    pub fn mode(&self) -> Mode {
        if let Some((parent, _)) = &self.parent {
            return parent.mode();
        }
        let configured = || Some(self.workplace.config.current().ok()?.approval_mode);
        self.capped(locked(&self.choices).mode.or_else(configured).unwrap_or(Mode::PlanOnly))
    }

    fn capped(&self, mode: Mode) -> Mode {
        self.launch.schedule.as_ref().map_or(mode, |schedule| mode.min(schedule.highest_mode))
    }

    /// A level that cannot be read allows the least.
    pub fn level(&self) -> Option<Level> {
        let (_, given) = self.parent.as_ref()?;
        let config = self.workplace.config.current();
        Some(config.map_or(Level::C0, |config| config.subagents.level.min(*given)))
    }

    pub fn has_desktop(&self) -> bool {
        locked(&self.choices).desktop_at_first_run != Some(false)
            && self.services.allows_desktop(self.workplace.config.current().ok().as_deref())
    }

    pub fn has_browser(&self) -> bool {
        self.launch.browser
            || locked(&self.choices).browser_at_first_run != Some(false)
                && self.workplace.config.current().is_ok_and(|config| config.browser.enabled)
    }

    /// As it was when the session first ran.
    pub(crate) fn subagent_config(&self) -> Result<SubagentConfig> {
        let now = self.workplace.config.current()?.subagents.clone();
        Ok(locked(&self.choices).subagents_at_first_run.get_or_insert(now).clone())
    }

    pub(crate) fn set_session_auto(&self, on: bool, confirmed: bool) -> Result<()> {
        let mut choices = locked(&self.choices);
        choices.session_auto_confirmed |= on && confirmed;
        choices.session_auto = on && choices.session_auto_confirmed;
        match choices.session_auto == on {
            true => Ok(()),
            false => Err(Error::new("Confirm session Auto before turning it on.")),
        }
    }

    pub(crate) fn begin_run(&self) {
        let mut choices = locked(&self.choices);
        if let Ok(config) = self.workplace.config.current() {
            choices.browser_at_first_run.get_or_insert(config.browser.enabled);
            choices.desktop_at_first_run.get_or_insert(config.computer);
            choices.subagents_at_first_run.get_or_insert_with(|| config.subagents.clone());
        }
        choices.taken_back = false;
        choices.stops.clear();
    }

    pub fn stop_on_take_back(&self, stop: &CancellationToken) {
        let stops = &mut locked(&self.choices).stops;
        stops.retain(|stop| !stop.is_cancelled());
        stops.push(stop.clone());
    }

    pub fn is_taken_back(&self) -> bool {
        locked(&self.choices).taken_back
    }

    /// With `pauses`, nothing runs until the user resumes this very session.
    pub(crate) fn take_back(&self, pauses: bool) {
        let mut choices = locked(&self.choices);
        choices.session_auto = false;
        choices.taken_back |= pauses;
        choices.stops.drain(..).for_each(|stop| stop.cancel());
    }

    pub(crate) fn take_tab_back(&self) {
        locked(&self.choices).tab_taken_back_at = Some(SystemTime::now());
        self.take_back(true);
    }

    /// Returns true, once, if the user has lifted the hold since they took a tab back.
    pub fn follow_resume(&self) -> bool {
        let mut choices = locked(&self.choices);
        let was_lifted = |at: &mut SystemTime| self.services.hold.was_lifted_since(*at);
        let is_resumed = choices.tab_taken_back_at.take_if(was_lifted).is_some();
        choices.taken_back &= !is_resumed;
        is_resumed
    }

    fn why_off(&self, switch: Switch) -> Option<String> {
        let in_app = self.launch.attendance.can_answer();
        match switch {
            Switch::Desktop if !self.has_desktop() => {
                let how = "The user can turn it on with /computer on, for the next session.";
                let obstacle = locked(&self.services.desktop_obstacle);
                Some(format!("Desktop control is off. {}", obstacle.as_deref().unwrap_or(how)))
            }
            Switch::DuckDb if !in_app => {
                Some("The DuckDB tools are off. They work only in the app.".into())
            }
            Switch::DuckDb if !self.services.extensions.has_duckdb() => Some(
                "The DuckDB tools are off. The user can install them with /setup duckdb.".into(),
            ),
            Switch::Browser if !self.has_browser() => {
                let how = if in_app { "/browser on, for the next session" } else { "--browser" };
                Some(format!("The browser is off. The user can turn it on with {how}."))
            }
            _ => None,
        }
    }
}

impl Authoriser for Permissions {
    fn authority(&self) -> Result<Authority, String> {
        if let Some((parent, _)) = &self.parent {
            return Ok(Authority { ceiling: self.level(), ..parent.authority()? });
        }
        let config = self.workplace.config.current().map_err(|error| error.to_string())?;
        let choices = locked(&self.choices);
        Ok(Authority {
            mode: self.capped(choices.mode.unwrap_or(config.approval_mode)),
            attendance: self.launch.attendance,
            session_auto: choices.session_auto,
            allowances: self.launch.allowances.clone(),
            blocks: config.blocks(),
            new_site_guard: config.guard_new_sites.then(NewSiteGuard::default),
            ..Authority::default()
        })
    }

    fn switched_off(&self, family: &str) -> Option<String> {
        if self.services.hold.is_on() {
            return Some("The user has taken control back, so nothing runs until they resume, in the app or with `reins resume`.".into());
        }
        let switch = self.switches.iter().find(|(name, _)| *name == family);
        switch.and_then(|(_, switch)| self.why_off(*switch)).or_else(|| {
            let in_app = self.launch.attendance.can_answer();
            let how = if in_app { "" } else { " in the tab, or run `reins resume`" };
            self.is_taken_back().then(|| format!("The user has taken the browser back. Nothing runs until they press Resume{how}."))
        })
    }
}
