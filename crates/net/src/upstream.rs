//! Passing a browser's connection on through a proxy of the user's network.

use std::{io, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hyper_tls::HttpsConnector;
use hyper_util::{
    client::legacy::connect::{
        HttpConnector,
        proxy::{SocksV4, SocksV5, Tunnel},
    },
    rt::TokioIo,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
    sync::OnceCell,
    time::timeout,
};
use tower_service::Service;
use url::Url;

use crate::{Failure, Upstream};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_HEAD_BYTES: u64 = 1 << 20;

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

/// Making one reads the system's certificates.
async fn connector() -> HttpsConnector<HttpConnector> {
    static SHARED: OnceCell<HttpsConnector<HttpConnector>> = OnceCell::const_new();
    SHARED.get_or_init(async || HttpsConnector::new()).await.clone()
}

impl Upstream {
    /// Returns once either side has closed. A connection that merely breaks is no failure here.
    pub(crate) async fn carry(&self, client: &mut TcpStream, site: &Url) -> Result<(), Failure> {
        let mut client = BufReader::new(client);
        let is_plain = site.scheme() == "http" && self.url.scheme().starts_with("http");
        let head = match is_plain {
            true => {
                read_head(&mut client).await.map_err(|error| Failure::Other(error.to_string()))?
            }
            false => Vec::new(),
        };
        // Many proxies open tunnels to port 443 alone, and take a plain request by its whole address.
        let forwarded = self.forwarded(&head, site);
        let connecting = async {
            if forwarded.is_some() { self.connect().await } else { self.tunnel(site).await }
        };
        let timed_out = || self.failure(&io::Error::from(io::ErrorKind::TimedOut));
        let server = timeout(CONNECT_TIMEOUT, connecting).await.map_err(|_| timed_out())??;
        let (answer, mut to_server) = tokio::io::split(server);
        let (mut request, mut to_client) = tokio::io::split(client);
        let sending = async {
            to_server.write_all(forwarded.as_ref().unwrap_or(&head)).await?;
            tokio::io::copy(&mut request, &mut to_server).await
        };
        let answering = async {
            let mut answer = BufReader::new(answer);
            let status = answer.fill_buf().await.unwrap_or_default().get(9..12);
            if forwarded.is_some() && status == Some(b"407") {
                return Err(self.refused_password());
            }
            let _ = tokio::io::copy_buf(&mut answer, &mut to_client).await;
            Ok(())
        };
        tokio::select! {
            // A server that has stopped reading may still have an answer to give.
            Ok(_) = sending => Ok(()),
            answered = answering => answered,
        }
    }

    /// The head as a proxy takes it, for this one request. Nothing for one that needs a tunnel.
    fn forwarded(&self, head: &[u8], site: &Url) -> Option<Vec<u8>> {
        let mut headers = [httparse::EMPTY_HEADER; 256];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).ok()?.is_complete().then_some(())?;
        let is = |header: &httparse::Header, name: &str| header.name.eq_ignore_ascii_case(name);
        let path = request.path.filter(|path| path.starts_with('/'))?;
        if request.headers.iter().any(|header| is(header, "upgrade")) {
            return None;
        }
        let origin = site.origin().ascii_serialization();
        let mut lines = vec![format!("{} {origin}{path} HTTP/1.1", request.method?).into_bytes()];
        let kept = request.headers.iter().filter(|header| !is(header, "connection"));
        lines.extend(kept.map(|header| [header.name.as_bytes(), b": ", header.value].concat()));
        lines.extend(self.basic().map(|value| format!("Proxy-Authorization: {value}").into()));
        lines.extend([b"Connection: close".into(), Vec::new(), Vec::new()]);
        Some(lines.join(&b"\r\n"[..]))
    }

    pub(crate) fn credentials(&self) -> Option<(String, String)> {
        let auth = self.endpoint.auth.as_ref()?;
        Some((auth.username().into(), auth.password().unwrap_or_default().into()))
    }

    fn basic(&self) -> Option<String> {
        let (user, password) = self.credentials()?;
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    }

    /// The connector takes any proxy that needs no TLS for an HTTP server.
    fn uri(&self) -> Result<http::Uri, Failure> {
        let scheme = if self.url.scheme() == "https" { "https" } else { "http" };
        format!("{scheme}://{self}").parse().map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &(dyn std::error::Error + 'static)) -> Failure {
        Failure::by_cause(error, Some(self))
    }

    async fn connect(&self) -> Result<Box<dyn Stream>, Failure> {
        let stream = connector().await.call(self.uri()?).await;
        Ok(Box::new(TokioIo::new(stream.map_err(|error| self.failure(&*error))?)))
    }

    async fn tunnel(&self, site: &Url) -> Result<Box<dyn Stream>, Failure> {
        let proxy = self.uri()?;
        let connector = connector().await;
        let site: http::Uri = site.as_str().parse().map_err(|error| self.failure(&error))?;
        let by_words =
            |error: &dyn std::fmt::Display| self.failure(&io::Error::other(error.to_string()));
        let stream = match self.url.scheme() {
            "socks4a" => {
                SocksV4::new(proxy, connector).call(site).await.map_err(|error| by_words(&error))
            }
            "socks5h" => {
                let mut socks = SocksV5::new(proxy, connector);
                if let Some((user, password)) = self.credentials() {
                    socks = socks.with_auth(user, password);
                }
                socks.call(site).await.map_err(|error| by_words(&error))
            }
            _ => {
                let mut tunnel = Tunnel::new(proxy, connector);
                if let Some(value) = self.basic().and_then(|value| value.parse().ok()) {
                    tunnel = tunnel.with_auth(value);
                }
                tunnel.call(site).await.map_err(|error| self.failure(&error))
            }
        };
        Ok(Box::new(TokioIo::new(stream?)))
    }
}

/// Up to and including the empty line.
async fn read_head(client: &mut BufReader<&mut TcpStream>) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    let mut client = client.take(MAX_HEAD_BYTES);
    while !head.ends_with(b"\r\n\r\n") {
        if client.read_until(b'\n', &mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}
