use std::path::Path;

use reins_host::env_var;
use x11rb::connection::RequestConnection;

use super::{CheckState, Finding, Permission, Readiness};

const NAMES: [&str; 2] = ["Screen capture", "Keyboard and mouse"];

pub fn is_sway() -> bool {
    env_var("WAYLAND_DISPLAY").is_some()
        && env_var("SWAYSOCK").is_some_and(|it| Path::new(&it).exists())
}

pub fn check() -> Readiness {
    if is_sway() {
        let [screen, input] = NAMES.map(|name| {
            Finding::new(name, CheckState::Ready, "sway needs no permission for this.")
        });
        return Readiness {
            system: "sway",
            screen,
            input,
            inspect: accessibility(),
            no_shortcut: None,
        };
    }
    if env_var("WAYLAND_DISPLAY").is_some()
        || env_var("XDG_SESSION_TYPE").as_deref() == Some("wayland")
    {
        return unable(
            "Wayland",
            "On Wayland, Reins can drive only sway. The browser tools work. For desktop control here, log in to an X11 session.",
            "Wayland gives Reins no global key. Bind one to the command `reins take-back` in your desktop's settings.",
        );
    }
    let Ok((connection, _)) = x11rb::connect(None) else {
        return unable(
            "No display",
            "No X11 display can be reached. Check the DISPLAY variable.",
            "There is no display to hear a key on.",
        );
    };
    let needing = |name, extension, ready: &str| match connection.extension_information(extension) {
        Ok(Some(_)) => Finding::new(name, CheckState::Ready, ready),
        _ => Finding::new(
            name,
            CheckState::Unavailable,
            format!("This X server lacks the {extension} extension."),
        ),
    };
    Readiness {
        system: "X11",
        screen: needing(NAMES[0], "RANDR", "X11 needs no permission for this."),
        input: needing(NAMES[1], "XTEST", "X11 needs no permission for this."),
        inspect: accessibility(),
        no_shortcut: None,
    }
}

fn accessibility() -> Finding {
    match has_accessibility_bus() {
        true => {
            Finding::new("Accessibility", CheckState::Ready, "The accessibility bus is running.")
        }
        false => Finding::new(
            "Accessibility",
            CheckState::Unavailable,
            "There is no accessibility bus, so Reins works from screenshots alone. Install at-spi2-core and log in again.",
        ),
    }
}

pub fn request(_: Permission) -> Result<(), String> {
    Err("Linux has no such permission to ask for.".into())
}

fn unable(system: &'static str, cause: &str, no_shortcut: &'static str) -> Readiness {
    let unused = |name| {
        Finding::new(
            name,
            CheckState::Unavailable,
            "Not used, since the desktop cannot be driven here.",
        )
    };
    Readiness {
        system,
        screen: unused(NAMES[0]),
        input: Finding::new(NAMES[1], CheckState::Unavailable, cause),
        inspect: unused("Accessibility"),
        no_shortcut: Some(no_shortcut),
    }
}

fn has_accessibility_bus() -> bool {
    const BUS: &str = "org.a11y.Bus";
    let ask = |session: zbus::blocking::Connection| {
        session.call_method(Some(BUS), "/org/a11y/bus", Some(BUS), "GetAddress", &())
    };
    zbus::blocking::Connection::session().and_then(ask).is_ok()
}
