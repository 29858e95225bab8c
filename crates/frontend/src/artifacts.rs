//! The screenshots, traces, downloads and written files in the workspace, and which session saved each.

use std::{
    collections::HashMap,
    fs::{self, Metadata},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reins_browser::{ARTIFACTS, DOWNLOADS};
use reins_config::Workplace;
use reins_documents::{Kind, Piece, Wanted, is_document};
use reins_formats::{decode_response, looks_binary};
use reins_host::{Error, Result, off_thread};
use reins_journal::{Journal, SavedFile};
use reins_protocol::{Artifact, ArtifactKind, DocumentPart, Reply};

const FOLDERS: [&str; 2] = [ARTIFACTS, DOWNLOADS];
const LISTED: usize = 2000;
const PREVIEW_BYTES: u64 = 64_000;
const PREVIEW_CHARS: usize = 20_000;
const MAX_IMAGE_BYTES: u64 = 20_000_000;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub(crate) struct Artifacts {
    pub place: Arc<Workplace>,
    /// It knows which session saved which file.
    pub journal: Journal,
}

impl Artifacts {
    pub async fn list(&self) -> Result<Reply> {
        let own = self.clone();
        let mut saved = self.saved_files().await?;
        let list = move || {
            let mut files = own.files();
            let written = saved.keys().filter(|path| kind_of(path) == ArtifactKind::Written);
            files
                .extend(written.filter_map(|path| {
                    Some((path.clone(), own.file(path).ok()?.metadata().ok()?))
                }));
            files.sort_by_key(|(_, file)| std::cmp::Reverse(SavedFile::stamp(file).1));
            let bytes = files.iter().map(|(_, file)| file.len()).sum();
            let omitted = files.len().saturating_sub(LISTED);
            let artifact = |(path, file): (String, Metadata)| Artifact {
                name: path.rsplit('/').next().unwrap_or_default().into(),
                kind: kind_of(&path),
                bytes: file.len(),
                saved_at: SavedFile::stamp(&file).1,
                session_id: saved
                    .remove(&path)
                    .filter(|saved| {
                        kind_of(&path) == ArtifactKind::Written || is_as_saved(saved, &file)
                    })
                    .map(|saved| saved.session_id),
                is_image: file.len() <= MAX_IMAGE_BYTES
                    && start_of(&own.place.workspace.root().join(&path), 12)
                        .is_ok_and(|start| image_type(&start).is_some()),
                path,
            };
            Reply::Artifacts {
                artifacts: files.into_iter().take(LISTED).map(artifact).collect(),
                bytes,
                omitted,
            }
        };
        off_thread(list).await
    }

    /// Its media type and bytes, only if they are those of a plain image.
    pub fn image(&self, path: &str) -> Option<(&'static str, Vec<u8>)> {
        let bytes = start_of(&self.file(path).ok()?, MAX_IMAGE_BYTES).ok()?;
        Some((image_type(&bytes)?, bytes))
    }

    /// A PNG of a PDF's page.
    pub fn page(&self, path: &str, page: usize) -> Option<Vec<u8>> {
        Some(reins_documents::picture(path, &self.document(path).ok()?, page).ok()?.1)
    }

    fn document(&self, path: &str) -> Result<Vec<u8>> {
        const LIMIT: u64 = reins_documents::MAX_MEGABYTES;
        let file = self.file(path)?;
        match file.metadata().is_ok_and(|own| own.len() > LIMIT * 1_000_000) {
            true => Err(Error::new(format!("It is over {LIMIT} MB, and too large to preview."))),
            false => start_of(&file, LIMIT * 1_000_000),
        }
    }

    /// It blocks.
    pub fn preview(&self, path: &str) -> Result<Reply> {
        let mut bytes = start_of(&self.file(path)?, PREVIEW_BYTES + 1)?;
        if is_document(path, &bytes) {
            let wanted = Wanted { chars: PREVIEW_CHARS, ..Wanted::default() };
            let excerpt = reins_documents::read(path, &self.document(path)?, wanted)?;
            let part = |piece: &Piece| DocumentPart {
                label: piece.label.to_string(),
                notes: piece.notes.clone(),
                markdown: piece.body(),
            };
            return Ok(Reply::DocumentPreview {
                about: excerpt.about(),
                pages: (excerpt.kind == Kind::Pdf).then_some(excerpt.count),
                parts: excerpt.pieces.iter().map(part).collect(),
                truncated: excerpt.next.is_some(),
            });
        }
        let truncated = bytes.len() as u64 > PREVIEW_BYTES;
        bytes.truncate(PREVIEW_BYTES as usize);
        let text = decode_response(&bytes, "");
        Ok(Reply::Preview { text: (!looks_binary(&text)).then(|| text.into()), truncated })
    }

    /// Deletes as many as it can, and names the first that it could not.
    pub async fn delete(&self, paths: &[String]) -> Result<()> {
        let mut failure = None;
        for path in paths.iter().filter(|path| kind_of(path) != ArtifactKind::Written) {
            if kind_of(path) == ArtifactKind::Screenshot
                && let Some((_, png)) = self.image(path)
            {
                self.journal.delete_copies_of(&png).await?;
            }
            match self.file(path).map(fs::remove_file) {
                Ok(Err(error)) => {
                    failure = failure.or(Some(format!("Cannot delete {path}: {error}.")))
                }
                _ => self.journal.forget_saved_file(&self.place.path(), path).await?,
            }
        }
        Ok(failure.map_or(Ok(()), Err)?)
    }

    /// Spares any file that Reins did not save, or that someone has changed since.
    pub async fn clean_up(&self) -> Result<()> {
        let Some(days) = self.place.config.current()?.browser.keep_artifacts_days else {
            return Ok(());
        };
        let saved = self.saved_files().await?;
        let is_due = |(path, file): &(String, Metadata)| {
            saved.get(path).is_some_and(|saved| is_as_saved(saved, file))
                && file
                    .modified()
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > DAY * days))
        };
        let due: Vec<String> =
            self.files().into_iter().filter(is_due).map(|(path, _)| path).collect();
        self.delete(&due).await
    }

    pub fn file(&self, path: &str) -> Result<PathBuf> {
        let workspace = &self.place.workspace;
        let found = match kind_of(path) {
            ArtifactKind::Written => workspace.shareable_file(path).ok(),
            _ => FOLDERS.iter().find_map(|folder| workspace.output_file(folder, path)),
        };
        found.ok_or_else(|| Error::new("That file is no longer in the workspace."))
    }

    fn files(&self) -> Vec<(String, Metadata)> {
        FOLDERS.iter().flat_map(|folder| self.place.workspace.output_files(folder)).collect()
    }

    async fn saved_files(&self) -> Result<HashMap<String, SavedFile>> {
        let saved = self.journal.saved_files(&self.place.path()).await?;
        Ok(saved.into_iter().map(|file| (file.path.clone(), file)).collect())
    }
}

fn is_as_saved(saved: &SavedFile, file: &Metadata) -> bool {
    (saved.bytes, saved.modified) == SavedFile::stamp(file)
}

fn kind_of(path: &str) -> ArtifactKind {
    match path.rsplit_once('/') {
        Some((DOWNLOADS, _)) => ArtifactKind::Download,
        Some((ARTIFACTS, name)) if name.ends_with(".png") => ArtifactKind::Screenshot,
        Some((ARTIFACTS, _)) => ArtifactKind::Trace,
        _ => ArtifactKind::Written,
    }
}

fn start_of(file: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = fs::File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| format!("Cannot read {}: {error}.", file.display()))?;
    Ok(bytes)
}

/// By content, since a page chooses the name. SVG is a document, and is left out.
fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}
