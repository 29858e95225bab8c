use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Output, Prepared, Summary, Tool, ToolError, quote};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{looking, whole_screen};
use crate::{Area, Computer, Display, Result, seen::Seen};

pub(super) struct Screenshot(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    display_id: Option<u32>,
    /// Zooms in on this part of the latest screenshot.
    region: Option<Region>,
}

#[derive(Deserialize, JsonSchema)]
struct Region {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Region {
    fn within(self, seen: &Seen, display: &Display) -> Result<Area> {
        let first = seen.view.point_at(self.x, self.y);
        let last = seen.view.point_at(self.x + self.width - 1.0, self.y + self.height - 1.0);
        match first
            .zip(last)
            .filter(|_| self.width.min(self.height) >= 1.0 && seen.display == *display)
        {
            Some((first, last)) => Ok(Area {
                x: first.x,
                y: first.y,
                width: last.x.abs_diff(first.x) + 1,
                height: last.y.abs_diff(first.y) + 1,
            }),
            None => Err(ToolError::refused(format!(
                "The `region` must lie within the latest screenshot, which is {} x {} and of display {}.",
                seen.view.width, seen.view.height, seen.display.id
            ))),
        }
    }
}

fn describe(Display { id, name, area, scale }: &Display) -> String {
    format!(
        "display {id} {}: {} x {} at {}, {}, scale {scale}",
        quote(name),
        area.width,
        area.height,
        area.x,
        area.y
    )
}

impl Tool for Screenshot {
    type Args = Args;
    const NAME: &'static str = "computer.screenshot";
    const ONLY_PICTURES: bool = true;
    const TITLE: &'static str = "Take a screenshot of the desktop";
    const DESCRIPTION: &'static str = "Takes a picture of the user's computer screen, and lists its displays. For a web page the browser tools are faster and surer.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let displays = computer.machine().displays()?;
                let listing: Vec<String> = displays.iter().map(describe).collect();
                let seen = computer.seen();
                let wanted = args.display_id.or(seen.as_ref().ok().map(|seen| seen.display.id));
                let found = displays.iter().find(|display| Some(display.id) == wanted);
                let display = found
                    .or(displays.first().filter(|_| args.display_id.is_none()))
                    .cloned()
                    .ok_or_else(|| {
                        ToolError::refused(format!(
                            "There is no such display. These are all:\n{}",
                            listing.join("\n")
                        ))
                    })?;
                let part =
                    args.region.map(|region| region.within(&*seen?, &display)).transpose()?;
                let summary = Summary::new(["Take", "Took"], "a screenshot of the desktop")
                    .detail("Display", &display.name);
                Ok(looking(computer, whole_screen(), summary, move |computer| {
                    let shot = computer.screenshot(display, part)?;
                    Ok(Output { text: format!("{}\n{}", shot.text, listing.join("\n")), ..shot })
                }))
            })
            .await
    }
}
