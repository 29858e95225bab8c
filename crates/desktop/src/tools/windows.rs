use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Output, Prepared, Summary, Tool, quote, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{looking, whole_screen};
use crate::{Area, Computer, Result, WindowKind, input::Aim, input::Gesture};

const MAX_LISTED: usize = 60;

pub(super) struct Windows(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The window to bring to the front, such as w12.
    focus: Option<String>,
}

fn list(computer: &Computer) -> Result<Output> {
    let rules = (computer.rules)()?;
    let seen = computer.latest();
    let hides_places = computer.machine().hides_places();
    let displays = computer.machine().displays()?;
    let focused = computer.machine().focused()?.map(|window| window.id);
    let mut windows = computer.machine().windows()?;
    windows.retain(|window| window.kind == WindowKind::Ordinary && !window.is_reins());
    let mut lines = vec![match seen {
        _ if hides_places => "This desktop tells neither places nor order.".to_owned(),
        Some(_) => "Bounds are in the pixels of the latest screenshot.".to_owned(),
        None => "Bounds are in the system's units, until there is a screenshot.".to_owned(),
    }];
    lines.extend(windows.iter().take(MAX_LISTED).map(|window| {
        if window.is_blocked(&rules) {
            return format!("A window of {}, which is blocked.", quote(&window.app_name()));
        }
        let Area { x, y, width, height } =
            seen.as_ref().map_or(window.area, |seen| seen.view.pixels_of(window.area));
        let display = displays.iter().find(|display| display.area.contains(window.area.centre()));
        let place = (!hides_places).then(|| {
            let display = display.map(|display| format!(", display {}", display.id));
            format!(" at {x}, {y}{}", display.unwrap_or_default())
        });
        format!(
            "window {} [w{}] of {}: {width} x {height}{}{}",
            quote(&shorten(&window.title, 100)),
            window.id,
            quote(&window.app_name()),
            place.unwrap_or_default(),
            if focused == Some(window.id) { ", focused" } else { "" }
        )
    }));
    match windows.len() {
        0 => lines = vec!["No window is showing.".into()],
        count if count > MAX_LISTED => {
            lines.push(format!("And {} more behind these.", count - MAX_LISTED))
        }
        _ => {}
    }
    Ok(lines.join("\n").into())
}

impl Tool for Windows {
    type Args = Args;
    const NAME: &'static str = "computer.windows";
    const TITLE: &'static str = "List windows";
    const DESCRIPTION: &'static str =
        "Lists the open windows of desktop apps, front first, or brings one to the front.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let Some(name) = args.focus else {
                    return Ok(looking(
                        computer,
                        whole_screen(),
                        Summary::new(["List", "Listed"], "the open windows"),
                        |computer| list(computer),
                    ));
                };
                let aim = Aim::at_window(computer.window_named(&name)?);
                computer.act(
                    vec![aim],
                    Gesture::Focus,
                    Summary::new(["Bring", "Brought"], "a window to the front"),
                )
            })
            .await
    }
}
