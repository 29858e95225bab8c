//! Reins's own windows, of which GTK knows what the desktop does not tell. GTK runs on the main thread.

use std::{
    cell::Cell,
    sync::mpsc::{self, Sender},
    time::Duration,
};

use gtk::{gdk, glib, prelude::*};
use reins_desktop::Result;

use crate::fault::fault;

const ANSWER_TIME: Duration = Duration::from_secs(10);
/// A window that is covered is not asked to draw itself.
const DRAWING: Duration = Duration::from_millis(250);
/// Captures come in runs, between which the windows should not flash.
const LINGERING: Duration = Duration::from_millis(400);

thread_local! {
    static VEILS: Cell<usize> = const { Cell::new(0) };
}

fn ask<T: Send + 'static>(answer: impl FnOnce(Sender<T>) + Send + 'static) -> Option<T> {
    let (tell, told) = mpsc::channel();
    glib::timeout_add_once(Duration::ZERO, move || answer(tell));
    told.recv_timeout(ANSWER_TIME).ok()
}

/// The display, once all that it and Reins have sent each other has arrived.
fn synced_display() -> Option<gdk::Display> {
    gdk::Display::default().inspect(gdk::Display::sync)
}

/// True too if that cannot be told.
pub(super) fn have_pointer() -> bool {
    let find = |tell: Sender<bool>| {
        let pointer = synced_display().and_then(|display| display.default_seat()?.pointer());
        let window = pointer.and_then(|pointer| pointer.window_at_position().0);
        // GTK does not hear that the pointer has left a window which closed under it.
        let _ = tell.send(window.is_some_and(|window| window.is_viewable()));
    };
    ask(find).unwrap_or(true)
}

fn contents() -> impl Iterator<Item = gtk::Widget> {
    let windows = gtk::Window::list_toplevels().into_iter();
    windows.filter_map(|window| window.downcast::<gtk::Window>().ok()?.child())
}

/// The windows are blank while it is held. They keep the focus, and still take the user's clicks.
pub(super) struct Veil(());

impl Veil {
    pub fn draw() -> Result<Self> {
        let veil = Self(());
        let blank = |tell: Sender<()>| {
            VEILS.set(VEILS.get() + 1);
            let showing: Vec<_> = contents().filter(|it| it.opacity() > 0.0).collect();
            showing.iter().for_each(|content| content.set_opacity(0.0));
            glib::spawn_future_local(async move {
                for content in showing.iter().filter(|it| it.is_mapped()) {
                    drawn(content).await;
                }
                synced_display();
                let _ = tell.send(());
            });
        };
        ask(blank).map(|()| veil).ok_or_else(|| fault("Reins's own windows could not be hidden"))
    }
}

async fn drawn(widget: &gtk::Widget) {
    let Some(clock) = widget.frame_clock() else { return };
    let (before, started) = (clock.frame_counter(), std::time::Instant::now());
    while clock.frame_counter() == before && started.elapsed() < DRAWING {
        glib::timeout_future(Duration::from_millis(2)).await;
    }
}

impl Drop for Veil {
    fn drop(&mut self) {
        glib::timeout_add_once(LINGERING, || {
            VEILS.set(VEILS.get().saturating_sub(1));
            if VEILS.get() == 0 {
                contents().for_each(|content| content.set_opacity(1.0));
            }
        });
    }
}
