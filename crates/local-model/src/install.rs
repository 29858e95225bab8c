//! Finding llama-server, and installing it by the route that this machine has.

use std::{
    env::consts::{ARCH, OS},
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use reins_host::{Error, Result, env_var, find_program, run_installer};
use reins_install::Reporter;
use reins_net::download::{self, Published};
use serde_json::Value;

const LATEST_RELEASE: &str = "https://api.github.com/repos/ggml-org/llama.cpp/releases/latest";
const BY_HAND: &str = "You can install llama.cpp yourself, and put llama-server on the path or in REINS_LLAMA_SERVER.";

/// `own` is the folder that Reins installs it in where no package manager has a place for it.
pub(crate) fn find_server(own: &Path) -> Option<PathBuf> {
    if let Some(named) = env_var("REINS_LLAMA_SERVER") {
        return Some(named.into());
    }
    let inside = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let release = own.join("release");
    // winget adds its package's folder to the path of later programs only.
    let by_winget =
        [("LOCALAPPDATA", "Microsoft/WinGet/Packages"), ("ProgramFiles", "WinGet/Packages")]
            .into_iter()
            .filter_map(|(root, packages)| Some(Path::new(&env_var(root)?).join(packages)))
            .flat_map(|packages| inside(&packages))
            .filter(|package| package.to_string_lossy().contains("ggml.llamacpp_"));
    let folders: Vec<PathBuf> = inside(&release)
        .chain([release.clone(), own.join("conda/bin"), own.join("conda/Library/bin")])
        .chain(by_winget)
        .collect();
    find_program("llama-server", &folders).or_else(|| find_program("llama", &folders))
}

pub(crate) enum InstallMethod {
    Homebrew(PathBuf),
    Winget(PathBuf),
    Conda(PathBuf),
    Release,
}

impl InstallMethod {
    pub fn of_this_machine() -> Self {
        let find = |names: &[&str]| names.iter().find_map(|name| find_program(name, &[]));
        match env_var("REINS_LLAMA_RELEASE_URL") {
            Some(_) => None,
            None => (find(&["brew"]).map(Self::Homebrew))
                .or_else(|| find(&["winget"]).map(Self::Winget))
                .or_else(|| find(&["micromamba", "mamba", "conda"]).map(Self::Conda)),
        }
        .unwrap_or(Self::Release)
    }

    pub fn words(&self) -> &'static str {
        match self {
            Self::Homebrew(_) => "with Homebrew",
            Self::Winget(_) => "with winget",
            Self::Conda(_) => "from conda-forge",
            Self::Release => "from llama.cpp's releases on GitHub",
        }
    }

    pub async fn install(self, own: &Path, reporter: &Reporter) -> Result<PathBuf> {
        reporter.step(format!("Installing llama.cpp {}", self.words()));
        let words = |text: &str| text.split(' ').map(OsString::from).collect::<Vec<_>>();
        let run = async |program: &Path, args: Vec<OsString>| {
            run_installer(program, &args, own, |line| reporter.detail(line))
                .await
                .map_err(Error::new)
        };
        let installed = match &self {
            Self::Homebrew(brew) => run(brew, words("install llama.cpp")).await,
            Self::Winget(winget) => {
                run(winget, words("install --exact --id ggml.llamacpp --accept-source-agreements --accept-package-agreements --disable-interactivity")).await
            }
            Self::Conda(conda) => {
                // What a cancelled installation left would be refused as not being an environment.
                let _ = fs::remove_dir_all(own.join("conda"));
                let args = words("create --yes --override-channels --channel conda-forge llama.cpp --prefix");
                run(conda, [args, vec![own.join("conda").into()]].concat()).await
            }
            Self::Release => unpack_release(own, reporter).await,
        };
        installed.map_err(|error| format!("llama.cpp was not installed. {error} {BY_HAND}"))?;
        find_server(own).ok_or_else(|| {
            Error::new(format!(
                "llama.cpp was installed, but llama-server cannot be found. {BY_HAND}"
            ))
        })
    }
}

fn asset(release: &Value, is_it: impl Fn(&str) -> bool) -> Option<&Value> {
    release["assets"].as_array()?.iter().find(|asset| asset["name"].as_str().is_some_and(&is_it))
}

/// A numbered release holds only a file that names the prerelease with its builds.
async fn release_with_builds(address: &str) -> Result<Value> {
    let release = download::listing(address, "application/json").await?;
    let pointer = asset(&release, |name| name == "nightly-tag.txt");
    let Some(pointer) = pointer.and_then(|asset| asset["browser_download_url"].as_str()) else {
        return Ok(release);
    };
    let tag = download::small_file(pointer, "*/*").await?;
    let tag = str::from_utf8(tag.trim_ascii()).ok();
    let tagged = tag.filter(|tag| tag.chars().all(char::is_alphanumeric)).and_then(|tag| {
        download::resolve(release["url"].as_str().unwrap_or(address), &format!("tags/{tag}"))
    });
    let tagged = tagged.ok_or("Its release does not name a build.")?;
    Ok(download::listing(&tagged, "application/json").await?)
}

async fn unpack_release(own: &Path, reporter: &Reporter) -> Result<()> {
    let cpu = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    let ending = match OS {
        "windows" => format!("-bin-win-cpu-{cpu}.zip"),
        "macos" => format!("-bin-macos-{cpu}.tar.gz"),
        _ => format!("-bin-ubuntu-{cpu}.tar.gz"),
    };
    let address = env_var("REINS_LLAMA_RELEASE_URL").unwrap_or(LATEST_RELEASE.into());
    let release = release_with_builds(&address).await?;
    let build = asset(&release, |name| name.starts_with("llama-") && name.ends_with(&ending));
    let build = build.and_then(|asset| {
        Some(Published {
            url: asset["browser_download_url"].as_str()?.into(),
            sha256: asset["digest"].as_str()?.strip_prefix("sha256:")?.into(),
            bytes: asset["size"].as_u64()?,
        })
    });
    let build = build.ok_or("Its release has no build for this machine.")?;
    let archive = own.join("archive");
    let draft = own.join("unpacking");
    reporter.download("llama.cpp", &build, &archive).await?;

    // Every system's own tar reads its own kind of archive. On Windows, Git's may be on the path.
    let system = env_var("SystemRoot").map(|root| Path::new(&root).join("System32"));
    let tar = find_program("tar", system.as_slice()).ok_or("There is no tar to unpack it with.")?;
    run_installer(&tar, &["-xf".as_ref(), archive.as_os_str()], &draft, drop).await?;
    let _ = (fs::remove_file(archive), fs::remove_dir_all(own.join("release")));
    reins_host::rename_over(&draft, &own.join("release")).map_err(Error::new)
}
