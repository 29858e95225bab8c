//! Tells a server's messages from the rest of its output.

use reins_host::Tail;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream},
    process::ChildStdout,
};

const MAX_MESSAGE_BYTES: u64 = 64 << 20;

/// Passes messages on, and keeps for the error report whatever else the server prints.
pub(crate) async fn sift(
    output: ChildStdout,
    mut messages: DuplexStream,
    junk: Tail,
) -> Option<()> {
    const MAX_JUNK_BYTES: u64 = 1 << 20;
    let mut output = BufReader::new(output);
    let mut length = None;
    let mut allowance = MAX_JUNK_BYTES;
    loop {
        let mut line = Vec::new();
        allowance -= (&mut output)
            .take(allowance)
            .read_until(b'\n', &mut line)
            .await
            .ok()
            .filter(|count| *count > 0)? as u64;
        let text = String::from_utf8_lossy(&line).to_lowercase();
        match (text.split_once("content-length:"), length) {
            (Some((_, stated)), _) => {
                length = Some(
                    stated
                        .trim()
                        .parse::<u64>()
                        .ok()
                        .filter(|bytes| *bytes <= MAX_MESSAGE_BYTES)?,
                )
            }
            (_, Some(bytes)) if text.trim().is_empty() => {
                messages
                    .write_all(format!("Content-Length: {bytes}\r\n\r\n").as_bytes())
                    .await
                    .ok()?;
                tokio::io::copy(&mut (&mut output).take(bytes), &mut messages).await.ok()?;
                (length, allowance) = (None, MAX_JUNK_BYTES);
            }
            (_, Some(_)) => {}
            (_, None) => junk.push(&line),
        }
    }
}
