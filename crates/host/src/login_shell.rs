//! The path that a terminal would have. Version managers such as nvm add to it in the shell's own
//! files, which an app that a launcher started has never read.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
    sync::{OnceLock, mpsc},
    time::Duration,
};

use process_wrap::std::{CommandWrap, ProcessSession};

use crate::env_var;

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// The shell's files may print anything.
const MARK: &str = "reins-login-path=";

/// The first call waits for the shell.
pub(crate) fn folders() -> &'static [PathBuf] {
    static FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();
    FOLDERS.get_or_init(|| {
        let shell = env_var("SHELL").filter(|_| env_var("TERM").is_none_or(|name| name == "dumb"));
        let path = shell.and_then(|shell| path_of(&shell));
        path.iter().flat_map(std::env::split_paths).collect()
    })
}

fn path_of(shell: &str) -> Option<String> {
    let mut command = Command::new(shell);
    // The C shells take -l only by itself, and fish keeps its path as a list, so sh prints it.
    let options: &[&str] = if shell.ends_with("csh") { &["-i", "-c"] } else { &["-i", "-l", "-c"] };
    command.args(options).arg(format!("/bin/sh -c 'echo; echo \"{MARK}$PATH\"'"));
    command.current_dir(crate::Home::user_dir().ok()?);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // An interactive shell would otherwise take over the terminal of whatever started Reins.
    let mut child = CommandWrap::from(command).wrap(ProcessSession).spawn().ok()?;
    let output = child.stdout().take()?;
    let (found, path) = mpsc::channel();
    // It reads no further than the mark, since an agent that the files started may keep the pipe open.
    std::thread::spawn(move || {
        let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        found.send(
            lines.find_map(|line| Some(str::from_utf8(&line).ok()?.strip_prefix(MARK)?.to_owned())),
        )
    });
    let path = path.recv_timeout(TIME_LIMIT);
    if path.is_err() {
        let _ = child.start_kill();
    }
    std::thread::spawn(move || child.inner_mut().wait());
    path.ok()?
}
