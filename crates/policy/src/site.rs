use std::{fmt, str::FromStr};

use url::{Host, Url};

use crate::ParseError;

/// A scheme, host and port.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    secure: bool,
    host: String,
    port: u16,
}

impl Site {
    /// The site of an http or https address.
    pub fn of(url: &Url) -> Option<Self> {
        let secure = match url.scheme() {
            "https" => true,
            "http" => false,
            _ => return None,
        };
        let (full, bare) = url.host_str().map(|host| (host, host.trim_end_matches('.')))?;
        // Stored without its dots, the name `127.1..` would be read back as an address.
        let reads_back = Host::parse(bare).is_ok_and(|host| host.to_string() == bare);
        let host = if reads_back || bare.is_empty() { bare } else { full }.to_owned();
        Some(Self { secure, host, port: url.port_or_known_default()? })
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    /// The host, with the port unless it is the scheme's own.
    pub fn short(&self) -> String {
        match (self.secure, self.port) {
            (true, 443) | (false, 80) => self.host.clone(),
            (_, port) => format!("{}:{port}", self.host),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.short())
    }
}

impl FromStr for Site {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let site = Url::parse(text).ok().as_ref().and_then(Self::of);
        site.filter(|site| !site.host.is_empty() && !site.host.contains('*'))
            .ok_or_else(|| not_a_site(text))
    }
}

fn not_a_site(text: &str) -> ParseError {
    ParseError(format!(
        "{text:?} is not a site; write it like shop.example or https://shop.example:8443"
    ))
}

/// Where a call takes effect.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Site(Site),
    App(String),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Site(site) => site.fmt(f),
            Self::App(name) => f.write_str(name),
        }
    }
}

/// A host and its subdomains, under either scheme, on every port unless one is given.
/// A bare word stands for every host that has it as a whole label.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BlockedSite {
    host: String,
    port: Option<u16>,
}

impl BlockedSite {
    fn covers(&self, site: &Site) -> bool {
        let within = site
            .host
            .strip_suffix(&self.host)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let is_named = site.host.split('.').any(|label| label == self.host);
        (within || is_named) && self.port.is_none_or(|port| port == site.port)
    }
}

impl FromStr for BlockedSite {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let address = text.trim().split_once("://").map_or(text.trim(), |(_, rest)| rest);
        let address = address.trim_start_matches("*.").trim_start_matches('.');
        let site: Site = format!("https://{address}").parse().map_err(|_| not_a_site(text))?;
        if site.host.starts_with('.') {
            return site.short().parse().map_err(|_| not_a_site(text));
        }
        let port = Some(site.port).filter(|port| ![80, 443].contains(port));
        // An address is pasted as the browser shows it, and means the site.
        let mut host = site.host.as_str();
        while let Some(bare) =
            host.strip_prefix("www.").filter(|bare| bare.contains('.') && !bare.starts_with('.'))
        {
            host = bare;
        }
        Ok(Self { host: host.into(), port })
    }
}

impl BlockedSite {
    /// As people write it, if that is not how it is stored.
    pub fn in_own_script(&self) -> Option<String> {
        Some(url::quirks::domain_to_unicode(&self.host))
            .filter(|name| !name.is_empty() && *name != self.host)
    }
}

impl fmt::Display for BlockedSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[derive(Debug, Clone, Default)]
pub struct BlockList {
    pub sites: Vec<BlockedSite>,
    pub apps: Vec<String>,
}

impl BlockList {
    pub fn covers(&self, place: &Place) -> bool {
        match place {
            Place::Site(site) => self.sites.iter().any(|blocked| blocked.covers(site)),
            Place::App(app) => {
                self.apps.iter().any(|blocked| blocked.trim().to_lowercase() == app.to_lowercase())
            }
        }
    }
}

/// The hosts that a message names, with or without a scheme. An email address names none.
pub fn hosts_named_in(message: &str) -> impl Iterator<Item = String> {
    message.split(|c: char| c.is_whitespace() || "\"'`<>(),;“”".contains(c)).filter_map(|word| {
        let word = word.trim_end_matches(['.', '!', '?', ':']);
        let url = if word.contains("://") { word.to_owned() } else { format!("https://{word}") };
        let url = Url::parse(&url).ok().filter(|url| url.username().is_empty())?;
        let host = Site::of(&url)?.host;
        // A bare number parses as an IPv4 address, so the word must spell the dots itself.
        (word.contains('.') && host.contains('.') || host == "localhost").then_some(host)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_covers_what_the_user_meant() {
        for (block, covered, open) in [
            ("https://www.shop.example/cart", "http://shop.example", "https://myshop.example"),
            ("WWW.shop.example", "https://m.shop.example", "https://www.other.example"),
            ("Shop", "https://www.shop.co.example", "https://shopping.example"),
            ("www.example", "https://www.example", "https://other.example"),
        ] {
            let block: BlockedSite = block.parse().unwrap();
            assert!(block.covers(&covered.parse().unwrap()), "{block} and {covered}");
            assert!(!block.covers(&open.parse().unwrap()), "{block} and {open}");
        }
    }
}
