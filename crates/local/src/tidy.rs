//! Moving, copying and trashing. A call is checked whole, and done whole or not at all.

use std::{
    collections::BTreeSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use async_trait::async_trait;
use reins_host::{Workspace, is_executed};
use reins_policy::{AlwaysAsk, Facts, Tier};
use reins_tool::{
    Action, Output, Permit, Prepared, Summary, ToolError, counted, off_thread, refuse,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    change::{is_executable, refuse_reserved, writable},
    file::File,
    moves::{Move, Moves, hash_of, new_trash_folder},
};

const MAX_PATHS: usize = 1000;
/// With what the folders hold.
const MAX_FILES: usize = 20_000;
const MAX_COPIED_MEGABYTES: u64 = 2000;
const REPORTED: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Chore {
    Move,
    Copy,
    Trash,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Group {
    /// Files or folders.
    pub from: Vec<String>,
    /// A folder to put them in, ending in /. For one, it can be its new path.
    pub to: String,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Transfers {
    #[serde(flatten)]
    first: Group,
    /// Others that go elsewhere.
    #[serde(default)]
    more: Vec<Group>,
}

impl Transfers {
    pub fn groups(self) -> Vec<Group> {
        [self.first].into_iter().chain(self.more).collect()
    }
}

/// By this a file is seen to have changed.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

/// A path that the call names.
#[derive(PartialEq)]
struct Item {
    from: String,
    to: String,
    /// Itself and all that it holds, by their paths below it. A folder has no stamp.
    entries: Vec<(PathBuf, Option<Stamp>)>,
    /// Something of it that tools run, here or where it goes.
    executed: Option<String>,
    /// Something of it goes where a schedule would run it.
    is_watched: bool,
}

impl Item {
    fn shown(&self, path: &str) -> String {
        if self.entries[0].1.is_some() { path.into() } else { format!("{path}/") }
    }
}

struct Plan {
    files: Files,
    chore: Chore,
    groups: Vec<Group>,
    trash: String,
    items: Vec<Item>,
    /// False if the card said that it cannot be undone.
    is_kept: bool,
}

pub(crate) async fn prepare(
    files: &Files,
    chore: Chore,
    groups: Vec<Group>,
) -> Result<Prepared, ToolError> {
    let files = files.clone();
    off_thread(move || {
        let is_kept = files.history.can_keep(&[0]);
        let mut plan =
            Plan { files, chore, groups, trash: new_trash_folder(), items: Vec::new(), is_kept };
        plan.items = plan.survey()?;
        let runs = plan.items.iter().any(|item| item.executed.is_some());
        let always_ask = (!is_kept)
            .then_some(AlwaysAsk::ChangeThatCannotBeUndone)
            .or(runs.then_some(AlwaysAsk::FileThatToolsExecute))
            .or(plan
                .items
                .iter()
                .any(|item| item.is_watched)
                .then_some(AlwaysAsk::FileThatStartsSchedule));
        let facts = Facts { always_ask, ..Facts::new(Tier::Edit) };
        Ok(Prepared { facts, summary: plan.summary(), action: Box::new(Tidy(Arc::new(plan))) })
    })
    .await
}

impl Plan {
    fn survey(&self) -> Result<Vec<Item>, ToolError> {
        let workspace = &self.files.workspace;
        let paths: usize = self.groups.iter().map(|group| group.from.len()).sum();
        if !(1..=MAX_PATHS).contains(&paths) {
            refuse!("Give from 1 to {MAX_PATHS} paths.");
        }
        let mut items = Vec::new();
        let mut room = MAX_FILES;
        for Group { from: sources, to } in &self.groups {
            for path in sources {
                let from = source(workspace, path)?;
                let name = from.real.file_name().unwrap_or_default().to_string_lossy();
                let to = match self.chore {
                    Chore::Trash => {
                        File::named(workspace, &format!("{}/{}", self.trash, from.shown))?
                    }
                    _ if sources.len() > 1
                        || to.ends_with(['/', '\\'])
                        || workspace.resolve(to)?.is_dir() =>
                    {
                        target(workspace, &Path::new(to).join(&*name).to_string_lossy())?
                    }
                    _ => target(workspace, to)?,
                };
                let item = self.item(&from, &to, room)?;
                room -= item.entries.len();
                items.push(item);
            }
        }
        check_apart(&items, self.chore)?;
        let stamps = items.iter().flat_map(|item| &item.entries).filter_map(|entry| entry.1);
        if self.chore == Chore::Copy
            && stamps.map(|stamp| stamp.bytes).sum::<u64>() > MAX_COPIED_MEGABYTES * 1_000_000
        {
            refuse!("Together they are over the limit of {MAX_COPIED_MEGABYTES} MB for one copy.");
        }
        Ok(items)
    }

    /// The rules for one file hold for each in a folder, at both ends.
    fn item(&self, from: &File, to: &File, room: usize) -> Result<Item, ToolError> {
        let workspace = &self.files.workspace;
        let mut item = Item {
            from: from.shown.clone(),
            to: to.shown.clone(),
            entries: Vec::new(),
            executed: None,
            is_watched: false,
        };
        let walk = ignore::WalkBuilder::new(&from.real)
            .standard_filters(false)
            .parents(false)
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            let (entry, metadata) = entry
                .and_then(|entry| entry.metadata().map(|metadata| (entry, metadata)))
                .map_err(|error| from.refusal("use", format!("{error}.")))?;
            if item.entries.len() == room {
                refuse!("With what the folders hold, that is over the limit of {MAX_FILES} files.");
            }
            let below = entry.path().strip_prefix(&from.real).unwrap_or(Path::new(""));
            let own = File::at(workspace, entry.path().into());
            let there = File::at(workspace, to.real.iter().chain(below).collect());
            refuse_reserved(below.iter())?;
            if [&own, &there].iter().any(|end| workspace.is_forbidden(&end.real)) {
                refuse!(
                    "{} holds a credential file or Reins's own folder, which no tool may move, copy or delete.",
                    from.shown
                );
            } else if metadata.is_file() {
                workspace.shareable_file(&own.shown)?;
            } else if !metadata.is_dir() && (self.chore == Chore::Copy || entry.depth() == 0) {
                refuse!("{} is a link or a special file, and not a regular one.", own.shown);
            }
            let ends =
                [&own, &there].into_iter().take(if self.chore == Chore::Trash { 1 } else { 2 });
            let is_run = !metadata.is_dir()
                && (ends.map(File::relative).any(is_executed)
                    || metadata.is_file() && is_program(&own.real, &metadata));
            item.executed = item.executed.or(is_run.then(|| own.shown.clone()));
            item.is_watched |= !metadata.is_dir() && workspace.is_watched(&there.real);
            let stamp = Stamp { bytes: metadata.len(), modified: metadata.modified().ok() };
            item.entries.push((below.into(), (!metadata.is_dir()).then_some(stamp)));
        }
        Ok(item)
    }

    fn summary(&self) -> Summary {
        let files = |item: &Item| item.entries.iter().filter(|entry| entry.1.is_some()).count();
        let what = match &self.items[..] {
            [item] => item.shown(&item.from),
            all => {
                let folders = all.iter().filter(|item| item.entries[0].1.is_none()).count();
                let counts = [(all.len() - folders, "file"), (folders, "folder")].into_iter();
                counts
                    .filter(|own| own.0 > 0)
                    .map(|(count, kind)| counted(count, kind))
                    .collect::<Vec<_>>()
                    .join(" and ")
            }
        };
        let object = match (self.chore, &self.items[..]) {
            (Chore::Trash, _) => format!("{what} to the trash"),
            (_, [item]) => format!("{what} to {}", item.shown(&item.to)),
            _ => what,
        };
        let line = |item: &Item| {
            let held =
                item.entries[0].1.is_none().then(|| format!(" ({})", counted(files(item), "file")));
            let to = (self.chore != Chore::Trash).then(|| format!(" → {}", item.shown(&item.to)));
            item.shown(&item.from) + &held.unwrap_or_default() + &to.unwrap_or_default()
        };
        let verb = if self.chore == Chore::Copy { ["Copy", "Copied"] } else { ["Move", "Moved"] };
        let executed: Vec<_> =
            self.items.iter().filter_map(|item| item.executed.as_deref()).collect();
        let summary = match executed.is_empty() {
            true => Summary::new(verb, object),
            false => Summary::new(verb, object).detail("Run by tools", executed.join("\n")),
        };
        summary
            .detail("Files", self.items.iter().map(line).collect::<Vec<_>>().join("\n"))
            .detail("In", self.files.workspace.root().to_string_lossy())
    }

    fn check(&self) -> Result<(), ToolError> {
        match self.survey()? == self.items {
            true => Ok(()),
            false => refuse!(
                "Someone changed these files meanwhile, so nothing was done. List them again."
            ),
        }
    }

    /// A copied folder is its files, so that undoing spares any that was changed or added since.
    fn moves(&self) -> Result<Moves, ToolError> {
        let joined = |start: &str, below: &Path| {
            below
                .iter()
                .fold(start.to_owned(), |path, name| format!("{path}/{}", name.to_string_lossy()))
        };
        let mut moves = Vec::new();
        let mut folders = Vec::new();
        for Item { from, to, entries, .. } in &self.items {
            if self.chore != Chore::Copy {
                moves.push(Move { from: from.clone(), to: to.clone(), copy: None });
                continue;
            }
            for (below, stamp) in entries {
                let [from, to] = [from, to].map(|end| joined(end, below));
                if stamp.is_none() {
                    folders.push(to);
                    continue;
                }
                let file = File::named(&self.files.workspace, &from)?;
                let hash = fs::File::open(&file.real)
                    .and_then(hash_of)
                    .map_err(|error| file.refusal("read", format!("{error}.")))?;
                moves.push(Move { from, to, copy: Some(hash) });
            }
        }
        Ok(Moves::new(&self.files.workspace, moves, &folders))
    }

    fn report(&self) -> String {
        let done = self.summary().done;
        if self.items.len() == 1 || self.chore == Chore::Trash {
            return format!("{done}.");
        }
        let places: BTreeSet<_> =
            self.items.iter().map(|item| item.to.rsplit_once('/').map_or(".", |it| it.0)).collect();
        let more = if places.len() > REPORTED { ", …" } else { "" };
        let places: Vec<_> =
            places.into_iter().take(REPORTED).map(|place| format!("{place}/")).collect();
        format!("{done} to {}{more}.", places.join(", "))
    }
}

/// A path is resolved through its links, which would move what one leads to.
fn source(workspace: &Workspace, path: &str) -> Result<File, ToolError> {
    let file = writable(workspace, path)?;
    if workspace.root().join(path.trim_end_matches(['/', '\\', '.'])).is_symlink() {
        refuse!("{path} is a link, and not a regular file or folder.");
    } else if file.shown == "." {
        refuse!("That is the workspace itself. Name what is in it.");
    }
    if file.real.exists() { Ok(file) } else { Err(file.missing()) }
}

fn target(workspace: &Workspace, path: &str) -> Result<File, ToolError> {
    let file = writable(workspace, path)?;
    match file.real.ancestors().find(|place| place.symlink_metadata().is_ok()) {
        Some(place) if place == file.real => {
            refuse!(
                "{} exists already, so nothing was done. Give another name, or leave it out.",
                file.shown
            )
        }
        Some(place) if !place.is_dir() => {
            refuse!(
                "{} is a file, so nothing can go in it.",
                File::at(workspace, place.into()).shown
            )
        }
        _ => Ok(file),
    }
}

/// No step may depend on another, so that they can be undone in any state.
fn check_apart(items: &[Item], chore: Chore) -> Result<(), ToolError> {
    let ends =
        items.iter().flat_map(|item| [(Path::new(&item.from), true), (Path::new(&item.to), false)]);
    let mut ends: Vec<_> = ends.collect();
    ends.sort();
    let mut outer: Option<(&Path, bool)> = None;
    for (path, is_source) in ends {
        match outer.filter(|outer| path.starts_with(outer.0)) {
            None => outer = Some((path, is_source)),
            Some((_, true)) if is_source && chore == Chore::Copy => {}
            Some((other, _)) if other == path && is_source => {
                refuse!("{} is named twice.", path.display())
            }
            Some((other, _)) if other == path => {
                refuse!("Two files would become {}. Give one another name.", path.display())
            }
            Some((other, _)) => refuse!(
                "{} is inside {}, which this call also names.",
                path.display(),
                other.display()
            ),
        }
    }
    Ok(())
}

/// Some disks mark every file as executable, so a document with that mark does not count.
fn is_program(path: &Path, metadata: &fs::Metadata) -> bool {
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    start.starts_with(b"#!")
        || is_executable(&metadata.permissions()) && !reins_documents::has_signature(&start)
}

struct Tidy(Arc<Plan>);

#[async_trait]
impl Action for Tidy {
    async fn recheck(&self) -> Result<(), ToolError> {
        let plan = self.0.clone();
        off_thread(move || plan.check()).await
    }

    /// Stop takes back the steps so far, which it must be given the time for.
    fn ends_by_itself(&self) -> bool {
        true
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let permit = permit.clone();
        off_thread(move || {
            let Plan { files: Files { workspace, history, .. }, is_kept, .. } = &*self.0;
            self.0.check()?;
            let moves = self.0.moves()?;
            let change =
                is_kept.then(|| history.keep_moves(&moves)).transpose().map_err(|error| {
                    ToolError::refused(format!(
                        "Nothing was done, since a note for undoing it could not be kept: {error}."
                    ))
                })?;
            permit.begin_effect();
            moves.make(workspace, &|| permit.stop.is_cancelled()).inspect_err(|error| {
                if let Some(change) = change.filter(|_| error.kind != reins_tool::ErrorKind::Lost) {
                    history.forget(change);
                }
            })?;
            Ok(Output { change, ..self.0.report().into() })
        })
        .await
    }
}
