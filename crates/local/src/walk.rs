//! The entries under a folder, in order of name.

use std::time::{Duration, Instant};

use ignore::{DirEntry, WalkBuilder};
use reins_host::{Workspace, ignores_all};
use reins_tool::{ToolError, refuse};

use crate::{file::File, moves::TRASH};

const TIME_LIMIT: Duration = Duration::from_secs(10);
pub(crate) const OUT_OF_TIME: &str = "(It stopped after 10 s. Give a narrower path.)";

pub(crate) struct Walk {
    entries: ignore::Walk,
    deadline: Instant,
    pub ran_out_of_time: bool,
}

impl Walk {
    /// Links are not followed, and credential files and the trash are left out. With no `depth` it goes all the
    /// way down, and leaves out what git ignores too.
    pub fn new(
        workspace: &Workspace,
        start: &File,
        depth: Option<usize>,
    ) -> Result<Self, ToolError> {
        if !start.real.exists() {
            return Err(start.missing());
        }
        let workspace = workspace.clone();
        // Reins's own folders ignore all that they hold, and a folder asked for by name is wanted.
        let obeys_git = depth.is_none() && !ignores_all(&start.real);
        // The walker reads the rules of every folder that it enters, and of those above.
        if start.real.ancestors().any(has_endless_rules) {
            refuse!(
                "A .gitignore in or above that folder is not a regular file, so it cannot be searched or listed."
            );
        }
        let trash = workspace.root().join(TRASH);
        let entries = WalkBuilder::new(&start.real)
            .standard_filters(false)
            .git_ignore(obeys_git)
            .parents(true)
            .max_depth(depth)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| {
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                !(workspace.is_forbidden(entry.path())
                    || entry.path() == trash
                    || is_folder && has_endless_rules(entry.path()))
            })
            .build();
        Ok(Self { entries, deadline: Instant::now() + TIME_LIMIT, ran_out_of_time: false })
    }
}

/// A cloned link can lead to a device or a pipe.
fn has_endless_rules(folder: &std::path::Path) -> bool {
    folder.join(".gitignore").metadata().is_ok_and(|rules| !rules.is_file() && !rules.is_dir())
}

impl Iterator for Walk {
    type Item = DirEntry;

    fn next(&mut self) -> Option<DirEntry> {
        self.ran_out_of_time = Instant::now() > self.deadline;
        if self.ran_out_of_time { None } else { self.entries.by_ref().flatten().next() }
    }
}
