use std::process::ExitCode;

use reins_browser::ProfileName;
use reins_host::Result;
use reins_runtime::Supervisor;

use crate::{output, signals::interruption};

pub async fn login(supervisor: &Supervisor, url: &str, profile: ProfileName) -> Result<ExitCode> {
    let interrupted = interruption()?;
    output::complain("note", "Sign in in the window that opens. Then close it, or press Ctrl+C.");
    let site = supervisor.sign_in(profile.clone(), url, interrupted).await?;
    output::plain(&format!(
        "The profile “{profile}” keeps what {} stored. Use it with --profile {profile}.\n",
        site.short()
    ));
    Ok(ExitCode::SUCCESS)
}

pub async fn logout(supervisor: &Supervisor, profile: &ProfileName) -> Result<ExitCode> {
    supervisor.forget_profile(profile).await?;
    output::confirm("Deleted", &profile.to_string(), false);
    Ok(ExitCode::SUCCESS)
}
