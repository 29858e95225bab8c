//! The last lines that a child printed, which are usually why it failed.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use crate::locked;
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::redact;

const KEPT_BYTES: usize = 4096;

#[derive(Clone, Default)]
pub struct Tail(Arc<Mutex<VecDeque<u8>>>);

impl Tail {
    /// Reads to the end, so that the child never blocks on a full pipe.
    pub async fn follow(self, stream: Option<impl AsyncRead + Unpin>) {
        let (Some(mut stream), mut chunk) = (stream, vec![0; KEPT_BYTES]) else { return };
        while let Ok(count @ 1..) = stream.read(&mut chunk).await {
            self.push(&chunk[..count]);
            // A child that floods is slowed down, instead of taking a whole core.
            if count == KEPT_BYTES {
                tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            }
        }
    }

    pub fn push(&self, bytes: &[u8]) {
        let mut kept = locked(&self.0);
        kept.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        let excess = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..excess);
    }

    /// At most `count` lines, as one.
    pub fn last_lines(&self, count: usize) -> String {
        const LINE_CHARS: usize = 200;
        let bytes: Vec<u8> = locked(&self.0).iter().copied().collect();
        let text = redact::tokens(&String::from_utf8_lossy(&bytes));
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let tidy = |line: &str| line.chars().filter(|c| !c.is_control()).take(LINE_CHARS).collect();
        let mut last: Vec<String> = lines.rev().take(count).map(tidy).collect();
        last.reverse();
        last.join(" | ")
    }
}
