use std::{path::Path, time::Duration};

use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::dom::{
    BackendNodeId, DescribeNodeParams, SetFileInputFilesParams,
};
use reins_policy::Tier;
use reins_tool::{Prepared, Summary, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Common;
use crate::{
    Browser, Fault, Result, Visit,
    act::Button,
    page::{Element, Target},
    step::Step,
};

pub(super) struct Upload(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    paths: Vec<String>,
    #[serde(flatten)]
    common: Common,
}

#[async_trait]
impl Tool for Upload {
    type Args = Args;
    const NAME: &'static str = "browser.upload";
    const TITLE: &'static str = "Upload files";
    const DESCRIPTION: &'static str =
        "Attaches workspace files to a file input, or to the button that opens the file chooser.";

    fn tier(_: &Args) -> Tier {
        Tier::Control
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        const MAX_FILES: usize = 20;
        if !(1..=MAX_FILES).contains(&args.paths.len()) {
            return Err(ToolError::refused(format!(
                "Give from 1 to {MAX_FILES} `paths` in the workspace."
            )));
        }
        let visit = self.0.visit(args.common.timeout.get()).await?;
        let files = real_paths(&visit, &args.paths)?;
        let element = visit.require(&args.target).await?;
        let summary = files.iter().fold(
            Summary::new(["Upload", "Uploaded"], format!("to {}", element.label())),
            |summary, file| summary.detail("File", file),
        );
        let step =
            Step::on_elements(visit, Tier::Control, &[&element], summary)?.with_facts(|facts| {
                (facts.carries_text, facts.consequence) = (true, element.consequence())
            });
        Ok(step.with_screenshot(args.common.screenshot).run(|visit| async move {
            if real_paths(&visit, &args.paths)? != files {
                return Err(Fault::refused(
                    "A path leads to another file than when it was approved. Call again.",
                ));
            }
            let files = readable_by_browser(&visit, files).await?;
            let cause = visit.begin(&element.document)?;
            let (session, input, multiple) = file_input(&visit, &element).await?;
            if files.len() > 1 && !multiple {
                return Err(Fault::refused("This input takes one file. Give one path."));
            }
            visit.begin_effect();
            let set = SetFileInputFilesParams {
                backend_node_id: Some(BackendNodeId::new(input)),
                ..SetFileInputFilesParams::new(files)
            };
            visit.acknowledged(visit.driver.cdp.send(&session, set)).await?;
            visit
                .conclude(
                    cause,
                    format!("Attached {} to {}.", args.paths.join(", "), element.line()),
                )
                .await
        }))
    }
}

fn real_paths(visit: &Visit, paths: &[String]) -> Result<Vec<String>> {
    paths
        .iter()
        .map(|path| {
            Ok(visit.driver.surroundings.workspace.shareable_file(path)?.to_string_lossy().into())
        })
        .collect()
}

/// A browser in bubblewrap cannot see the workspace, so it is given copies.
async fn readable_by_browser(visit: &Visit, files: Vec<String>) -> Result<Vec<String>> {
    if !visit.driver.in_bubblewrap {
        return Ok(files);
    }
    let mut copies = Vec::new();
    for file in &files {
        let copied = async {
            let copy = tempfile::tempdir_in(visit.driver.scratch())?
                .keep()
                .join(Path::new(file).file_name().unwrap_or_default());
            tokio::fs::copy(file, &copy).await.map(|_| copy.to_string_lossy().into())
        };
        copies.push(copied.await.map_err(|error| {
            Fault::refused(format!("Cannot pass {file} to the browser: {error}."))
        })?);
    }
    Ok(copies)
}

/// The input's session and node, and whether it takes several files.
async fn file_input(visit: &Visit, element: &Element) -> Result<(String, i64, bool)> {
    const CHOOSER_WAIT: Duration = Duration::from_millis(1500);
    let document = &element.document;
    if let Some(input) =
        visit.ask_for_node(document, "fileInput", json!({ "id": element.id })).await?
    {
        let node = &visit
            .send(
                &document.session,
                DescribeNodeParams { object_id: Some(input.into()), ..Default::default() },
            )
            .await?["node"];
        let has = |name: &str| {
            node["attributes"]
                .as_array()
                .into_iter()
                .flatten()
                .step_by(2)
                .any(|attribute| attribute == name)
        };
        if has("disabled") {
            return Err(Fault::refused(
                "The file input is disabled. Do what the page asks for first.",
            ));
        }
        return Ok((
            document.session.clone(),
            node["backendNodeId"].as_i64().ok_or(Fault::Gone)?,
            has("multiple"),
        ));
    }
    visit.click(element, Button::Left, 1).await?;
    let chooser = visit.until(visit.within(CHOOSER_WAIT), |tab| tab.chooser.take()).await?;
    let chooser = chooser.ok_or_else(|| {
        Fault::failed(format!(
            "{} was clicked, but no file chooser opened. Use the file input, or the button for it.",
            element.line()
        ))
    })?;
    if visit.admit(&chooser.frame).await? != element.site {
        return Err(Fault::failed(
            "The file chooser belongs to another site than the one approved, so nothing was attached.",
        ));
    }
    Ok((chooser.session, chooser.input, chooser.multiple))
}
