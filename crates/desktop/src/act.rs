//! An action that sends input: its card, its checks and its screenshot.

use std::sync::Arc;

use async_trait::async_trait;
use reins_page::Target;
use reins_policy::{AlwaysAsk, Consequence};
use reins_tool::{Action, Output, Permit, Picture, Prepared, Summary, shorten};

use crate::{
    Computer, Result, WindowKind, aim::stale, apps, input::Aim, input::Gesture, shared::Leash,
};

struct Act {
    computer: Arc<Computer>,
    aims: Vec<Aim>,
    gesture: Gesture,
    summary: Summary,
    consequence: Option<Consequence>,
    /// The app had a menu open, which answering a card with the mouse closes.
    is_in_menu: bool,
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
        if let Some(window) = window.filter(|it| !it.app.is_empty() || it.kind != WindowKind::Panel)
        {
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
        let is_in_menu = self.is_for_menu(&aims[0]);
        let action = Box::new(Act {
            computer,
            aims,
            gesture,
            summary: summary.clone(),
            consequence,
            is_in_menu,
        });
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
        let is_in_menu = self.is_in_menu;
        self.computer
            .off_thread(move |computer| {
                if is_in_menu && !computer.has_open_menu(&aims[0]) {
                    return computer.confirm_menu_opener();
                }
                aims.iter().try_for_each(|aim| computer.confirm(aim))?;
                match computer.consequence_of(&gesture, &aims) {
                    now if now.is_none() || now == approved => Ok(()),
                    _ => Err(stale("it would now do more than the card said")),
                }
            })
            .await
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output> {
        self.computer.hold(&self.summary.title)?;
        let computer = self.computer.clone();
        let leash = computer.desktop.leash();
        let _cut_by_stop = leash.clone();
        let permit = permit.clone();
        let turn = computer.desktop.turn_to_send().await?;
        computer.off_thread(move |_| self.perform(&leash, &permit, turn)).await
    }
}

impl Act {
    /// `turn` is let go of as soon as the input has been sent.
    fn perform(self, leash: &Leash, permit: &Permit, turn: impl Send) -> Result<Output> {
        let Self { computer, mut aims, gesture, summary, consequence, is_in_menu } = self;
        let rules = (computer.rules)()?;
        aims.iter().try_for_each(|aim| apps::judge(aim.window.as_ref(), &rules).map(drop))?;
        if is_in_menu && !computer.has_open_menu(&aims[0]) {
            computer.reopen_menu(leash, permit)?;
            aims[0] = computer.aim_again(&aims[0])?;
        }
        let last = aims.last().expect("an action has a target");
        let before = last.window.as_ref().and_then(|window| computer.app_state(window));
        aims.iter().try_for_each(|aim| computer.uncover(aim, leash))?;
        if !matches!(gesture, Gesture::Move | Gesture::Scroll { .. }) {
            let may_move = consequence.is_none() && matches!(gesture, Gesture::Click { .. });
            aims.iter().try_for_each(|aim| computer.check_unchanged(aim, may_move))?;
        }
        gesture.perform(&computer, &aims, leash, permit)?;
        drop(turn);

        computer.memory().window = last.window.clone();
        if last.point.is_some() {
            computer.memory().pointer = last.point;
        }
        computer.memory().point = last.point;
        let shot = computer
            .screenshot_after(last.point.or(last.window.as_ref().map(|it| it.area.centre())));
        if computer.machine().hides_places() && last.point.is_some() {
            computer.memory().window = computer.machine().focused().ok().flatten();
        }
        computer.note_menu_step(&aims[0], &gesture, is_in_menu);
        let changes = before
            .map(|before| computer.changes_since(&before, gesture.text()))
            .unwrap_or_default();
        let lines = [vec![format!("{}.", summary.done)], changes, vec![shot.text]].concat();
        Ok(Output { text: lines.join("\n"), ..shot })
    }
}
