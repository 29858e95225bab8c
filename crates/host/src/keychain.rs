//! Secrets in the system keychain. Calls may wait for the user to unlock it.

use keyring::{Entry, Error};

const SERVICE: &str = "Reins";

#[derive(Debug, thiserror::Error)]
#[error(
    "The system keychain cannot be used ({0}). Start and unlock it (on Linux, GNOME Keyring or \
     KWallet), or give the key in the REINS_API_KEY environment variable."
)]
pub struct KeychainError(String);

pub async fn get(account: &str) -> Result<Option<String>, KeychainError> {
    with_entry(account, |entry| match entry.get_password() {
        Err(Error::NoEntry) => Ok(None),
        found => found.map(Some),
    })
    .await
}

pub async fn set(account: &str, secret: String) -> Result<(), KeychainError> {
    with_entry(account, move |entry| entry.set_password(&secret)).await
}

async fn with_entry<T: Send + 'static>(
    account: &str,
    act: impl FnOnce(Entry) -> Result<T, Error> + Send + 'static,
) -> Result<T, KeychainError> {
    let account = account.to_owned();
    let call = move || {
        Entry::store_status().as_ref().map_err(ToString::to_string)?;
        Entry::new(SERVICE, &account).and_then(act).map_err(|error| error.to_string())
    };
    tokio::task::spawn_blocking(call)
        .await
        .unwrap_or_else(|panic| Err(panic.to_string()))
        .map_err(KeychainError)
}
