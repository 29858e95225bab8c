use reins_page::{Act, Done};
use reins_policy::{Consequence, Tier};
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    act::{Chord, check_edit},
    page::{Element, Target},
    step::Step,
};

const MOST_REPEATS: u8 = 100;

pub(super) struct PressKey(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    key: String,
    /// Repeats an arrow key.
    times: Option<u8>,
    #[serde(flatten)]
    target: Target,
    #[serde(flatten)]
    common: Common,
}

impl Tool for PressKey {
    type Args = Args;
    const NAME: &'static str = "browser.press_key";
    const TITLE: &'static str = "Press a key";
    const DESCRIPTION: &'static str = "Presses a key or chord, such as Enter, ArrowDown or Control+a, on a target or at the focus.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let chord: Chord = args.key.parse()?;
        let times = args.times.unwrap_or(1);
        // One approval must not send or delete twice.
        let most = if chord.key_name().starts_with("Arrow") { MOST_REPEATS } else { 1 };
        if !(1..=most).contains(&times) {
            refuse!("`times` must be 1, or for an arrow key up to {MOST_REPEATS}.");
        }
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        // What is judged and approved must be what gets the key, not a container round it.
        let element = match call.locate(&args.target).await? {
            Some(element) if !call.surrounds_focus(&element).await? => element,
            _ => call.focused().await?,
        };
        if chord.enters_text() {
            check_edit(&element, "")?;
        }
        let consequence = match chord.key_name() {
            "Enter" => element.consequence_of_enter(),
            " " => element.consequence(),
            "Delete" | "Backspace" if !element.takes_text() => Some(Consequence::Deletes),
            _ => None,
        };
        let step = Step::acting(call, Act::Press { key: args.key.clone(), times }, &[&element])?
            .with_facts(|facts| facts.carries_text = chord.enters_text())
            .sending(consequence, 0)
            .await?;
        Ok(step.with_screenshot(args.common.screenshot).run(move |call| async move {
            let mut cause = call.begin(&element.document)?;
            cause.typed = chord.enters_text() && element.takes_text();
            call.press_on(&element, &chord).await?;
            let pressed = |count, focus| Done::Pressed {
                key: args.key.clone(),
                times: count,
                of: times,
                on: element.mention(),
                focus,
            };
            for count in 1..times {
                let again = press_again(&call, &element, &chord).await;
                again.map_err(|fault| fault.after([pressed(count, None)]))?;
            }
            let settled = call.settle(&cause).await;
            let focus = call.focused().await.ok();
            let focus =
                focus.filter(|now| now.number != element.number && now.site == element.site);
            call.report(vec![pressed(times, focus.map(|now| now.mention()))], settled).await
        }))
    }
}

async fn press_again(call: &TabCall, element: &Element, chord: &Chord) -> Result<()> {
    call.check_time()?;
    let now = call.focused().await?;
    if now.number != element.number {
        return Err(Fault::failed("The focus moved, or its element changed.")
            .advise("Read the page again."));
    }
    call.press_on(element, chord).await
}
