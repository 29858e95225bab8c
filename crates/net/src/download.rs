//! Programs and models that the user asked Reins to install. No page or model chooses these
//! addresses, so they pass no guard.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{RequestBuilder, Response, StatusCode, header};
use sha2::{Digest, Sha256};
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const STALL: Duration = Duration::from_secs(60);
const MAX_LISTING_BYTES: usize = 20 << 20;

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error(
        "The download from {host} failed: {cause}. Check the connection and try again; it goes on from where it stopped."
    )]
    Network { host: String, cause: String },
    #[error("{host} answered {status} for {path}. Check the name, and that it needs no sign-in.")]
    Status { host: String, path: String, status: u16 },
    #[error("{0} has had too many requests from this network. Try again in an hour.")]
    RateLimit(String),
    #[error("{0} did not answer with the listing that was expected.")]
    NotAListing(String),
    #[error("{0} does not match its published checksum, so it was deleted. Try again.")]
    Checksum(String),
    #[error("Another Reins process is downloading {0}.")]
    Busy(String),
    #[error("Cannot save {0}: {1}.")]
    Disk(String, io::Error),
}

/// A file as its publisher lists it.
pub struct Published {
    pub url: String,
    pub sha256: String,
    pub bytes: u64,
}

/// Where a download is kept until it is whole and checked.
pub fn partial(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

/// A link on a listing, which may be relative to it.
pub fn resolve(page: &str, link: &str) -> Option<String> {
    Some(Url::parse(page).ok()?.join(link).ok()?.into())
}

pub async fn listing(url: &str, accept: &str) -> Result<serde_json::Value, DownloadError> {
    let body = small_file(url, accept).await?;
    serde_json::from_slice(&body).map_err(|_| DownloadError::NotAListing(host_of(url)))
}

pub async fn small_file(url: &str, accept: &str) -> Result<Vec<u8>, DownloadError> {
    let mut response = send(url, |request| request.header(header::ACCEPT, accept)).await?;
    let mut body = Vec::new();
    while body.len() < MAX_LISTING_BYTES
        && let Some(chunk) = response.chunk().await.map_err(|error| network(url, error))?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

impl Published {
    /// `path` exists only once it is whole and matches the checksum. Dropping the future keeps what
    /// has come, and the next call goes on from there. `progress` gets the bytes so far.
    pub async fn download(&self, path: &Path, progress: impl Fn(u64)) -> Result<(), DownloadError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let disk = |error| DownloadError::Disk(path.display().to_string(), error);
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(disk)?;
        let opened =
            File::options().read(true).write(true).create(true).truncate(false).open(partial(path));
        let mut file = opened.map_err(disk)?;
        file.try_lock().map_err(|_| DownloadError::Busy(name.clone()))?;
        loop {
            let had = file.seek(io::SeekFrom::End(0)).map_err(disk)?;
            progress(had);
            if had >= self.bytes {
                break;
            }
            // A connection that breaks is made again for as long as each one brings something.
            let received = self.receive(&mut file, had, &progress, &disk).await;
            match (received, file.stream_position().map_err(disk)? > had) {
                (Ok(()) | Err(DownloadError::Network { .. }), true) => {}
                (Ok(()), false) => {
                    return Err(DownloadError::Network {
                        host: host_of(&self.url),
                        cause: "the file ended early".into(),
                    });
                }
                (Err(error), _) => return Err(error),
            }
        }
        let hashed = tokio::task::spawn_blocking(move || {
            let mut hash = Sha256::new();
            file.sync_all()?;
            file.rewind()?;
            io::copy(&mut io::BufReader::with_capacity(1 << 20, &file), &mut hash)?;
            Ok(format!("{:x}", hash.finalize()))
        });
        if !hashed
            .await
            .unwrap_or_else(|panic| Err(io::Error::other(panic)))
            .map_err(disk)?
            .eq_ignore_ascii_case(&self.sha256)
        {
            fs::remove_file(partial(path)).map_err(disk)?;
            return Err(DownloadError::Checksum(name));
        }
        fs::rename(partial(path), path).map_err(disk)
    }

    async fn receive(
        &self,
        file: &mut File,
        mut have: u64,
        progress: &impl Fn(u64),
        disk: &impl Fn(io::Error) -> DownloadError,
    ) -> Result<(), DownloadError> {
        let mut response =
            send(&self.url, |request| request.header(header::RANGE, format!("bytes={have}-")))
                .await?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            have =
                file.set_len(0).and_then(|()| file.seek(io::SeekFrom::Start(0))).map_err(disk)?;
        }
        // One that goes on past its size fails the checksum, and fills no disk.
        while have <= self.bytes
            && let Some(chunk) =
                response.chunk().await.map_err(|error| network(&self.url, error))?
        {
            file.write_all(&chunk).map_err(disk)?;
            have += chunk.len() as u64;
            progress(have);
        }
        Ok(())
    }
}

async fn send(
    url: &str,
    build: impl FnOnce(RequestBuilder) -> RequestBuilder,
) -> Result<Response, DownloadError> {
    let client = crate::client_builder()
        .no_gzip()
        .https_only(url.starts_with("https:"))
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(STALL)
        .build();
    let client = client.map_err(|error| network(url, error))?;
    let response = crate::send(build(client.get(url)))
        .await
        .map_err(|cause| DownloadError::Network { host: host_of(url), cause: cause.to_string() })?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status
            if status == StatusCode::TOO_MANY_REQUESTS
                || response
                    .headers()
                    .get("x-ratelimit-remaining")
                    .is_some_and(|left| left == "0") =>
        {
            Err(DownloadError::RateLimit(host_of(url)))
        }
        status => {
            let path = Url::parse(url).map(|url| url.path().into()).unwrap_or_default();
            Err(DownloadError::Status { host: host_of(url), path, status: status.as_u16() })
        }
    }
}

fn network(url: &str, error: reqwest::Error) -> DownloadError {
    DownloadError::Network { host: host_of(url), cause: crate::Failure::of(&error).to_string() }
}

fn host_of(url: &str) -> String {
    Url::parse(url)
        .ok()
        .and_then(|url| url.host_str().map(Into::into))
        .unwrap_or_else(|| "the server".into())
}
