//! The model that runs on this machine: setting it up, and keeping its server only while it is used.

mod hub;
mod install;
mod server;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
    time::Duration,
};

use install::{InstallMethod, find_server};
use reins_host::{Error, ReservedPorts, Result, bail};
use reins_install::{Installation, Reporter};
use reins_protocol::{JobView, LocalJob, LocalView};
use server::check_model_file;
use tokio::sync::{Mutex, Notify};

pub use hub::Source;
pub use server::ModelServer;

/// It holds gigabytes, and loads again in seconds.
const IDLE_MINUTES: u32 = 10;

static MEMORY_GB: LazyLock<u32> = LazyLock::new(|| {
    (reins_host::process::total_memory() as f64 / f64::from(1 << 30)).round() as u32
});

pub struct LocalModels {
    models: PathBuf,
    programs: PathBuf,
    ports: Arc<ReservedPorts>,
    server: Arc<Mutex<Option<Arc<ModelServer>>>>,
    pub set_up: Installation,
}

impl LocalModels {
    pub fn new(data: &Path, ports: Arc<ReservedPorts>, changed: Arc<Notify>) -> Self {
        Self {
            models: data.join("models"),
            programs: data.join("programs").join("llama.cpp"),
            ports,
            server: Arc::default(),
            set_up: Installation::new(changed),
        }
    }

    /// The server for this file, which is started if need be.
    pub async fn serve(&self, file: &Path, window: Option<u64>) -> Result<Arc<ModelServer>> {
        let mut slot = self.server.lock().await;
        let is_it = |server: &Arc<ModelServer>| {
            server.file == file && server.window == window && server.failure().is_none()
        };
        if let Some(server) = slot.clone().filter(is_it) {
            return Ok(server);
        }
        check_model_file(file)?;
        let program = find_server(&self.programs)
            .ok_or("llama-server is not installed. Install it in the app with /setup model, or name it in REINS_LLAMA_SERVER.")?;
        end_if_unused(slot.take()).await;
        let server = Arc::new(ModelServer::start(&program, file, window, &self.ports).await?);
        let watched = Arc::downgrade(&server);
        let shared = self.server.clone();
        tokio::spawn(async move {
            let mut idle_minutes = 0;
            while watched.strong_count() > 0 {
                tokio::time::sleep(Duration::from_secs(60)).await;
                idle_minutes = if watched.strong_count() > 1 { 0 } else { idle_minutes + 1 };
                let is_idle = |server: &mut Arc<ModelServer>| {
                    idle_minutes >= IDLE_MINUTES && Arc::as_ptr(server) == watched.as_ptr()
                };
                let idle = shared.lock().await.take_if(is_idle);
                end_if_unused(idle).await;
            }
        });
        Ok(slot.insert(server).clone())
    }

    /// A run that still uses it keeps it until the run ends.
    pub async fn stop(&self) {
        let server = self.server.lock().await.take();
        end_if_unused(server).await;
    }

    /// Installs and downloads whatever is missing, and returns the model's file.
    pub async fn obtain(&self, source: Source, reporter: &Reporter) -> Result<PathBuf> {
        // What is quick to check comes before what is slow to install.
        let (path, files) = match source {
            Source::File(path) => (check_model_file(&path).map(|()| path)?, Vec::new()),
            Source::Hub(file) if file.path(&self.models).is_file() => {
                (file.path(&self.models), Vec::new())
            }
            Source::Hub(file) => (file.path(&self.models), file.files().await?),
        };
        if find_server(&self.programs).is_none() {
            InstallMethod::of_this_machine().install(&self.programs, reporter).await?;
        }
        for (name, file) in files.iter().filter(|(name, _)| !path.with_file_name(name).is_file()) {
            reporter.download(name, file, &path.with_file_name(name)).await?;
        }
        Ok(path)
    }

    /// Only what Reins downloaded.
    pub async fn delete(&self, source: &str, in_use: Option<&Path>) -> Result<()> {
        let Source::Hub(file) = Source::parse(source)? else {
            bail!("Reins deletes only the models that it downloaded.");
        };
        if in_use == Some(&file.path(&self.models))
            || matches!(self.set_up.view(), JobView::Running { .. })
        {
            bail!(
                "A model cannot be deleted while it is in use or one is being set up. Choose another first."
            );
        }
        tokio::fs::remove_dir_all(file.folder(&self.models))
            .await
            .map_err(|error| Error::new(format!("Cannot delete {source}: {error}.")))
    }

    pub fn server_program(&self) -> Option<PathBuf> {
        find_server(&self.programs)
    }

    pub fn view(&self, in_use: Option<&Path>) -> LocalView {
        static ROUTE: LazyLock<&str> = LazyLock::new(|| InstallMethod::of_this_machine().words());
        let (job, error) = match self.set_up.view() {
            JobView::Running { subject, progress } => {
                (Some(LocalJob { source: subject, progress }), None)
            }
            JobView::Failed { error } => (None, Some(error)),
            JobView::Idle => (None, None),
        };
        LocalView {
            server: self.server_program().map(|path| path.display().to_string()),
            install_route: (*ROUTE).into(),
            memory_gb: *MEMORY_GB,
            models: hub::listed(&self.models, *MEMORY_GB, in_use),
            job,
            error,
        }
    }
}

async fn end_if_unused(server: Option<Arc<ModelServer>>) {
    if let Some(server) = server.and_then(Arc::into_inner) {
        server.end().await;
    }
}
