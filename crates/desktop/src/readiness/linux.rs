use std::path::Path;

use reins_host::env_var;
use x11rb::connection::RequestConnection;

use super::{CheckState, Finding, KeySource, Permission, Readiness};

const NAMES: [&str; 2] = ["Screen capture", "Keyboard and mouse"];

#[derive(Clone, Copy, PartialEq)]
pub enum Session {
    X11,
    Sway,
    /// Any other compositor.
    Wayland,
}

impl Session {
    pub fn find() -> Self {
        let is_wayland = env_var("WAYLAND_DISPLAY").is_some()
            || env_var("XDG_SESSION_TYPE").as_deref() == Some("wayland");
        match env_var("SWAYSOCK") {
            _ if !is_wayland => Self::X11,
            Some(socket) if Path::new(&socket).exists() => Self::Sway,
            _ => Self::Wayland,
        }
    }
}

pub fn check() -> Readiness {
    let alike = |system, state, detail: &str| {
        let [screen, input] = NAMES.map(|name| Finding::new(name, state, detail));
        Readiness { system, screen, input, inspect: accessibility(), key: KeySource::Reins }
    };
    match Session::find() {
        Session::X11 => check_x11(),
        Session::Sway => alike("sway", CheckState::Ready, "sway needs no permission for this."),
        Session::Wayland if has_portal() => {
            let detail =
                "The desktop asks whether Reins may see the screen and use the keyboard and mouse.";
            Readiness {
                key: KeySource::User,
                ..alike("Wayland", CheckState::NeedsPermission, detail)
            }
        }
        Session::Wayland => Readiness {
            key: KeySource::User,
            ..unable(
                "Wayland",
                "This desktop has no portal for remote control, as GNOME and KDE have, and is not sway. The browser tools work.",
            )
        },
    }
}

fn has_portal() -> bool {
    const PORTAL: &str = "org.freedesktop.portal.Desktop";
    let ask = |session: zbus::blocking::Connection| {
        let property = ("org.freedesktop.portal.RemoteDesktop", "version");
        let path = "/org/freedesktop/portal/desktop";
        session.call_method(
            Some(PORTAL),
            path,
            Some("org.freedesktop.DBus.Properties"),
            "Get",
            &property,
        )
    };
    zbus::blocking::Connection::session().and_then(ask).is_ok()
}

fn check_x11() -> Readiness {
    let Ok((connection, _)) = x11rb::connect(None) else {
        return unable("No display", "No X11 display can be reached. Check the DISPLAY variable.");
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
        key: KeySource::Reins,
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

fn unable(system: &'static str, cause: &str) -> Readiness {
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
        key: KeySource::Nobody,
    }
}

fn has_accessibility_bus() -> bool {
    const BUS: &str = "org.a11y.Bus";
    let ask = |session: zbus::blocking::Connection| {
        session.call_method(Some(BUS), "/org/a11y/bus", Some(BUS), "GetAddress", &())
    };
    zbus::blocking::Connection::session().and_then(ask).is_ok()
}
