use std::{
    ffi::OsStr,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

/// What a child needs to find the display, fonts, certificates and the user's locale. API keys
/// are not on the list.
const INHERITED: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LANGUAGE",
    "TZ",
    "TMPDIR",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "FONTCONFIG_PATH",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "PROGRAMW6432",
    "PATHEXT",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "USERNAME",
    "PROCESSOR_ARCHITECTURE",
];

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

fn is_inherited(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    INHERITED.contains(&name.as_str()) || name.starts_with("LC_") || name.starts_with("XDG_")
}

pub(crate) fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_inherited(name)));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// This program again, with a clean environment and no window.
pub fn own_command() -> io::Result<std::process::Command> {
    // This path still leads to the running program after an upgrade has replaced its file.
    let program =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = clean_command(&program);
    #[cfg(windows)]
    command.creation_flags(CREATE_NO_WINDOW);
    Ok(command.into_std())
}

/// A child with a clean environment whose whole process tree ends when this value is dropped or
/// Reins dies, however it dies.
pub struct Supervised {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    watchdog: tokio::process::Child,
    #[cfg(windows)]
    scratch: std::path::PathBuf,
}

impl Supervised {
    /// Its streams are closed unless `configure` opens them.
    pub fn spawn_with(program: &Path, configure: impl FnOnce(&mut Command)) -> io::Result<Self> {
        let mut command = clean_command(program);
        configure(&mut command);
        Self::supervise(CommandWrap::from(command), Path::new(""))
    }

    /// Absent once it has been seen to end.
    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// Waits for the child itself, and not for the rest of its tree.
    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().wait().await.ok()
    }

    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.child.stdin().take()
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout().take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.child.stderr().take()
    }

    #[cfg(unix)]
    pub(crate) fn supervise(mut command: CommandWrap, scratch: &Path) -> io::Result<Self> {
        // The watchdog waits for its input to close, which the kernel does even after SIGKILL.
        // Linux's parent-death signal would not do: it fires when the spawning thread ends.
        const WATCHDOG: &str = r#"
            read -r _
            kill -s TERM -- "-$1"
            tries=0
            while [ $tries -lt 40 ] && kill -s 0 -- "-$1"; do sleep 0.05; tries=$((tries + 1)); done
            [ $tries -lt 40 ] || kill -s KILL -- "-$1"
            [ -z "$2" ] || rm -rf -- "$2"
        "#;
        let mut child = command.wrap(process_wrap::tokio::ProcessGroup::leader()).spawn()?;
        let group = child.id().ok_or_else(|| io::Error::other("it ended at once"))?;
        let mut watchdog = clean_command(Path::new("/bin/sh"));
        watchdog.args(["-c", WATCHDOG, "reins-watchdog", &group.to_string()]).arg(scratch);
        watchdog.env("PATH", "/usr/bin:/bin").stdin(Stdio::piped()).process_group(0);
        let watchdog = watchdog.spawn().inspect_err(|_| drop(child.start_kill()))?;
        Ok(Self { child, watchdog })
    }

    /// Ends the tree, TERM before KILL, and waits until it is gone.
    #[cfg(unix)]
    pub async fn end(mut self) {
        drop(self.watchdog.stdin.take());
        let _ = tokio::join!(self.child.wait(), self.watchdog.wait());
    }

    #[cfg(windows)]
    pub(crate) fn supervise(mut command: CommandWrap, scratch: &Path) -> io::Result<Self> {
        use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};
        let flags = CreationFlags(CREATE_NO_WINDOW);
        // Windows ends the job's processes when its last handle closes.
        let child = command.wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(Self { child, scratch: scratch.into() })
    }

    /// Ends the tree and waits until it is gone.
    #[cfg(windows)]
    pub async fn end(mut self) {
        let _ = self.child.start_kill();
        let _ = self.child.wait().await;
        let _ = tokio::fs::remove_dir_all(&self.scratch).await;
    }
}

#[cfg(all(test, unix))]
mod tests {
    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;

    #[test]
    fn what_windows_needs_to_start_a_program_is_inherited_as_windows_spells_it() {
        for name in ["PATHEXT", "ComSpec", "windir", "ProgramW6432", "SystemRoot", "HOMEDRIVE"] {
            assert!(is_inherited(name.as_ref()), "{name}");
        }
    }

    #[tokio::test]
    async fn dropping_ends_a_grandchild_that_ignores_term_and_no_key_is_inherited() {
        let scratch = tempfile::tempdir().unwrap();
        let script = "trap '' TERM; sleep 600 & echo \"[$CARGO_MANIFEST_DIR]\" >&2; wait";
        let arguments = ["-c".into(), script.into()];
        let (mut child, _pipes) =
            Supervised::spawn_piped(Path::new("/bin/sh"), &arguments, scratch.path()).unwrap();
        let mut lines = BufReader::new(child.take_stderr().unwrap()).lines();
        assert!(std::env::var("CARGO_MANIFEST_DIR").is_ok());
        assert_eq!(lines.next_line().await.unwrap().as_deref(), Some("[]"));
        drop(child);
        // The grandchild holds the pipe too, so it closes only when both are gone.
        assert_eq!(lines.next_line().await.unwrap(), None);
    }
}
