//! The desktop shell: windows, the tray, the shortcut and IPC. Every decision is made in the core.

#![windows_subsystem = "windows"]

mod drawing;
mod files;
mod ipc;
mod shortcut;
mod started;
mod tray;
mod tray_host;
#[cfg(target_os = "linux")]
mod webkitgtk;
mod windows;

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use ipc::Restarting;
use reins_frontend::{App, HIDDEN};
use reins_machine::ThisMachine;
use started::Started;
use tauri::{AppHandle, Manager, RunEvent, async_runtime};

/// How soon a minimised window or a vanished tray is noticed. Neither raises an event.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

/// Building the tray holds up the main thread, so it waits this long for the window to be drawn.
const FIRST_DRAWING: Duration = Duration::from_millis(300);

fn main() {
    reins_documents::serve_if_worker();
    #[expect(unsafe_code, reason = "it changes the environment")]
    // SAFETY: no thread has been started.
    unsafe {
        reins_host::withhold(reins_config::key_variables());
        drawing::suit_the_machine();
    }
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        eprintln!(
            "Reins cannot open its window, since no display can be reached. Check DISPLAY or WAYLAND_DISPLAY.\n\
             The `reins` command beside this program needs no display. Try `reins --help`."
        );
        std::process::exit(1);
    }
    let builder = tauri::Builder::default();
    #[cfg(target_os = "macos")]
    let builder = builder.on_web_content_process_terminate(|view| drop(view.reload()));
    let shell = builder
        .manage(Restarting::default())
        .plugin(tauri_plugin_single_instance::init(|shell, arguments, _| {
            if !arguments.iter().any(|argument| argument == HIDDEN) {
                windows::show_main(shell);
            }
        }))
        .plugin(tauri_plugin_global_shortcut::Builder::new().build())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            ipc::subscribe,
            ipc::dispatch,
            ipc::open_link,
            ipc::watch_status,
            ipc::show_window,
            ipc::restart,
            ipc::quit,
            files::choose_folder,
            files::choose_files,
            files::choose_export_file,
            files::choose_model_file,
            files::watch_drops
        ])
        .register_asynchronous_uri_scheme_protocol("reins-image", ipc::serve_image)
        .on_window_event(windows::on_event)
        .setup(|shell| Ok(set_up(shell.handle())?))
        .build(tauri::generate_context!())
        .expect("the window opens");
    shell.run(|shell, event| match event {
        RunEvent::Exit => {
            if let Ok(app) = &shell.state::<Started>().0 {
                async_runtime::block_on(app.shut_down());
            }
            if shell.state::<Restarting>().0.load(Ordering::Relaxed)
                && let Err(error) = reins_host::start_again()
            {
                tracing::warn!(%error, "Reins could not start again");
            }
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => windows::show_main(shell),
        _ => {}
    });
}

fn set_up(shell: &AppHandle) -> tauri::Result<()> {
    let app = async_runtime::block_on(App::start(Arc::new(ThisMachine::default())));
    shell.manage(Started(app.clone().map_err(|error| error.to_string())));
    if let Ok(app) = &app {
        windows::remember_main(shell, &app.window_file())?;
    }
    let appearing = windows::open_main(shell)?;
    if let Ok(app) = &app {
        app.keep_shortcut_with(shortcut::Keeper::new(shell, app));
    }
    let shell = shell.clone();
    async_runtime::spawn(async move {
        appearing.await;
        if app.is_err() || !std::env::args_os().any(|argument| argument == HIDDEN) {
            windows::show_main(&shell);
        }
        let Ok(app) = app else { return Ok(()) };
        tokio::time::sleep(FIRST_DRAWING).await;
        shell.clone().run_on_main_thread(move || {
            tray::add(&shell, &app);
            async_runtime::spawn(follow_status(shell, app));
        })
    });
    Ok(())
}

async fn follow_status(shell: AppHandle, app: Arc<App>) {
    let mut changes = app.status();
    let mut small = windows::Small::default();
    changes.mark_changed();
    loop {
        let has_changed = tokio::time::timeout(LOOK_INTERVAL, changes.changed()).await.is_ok();
        let status = changes.borrow_and_update().clone();
        // These calls wait for the main thread.
        tokio::task::block_in_place(|| {
            if has_changed {
                tray::show(&shell, &status);
            }
            if let Err(error) = small.follow(&shell, &status) {
                tracing::warn!(%error, "a small window could not be shown");
            }
        });
    }
}
