//! Starting a browser of our own.

use std::{ffi::OsString, path::Path, time::Duration};

use reins_host::Supervised;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{Fault, Result};

const START_TIMEOUT: Duration = Duration::from_secs(30);

/// The popup blocker, certificate checks and site isolation all stay on.
const FLAGS: &[&str] = &[
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--window-size=1280,900",
    // A throw-away profile has nothing to sync or update, and must not open the user's keychain.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-search-engine-choice-screen",
    "--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--password-store=basic",
    "--use-mock-keychain",
    // Nothing may go round the proxy.
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The window is usually behind the app's.
    "--disable-backgrounding-occluded-windows",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
];

/// Returns the process and its WebSocket address. `scratch` is deleted when the process ends.
pub(crate) async fn start_isolated(
    chosen: Option<&str>,
    headed: bool,
    proxy_port: u16,
    scratch: &Path,
) -> Result<(Supervised, String)> {
    let program = super::find_program(chosen).map_err(Fault::refused)?;
    let not_started = |cause: &str| {
        let advice = if headed {
            "If there is no display, set tools.browser.mode to headless."
        } else {
            "Check that it runs from a terminal."
        };
        Fault::refused(format!(
            "The browser {} did not start: {cause}. {advice}",
            program.display()
        ))
    };
    let mut profile = OsString::from("--user-data-dir=");
    profile.push(scratch.join("profile"));
    let optional = [(!headed).then_some("--headless"), is_root(scratch).then_some("--no-sandbox")];
    let args: Vec<OsString> = FLAGS
        .iter()
        .copied()
        .chain(optional.into_iter().flatten())
        .map(Into::into)
        .chain([profile, format!("--proxy-server=socks5://127.0.0.1:{proxy_port}").into()])
        .collect();
    let mut process = Supervised::spawn(&program, &args, scratch)
        .map_err(|error| not_started(&error.to_string()))?;

    let mut output = BufReader::new(
        process.take_stderr().ok_or_else(|| not_started("its output cannot be read"))?,
    );
    let announced = async {
        let (mut line, mut last_words) = (Vec::new(), "it exited".to_owned());
        while output.read_until(b'\n', &mut line).await.is_ok_and(|length| length > 0) {
            let text = String::from_utf8_lossy(&line).trim().to_owned();
            match text.strip_prefix("DevTools listening on ") {
                Some(address) => return Ok(address.to_owned()),
                None if !text.is_empty() => last_words = reins_tool::shorten(&text, 300),
                None => {}
            }
            line.clear();
        }
        Err(last_words)
    };
    let address = tokio::time::timeout(START_TIMEOUT, announced)
        .await
        .unwrap_or(Err("it took too long".into()));
    let address = address.map_err(|cause| not_started(&cause))?;
    // A full pipe would block the browser.
    tokio::spawn(async move { tokio::io::copy(&mut output, &mut tokio::io::sink()).await });
    Ok((process, address))
}

/// Chromium refuses to run its sandbox as root. A folder that this process made tells who it is.
#[cfg(unix)]
fn is_root(own_folder: &Path) -> bool {
    own_folder.metadata().is_ok_and(|folder| std::os::unix::fs::MetadataExt::uid(&folder) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
