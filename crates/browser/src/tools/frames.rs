use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError, shorten};

use super::{DEFAULT_TIMEOUT, NoArgs};
use crate::{Browser, Result, state::without_queries, step::Step};

pub(super) struct Frames(pub Browser);

impl Tool for Frames {
    type Args = NoArgs;
    const NAME: &'static str = "browser.frames";
    const TITLE: &'static str = "List the page's frames";
    const DESCRIPTION: &'static str = "Lists the page's frames. Reads already include them.";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, _: NoArgs) -> Result<Prepared, ToolError> {
        const LISTED: usize = 50;
        let call = self.0.tab_call(DEFAULT_TIMEOUT).await?;
        Ok(Step::on_page(
            call,
            Tier::Command,
            Summary::new(["List", "Listed"], "the page's frames"),
        )
        .await?
        .run(|call| async move {
            call.showable_page().await?;
            call.with_tab(|tab| {
                let documents = tab.documents();
                let lines = documents.iter().take(LISTED).map(|document| {
                    let role = match tab.lineage(&document.frame).count() {
                        _ if document.frame == tab.target => "page".into(),
                        ..=2 => "frame".into(),
                        depth => format!("frame (depth {})", depth - 1),
                    };
                    format!(
                        "{role} {}",
                        shorten(&without_queries(&tab.frames[&document.frame].url), 200)
                    )
                });
                let more = (documents.len() > LISTED)
                    .then(|| format!("And {} more.", documents.len() - LISTED));
                lines.chain(more).collect::<Vec<_>>().join("\n")
            })
        }))
    }
}
