//! The accessibility tree, through AT-SPI.

mod bus;
mod elements;
mod field;
mod walk;
mod windows;

use std::{
    collections::HashSet,
    sync::Mutex,
    time::{Duration, Instant},
};

use atspi_common::{Role, State};
use bus::Object;
pub(crate) use field::{Caret, Field};
use futures_util::{future::join_all, join};
use reins_desktop::{Area, Elements, Result, Scope, Window};
use reins_host::locked;
use reins_tool::ToolError;
use walk::{Node, Walk, Within};

use crate::fault::unreadable;

const SEARCH_TIME: Duration = Duration::from_secs(3);

/// What the coordinates of an app count from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Screen,
    /// On Wayland no app knows where its window is.
    Window,
}

pub(crate) struct Tree {
    origin: Origin,
    desktop: Mutex<Option<Object>>,
    /// The window that last had the focus, which is asked first.
    active: Mutex<Option<(Object, Window)>>,
}

/// One of an app's windows.
struct Root {
    object: Object,
    role: Role,
    title: String,
    area: Area,
    is_active: bool,
}

/// How an app's units lie on the desktop.
#[derive(Clone, Copy)]
struct Placement {
    scale: u32,
    offset: (i32, i32),
}

impl Placement {
    fn on_desktop(self, Area { x, y, width, height }: Area) -> Area {
        let at = |at: i32, offset: i32| at.saturating_mul(self.scale as i32).saturating_add(offset);
        let length = |length: u32| length.saturating_mul(self.scale);
        Area {
            x: at(x, self.offset.0),
            y: at(y, self.offset.1),
            width: length(width),
            height: length(height),
        }
    }

    fn in_app(self, Area { x, y, width, height }: Area) -> Area {
        let at = |at: i32, offset: i32| (at - offset).div_euclid(self.scale as i32);
        let length = |length: u32| length.div_ceil(self.scale);
        Area {
            x: at(x, self.offset.0),
            y: at(y, self.offset.1),
            width: length(width),
            height: length(height),
        }
    }
}

impl Tree {
    pub fn new(origin: Origin) -> Self {
        Self { origin, desktop: Mutex::default(), active: Mutex::default() }
    }

    /// It connects anew if the bus has been restarted.
    async fn apps(&self) -> zbus::Result<Vec<Object>> {
        let known = locked(&self.desktop).clone();
        if let Some(desktop) = known
            && let Ok(apps) = desktop.children().await
        {
            return Ok(apps);
        }
        let desktop = bus::desktop().await?;
        *locked(&self.desktop) = Some(desktop.clone());
        desktop.children().await
    }

    pub fn count_apps(&self) -> Result<usize> {
        let apps = zbus::block_on(self.apps());
        Ok(apps
            .map_err(|error| ToolError::failed(format!("The open apps cannot be read: {error}.")))?
            .len())
    }

    async fn apps_of(&self, process: u32) -> zbus::Result<Vec<Object>> {
        let apps = self.apps().await?;
        let processes = join_all(apps.iter().map(Object::process)).await;
        Ok(apps
            .into_iter()
            .zip(processes)
            .filter_map(|(app, own)| (own == Some(process)).then_some(app))
            .collect())
    }

    /// True too for an app that is not on the bus.
    pub fn answers(&self, process: u32) -> bool {
        zbus::block_on(async {
            let apps = self.apps_of(process).await.unwrap_or_default();
            join_all(apps.iter().map(Object::states)).await.iter().all(Result::is_ok)
        })
    }

    async fn roots(&self, window: &Window) -> Result<Vec<Root>> {
        let process =
            window.process.ok_or_else(|| unreadable("it does not say which process it is"))?;
        let mut roots = Vec::new();
        for app in
            self.apps_of(process).await.map_err(|_| unreadable("there is no accessibility bus"))?
        {
            roots.extend(roots_of(&app).await.map_err(|_| unreadable("the app does not answer"))?);
        }
        Ok(roots)
    }

    /// The window's own tree, with the menus that its app has open.
    async fn read_nodes(
        &self,
        window: &Window,
        part: Option<Area>,
        walk: &Walk,
    ) -> Result<(Vec<Node>, Placement)> {
        let mut roots = self.roots(window).await?;
        let scale_of = |root: &Root| match self.origin {
            Origin::Screen => ((window.area.width + root.area.width / 4) / root.area.width).max(1),
            Origin::Window => 1,
        };
        let unlikeness = |root: &Root| {
            let area = Placement { scale: scale_of(root), offset: (0, 0) }.on_desktop(root.area);
            let (own, its) = (area.centre(), window.area.centre());
            let distance = match self.origin {
                Origin::Screen => {
                    u64::from(own.x.abs_diff(its.x)) + u64::from(own.y.abs_diff(its.y))
                }
                Origin::Window => 0,
            };
            (
                root.title != window.title,
                distance + u64::from(area.width.abs_diff(window.area.width)),
                !root.is_active,
            )
        };
        let nearest = (0..roots.len()).min_by_key(|index| unlikeness(&roots[*index]));
        let root = roots.remove(nearest.ok_or_else(|| unreadable("the app does not offer them"))?);
        let offset = match self.origin {
            Origin::Screen => (0, 0),
            Origin::Window => {
                let (x, y) = corner_inside_shadow(&root).await;
                (window.area.x - x, window.area.y - y)
            }
        };
        let placement = Placement { scale: scale_of(&root), offset };
        let clip = placement.in_app(part.unwrap_or(window.area));
        let mut nodes = Vec::from_iter(walk.node(root.object, Within::window(Some(clip))).await);
        for popup in roots.into_iter().filter(|other| other.role == Role::Window) {
            let clip = part.map(|part| placement.in_app(part));
            let popup = walk.node(popup.object, Within::window(clip)).await;
            nodes.extend(popup);
        }
        Ok((nodes, placement))
    }

    pub fn read(&self, window: &Window, scope: Scope, patience: Duration) -> Result<Elements> {
        let walk = Walk::new(Instant::now() + patience, scope != Scope::Controls);
        let (nodes, placement) = zbus::block_on(self.read_nodes(window, scope.part(), &walk))?;
        let mut found = Vec::new();
        for node in &nodes {
            let start = found.len();
            elements::flatten(node, "", &|area| placement.on_desktop(area), &mut found);
            // The rows of a list that has dropped down.
            let rows = found[start..]
                .iter_mut()
                .filter(|it| node.role == Role::Window && it.role == Some("cell"));
            rows.for_each(|row| row.role = Some("option"));
        }
        let mut identities = HashSet::new();
        found.retain(|element| identities.insert(element.identity.clone()));
        Ok(Elements { found, is_whole: walk.is_whole() })
    }

    /// The text field that has the focus.
    pub fn field(&self, window: &Window) -> Result<Option<Field>> {
        let walk = Walk::new(Instant::now() + SEARCH_TIME, false);
        let (nodes, _) = zbus::block_on(self.read_nodes(window, None, &walk))?;
        Ok(Field::focused_among(&nodes))
    }

    pub fn insert_text(&self, window: &Window, text: &str) -> Result<bool> {
        self.field(window)?.map_or(Ok(false), |field| field.insert(text))
    }
}

async fn roots_of(app: &Object) -> zbus::Result<Vec<Root>> {
    let root = async |object: Object| {
        let states = object.states().await.ok().filter(|it| it.contains(State::Showing))?;
        let (role, naming, area) = join!(object.role(), object.naming(), object.area());
        Some(Root {
            object,
            role,
            title: naming.name,
            area: area?,
            is_active: states.contains(State::Active),
        })
    };
    Ok(join_all(app.children().await?.into_iter().map(root)).await.into_iter().flatten().collect())
}

/// A window that draws its own frame counts its shadow as a part of itself.
async fn corner_inside_shadow(root: &Root) -> (i32, i32) {
    let parts = root.object.children().await.unwrap_or_default();
    let area = async |part: &Object| if part.is_showing().await { part.area().await } else { None };
    let areas: Vec<Area> = join_all(parts.iter().map(area)).await.into_iter().flatten().collect();
    let least = |of: fn(&Area) -> i32| areas.iter().map(of).min().unwrap_or(of(&root.area));
    let (x, y) = (least(|area| area.x), least(|area| area.y));
    // A dialog's border is inside its window, and no wider than this.
    const WIDEST_BORDER: i32 = 16;
    if x - root.area.x > WIDEST_BORDER { (x, y) } else { (root.area.x, root.area.y) }
}
