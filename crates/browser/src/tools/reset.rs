use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError};

use super::NoArgs;
use crate::{Browser, Result, step::errand};

pub(super) struct Reset(pub Browser);

impl Tool for Reset {
    type Args = NoArgs;
    const NAME: &'static str = "browser.reset";
    const TITLE: &'static str = "Let go of the browser";
    const DESCRIPTION: &'static str = "Lets go of the browser, and closes one that Reins started.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, _: NoArgs) -> Result<Prepared, ToolError> {
        let browser = self.0.clone();
        Ok(errand(
            Facts::new(Tier::Control),
            Summary::new(["Let go of", "Let go of"], "the browser"),
            |permit| async move {
                permit.begin_effect();
                browser.release().await;
                Ok("Let go of the browser. browser_navigate starts afresh.".to_owned())
            },
        ))
    }
}
