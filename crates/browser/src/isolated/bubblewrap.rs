//! On Linux, a view of the machine for an isolated browser that holds none of the user's files.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use reins_host::{Home, env_var};

use super::Launch;

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/nix",
    "/sys",
    "/var/cache/fontconfig",
    "/run/current-system",
    "/run/opengl-driver",
];
const IN_HOME: &[&str] = &[".fonts", ".local/share/fonts", ".config/fontconfig"];
/// Where Chromium keeps the certificates that the user has chosen to trust.
const CERTIFICATE_FOLDERS: [&str; 2] = [".pki/nssdb", ".local/share/pki/nssdb"];

/// The program and the arguments to put before `program`, unless bubblewrap is off or missing.
/// The network stays shared, since the proxy is on loopback.
pub(super) fn wrapper(
    &Launch { program, scratch, profile, headed, shown, .. }: &Launch,
) -> Option<(PathBuf, Vec<OsString>)> {
    if !cfg!(target_os = "linux") || crate::variable("BWRAP").as_deref() == Some("0") {
        return None;
    }
    let bwrap = which::which("bwrap").ok()?;
    let home = Home::user_dir().ok()?;
    // No --die-with-parent: it fires when the spawning thread ends.
    let options = "--unshare-pid --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp --unsetenv TMPDIR --unsetenv DBUS_SESSION_BUS_ADDRESS --chdir /";
    let mut args: Vec<OsString> = options.split(' ').map(Into::into).collect();
    args.extend(["--tmpfs".into(), home.clone().into()]);
    let mut bind =
        |option: &str, path: &Path| args.extend([option.into(), path.into(), path.into()]);

    let system = SYSTEM.iter().map(PathBuf::from);
    let own = [
        Some(program.into()),
        program.canonicalize().ok().and_then(|real| Some(real.parent()?.to_owned())),
    ];
    let own = own.into_iter().flatten().filter(|path: &PathBuf| {
        !home.starts_with(path) && !SYSTEM.iter().any(|folder| path.starts_with(folder))
    });
    for path in system.chain(IN_HOME.iter().map(|path| home.join(path))).chain(own) {
        bind("--ro-bind-try", &path);
    }
    shown.into_iter().for_each(|folder| bind("--ro-bind", folder));
    if headed {
        bind("--dev-bind-try", Path::new("/dev/dri"));
        display_files(&home).for_each(|path| bind("--ro-bind-try", &path));
    }
    [scratch, profile].iter().for_each(|path| bind("--bind", path));
    for (number, folder) in CERTIFICATE_FOLDERS.map(|folder| home.join(folder)).iter().enumerate() {
        let copy = scratch.join(format!("certificates-{number}"));
        if copy_certificates(folder, &copy).is_ok() {
            args.extend(["--bind".into(), copy.into(), folder.into()]);
        }
    }
    args.extend(["--".into(), program.into()]);
    Some((bwrap, args))
}

/// NSS opens no database that it cannot write to. The user's private keys are in another file.
fn copy_certificates(from: &Path, to: &Path) -> std::io::Result<()> {
    let certificates = std::fs::read(from.join("cert9.db"))?;
    std::fs::create_dir_all(to)?;
    std::fs::write(to.join("cert9.db"), certificates)
}

fn display_files(home: &Path) -> impl Iterator<Item = PathBuf> {
    let authority = env_var("XAUTHORITY").map_or_else(|| home.join(".Xauthority"), PathBuf::from);
    let wayland = env_var("XDG_RUNTIME_DIR")
        .zip(env_var("WAYLAND_DISPLAY"))
        .map(|(folder, socket)| Path::new(&folder).join(socket));
    ["/tmp/.X11-unix".into(), authority].into_iter().chain(wayland)
}
