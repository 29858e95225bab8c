//! What WebKitGTK leaves to the app.

use std::{cell::Cell, rc::Rc, time::Duration};

use gtk::{gdk::EventType, glib, prelude::*};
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

/// GTK's own text boxes stop blinking after a while. WebKit's go on, and redraw the window each time.
pub fn rest_the_caret(view: &WebView) {
    let Some(settings) = gtk::Settings::default().filter(|found| found.is_gtk_cursor_blink())
    else {
        return;
    };
    let seconds = settings.gtk_cursor_blink_timeout().unsigned_abs();
    let timer: Rc<Cell<Option<glib::SourceId>>> = Rc::default();
    let wake = move || {
        match timer.take() {
            Some(running) => running.remove(),
            None => settings.set_gtk_cursor_blink(true),
        }
        let settings = settings.clone();
        let ended = timer.clone();
        timer.set(Some(glib::timeout_add_seconds_local_once(seconds, move || {
            ended.take();
            settings.set_gtk_cursor_blink(false);
        })));
    };
    wake();
    view.connect_event(move |_, event| {
        if let EventType::KeyPress | EventType::ButtonPress | EventType::FocusChange =
            event.event_type()
        {
            wake();
        }
        glib::Propagation::Proceed
    });
}
