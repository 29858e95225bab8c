//! One session's tables and charts, kept in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
};

use reins_formats::sheet::Options;
use reins_host::{Workspace, locked};
use reins_tool::{ToolError, words_of};
use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;

use crate::{
    Chart,
    engine::{Engine, Rows},
    files::DataFile,
    install,
    load::{Loaded, load},
};

const INDEX: &str = "index.json";
const MOST_CHARTS: usize = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Index {
    tables: Vec<Source>,
    charts: Vec<Chart>,
}

/// Where a table came from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Source {
    pub table: String,
    pub file: String,
    pub rows: u64,
    options: Options,
    stamp: Option<(u64, u128)>,
}

pub struct Store {
    pub(crate) workspace: Workspace,
    folder: PathBuf,
    programs: PathBuf,
    /// Read when it is first needed.
    index: Mutex<Option<Index>>,
    /// DuckDB lets in many readers, or one writer.
    database: RwLock<()>,
    /// Held while live charts are drawn again, with the state of the files that was last tried.
    tried: tokio::sync::Mutex<Vec<Option<(u64, u128)>>>,
}

/// Those of a session that this process does not hold.
pub fn charts_in(folder: &Path) -> Vec<Chart> {
    read_index(folder).charts
}

fn read_index(folder: &Path) -> Index {
    fs::read(folder.join(INDEX))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

impl Store {
    pub fn new(workspace: Workspace, folder: PathBuf, programs: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            workspace,
            folder,
            programs,
            index: Mutex::default(),
            database: RwLock::default(),
            tried: Default::default(),
        })
    }

    /// Oldest first.
    pub fn with_charts<T>(&self, look: impl FnOnce(&[Chart]) -> T) -> T {
        look(&self.index().get_or_insert_default().charts)
    }

    /// One live chart, or all of them.
    pub fn stop_live(&self, id: Option<&str>) -> Result<(), ToolError> {
        let is_meant = |chart: &Chart| chart.live && id.is_none_or(|id| chart.id == id);
        if !self.with_charts(|charts| charts.iter().any(is_meant)) {
            return Err(ToolError::refused(id.map_or("No chart is live.".into(), |id| {
                format!("There is no live chart {id}.")
            })));
        }
        self.change(|index| {
            index
                .charts
                .iter_mut()
                .filter(|chart| is_meant(chart))
                .for_each(|chart| chart.live = false)
        })
    }

    /// Loads again the changed files of live charts, and draws those. Returns whether it did.
    /// `refresh` is first given the files, since some may be copies of others.
    pub async fn follow_files<F: Future<Output = ()>>(
        &self,
        refresh: impl FnOnce(Vec<String>) -> F,
    ) -> bool {
        let Ok(mut tried) = self.tried.try_lock() else { return false };
        let live: Vec<Chart> =
            self.with_charts(|charts| charts.iter().filter(|chart| chart.live).cloned().collect());
        let followed: Vec<Source> = self
            .tables()
            .into_iter()
            .filter(|source| live.iter().any(|chart| source.is_in(&chart.sql)))
            .collect();
        refresh(followed.iter().map(|source| source.file.clone()).collect()).await;
        let stamps: Vec<_> = followed.iter().map(|source| self.stamp_of(source)).collect();
        if std::mem::replace(&mut *tried, stamps.clone()) == stamps {
            return false;
        }
        let mut failures = Vec::new();
        for source in followed.iter().filter(|source| self.has_changed(source)) {
            let loaded = async {
                self.load(
                    &DataFile::at(&self.workspace, &source.file)?,
                    &source.table,
                    &source.options,
                )
                .await
            };
            failures.extend(loaded.await.err().map(|error| (source, error)));
        }
        for mut chart in live {
            let failure = failures
                .iter()
                .find(|(source, _)| source.is_in(&chart.sql))
                .map(|(_, error)| error.clone());
            chart.error = match failure {
                Some(error) => Some(error.message),
                None => self.draw(&mut chart).await.err().map(|error| error.message),
            };
            chart.revision += 1;
            let _ = self.change(|index| {
                index
                    .charts
                    .iter_mut()
                    .filter(|old| old.id == chart.id && old.live)
                    .for_each(|old| *old = chart.clone())
            });
        }
        true
    }

    pub(crate) fn tables(&self) -> Vec<Source> {
        self.index().get_or_insert_default().tables.clone()
    }

    pub(crate) fn has_changed(&self, source: &Source) -> bool {
        self.stamp_of(source) != source.stamp
    }

    pub(crate) async fn load(
        &self,
        file: &DataFile,
        table: &str,
        options: &Options,
    ) -> Result<Loaded, ToolError> {
        let _alone = self.database.write().await;
        let stamp = file.stamp();
        let loaded = load(&self.engine()?, file, table, options).await?;
        self.change(|index| {
            index.tables.retain(|other| !other.table.eq_ignore_ascii_case(table));
            index.tables.push(Source {
                table: table.into(),
                file: file.name.clone(),
                rows: loaded.rows,
                options: options.clone(),
                stamp,
            });
        })?;
        Ok(loaded)
    }

    pub(crate) async fn select(&self, source: &str, limit: usize) -> Result<Rows, ToolError> {
        let _no_writer = self.database.read().await;
        self.engine()?.select(source, limit).await
    }

    pub(crate) async fn draw(&self, chart: &mut Chart) -> Result<(), ToolError> {
        let _no_writer = self.database.read().await;
        chart.draw(&self.engine()?).await
    }

    /// Returns its id. Past the limit, the oldest goes.
    pub(crate) fn add_chart(&self, chart: Chart) -> Result<String, ToolError> {
        self.change(|index| {
            let last =
                index.charts.last().and_then(|last| last.id.strip_prefix('c')?.parse::<u32>().ok());
            let id = format!("c{}", last.unwrap_or_default() + 1);
            index.charts.drain(..(index.charts.len() + 1).saturating_sub(MOST_CHARTS));
            index.charts.push(Chart { id: id.clone(), ..chart });
            id
        })
    }

    fn stamp_of(&self, source: &Source) -> Option<(u64, u128)> {
        DataFile::at(&self.workspace, &source.file).ok()?.stamp()
    }

    fn engine(&self) -> Result<Engine, ToolError> {
        let program = install::find(&self.programs).ok_or_else(|| {
            ToolError::refused(
                "DuckDB is not installed. The user can install it with /setup duckdb.",
            )
        })?;
        Ok(Engine { program, database: self.folder.join("data.duckdb") })
    }

    fn index(&self) -> MutexGuard<'_, Option<Index>> {
        let mut index = locked(&self.index);
        index.get_or_insert_with(|| read_index(&self.folder));
        index
    }

    fn change<T>(&self, change: impl FnOnce(&mut Index) -> T) -> Result<T, ToolError> {
        let mut held = self.index();
        let mut index = held.clone().unwrap_or_default();
        let result = change(&mut index);
        let save = || -> std::io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let draft = reins_host::synced_draft(&self.folder, &serde_json::to_vec(&index)?)?;
            reins_host::replace_with(draft, &self.folder.join(INDEX))?;
            Ok(())
        };
        save().map_err(|error| {
            ToolError::failed(format!("The session's tables and charts cannot be saved: {error}."))
        })?;
        *held = Some(index);
        Ok(result)
    }
}

impl Source {
    /// Errs towards yes, since a column can have a table's name.
    pub fn is_in(&self, sql: &str) -> bool {
        let name = words_of(&self.table.to_lowercase());
        words_of(&sql.to_lowercase()).windows(name.len().max(1)).any(|words| words == name)
    }
}
