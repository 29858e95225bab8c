//! A name whose answer changes between the check and the connection.

use std::{
    io,
    net::{IpAddr, TcpListener},
    sync::{Arc, Mutex},
};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use url::Url;

use crate::{GetError, Guard, Proxy, Refusal, Resolve};

/// Gives each answer once, and then the last for ever.
struct Answers(Mutex<Vec<&'static str>>);

#[async_trait::async_trait]
impl Resolve for Answers {
    async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
        let mut answers = self.0.lock().unwrap();
        let answer = if answers.len() > 1 { answers.remove(0) } else { answers[0] };
        Ok(vec![answer.parse().unwrap()])
    }
}

fn guard(answers: &[&'static str], allowed: &str) -> Guard {
    Guard {
        allowed: vec![allowed.parse().unwrap()],
        reserved_ports: Vec::new(),
        resolver: Arc::new(Answers(answers.to_vec().into())),
    }
}

fn fixture(address: (&str, u16)) -> (TcpListener, Url) {
    let listener = TcpListener::bind(address).unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://shifty.example:{}/", listener.local_addr().unwrap().port());
    (listener, url.parse().unwrap())
}

fn heard_nothing(listener: &TcpListener) -> bool {
    listener.accept().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
}

#[tokio::test]
async fn a_name_that_passed_as_public_reaches_nothing_once_it_points_at_loopback() {
    let (private, url) = fixture(("127.0.0.3", 0));
    // `check` connects to nothing, and it uses up the public answer.
    let guard = guard(&["93.184.216.34", "127.0.0.3"], "127.0.0.1");
    assert_eq!(guard.check(&url).await, Ok(()));

    let fetched = guard.get(&url, "*/*").await;
    assert!(matches!(fetched, Err(GetError::Refused(Refusal::Private(_)))));

    let proxy = Proxy::start(move |_| Some(guard.clone())).await.unwrap();
    let (reply, _) = crate::proxy::tests::ask(&proxy, "shifty.example", url.port().unwrap()).await;
    assert_ne!(reply, 0);
    assert!(heard_nothing(&private));
}

#[tokio::test]
async fn a_request_goes_to_the_very_address_that_was_checked() {
    let (checked, url) = fixture(("127.0.0.2", 0));
    let (later, _) = fixture(("127.0.0.3", url.port().unwrap()));
    tokio::spawn(async move {
        let listener = tokio::net::TcpListener::from_std(checked).unwrap();
        let (mut client, _) = listener.accept().await.unwrap();
        assert!(client.read(&mut [0; 4096]).await.unwrap() > 0);
        client.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await.unwrap();
    });
    let guard = guard(&["127.0.0.2", "127.0.0.3"], "shifty.example");
    assert_eq!(guard.get(&url, "*/*").await.unwrap().status(), 204);
    assert!(heard_nothing(&later));
}
