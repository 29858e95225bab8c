//! The error that a person is shown.

use std::fmt::{self, Display};

/// A message for the user that names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Providers echo keys in their errors, so every message is redacted.
    pub fn new(cause: impl ToString) -> Self {
        Self(crate::redact::tokens(&cause.to_string()))
    }

    pub fn bug(panic: impl Display) -> Self {
        Self::new(format!("Reins hit a bug: {panic}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    fn from(cause: E) -> Self {
        Self::new(cause.into())
    }
}

/// For work that waits on the disk or the system.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::bug)
}

/// Returns an [`Error`] with this message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err(format!($($message)+).into()) };
}
