use std::sync::Arc;

use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::looking;
use crate::{Computer, Result, WindowKind, apps};

pub(super) struct Inspect(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Such as w12. The default is the one in front.
    window: Option<String>,
    /// Shows only lines that hold this text.
    query: Option<String>,
    /// Goes on from this line.
    from: Option<usize>,
}

impl Tool for Inspect {
    type Args = Args;
    const NAME: &'static str = "computer.inspect";
    const TITLE: &'static str = "Read a window";
    const DESCRIPTION: &'static str = "Reads a desktop app's window: its text, cells and controls, with refs, which are surer than coordinates.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let window = match args.window {
                    Some(name) => computer.window_named(&name)?,
                    None => {
                        let mut windows = computer.machine().windows()?.into_iter();
                        windows
                            .find(|window| {
                                window.kind == WindowKind::Ordinary && !window.is_reins()
                            })
                            .ok_or(ToolError::refused("No window is showing."))?
                    }
                };
                let facts = apps::judge(Some(&window), &(computer.rules)()?)?;
                let facts = Facts { only_reads: true, ..facts };
                let summary =
                    Summary::new(["Read", "Read"], format!("a window of {}", window.app_name()))
                        .detail("Window", shorten(&window.title, 200));
                Ok(looking(computer, facts, summary, move |computer| {
                    let outline = computer.outline(&window, args.query.as_deref(), args.from)?;
                    let inspected = Some((window.id, (computer.rules)()?.model_requests));
                    let mut memory = computer.memory();
                    (memory.window, memory.inspected) = (Some(window), inspected);
                    Ok(outline.into())
                }))
            })
            .await
    }
}
