//! Finding other programs, and running the package managers that install them.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use crate::{Home, Supervised, Tail};

const INSTALL_TIME: Duration = Duration::from_secs(600);

/// The variables that point package managers at their own folders and mirrors.
const INSTALLER_SETTINGS: [&str; 9] = [
    "HOMEBREW_",
    "CONDA",
    "MAMBA_",
    "PIP_",
    "NPM_CONFIG_",
    "GOPROXY",
    "GOSUMDB",
    "RUSTUP_",
    "CARGO_HOME",
];

/// In `own` folders, on the path, or where package managers put programs.
pub fn find_program(name: &str, own: &[PathBuf]) -> Option<PathBuf> {
    let mut folders = own.iter().cloned().chain(program_folders());
    folders.find_map(|folder| which::which_in_global(name, Some(folder)).ok()?.next())
}

/// A program as a config names it: by name, or by a path that may start from `folder`.
pub fn find_command(command: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(command, Some(search_path()), folder).ok()
}

/// For a child that starts programs of its own, as `npx` starts `node`.
pub fn search_path() -> std::ffi::OsString {
    std::env::join_paths(program_folders()).unwrap_or_default()
}

/// An app that was started from the desktop does not have the path that a terminal has.
fn program_folders() -> Vec<PathBuf> {
    const IN_HOME: [&str; 6] = [
        ".local/bin",
        ".cargo/bin",
        "go/bin",
        ".nix-profile/bin",
        "miniforge3/bin",
        "AppData/Local/Microsoft/WinGet/Links",
    ];
    const SHARED: [&str; 4] =
        ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/home/linuxbrew/.linuxbrew/bin"];
    let path = std::env::var_os("PATH").unwrap_or_default();
    let in_home =
        Home::user_dir().into_iter().flat_map(|home| IN_HOME.map(|folder| home.join(folder)));
    #[cfg(unix)]
    let of_shell = crate::login_shell::folders().to_vec();
    #[cfg(not(unix))]
    let of_shell = Vec::new();
    // A version that a manager chose wins over the system's, and one that the caller chose over both.
    let is_chosen =
        |folder: &PathBuf| !["/usr", "/bin", "/sbin"].iter().any(|own| folder.starts_with(own));
    let inherited: Vec<PathBuf> = std::env::split_paths(&path).collect();
    let (chosen, rest) =
        inherited.split_at(inherited.iter().take_while(|it| is_chosen(it)).count());
    let usual = [chosen, &of_shell, rest]
        .concat()
        .into_iter()
        .chain(in_home)
        .chain(SHARED.map(PathBuf::from));
    // A relative entry would find a program in whatever folder Reins was started in.
    usual.filter(|folder| folder.is_absolute()).collect()
}

/// Runs it for at most ten minutes, and shows its last line now and then. Dropping the future ends it.
pub async fn run_installer(
    program: &Path,
    args: &[impl AsRef<OsStr>],
    folder: &Path,
    show: impl Fn(String),
) -> Result<(), String> {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let settings = std::env::vars_os().filter(|(name, _)| {
        INSTALLER_SETTINGS
            .iter()
            .any(|start| name.to_string_lossy().to_uppercase().starts_with(start))
    });
    let started = std::fs::create_dir_all(folder).and_then(|()| {
        Supervised::spawn_with(program, |command| {
            command
                .args(args)
                .env("PATH", search_path())
                .envs(settings)
                .current_dir(folder)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        })
    });
    let mut child = started.map_err(|error| format!("{name} could not be started: {error}."))?;
    let tail = Tail::default();
    let out = tail.clone().follow(child.take_stdout());
    let err = tail.clone().follow(child.take_stderr());
    let mut reading = tokio::spawn(async { tokio::join!(out, err) });
    let mut ticks = tokio::time::interval(Duration::from_millis(300));
    let deadline = tokio::time::Instant::now() + INSTALL_TIME;
    let status = loop {
        tokio::select! {
            status = child.exited() => break status,
            _ = ticks.tick() => show(tail.last_lines(1)),
            () = tokio::time::sleep_until(deadline) => return Err(format!("{name} did not finish in ten minutes, and was stopped.")),
        }
    };
    if status.is_some_and(|status| status.success()) {
        return Ok(());
    }
    let _ = tokio::time::timeout(Duration::from_secs(1), &mut reading).await;
    Err(format!("{name} failed: {}", tail.last_lines(4)))
}
