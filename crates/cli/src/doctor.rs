use std::{process::ExitCode, sync::Arc};

use reins_runtime::{Core, Fact, examine};

use crate::{Result, output};

pub async fn doctor(core: &Arc<Core>, json: bool) -> Result {
    let core = core.clone();
    let facts = tokio::task::spawn_blocking(move || examine(&core)).await?;
    if json {
        output::json(&facts);
    } else {
        for Fact { name, ok, detail } in facts {
            output::plain(&format!("{:<4}{name:<20}{detail}\n", if ok { "ok" } else { "no" }));
        }
    }
    Ok(ExitCode::SUCCESS)
}
