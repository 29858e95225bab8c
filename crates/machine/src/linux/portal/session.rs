//! The user's leave, through the desktop portal, to see the screen and to send input.

use std::{
    collections::HashMap,
    fs,
    os::fd::OwnedFd,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use reins_desktop::{Area, Result};
use reins_host::{Home, new_id};
use reins_tool::ToolError;
use zbus::{
    MatchRule,
    blocking::{Connection, MessageIterator},
    export::serde::Serialize,
    message::Type,
    zvariant::{self, DynamicType, OwnedObjectPath, OwnedValue, Value},
};

use crate::fault::fault;

const PORTAL: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const REMOTE: &str = "org.freedesktop.portal.RemoteDesktop";
const CAST: &str = "org.freedesktop.portal.ScreenCast";
const KEYBOARD_AND_POINTER: u32 = 3;
const MONITORS: u32 = 1;
const UNTIL_REVOKED: u32 = 2;

pub(super) type Options<'a> = HashMap<&'static str, Value<'a>>;
type Results = HashMap<String, OwnedValue>;

/// One display that the user has shared.
#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub node: u32,
    pub area: Area,
}

/// It ends when it is dropped.
pub(super) struct Session {
    bus: Connection,
    pub handle: OwnedObjectPath,
    pub streams: Vec<Stream>,
    is_closed: Arc<AtomicBool>,
}

pub(super) fn withdrawn() -> ToolError {
    ToolError::refused(
        "The desktop has ended Reins's permission to use it, as it does when the screen is locked. The user can give it again under /computer.",
    )
}

/// A portal that can remember the user's answer gives a token for it.
fn token_file() -> Option<PathBuf> {
    Some(Home::find().ok()?.data_dir().join("portal-token"))
}

pub(super) fn is_remembered() -> bool {
    token_file().is_some_and(|file| file.exists())
}

fn signals(bus: &Connection, member: &'static str, path: &str) -> zbus::Result<MessageIterator> {
    let rule = MatchRule::builder().msg_type(Type::Signal).member(member)?.path(path.to_owned())?;
    MessageIterator::for_match_rule(rule.build(), bus, None)
}

/// Waits for the answer, which may be the user's. `arguments` puts the options among the others.
fn request<'a, T: Serialize + DynamicType>(
    bus: &Connection,
    (interface, method): (&str, &str),
    mut options: Options<'a>,
    arguments: impl FnOnce(Options<'a>) -> T,
) -> Result<Results> {
    let token = format!("reins{}", new_id());
    let sender = bus.unique_name().map(|name| name.trim_start_matches(':').replace('.', "_"));
    let path = format!("{PATH}/request/{}/{token}", sender.unwrap_or_default());
    options.insert("handle_token", token.into());
    let mut answers = signals(bus, "Response", &path).map_err(fault)?;
    bus.call_method(Some(PORTAL), PATH, Some(interface), method, &arguments(options))
        .map_err(fault)?;
    let answer = answers.next().ok_or_else(|| fault("the portal has gone"))?.map_err(fault)?;
    match answer.body().deserialize::<(u32, Results)>().map_err(fault)? {
        (0, results) => Ok(results),
        _ => Err(ToolError::refused(
            "The permission was not given, so Reins cannot use the desktop.",
        )),
    }
}

fn take<T: TryFrom<OwnedValue>>(results: &mut Results, key: &str) -> Option<T> {
    results.remove(key)?.try_into().ok()
}

fn stream_of((node, mut about): (u32, Results)) -> Option<Stream> {
    let (x, y): (i32, i32) = take(&mut about, "position").unwrap_or_default();
    let (width, height): (i32, i32) = take(&mut about, "size")?;
    Some(Stream {
        node,
        area: Area { x, y, width: width.try_into().ok()?, height: height.try_into().ok()? },
    })
}

impl Session {
    /// The desktop asks the user, unless it remembers their answer.
    pub fn start() -> Result<Self> {
        let bus = Connection::session().map_err(fault)?;
        let named = Options::from([("session_handle_token", format!("reins{}", new_id()).into())]);
        let mut created = request(&bus, (REMOTE, "CreateSession"), named, |options| (options,))?;
        let handle =
            take::<String>(&mut created, "session_handle").and_then(|it| it.try_into().ok());
        let handle: OwnedObjectPath = handle.ok_or_else(|| fault("the portal gave no session"))?;

        let mut devices = Options::from([
            ("types", KEYBOARD_AND_POINTER.into()),
            ("persist_mode", UNTIL_REVOKED.into()),
        ]);
        // A token is good for one start.
        if let Some(file) = token_file() {
            devices.extend(
                fs::read_to_string(&file).ok().map(|token| ("restore_token", token.into())),
            );
            let _ = fs::remove_file(file);
        }
        request(&bus, (REMOTE, "SelectDevices"), devices, |options| (&handle, options))?;
        let sources = Options::from([("types", MONITORS.into()), ("multiple", true.into())]);
        request(&bus, (CAST, "SelectSources"), sources, |options| (&handle, options))?;
        let mut closing = signals(&bus, "Closed", &handle).map_err(fault)?;
        let mut started =
            request(&bus, (REMOTE, "Start"), Options::new(), |options| (&handle, "", options))?;

        let streams: Vec<(u32, Results)> = take(&mut started, "streams").unwrap_or_default();
        let streams: Vec<Stream> = streams.into_iter().filter_map(stream_of).collect();
        let devices: u32 = take(&mut started, "devices").unwrap_or_default();
        let is_closed = Arc::new(AtomicBool::new(false));
        let session = Self { bus, handle, streams, is_closed: is_closed.clone() };
        if session.streams.is_empty() || devices & KEYBOARD_AND_POINTER != KEYBOARD_AND_POINTER {
            return Err(ToolError::refused(
                "Reins needs a display, the keyboard and the pointer. Ask again, and allow remote interaction too.",
            ));
        }
        if let Some((file, token)) = token_file().zip(take::<String>(&mut started, "restore_token"))
        {
            let _ = fs::write(file, token);
        }
        std::thread::spawn(move || {
            closing.next();
            is_closed.store(true, Ordering::SeqCst);
        });
        Ok(session)
    }

    pub fn is_open(&self) -> bool {
        !self.is_closed.load(Ordering::SeqCst)
    }

    /// One input event.
    pub fn notify(&self, method: &str, arguments: &(impl Serialize + DynamicType)) -> Result<()> {
        let sent = self.bus.call_method(Some(PORTAL), PATH, Some(REMOTE), method, arguments);
        sent.map(drop).map_err(|error| if self.is_open() { fault(error) } else { withdrawn() })
    }

    /// A connection to PipeWire on which only the shared displays can be seen.
    pub fn open_pictures(&self) -> Result<OwnedFd> {
        let arguments = (&self.handle, Options::new());
        let opened =
            self.bus.call_method(Some(PORTAL), PATH, Some(CAST), "OpenPipeWireRemote", &arguments);
        let socket = opened.and_then(|answer| answer.body().deserialize::<zvariant::OwnedFd>());
        socket
            .map(Into::into)
            .map_err(|error| if self.is_open() { fault(error) } else { withdrawn() })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.bus.call_method(
            Some(PORTAL),
            &self.handle,
            Some("org.freedesktop.portal.Session"),
            "Close",
            &(),
        );
    }
}
