use std::{process::ExitCode, sync::Arc};

use reins_host::Result;
use reins_runtime::{Fact, Supervisor, examine, examine_model};

use crate::output;

pub async fn doctor(
    supervisor: &Arc<Supervisor>,
    with_model: bool,
    json: bool,
) -> Result<ExitCode> {
    let examined = supervisor.clone();
    let mut facts = tokio::task::spawn_blocking(move || examine(&examined)).await?;
    let mut code = ExitCode::SUCCESS;
    if with_model {
        let trial = examine_model(supervisor).await;
        code = if trial.ok { code } else { ExitCode::FAILURE };
        facts.push(trial);
    }
    if json {
        output::json(&facts);
    } else {
        for Fact { name, ok, detail } in facts {
            output::plain(&format!("{:<4}{name:<20}{detail}\n", if ok { "ok" } else { "no" }));
        }
    }
    Ok(code)
}
