//! The windows that apps tell of themselves, for a desktop that lists none.

use std::hash::{DefaultHasher, Hash, Hasher};

use atspi_common::{Role, State};
use futures_util::{future::join_all, join};
use reins_desktop::{Result, Window, WindowKind};
use reins_host::locked;

use super::{Root, Tree, bus::Object, roots_of};
use crate::fault::fault;

async fn windows_of(app: &Object) -> Vec<(Root, Window)> {
    let (roots, process, name) =
        join!(roots_of(app), app.process(), app.property::<String>("Accessible", "Name"));
    let window = |root: Root| {
        let mut hasher = DefaultHasher::new();
        (&app.app, root.object.path.as_str()).hash(&mut hasher);
        let window = Window {
            id: hasher.finish() as u32,
            process,
            app: name.clone().unwrap_or_default(),
            title: root.title.clone(),
            area: root.area,
            kind: WindowKind::Ordinary,
        };
        (root, window)
    };
    // An app's newest window is most likely its foremost.
    roots
        .unwrap_or_default()
        .into_iter()
        .rev()
        .filter(|root| root.role != Role::Window)
        .map(window)
        .collect()
}

impl Tree {
    /// The one with the focus first.
    async fn all_windows(&self) -> Vec<(Root, Window)> {
        let apps = self.apps().await.unwrap_or_default();
        let mut windows: Vec<_> =
            join_all(apps.iter().map(windows_of)).await.into_iter().flatten().collect();
        windows.sort_by_key(|(root, _)| !root.is_active);
        windows
    }

    pub fn windows(&self) -> Vec<Window> {
        zbus::block_on(self.all_windows()).into_iter().map(|(_, window)| window).collect()
    }

    pub fn active_window(&self) -> Option<Window> {
        let last = locked(&self.active).clone();
        let active = zbus::block_on(async {
            if let Some((object, window)) = last
                && object.states().await.is_ok_and(|states| states.contains(State::Active))
                && let (Some(title), Some(area)) =
                    join!(object.property("Accessible", "Name"), object.area())
            {
                return Some((object, Window { title, area, ..window }));
            }
            let first = self.all_windows().await.into_iter().next();
            first.filter(|(root, _)| root.is_active).map(|(root, window)| (root.object, window))
        });
        locked(&self.active).clone_from(&active);
        active.map(|(_, window)| window)
    }

    /// The desktop may turn the app down.
    pub fn raise(&self, window: &Window) -> Result<()> {
        zbus::block_on(async {
            let found = self.all_windows().await.into_iter().find(|(_, own)| own.id == window.id);
            let (root, _) = found.ok_or_else(|| fault("that window has closed"))?;
            root.object.ask::<bool>("Component", "GrabFocus", &()).await.map(drop).map_err(fault)
        })
    }
}
