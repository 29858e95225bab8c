//! Starting a browser of our own.

mod bubblewrap;
mod preferences;

use std::{
    ffi::OsString,
    fs::File,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use chromiumoxide::cdp::browser_protocol::browser::{CloseParams, GetVersionParams};
use reins_host::Supervised;
use reins_net::Proxy;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::ChildStderr,
    time::timeout,
};

use crate::{
    Fault, ProfileName, Result,
    connect::{Cdp, Link, Transport, snap_folder},
    pool::unusable,
    surroundings::Surroundings,
};

const TOO_SLOW: &str = "it took too long";
const SAVE_TIMEOUT: Duration = Duration::from_secs(3);
const LAST_WORDS_TIMEOUT: Duration = Duration::from_secs(1);
const START_TIMEOUT: Duration = Duration::from_secs(30);

/// The popup blocker, certificate checks and site isolation all stay on.
const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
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

/// A browser that Reins started, and all that it holds until it ends.
pub(crate) struct Isolated {
    process: Supervised,
    pub in_bubblewrap: bool,
    /// The folder of a named profile, and its lock.
    profile: Option<(PathBuf, File)>,
    _slot: File,
    pub proxy: Proxy,
    _port: Arc<reins_host::Reservation>,
}

impl Isolated {
    /// `scratch` is deleted when the browser ends.
    pub async fn start(
        surroundings: &Arc<Surroundings>,
        headed: bool,
        profile: Option<&ProfileName>,
        scratch: &Path,
    ) -> Result<(Self, Link)> {
        let settings = surroundings.settings()?;
        let pool = &surroundings.pool;
        let program = crate::find_program(settings.program.as_deref()).map_err(Fault::refused)?;
        let (folder, profile_lock) = match profile {
            Some(name) => pool
                .take_profile(name, snap_folder(&program).as_deref())
                .await
                .map(|(folder, lock)| (folder, Some(lock)))?,
            None => (scratch.join("profile"), None),
        };
        let slot = pool.take_slot(settings.caps.sessions).await?;
        let rules = surroundings.clone();
        let proxy = Proxy::start(move |url| rules.guard_for(url)).await.map_err(|error| {
            Fault::refused(format!("Cannot open a loopback port for the browser's proxy: {error}."))
        })?;

        let keeps_cookies = headed || profile.is_some();
        if keeps_cookies {
            preferences::prepare(&folder, scratch).map_err(|error| unusable(&folder, &error))?;
        }
        let optional = [
            (!headed).then_some("--headless"),
            is_root(scratch).then_some("--no-sandbox"),
            keeps_cookies.then_some(preferences::RESTORE),
        ];
        let mut profile = OsString::from("--user-data-dir=");
        profile.push(&folder);
        // A cache would keep the pages and addresses of signing in.
        let mut cache = OsString::from("--disk-cache-dir=");
        cache.push(scratch.join("cache"));
        let flags = FLAGS.iter().copied().chain(optional.into_iter().flatten()).map(Into::into);
        let args: Vec<OsString> = flags
            .chain(headed.then_some(cache))
            .chain([profile, format!("--proxy-server=socks5://127.0.0.1:{}", proxy.port()).into()])
            .collect();
        let shown = surroundings.is_for_recording.then(|| surroundings.workspace.root());
        let launch =
            Launch { program: &program, args: &args, headed, scratch, profile: &folder, shown };
        let (process, link, in_bubblewrap) =
            launch.contained_if_possible().await.map_err(|cause| {
                let advice = match headed {
                    true => "If there is no display, use the headless mode.",
                    false => "Check that it runs from a terminal.",
                };
                Fault::refused(format!(
                    "The browser {} did not start: {cause}. {advice}",
                    program.display()
                ))
            })?;
        let _port = pool.ports.reserve(proxy.port());
        let profile = profile_lock.map(|lock| (folder, lock));
        Ok((Self { process, in_bubblewrap, profile, _slot: slot, proxy, _port }, link))
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.id()
    }

    pub async fn end(mut self, cdp: &Cdp) {
        // Cookies reach the disk only every half minute, or on an orderly exit.
        if self.profile.is_some() {
            cdp.post("", CloseParams::default());
            let _ = timeout(SAVE_TIMEOUT, self.process.exited()).await;
        }
        self.process.end().await;
        self.profile.iter().for_each(|(folder, _)| preferences::forget_tabs(folder));
    }
}

struct Launch<'a> {
    program: &'a Path,
    args: &'a [OsString],
    headed: bool,
    scratch: &'a Path,
    profile: &'a Path,
    /// A folder from which the user may choose files.
    shown: Option<&'a Path>,
}

impl Launch<'_> {
    /// Also returns whether it runs in bubblewrap. A Snap cannot, and nor can the browser's own
    /// sandbox where nested namespaces are forbidden. That sandbox is the one to keep.
    async fn contained_if_possible(&self) -> Result<(Supervised, Link, bool), String> {
        static DOES_NOT_WORK: AtomicBool = AtomicBool::new(false);
        let wrapper = bubblewrap::wrapper(self);
        let mut failure = None;
        if let Some((bwrap, options)) = wrapper.filter(|_| !DOES_NOT_WORK.load(Ordering::Relaxed)) {
            match self.run(&bwrap, &[&options, self.args].concat()).await {
                Ok((process, link)) => return Ok((process, link, true)),
                // A busy machine says nothing about bubblewrap.
                Err(cause) if cause == TOO_SLOW => return Err(cause),
                Err(cause) => failure = Some(cause),
            }
        }
        let (process, link) = self.run(self.program, self.args).await?;
        if let Some(cause) = failure {
            tracing::warn!(cause, "the browser does not start in bubblewrap, so it runs without");
            DOES_NOT_WORK.store(true, Ordering::Relaxed);
        }
        Ok((process, link, false))
    }

    async fn run(&self, program: &Path, args: &[OsString]) -> Result<(Supervised, Link), String> {
        // An earlier attempt's end deletes these.
        for folder in [self.scratch, self.profile] {
            reins_host::create_privately(folder).map_err(|error| error.to_string())?;
        }
        // Reins holds the profile's lock, so this is a killed browser's, and its process id may be reused.
        let _ = std::fs::remove_file(self.profile.join("SingletonLock"));
        let (mut process, pipes) = Supervised::spawn_piped(program, args, self.scratch)
            .map_err(|error| error.to_string())?;
        // It is read to its end in any case, since a full pipe would block the browser.
        let last_words = tokio::spawn(last_line(process.take_stderr()));
        let link = Link::over(Transport::over_pipes(pipes));
        let cause = match timeout(START_TIMEOUT, link.0.send("", GetVersionParams {})).await {
            Ok(Ok(_)) => return Ok((process, link)),
            Ok(Err(_)) => match timeout(LAST_WORDS_TIMEOUT, last_words).await {
                Ok(Ok(Some(words))) => words,
                _ => "it exited".into(),
            },
            Err(_) => TOO_SLOW.into(),
        };
        process.end().await;
        Err(cause)
    }
}

async fn last_line(output: Option<ChildStderr>) -> Option<String> {
    let mut lines = BufReader::new(output?).split(b'\n');
    let mut last = None;
    while let Ok(Some(line)) = lines.next_segment().await {
        if !line.trim_ascii().is_empty() {
            last = Some(line);
        }
    }
    Some(reins_tool::shorten(String::from_utf8_lossy(&last?).trim(), 300))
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
