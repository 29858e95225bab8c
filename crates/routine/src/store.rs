//! The user's routines: one file each, in one folder.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use reins_formats::decode_text;
use reins_host::locked;
use reins_protocol::RoutineSummary;
use reins_tool::shorten;

use crate::{Result, Routine, file::MAX_BYTES};

const MAX_NAME_CHARS: usize = 60;
const MOST_LISTED: usize = 500;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    /// The app lists them every few seconds.
    listed: Arc<Mutex<HashMap<String, (Stamp, RoutineSummary)>>>,
}

/// At most one byte more than `limit`, and only from a regular file, which cannot block.
pub fn read_bounded(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_name(name: &str) -> Result<()> {
    let lower = name.to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&lower.as_str())
        || lower.len() == 4
            && (lower.starts_with("com") || lower.starts_with("lpt"))
            && lower.ends_with(|c: char| c.is_ascii_digit());
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_()".contains(c));
    match is_plain
        && !is_device
        && name.starts_with(char::is_alphanumeric)
        && name == name.trim()
        && name.chars().count() <= MAX_NAME_CHARS
    {
        true => Ok(()),
        false => Err(format!(
            "“{}” cannot name a routine. Use up to {MAX_NAME_CHARS} letters, digits, spaces, hyphens and underscores.",
            shorten(name, 80)
        )),
    }
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, listed: Arc::default() }
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        check_name(name)?;
        Ok(self.folder.join(format!("{name}.json")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).is_ok_and(|path| path.exists())
    }

    /// Whether a routine could be saved under that name.
    pub fn check_free(&self, name: &str, replace: bool) -> Result<()> {
        match self.path(name)?.exists() && !replace {
            true => Err(self.failure("save", name, &io::ErrorKind::AlreadyExists.into())),
            false => Ok(()),
        }
    }

    /// By its exact name, under which its rows are kept, even where the disk ignores capitals.
    pub fn check_exists(&self, name: &str) -> Result<()> {
        let names = self.names();
        if names.iter().all(|own| own != name)
            && names.iter().any(|own| own.to_lowercase() == name.to_lowercase())
        {
            return Err(self.failure("read", name, &io::ErrorKind::NotFound.into()));
        }
        fs::metadata(self.path(name)?).map(drop).map_err(|error| self.failure("read", name, &error))
    }

    /// A name that is free, from the first words of a title.
    pub fn propose_name(&self, title: &str) -> String {
        let words = title.split_whitespace().map(|word| word.trim_end_matches([',', '.', ':']));
        let words: Vec<&str> = words
            .filter(|word| check_name(word).is_ok() && word.chars().count() <= 12)
            .take(4)
            .collect();
        let stem = if words.is_empty() { "Routine".into() } else { words.join(" ") };
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        [stem.clone()].into_iter().chain(numbered).find(|name| !self.has(name)).unwrap_or_default()
    }

    pub fn load(&self, name: &str) -> Result<Routine> {
        self.load_with(name, Routine::parse)
    }

    /// For the user to correct.
    pub fn load_draft(&self, name: &str) -> Result<Routine> {
        self.load_with(name, Routine::parse_draft)
    }

    fn load_with(&self, name: &str, parse: fn(&str) -> Result<Routine>) -> Result<Routine> {
        let path = self.path(name)?;
        let bytes =
            read_bounded(&path, MAX_BYTES).map_err(|error| self.failure("read", name, &error))?;
        let text = reins_formats::delimited::with_even_line_ends(decode_text(&bytes));
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
        parse(&text)
            .map_err(|cause| format!("The routine {} cannot be used. {cause}", path.display()))
    }

    fn failure(&self, verb: &str, name: &str, error: &io::Error) -> String {
        match error.kind() {
            io::ErrorKind::NotFound => match self.names().join(", ") {
                names if names.is_empty() => {
                    format!("There is no routine “{name}”. None has been saved yet.")
                }
                names => {
                    format!("There is no routine “{name}”. There are: {}.", shorten(&names, 500))
                }
            },
            io::ErrorKind::AlreadyExists => {
                format!("There is already a routine “{name}”. Choose another name, or replace it.")
            }
            _ => {
                format!("Cannot {verb} the routine “{name}” in {}: {error}.", self.folder.display())
            }
        }
    }

    /// The version that it replaces is kept beside it.
    pub fn save(&self, name: &str, file: &str, replace: bool) -> Result<()> {
        let path = self.path(name)?;
        let routine = Routine::parse_draft(file)?;
        if let Some(problem) = routine.problems().first() {
            return Err(format!("It was not saved. {}", problem.text));
        }
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let draft = reins_host::synced_draft(&self.folder, routine.to_text().as_bytes())?;
            if replace && path.exists() {
                fs::copy(&path, path.with_extension("json.previous"))?;
            }
            match replace {
                true => reins_host::replace_with(draft, &path),
                false => draft.persist_noclobber(&path).map_err(io::Error::from),
            }
        };
        write().map_err(|error| self.failure("save", name, &error))
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        let path = self.path(name)?;
        let _ = fs::remove_file(path.with_extension("json.previous"));
        fs::remove_file(path).map_err(|error| self.failure("delete", name, &error))
    }

    fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<String> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
            .filter(|name| !name.starts_with('.'))
            .collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.truncate(MOST_LISTED);
        names
    }

    /// One that cannot be used is listed with the reason.
    pub fn list(&self) -> Vec<RoutineSummary> {
        let mut listed = locked(&self.listed);
        let mut earlier = std::mem::take(&mut *listed);
        let summary = |name: String| {
            let stamp = self.path(&name).ok().and_then(|path| {
                let about = fs::metadata(path).ok()?;
                Some((about.modified().ok()?, about.len()))
            });
            let summary = match earlier.remove(&name) {
                Some((then, summary)) if then == stamp => summary,
                _ => {
                    Routine::summary(name.clone(), self.load(&name).as_ref().map_err(Clone::clone))
                }
            };
            listed.insert(name, (stamp, summary.clone()));
            summary
        };
        self.names().into_iter().map(summary).collect()
    }
}
