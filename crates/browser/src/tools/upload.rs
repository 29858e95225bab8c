use std::{path::Path, time::Duration};

use chromiumoxide::cdp::browser_protocol::dom::{
    BackendNodeId, DescribeNodeParams, SetFileInputFilesParams,
};
use reins_page::{Act, Click, Done};
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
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

impl Tool for Upload {
    type Args = Args;
    const NAME: &'static str = "browser.upload";
    const TITLE: &'static str = "Upload files";
    const DESCRIPTION: &'static str =
        "Attaches workspace files to a file input, its button, or a drop zone.";
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        const MAX_FILES: usize = 20;
        if !(1..=MAX_FILES).contains(&args.paths.len()) {
            refuse!("Give from 1 to {MAX_FILES} `paths` in the workspace.");
        }
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let files = real_paths(&call, &args.paths)?;
        let element = call.require(&args.target.as_field()).await?;
        let step = Step::acting(call, Act::Upload { files: files.clone() }, &[&element])?
            .with_facts(|facts| {
                (facts.carries_text, facts.consequence) = (true, element.consequence())
            });
        Ok(step.with_screenshot(args.common.screenshot).run(|call| async move {
            if real_paths(&call, &args.paths)? != files {
                return Err(Fault::refused(
                    "A path leads to another file than when it was approved.",
                )
                .advise("Call again."));
            }
            let files = readable_by_browser(&call, files).await?;
            let cause = call.begin(&element.document)?;
            attach(&call, &element, files).await?;
            call.conclude(cause, [Done::Attached { files: args.paths, to: element.mention() }])
                .await
        }))
    }
}

fn real_paths(call: &TabCall, paths: &[String]) -> Result<Vec<String>> {
    paths
        .iter()
        .map(|path| {
            Ok(call.driver.surroundings.workspace.shareable_file(path)?.to_string_lossy().into())
        })
        .collect()
}

/// A browser in bubblewrap cannot see the workspace, so it is given copies.
async fn readable_by_browser(call: &TabCall, files: Vec<String>) -> Result<Vec<String>> {
    if !call.driver.in_bubblewrap {
        return Ok(files);
    }
    let mut copies = Vec::new();
    for file in &files {
        let copied = async {
            let copy = tempfile::tempdir_in(call.driver.scratch())?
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

/// A file input, wherever on the tab it is.
struct Input {
    session: String,
    node: i64,
    multiple: bool,
}

async fn attach(call: &TabCall, element: &Element, files: Vec<String>) -> Result<()> {
    let is_zone = element.facts.role == "dropzone";
    let input = match own_input(call, element).await? {
        Some(input) => input,
        None if is_zone && call.drop_files(element, &files).await? => return Ok(()),
        None => match chooser_input(call, element).await? {
            Some(input) => input,
            None if !is_zone && call.drop_files(element, &files).await? => return Ok(()),
            None => {
                let label = element.target.label();
                let cause = format!(
                    "{label} was clicked, but no file chooser opened, and it takes no dropped files."
                );
                return Err(
                    Fault::failed(cause).advise("Use the file input, or the button for it.")
                );
            }
        },
    };
    if files.len() > 1 && !input.multiple {
        return Err(Fault::refused("This input takes one file.").advise("Give one path."));
    }
    call.begin_effect();
    let set = SetFileInputFilesParams {
        backend_node_id: Some(BackendNodeId::new(input.node)),
        ..SetFileInputFilesParams::new(files)
    };
    call.acknowledged(call.driver.cdp.send(&input.session, set)).await
}

/// The input that the element is, labels or wraps.
async fn own_input(
    call: &TabCall,
    Element { document, id, .. }: &Element,
) -> Result<Option<Input>> {
    let Some(input) = call.ask_for_node(document, "fileInput", json!({ "id": id })).await? else {
        return Ok(None);
    };
    let describe = DescribeNodeParams { object_id: Some(input.into()), ..Default::default() };
    let node = &call.send(&document.session, describe).await?["node"];
    let has = |name: &str| {
        let attributes = node["attributes"].as_array().into_iter().flatten();
        attributes.step_by(2).any(|attribute| attribute == name)
    };
    if has("disabled") {
        return Err(Fault::refused("The file input is disabled.")
            .advise("Do what the page asks for first."));
    }
    let session = document.session.clone();
    let node = node["backendNodeId"].as_i64().ok_or(Fault::Gone)?;
    Ok(Some(Input { session, node, multiple: has("multiple") }))
}

/// The input whose chooser a click on the element opens.
async fn chooser_input(call: &TabCall, element: &Element) -> Result<Option<Input>> {
    const CHOOSER_WAIT: Duration = Duration::from_millis(1500);
    call.click(element, &Click::default()).await?;
    let chooser = call.until(call.within(CHOOSER_WAIT), |tab| tab.chooser.take()).await?;
    let Some(chooser) = chooser else { return Ok(None) };
    if call.admit(&chooser.frame).await? != element.site {
        return Err(Fault::failed(
            "The file chooser belongs to another site than the one approved, so nothing was attached.",
        ));
    }
    Ok(Some(Input { session: chooser.session, node: chooser.input, multiple: chooser.multiple }))
}
