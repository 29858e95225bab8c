//! The local models that Reins suggests, and getting one from Hugging Face.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_host::{Error, Result, env_var, typed_path};
use reins_net::download::{self, Published};
use reins_protocol::LocalModel;

use crate::server::is_projector;

const HUB: &str = "https://huggingface.co";
const PROJECTOR: &str = "mmproj-F16.gguf";

struct Offer {
    source: &'static str,
    name: &'static str,
    /// With its projector. Only for showing: the hub says what is really there.
    bytes: u64,
    memory_gb: u32,
    note: &'static str,
}

/// Smallest first.
const OFFERS: [Offer; 2] = [
    Offer {
        source: "unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf",
        name: "Qwen3.5 4B",
        bytes: 3_413_361_504,
        memory_gb: 0,
        note: "For 8 GB of memory. Fit for short, plain tasks on a page or two; expect mistakes on long ones.",
    },
    Offer {
        source: "unsloth/Qwen3.5-9B-GGUF/Qwen3.5-9B-Q4_K_M.gguf",
        name: "Qwen3.5 9B",
        bytes: 6_598_688_544,
        // A 16 GB machine reports a little less.
        memory_gb: 15,
        note: "For 16 GB of memory. Better with tools, and about half as fast.",
    },
];

pub enum Source {
    File(PathBuf),
    Hub(HubFile),
}

pub struct HubFile {
    owner: String,
    repository: String,
    name: String,
}

impl Source {
    /// A full path, `owner/repository/file.gguf`, or a link to such a file.
    pub fn parse(text: &str) -> Result<Self> {
        let path = typed_path(text)?;
        if path.is_absolute() {
            return Ok(Self::File(path));
        }
        let bare = text.trim().trim_start_matches("https://").trim_start_matches("huggingface.co/");
        let parts: Vec<&str> = bare.split('?').next().unwrap_or_default().split('/').collect();
        let is_plain = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        match parts[..] {
            [owner, repository, name] | [owner, repository, "blob" | "resolve", "main", name]
                if parts.iter().all(is_plain) && name.ends_with(".gguf") =>
            {
                Ok(Self::Hub(HubFile {
                    owner: owner.into(),
                    repository: repository.into(),
                    name: name.into(),
                }))
            }
            _ => Err(Error::new(
                "Give the full path of a GGUF file, or a Hugging Face link such as https://huggingface.co/OWNER/MODEL/blob/main/FILE.gguf.",
            )),
        }
    }
}

impl HubFile {
    /// Each has its own, so that a projector beside it is its own.
    pub fn folder(&self, models: &Path) -> PathBuf {
        let Self { owner, repository, name } = self;
        models.join(format!("{owner}+{repository}+{}", name.trim_end_matches(".gguf")))
    }

    pub fn path(&self, models: &Path) -> PathBuf {
        self.folder(models).join(&self.name)
    }

    /// The projector if there is one, and then the model, so that a model that is there is complete.
    pub async fn files(&self) -> Result<Vec<(String, Published)>> {
        let hub = env_var("HF_ENDPOINT").unwrap_or(HUB.into());
        let hub = hub.trim_end_matches('/');
        let repository = format!("{}/{}", self.owner, self.repository);
        let address = format!("{hub}/api/models/{repository}/tree/main");
        let tree = download::listing(&address, "application/json").await?;
        let find = |name: &str| {
            let stored = &tree.as_array()?.iter().find(|entry| entry["path"] == name)?["lfs"];
            let url = format!("{hub}/{repository}/resolve/main/{name}");
            let sha256 = stored["oid"].as_str()?.into();
            Some((name.to_owned(), Published { url, sha256, bytes: stored["size"].as_u64()? }))
        };
        let model = find(&self.name)
            .ok_or_else(|| format!("{repository} has no file {} with a checksum.", self.name))?;
        Ok(find(PROJECTOR).into_iter().chain([model]).collect())
    }
}

pub(crate) fn listed(models: &Path, memory_gb: u32, in_use: Option<&Path>) -> Vec<LocalModel> {
    let folders = fs::read_dir(models).into_iter().flatten().flatten();
    let mut others: Vec<String> = folders
        .map(|folder| folder.file_name().to_string_lossy().replace('+', "/") + ".gguf")
        .collect();
    others.retain(|source| OFFERS.iter().all(|offer| offer.source != source));
    others.sort();
    let recommended =
        OFFERS.iter().rfind(|offer| offer.memory_gb <= memory_gb).map(|offer| offer.source);
    let describe = |source: &str| {
        let (Ok(Source::Hub(file)), offer) =
            (Source::parse(source), OFFERS.iter().find(|offer| offer.source == source))
        else {
            return None;
        };
        let files = fs::read_dir(file.folder(models)).into_iter().flatten().flatten();
        let path = file.path(models);
        Some(LocalModel {
            source: source.into(),
            name: offer.map_or(file.name.trim_end_matches(".gguf"), |offer| offer.name).into(),
            note: offer.map_or_else(
                || format!("From {}/{}.", file.owner, file.repository),
                |offer| offer.note.into(),
            ),
            bytes: offer.map_or(0, |offer| offer.bytes),
            downloaded_bytes: files.flat_map(|file| file.metadata()).map(|file| file.len()).sum(),
            ready: path.is_file() && !is_projector(&path),
            recommended: recommended == Some(source),
            in_use: in_use == Some(&path),
        })
    };
    let offered = OFFERS.iter().map(|offer| offer.source);
    offered.chain(others.iter().map(String::as_str)).filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_one_file_inside_the_models_folder() {
        let path = |text: &str| match Source::parse(text) {
            Ok(Source::Hub(file)) => Some(file.path("m".as_ref())),
            _ => None,
        };
        for text in [
            "a/b/c.gguf",
            " https://huggingface.co/a/b/blob/main/c.gguf",
            "huggingface.co/a/b/resolve/main/c.gguf?download=true",
        ] {
            assert_eq!(path(text), Some(Path::new("m").join("a+b+c").join("c.gguf")), "{text}");
        }
        for text in [
            "a/../c.gguf",
            "a/b/..\\c.gguf",
            "a/b/c.bin",
            "a/b",
            "https://other.example/a/b/blob/main/c.gguf",
        ] {
            assert_eq!(path(text), None, "{text}");
        }
    }
}
