//! Files that one call moves or copies. The list is kept before the first step, and undoing goes by
//! where each file is, so it can follow a kill at any point.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use cap_std::{
    ambient_authority,
    fs::{Dir, OpenOptions},
};
use reins_host::{Workspace, ignores_all};
use reins_tool::ToolError;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::file::File;

/// In the workspace, so that a move there is one step on one disk, and outlasts the session.
pub(crate) const TRASH: &str = ".reins/trash";
/// Stop is looked for after each this many bytes of a copy.
const COPY_STEP: u64 = 16 << 20;

pub(crate) fn new_trash_folder() -> String {
    format!(
        "{TRASH}/{}-{}",
        jiff::ZonedDateTime::now().strftime("%F-%H%M%S"),
        &reins_host::new_id()[..4]
    )
}

/// The SHA-256 of a file of any size.
pub(crate) fn hash_of(mut file: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut file, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Move {
    pub from: String,
    pub to: String,
    /// The hash of what is copied, if it is a copy.
    pub copy: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Moves {
    pub workspace: PathBuf,
    pub moves: Vec<Move>,
    /// Each after the one that it is in.
    new_folders: BTreeSet<PathBuf>,
}

/// What undoing did, by the files' paths.
#[derive(Default)]
pub(crate) struct Reversal {
    pub restored: Vec<String>,
    pub changed_since: Vec<String>,
    /// Why some could not be put back, each with whether a later try might.
    pub failures: Vec<(String, bool)>,
}

impl Moves {
    /// `folders` are made even if nothing goes in them.
    pub fn new(workspace: &Workspace, moves: Vec<Move>, folders: &[String]) -> Self {
        let parents = moves.iter().filter_map(|own| Path::new(&own.to).parent());
        let needed = parents.chain(folders.iter().map(Path::new)).flat_map(Path::ancestors);
        let new_folders =
            needed.filter(|it| !workspace.root().join(it).exists()).map(Into::into).collect();
        Self { workspace: workspace.root().into(), moves, new_folders }
    }

    /// All of them, or else none.
    pub fn make(
        &self,
        workspace: &Workspace,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<(), ToolError> {
        let mut made = 0;
        let mut steps = || {
            let root = Dir::open_ambient_dir(workspace.root(), ambient_authority())?;
            self.new_folders.iter().try_for_each(|folder| root.create_dir_all(folder))?;
            if self.new_folders.contains(Path::new(TRASH)) {
                workspace.output_folder(TRASH).map_err(io::Error::other)?;
            }
            for own in &self.moves {
                match own.copy {
                    _ if is_stopped() => return Err(ErrorKind::Interrupted.into()),
                    Some(_) => copy(&root, own, is_stopped)?,
                    None => rename(&root, &own.from, &own.to)?,
                }
                made += 1;
            }
            self.sync(&root);
            io::Result::Ok(())
        };
        let Err(error) = steps() else { return Ok(()) };
        let cause = match self.moves.get(made) {
            Some(own) if error.kind() != ErrorKind::Interrupted => {
                format!("Cannot put {} at {}: {error}.", own.from, own.to)
            }
            _ => "It was stopped.".into(),
        };
        let back = Self { moves: self.moves[..made].into(), ..self.clone() }.undo(&|_| false);
        Err(
            match back.is_ok_and(|back| back.failures.is_empty() && back.changed_since.is_empty()) {
                true => ToolError::failed(format!("{cause} All the files are as they were.")),
                false => ToolError::lost(format!(
                    "{cause} Some of the {made} before it could not be put back. List the files."
                )),
            },
        )
    }

    /// The journal is about to say that it is done. Not every system can sync a folder.
    fn sync(&self, root: &Dir) {
        let ends = self.moves.iter().flat_map(|own| [&own.from, &own.to]).map(Path::new);
        let all = ends.chain(self.new_folders.iter().map(PathBuf::as_path));
        for folder in all.filter_map(Path::parent).collect::<BTreeSet<_>>() {
            let _ = root.open(Path::new(".").join(folder)).and_then(|folder| folder.sync_all());
        }
    }

    /// It overwrites nothing. A changed copy that `overwrites` names goes to the trash.
    pub fn undo(&self, overwrites: &dyn Fn(&str) -> bool) -> Result<Reversal, ToolError> {
        let workspace = Workspace::open(&self.workspace)?;
        let root = Dir::open_ambient_dir(workspace.root(), ambient_authority())
            .map_err(|error| ToolError::failed(format!("Cannot use the workspace: {error}.")))?;
        let mut reversal = Reversal::default();
        for own in self.moves.iter().rev() {
            if let Err(cause) = undo_one(&workspace, &root, own, overwrites, &mut reversal) {
                reversal.failures.push((format!("Cannot put {} back: {cause}.", own.from), true));
            }
        }
        for folder in self.new_folders.iter().rev() {
            let is_bare = root.read_dir(folder).is_ok_and(|held| held.count() == 1);
            if folder == Path::new(TRASH) && is_bare && ignores_all(&self.workspace.join(folder)) {
                let _ = root.remove_file(folder.join(".gitignore"));
            }
            let _ = root.remove_dir(folder);
        }
        self.sync(&root);
        Ok(reversal)
    }
}

fn undo_one(
    workspace: &Workspace,
    root: &Dir,
    own: &Move,
    overwrites: &dyn Fn(&str) -> bool,
    reversal: &mut Reversal,
) -> io::Result<()> {
    let Move { from, to, copy } = own;
    let look = |path: &str| match File::named(workspace, path) {
        Ok(file) if file.shown == path => Ok(file.real.symlink_metadata().ok()),
        _ => Err(io::Error::other(format!("{path} now leads somewhere else"))),
    };
    let move_to = |place: &str| {
        root.create_dir_all(Path::new(".").join(place).parent().unwrap_or(Path::new(".")))?;
        rename(root, to, place)
    };
    if let Some(copied) = copy {
        let _ = root.remove_file(draft_of(to));
        let is_same = |path: &str| {
            look(path).is_ok_and(|found| found.is_some_and(|it| it.is_file()))
                && root.open(path).and_then(hash_of).is_ok_and(|now| now == *copied)
        };
        match look(to)?.map(|_| is_same(to)) {
            None => return Ok(()),
            Some(true) if is_same(from) => root.remove_file(to)?,
            // With its original changed or gone, it may be the only one that is left.
            Some(is_same) if is_same || overwrites(to) => {
                workspace.output_folder(TRASH).map_err(io::Error::other)?;
                move_to(&format!("{}/{to}", new_trash_folder()))?
            }
            Some(_) => {
                reversal.changed_since.push(to.clone());
                return Ok(());
            }
        }
        reversal.restored.push(to.clone());
        return Ok(());
    }
    match [look(from)?.is_some(), look(to)?.is_some()] {
        [true, false] => {}
        [true, true] => {
            return Err(io::Error::other(format!(
                "another file has that name now, so it is still {to}"
            )));
        }
        [false, false] => reversal
            .failures
            .push((format!("Cannot put {from} back: {to} is no longer there."), false)),
        [false, true] => {
            move_to(from)?;
            reversal.restored.push(from.clone());
        }
    }
    Ok(())
}

/// The copy has its name only once it is whole.
fn draft_of(path: &str) -> String {
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{folder}.reins-copy-{}", &crate::file::hash(path.as_bytes())[..16])
}

fn copy(root: &Dir, Move { from, to, .. }: &Move, is_stopped: &dyn Fn() -> bool) -> io::Result<()> {
    let draft = draft_of(to);
    let source = root.open(from)?.into_std();
    let metadata = source.metadata()?;
    let _ = root.remove_file(&draft);
    let mut target =
        root.open_with(&draft, OpenOptions::new().write(true).create_new(true))?.into_std();
    let mut steps = || {
        target.set_permissions(metadata.permissions())?;
        while io::copy(&mut (&source).take(COPY_STEP), &mut target)? > 0 {
            if is_stopped() {
                return Err(ErrorKind::Interrupted.into());
            }
        }
        target.set_modified(metadata.modified().unwrap_or_else(|_| SystemTime::now()))?;
        target.sync_all()?;
        rename(root, &draft, to)
    };
    steps().inspect_err(|_| drop(root.remove_file(&draft)))
}

fn rename(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::{fs::RenameFlags, io::Errno};
        let open = |path| {
            let (folder, name) = str::rsplit_once(path, '/').unwrap_or((".", path));
            root.open_dir(folder).map(|folder| (folder, name))
        };
        let (source, old) = open(from)?;
        let (target, new) = open(to)?;
        match rustix::fs::renameat_with(source, old, target, new, RenameFlags::NOREPLACE) {
            // Network disks cannot do it in one step.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            result => return Ok(result?),
        }
    }
    match root.symlink_metadata(to) {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => root.rename(from, root, to),
    }
}
