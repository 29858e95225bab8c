use reins_host::Workspace;
use reins_policy::{Facts, Tier};
use reins_tool::{Output, Prepared, Summary, Tool, ToolError, off_thread, quote};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    file::File,
    walk::{OUT_OF_TIME, Walk},
};

const MAX_ENTRIES: usize = 200;
const MAX_BYTES: usize = 16_000;

pub(crate) struct List(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: Option<String>,
    depth: Option<usize>,
    /// Entries to leave out, to go on.
    skip: Option<usize>,
}

impl Tool for List {
    type Args = Args;
    const NAME: &'static str = "local.list";
    const TITLE: &'static str = "List files";
    const DESCRIPTION: &'static str = "Lists files and dates in the workspace, the user's folder.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { path, depth, skip }: Args) -> Result<Prepared, ToolError> {
        let workspace = self.0.workspace.clone();
        let folder = File::named(&self.0.workspace, &path.unwrap_or_default())?;
        let place = if folder.shown == "." { "the workspace" } else { &folder.shown };
        let summary = Summary::new(["List", "Listed"], format!("the files in {place}"));
        let depth = depth.unwrap_or(1).max(1);
        let skip = skip.unwrap_or_default();
        Ok(Prepared::simple(Facts::private_read(), summary, move |_| {
            off_thread(move || list(&workspace, &folder, depth, skip))
        }))
    }
}

/// When it was last changed, by the user's clock.
fn date_of(file: &std::fs::Metadata) -> Option<String> {
    Some(jiff::ZonedDateTime::try_from(file.modified().ok()?).ok()?.strftime(", %F %R").to_string())
}

fn list(
    workspace: &Workspace,
    folder: &File,
    depth: usize,
    skip: usize,
) -> Result<Output, ToolError> {
    let mut walk = Walk::new(workspace, folder, Some(depth))?;
    let mut listing = String::new();
    let entries = walk.by_ref().filter(|entry| entry.depth() > 0 || !entry.path().is_dir());
    for (count, entry) in entries.skip(skip).enumerate() {
        if count == MAX_ENTRIES || listing.len() > MAX_BYTES {
            listing += &format!("(There are more. Go on with skip: {}.)", skip + count);
            break;
        }
        let name = workspace.shown(entry.path()).unwrap_or_default();
        let name = if name.contains(char::is_control) { quote(&name) } else { name };
        listing += &match entry.metadata() {
            Ok(found) if found.is_dir() => format!("{name}/\n"),
            Ok(found) if found.is_symlink() => format!("{name} (link)\n"),
            Ok(found) => {
                format!("{name} ({} bytes{})\n", found.len(), date_of(&found).unwrap_or_default())
            }
            Err(_) => format!("{name}\n"),
        };
    }
    if walk.ran_out_of_time {
        listing += OUT_OF_TIME;
    }
    Ok(if listing.is_empty() { "There is nothing there." } else { listing.trim_end() }
        .to_owned()
        .into())
}
