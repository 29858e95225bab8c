use std::path::PathBuf;

const ON_PATH: [&str; 8] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "brave-browser",
    "brave",
];
const MACOS_APPS: [&str; 4] = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_PROGRAMS: [&str; 4] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
];
const HOW_TO_CHOOSE: &str = "set REINS_BROWSER_EXECUTABLE or tools.browser.executable to its path";

/// The browser that the user chose, or else the first one installed.
pub fn find_program(chosen: Option<&str>) -> Result<PathBuf, String> {
    if let Some(chosen) = chosen {
        return which::which(chosen).map_err(|_| {
            format!("The browser {chosen} was not found or cannot be run. Install Chrome or Chromium, and {HOW_TO_CHOOSE}.")
        });
    }
    let installed = usual_places().into_iter().find(|path| path.is_file());
    installed.or_else(|| ON_PATH.iter().find_map(|name| which::which(name).ok())).ok_or_else(|| {
        format!(
            "No browser was found. Install Chrome, Chromium, Edge or Brave, or {HOW_TO_CHOOSE}."
        )
    })
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, [String; 4]) = if cfg!(target_os = "macos") {
        let own = reins_host::Home::user_dir().map(|home| home.join("Applications"));
        (
            ["/Applications".into()].into_iter().chain(own).collect(),
            MACOS_APPS.map(|app| format!("{app}.app/Contents/MacOS/{app}")),
        )
    } else if cfg!(windows) {
        let roots = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(std::env::var_os);
        (roots.map(Into::into).collect(), WINDOWS_PROGRAMS.map(Into::into))
    } else {
        return Vec::new();
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
