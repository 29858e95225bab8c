//! Secrets in the system keychain. Calls may wait for the user to unlock it.

use keyring::{Entry, Error};

const SERVICE: &str = "Reins";

#[derive(Debug, thiserror::Error)]
#[error(
    "The system keychain cannot be used ({0}). Start and unlock it (on Linux, GNOME Keyring or \
     KWallet) and open Reins again, or give the key in the REINS_API_KEY environment variable."
)]
pub struct KeychainError(pub String);

/// Windows keeps at most 1,280 characters in an entry, so a longer secret goes on in further ones.
const PART_CHARS: usize = 1200;

pub async fn get(account: &str) -> Result<Option<String>, KeychainError> {
    let mut secret: Option<String> = None;
    for index in 0.. {
        let name = part_name(account, index);
        let part = with_entry(&name, |entry| match entry.get_password() {
            Err(Error::NoEntry) => Ok(None),
            found => found.map(Some),
        });
        let Some(part) = part.await? else { break };
        secret.get_or_insert_default().push_str(&part);
        if part.chars().count() != PART_CHARS {
            break;
        }
    }
    Ok(secret)
}

pub async fn set(account: &str, secret: String) -> Result<(), KeychainError> {
    let parts: Vec<String> =
        secret.chars().collect::<Vec<_>>().chunks(PART_CHARS).map(String::from_iter).collect();
    let count = parts.len();
    for (index, part) in parts.into_iter().enumerate() {
        with_entry(&part_name(account, index), move |entry| entry.set_password(&part)).await?;
    }
    delete_from(account, count).await
}

pub async fn delete(account: &str) -> Result<(), KeychainError> {
    delete_from(account, 0).await
}

async fn delete_from(account: &str, mut index: usize) -> Result<(), KeychainError> {
    let delete = |entry: Entry| match entry.delete_credential() {
        Err(Error::NoEntry) => Ok(false),
        deleted => deleted.map(|()| true),
    };
    while with_entry(&part_name(account, index), delete).await? {
        index += 1;
    }
    Ok(())
}

fn part_name(account: &str, index: usize) -> String {
    if index == 0 { account.into() } else { format!("{account} part {index}") }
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
