//! What the web view can ask for.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use percent_encoding::percent_decode_str;
use reins_protocol::{Command, Reply, Status, Update};
use tauri::{
    AppHandle, Manager, State, UriSchemeContext, UriSchemeResponder, Url, Wry,
    http::{Request, Response, StatusCode, header},
    ipc::Channel,
};

use crate::started::Started;

#[tauri::command]
pub async fn subscribe(
    started: State<'_, Started>,
    updates: Channel<Update>,
) -> Result<(), String> {
    // Sending can wait on the main thread, and the core's sink must never wait.
    let (queue, mut queued) = tokio::sync::mpsc::unbounded_channel();
    tauri::async_runtime::spawn(async move {
        while let Some(update) = queued.recv().await {
            if let Err(error) = updates.send(update) {
                tracing::warn!(%error, "an update did not reach the window");
            }
        }
    });
    started.0.clone()?.subscribe(Arc::new(move |update| drop(queue.send(update)))).await;
    Ok(())
}

#[tauri::command]
pub async fn dispatch(started: State<'_, Started>, command: Command) -> Result<Reply, String> {
    started.0.clone()?.dispatch(command).await.map_err(|error| error.to_string())
}

#[tauri::command]
pub async fn watch_status(
    started: State<'_, Started>,
    updates: Channel<Status>,
) -> Result<(), String> {
    let mut status = started.0.clone()?.status();
    status.mark_changed();
    tauri::async_runtime::spawn(async move {
        while status.changed().await.is_ok() {
            let now = status.borrow_and_update().clone();
            if updates.send(now).is_err() {
                return;
            }
        }
    });
    Ok(())
}

#[tauri::command]
pub async fn show_window(shell: AppHandle) {
    crate::windows::show_main(&shell);
}

#[tauri::command]
pub async fn restart(shell: AppHandle) {
    shell.state::<Restarting>().0.store(true, Ordering::Relaxed);
    shell.exit(0);
}

#[tauri::command]
pub async fn quit(shell: AppHandle) {
    shell.exit(0);
}

#[tauri::command]
pub async fn open_link(url: Url) -> Result<(), String> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err("Only http and https links can be opened.".into());
    }
    open::that_detached(url.as_str())
        .map_err(|error| format!("The link could not be opened: {error}."))
}

pub fn serve_image(
    context: UriSchemeContext<'_, Wry>,
    request: Request<Vec<u8>>,
    responder: UriSchemeResponder,
) {
    let app = context.app_handle().state::<Started>().0.clone();
    tauri::async_runtime::spawn(async move {
        let name =
            percent_decode_str(request.uri().path().trim_start_matches('/')).decode_utf8_lossy();
        let image = match app {
            Ok(app) => app.image(&name).await,
            Err(_) => None,
        };
        let status = if image.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND };
        let (media_type, bytes) = image.unwrap_or(("image/png", Vec::new()));
        let response = Response::builder()
            .status(status)
            .header(header::CONTENT_TYPE, media_type)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::CACHE_CONTROL, "no-store")
            .body(bytes);
        responder.respond(response.expect("the headers are constants"));
    });
}

/// Tauri's own restart would lose the keys that were taken out of the environment.
#[derive(Default)]
pub(crate) struct Restarting(pub AtomicBool);
