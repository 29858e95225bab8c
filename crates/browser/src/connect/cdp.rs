//! One DevTools connection, shared by all of its flattened sessions.
//!
//! chromiumoxide's `Browser` would attach to every open tab and turn off its certificate checks,
//! so only its generated commands are used.

use std::{
    collections::HashMap,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

use chromiumoxide::types::{Command, MethodId};
use futures_util::{FutureExt, StreamExt, future::BoxFuture};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::transport::Transport;
use crate::{Fault, Result};

/// Parameters stay untyped, since a newer browser's events outgrow the generated types.
#[derive(Debug, Clone)]
pub(crate) struct Event {
    pub method: String,
    /// Empty for the browser's own events.
    pub session_id: String,
    pub params: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    id: u64,
    method: MethodId,
    #[serde(skip_serializing_if = "String::is_empty")]
    session_id: String,
    params: Value,
}

/// A reply if it has an id, and otherwise an event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Option<chromiumoxide::types::Error>,
    method: String,
    session_id: String,
    params: Value,
}

pub(crate) type Reply = BoxFuture<'static, Result<Value>>;

type Listener = Box<dyn FnMut(&Cdp, &Event) + Send>;

enum Outgoing {
    Call { method: MethodId, session: String, params: Value, reply: oneshot::Sender<Result<Value>> },
    Listen(u64, Listener),
    StopListening(u64),
    Close,
}

/// The connection itself, which closes when this is dropped.
pub(crate) struct Link(pub Cdp);

impl Link {
    pub fn over(transport: Transport) -> Self {
        let (sender, outgoing) = mpsc::unbounded_channel();
        tokio::spawn(pump(transport, outgoing, Cdp(sender.clone())));
        Self(Cdp(sender))
    }

    pub fn is_open(&self) -> bool {
        !self.0.0.is_closed()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.0.0.send(Outgoing::Close);
    }
}

/// Dropping it drops the listener.
pub(crate) struct Listening(Cdp, u64);

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.0.0.send(Outgoing::StopListening(self.1));
    }
}

#[derive(Clone)]
pub(crate) struct Cdp(mpsc::UnboundedSender<Outgoing>);

impl Cdp {
    /// Each listener gets each event before any later reply is delivered, and is dropped at the end.
    pub fn listen(&self, listener: impl FnMut(&Self, &Event) + Send + 'static) -> Listening {
        static NUMBER: AtomicU64 = AtomicU64::new(0);
        let number = NUMBER.fetch_add(1, Ordering::Relaxed);
        let _ = self.0.send(Outgoing::Listen(number, Box::new(listener)));
        Listening(self.clone(), number)
    }

    /// Sends at once, in order, whether or not the reply is awaited. It has no deadline of its own.
    pub fn send<C: Command>(&self, session: &str, command: C) -> Reply {
        self.send_changed(session, command, |_| ())
    }

    pub fn send_changed<C: Command>(
        &self,
        session: &str,
        command: C,
        change: impl FnOnce(&mut Value),
    ) -> Reply {
        let (reply, replied) = oneshot::channel();
        let mut params = serde_json::to_value(&command).expect("commands are plain data");
        change(&mut params);
        let _ = self.0.send(Outgoing::Call {
            method: command.identifier(),
            session: session.into(),
            params,
            reply,
        });
        replied.map(|reply| reply.unwrap_or(Err(Fault::Disconnected))).boxed()
    }

    /// For a command whose reply does not matter.
    pub fn post<C: Command>(&self, session: &str, command: C) {
        drop(self.send(session, command));
    }
}

async fn pump(mut transport: Transport, mut outgoing: mpsc::UnboundedReceiver<Outgoing>, cdp: Cdp) {
    let mut listeners: HashMap<u64, Listener> = HashMap::new();
    let mut waiting: HashMap<u64, oneshot::Sender<Result<Value>>> = HashMap::new();
    let mut id = 0;
    loop {
        let text = tokio::select! {
            biased;
            next = outgoing.recv() => {
                match next {
                    Some(Outgoing::Call { method, session, params, reply }) => {
                        id += 1;
                        let request = Request { id, method, session_id: session, params };
                        let text = serde_json::to_string(&request).expect("commands are plain data");
                        if transport.outgoing.send(text).is_err() {
                            break;
                        }
                        waiting.retain(|_, reply| !reply.is_closed());
                        waiting.insert(id, reply);
                    }
                    Some(Outgoing::Listen(number, listener)) => drop(listeners.insert(number, listener)),
                    Some(Outgoing::StopListening(number)) => drop(listeners.remove(&number)),
                    Some(Outgoing::Close) | None => break,
                }
                continue;
            }
            text = transport.incoming.next() => match text {
                Some(text) => text,
                None => break,
            }
        };
        match serde_json::from_str(&text).or_else(|_| serde_json::from_str(&well_formed(&text))) {
            Ok(Incoming { id: Some(id), result, error, .. }) => {
                let result = error.map_or(Ok(result), |error| Err(fault(error.message)));
                waiting.remove(&id).map(|reply| reply.send(result));
            }
            Ok(Incoming { method, session_id, params, .. }) => {
                let event = Event { method, session_id, params };
                listeners.values_mut().for_each(|listener| listener(&cdp, &event))
            }
            Err(_) => tracing::warn!("a message from the browser could not be read"),
        }
    }
    // Listeners learn of the end before any call that was waiting does.
    outgoing.close();
    drop(listeners);
}

fn fault(message: String) -> Fault {
    const GONE: [&str; 7] = [
        "Cannot find context",
        "uniqueContextId not found",
        "context was destroyed",
        "navigated or closed",
        "Session with given id not found",
        "Could not find object",
        "Promise was collected",
    ];
    if GONE.iter().any(|sign| message.contains(sign)) {
        Fault::Gone
    } else {
        Fault::Protocol(message)
    }
}

/// A page's strings can hold half of a surrogate pair, which Chrome passes on and JSON parsers refuse.
fn well_formed(json: &str) -> std::borrow::Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}")
            .expect("the pattern is a constant")
    });
    ESCAPE.replace_all(json, |found: &regex::Captures<'_>| {
        found.get(1).map_or(r"\ufffd", |whole| whole.as_str()).to_owned()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_lone_surrogate_is_replaced() {
        let repaired: String =
            serde_json::from_str(&super::well_formed(r#""\ud83d \ud83d\ude00 \\ud83d \uDE00""#))
                .unwrap();
        assert_eq!(repaired, "\u{fffd} 😀 \\ud83d \u{fffd}");
    }
}
