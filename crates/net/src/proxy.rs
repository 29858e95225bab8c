//! A SOCKS5 proxy on loopback that makes only the connections that a guard admits.
//!
//! The client sends the host's name, and the proxy connects to the very addresses that it
//! checked, so a name cannot be answered one way for the check and another for the connection.
//! Where the network has a proxy of its own, the connection goes on through that.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::{Arc, Mutex},
    time::Duration,
};

use reins_host::locked;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet},
    time::timeout,
};
use url::Url;

use crate::{Failure, Guard, guard::Passage, peer};

const VERSION: u8 = 5;
const NO_AUTHENTICATION: u8 = 0;
const CONNECT: u8 = 1;
const SUCCEEDED: u8 = 0;
const NOT_ALLOWED: u8 = 2;
const UNREACHABLE: u8 = 4;
/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 22;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// For each address, so that a dead IPv6 route leaves time for IPv4.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

/// The rules for a connection to this address at this moment, or nothing to refuse it outright.
type Rules = dyn Fn(&Url) -> Option<Guard> + Send + Sync;

/// By host, why the network's proxy last failed to take a connection.
type Failures = Arc<Mutex<HashMap<String, Failure>>>;

/// Dropping it ends the proxy and every connection through it.
pub struct Proxy {
    port: u16,
    failures: Failures,
    task: JoinHandle<()>,
}

impl Proxy {
    pub async fn start(
        rules: impl Fn(&Url) -> Option<Guard> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let port = listener.local_addr()?.port();
        let rules: Arc<Rules> = Arc::new(rules);
        let failures = Failures::default();
        let noted = failures.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                match listener.accept().await {
                    Ok((client, _)) => {
                        drop(connections.spawn(relay(client, rules.clone(), port, noted.clone())))
                    }
                    // Out of descriptors, most likely, until some connection ends.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
                while connections.try_join_next().is_some() {}
            }
        });
        Ok(Self { port, failures, task })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// SOCKS cannot tell the browser why a connection failed.
    pub fn take_failure(&self, host: &str) -> Option<Failure> {
        locked(&self.failures).remove(host)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(
    mut client: TcpStream,
    rules: Arc<Rules>,
    own_port: u16,
    failures: Failures,
) -> io::Result<()> {
    let reply = |code| [VERSION, code, 0, 1, 0, 0, 0, 0, 0, 0];
    client.set_nodelay(true)?;
    let url = timeout(HANDSHAKE_TIMEOUT, destination(&mut client)).await??;
    let Some(mut guard) = rules(&url) else { return client.write_all(&reply(NOT_ALLOWED)).await };
    guard.reserved_ports.push(own_port);
    let mut secure = url.clone();
    let _ = (secure.set_scheme("https"), secure.set_port(url.port_or_known_default()));
    let addresses = match (guard.passage(&url).await, guard.passage(&secure).await) {
        (Ok(Passage::Direct(addresses)), Ok(Passage::Direct(_))) => addresses,
        (Err(_), Err(_)) => return client.write_all(&reply(NOT_ALLOWED)).await,
        // The way depends on the scheme, which only the client's first byte tells.
        (plain, over_tls) => {
            client.write_all(&reply(SUCCEEDED)).await?;
            let mut first = [0];
            client.peek(&mut first).await?;
            let (site, passage) =
                if first == [TLS_HANDSHAKE] { (secure, over_tls) } else { (url, plain) };
            return match passage.map_err(io::Error::other)? {
                Passage::Direct(addresses) => join(client, connect(&addresses).await?).await,
                Passage::Through(upstream) => {
                    if upstream.credentials().is_some() && !peer::is_this_users(&client).await {
                        return Ok(());
                    }
                    let carried = upstream.carry(&mut client, &site).await;
                    // The client is closed only after this, so the note is there when it asks.
                    if let Some(failure) = carried.err().filter(Failure::is_of_settings) {
                        let mut failures = locked(&failures);
                        failures.insert(site.host_str().unwrap_or_default().into(), failure);
                    }
                    Ok(())
                }
            };
        }
    };
    let Ok(server) = connect(&addresses).await else {
        return client.write_all(&reply(UNREACHABLE)).await;
    };
    client.write_all(&reply(SUCCEEDED)).await?;
    join(client, server).await
}

async fn join(mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
    server.set_nodelay(true)?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

async fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    for address in addresses {
        if let Ok(Ok(server)) = timeout(CONNECT_TIMEOUT, TcpStream::connect(address)).await {
            return Ok(server);
        }
    }
    Err(io::ErrorKind::HostUnreachable.into())
}

/// The host and port that the client asks for, as a URL.
async fn destination(client: &mut TcpStream) -> io::Result<Url> {
    let invalid = || io::Error::from(io::ErrorKind::InvalidData);
    if client.read_u8().await? != VERSION || !counted(client).await?.contains(&NO_AUTHENTICATION) {
        return Err(invalid());
    }
    client.write_all(&[VERSION, NO_AUTHENTICATION]).await?;
    let host = match client.read_u32().await?.to_be_bytes() {
        [VERSION, CONNECT, _, 1] => Ipv4Addr::from(client.read_u32().await?).to_string(),
        [VERSION, CONNECT, _, 3] => {
            String::from_utf8(counted(client).await?).map_err(|_| invalid())?
        }
        [VERSION, CONNECT, _, 4] => Ipv6Addr::from(client.read_u128().await?).to_string(),
        _ => return Err(invalid()),
    };
    let host = host
        .parse()
        .map_or_else(|_| url::Host::parse(&host), |address| Ok(url::Host::Ipv6(address)))
        .map_err(|_| invalid())?;
    Url::parse(&format!("http://{host}:{}", client.read_u16().await?)).map_err(|_| invalid())
}

/// A length byte, then that many bytes.
async fn counted(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

#[cfg(test)]
pub(crate) mod tests {
    use std::net::IpAddr;

    use super::*;

    struct AllLoopback;

    #[async_trait::async_trait]
    impl crate::Resolve for AllLoopback {
        async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
            Ok(vec![Ipv4Addr::LOCALHOST.into()])
        }
    }

    pub(crate) async fn ask(proxy: &Proxy, host: &str, port: u16) -> (u8, TcpStream) {
        let mut client = TcpStream::connect((Ipv4Addr::LOCALHOST, proxy.port())).await.unwrap();
        let request = [
            &[VERSION, 1, 0, VERSION, CONNECT, 0, 3, host.len() as u8],
            host.as_bytes(),
            &port.to_be_bytes(),
        ]
        .concat();
        client.write_all(&request).await.unwrap();
        let mut replies = [0; 12];
        client.read_exact(&mut replies).await.unwrap();
        (replies[3], client)
    }

    #[tokio::test]
    async fn only_an_allowed_name_reaches_a_private_server() {
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let port = server.local_addr().unwrap().port();
        let guard = Guard {
            allowed: vec!["allowed.example".parse().unwrap()],
            reserved_ports: Vec::new(),
            resolver: Arc::new(AllLoopback),
        };
        let proxy = Proxy::start(move |_| Some(guard.clone())).await.unwrap();
        for (host, port) in [
            ("rebound.example", port),
            ("127.0.0.1", port),
            ("::1", port),
            ("allowed.example", proxy.port()),
        ] {
            assert_eq!(ask(&proxy, host, port).await.0, NOT_ALLOWED, "{host}");
        }

        let (code, mut client) = ask(&proxy, "allowed.example", port).await;
        assert_eq!(code, SUCCEEDED);
        client.write_u8(42).await.unwrap();
        // The first connection that the server gets is this one, so none of the others was made.
        assert_eq!(server.accept().await.unwrap().0.read_u8().await.unwrap(), 42);
    }
}
