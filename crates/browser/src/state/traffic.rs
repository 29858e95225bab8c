//! A tab's requests, and which of them an action should wait for.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::Duration,
};

use reins_tool::shorten;
use tokio::time::Instant;

use super::{console::without_queries, text};
use crate::connect::Event;

const KEPT: usize = 300;
/// The most writes, and the most failures, that one result holds.
const TOLD: usize = 20;
/// A body that the page never reads is never reported as finished.
const BODY_GRACE: Duration = Duration::from_millis(300);
/// Requests to one address that no action asked for, before it counts as polling.
const POLLS: usize = 2;

#[derive(Default)]
pub(crate) struct Traffic {
    pub requests: VecDeque<Request>,
    /// The number of the latest request.
    pub count: u64,
    /// An action or a page load is under way, so new requests are taken to be its work.
    pub acting: bool,
    /// Writes that were answered with a redirect, whose entry now stands for the next hop.
    redirected: Vec<(u64, reins_page::Request)>,
    /// An action has sent something over a WebSocket, of which no result has told.
    pub used_socket: bool,
}

#[derive(Clone)]
pub(crate) struct Request {
    pub number: u64,
    pub id: String,
    pub session: String,
    pub method: String,
    /// Without its query.
    pub url: String,
    /// Tells requests to one path apart, without keeping their queries.
    pub address_hash: u64,
    pub kind: String,
    pub status: Option<u64>,
    pub failure: Option<String>,
    pub bytes: u64,
    retry_after: Option<u64>,
    pub started: Instant,
    pub finished: Option<Instant>,
    /// A result has said how it ended.
    told: bool,
    answered: Option<Instant>,
    loader: String,
    of_earlier_page: bool,
    unprompted: bool,
    polling: bool,
}

impl Traffic {
    pub(super) fn hear(&mut self, name: &str, event: &Event, keeps_new: bool) {
        let params = &event.params;
        let now = Some(Instant::now());
        let known = self.requests.iter_mut().rfind(|request| request.id == params["requestId"]);
        match (name, known) {
            ("requestWillBeSent", Some(redirected)) => {
                let status = params["redirectResponse"]["status"].as_u64();
                let hop = reins_page::Request { status, ..redirected.tell() };
                if hop.is_write() && self.redirected.len() < TOLD {
                    self.redirected.push((redirected.number, hop));
                }
                (redirected.url, redirected.method) = (address(event), method(event))
            }
            // A document's request is always kept, since a reload must know whether it was a form's.
            ("requestWillBeSent", None)
                if text(&params["request"]["url"]).starts_with("http")
                    // The end of a worker's script is told only to the worker.
                    && !(params["loaderId"] == "" && params["type"] == "Script")
                    && (keeps_new || params["type"] == "Document") =>
            {
                self.start(event)
            }
            ("responseReceived", Some(request)) => {
                (request.status, request.answered) = (params["response"]["status"].as_u64(), now);
                request.retry_after = retry_after(&params["response"]["headers"]);
            }
            ("webSocketFrameSent", _) => self.used_socket |= self.acting,
            ("dataReceived", Some(request)) => {
                request.bytes += params["dataLength"].as_u64().unwrap_or_default()
            }
            ("loadingFinished", Some(request)) => {
                (request.finished, request.session) = (now, event.session_id.clone())
            }
            ("loadingFailed", Some(request)) => {
                request.finished = now;
                request.failure =
                    (params["canceled"] != true).then(|| text(&params["errorText"]).into());
            }
            _ => {}
        }
    }

    /// The old page's requests never finish.
    pub(super) fn leave_page(&mut self, new_loader: &str) {
        for request in self.requests.iter_mut().filter(|request| request.loader != new_loader) {
            request.finished.get_or_insert_with(Instant::now);
            request.of_earlier_page = true;
        }
    }

    /// A document's request has the id of its loader.
    pub(super) fn was_posted(&self, loader: &str) -> bool {
        self.requests.iter().any(|request| request.id == loader && request.method != "GET")
    }

    /// The writes and the failures that have ended since this was last asked.
    pub fn tell(&mut self) -> Vec<reins_page::Request> {
        self.tell_with_numbers().into_iter().map(|(_, request)| request).collect()
    }

    pub fn tell_with_numbers(&mut self) -> Vec<(u64, reins_page::Request)> {
        let mut writes = std::mem::take(&mut self.redirected);
        let mut failures = Vec::new();
        for request in self.requests.iter_mut().filter(|request| !request.told) {
            if request.has_failed() && request.shapes_page() {
                failures.push((request.number, request.tell()));
            } else if request.method != "GET" && request.status.is_some() && request.shapes_page() {
                let is_news = !request.polling || !request.unprompted;
                writes.extend(is_news.then(|| (request.number, request.tell())));
            } else {
                continue;
            }
            request.told = true;
        }
        writes.into_iter().take(TOLD).chain(failures.into_iter().take(TOLD)).collect()
    }

    /// Oldest first.
    pub fn of_this_page(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| !request.of_earlier_page)
    }

    /// The requests after number `mark` that could change what the page shows.
    pub fn caused_since(&self, mark: u64) -> impl Iterator<Item = &Request> {
        self.requests
            .iter()
            .rev()
            .take_while(move |request| request.number > mark)
            .filter(|request| request.shapes_page() && !request.polling)
    }

    /// The requests to this site that an action caused, and that have no answer yet.
    pub fn unanswered(&self, site: &str) -> impl Iterator<Item = &Request> {
        self.caused_since(0).filter(move |request| {
            request.is_unanswered() && !request.unprompted && request.url.contains(site)
        })
    }

    /// Whether `tell` would give a write.
    pub fn has_news(&self) -> bool {
        let has_ended = |request: &Request| request.status.is_some() || request.failure.is_some();
        !self.redirected.is_empty()
            || self.caused_since(0).any(|it| !it.told && it.method != "GET" && has_ended(it))
    }

    fn start(&mut self, event: &Event) {
        let params = &event.params;
        let url = address(event);
        let method = method(event);
        let earlier = self
            .requests
            .iter()
            .filter(|request| request.unprompted && !request.of_earlier_page)
            .filter(|request| request.url == url && request.method == method);
        let polling = earlier.count() >= POLLS;
        if self.requests.len() == KEPT {
            self.requests.pop_front();
        }
        self.count += 1;
        self.requests.push_back(Request {
            number: self.count,
            id: text(&params["requestId"]).into(),
            session: event.session_id.clone(),
            method,
            url,
            address_hash: BuildHasherDefault::<DefaultHasher>::new()
                .hash_one(text(&params["request"]["url"])),
            kind: text(&params["type"]).into(),
            status: None,
            failure: None,
            started: Instant::now(),
            answered: None,
            finished: None,
            told: false,
            loader: text(&params["loaderId"]).into(),
            unprompted: !self.acting,
            polling,
            of_earlier_page: false,
            bytes: 0,
            retry_after: None,
        });
    }
}

/// A number of seconds, or a date.
fn retry_after(headers: &serde_json::Value) -> Option<u64> {
    let mut headers = headers.as_object()?.iter();
    let value = text(headers.find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?.1).trim();
    value.parse().ok().or_else(|| {
        let then = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
        Some((then.as_second() - jiff::Timestamp::now().as_second()).max(0) as u64)
    })
}

fn address(event: &Event) -> String {
    shorten(&without_queries(text(&event.params["request"]["url"])), 200)
}

fn method(event: &Event) -> String {
    shorten(text(&event.params["request"]["method"]), 20)
}

impl Request {
    pub fn shapes_page(&self) -> bool {
        matches!(self.kind.as_str(), "XHR" | "Fetch" | "Document" | "Script" | "Stylesheet")
    }

    pub fn is_unanswered(&self) -> bool {
        self.finished.is_none() && self.answered.is_none()
    }

    pub fn is_worth_waiting_for(&self) -> bool {
        self.finished.is_none()
            && self.answered.is_none_or(|answered| answered.elapsed() < BODY_GRACE)
    }

    pub fn has_failed(&self) -> bool {
        (self.failure.is_some() || self.status.is_some_and(|status| status >= 400))
            && !self.url.ends_with("/favicon.ico")
    }

    pub fn tell(&self) -> reins_page::Request {
        reins_page::Request {
            method: self.method.clone(),
            address: self.url.clone(),
            status: self.status,
            failure: self.failure.clone(),
            background: self.unprompted,
            retry_after: self.retry_after,
        }
    }

    /// `404 GET https://shop.example/cart`
    pub fn line(&self) -> String {
        let waiting = match (self.status, &self.failure, self.finished) {
            (None, None, None) => "pending ",
            (None, None, Some(_)) => "cancelled ",
            _ => "",
        };
        format!("{waiting}{}", self.tell())
    }
}
