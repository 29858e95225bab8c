//! A log file a day, for a week.

use std::{
    io::{self, Write},
    path::Path,
    sync::Mutex,
};

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const DAYS_KEPT: usize = 7;

pub fn start(folder: &Path) -> io::Result<()> {
    reins_host::private_folder(folder)?;
    let files = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    let file = files
        .filename_prefix("reins")
        .filename_suffix("log")
        .build(folder)
        .map_err(io::Error::other)?;
    // Libraries log raw protocol messages, which hold page text and keys, so only Reins is heard.
    let ours = Targets::new().with_target("reins", Level::INFO);
    let layer =
        tracing_subscriber::fmt::layer().with_writer(Mutex::new(Redacting(file))).with_filter(ours);
    tracing_subscriber::registry().with(layer).try_init().map_err(io::Error::other)
}

struct Redacting<W>(W);

impl<W: Write> Write for Redacting<W> {
    /// The subscriber writes each event in one call, so no secret is split across two.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0.write_all(reins_host::redact::tokens(&String::from_utf8_lossy(event)).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
