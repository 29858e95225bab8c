//! Where an action will land, and whether that is still what the model saw and the user approved.

use std::{sync::Arc, time::Duration};

use reins_tool::{ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Computer, Element, Point, Result, Window, WindowKind, apps,
    input::Aim,
    label::{label_of, place_in},
    seen::Seen,
    shared::Leash,
    sight::Sight,
};

pub(crate) const FOCUS_TIME: Duration = Duration::from_secs(2);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Target {
    pub x: Option<f64>,
    pub y: Option<f64>,
    /// From computer_inspect, in place of x and y.
    pub r#ref: Option<String>,
}

pub(crate) fn stale(what: &str) -> ToolError {
    ToolError::refused(format!(
        "The target is stale, so nothing was done: {what}. Take a new screenshot."
    ))
}

fn top_at<'a>(mut windows: impl Iterator<Item = &'a Window>, point: Point) -> Option<&'a Window> {
    windows.find(|window| window.is_solid() && window.area.contains(point))
}

/// Answering a card brings Reins to the front, which does not make the target another one.
fn top_behind_reins(windows: &[Window], point: Point) -> Option<&Window> {
    top_at(windows.iter().filter(|window| !window.is_reins()), point)
}

fn stands_as(now: Option<&Window>, before: Option<&Window>) -> bool {
    now.map(|window| (window.id, window.area)) == before.map(|window| (window.id, window.area))
}

impl Computer {
    pub(crate) fn aim(&self, target: &Target) -> Result<Aim> {
        let hides_places = self.machine().hides_places();
        if hides_places && !(self.rules)()?.blocks.apps.is_empty() {
            return Err(apps::may_be_blocked());
        }
        let aim = match (target.x, target.y, &target.r#ref) {
            (None, None, Some(_)) if hides_places => {
                refuse!(
                    "This desktop does not tell where a window is, so a ref cannot be pointed at. Use keys, or `x` and `y`."
                )
            }
            (Some(x), Some(y), None) => self.aim_at_pixel(x, y)?,
            (None, None, Some(name)) => self.aim_at_ref(name)?,
            _ => refuse!("Give either both `x` and `y`, or `ref`."),
        };
        self.check_place(&aim)?;
        let found = aim.element.is_none().then(|| self.control_at(&aim)).flatten();
        let label = match (&found, &aim.window) {
            (Some(control), _) => label_of(control),
            (None, Some(window)) if aim.element.is_none() => place_in(window, aim.point),
            _ => aim.label.clone(),
        };
        Ok(Aim { found, label, ..aim })
    }

    /// With no target, keys go to the window of the last action.
    pub(crate) fn aim_keys(&self, target: &Target) -> Result<Aim> {
        if target.x.is_some() || target.y.is_some() || target.r#ref.is_some() {
            if self.machine().hides_places() {
                refuse!(
                    "This desktop does not tell which app is at a point. Click first, and then send keys with no target."
                );
            }
            return self.aim(target);
        }
        let last = self.memory().window.clone().ok_or_else(|| {
            ToolError::refused("Give `x` and `y`, or `ref`: no window has been used yet.")
        })?;
        // The last action may have opened a dialog, or closed the window that it was in.
        let window = self
            .front_window_of(&last)?
            .ok_or_else(|| stale("the last app used has no window now"))?;
        let seen = self.seen().ok();
        let now = (self.rules)()?.model_requests;
        let is_read_since = self.memory().inspected.is_some_and(|(id, at)| {
            id == window.id
                && at < now
                && seen.as_ref().is_none_or(|seen| seen.model_requests <= at)
        });
        let shown = seen.filter(|seen| seen.windows.iter().any(|then| then.id == window.id));
        if window.id != last.id && shown.is_none() && !is_read_since {
            return Err(stale(&format!(
                "the app has opened the window “{}”, which you have not seen",
                shorten(&window.title, 80)
            )));
        }
        let is_in_place =
            |seen: &Arc<Seen>| seen.windows.iter().any(|then| stands_as(Some(then), Some(&window)));
        let sights = shown.filter(|seen| !is_read_since && is_in_place(seen)).map(Sight::of_window);
        Ok(Aim { sights: sights.into_iter().collect(), ..Aim::at_window(window) })
    }

    /// The foremost ordinary window of the same app.
    pub(crate) fn front_window_of(&self, window: &Window) -> Result<Option<Window>> {
        Ok(self.windows_of_app(window)?.into_iter().next())
    }

    /// The ordinary ones, front first.
    pub(crate) fn windows_of_app(&self, of: &Window) -> Result<Vec<Window>> {
        let rules = (self.rules)()?;
        let mut windows = self.machine().windows()?;
        windows.retain(|it| it.kind == WindowKind::Ordinary && it.goes_with(of, &rules));
        Ok(windows)
    }

    /// The same item, in a menu that has been opened anew.
    pub(crate) fn aim_again(&self, aim: &Aim) -> Result<Aim> {
        let (Some(point), Some(window)) = (aim.point, &aim.window) else { return Ok(aim.clone()) };
        let gone = || stale("the menu has closed, and is not the same when it is opened again");
        let windows = self.machine().windows()?;
        let top = top_behind_reins(&windows, point)
            .filter(|top| top.is_same_app(window) && top.area == window.area);
        let again = Aim { window: Some(top.ok_or_else(gone)?.clone()), ..aim.clone() };
        let naming =
            |control: &Element| (control.role, control.name.clone(), control.has("disabled"));
        match aim.control().map(naming) {
            None => Ok(again),
            approved if self.control_at(&again).as_ref().map(naming) == approved => {
                Ok(Aim { sights: Vec::new(), ..again })
            }
            Some(_) => Err(gone()),
        }
    }

    fn aim_at_pixel(&self, x: f64, y: f64) -> Result<Aim> {
        let seen = self.seen()?;
        let point = seen.view.point_at(x, y).ok_or_else(|| {
            ToolError::refused(format!(
                "The point {x}, {y} is outside the screenshot, which is {} x {}. For another display, take a screenshot of it first.",
                seen.view.width, seen.view.height
            ))
        })?;
        if self.display_at(point)? != seen.display {
            return Err(stale("the displays have changed"));
        }
        let window = top_at(seen.windows.iter(), point).cloned();
        if window.as_ref().is_some_and(Window::is_reins) {
            return Err(apps::own_window());
        }
        Ok(Aim {
            point: Some(point),
            window,
            element: None,
            found: None,
            sights: self.sights_at(seen, point),
            owner: None,
            label: "the desktop".into(),
        })
    }

    fn aim_at_ref(&self, name: &str) -> Result<Aim> {
        let (owner, bound) = self.memory().refs.get(name)?;
        let windows = self.machine().windows()?;
        let owner = windows
            .iter()
            .find(|window| window.id == owner.id)
            .ok_or_else(|| stale("its window is no longer showing"))?;
        let element = self.find_again(owner, &bound)?;
        let point = element.area.centre();
        self.display_at(point)?;
        let window = top_behind_reins(&windows, point)
            .filter(|top| top.id == owner.id || element.is_in_menu() && top.kind == WindowKind::Menu && top.is_same_app(owner))
            .ok_or_else(|| ToolError::refused("Another window covers that element. Close it, or bring this one to the front with computer_windows."))?;
        let label = label_of(&element);

        Ok(Aim {
            point: Some(point),
            window: Some(window.clone()),
            element: Some(element),
            found: None,
            sights: Vec::new(),
            owner: Some(owner.clone()),
            label,
        })
    }

    fn check_place(&self, aim: &Aim) -> Result<()> {
        let windows = self.machine().windows()?;
        let now = match aim.point {
            Some(point) => top_behind_reins(&windows, point),
            None => windows
                .iter()
                .find(|window| aim.window.as_ref().is_some_and(|aimed| aimed.id == window.id)),
        };
        match stands_as(now, aim.window.as_ref()) {
            true => Ok(()),
            false => Err(stale("the window there has moved, closed or been covered")),
        }
    }

    /// After a card, during which the user may have done anything.
    pub(crate) fn confirm(&self, aim: &Aim) -> Result<()> {
        self.check_place(aim)?;
        let Some(aimed) = &aim.window else { return Ok(()) };
        if self
            .machine()
            .windows()?
            .iter()
            .any(|now| now.id == aimed.id && now.title != aimed.title)
        {
            return Err(stale("the window's title has changed"));
        }
        let naming = |element: &Element| (element.role, element.name.clone(), element.row.clone());
        if aim.found.is_some()
            && self.control_at(aim).as_ref().map(naming) != aim.found.as_ref().map(naming)
        {
            return Err(stale("what is at that point has changed"));
        }
        match aim.element.as_ref().zip(aim.owner.as_ref()) {
            Some((element, owner)) if self.find_again(owner, element)?.area != element.area => {
                Err(stale("the element has moved"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_in_reach(&self, aim: &Aim) -> Result<bool> {
        let (Some(point), window) = (aim.point, aim.window.as_ref()) else { return Ok(false) };
        Ok(stands_as(top_at(self.machine().windows()?.iter(), point), window)
            && window.is_none_or(|window| self.machine().would_hit(point, window)))
    }

    /// Whether the window at `aim` is now the one that is being dragged from `from`.
    pub(crate) fn has_followed(&self, from: &Aim, aim: &Aim) -> Result<bool> {
        let windows = self.machine().windows()?;
        let top = aim.point.and_then(|point| top_at(windows.iter(), point));
        Ok(top.zip(from.window.as_ref()).is_some_and(|(top, dragged)| top.is_same_app(dragged)))
    }

    /// The last step before input. It raises the target if only Reins is in front of it.
    pub(crate) fn uncover(&self, aim: &Aim, leash: &Leash) -> Result<()> {
        self.check_place(aim)?;
        let is_clear = || {
            Ok(match aim.point {
                Some(_) => self.is_in_reach(aim)?,
                None => stands_as(self.machine().focused()?.as_ref(), aim.window.as_ref()),
            })
        };
        if is_clear()? {
            return Ok(());
        }
        self.machine().focus(aim.window.as_ref().ok_or_else(apps::own_window)?)?;
        match leash.wait(FOCUS_TIME, is_clear)? {
            true => Ok(()),
            false if aim.point.is_some() => Err(apps::own_window()),
            false => {
                Err(ToolError::refused("The window did not take the focus. Click in it instead."))
            }
        }
    }
}

impl Aim {
    pub fn at_window(window: Window) -> Self {
        Self {
            point: None,
            window: Some(window),
            element: None,
            found: None,
            sights: Vec::new(),
            owner: None,
            label: String::new(),
        }
    }

    pub fn control(&self) -> Option<&Element> {
        self.element.as_ref().or(self.found.as_ref())
    }
}
