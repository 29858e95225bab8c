//! One llama-server, on loopback and with a key that only this process knows.

use std::{
    fs::{self, File},
    io::Read,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
    time::Duration,
};

use reins_host::{Error, Reservation, ReservedPorts, Result, Supervised, Tail, bail, redact};
use reins_model::{Client, Provider};
use tokio::task::JoinHandle;

/// Enough for a page read and its history. The cache for it takes about a gigabyte.
const USUAL_WINDOW: u64 = 32_768;
const LOADING_TIME: Duration = Duration::from_secs(600);

pub struct ModelServer {
    pub file: PathBuf,
    pub window: Option<u64>,
    pub client: Client,
    child: Supervised,
    log: Tail,
    /// It finishes when the server's output closes.
    reading: JoinHandle<()>,
    _port: Arc<Reservation>,
}

impl ModelServer {
    /// Returns once the model is loaded. Dropping the future ends the process.
    pub async fn start(
        program: &Path,
        file: &Path,
        window: Option<u64>,
        ports: &ReservedPorts,
    ) -> Result<Self> {
        let cannot_start =
            |error| Error::new(format!("Cannot start {}: {error}.", program.display()));
        let free =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        let port = free.map_err(cannot_start)?.port();
        let key = reins_host::new_id() + &reins_host::new_id();
        redact::remember(&key);
        let child = Supervised::spawn_with(program, |command| {
            // Newer releases have one program, with the server as a subcommand.
            command.args(program.file_stem().filter(|name| *name == "llama").map(|_| "serve"));
            command.arg("--model").arg(file);
            command.args(["--host", "127.0.0.1", "--port", &port.to_string()]);
            command.args(["--ctx-size", &window.unwrap_or(USUAL_WINDOW).to_string()]);
            command.args(["--parallel", "1", "--jinja", "--no-webui"]);
            if let Some(projector) = projector_of(file) {
                command.arg("--mmproj").arg(projector);
            }
            // As variables, which other users cannot see and older releases do not refuse.
            command.envs([
                ("LLAMA_API_KEY", &key[..]),
                ("LLAMA_ARG_CACHE_RAM", "1024"),
                ("LLAMA_ARG_ENDPOINT_SLOTS", "0"),
            ]);
            command.stderr(Stdio::piped());
        });
        let mut child = child.map_err(cannot_start)?;
        let log = Tail::default();
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let base = format!("http://127.0.0.1:{port}/v1");
        let server = Self {
            file: file.into(),
            window,
            client: Client::new(Provider::OpenaiCompatible, &name, &base, Some(&key))?,
            reading: tokio::spawn(log.clone().follow(child.take_stderr())),
            child,
            log,
            _port: ports.reserve(port),
        };
        let loaded = tokio::time::timeout(LOADING_TIME, server.loaded()).await;
        loaded.map_err(|_| {
            format!("llama-server did not load {name} in ten minutes. Choose a smaller model.")
        })??;
        Ok(server)
    }

    /// Present once it has ended.
    pub fn failure(&self) -> Option<String> {
        self.reading.is_finished().then(|| {
            format!(
                "The local model's server has ended, perhaps for lack of memory. It starts again with the next request. It last said: {}",
                self.log.last_lines(4)
            )
        })
    }

    pub async fn end(self) {
        self.child.end().await;
    }

    async fn loaded(&self) -> Result<()> {
        while self.client.list_models().await.is_err() {
            if self.reading.is_finished() {
                bail!(
                    "llama-server could not load {}: {}",
                    self.file.display(),
                    self.log.last_lines(4)
                );
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }
}

pub(crate) fn check_model_file(file: &Path) -> Result<()> {
    let mut magic = [0; 4];
    let cause = match fs::metadata(file) {
        Err(error) => error.to_string(),
        _ if is_projector(file) => "it is only a model's part for pictures".into(),
        Ok(found)
            if found.is_file()
                && File::open(file).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
                && magic == *b"GGUF" =>
        {
            return Ok(());
        }
        Ok(_) => "it is not a GGUF file".into(),
    };
    Err(Error::new(format!(
        "Cannot use {} as a model: {cause}. Choose another with /setup model.",
        file.display()
    )))
}

pub(crate) fn is_projector(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("mmproj"))
}

/// The file that lets a model see. Beside several models, nothing says whose it is.
fn projector_of(file: &Path) -> Option<PathBuf> {
    let beside = fs::read_dir(file.parent()?).ok()?.flatten().map(|entry| entry.path());
    let (mut projectors, models): (Vec<_>, Vec<_>) = beside
        .filter(|path| path.extension().is_some_and(|ending| ending == "gguf"))
        .partition(|path| is_projector(path));
    projectors.pop().filter(|_| projectors.is_empty() && models.len() == 1)
}
