//! A step as a tool call, and as policy will see it.

use reins_page::{ClickKind, MOST_PAGES};
use reins_policy::{Consequence, Facts, Place, Site, Tier};
use serde_json::{Value, json};

use crate::step::{Act, Step, Target, TextPlace};

/// How a step's targets are sought.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub site: &'a Site,
    /// Files of version 1 name no frame.
    pub any_frame: bool,
    /// With this, any number of rows may fit, and the first that has none of these keys is taken.
    pub except: Option<&'a [String]>,
}

impl Aim<'_> {
    pub fn at(&self, target: &Target) -> Value {
        let mut sought = json!(target);
        sought["site"] = self.site.to_string().into();
        sought["anyFrame"] = (self.any_frame && target.frame.is_none()).into();
        if let Some(keys) = self.except {
            sought["except"] = keys.into();
        }
        sought
    }
}

impl Step {
    /// Nothing for a step that takes several calls, or none.
    pub fn call(&self, aim: &Aim) -> Option<(&'static str, Value)> {
        let find = |target: &Target| aim.at(target);
        Some(match &self.act {
            Act::Open { address, new_tab: false } => {
                ("browser.navigate", json!({ "url": address }))
            }
            Act::Open { address, new_tab: true } => {
                ("browser.tabs", json!({ "action": "open", "url": address }))
            }
            Act::Go(history) => ("browser.navigate", json!({ "action": history })),
            Act::Click { on, how: ClickKind::Single, modifiers, hold_ms: 0 }
                if self.expect.download && modifiers.is_empty() =>
            {
                ("browser.downloads", json!({ "action": "capture", "find": find(on) }))
            }
            Act::Click { on, how, modifiers, hold_ms } => {
                let (button, clicks) = match how {
                    ClickKind::Single => ("left", 1),
                    ClickKind::Double => ("left", 2),
                    ClickKind::Triple => ("left", 3),
                    ClickKind::Right => ("right", 1),
                    ClickKind::Middle => ("middle", 1),
                };
                (
                    "browser.click",
                    json!({ "find": find(on), "button": button, "clicks": clicks, "modifiers": modifiers, "holdMs": hold_ms }),
                )
            }
            Act::Type { into, text, place: TextPlace::Option, .. } => {
                ("browser.form", json!({ "action": "select", "find": find(into), "value": text }))
            }
            Act::Type { into, text, place, enter } => (
                "browser.type",
                json!({
                    "find": find(into), "text": text, "append": matches!(place, TextPlace::End | TextPlace::Line), "atCaret": *place == TextPlace::Caret,
                    "pressEnter": enter, "mustHold": true,
                }),
            ),
            Act::Press { key, times, on } => (
                "browser.press_key",
                json!({ "key": key, "times": times, "find": on.as_ref().map(find) }),
            ),
            Act::Hover { on } => ("browser.hover", json!({ "find": find(on) })),
            Act::Scroll { on, right, down } => (
                "browser.scroll",
                json!({ "find": on.as_ref().map(find), "dx": right, "dy": down }),
            ),
            Act::Drag { from, to } => (
                "browser.drag",
                json!({ "from": { "find": find(from) }, "to": { "find": find(to) } }),
            ),
            Act::Upload { to, files } => {
                ("browser.upload", json!({ "find": find(to), "paths": files }))
            }
            Act::Answer { says, accept, text } => (
                "browser.dialog",
                json!({ "action": if *accept { "accept" } else { "dismiss" }, "says": says, "text": text }),
            ),
            Act::Extract { list, path, pages } => (
                "browser.extract",
                json!({ "source": list, "path": path, "maxPages": pages.unwrap_or(MOST_PAGES) }),
            ),
            Act::SwitchTab(_) | Act::Wait { .. } | Act::Read(_) | Act::Manual { .. } => {
                return None;
            }
        })
    }

    pub fn facts(&self, site: Site, users_chrome: bool) -> Facts {
        let tier = match self.act {
            Act::Open { new_tab: false, .. } | Act::Go(_) => Tier::Navigation,
            Act::Wait { .. } | Act::Read(_) | Act::Manual { .. } => Tier::Command,
            _ => Tier::Control,
        };
        Facts {
            place: Some(Place::Site(site)),
            carries_text: matches!(
                self.act,
                Act::Open { .. } | Act::Type { .. } | Act::Upload { .. }
            ),
            consequence: self.consequence(),
            users_chrome,
            ..Facts::new(tier)
        }
    }

    /// If the page shows that the step would do more than this, it gets a card of its own.
    pub fn approved_consequences(&self) -> Vec<Consequence> {
        let of_form = [Consequence::Sends, Consequence::Publishes]
            .into_iter()
            .filter(|_| self.act.sends_form());
        let own = [self.act.consequence(), Consequence::of_verb(&self.may)];
        own.into_iter().flatten().chain(of_form).collect()
    }
}
