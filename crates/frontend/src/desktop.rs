//! The desktop's settings: what the system allows, the switch, and the take-back key.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use reins_config::default_shortcut;
use reins_desktop::{
    Access, Chord, Desktop,
    readiness::{self, Finding, KeySource, Permission, Readiness},
};
use reins_host::{Error, Result, bail, locked, off_thread};
use reins_protocol::{Ability, Check, DesktopView, Reply};

use crate::{App, ShortcutKeeper};

/// Each desktop has bindings of its own.
fn proof_of(chord: &Chord) -> String {
    format!("{chord} in {}", reins_host::env_var("XDG_CURRENT_DESKTOP").unwrap_or_default())
}

impl App {
    /// Desktop control stays off until this is called and the key works.
    pub fn keep_shortcut_with(&self, keeper: Arc<dyn ShortcutKeeper>) {
        self.desk.keeper.get_or_init(|| keeper);
        self.services.changed.notify_one();
    }

    pub(crate) async fn follow_desktop_settings(&self) {
        self.check_readiness().await;
        if self.readiness().is_none() {
            *locked(&self.services.desktop_obstacle) =
                Some("Reins is waiting for the desktop's services to answer.".into());
            return;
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
        self.restore_access();
        let obstacle = self.readiness().as_ref().and_then(Readiness::obstacle);
        let without_key = match locked(&self.desk.shortcut).clone() {
            Some((_, problem)) => {
                problem.map(|it| format!("It needs a take-back key that works. {it}"))
            }
            None => Some("Reins is still starting.".into()),
        };
        *locked(&self.services.desktop_obstacle) = obstacle.or(without_key);
    }

    /// Just after login the desktop's services can be slow to start, so the window does not wait long.
    async fn check_readiness(&self) {
        const PATIENCE: Duration = Duration::from_secs(1);
        // Only on macOS does a permission change while Reins runs, and elsewhere finding out costs more.
        if self.desk.is_asked.swap(true, Ordering::SeqCst) && !cfg!(target_os = "macos") {
            return;
        }
        let (known, changed) = (self.desk.readiness.clone(), self.services.changed.clone());
        let checking = tokio::task::spawn_blocking(move || {
            let found = readiness::check();
            if locked(&known).replace(found).is_none() {
                changed.notify_one();
            }
        });
        let _ = tokio::time::timeout(PATIENCE, checking).await;
    }

    fn readiness(&self) -> Option<Readiness> {
        let found = locked(&self.desk.readiness).clone()?;
        let is_given = cfg!(target_os = "linux") && self.desktop.access() == Access::Given;
        Some(if is_given { found.with_access() } else { found })
    }

    fn key_source(&self) -> KeySource {
        locked(&self.desk.readiness).as_ref().map_or(KeySource::Reins, |readiness| readiness.key)
    }

    /// Only for a user who has desktop control on, since the desktop shows that it is being shared.
    fn restore_access(&self) {
        let is_wanted = self.workplace().config.current().is_ok_and(|config| config.computer);
        if is_wanted && self.desktop.access() == Access::Remembered {
            let desktop = self.desktop.clone();
            tokio::task::spawn_blocking(move || desktop.request_access());
        }
    }

    /// It holds the key that was last seen to work.
    fn proof_file(&self) -> PathBuf {
        self.services.home.data_dir().join("take-back-key")
    }

    /// A take-back from another process is the key's, and one from the window or the tray is not.
    pub(crate) async fn prove_shortcut(&self) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(30);
        self.services.hold.check()?;
        let chord = self.workplace().config.current()?.shortcut.clone();
        let own_before = self.supervisor.own_take_backs.load(Ordering::SeqCst);
        let mut hold = self.services.hold.applied.subscribe();
        let is_heard = tokio::time::timeout(PATIENCE, hold.wait_for(|is_on| *is_on)).await.is_ok();
        if !is_heard || self.supervisor.own_take_backs.load(Ordering::SeqCst) != own_before {
            bail!(
                "The key was not heard. Check that {chord} runs `reins take-back`, and test again."
            );
        }
        std::fs::write(self.proof_file(), proof_of(&chord))?;
        *locked(&self.desk.shortcut) = Some((chord, None));
        self.supervisor.lift_hold()
    }

    async fn listen_for(&self, chord: &Chord) -> Result<()> {
        if chord.is_every_apps() {
            bail!("{chord} cannot be used: other apps need it. Choose another key.");
        }
        let is_proven =
            || std::fs::read_to_string(self.proof_file()).is_ok_and(|it| it == proof_of(chord));
        match self.key_source() {
            KeySource::Reins => {}
            KeySource::Nobody => bail!("There is no display to hear a key on."),
            KeySource::User if is_proven() => return Ok(()),
            KeySource::User => bail!(
                "In your desktop's keyboard settings, have {chord} run the command `reins take-back`. Then test the key here."
            ),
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
        let problem = match self.listen_for(&chord).await {
            Err(unproven) if self.key_source() == KeySource::User && !chord.is_every_apps() => {
                Some(unproven.to_string())
            }
            listening => listening.map(|()| None)?,
        };
        // If saving fails, the next refresh goes back to the config's key.
        *locked(&self.desk.shortcut) = Some((chord.clone(), problem));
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
            Ability::Input if self.key_source() == KeySource::User => {
                self.on_desktop(Desktop::press_shift).await?;
                "It works. Reins pressed Shift, and this window heard it.".into()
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
        if cfg!(target_os = "linux") {
            return self.on_desktop(Desktop::request_access).await;
        }
        let permission =
            if ability == Ability::Screen { Permission::Screen } else { Permission::Accessibility };
        off_thread(move || readiness::request(permission)).await?.map_err(Error::new)
    }

    pub(crate) fn desktop_view(&self) -> DesktopView {
        let readiness = self.readiness();
        let shortcut = locked(&self.desk.shortcut).clone();
        let (chord, shortcut_problem) = shortcut.unwrap_or((default_shortcut(), None));
        let problem = locked(&self.services.desktop_obstacle).clone();
        DesktopView {
            enabled: self.computer_is_on(),
            system: readiness.as_ref().map_or("This desktop", |readiness| readiness.system).into(),
            checks: readiness.map_or_else(Vec::new, checks),
            problem,
            shortcut: chord.to_string(),
            shortcut_problem,
            is_bound_by_user: self.key_source() == KeySource::User,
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
