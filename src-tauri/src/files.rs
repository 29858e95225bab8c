//! The system's file dialogs, and files that are dropped on the window.

use serde::Serialize;
use tauri::{DragDropEvent, WebviewWindow, WindowEvent, ipc::Channel};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

#[derive(Clone, Serialize)]
pub struct Drag {
    hovering: bool,
    paths: Vec<String>,
}

async fn ask<T: Send + Default + 'static>(
    window: WebviewWindow,
    title: &str,
    show: impl FnOnce(FileDialogBuilder<tauri::Wry>) -> T + Send + 'static,
) -> T {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    tauri::async_runtime::spawn_blocking(move || show(dialog)).await.unwrap_or_default()
}

#[tauri::command]
pub async fn choose_folder(window: WebviewWindow, title: String) -> Option<String> {
    Some(ask(window, &title, FileDialogBuilder::blocking_pick_folder).await?.to_string())
}

#[tauri::command]
pub async fn choose_files(window: WebviewWindow, title: String) -> Vec<String> {
    let files = ask(window, &title, FileDialogBuilder::blocking_pick_files).await;
    files.iter().flatten().map(ToString::to_string).collect()
}

#[tauri::command]
pub async fn choose_model_file(window: WebviewWindow) -> Option<String> {
    let file = ask(window, "Choose a model", |dialog| {
        dialog.add_filter("GGUF models", &["gguf"]).blocking_pick_file()
    });
    Some(file.await?.to_string())
}

#[tauri::command]
pub async fn choose_export_file(
    window: WebviewWindow,
    title: String,
    name: String,
) -> Option<String> {
    let file = ask(window, &title, |dialog| dialog.set_file_name(name).blocking_save_file());
    Some(file.await?.to_string())
}

#[tauri::command]
pub async fn watch_drops(window: WebviewWindow, drops: Channel<Drag>) {
    window.on_window_event(move |event| {
        let WindowEvent::DragDrop(event) = event else { return };
        let (hovering, paths) = match event {
            DragDropEvent::Enter { .. } => (true, &[][..]),
            DragDropEvent::Drop { paths, .. } => (false, &paths[..]),
            DragDropEvent::Leave => (false, &[][..]),
            _ => return,
        };
        let _ = drops.send(Drag {
            hovering,
            paths: paths.iter().map(|path| path.to_string_lossy().into()).collect(),
        });
    });
}
