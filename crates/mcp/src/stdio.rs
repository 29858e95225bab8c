//! A server as a child process.

use std::{
    collections::BTreeMap,
    path::{PathBuf, is_separator},
    process::Stdio,
    time::{Duration, Instant},
};

use reins_host::{Supervised, Tail, find_command, find_program, search_path};
use rmcp::{RoleClient, transport::async_rw::AsyncRwTransport};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream},
    process::{ChildStdin, ChildStdout},
    sync::watch,
};

use crate::{
    Surroundings,
    secrets::{expand, expand_all},
};

pub(crate) const MAX_MESSAGE_MB: usize = 32;
const FLOOD_SPAN: Duration = Duration::from_secs(10);
const FLOOD_LINES: usize = 20_000;
const FLOOD_MB: usize = 256;

pub(crate) const ENDED: &str = "it ended";

pub(crate) struct Process {
    pub child: Supervised,
    /// What it printed that was not a message.
    pub said: Tail,
    /// Why no more messages will come. It is set before the transport sees their end.
    pub silenced: watch::Receiver<Option<String>>,
}

impl Process {
    pub async fn ended(&mut self) {
        const LAST_MESSAGES: Duration = Duration::from_millis(200);
        let child = &mut self.child;
        // A program that it started may keep its output open.
        let exited = async {
            child.exited().await;
            tokio::time::sleep(LAST_MESSAGES).await;
        };
        let silenced = async { self.silenced.wait_for(Option::is_some).await.is_ok() };
        tokio::select! {
            () = exited => {}
            _ = silenced => {}
        }
    }
}

/// No shell reads the command, so `~` is filled in here.
async fn expand_word(word: &str, place: &Surroundings) -> Result<String, String> {
    let word = match word.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(is_separator) => {
            format!("${{userHome}}{rest}")
        }
        _ => word.to_owned(),
    };
    expand(&word, Some(place.workspace.as_path())).await
}

/// `python -m` and `npx` load code from the folder that they run in, and a workspace may be a
/// stranger's clone. So the user's own server runs there only if its `cwd` says so.
async fn folder_of(cwd: Option<&str>, place: &Surroundings) -> Result<PathBuf, String> {
    let usual = if place.from_workspace { "." } else { "~" };
    let folder = place.workspace.join(expand_word(cwd.unwrap_or(usual), place).await?);
    match folder.is_dir() {
        true => Ok(folder),
        false => Err(format!("its folder {} does not exist", folder.display())),
    }
}

pub(crate) async fn start(
    command: &str,
    args: &[String],
    env: &BTreeMap<String, String>,
    cwd: Option<&str>,
    place: &Surroundings,
) -> Result<(Process, AsyncRwTransport<RoleClient, DuplexStream, ChildStdin>), String> {
    // The first time, this waits for the login shell.
    let path = tokio::task::spawn_blocking(search_path).await.unwrap_or_default();
    let folder = folder_of(cwd, place).await?;
    let env = expand_all(env, Some(place.workspace.as_path())).await?;
    let own_path = env.iter().filter(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let own_folders: Vec<PathBuf> = own_path
        .flat_map(|(_, path)| std::env::split_paths(path))
        .map(|entry| folder.join(entry))
        .collect();
    let name = expand_word(command, place).await?;
    let program = match name.contains(is_separator) {
        true => find_command(&name, &folder),
        false => find_program(&name, &own_folders),
    };
    let program = program.ok_or_else(|| format!("the program {command} was not found"))?;
    let mut words = Vec::new();
    for word in args {
        words.push(expand_word(word, place).await?);
    }
    let child = Supervised::spawn_with(&program, |child| {
        child.args(words).env("PATH", path).envs(env).current_dir(&folder);
        child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    let mut child = child.map_err(|error| format!("{command} could not be started: {error}"))?;
    let (input, output) =
        child.take_stdin().zip(child.take_stdout()).ok_or("its pipes could not be opened")?;
    let (said, (mut messages, sifted)) = (Tail::default(), tokio::io::duplex(1 << 16));
    tokio::spawn(said.clone().follow(child.take_stderr()));
    let (silence, silenced) = watch::channel(None);
    let junk = said.clone();
    tokio::spawn(async move { silence.send_replace(sift(output, &mut messages, junk).await) });
    Ok((
        Process { child, said, silenced },
        AsyncRwTransport::new_client(sifted, input).with_max_line_length(MAX_MESSAGE_MB << 20),
    ))
}

/// Passes messages on and keeps junk for the error report. It cuts off a server that floods.
/// Returns why it stopped, unless it was Reins that hung up.
async fn sift(output: ChildStdout, messages: &mut DuplexStream, junk: Tail) -> Option<String> {
    let mut output = BufReader::new(output);
    let mut since = Instant::now();
    let mut lines = 0;
    let mut bytes = 0;
    loop {
        let mut line = Vec::new();
        let Ok(1..) =
            (&mut output).take((MAX_MESSAGE_MB << 20) as u64).read_until(b'\n', &mut line).await
        else {
            return Some(ENDED.into());
        };
        if since.elapsed() > FLOOD_SPAN {
            (since, lines, bytes) = (Instant::now(), 0, 0);
        }
        (lines, bytes) = (lines + 1, bytes + line.len());
        if line.len() == MAX_MESSAGE_MB << 20 {
            return Some(format!("it sent a message of over {MAX_MESSAGE_MB} MB"));
        } else if lines > FLOOD_LINES || bytes > FLOOD_MB << 20 {
            return Some(format!(
                "it flooded its output, with over {FLOOD_LINES} lines or {FLOOD_MB} MB in 10 s"
            ));
        }
        let message = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii_start();
        // Many loggers print JSON too.
        if !message.starts_with(b"{") || !String::from_utf8_lossy(message).contains("\"jsonrpc\"") {
            junk.push(&line);
        } else if messages.write_all(message).await.is_err() {
            return None;
        }
    }
}
