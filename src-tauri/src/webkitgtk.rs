//! What WebKitGTK leaves to the app.

use std::time::Duration;

use gtk::glib;
use webkit2gtk::{WebView, WebViewExt};

/// So that a page which crashes as it loads cannot keep a core busy.
const RELOAD_AFTER: Duration = Duration::from_secs(1);

/// The view is the core's, so nothing is lost with the page's process.
pub fn reload_after_crash(view: &WebView) {
    view.connect_web_process_terminated(|view, reason| {
        tracing::warn!(?reason, "a window's page ended, and is loaded again");
        let view = view.clone();
        glib::timeout_add_local_once(RELOAD_AFTER, move || view.reload());
    });
}
