//! The tray icon and its menu.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use reins_frontend::App;
use reins_protocol::{Activity, Command, RoutineCommand, ScheduleCommand, Status};
use tauri::{
    AppHandle, Manager, Wry, async_runtime,
    image::Image,
    menu::{CheckMenuItem, MenuBuilder, MenuItem, Submenu},
    tray::{TrayIcon, TrayIconBuilder},
};

use crate::{tray_host, windows};

const RUN_ROUTINE: &str = "routine:";
const MOST_ROUTINES: usize = 20;

struct Tray {
    icon: TrayIcon,
    state: MenuItem<Wry>,
    switches: [CheckMenuItem<Wry>; 4],
    resume: MenuItem<Wry>,
    routines: Submenu<Wry>,
}

pub fn add(shell: &AppHandle, app: &Arc<App>) {
    // With no indicator library on Linux, building it panics.
    match catch_unwind(AssertUnwindSafe(|| build(shell, app.clone()))) {
        Ok(Ok(tray)) => drop((shell.manage(tray), shell.manage(tray_host::IconExists))),
        _ => tracing::warn!("there is no tray icon"),
    }
}

fn build(shell: &AppHandle, app: Arc<App>) -> tauri::Result<Tray> {
    let switch = |id, text| CheckMenuItem::with_id(shell, id, text, true, false, None::<&str>);
    let switches = [
        switch("browser", "Browser")?,
        switch("computer", "Desktop")?,
        switch("auto", "Session Auto")?,
        switch("schedules", "Schedules")?,
    ];
    let state = MenuItem::new(shell, "Idle", false, None::<&str>)?;
    let resume = MenuItem::with_id(shell, "resume", "Allow Reins again", false, None::<&str>)?;
    let routines = Submenu::new(shell, "Run a routine", false)?;
    let menu = MenuBuilder::new(shell)
        .item(&state)
        .separator()
        .items(&[&switches[0], &switches[1], &switches[2], &switches[3]])
        .item(&routines)
        .separator()
        .text("take-back", "Take back")
        .item(&resume)
        .separator()
        .text("open", "Open Reins")
        .text("quit", "Quit")
        .build()?;
    let icon = TrayIconBuilder::new().icon(icon_for(Activity::Idle)).menu(&menu).on_menu_event(
        move |shell, event| match event.id.as_ref() {
            "take-back" => app.take_back(),
            "open" => windows::show_main(shell),
            "quit" => shell.exit(0),
            item => drop(async_runtime::spawn(choose(shell.clone(), app.clone(), item.to_owned()))),
        },
    );
    Ok(Tray { icon: icon.build(shell)?, state, switches, resume, routines })
}

async fn choose(shell: AppHandle, app: Arc<App>, item: String) {
    let before = app.status().borrow().clone();
    let done = match item.as_str() {
        "browser" => app.switch_browser(!before.browser).await,
        "computer" => {
            app.dispatch(Command::SetComputer { enabled: !before.computer }).await.map(drop)
        }
        "schedules" => {
            let command = ScheduleCommand::Switch { on: !before.schedules.is_on };
            app.dispatch(Command::Schedule { command }).await.map(drop)
        }
        "resume" => app.dispatch(Command::Resume).await.map(drop),
        _ if let Some(name) = item.strip_prefix(RUN_ROUTINE) => {
            let command = RoutineCommand::Run {
                name: name.into(),
                values: Vec::new(),
                rows: None,
                is_dry: false,
            };
            app.dispatch(Command::Routine { command }).await.map(drop)
        }
        _ => app.switch_session_auto(!before.session_auto).await.map(|is_set| {
            if !is_set {
                windows::show_main(&shell);
            }
        }),
    };
    if let Err(error) = done {
        windows::notify(&shell, "Nothing was changed", &error.to_string());
    }
    // The menu ticks an item by itself, whatever came of it.
    let after = app.status().borrow().clone();
    tokio::task::block_in_place(|| show(&shell, &after));
}

pub fn show(shell: &AppHandle, status: &Status) {
    let Some(tray) = shell.try_state::<Tray>() else { return };
    let activity = match status.activity {
        Activity::Working if !status.schedules.waiting.is_empty() => Activity::Waiting,
        activity => activity,
    };
    let state = match activity {
        Activity::Idle => "Reins is idle",
        Activity::Working => "Reins is working",
        Activity::Waiting => "Reins is waiting for you",
        Activity::TakenBack => "You have taken control back",
    };
    let set = || {
        for (switch, on) in tray.switches.iter().zip([
            status.browser,
            status.computer,
            status.session_auto,
            status.schedules.is_on,
        ]) {
            switch.set_checked(on)?;
        }
        tray.resume.set_enabled(status.activity == Activity::TakenBack)?;
        list_routines(shell, &tray.routines, &status.routines)?;
        if tray.state.text()? != state {
            tray.state.set_text(state)?;
            tray.icon.set_tooltip(Some(state))?;
            tray.icon.set_icon(Some(icon_for(activity)))?;
        }
        Ok::<_, tauri::Error>(())
    };
    if let Err(error) = set() {
        tracing::warn!(%error, "the tray is out of date");
    }
}

fn list_routines(shell: &AppHandle, menu: &Submenu<Wry>, names: &[String]) -> tauri::Result<()> {
    let names = &names[..names.len().min(MOST_ROUTINES)];
    let ids = names.iter().map(|name| format!("{RUN_ROUTINE}{name}"));
    let shown = menu.items()?;
    if shown.iter().map(|item| item.id().0.clone()).ne(ids.clone()) {
        shown.iter().try_for_each(|item| menu.remove(item))?;
        for (id, name) in ids.zip(names) {
            menu.append(&MenuItem::with_id(shell, id, name, true, None::<&str>)?)?;
        }
        menu.set_enabled(!names.is_empty())?;
    }
    Ok(())
}

/// The app's icon, with a coloured dot in its corner.
fn icon_for(activity: Activity) -> Image<'static> {
    const DOT_CENTRE: i32 = 23;
    const DOT_RADIUS: i32 = 7;
    let icon = tauri::include_image!("../icons/32x32.png");
    let colour = match activity {
        Activity::Idle => return icon,
        Activity::Working => [0x3d, 0xc2, 0x7a, 0xff],
        Activity::Waiting => [0xf0, 0xa8, 0x30, 0xff],
        Activity::TakenBack => [0xe0, 0x48, 0x38, 0xff],
    };
    let mut rgba = icon.rgba().to_vec();
    let width = icon.width() as i32;
    for (index, pixel) in (0..).zip(rgba.chunks_exact_mut(4)) {
        match (index % width - DOT_CENTRE).pow(2) + (index / width - DOT_CENTRE).pow(2) {
            distance if distance <= DOT_RADIUS.pow(2) => pixel.copy_from_slice(&colour),
            distance if distance <= (DOT_RADIUS + 1).pow(2) => pixel.fill(0xff),
            _ => {}
        }
    }
    Image::new_owned(rgba, icon.width(), icon.height())
}
