use std::{io, path::Path};

/// Shows a file in the file manager. The file itself is never opened, since a page may have chosen it.
pub fn reveal(file: &Path) -> io::Result<()> {
    if cfg!(target_os = "macos") {
        return tokio::process::Command::new("/usr/bin/open").arg("-R").arg(file).spawn().map(drop);
    }
    let folder = if file.is_dir() { Some(file) } else { file.parent() };
    open::that_detached(folder.ok_or(io::ErrorKind::NotFound)?)
}

/// Opens a document in its usual program. Any other file might be run, so it is only revealed.
pub fn open_file(file: &Path) -> io::Result<()> {
    if is_document(file) { open::that_detached(file) } else { reveal(file) }
}

/// Whether its usual program would only show it.
pub fn is_document(file: &Path) -> bool {
    const DOCUMENTS: &str = "txt text md markdown rst adoc org tex bib csv tsv log json yaml yml toml \
        ini srt vtt sql css rs go c h cpp java kt swift pdf docx xlsx pptx odt ods odp \
        png jpg jpeg gif webp";
    let extension = file.extension().unwrap_or_default();
    DOCUMENTS.split(' ').any(|listed| extension.eq_ignore_ascii_case(listed)) && !file.is_symlink()
}

/// Opens an http or https address in the user's own browser.
pub fn open_page(address: &str) -> std::io::Result<()> {
    match ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme)) {
        true => open::that_detached(address),
        false => Err(std::io::Error::other("only http and https links can be opened")),
    }
}
