use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reins_policy::{AlwaysAsk, Facts, Place, Tier};
use reins_tool::{Output, Permit, Prepared, Summary, Tool, ToolError, quote, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Computer, Program, Result, Rules, Window, WindowKind, apps, shared::Leash};

/// An office suite takes this long on a slow machine.
const STARTING: Duration = Duration::from_secs(30);
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const MOST_LISTED: usize = 80;

pub(super) struct Open(pub Arc<Computer>);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// An installed app's name, such as Calculator.
    app: Option<String>,
    /// A document or a folder in the workspace, in place of `app`.
    path: Option<String>,
}

fn find_program(all: Vec<Program>, name: &str) -> Result<Program> {
    let wanted = name.trim().to_lowercase();
    let is_named = |it: &&Program| {
        it.title.to_lowercase() == wanted
            || it.names.first().is_some_and(|own| own.to_lowercase() == wanted)
    };
    let has_word = |it: &&Program| it.title.to_lowercase().split(' ').any(|word| word == wanted);
    let near: Vec<&Program> = all.iter().filter(has_word).collect();
    if let Some(found) =
        all.iter().find(is_named).or(near.first().copied().filter(|_| near.len() == 1))
    {
        return Ok(found.clone());
    }
    let offered = if near.is_empty() { all.iter().collect() } else { near };
    let mut titles: Vec<&str> = offered.iter().map(|program| program.title.as_str()).collect();
    titles.sort_unstable();
    titles.truncate(MOST_LISTED);
    refuse!(
        "No one app is named {}. Give one of these, with no arguments: {}.",
        quote(&shorten(name, 60)),
        titles.join(", ")
    );
}

/// Nothing that the system would run is opened, whatever it is called.
fn document(rules: &Rules, path: &str) -> Result<PathBuf> {
    let real = rules.workspace.resolve(path)?;
    if real.is_dir() && real.extension().is_none() {
        return Ok(real);
    }
    let real = rules.workspace.shareable_file(path)?;
    if !reins_host::is_document(&real) {
        refuse!(
            "{} is not a kind of document that Reins opens, since it might be run.",
            quote(path)
        );
    }
    Ok(real)
}

fn facts_of(program: &Program, rules: &Rules) -> Result<Facts> {
    let names = || program.names.iter().chain([&program.title]);
    if names().any(|name| apps::is_reins(name)) {
        return Err(apps::own_window());
    }
    let mut places = names().map(|name| Place::App(name.clone()));
    let own = program.names.first().map(|name| Place::App(name.clone()));
    Ok(Facts {
        place: places.find(|place| rules.blocks.covers(place)).or(own),
        always_ask: names().any(|name| apps::is_sensitive(name)).then_some(AlwaysAsk::SensitiveApp),
        reads_private: true,
        ..Facts::new(Tier::Desktop)
    })
}

fn start(
    computer: &Computer,
    program: &Program,
    file: Option<&Path>,
    leash: &Leash,
    permit: &Permit,
) -> Result<Output> {
    let before = computer.machine().windows()?;
    leash.check()?;
    permit.begin_effect();
    computer.machine().start(program, file)?;
    let is_its = |window: &Window| {
        program.names.is_empty()
            || program.names.iter().any(|name| name.eq_ignore_ascii_case(&window.app))
    };
    let stem = file.and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned());
    let has_file = |window: &Window| stem.as_ref().is_some_and(|stem| window.title.contains(stem));
    let mut shown = None;
    // A running app may show the file in a window that it had, or only come to the front.
    leash.wait(STARTING, || {
        leash.pause(LOOK_INTERVAL)?;
        let focused = computer.machine().focused()?.map(|window| window.id);
        let is_new = |window: &Window| before.iter().all(|old| old.id != window.id);
        let is_it = |window: &Window| {
            let is_raised = Some(window.id) == focused && (stem.is_none() || has_file(window));
            window.kind == WindowKind::Ordinary
                && !window.is_reins()
                && !window.title.is_empty()
                && (is_new(window) && (is_its(window) || has_file(window))
                    || is_raised && is_its(window))
        };
        shown = computer.machine().windows()?.into_iter().find(is_it);
        Ok(shown.is_some())
    })?;
    let shot = computer.screenshot_after(shown.as_ref().map(|window| window.area.centre()));
    let rules = (computer.rules)()?;
    let front = shown.map(|window| computer.front_window_of(&window)).transpose()?.flatten();
    let lines = match front.filter(|window| !window.is_blocked(&rules)) {
        Some(window) => {
            let lines = computer.introduce(&window, "opened");
            computer.memory().window = Some(window);
            lines
        }
        None => vec![format!(
            "{} was started, and no window of it has been seen. Do not start it again before you have looked.",
            program.title
        )],
    };
    // An app's dialogs for saving know nothing of the workspace.
    let workspace = quote(&rules.workspace.root().to_string_lossy());
    Ok(Output {
        text: format!("{}\nThe workspace is {workspace}.\n{}", lines.join("\n"), shot.text),
        ..shot
    })
}

impl Tool for Open {
    type Args = Args;
    const NAME: &'static str = "computer.open";
    const TITLE: &'static str = "Open an app or a document";
    const DESCRIPTION: &'static str = "Starts an installed desktop app, or opens a workspace document or folder in its usual app.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Desktop;

    async fn prepare(&self, args: Args) -> Result<Prepared> {
        self.0
            .off_thread(move |computer| {
                let rules = (computer.rules)()?;
                let (program, file) = match (&args.app, &args.path) {
                    (Some(name), None) => {
                        (find_program(computer.machine().programs(), name)?, None)
                    }
                    (None, Some(path)) => {
                        let file = document(&rules, path)?;
                        let program = computer.machine().program_for(&file);
                        (
                            program.ok_or(ToolError::refused(
                                "No installed app opens that kind of file.",
                            ))?,
                            Some(file),
                        )
                    }
                    _ => refuse!("Give either `app` or `path`."),
                };
                let summary = match &file {
                    Some(file) => {
                        let name = file.file_name().unwrap_or_default().to_string_lossy();
                        Summary::new(["Open", "Opened"], format!("“{name}” in {}", program.title))
                            .detail("File", file.to_string_lossy())
                    }
                    None => Summary::new(["Start", "Started"], &program.title),
                };
                let title = summary.title.clone();
                let computer = computer.clone();
                Ok(Prepared::simple(
                    facts_of(&program, &rules)?,
                    summary,
                    move |permit| async move {
                        computer.hold(&title)?;
                        let leash = computer.desktop.leash();
                        let _cut_by_stop = leash.clone();
                        computer
                            .off_thread(move |computer| {
                                let now = args
                                    .path
                                    .map(|path| document(&(computer.rules)()?, &path))
                                    .transpose()?;
                                if now != file {
                                    refuse!(
                                        "The path leads to another file now, so nothing was opened."
                                    );
                                }
                                start(computer, &program, file.as_deref(), &leash, &permit)
                            })
                            .await
                    },
                ))
            })
            .await
    }
}
