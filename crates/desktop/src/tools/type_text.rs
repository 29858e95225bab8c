use std::sync::Arc;

use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Computer, Element, Result, aim::Target, gesture::password_field, input::Gesture};

const MAX_CHARS: usize = 20_000;

pub(super) struct Type(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    text: String,
    /// Selects all that the field holds first. Otherwise the text is added to it.
    #[serde(default)]
    replace: bool,
    /// Inserts it with no keys, so that autocorrect leaves it alone. A line end is then no Enter.
    #[serde(default)]
    exact: bool,
}

impl Tool for Type {
    type Args = Args;
    const NAME: &'static str = "computer.type";
    const TITLE: &'static str = "Type on the desktop";
    const DESCRIPTION: &'static str = "Clicks at x, y or a ref in a desktop app, then types text. With no target it types at the caret of the last app used.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let text = args.text.replace("\r\n", "\n").replace('\r', "\n");
                if !(1..=MAX_CHARS).contains(&text.chars().count()) {
                    refuse!(
                        "Give a `text` of 1 to {MAX_CHARS} characters. Type a longer one in parts."
                    );
                }
                if text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
                    refuse!("The `text` holds a control character. Press keys with computer_key.");
                }
                let aim = computer.aim_keys(&args.target)?;
                if aim.element.as_ref().is_some_and(|element| element.states.contains(&"password"))
                {
                    return Err(password_field());
                }
                let place = aim.point.map(|_| format!(" into {}", aim.label)).unwrap_or_default();
                let place = format!(
                    "“{}”{place}",
                    shorten(&text.replace('\n', "⏎").replace('\t', "⇥"), 40).trim()
                );
                let is_field =
                    |it: &Element| matches!(it.role, Some("textbox" | "combobox" | "spinbutton"));
                if args.replace && !aim.control().is_some_and(is_field) {
                    refuse!("`replace` needs a text field as its target.");
                }
                let place = if args.replace {
                    format!("{place}, in place of what it holds,")
                } else {
                    place
                };
                let summary = Summary::new(["Type", "Typed"], place).detail("Text", &text);
                computer.act(
                    vec![aim],
                    Gesture::Type { text, is_exact: args.exact, replaces: args.replace },
                    summary,
                )
            })
            .await
    }
}
