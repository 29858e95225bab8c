use std::fs::DirEntry;

use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::listing;
use crate::{Browser, Fault, Happening, Result, step::errand, surroundings::ARTIFACTS};

pub(super) struct Artifacts(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(default)]
    action: Kind,
    name: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    List,
    Delete,
}

impl Tool for Artifacts {
    type Args = Args;
    const NAME: &'static str = "browser.artifacts";
    const TITLE: &'static str = "Manage screenshots and traces";
    const DESCRIPTION: &'static str = "Lists saved screenshots and traces, or deletes one.";
    const TIER: Tier = Tier::Command;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        const LISTED: usize = 50;
        let browser = self.0.clone();
        let facts = Facts::new(Tier::Command);
        if args.action == Kind::List {
            return Ok(errand(
                facts,
                Summary::new(["List", "Listed"], "saved screenshots and traces"),
                |_| async move {
                    let saved = saved(&browser)?;
                    let line = |entry: &DirEntry| {
                        format!(
                            "{ARTIFACTS}/{} ({} bytes)",
                            entry.file_name().display(),
                            entry.metadata().map_or(0, |file| file.len())
                        )
                    };
                    let more = (saved.len() > LISTED)
                        .then(|| format!("And {} older ones.", saved.len() - LISTED));
                    Ok(listing(
                        saved.iter().take(LISTED).map(line).chain(more).collect(),
                        "No screenshots or traces are saved.",
                    ))
                },
            ));
        }
        let name = args.name.ok_or_else(|| {
            ToolError::refused(
                "Give the `name` of the file to delete. The `list` action shows them.",
            )
        })?;
        let name = name
            .strip_prefix(ARTIFACTS)
            .map_or(name.as_str(), |rest| rest.trim_start_matches('/'))
            .to_owned();
        Ok(errand(
            facts,
            Summary::new(["Delete", "Deleted"], shorten(&name, 80)),
            |permit| async move {
                // Chosen from the listing, so that no name can reach outside the folder.
                let entry =
                    saved(&browser)?.into_iter().find(|entry| entry.file_name() == name.as_str());
                let entry = entry.ok_or_else(|| {
                    Fault::refused("There is no saved screenshot or trace of that name.")
                        .advise("The `list` action shows them.")
                })?;
                let png = name.ends_with(".png").then(|| std::fs::read(entry.path()).ok());
                permit.begin_effect();
                std::fs::remove_file(entry.path())
                    .map_err(|error| Fault::failed(format!("Cannot delete {name}: {error}.")))?;
                if let Some(png) = png.flatten() {
                    browser.surroundings.tell(Happening::Deleted(png));
                }
                Ok(format!("Deleted {name}."))
            },
        ))
    }
}

/// Newest first.
fn saved(browser: &Browser) -> Result<Vec<DirEntry>> {
    let entries = std::fs::read_dir(browser.surroundings.workspace.output_folder(ARTIFACTS)?)
        .into_iter()
        .flatten()
        .flatten();
    let mut saved: Vec<DirEntry> = entries
        .filter(|entry| {
            entry.path().extension().is_some_and(|kind| kind == "png" || kind == "json")
        })
        .collect();
    saved.sort_by_cached_key(|entry| {
        std::cmp::Reverse(entry.metadata().and_then(|file| file.modified()).ok())
    });
    Ok(saved)
}
