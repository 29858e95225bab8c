//! Where the browsers that Reins can attach to keep their data.

use std::path::{Path, PathBuf};

use reins_host::{Home, env_var};

#[derive(Debug, PartialEq)]
pub(super) struct Install {
    pub name: &'static str,
    /// Of its own pages: `edge` in `edge://inspect`.
    pub scheme: &'static str,
    pub folder: PathBuf,
}

/// The name, the scheme, and the folder on Linux, macOS and Windows and in a Flatpak.
const KNOWN: [(&str, &str, [&str; 4]); 4] = [
    (
        "Chrome",
        "chrome",
        ["google-chrome", "Google/Chrome", "Google/Chrome/User Data", "com.google.Chrome"],
    ),
    ("Chromium", "chrome", ["chromium", "Chromium", "Chromium/User Data", "org.chromium.Chromium"]),
    (
        "Edge",
        "edge",
        ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data", "com.microsoft.Edge"],
    ),
    (
        "Brave",
        "brave",
        [
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser/User Data",
            "com.brave.Browser",
        ],
    ),
];

/// Where to look, in order of preference.
pub(super) fn usual() -> Vec<Install> {
    let home = Home::user_dir().unwrap_or_default();
    on(std::env::consts::OS, &home, env_var)
}

pub(super) fn overridden() -> Option<Install> {
    let folder = super::variable("USER_DATA_DIR")?.into();
    Some(Install { name: "Chrome", scheme: "chrome", folder })
}

fn on(system: &str, home: &Path, variable: impl Fn(&str) -> Option<String>) -> Vec<Install> {
    let root = |name, usual| variable(name).map_or_else(|| home.join(usual), PathBuf::from);
    let installs = KNOWN.iter().flat_map(|&(name, scheme, [linux, macos, windows, flatpak])| {
        let folders = match system {
            "macos" => vec![home.join("Library/Application Support").join(macos)],
            "windows" => vec![root("LOCALAPPDATA", "AppData/Local").join(windows)],
            _ => [
                root("XDG_CONFIG_HOME", ".config").join(linux),
                home.join(".var/app").join(flatpak).join("config").join(linux),
            ]
            .into_iter()
            .chain((name == "Chromium").then(|| home.join("snap/chromium/common/chromium")))
            .collect(),
        };
        folders.into_iter().map(move |folder| Install { name, scheme, folder })
    });
    installs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_own_folders() {
        for (system, set, name, folder) in [
            ("linux", "", "Chrome", "/u/.config/google-chrome"),
            ("linux", "XDG_CONFIG_HOME", "Edge", "/set/microsoft-edge"),
            ("linux", "", "Chromium", "/u/snap/chromium/common/chromium"),
            (
                "linux",
                "",
                "Brave",
                "/u/.var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser",
            ),
            ("macos", "XDG_CONFIG_HOME", "Chrome", "/u/Library/Application Support/Google/Chrome"),
            ("windows", "LOCALAPPDATA", "Edge", "/set/Microsoft/Edge/User Data"),
        ] {
            let installs = on(system, Path::new("/u"), |name| (name == set).then(|| "/set".into()));
            assert!(
                installs
                    .iter()
                    .any(|found| found.name == name && found.folder == Path::new(folder)),
                "{folder}"
            );
        }
    }
}
