fn main() {
    reins_bundle::build("ui", &["src", "index.html", "vite.config.ts", "../icons"], &[]);
    // Without a manifest, an app's own commands skip Tauri's access control.
    let commands = tauri_build::AppManifest::new().commands(&[
        "subscribe",
        "dispatch",
        "open_link",
        "watch_status",
        "show_window",
        "restart",
        "quit",
        "choose_folder",
        "choose_files",
        "choose_export_file",
        "choose_model_file",
        "watch_drops",
    ]);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(commands))
        .expect("the Tauri config is valid");
}
