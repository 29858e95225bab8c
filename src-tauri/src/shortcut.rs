//! The take-back key.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, Weak},
};

use reins_desktop::{Chord, Modifier};
use reins_frontend::{App, ShortcutKeeper};
use reins_host::locked;
use reins_machine::KeyWatch;
use tauri::AppHandle;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, Shortcut, ShortcutState};

pub struct Keeper {
    shell: AppHandle,
    app: Weak<App>,
    listening: Mutex<Option<(Chord, Vec<Shortcut>, KeyWatch)>>,
}

impl Keeper {
    pub fn new(shell: &AppHandle, app: &Arc<App>) -> Arc<Self> {
        Arc::new(Self {
            shell: shell.clone(),
            app: Arc::downgrade(app),
            listening: Mutex::default(),
        })
    }

    fn take_back(&self) -> impl Fn() + Send + Sync + use<> {
        let app = self.app.clone();
        move || app.upgrade().iter().for_each(|app| app.take_back())
    }

    fn register(&self, chord: &Chord) -> Result<Shortcut, String> {
        let shortcut: Shortcut = chord
            .to_string()
            .replace("Meta", "Super")
            .parse()
            .map_err(|_| "the system does not know that key")?;
        let shortcuts = self.shell.global_shortcut();
        let take_back = self.take_back();
        if !shortcuts.is_registered(shortcut) {
            let registered = shortcuts.on_shortcut(shortcut, move |_, _, event| {
                if event.state == ShortcutState::Pressed {
                    take_back();
                }
            });
            registered.map_err(|error| match error.to_string().contains("already registered") {
                true => "another app has it".to_owned(),
                false => format!("the system refused it ({error})"),
            })?;
        }
        Ok(shortcut)
    }
}

impl ShortcutKeeper for Keeper {
    fn listen_for(&self, chord: &Chord) -> Result<(), String> {
        let mut listening = locked(&self.listening);
        if listening.as_ref().is_some_and(|(own, ..)| own == chord) {
            return Ok(());
        }
        // On Linux this is also the proof, since registering can succeed with nobody listening.
        let watch = KeyWatch::start(chord, self.take_back())?;
        if !watch.needs_shortcut() {
            *listening = Some((chord.clone(), Vec::new(), watch));
            return Ok(());
        }
        let mut shortcuts = vec![self.register(chord)?];
        // The agent may be holding either when the user presses the key.
        for extra in [&[Modifier::Shift][..], &[Modifier::Meta], &[Modifier::Shift, Modifier::Meta]]
        {
            let modifiers: BTreeSet<Modifier> =
                chord.modifiers.iter().chain(extra).copied().collect();
            shortcuts.extend(self.register(&Chord { modifiers, key: chord.key }));
        }
        let earlier = listening
            .replace((chord.clone(), shortcuts.clone(), watch))
            .map(|(_, earlier, _)| earlier);
        for unused in earlier.into_iter().flatten().filter(|earlier| !shortcuts.contains(earlier)) {
            let _ = self.shell.global_shortcut().unregister(unused);
        }
        Ok(())
    }
}
