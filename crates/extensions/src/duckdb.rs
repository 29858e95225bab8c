use reins_data::install;
use reins_host::{Error, Result, off_thread};

use crate::Extensions;

impl Extensions {
    pub fn has_duckdb(&self) -> bool {
        install::find(&self.programs()).is_some()
    }

    pub fn install_duckdb(&self) -> Result<()> {
        let programs = self.programs();
        self.duckdb_install.start("DuckDB", |reporter| async move {
            let wheel = install::locate().await?;
            let path = programs.join("duckdb.whl");
            reporter.download("DuckDB", &wheel, &path).await?;
            reporter.step("Unpacking DuckDB");
            off_thread(move || install::unpack(&path, &programs))
                .await?
                .map_err(|error| Error::new(format!("DuckDB could not be unpacked: {error}.")))
        })
    }
}
