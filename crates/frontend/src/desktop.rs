//! The desktop's settings: what the system allows, the switch, and the take-back key.

use std::sync::Arc;

use reins_config::default_shortcut;
use reins_desktop::{
    Chord, Desktop,
    readiness::{self, Finding, Permission, Readiness},
};
use reins_host::{Error, Result, bail, locked, off_thread};
use reins_protocol::{Ability, Check, DesktopView, Reply};

use crate::{App, ShortcutKeeper};

impl App {
    /// Desktop control stays off until this is called and the key works.
    pub fn keep_shortcut_with(&self, keeper: Arc<dyn ShortcutKeeper>) {
        self.desk.keeper.get_or_init(|| keeper);
        self.services.changed.notify_one();
    }

    pub(crate) async fn follow_desktop_settings(&self) {
        // Only there does a permission change while Reins runs, and elsewhere finding out costs more.
        if cfg!(target_os = "macos") || locked(&self.desk.readiness).is_none() {
            let found = off_thread(readiness::check).await.ok();
            *locked(&self.desk.readiness) = found;
        }
        let tried = locked(&self.desk.shortcut).clone().map(|(chord, _)| chord);
        // A broken config must not take the key away.
        let configured = self.workplace().config.current().map(|config| config.shortcut.clone());
        let wanted = configured.ok().or(tried.clone());
        let wanted = wanted.unwrap_or_else(default_shortcut);
        if tried.as_ref() != Some(&wanted) && self.desk.keeper.get().is_some() {
            let problem = self.listen_for(&wanted).await.err().map(|error| error.to_string());
            *locked(&self.desk.shortcut) = Some((wanted, problem));
        }
        let obstacle = locked(&self.desk.readiness).as_ref().and_then(Readiness::obstacle);
        let without_key = match locked(&self.desk.shortcut).clone() {
            Some((_, problem)) => {
                problem.map(|it| format!("It needs a take-back key that works. {it}"))
            }
            None => Some("Reins is still starting.".into()),
        };
        *locked(&self.services.desktop_obstacle) = obstacle.or(without_key);
    }

    async fn listen_for(&self, chord: &Chord) -> Result<()> {
        if let Some(cause) =
            locked(&self.desk.readiness).as_ref().and_then(|readiness| readiness.no_shortcut)
        {
            return Err(Error::new(cause));
        }
        if chord.is_every_apps() {
            bail!("{chord} cannot be used: other apps need it. Choose another key.");
        }
        let keeper =
            self.desk.keeper.get().cloned().ok_or(Error::new("Reins is still starting."))?;
        let wanted = chord.clone();
        off_thread(move || keeper.listen_for(&wanted)).await?.map_err(|cause| {
            Error::new(format!("{chord} cannot be used: {cause}. Choose another key."))
        })
    }

    pub(crate) async fn set_shortcut(&self, text: &str) -> Result<()> {
        let chord = Chord::shortcut(text)
            .map_err(|cause| format!("That cannot be the take-back key: {cause}."))?;
        let _no_refresh = self.sent.lock().await;
        self.listen_for(&chord).await?;
        // If saving fails, the next refresh goes back to the config's key.
        *locked(&self.desk.shortcut) = Some((chord.clone(), None));
        self.workplace().config.edit(|_| vec![("takeBackShortcut", chord.to_string().into())])
    }

    pub(crate) async fn set_computer(&self, enabled: bool) -> Result<()> {
        if !enabled {
            self.desktop.halt();
        } else if let Some(obstacle) = locked(&self.services.desktop_obstacle).clone() {
            bail!("Desktop control stays off. {obstacle}");
        }
        self.workplace().config.edit(|_| vec![("tools.computer.enabled", enabled.into())])?;
        match enabled && !self.workplace().config.current()?.computer {
            true => Err(Error::new("This workspace's own config keeps desktop control off.")),
            false => Ok(()),
        }
    }

    pub(crate) fn computer_is_on(&self) -> bool {
        self.services.allows_desktop(self.workplace().config.current().ok().as_deref())
    }

    pub(crate) async fn test_desktop(&self, ability: Ability) -> Result<Reply> {
        let result = match ability {
            Ability::Screen => {
                let (result, image) = self.on_desktop(Desktop::test_screen).await?;
                *locked(&self.desk.test_picture) = Some(image.png);
                result
            }
            Ability::Input => self.on_desktop(Desktop::test_input).await?,
            Ability::Inspect => self.on_desktop(Desktop::test_inspect).await?,
        };
        Ok(Reply::DesktopTested { result })
    }

    pub(crate) async fn list_apps(&self) -> Result<Reply> {
        Ok(Reply::Apps { apps: self.on_desktop(Desktop::open_apps).await?.into_iter().collect() })
    }

    async fn on_desktop<T: Send + 'static>(
        &self,
        work: fn(&Desktop) -> reins_desktop::Result<T>,
    ) -> Result<T> {
        let desktop = self.desktop.clone();
        Ok(off_thread(move || work(&desktop)).await??)
    }

    pub(crate) async fn request_permission(&self, ability: Ability) -> Result<()> {
        let permission =
            if ability == Ability::Screen { Permission::Screen } else { Permission::Accessibility };
        off_thread(move || readiness::request(permission)).await?.map_err(Error::new)
    }

    pub(crate) fn desktop_view(&self) -> DesktopView {
        let readiness = locked(&self.desk.readiness).clone();
        let shortcut = locked(&self.desk.shortcut).clone();
        let (chord, shortcut_problem) = shortcut.unwrap_or((default_shortcut(), None));
        let problem = locked(&self.services.desktop_obstacle).clone();
        DesktopView {
            enabled: self.computer_is_on(),
            system: readiness.as_ref().map_or("No display", |readiness| readiness.system).into(),
            checks: readiness.map_or_else(Vec::new, checks),
            problem,
            shortcut: chord.to_string(),
            shortcut_problem,
        }
    }
}

fn checks(Readiness { screen, input, inspect, .. }: Readiness) -> Vec<Check> {
    let check = |ability, Finding { name, state, detail }| Check {
        ability,
        name: name.into(),
        state,
        detail,
    };
    vec![
        check(Ability::Screen, screen),
        check(Ability::Input, input),
        check(Ability::Inspect, inspect),
    ]
}
