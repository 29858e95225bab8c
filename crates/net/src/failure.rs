//! Why a connection failed, in words that name the setting to change.

use std::error::Error;

use crate::{Upstream, network_proxy::SYSTEM};

/// Each is a clause, for a sentence that says what was being reached.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the proxy in {setting} cannot be read; write it like http://user:password@host:port")]
    UnreadableProxy { setting: &'static str },
    #[error("the proxy at {proxy}, which is set in {setting}, cannot be reached: {cause}")]
    ProxyUnreachable { proxy: String, setting: &'static str, cause: String },
    #[error(
        "the proxy at {proxy} wants a password, or refused the one in {setting}; give it as http://user:password@{proxy} in {variable}"
    )]
    ProxyPassword { proxy: String, setting: &'static str, variable: &'static str },
    #[error(
        "the proxy at {proxy}, which is set in {setting}, refused the site or could not reach it"
    )]
    ProxyRefused { proxy: String, setting: &'static str },
    #[error(
        "the proxy at {proxy}, which is set in {setting}, or the site behind it did not answer"
    )]
    ProxySilent { proxy: String, setting: &'static str },
    #[error(
        "the certificate is not trusted ({0}); if it is your company's, add that to the system's certificates{ALSO_BY_FILE}"
    )]
    Certificate(String),
    #[error("{0}")]
    Other(String),
}

/// Only OpenSSL reads that variable.
const ALSO_BY_FILE: &str =
    if cfg!(target_os = "linux") { ", or name its file in SSL_CERT_FILE" } else { "" };

impl Failure {
    /// The libraries keep the types of these errors to themselves, so their words must tell.
    pub(crate) fn by_cause(error: &(dyn Error + 'static), through: Option<&Upstream>) -> Self {
        let chain = || std::iter::successors(Some(error), |error| (*error).source());
        // The outermost can repeat the address, with any key in it.
        let words = |error: &(dyn Error + 'static)| match error.downcast_ref::<reqwest::Error>() {
            Some(error) if error.is_timeout() => "it timed out".into(),
            Some(_) => "the request failed".into(),
            None => error.to_string(),
        };
        let says = |phrases: &[&str]| {
            chain().map(words).any(|text| phrases.iter().any(|phrase| text.contains(phrase)))
        };
        let cause = chain().last().map(words).unwrap_or_default();
        if says(&["certificate"]) {
            // OpenSSL ends a line of codes with the reason, in brackets.
            let reason = cause
                .rsplit_once(" (")
                .filter(|_| cfg!(target_os = "linux"))
                .map(|(_, reason)| reason.trim_end_matches(')'));
            return Self::Certificate(reason.unwrap_or(&cause).into());
        }
        let Some(upstream) = through else { return Self::Other(cause) };
        let proxy = upstream.to_string();
        let setting = upstream.setting;
        if says(&["authorization required", "credentials not accepted", "authentication"]) {
            upstream.refused_password()
        } else if says(&["timed out"]) && !says(&["connect error"]) {
            Self::ProxySilent { proxy, setting }
        } else if says(&["underlying connection", "connect error", "dns error"]) {
            Self::ProxyUnreachable { proxy, setting, cause }
        } else if says(&["tunnel error", "SOCKS", "socks"]) {
            Self::ProxyRefused { proxy, setting }
        } else {
            Self::Other(cause)
        }
    }

    /// Whether one of the user's settings is at fault, so that trying again is of no use.
    pub fn is_of_settings(&self) -> bool {
        !matches!(self, Self::Other(_))
    }
}

impl Upstream {
    pub(crate) fn refused_password(&self) -> Failure {
        let is_variable = self.setting != SYSTEM;
        let variable = if is_variable { self.setting } else { "HTTPS_PROXY and HTTP_PROXY" };
        Failure::ProxyPassword { proxy: self.to_string(), setting: self.setting, variable }
    }
}
