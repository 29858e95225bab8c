//! The desktop shell: a window and its IPC. Every decision is the runtime's.

#![windows_subsystem = "windows"]

mod ipc;

use std::sync::Arc;

use reins_runtime::App;
use tauri::{Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder, async_runtime};

/// The core, or why it could not start, which the window then shows.
struct Started(Result<Arc<App>, String>);

fn main() {
    let started = Started(async_runtime::block_on(App::start()).map_err(|error| error.to_string()));
    let shell = tauri::Builder::default()
        .manage(started)
        .invoke_handler(tauri::generate_handler![ipc::subscribe, ipc::dispatch, ipc::open_link])
        .register_asynchronous_uri_scheme_protocol("reins-image", ipc::serve_image)
        .setup(|shell| {
            WebviewWindowBuilder::new(shell, "main", WebviewUrl::default())
                .title("Reins")
                .inner_size(1100.0, 760.0)
                .min_inner_size(420.0, 480.0)
                .on_navigation(is_own_page)
                .build()?;
            Ok(())
        })
        .build(tauri::generate_context!())
        .expect("the window opens");
    shell.run(|shell, event| {
        if let (RunEvent::Exit, Ok(app)) = (event, &shell.state::<Started>().0) {
            async_runtime::block_on(app.shut_down());
        }
    });
}

/// The window holds the approval cards, so no link or dropped file may replace its page.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || cfg!(windows) && url.host_str() == Some("tauri.localhost")
}
