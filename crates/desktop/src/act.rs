//! An action that sends input: its card, its checks and its screenshot.

use std::sync::Arc;

use async_trait::async_trait;
use reins_page::Target;
use reins_policy::{AlwaysAsk, Consequence};
use reins_tool::{Action, Output, Permit, Picture, Prepared, Summary, ToolError, shorten};

use crate::{
    Computer, Result,
    aim::{Aim, stale},
    apps,
    gesture::Gesture,
};

struct Act {
    computer: Arc<Computer>,
    aims: Vec<Aim>,
    gesture: Gesture,
    summary: Summary,
    consequence: Option<Consequence>,
}

impl Computer {
    /// The summary's titles get the app's name added.
    pub(crate) fn act(
        self: &Arc<Self>,
        aims: Vec<Aim>,
        gesture: Gesture,
        mut summary: Summary,
    ) -> Result<Prepared> {
        let rules = (self.rules)()?;
        let window = aims[0].window.as_ref();
        let mut facts = apps::judge(window, &rules)?;
        if matches!(&gesture, Gesture::Press(chord) if chord.is_the_systems()) {
            facts.always_ask = Some(AlwaysAsk::SystemKey);
        }
        facts.consequence = self.consequence_of(&gesture, &aims);
        for (aim, label) in aims.iter().zip(["At that point", "At the end"]) {
            let named =
                aim.control().filter(|control| aim.element.is_none() && !control.name.is_empty());
            if let Some(control) = named {
                summary = summary.detail(label, shorten(&control.name, 200));
            }
        }
        for other in &aims[1..] {
            let further = apps::judge(other.window.as_ref(), &rules)?;
            if further.place.as_ref().is_some_and(|place| rules.blocks.covers(place)) {
                facts.place = further.place;
            } else if further.place != facts.place {
                summary = summary.detail(
                    "Ends in",
                    other.window.as_ref().map_or("no window".into(), |window| window.app_name()),
                );
                // A grant is for one app.
                facts.place = facts.place.filter(|place| rules.blocks.covers(place));
            }
            facts.always_ask = facts.always_ask.or(further.always_ask);
        }
        if let Some(window) = window {
            for title in [&mut summary.title, &mut summary.done] {
                *title = format!("{} in {}", title.trim_end(), window.app_name());
            }
            if !window.title.is_empty() {
                summary = summary.detail("Window", shorten(&window.title, 200));
            }
        }
        let elements = aims.iter().filter_map(|aim| aim.element.clone());
        summary.targets = elements
            .map(|element| Target {
                role: element.role.unwrap_or_default().into(),
                name: element.name,
                row: element.row,
                ..Target::default()
            })
            .collect();
        let computer = self.clone();
        let consequence = facts.consequence;
        let action =
            Box::new(Act { computer, aims, gesture, summary: summary.clone(), consequence });
        Ok(Prepared { facts, summary, action })
    }
}

#[async_trait]
impl Action for Act {
    async fn picture(&self) -> Option<Picture> {
        let aim = &self.aims[0];
        let point = aim.point.or(aim.window.as_ref().map(|window| window.area.centre()))?;
        let picture =
            self.computer.off_thread(move |computer| computer.card_picture(point)).await.ok()?;
        Some(Picture { mark: picture.mark.filter(|_| aim.point.is_some()), ..picture })
    }

    async fn recheck(&self) -> Result<()> {
        let aims = self.aims.clone();
        let gesture = self.gesture.clone();
        let approved = self.consequence;
        self.computer
            .off_thread(move |computer| {
                aims.iter().try_for_each(|aim| computer.confirm(aim))?;
                match computer.consequence_of(&gesture, &aims) {
                    now if now.is_none() || now == approved => Ok(()),
                    _ => Err(stale("it would now do more than the card said")),
                }
            })
            .await
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output> {
        let Self { computer, aims, gesture, summary, consequence } = *self;
        computer.hold(&summary.title)?;
        let leash = computer.desktop.leash();
        let _cut_by_stop = leash.clone();
        let permit = permit.clone();
        let turn = computer.desktop.turn_to_send().await?;
        computer
            .off_thread(move |computer| {
                let rules = (computer.rules)()?;
                for aim in &aims {
                    apps::judge(aim.window.as_ref(), &rules)?;
                    computer.uncover(aim, &leash)?;
                }
                if !matches!(gesture, Gesture::Move | Gesture::Scroll { .. }) {
                    let may_move =
                        consequence.is_none() && matches!(gesture, Gesture::Click { .. });
                    aims.iter().try_for_each(|aim| computer.check_unchanged(aim, may_move))?;
                }
                gesture.perform(computer, &aims, &leash, &permit)?;
                drop(turn);

                let last = aims.last().expect("an action has a target");
                computer.memory().window = last.window.clone();
                computer.memory().point = last.point;
                let at = last.point.or(last.window.as_ref().map(|window| window.area.centre()));
                // The input was sent, so a failure here must not read as a failed action.
                let shot = computer.machine().displays().and_then(|displays| {
                    let there = displays
                        .iter()
                        .find(|display| at.is_some_and(|at| display.area.contains(at)));
                    computer.settled_screenshot(
                        there
                            .or(displays.first())
                            .cloned()
                            .ok_or(ToolError::failed("There is no display."))?,
                    )
                });
                let shot =
                    shot.unwrap_or_else(|error| format!("No screenshot was taken. {error}").into());
                Ok(Output { text: format!("{}.\n{}", summary.done, shot.text), ..shot })
            })
            .await
    }
}
