//! A browser that is already running.

use std::path::PathBuf;

use reins_host::{Home, env_var};
use url::{Host, Url};

/// The WebSocket address behind an http or ws debugging address.
pub(crate) async fn socket_address(endpoint: &Url) -> Result<String, String> {
    if endpoint.scheme().starts_with("ws") {
        return Ok(endpoint.to_string());
    }
    let mut url = endpoint.clone();
    url.set_path(&format!("{}/json/version", endpoint.path().trim_end_matches('/')));
    let version = async {
        reqwest::Client::builder()
            .no_proxy()
            .build()?
            .get(url)
            .send()
            .await?
            .error_for_status()?
            .json()
            .await
    };
    // The address may hold a token.
    let version: serde_json::Value =
        version.await.map_err(|error: reqwest::Error| error.without_url().to_string())?;
    version["webSocketDebuggerUrl"]
        .as_str()
        .map(Into::into)
        .ok_or_else(|| "it is not a DevTools endpoint".into())
}

/// Whether the endpoint is the browser that the user is signed in to, going by the port that it
/// wrote into its profile folder. No connection is made, since each one prompts the user.
pub(crate) fn is_users_chrome(endpoint: &Url) -> bool {
    let overridden = |name: &str| {
        env_var(&format!("REINS_BROWSER_{name}"))
            .or_else(|| env_var(&format!("ROLIT_BROWSER_{name}")))
    };
    let folders =
        overridden("USER_DATA_DIR").map(PathBuf::from).into_iter().chain(profile_folders());
    let written = folders
        .filter_map(|folder| std::fs::read_to_string(folder.join("DevToolsActivePort")).ok());
    let mut ports = written
        .chain(overridden("DEBUGGING_PORT"))
        .filter_map(|text| text.lines().next()?.trim().parse::<u16>().ok());
    is_this_machine(endpoint) && ports.any(|port| Some(port) == endpoint.port_or_known_default())
}

/// A name can point anywhere, this machine included, so only another machine's address rules it out.
fn is_this_machine(endpoint: &Url) -> bool {
    let address = match endpoint.host() {
        Some(Host::Ipv4(address)) => std::net::IpAddr::V4(address),
        Some(Host::Ipv6(address)) => address.to_canonical(),
        _ => return true,
    };
    address.is_loopback() || address.is_unspecified()
}

fn profile_folders() -> Vec<PathBuf> {
    let home = Home::user_dir().unwrap_or_default();
    let (root, browsers) = if cfg!(target_os = "macos") {
        (
            home.join("Library/Application Support"),
            ["Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"],
        )
    } else if cfg!(windows) {
        let browsers = [
            r"Google\Chrome\User Data",
            r"Chromium\User Data",
            r"Microsoft\Edge\User Data",
            r"BraveSoftware\Brave-Browser\User Data",
        ];
        (env_var("LOCALAPPDATA").unwrap_or_default().into(), browsers)
    } else {
        let root = env_var("XDG_CONFIG_HOME").map_or(home.join(".config"), Into::into);
        (root, ["google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"])
    };
    browsers
        .iter()
        .map(|browser| root.join(browser))
        .chain([home.join("snap/chromium/common/chromium")])
        .collect()
}
