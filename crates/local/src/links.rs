//! Hard links, through which a change to one file would reach others.

use crate::file::File;

/// Whether it has a name that could not be written to as freely, such as one outside the workspace.
#[cfg(unix)]
pub(crate) fn has_guarded_name(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;

    const MAX_SEARCHED: usize = 20_000;
    let Some(own) = file.real.metadata().ok().filter(|own| own.nlink() > 1) else { return false };
    let root = file.workspace().root();
    let is_plain_twin = |entry: &ignore::DirEntry| {
        let is_same =
            |other: std::fs::Metadata| (other.dev(), other.ino()) == (own.dev(), own.ino());
        let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
        entry.metadata().is_ok_and(is_same)
            && !reins_host::is_executed(relative)
            && file.workspace().shareable_file(&relative.to_string_lossy()).is_ok()
    };
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build();
    (entries.take(MAX_SEARCHED).flatten().filter(is_plain_twin).count() as u64) < own.nlink()
}

#[cfg(windows)]
pub(crate) fn has_guarded_name(file: &File) -> bool {
    let information = std::fs::File::open(&file.real).and_then(winapi_util::file::information);
    information.is_ok_and(|own| own.number_of_links() > 1)
}
