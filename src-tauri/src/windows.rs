//! The main window, the pill, and the window for an approval while the main one is out of sight.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use reins_desktop::Point;
use reins_host::locked;
use reins_protocol::{Activity, SchedulesStatus, Status};
use tauri::{
    AppHandle, LogicalPosition, Manager, PhysicalPosition, Url, WebviewUrl, WebviewWindow,
    WebviewWindowBuilder, Window, WindowEvent, Wry, async_runtime::JoinHandle,
    webview::PageLoadEvent, window::Color,
};
use tauri_plugin_notification::NotificationExt;
use tauri_plugin_window_state::StateFlags;
use tokio::sync::Notify;

use crate::{started::Started, tray_host};

const MAIN: &str = "main";
const PILL: &str = "pill";
const APPROVAL: &str = "approval";
const PILL_SIZE: (f64, f64) = (440.0, 52.0);
const APPROVAL_SIZE: (f64, f64) = (440.0, 560.0);
/// Until its page has loaded.
const PILL_COLOUR: Color = Color(0x12, 0x3b, 0x2e, 0xff);
const APPEARING: Duration = Duration::from_millis(1500);
/// The main window appears after this long, whatever has become of its page.
const LOADING: Duration = Duration::from_secs(2);
const MARGIN: f64 = 12.0;

static HIDDEN_AT: Mutex<Option<PhysicalPosition<i32>>> = Mutex::new(None);

fn builder<'a>(
    shell: &'a AppHandle,
    label: &str,
    page: &str,
) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    WebviewWindowBuilder::new(shell, label, WebviewUrl::App(page.into())).on_navigation(is_own_page)
}

fn open(builder: WebviewWindowBuilder<Wry, AppHandle>) -> tauri::Result<WebviewWindow> {
    let window = builder.build()?;
    #[cfg(target_os = "linux")]
    window.with_webview(|view| crate::webkitgtk::reload_after_crash(&view.inner()))?;
    Ok(window)
}

/// The windows hold the approval cards, so no link or dropped file may replace a page.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || cfg!(windows) && url.host_str() == Some("tauri.localhost")
}

/// Not whether it is visible: a window that was closed to the tray must open at the next start.
pub fn remember_main(shell: &AppHandle, file: &Path) -> tauri::Result<()> {
    shell.plugin(
        tauri_plugin_window_state::Builder::new()
            .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
            .with_filename(file.to_string_lossy())
            .with_filter(|label| label == MAIN)
            .build(),
    )
}

/// Show it once the future is ready: there is then no white flash, and WebKit does not stall on drawing nothing.
pub fn open_main(shell: &AppHandle) -> tauri::Result<impl Future<Output = ()> + use<>> {
    let loaded = Arc::new(Notify::new());
    let tell = loaded.clone();
    let main = builder(shell, MAIN, "index.html")
        .title("Reins")
        .inner_size(1100.0, 760.0)
        .min_inner_size(420.0, 480.0)
        .visible(false)
        .on_page_load(move |_, load| {
            if load.event() == PageLoadEvent::Finished {
                tell.notify_one();
            }
        });
    open(main)?;
    Ok(async move {
        let _ = tokio::time::timeout(LOADING, loaded.notified()).await;
    })
}

pub fn show_main(shell: &AppHandle) {
    let shown = shell.get_webview_window(MAIN).map(|main| {
        // A window manager places a window anew each time that it is shown.
        let place = locked(&HIDDEN_AT).take().map_or(Ok(()), |place| main.set_position(place));
        place.and(main.show()).and(main.unminimize()).and(main.set_focus())
    });
    if let Some(Err(error)) = shown {
        tracing::warn!(%error, "the window could not be shown");
    }
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    api.prevent_close();
    let shell = window.app_handle();
    if window.label() == MAIN {
        *locked(&HIDDEN_AT) = window.outer_position().ok();
    }
    match window.label() {
        MAIN if !tray_host::shows_icon(shell) && !has_active_schedules(shell) => shell.exit(0),
        MAIN if !tray_host::shows_icon(shell) => {
            let _ = window.hide();
            notify(
                shell,
                "Reins goes on with your schedules",
                "Start it again to open its window.",
            );
        }
        PILL => {}
        _ => drop(window.hide()),
    }
}

fn has_active_schedules(shell: &AppHandle) -> bool {
    shell.state::<Started>().0.as_ref().is_ok_and(|app| app.status().borrow().schedules.are_active)
}

pub fn notify(shell: &AppHandle, title: &str, body: &str) {
    if let Err(error) = shell.notification().builder().title(title).body(body).show() {
        tracing::warn!(%error, "a notification could not be shown");
    }
}

#[derive(Default)]
pub struct Small {
    has_pill: bool,
    /// The card that the user has been told of, or an empty id for a question.
    told_of: Option<String>,
    /// Lets the approval window take the focus, once it has been up for a while.
    focusing: Option<JoinHandle<tauri::Result<()>>>,
    /// The main window is closed for the sake of schedules, and needs no tray to come back from.
    stays_hidden: bool,
    /// As the user was last told of them.
    schedules: SchedulesStatus,
}

impl Small {
    fn tell_of_schedules(&mut self, shell: &AppHandle, now: &SchedulesStatus) {
        let before = std::mem::replace(&mut self.schedules, now.clone());
        if now.waiting.iter().any(|run| !before.waiting.contains(run)) {
            notify(
                shell,
                "A scheduled run is waiting for you",
                "It goes on once you answer it in the inbox.",
            );
        }
        if now.alerted_at > before.alerted_at {
            notify(shell, "A schedule needs you", "Open Reins to see what went wrong.");
        }
    }

    pub fn follow(&mut self, shell: &AppHandle, status: &Status) -> tauri::Result<()> {
        let Some(main) = shell.get_webview_window(MAIN) else { return Ok(()) };
        // A schedule that pauses itself must not bring the window up over somebody's work.
        self.stays_hidden =
            !main.is_visible()? && (self.stays_hidden || status.schedules.are_active);
        if !main.is_visible()? && !self.stays_hidden && !tray_host::shows_icon(shell) {
            show_main(shell);
        }
        self.tell_of_schedules(shell, &status.schedules);
        // Where the pill would take the focus, the desktop has a sign of its own that it is being driven.
        if std::mem::replace(&mut self.has_pill, status.driving.is_some()) != self.has_pill
            && reins_machine::can_keep_aside()
        {
            set_shown(shell, PILL, self.has_pill)?;
        }

        // The app that is being driven is in front, and may cover the main window.
        let is_on_desktop =
            self.has_pill || status.waiting.as_ref().is_some_and(|it| it.card.on_desktop);
        let is_unseen = status.activity == Activity::Waiting
            && (!main.is_visible()?
                || main.is_minimized()?
                || is_on_desktop && !main.is_focused()?);
        let waiting = is_unseen.then(|| {
            status.waiting.as_ref().map(|waiting| waiting.card.id.clone()).unwrap_or_default()
        });
        if std::mem::replace(&mut self.told_of, waiting) == self.told_of {
            return Ok(());
        }
        if is_unseen {
            // Fixed words, since a notification may read markup, and shows on a locked screen.
            let body = if status.waiting.is_some() {
                "An action needs your approval."
            } else {
                "The agent has a question."
            };
            notify(shell, "Reins is waiting for you", body);
        }
        // The wait for an earlier card could end just as this one appears.
        if let Some(earlier) = self.focusing.take() {
            earlier.abort();
        }
        let shown = set_shown(shell, APPROVAL, is_unseen && status.waiting.is_some())?;
        // Not at once, since a window manager focuses whatever can take the focus as it appears.
        self.focusing = shown.map(|window| {
            tauri::async_runtime::spawn(async move {
                tokio::time::sleep(APPEARING).await;
                window.set_focusable(true)
            })
        });
        Ok(())
    }
}

/// Neither takes the focus: it may be in use, by the agent or by someone who is typing.
fn set_shown(shell: &AppHandle, label: &str, shown: bool) -> tauri::Result<Option<WebviewWindow>> {
    let window = match shell.get_webview_window(label) {
        Some(window) if !shown => return window.hide().map(|()| None),
        None if !shown => return Ok(None),
        Some(window) => window,
        None => {
            let (title, (width, height)) = if label == PILL {
                ("Reins is using your desktop", PILL_SIZE)
            } else {
                ("Approval needed", APPROVAL_SIZE)
            };
            let small = builder(shell, label, &format!("index.html#{label}"))
                .title(title)
                .inner_size(width, height)
                .min_inner_size(width, height)
                .max_inner_size(width, height)
                .decorations(label != PILL)
                .skip_taskbar(label == PILL)
                // The pill never becomes the active window, so on macOS each press on it is a first one.
                .accept_first_mouse(label == PILL)
                .focusable(false)
                .focused(false)
                .always_on_top(true)
                .visible_on_all_workspaces(true)
                .visible(false);
            open(if label == PILL { small.background_color(PILL_COLOUR) } else { small })?
        }
    };
    if let Some(display) =
        window.primary_monitor()?.or(window.available_monitors()?.into_iter().next())
    {
        let area = display.work_area();
        let scale = display.scale_factor();
        let corner = area.position.to_logical::<f64>(scale);
        let size = area.size.to_logical::<f64>(scale);
        let (x, y) = match label {
            PILL => ((size.width - PILL_SIZE.0) / 2.0, size.height - PILL_SIZE.1 - MARGIN),
            _ => (size.width - APPROVAL_SIZE.0 - MARGIN, MARGIN),
        };
        let (x, y) = (corner.x + x, corner.y + y);
        window.set_position(LogicalPosition::new(x, y))?;
        reins_machine::keep_aside(&window.title()?, Point { x: x as i32, y: y as i32 });
    }
    window.set_focusable(false)?;
    window.show()?;
    Ok(Some(window))
}
