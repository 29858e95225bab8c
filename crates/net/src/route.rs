//! Whether an address is reached through a proxy, by the environment or else the system's settings.

use std::{
    collections::HashMap,
    net::{TcpStream, ToSocketAddrs},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use proxy_watch::{
    ProxyConfig, ProxyEnv, ProxyStep, Scheme,
    pac::{self, PacPolicy, PacRequirement, PacResolver, PacScript},
};
use reins_host::locked;
use url::Url;

use crate::{Failure, Upstream, address::is_this_machine, network_proxy::SYSTEM};

/// A laptop moves between networks while the app stays open.
const SETTINGS_LIFETIME: Duration = Duration::from_secs(60);
const TRIAL_TIMEOUT: Duration = Duration::from_secs(2);
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(5);

/// Nothing for a direct connection.
pub type Route = Option<Upstream>;

struct Settings {
    read_at: Instant,
    variables: Option<ProxyEnv>,
    config: ProxyConfig,
    script: Option<PacScript>,
    /// A script takes milliseconds, and one page asks about its host dozens of times.
    routes: Mutex<HashMap<url::Origin, Result<Route, Failure>>>,
}

static LATEST: Mutex<Option<Arc<Settings>>> = Mutex::new(None);

pub async fn route(url: &Url) -> Result<Route, Failure> {
    static ONE_READER: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    if is_this_machine(url) {
        return Ok(None);
    }
    let reader = ONE_READER.lock().await;
    let latest = locked(&LATEST).clone();
    let settings = match latest.filter(|latest| latest.read_at.elapsed() < SETTINGS_LIFETIME) {
        Some(settings) => settings,
        None => {
            let settings = Arc::new(Settings::read().await);
            locked(&LATEST).insert(settings).clone()
        }
    };
    drop(reader);
    let url = url.clone();
    let found = tokio::task::spawn_blocking(move || settings.route(&url)).await;
    found.unwrap_or_else(|panic| Err(Failure::Other(panic.to_string())))
}

/// For a client that cannot wait, after [`route`] has read the settings.
pub(crate) fn known_route(url: &Url) -> Route {
    let latest = locked(&LATEST).clone().filter(|_| !is_this_machine(url))?;
    latest.route(url).ok()?
}

impl Settings {
    fn of(variables: Option<ProxyEnv>, config: ProxyConfig, script: Option<PacScript>) -> Self {
        Self { read_at: Instant::now(), variables, config, script, routes: Mutex::default() }
    }

    async fn read() -> Self {
        if let Some(variables) = ProxyEnv::from_env().ok().filter(|set| !set.is_empty()) {
            return Self::of(Some(variables.clone()), variables.to_config(), None);
        }
        // A server has no such settings, which the library reports as an error.
        let system = tokio::task::spawn_blocking(proxy_watch::read).await.ok().and_then(Result::ok);
        let config = system.unwrap_or_else(ProxyConfig::direct);
        let script = match pac::requirement(&config.effective) {
            // macOS and Windows fetch it themselves.
            PacRequirement::Fetch(address) if cfg!(target_os = "linux") => script_at(address).await,
            _ => None,
        };
        Self::of(None, config, script)
    }

    fn route(&self, url: &Url) -> Result<Route, Failure> {
        if let Some(known) = locked(&self.routes).get(&url.origin()) {
            return known.clone();
        }
        let found = self.work_out(url);
        locked(&self.routes).insert(url.origin(), found.clone());
        found
    }

    fn work_out(&self, url: &Url) -> Result<Route, Failure> {
        let setting = self.setting_for(url);
        let steps = match pac::requirement(&self.config.effective) {
            PacRequirement::NotNeeded => proxy_watch::resolve(&self.config, url)
                .map_err(|_| Failure::UnreadableProxy { setting })?,
            // Away from the company's network its script cannot be had, and browsers go direct too.
            _ => self.ask_script(url).unwrap_or_default(),
        };
        // A script may list stand-bys. The last needs no trial, since its failure is the one to report.
        let Some((last, earlier)) = steps.split_last() else { return Ok(None) };
        Ok(upstream(earlier.iter().find(|step| answers(step)).unwrap_or(last), setting))
    }

    /// The script is told the site alone, since a path or a query can be private.
    fn ask_script(&self, url: &Url) -> Result<Vec<ProxyStep>, proxy_watch::Error> {
        let policy = PacPolicy::new().with_dns_resolution(true).with_internal_addresses(true);
        let site = url.origin().ascii_serialization().parse().unwrap_or_else(|_| url.clone());
        let resolver = PacResolver::new(policy).with_system_native()?;
        resolver.resolve_config(&self.config, &site, self.script.as_ref())
    }

    fn setting_for(&self, url: &Url) -> &'static str {
        let Some(variables) = &self.variables else { return SYSTEM };
        let (scheme, own) = match url.scheme() {
            "https" => (Scheme::Https, ["https_proxy", "HTTPS_PROXY"]),
            _ => (Scheme::Http, ["http_proxy", "HTTP_PROXY"]),
        };
        let is_rejected =
            variables.rejected().iter().any(|it| it.affected_scheme() == Some(scheme));
        let is_own = is_rejected || variables.per_scheme().contains_key(&scheme);
        let [lower, upper] = if is_own { own } else { ["all_proxy", "ALL_PROXY"] };
        if std::env::var_os(lower).is_some() { lower } else { upper }
    }
}

fn answers(step: &ProxyStep) -> bool {
    step.endpoint().is_none_or(|proxy| {
        let mut addresses = proxy.authority().to_socket_addrs().into_iter().flatten();
        addresses.any(|address| TcpStream::connect_timeout(&address, TRIAL_TIMEOUT).is_ok())
    })
}

fn upstream(step: &ProxyStep, setting: &'static str) -> Route {
    let mut url = step.to_url()?;
    // These forms leave the name to the proxy, since this machine may have no name server that knows it.
    match step {
        ProxyStep::Socks4(_) => url.set_scheme("socks4a").ok()?,
        ProxyStep::Socks5(_) => url.set_scheme("socks5h").ok()?,
        _ => {}
    }
    Some(Upstream { url, endpoint: step.endpoint()?.clone(), setting })
}

async fn script_at(address: &Url) -> Option<PacScript> {
    let text = match address.to_file_path().ok().filter(|_| address.scheme() == "file") {
        Some(path) => tokio::fs::read_to_string(path).await.ok()?,
        None => {
            let client =
                reqwest::Client::builder().no_proxy().timeout(SCRIPT_TIMEOUT).build().ok()?;
            let response = client.get(address.clone()).send().await.ok()?;
            response.error_for_status().ok()?.text().await.ok()?
        }
    };
    Some(PacScript::new(text))
}

impl Failure {
    /// For a request by a client of [`crate::client_builder`].
    pub fn of(error: &reqwest::Error) -> Self {
        let route = error.url().filter(|_| error.is_connect()).and_then(known_route);
        Self::by_cause(error, route.as_ref())
    }

    /// For a plain HTTP request, a proxy says so in an answer and not in an error.
    pub(crate) fn of_status(status: u16, url: &Url) -> Option<Self> {
        (status == 407).then(|| known_route(url)).flatten().map(|it| it.refused_password())
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn route_under(variables: &[(&str, &str)], url: &str) -> Result<Route, Failure> {
        let variables = ProxyEnv::from_vars(variables.iter().copied()).unwrap();
        Settings::of(Some(variables.clone()), variables.to_config(), None)
            .route(&url.parse().unwrap())
    }

    fn shown(route: Result<Route, Failure>) -> String {
        match route {
            Ok(Some(proxy)) => format!("{}://{proxy} by {}", proxy.url.scheme(), proxy.setting),
            Ok(None) => "direct".into(),
            Err(failure) => failure.to_string(),
        }
    }

    #[test]
    fn the_variables_choose_a_proxy_and_are_named_without_its_password() {
        let variables = [
            ("https_proxy", "al:secret@proxy.example:3128"),
            ("ALL_PROXY", "socks5://socks.example"),
            ("NO_PROXY", ".office.example"),
        ];
        for (url, expected) in [
            ("https://shop.example/", "http://proxy.example:3128 by HTTPS_PROXY"),
            ("http://shop.example/", "socks5h://socks.example:1080 by ALL_PROXY"),
            ("https://wiki.office.example/", "direct"),
        ] {
            assert_eq!(shown(route_under(&variables, url)).to_lowercase(), expected.to_lowercase());
        }
        let broken =
            shown(route_under(&[("HTTPS_PROXY", "al:secret@:x")], "https://shop.example/"));
        assert!(
            broken.to_uppercase().contains("HTTPS_PROXY") && !broken.contains("secret"),
            "{broken}"
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_scripts_stand_by_is_taken_when_its_first_proxy_is_down() {
        let [down, up] = [(); 2].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        let [first, second] = [&down, &up].map(|listener| listener.local_addr().unwrap());
        drop(down);
        let script = format!(
            "function FindProxyForURL() {{ return 'PROXY {first}; PROXY {second}; DIRECT'; }}"
        );
        let config = ProxyConfig::new(proxy_watch::ProxyMode::pac_inline(script), Vec::new());
        let route =
            Settings::of(None, config, None).route(&"https://shop.example".parse().unwrap());
        assert_eq!(shown(route), format!("http://{second} by {SYSTEM}"));
    }

    #[test]
    fn a_script_chooses_by_host() {
        let script = "function FindProxyForURL(url, host) {
            return dnsDomainIs(host, '.office.example') ? 'DIRECT' : 'PROXY proxy.example:8080'; }";
        let config =
            ProxyConfig::new(proxy_watch::ProxyMode::pac_inline(script.into()), Vec::new());
        let settings = Settings::of(None, config, None);
        let check = |url: &str| shown(settings.route(&url.parse().unwrap()));
        assert_eq!(check("https://wiki.office.example/"), "direct");
        let expected = match cfg!(target_os = "linux") {
            true => format!("http://proxy.example:8080 by {SYSTEM}"),
            false => "direct".into(),
        };
        assert_eq!(check("https://shop.example/"), expected);
    }
}
