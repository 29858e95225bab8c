//! The requests by which a step changes a site.

use std::fmt;

use reins_page::Request;
use reins_policy::Site;
use serde::{Deserialize, Serialize};

use crate::pattern::ANY;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub method: String,
    /// `*` stands for any one segment.
    pub path: String,
    /// A form that is turned down is often answered with a page, and one that is taken with a redirect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redirects: bool,
}

/// What the addresses of a site and of its siblings, such as its API, have in them.
pub fn scope_of(site: &Site) -> String {
    let short = site.short();
    match short.split_once('.') {
        Some((_, parent)) if parent.contains('.') && site.host().contains(char::is_alphabetic) => {
            parent.into()
        }
        _ => short,
    }
}

pub fn is_on(request: &Request, site: &Site) -> bool {
    let host = request.address.split('/').nth(2).unwrap_or_default();
    let scope = scope_of(site);
    host == scope || host.ends_with(&format!(".{scope}"))
}

pub fn path_of(request: &Request) -> &str {
    let start = request.address.match_indices('/').nth(2).map(|(at, _)| at);
    start.map_or("/", |start| &request.address[start..])
}

pub fn redirected(request: &Request) -> bool {
    request.status.is_some_and(|status| (300..400).contains(&status))
}

/// The site may have acted on it, though no answer says so.
pub fn is_unanswered(request: &Request) -> bool {
    const NEVER_SENT: [&str; 5] =
        ["CONNECTION_REFUSED", "NAME_NOT_RESOLVED", "SOCKS_CONNECTION", "BLOCKED", "CERT_"];
    const GATEWAY_TIMEOUT: u64 = 504;
    match (request.status, &request.failure) {
        (None, Some(failure)) => !NEVER_SENT.iter().any(|name| failure.contains(name)),
        (status, _) => status == Some(GATEWAY_TIMEOUT),
    }
}

impl Write {
    pub fn of(request: &Request, varies: impl Fn(&str) -> bool) -> Self {
        let path = path_of(request);
        let segment = |segment: &'_ str| {
            let is_id = segment.contains(|c: char| c.is_ascii_digit() || c == '%');
            let is_any = is_id || !segment.is_empty() && varies(segment);
            if is_any { ANY.to_owned() } else { segment.to_owned() }
        };
        Self {
            method: request.method.clone(),
            path: path.split('/').map(segment).collect::<Vec<_>>().join("/"),
            redirects: redirected(request),
        }
    }

    /// However it was answered.
    pub fn is(&self, request: &Request) -> bool {
        let [own, other] = [&self.path, path_of(request)].map(|path| path.split('/'));
        self.method.eq_ignore_ascii_case(&request.method)
            && own.clone().count() == other.clone().count()
            && own.zip(other).all(|(own, other)| own == ANY || own == other)
    }

    pub fn recurs_in(&self, request: &Request) -> bool {
        self.is(request) && !request.has_failed() && self.redirects == redirected(request)
    }
}

impl fmt::Display for Write {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
