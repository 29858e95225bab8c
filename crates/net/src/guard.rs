use std::{
    fmt,
    io::ErrorKind,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    str::FromStr,
    sync::Arc,
};

use url::{Host, Url};

use crate::{
    Failure, Resolve, Upstream,
    address::{is_localhost, is_public, is_public_name, is_stand_in},
};

const PUBLIC_NAME: &str = "example.com";

/// A private host that the user allowed, on one port or on all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AllowedHost {
    host: Host,
    port: Option<u16>,
}

impl FromStr for AllowedHost {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = text.trim().split_once("://").map_or(text.trim(), |(_, rest)| rest);
        if let Ok(address) = address.parse() {
            return Ok(Self { host: Host::Ipv6(address), port: None });
        }
        // A scheme with no default port, so that an explicit 80 or 443 is kept.
        let url =
            Url::parse(&format!("host://{address}")).ok().filter(|_| !address.contains(['*', '@']));
        let parsed = url.and_then(|url| {
            // A star or a last dot may be written in other ways, such as %2e.
            let decoded = Host::parse(url.host_str()?).ok()?.to_string();
            let host = Host::parse(decoded.trim_end_matches('.')).ok();
            Some((host.filter(|_| !decoded.contains('*'))?, url.port()))
        });
        let (host, port) = parsed.ok_or_else(|| {
            format!("{text:?} is not a host; write it like localhost, nas.local or 127.0.0.1:3000")
        })?;
        Ok(Self { host, port })
    }
}

impl fmt::Display for AllowedHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.fmt(f)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Only http and https addresses can be opened, not {0}:.")]
    Scheme(String),
    #[error(
        "{0} is a private address, so it was refused. The user can allow it in the app, with --allow-host {0}, or under network.allowHosts."
    )]
    Private(String),
    #[error("That is a browser's debugging port or one of Reins's own, which can never be opened.")]
    Reserved,
    #[error("The host {0} could not be found. Check the address and the network connection.")]
    Unresolved(String),
    #[error("Nothing can be reached, since {0}.")]
    Proxy(#[from] Failure),
}

impl Refusal {
    /// The host that the user could allow.
    pub fn private_host(&self) -> Option<String> {
        if let Self::Private(host) = self { Some(host.clone()) } else { None }
    }
}

pub(crate) enum Passage {
    Direct(Vec<SocketAddr>),
    Through(Upstream),
}

/// The address rules at one moment.
#[derive(Clone)]
pub struct Guard {
    pub allowed: Vec<AllowedHost>,
    /// Ports on this machine that no allowance opens.
    pub reserved_ports: Vec<u16>,
    pub resolver: Arc<dyn Resolve>,
}

impl Guard {
    /// Checks a URL before any request: its scheme, and every address that its host has.
    pub async fn check(&self, url: &Url) -> Result<(), Refusal> {
        self.passage(url).await.map(drop)
    }

    /// The same for a browser with proxy settings of its own, which may know a name that this machine lacks.
    pub async fn check_for_browser(&self, url: &Url) -> Result<(), Refusal> {
        // A name server that is slow on purpose would otherwise hide a private address.
        let host = endpoint(url)?.0;
        let is_slow = known_addresses(&host).is_none()
            && (self.resolver.resolve(&host.to_string()).await)
                .is_err_and(|error| error.kind() == ErrorKind::TimedOut);
        match self.passage(url).await {
            Err(Refusal::Unresolved(_)) if !is_slow => self.check_unresolved(url),
            checked => checked.map(drop),
        }
    }

    /// How to connect for a URL that passes the check.
    pub(crate) async fn passage(&self, url: &Url) -> Result<Passage, Refusal> {
        let addresses = self.addresses(url).await?;
        let host = endpoint(url)?.0.to_string();
        match self.resolver.route(url).await? {
            Some(upstream) if addresses.is_empty() => {
                self.check_unresolved(url).map(|()| Passage::Through(upstream))
            }
            Some(upstream) => Ok(Passage::Through(upstream)),
            None if addresses.is_empty() => {
                self.resolver.forget(&host);
                Err(Refusal::Unresolved(host))
            }
            None => Ok(Passage::Direct(addresses)),
        }
    }

    /// What can be judged of a name that only another program will look up.
    pub fn check_unresolved(&self, url: &Url) -> Result<(), Refusal> {
        let (host, port) = endpoint(url)?;
        if self.reserved_ports.contains(&port) {
            Err(Refusal::Reserved)
        } else if is_public_name(&host.to_string()) || self.allows(&host, port) {
            Ok(())
        } else {
            Err(Refusal::Private(host.to_string()))
        }
    }

    /// Those that the host has, if all of them pass.
    async fn addresses(&self, url: &Url) -> Result<Vec<SocketAddr>, Refusal> {
        let (host, port) = endpoint(url)?;
        let addresses = match known_addresses(&host) {
            Some(addresses) => addresses,
            None => self.resolver.resolve(&host.to_string()).await.unwrap_or_default(),
        };
        if has_stand_in(&addresses) && !self.allows(&host, port) && !self.is_under_fake_ip().await {
            return Err(Refusal::Private(host.to_string()));
        }
        let peers = addresses.into_iter().map(|address| SocketAddr::new(address, port));
        peers.map(|peer| self.check_connected(url, peer).map(|()| peer)).collect()
    }

    /// Without such a VPN the same ranges can hold real machines, so a name that is surely public must be there too.
    async fn is_under_fake_ip(&self) -> bool {
        self.resolver.resolve(PUBLIC_NAME).await.is_ok_and(|addresses| has_stand_in(&addresses))
    }

    /// The part of the check that asks no name server.
    pub fn check_without_lookup(&self, url: &Url) -> Result<(), Refusal> {
        let (host, port) = endpoint(url)?;
        known_addresses(&host)
            .into_iter()
            .flatten()
            .try_for_each(|address| self.check_connected(url, SocketAddr::new(address, port)))
    }

    /// Checks the address that a request for `url` really reached.
    pub fn check_connected(&self, url: &Url, peer: SocketAddr) -> Result<(), Refusal> {
        let (host, port) = endpoint(url)?;
        let address = peer.ip().to_canonical();
        if (address.is_loopback() || address.is_unspecified())
            && self.reserved_ports.contains(&peer.port())
        {
            return Err(Refusal::Reserved);
        }
        let stands_for_name =
            matches!(&host, Host::Domain(name) if is_public_name(name) && is_stand_in(address));
        match self.allows(&host, port) || is_public(address) || stands_for_name {
            true => Ok(()),
            false => Err(Refusal::Private(host.to_string())),
        }
    }

    /// The name must be allowed, not its address: anyone can point a name at an allowed address.
    fn allows(&self, host: &Host, port: u16) -> bool {
        let mut allowed = self.allowed.iter();
        allowed.any(|own| own.host == *host && own.port.is_none_or(|only| only == port))
    }
}

fn has_stand_in(addresses: &[IpAddr]) -> bool {
    addresses.iter().copied().any(is_stand_in)
}

fn known_addresses(host: &Host) -> Option<Vec<IpAddr>> {
    match host {
        Host::Ipv4(address) => Some(vec![(*address).into()]),
        Host::Ipv6(address) => Some(vec![(*address).into()]),
        // Browsers answer for these names themselves, whatever DNS says.
        Host::Domain(name) if is_localhost(name) => {
            Some(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()])
        }
        Host::Domain(_) => None,
    }
}

fn endpoint(url: &Url) -> Result<(Host, u16), Refusal> {
    let host = match url.host().filter(|_| matches!(url.scheme(), "http" | "https")) {
        Some(Host::Domain(name)) => Host::Domain(name.trim_end_matches('.').to_owned()),
        Some(address) => address.to_owned(),
        None => return Err(Refusal::Scheme(url.scheme().into())),
    };
    Ok((host, url.port_or_known_default().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use std::io;

    use async_trait::async_trait;

    use super::*;
    use crate::{Route, route::tests::route_under};

    /// Port 8443 is reached through a proxy.
    struct Table {
        is_under_vpn: bool,
    }

    #[async_trait]
    impl Resolve for Table {
        async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
            let addresses: &[&str] = match host {
                "public.example" => &["93.184.216.34"],
                "mixed.example" => &["93.184.216.34", "10.0.0.5"],
                "rebound.example" => &["127.0.0.1"],
                "nas.local" => &["192.168.1.9"],
                PUBLIC_NAME if self.is_under_vpn => &["198.18.0.9"],
                "slow.example" => return Err(io::ErrorKind::TimedOut.into()),
                "tunnelled.example" | "printer.lan" => &["198.18.0.23", "fdfe:dcba:9876::17"],
                _ => return Err(io::ErrorKind::NotFound.into()),
            };
            Ok(addresses.iter().map(|address| address.parse().unwrap()).collect())
        }

        async fn route(&self, url: &Url) -> Result<Route, Failure> {
            let proxy = route_under(&[("ALL_PROXY", "proxy.example:3128")], url.as_str())?;
            Ok(proxy.filter(|_| url.port() == Some(8443)))
        }
    }

    async fn check(url: &str, allowed: &[&str]) -> Result<(), Refusal> {
        let allowed = allowed.iter().map(|host| host.parse().unwrap()).collect();
        Guard {
            allowed,
            reserved_ports: vec![9333],
            resolver: Arc::new(Table { is_under_vpn: true }),
        }
        .check(&url.parse().unwrap())
        .await
    }

    #[tokio::test]
    async fn private_addresses_are_refused_however_they_are_spelled() {
        for host in [
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f.0.0.1",
            "0177.0.0.1",
            "0.0.0.0",
            "localhost",
            "LOCALHOST.",
            "app.localhost",
            "10.1.2.3",
            "172.31.0.1",
            "192.168.0.1",
            "169.254.169.254",
            "100.100.100.200",
            "198.18.0.1",
            "224.0.0.1",
            "255.255.255.255",
            "[::1]",
            "[::]",
            "[::ffff:127.0.0.1]",
            "[fd00::1]",
            "[fe80::1]",
            "[64:ff9b::a00:1]",
            "[2002:7f00:1::]",
            "public.example@127.0.0.1",
            "mixed.example",
            "rebound.example",
        ] {
            assert!(
                matches!(check(&format!("http://{host}/"), &[]).await, Err(Refusal::Private(_))),
                "{host}"
            );
        }
        for host in ["public.example", "172.32.0.1", "[2606:4700::1]", "[64:ff9b::5db8:d822]"] {
            assert_eq!(check(&format!("https://{host}/"), &[]).await, Ok(()), "{host}");
        }
    }

    #[tokio::test]
    async fn a_proxy_or_a_vpn_opens_public_names_and_nothing_private() {
        for url in ["https://nowhere.example:8443", "https://tunnelled.example"] {
            assert_eq!(check(url, &[]).await, Ok(()), "{url}");
        }
        for host in [
            "10.1.2.3:8443",
            "nas.local:8443",
            "mixed.example:8443",
            "intranet:8443",
            "metadata.google.internal:8443",
            "198.18.0.23",
            "[fdfe:dcba:9876::17]",
            "printer.lan",
        ] {
            let refusal = check(&format!("https://{host}/"), &[]).await;
            assert!(matches!(refusal, Err(Refusal::Private(_))), "{host}");
        }
        assert_eq!(check("https://intranet:8443", &["intranet"]).await, Ok(()));
    }

    #[tokio::test]
    async fn no_vpn_and_no_answer_open_nothing() {
        let resolver = Arc::new(Table { is_under_vpn: false });
        let guard = Guard { allowed: Vec::new(), reserved_ports: vec![9333], resolver };
        for (url, expected) in [
            ("https://tunnelled.example", Err(Refusal::Private("tunnelled.example".into()))),
            ("https://slow.example", Err(Refusal::Unresolved("slow.example".into()))),
            ("http://nowhere.example:9333", Err(Refusal::Reserved)),
            ("https://nowhere.example", Ok(())),
        ] {
            assert_eq!(guard.check_for_browser(&url.parse().unwrap()).await, expected, "{url}");
        }
    }

    #[tokio::test]
    async fn an_allowance_opens_one_name_and_never_a_reserved_port() {
        let allowed = ["127.0.0.1", "http://NAS.local:80/", "::1"];
        for url in ["http://127.0.0.1:8000", "http://nas.local", "http://[::1]:3"] {
            assert_eq!(check(url, &allowed).await, Ok(()), "{url}");
        }
        for (url, refusal) in [
            ("http://127.0.0.2", Refusal::Private("127.0.0.2".into())),
            ("http://nas.local:81", Refusal::Private("nas.local".into())),
            ("http://rebound.example", Refusal::Private("rebound.example".into())),
            ("http://127.0.0.1:9333", Refusal::Reserved),
            ("http://nowhere.example", Refusal::Unresolved("nowhere.example".into())),
            ("file:///etc/passwd", Refusal::Scheme("file".into())),
            ("ftp://public.example", Refusal::Scheme("ftp".into())),
        ] {
            assert_eq!(check(url, &allowed).await, Err(refusal));
        }
        for text in ["", "*", "nas%2A", "nas/*", "a b", "host:port"] {
            assert!(text.parse::<AllowedHost>().is_err(), "{text}");
        }
    }
}
