//! What each change to a file replaced, so that it can be undone.
//!
//! Change N is `N.json` and, if it wrote a file that existed, `N.before`. Both are on the disk before
//! a file is touched. Undoing goes by what the file holds, so it can be repeated after a kill at any point.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use reins_host::{Workspace, private_folder, synced_draft};
use reins_tool::ToolError;
use serde::{Deserialize, Serialize};

use crate::{
    file::{Content, File, MAX_READ_MEGABYTES, hash},
    moves::{Moves, Reversal},
};

/// The changes of one session and its subagents.
#[derive(Clone)]
pub struct History {
    pub(crate) folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    Written(Written),
    Moved(Moves),
}

impl Entry {
    /// The files and folders that it bears on.
    fn places(&self) -> Vec<PathBuf> {
        match self {
            Self::Written(own) => vec![own.workspace.join(&own.path)],
            Self::Moved(Moves { workspace, moves, .. }) => {
                let sources = moves.iter().filter(|own| own.copy.is_none()).map(|own| &own.from);
                moves
                    .iter()
                    .map(|own| &own.to)
                    .chain(sources)
                    .map(|it| workspace.join(it))
                    .collect()
            }
        }
    }
}

fn overlap(some: &[PathBuf], others: &[PathBuf]) -> bool {
    some.iter()
        .any(|one| others.iter().any(|other| one.starts_with(other) || other.starts_with(one)))
}

#[derive(Serialize, Deserialize)]
struct Written {
    workspace: PathBuf,
    path: String,
    existed: bool,
    /// The SHA-256 of what was written.
    after: String,
    /// How many folders above the file were made for it.
    new_folders: usize,
}

impl Written {
    fn file(&self) -> Result<File, ToolError> {
        let file = File::named(&Workspace::open(&self.workspace)?, &self.path)?;
        match file.shown == self.path {
            true => Ok(file),
            false => Err(ToolError::refused(format!("{} now leads somewhere else.", self.path))),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// The latest that has not been undone.
    Last,
    One(u32),
}

#[derive(Debug, Default, PartialEq)]
pub struct Undone {
    pub changes: Vec<u32>,
    /// The files that were put back, by their paths in the workspace.
    pub restored: Vec<String>,
    /// The files that were left alone, since they hold something that the session did not write.
    pub changed_since: Vec<String>,
    /// Why others could not be put back.
    pub failures: Vec<String>,
}

fn add_once(paths: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for path in more {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
}

impl History {
    /// `session` is the folder that is deleted with the session.
    pub fn in_folder(session: &Path) -> Self {
        Self { folder: session.join("changes") }
    }

    fn path(&self, change: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("{change}.{extension}"))
    }

    /// Newest first. With no extension, of every file.
    fn numbers(&self, extension: Option<&str>) -> Vec<u32> {
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (number, own) = name.split_once('.')?;
            number.parse().ok().filter(|_| extension.is_none_or(|wanted| wanted == own))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut numbers: Vec<u32> = entries.filter_map(number).collect();
        numbers.sort_by(|a, b| b.cmp(a));
        numbers
    }

    pub(crate) fn store(&self, path: PathBuf, bytes: &[u8]) -> io::Result<()> {
        reins_host::replace_with(synced_draft(&self.folder, bytes)?, &path)?;
        Ok(())
    }

    /// Whether there is room, and leave, to keep these bytes.
    pub(crate) fn can_keep(&self, bytes: &[u8]) -> bool {
        private_folder(&self.folder).and_then(|()| synced_draft(&self.folder, bytes)).is_ok()
    }

    fn next_number(&self) -> io::Result<u32> {
        private_folder(&self.folder)?;
        let mut change = self.numbers(None).first().map_or(1, |last| last + 1);
        // A subagent may be changing another file just now.
        while let Err(error) = fs::File::create_new(self.path(change, "before")) {
            if error.kind() != io::ErrorKind::AlreadyExists {
                return Err(error);
            }
            change += 1;
        }
        Ok(change)
    }

    /// Returns the change's number.
    pub(crate) fn keep_moves(&self, moves: &Moves) -> io::Result<u32> {
        self.commit(self.next_number()?, moves)
    }

    /// Returns the change's number.
    pub(crate) fn keep(
        &self,
        file: &File,
        before: Option<&Content>,
        after: &[u8],
    ) -> io::Result<u32> {
        let change = self.next_number()?;
        if let Some(Content { bytes, permissions }) = before {
            self.store(self.path(change, "before"), bytes)?;
            fs::set_permissions(self.path(change, "before"), permissions.clone())?;
        }
        let entry = Written {
            workspace: file.workspace().root().into(),
            path: file.shown.clone(),
            existed: before.is_some(),
            after: hash(after),
            new_folders: file.real.ancestors().skip(1).take_while(|at| !at.exists()).count(),
        };
        self.commit(change, &entry)
    }

    fn commit(&self, change: u32, entry: &impl Serialize) -> io::Result<u32> {
        self.store(self.path(change, "json"), &serde_json::to_vec(entry)?)?;
        // Not every system can sync a folder.
        let _ = fs::File::open(&self.folder).and_then(|folder| folder.sync_all());
        Ok(change)
    }

    /// For a change that turned out not to be made.
    pub(crate) fn forget(&self, change: u32) {
        let _ = fs::remove_file(self.path(change, "json"));
    }

    fn entry(&self, change: u32, extension: &str) -> io::Result<Entry> {
        Ok(serde_json::from_slice(&fs::read(self.path(change, extension))?)?)
    }

    fn any_entry(&self, change: u32) -> io::Result<Entry> {
        self.entry(change, "json").or_else(|_| self.entry(change, "undone"))
    }

    /// Where the file of that change is, or the folder that holds all its files.
    pub fn file_of(&self, change: u32) -> Option<PathBuf> {
        match self.any_entry(change).ok()? {
            Entry::Written(own) => Some(own.workspace.join(own.path)),
            Entry::Moved(Moves { workspace, moves, .. }) => {
                let holds_all =
                    |place: &&Path| moves.iter().all(|own| Path::new(&own.to).starts_with(place));
                Some(workspace.join(Path::new(&moves.first()?.to).ancestors().find(holds_all)?))
            }
        }
    }

    pub(crate) fn changed_file(&self, change: u32) -> Result<File, ToolError> {
        match self.any_entry(change).map_err(failed)? {
            Entry::Written(own) => own.file(),
            Entry::Moved(_) => Err(ToolError::refused("That change wrote no file.")),
        }
    }

    /// Newest first. A change lies under the later ones to its files, which are undone with it.
    fn within(&self, scope: Scope) -> Vec<(u32, io::Result<Entry>)> {
        let numbers = self.numbers(Some("json")).into_iter().rev();
        let mut changes: Vec<_> =
            numbers.map(|change| (change, self.entry(change, "json"))).collect();
        if let Scope::One(wanted) = scope {
            let mut under = Vec::new();
            changes.retain(|(change, entry)| {
                let places = entry.as_ref().map(Entry::places).unwrap_or_default();
                let is_in = *change == wanted || overlap(&places, &under);
                under.extend(places.into_iter().filter(|_| is_in));
                is_in
            });
        }
        changes.reverse();
        changes
    }

    /// In the files that `overwrites` names, what someone else wrote since is replaced too.
    pub fn undo(&self, scope: Scope, overwrites: impl Fn(&str) -> bool) -> Undone {
        let mut undone = Undone::default();
        let mut stuck = Vec::new();
        for (change, entry) in self.within(scope) {
            let places = entry.as_ref().map(Entry::places).unwrap_or_default();
            // An earlier change cannot be judged while a later one still lies over it.
            if overlap(&places, &stuck) {
                stuck.extend(places);
                continue;
            }
            let Reversal { restored, changed_since, failures } = entry
                .map_err(failed)
                .and_then(|entry| self.reverse(change, &entry, &overwrites))
                .unwrap_or_else(|error| Reversal {
                    failures: vec![(error.message, true)],
                    ..Reversal::default()
                });
            let is_over =
                changed_since.is_empty() && failures.iter().all(|(_, may_pass)| !may_pass);
            let was_needed = restored.len() + changed_since.len() + failures.len() > 0;
            let note = || fs::rename(self.path(change, "json"), self.path(change, "undone"));
            match is_over.then(note) {
                Some(Ok(())) => undone.changes.push(change),
                unnoted => {
                    stuck.extend(places);
                    add_once(
                        &mut undone.failures,
                        unnoted.and_then(Result::err).map(|it| failed(it).message),
                    );
                }
            }
            add_once(&mut undone.restored, restored);
            add_once(&mut undone.changed_since, changed_since);
            add_once(&mut undone.failures, failures.into_iter().map(|(cause, _)| cause));
            if scope == Scope::Last && was_needed {
                break;
            }
        }
        undone
    }

    fn reverse(
        &self,
        change: u32,
        entry: &Entry,
        overwrites: &dyn Fn(&str) -> bool,
    ) -> Result<Reversal, ToolError> {
        match entry {
            Entry::Written(own) => self.unwrite(change, own, overwrites(&own.path)),
            Entry::Moved(moves) => moves.undo(overwrites),
        }
    }

    fn unwrite(
        &self,
        change: u32,
        entry: &Written,
        overwrite: bool,
    ) -> Result<Reversal, ToolError> {
        let file = entry.file()?;
        let kept = self.path(change, "before");
        let read = || {
            let permissions = kept.metadata()?.permissions();
            Ok(Content { bytes: fs::read(&kept)?, permissions })
        };
        let before = entry.existed.then(read).transpose().map_err(failed)?;
        let _alone = file.lock()?;
        let now = file.content(MAX_READ_MEGABYTES)?;
        let bytes_of = |content: &Option<Content>| content.as_ref().map(|it| hash(&it.bytes));
        let own = vec![entry.path.clone()];
        // The change never happened, or was taken back already.
        if bytes_of(&now) == bytes_of(&before) {
            return Ok(Reversal::default());
        } else if bytes_of(&now).as_ref() != Some(&entry.after) {
            if !overwrite {
                return Ok(Reversal { changed_since: own, ..Reversal::default() });
            } else if let Some(now) = &now {
                // An earlier try may have kept the only whole copy.
                let mut copy = self.path(change, "replaced");
                while copy.exists() {
                    copy.add_extension("again");
                }
                self.store(copy, &now.bytes).map_err(failed)?;
            }
        }
        match before {
            Some(before) => {
                let permissions = now.map_or(before.permissions, |now| now.permissions);
                file.replace(&before.bytes, Some(permissions))?
            }
            None => file.remove(entry.new_folders)?,
        }
        Ok(Reversal { restored: own, ..Reversal::default() })
    }
}

pub(crate) fn failed(error: io::Error) -> ToolError {
    ToolError::failed(format!("Cannot use the copy that was kept: {error}."))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::moves::Move;

    const PATHS: [&str; 3] = ["old.txt", "new.txt", "a/b/new.txt"];

    #[derive(Debug, Clone)]
    enum Event {
        /// With `true`, Reins is killed between keeping the old bytes and writing the new.
        Change(usize, Vec<u8>, bool),
        /// With `true`, it is killed between putting the file back and noting that.
        Undo(Scope, bool),
        /// From one path to another, as a copy if `true`. With the last, it is killed first.
        Move(usize, usize, bool, bool),
    }

    fn event() -> impl Strategy<Value = Event> {
        let scope =
            prop_oneof![Just(Scope::All), Just(Scope::Last), (1..6u32).prop_map(Scope::One)];
        prop_oneof![
            3 => (0..PATHS.len(), prop::collection::vec(0..2u8, 0..3), prop::bool::weighted(0.2))
                .prop_map(|(file, bytes, killed)| Event::Change(file, bytes, killed)),
            2 => (0..PATHS.len(), 0..PATHS.len(), any::<bool>(), prop::bool::weighted(0.2))
                .prop_map(|(from, to, is_copy, killed)| Event::Move(from, to, is_copy, killed)),
            1 => (scope, any::<bool>()).prop_map(|(scope, killed)| Event::Undo(scope, killed)),
        ]
    }

    fn tree(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = ignore::Walk::new(root).flatten().map(ignore::DirEntry::into_path);
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: prop::test_runner::RngSeed::Fixed(16),
            ..ProptestConfig::default()
        })]

        #[test]
        fn edits_moves_kills_and_undos_end_at_the_original_bytes(events in prop::collection::vec(event(), 1..10)) {
            let root = tempfile::tempdir().unwrap();
            let home = tempfile::tempdir().unwrap();
            fs::write(root.path().join(PATHS[0]), b"\xff\r\n").unwrap();
            let workspace = Workspace::open(root.path()).unwrap();
            let original = tree(root.path());
            let history = History::in_folder(home.path());
            for event in events {
                match event {
                    Event::Change(file, bytes, killed) => {
                        let file = File::named(&workspace, PATHS[file]).unwrap();
                        let before = file.content(1).unwrap();
                        history.keep(&file, before.as_ref(), &bytes).unwrap();
                        if !killed {
                            file.replace(&bytes, before.map(|before| before.permissions)).unwrap();
                        }
                    }
                    Event::Move(from, to, is_copy, killed) => {
                        let [from, to] = [from, to].map(|at| PATHS[at].to_owned());
                        if let Ok(source) = fs::read(root.path().join(&from)) && !root.path().join(&to).exists() {
                            let copy = is_copy.then(|| hash(&source));
                            let moves = Moves::new(&workspace, vec![Move { from, to, copy }], &[]);
                            history.keep_moves(&moves).unwrap();
                            if !killed {
                                moves.make(&workspace, &|| false).unwrap();
                            }
                        }
                    }
                    Event::Undo(scope, killed) => {
                        let last = history.undo(scope, |_| false).changes.pop().filter(|_| killed);
                        if let Some(change) = last {
                            fs::rename(history.path(change, "undone"), history.path(change, "json")).unwrap();
                        }
                    }
                }
            }
            let undone = history.undo(Scope::All, |_| false);
            prop_assert_eq!((undone.changed_since, undone.failures), (vec![], vec![]));
            prop_assert_eq!(tree(root.path()), original);
        }
    }
}
