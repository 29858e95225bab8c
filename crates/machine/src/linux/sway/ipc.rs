//! sway's own socket, which tells what Wayland keeps from a program: the windows, and a bound key.

use std::{
    io::{self, Read, Write},
    os::unix::net::UnixStream,
    time::Duration,
};

use serde::{Deserialize, de::DeserializeOwned};

const MAGIC: &[u8; 6] = b"i3-ipc";
const ANSWER_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) enum Message {
    Command = 0,
    Subscribe = 2,
    Tree = 4,
}

pub(super) struct Ipc(pub UnixStream);

impl Ipc {
    pub fn connect() -> io::Result<Self> {
        let path = std::env::var_os("SWAYSOCK").ok_or(io::ErrorKind::NotFound)?;
        let stream = UnixStream::connect(path)?;
        stream.set_read_timeout(Some(ANSWER_TIME)).map(|()| Self(stream))
    }

    pub fn ask<T: DeserializeOwned>(&mut self, message: Message, text: &str) -> io::Result<T> {
        let header = [text.len() as u32, message as u32].map(u32::to_ne_bytes);
        self.0.write_all(&[MAGIC, header.as_flattened(), text.as_bytes()].concat())?;
        self.receive()
    }

    /// An answer, or an event that was subscribed to.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut header = [0; MAGIC.len() + 8];
        self.0.read_exact(&mut header)?;
        let mut body =
            vec![0; u32::from_ne_bytes([header[6], header[7], header[8], header[9]]) as usize];
        self.0.read_exact(&mut body)?;
        // A window's title can be any bytes.
        Ok(serde_json::from_str(&String::from_utf8_lossy(&body))?)
    }
}

pub(super) fn command(text: &str) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Outcome {
        success: bool,
        error: Option<String>,
    }
    let outcomes: Vec<Outcome> = Ipc::connect()?.ask(Message::Command, text)?;
    let failure = outcomes.into_iter().find(|outcome| !outcome.success);
    failure.map_or(Ok(()), |failure| Err(io::Error::other(failure.error.unwrap_or_default())))
}
