use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("That action is no longer pending: it has been run or dismissed. Nothing was done.")]
    NotPending,
    #[error(
        "The journal {0} was written by a newer version of Reins and was left untouched. Update Reins to open it."
    )]
    Newer(PathBuf),
    #[error(
        "The journal {0} is damaged ({1}) and was left untouched. Restore it from a backup, or move it aside to start a new one."
    )]
    Damaged(PathBuf, String),
    #[error(
        "Cannot use {0}: {1}. Check that the disk has room and that the folder can be written to."
    )]
    Unusable(PathBuf, String),
    #[error("There is no session {0:?}. `reins sessions list` shows the ones that exist.")]
    NoSuchSession(String),
    #[error(
        "Session {0} is open or running in another Reins process. Stop or close it there first."
    )]
    InUse(String),
    #[error(
        "The routine “{0}” is already running for the rows of a file. Wait for that, or stop it."
    )]
    BatchInUse(String),
    #[error(
        "There is no such schedule or run any more. `reins schedule list` shows the schedules."
    )]
    NoSuchSchedule,
    #[error("This session has been closed. Open it again.")]
    Closed,
    #[error("The title is empty. Give the session a name.")]
    BlankTitle,
}

impl JournalError {
    pub(crate) fn from_sql(file: PathBuf) -> impl Fn(sqlx::Error) -> Self {
        const CORRUPT: i32 = 11;
        const NOT_A_DATABASE: i32 = 26;
        move |error| {
            let Some(cause) = error.as_database_error() else {
                return Self::Unusable(file.clone(), error.to_string());
            };
            let code = cause.code().and_then(|code| code.parse::<i32>().ok());
            let is_damaged = matches!(code.unwrap_or_default() & 0xff, CORRUPT | NOT_A_DATABASE);
            let kind = if is_damaged { Self::Damaged } else { Self::Unusable };
            kind(file.clone(), cause.message().into())
        }
    }

    pub(crate) fn from_io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |error| Self::Unusable(path.into(), error.to_string())
    }
}

pub(crate) type Result<T, E = JournalError> = std::result::Result<T, E>;
