//! The `reins` command. It exits with 0 when it succeeds, 1 on failure and 2 on wrong use.

mod arguments;
mod doctor;
mod login;
mod mcp;
mod output;
mod record;
mod routine;
mod run;
mod schedule;
mod schedule_arguments;
mod serve;
mod sessions;
mod signals;
mod stdio;

use std::{path::Path, process::ExitCode, sync::Arc};

use arguments::{Arguments, Subcommand};
use clap::{CommandFactory, Parser};
use reins_host::{Home, Result};
use reins_runtime::Supervisor;
use reins_session::Hold;

fn main() -> ExitCode {
    reins_documents::serve_if_worker();
    #[expect(unsafe_code, reason = "it changes the environment")]
    // SAFETY: no thread has been started.
    unsafe {
        reins_host::withhold(reins_config::key_variables());
    }
    let arguments = Arguments::parse();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .expect("the runtime starts");
    let result = runtime.block_on(perform(arguments.command));
    // A thread may still be blocked on standard input or on a name lookup.
    runtime.shutdown_background();
    result.unwrap_or_else(|error| {
        output::complain("error", &error.to_string());
        ExitCode::FAILURE
    })
}

async fn perform(command: Subcommand) -> Result<ExitCode> {
    if let Subcommand::TakeBack | Subcommand::Resume = command {
        let holds = matches!(command, Subcommand::TakeBack);
        // It must work whatever state the journal is in.
        Hold::new(Home::find()?.data_dir()).set(holds)?;
        match holds {
            true => eprintln!("Control is taken back. Nothing runs until `reins resume`."),
            false => eprintln!("Reins may run again."),
        }
        return Ok(ExitCode::SUCCESS);
    }
    if let Subcommand::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "reins", &mut script);
        output::write(&String::from_utf8(script)?);
        return Ok(ExitCode::SUCCESS);
    }
    let supervisor = Supervisor::start(command.workspace().unwrap_or(Path::new(".")), None).await?;
    let result = perform_with(&supervisor, command).await;
    supervisor.shut_down().await;
    result
}

async fn perform_with(supervisor: &Arc<Supervisor>, command: Subcommand) -> Result<ExitCode> {
    // The rest must work while the config is broken.
    let trust = match &command {
        Subcommand::Mcp(mcp) => Some(mcp.trust),
        _ => command.grants().map(|grants| grants.trust),
    };
    let place = supervisor.workplace();
    if trust.is_some() {
        place
            .config
            .current()?
            .warnings
            .iter()
            .for_each(|warning| output::complain("warning", warning));
    }
    if trust == Some(true) {
        supervisor.services.extensions.trust.give_for_now(&place)?;
    }
    match command {
        Subcommand::Login { url, profile } => login::login(supervisor, &url, profile).await,
        Subcommand::Logout { profile } => login::logout(supervisor, &profile).await,
        Subcommand::Mcp(command) => mcp::mcp(supervisor, command).await,
        Subcommand::Routine(command) => routine::routine(supervisor, command).await,
        Subcommand::Run(run) => run::run(supervisor, run).await,
        Subcommand::Schedule(command) => schedule::schedule(supervisor, command).await,
        Subcommand::Serve(grants) => serve::serve(supervisor, grants.launch(true)).await,
        Subcommand::Sessions(sessions) => sessions::sessions(supervisor, sessions).await,
        Subcommand::Doctor { model, json } => doctor::doctor(supervisor, model, json).await,
        Subcommand::TakeBack | Subcommand::Resume | Subcommand::Completions { .. } => {
            unreachable!("they need no supervisor")
        }
    }
}
