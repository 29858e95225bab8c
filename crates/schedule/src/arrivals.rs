//! The files that arrive in a folder, each once it has been written to its end. These calls block.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::{Duration, Instant, UNIX_EPOCH},
};

use reins_host::is_open_for_writing;

const QUIET: Duration = Duration::from_secs(2);
/// For a text that stops in the middle of a line, whose last value may be cut short.
const LONG_QUIET: Duration = Duration::from_secs(10);
const MOST_FILES: usize = 20_000;
/// What programs call a file while they write it, and what systems leave in folders.
const PASSING_ENDINGS: [&str; 10] = [
    "~",
    ".tmp",
    ".temp",
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".download",
    "thumbs.db",
    "desktop.ini",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Arrival {
    pub path: PathBuf,
    /// It changes whenever the file is written.
    pub key: String,
}

impl Arrival {
    /// Nothing unless it is a regular file. A link could lead to a file that nobody put there.
    fn of(path: PathBuf) -> Option<Self> {
        let about = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let written = about.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self {
            key: format!("{} {} {}", written.as_nanos(), about.len(), path.display()),
            path,
        })
    }

    pub fn is_unchanged(&self) -> bool {
        Self::of(self.path.clone()).as_ref() == Some(self)
    }

    fn quiet_needed(&self) -> Duration {
        let ends_well = || {
            let mut file = File::open(&self.path)?;
            let (mut first, mut last) = ([0; 2], [0; 2]);
            file.read_exact(&mut first)?;
            file.seek(SeekFrom::End(-2))?;
            file.read_exact(&mut last)?;
            // A workbook that is cut short cannot be read at all.
            io::Result::Ok(first == *b"PK" || last.iter().any(|byte| b"\r\n".contains(byte)))
        };
        if ends_well().unwrap_or_default() { QUIET } else { LONG_QUIET }
    }
}

/// By name, without hidden and passing ones. `folder` must have no link in it.
pub fn files_in(folder: &Path) -> io::Result<Vec<Arrival>> {
    if dunce::canonicalize(folder)? != folder {
        return Err(io::Error::other("it has become a link to another folder"));
    }
    let entries: Vec<_> = fs::read_dir(folder)?.take(MOST_FILES + 1).collect::<Result<_, _>>()?;
    if entries.len() > MOST_FILES {
        return Err(io::Error::other(format!("it has more than {MOST_FILES} files")));
    }
    let is_meant = |entry: &&fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !name.starts_with(['.', '~']) && !PASSING_ENDINGS.iter().any(|it| name.ends_with(it))
    };
    let mut files: Vec<_> =
        entries.iter().filter(is_meant).filter_map(|it| Arrival::of(it.path())).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

pub struct Arrivals {
    pub folder: PathBuf,
    /// The keys of the files that have their record.
    recorded: HashSet<String>,
    /// Since when each of the others has been as it is.
    settling: HashMap<String, Instant>,
}

impl Arrivals {
    pub fn new(folder: PathBuf, recorded: Vec<String>) -> Self {
        Self { folder, recorded: recorded.into_iter().collect(), settling: HashMap::new() }
    }

    /// The files that are whole and have no record yet.
    pub fn look(&mut self) -> io::Result<Vec<Arrival>> {
        let mut before = std::mem::take(&mut self.settling);
        let mut files = files_in(&self.folder)?;
        files.retain(|file| {
            if self.recorded.contains(&file.key) {
                return false;
            }
            let since = before.remove(&file.key).unwrap_or_else(Instant::now);
            self.settling.insert(file.key.clone(), since);
            since.elapsed() >= file.quiet_needed()
                && !is_open_for_writing(&file.path)
                && file.is_unchanged()
        });
        Ok(files)
    }

    pub fn note_recorded(&mut self, file: Arrival) {
        self.settling.remove(&file.key);
        self.recorded.insert(file.key);
    }

    /// Some file may be whole at a later look, though nothing more happens to it.
    pub fn is_settling(&self) -> bool {
        !self.settling.is_empty()
    }
}
