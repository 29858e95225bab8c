//! The ports that Reins listens on, which no page or fetch of any Reins process may reach.

use std::{
    fs::{self, File},
    path::PathBuf,
    sync::{Arc, Mutex, Weak},
};

use crate::{locked, process::is_running};

pub struct ReservedPorts {
    /// Each port has a file here, for other processes to see.
    folder: PathBuf,
    own: Mutex<Vec<Weak<Reservation>>>,
}

pub struct Reservation {
    port: u16,
    file: PathBuf,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
    }
}

impl ReservedPorts {
    pub fn new(folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { folder, own: Mutex::default() })
    }

    pub fn own(&self) -> Vec<u16> {
        locked(&self.own).iter().filter_map(|port| Some(port.upgrade()?.port)).collect()
    }

    pub fn reserve(&self, port: u16) -> Arc<Reservation> {
        let file = self.folder.join(format!("port-{port}-{}", std::process::id()));
        if let Err(error) = File::create(&file) {
            tracing::warn!(%error, "other processes were not told of a reserved port");
        }
        let reservation = Arc::new(Reservation { port, file });
        let mut ports = locked(&self.own);
        ports.retain(|port| port.strong_count() > 0);
        ports.push(Arc::downgrade(&reservation));
        reservation
    }

    /// Those of every process. It reads the folder.
    pub fn announced(&self) -> Vec<u16> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let announced = files.filter_map(|file| {
            let name = file.file_name();
            let (port, holder) = name.to_str()?.strip_prefix("port-")?.split_once('-')?;
            if !is_running(holder.parse().ok()?) {
                let _ = fs::remove_file(file.path());
                return None;
            }
            port.parse().ok()
        });
        announced.collect()
    }
}
