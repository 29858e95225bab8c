//! A proxy of the user's network.

use std::fmt;

use proxy_watch::ProxyEndpoint;
use url::Url;

pub(crate) const SYSTEM: &str = "the system's proxy settings";

/// A proxy of the user's network.
#[derive(Clone, PartialEq)]
pub struct Upstream {
    /// With any password.
    pub(crate) url: Url,
    pub(crate) endpoint: ProxyEndpoint,
    /// Where it is set, in words for the user.
    pub(crate) setting: &'static str,
}

impl fmt::Display for Upstream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.endpoint.authority())
    }
}
