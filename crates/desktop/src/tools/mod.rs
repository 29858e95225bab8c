//! One file a tool.

use std::sync::Arc;

use reins_policy::{Facts, Place, Tier};
use reins_tool::{Output, Prepared, Summary, ToolError};

use crate::{Computer, Modifier, Result, Window, WindowKind};

reins_tool::tools! { Arc<Computer>:
    screenshot::Screenshot,
    click::Click,
    type_text::Type,
    key::PressKey,
    scroll::Scroll,
    drag::Drag,
    move_to::Move,
    windows::Windows,
    inspect::Inspect,
    open::Open,
}

fn whole_screen() -> Facts {
    Facts {
        place: Some(Place::App(crate::WHOLE_SCREEN.into())),
        reads_private: true,
        ..Facts::new(Tier::Desktop)
    }
}

/// A call that sends no input.
fn looking(
    computer: &Arc<Computer>,
    facts: Facts,
    summary: Summary,
    look: impl FnOnce(&Arc<Computer>) -> Result<Output> + Send + Sync + 'static,
) -> Prepared {
    let computer = computer.clone();
    let title = summary.title.clone();
    Prepared::simple(facts, summary, move |_| async move {
        computer.hold(&title)?;
        computer.off_thread(look).await
    })
}

fn held(modifiers: Option<&str>) -> Result<Vec<Modifier>> {
    let names = modifiers.unwrap_or_default().split_terminator('+');
    names
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|cause| ToolError::refused(format!("In `hold`, {cause}.")))
}

fn with_held(summary: Summary, modifiers: &[Modifier]) -> Summary {
    let names: Vec<String> = modifiers.iter().map(|modifier| format!("{modifier:?}")).collect();
    if names.is_empty() {
        return summary;
    }
    let keys = names.join("+");
    Summary { done: format!("{} with {keys}", summary.done), ..summary }.detail("Holding", keys)
}

impl Computer {
    fn window_named(&self, name: &str) -> Result<Window> {
        let id = name.trim().trim_start_matches('w').parse().ok();
        let found = self
            .machine()
            .windows()?
            .into_iter()
            .find(|window| Some(window.id) == id && window.kind == WindowKind::Ordinary);
        found.ok_or_else(|| {
            ToolError::refused("No such window is showing. computer_windows lists them.")
        })
    }
}
