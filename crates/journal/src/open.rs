//! Opening and migrating the database.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reins_host::{make_private, private_folder};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, SqliteConnection,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteLockingMode, SqliteSynchronous},
};

use crate::{Journal, JournalError, Result, database::database_file, lock};

/// The version that the first migration makes. Each further one adds 1.
const FIRST_VERSION: usize = 6;
/// A released migration never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/006_first_release.sql"),
    include_str!("../migrations/007_rows_of_each_file.sql"),
    include_str!("../migrations/008_schedules.sql"),
];

const WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

impl Journal {
    pub async fn open(folder: &Path) -> Result<Self> {
        Self::open_with(folder, MIGRATIONS).await
    }

    pub(crate) async fn open_with(folder: &Path, migrations: &[&'static str]) -> Result<Self> {
        let file = database_file(folder);
        let failed = JournalError::from_sql(file.clone());
        let one_opener = lock::wait_for(folder, "open").await;
        let options = SqliteConnectOptions::new()
            .filename(&file)
            .busy_timeout(Duration::from_secs(10))
            .disable_statement_logging();
        let _one_opener = match one_opener {
            Ok(lock) => lock,
            Err(error) => {
                return Self::open_to_read(folder, options, migrations).await.ok_or(error);
            }
        };
        lock::sweep(folder);

        // A connection that can write would checkpoint a file that turns out not to be ours.
        let (version, tables) = match file.exists() {
            true => inspect(options.clone().read_only(true)).await.map_err(&failed)?,
            false => (0, 0),
        };
        let due = match usize::try_from(version) {
            Ok(0) if tables == 0 => migrations,
            Ok(version @ FIRST_VERSION..) => migrations
                .get(version + 1 - FIRST_VERSION..)
                .ok_or_else(|| JournalError::Newer(file.clone()))?,
            _ => {
                return Err(JournalError::Damaged(
                    file,
                    "it is some other program's database".into(),
                ));
            }
        };

        keep_private(folder).map_err(JournalError::from_io(folder))?;
        let options = options
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("secure_delete", "ON")
            .pragma("fullfsync", "ON");
        let mut connection = options.connect().await.map_err(&failed)?;
        if !due.is_empty() {
            if version > 0 {
                let backup =
                    folder.join(format!("journal.v{version}.{}.backup.sqlite", crate::now()));
                create_private_file(&backup).map_err(JournalError::from_io(&backup))?;
                sqlx::query("VACUUM INTO ?")
                    .bind(backup.to_string_lossy())
                    .execute(&mut connection)
                    .await
                    .map_err(&failed)?;
            }
            migrate(&mut connection, due, FIRST_VERSION + migrations.len() - 1)
                .await
                .map_err(&failed)?;
        }
        Ok(Self { folder: Arc::new(folder.into()), connection: Arc::new(connection.into()) })
    }

    /// For a folder that cannot be written to, where a journal cannot be migrated either.
    async fn open_to_read(
        folder: &Path,
        options: SqliteConnectOptions,
        migrations: &[&'static str],
    ) -> Option<Self> {
        let has = |extension| database_file(folder).with_extension(extension).exists();
        let options = options.read_only(true);
        // SQLite would have to make whichever of the log and its index is missing, which tells that nobody writes.
        let options = match (has("sqlite-wal"), has("sqlite-shm")) {
            (true, true) => options,
            (true, false) => options.vfs(WITHOUT_LOCKS).locking_mode(SqliteLockingMode::Exclusive),
            (false, _) => options.immutable(true),
        };
        let (version, _) = inspect(options.clone()).await.ok()?;
        let connection = options.connect().await.ok()?;
        (version as usize == FIRST_VERSION + migrations.len() - 1).then(|| Self {
            folder: Arc::new(folder.into()),
            connection: Arc::new(connection.into()),
        })
    }

    /// Moves the write-ahead log into the main file, so that a copy of that file is whole.
    pub async fn checkpoint(&self) -> Result<()> {
        self.execute(sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)")).await.map(drop)
    }
}

/// The copies that were made before each migration.
pub(crate) fn backups(folder: &Path) -> Vec<PathBuf> {
    files_of_journal(folder)
        .filter(|file| file.to_string_lossy().ends_with(".backup.sqlite"))
        .collect()
}

fn files_of_journal(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_ours = |entry: &fs::DirEntry| {
        entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with("journal.") && name.contains(".sqlite"))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours).map(|entry| entry.path())
}

/// Only if it is new, since closing a file drops the locks that SQLite holds on it.
fn create_private_file(file: &Path) -> io::Result<()> {
    match fs::File::create_new(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => make_private(file),
    }
}

/// SQLite gives its log the permissions of the database.
fn keep_private(folder: &Path) -> io::Result<()> {
    create_private_file(&database_file(folder))?;
    // A log may go as another process closes the journal.
    files_of_journal(folder).for_each(|file| drop(make_private(&file)));
    ["images", "sessions"].iter().try_for_each(|name| private_folder(&folder.join(name)))
}

async fn inspect(options: SqliteConnectOptions) -> sqlx::Result<(i64, i64)> {
    let mut connection = options.connect().await?;
    let found = sqlx::query_as(
        "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version",
    )
    .fetch_one(&mut connection)
    .await;
    connection.close().await?;
    found
}

async fn migrate(
    connection: &mut SqliteConnection,
    due: &[&'static str],
    version: usize,
) -> sqlx::Result<()> {
    let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
    for migration in due {
        sqlx::query(*migration).execute(&mut *transaction).await?;
    }
    sqlx::query(AssertSqlSafe(format!("PRAGMA user_version = {version}")))
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await
}
