"""Acts as the user of a headless mutter, who sets the display's scale, points and presses keys."""

import sys
import time
from collections.abc import Callable
from functools import partial

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib

KEYSYMS = {"Tab": 0xFF09, "Escape": 0xFF1B, "shift": 0xFFE1, "ctrl": 0xFFE3, "alt": 0xFFE9, "space": 0x20}
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def call(service: str, path: str, interface: str, method: str, signature: str = "", *arguments: object) -> tuple:
    body = GLib.Variant(signature, arguments) if signature else None
    name = f"org.gnome.Mutter.{service}"
    return bus.call_sync(name, path, name + interface, method, body, None, 0, -1, None).unpack()


def set_scale(scale: str) -> None:
    path = "/org/gnome/Mutter/DisplayConfig"
    serial, [((connector, *_), [(mode, *_), *_], _)], *_ = call("DisplayConfig", path, "", "GetCurrentState")
    monitors = [(0, 0, float(scale), 0, True, [(connector, mode, {})])]
    call("DisplayConfig", path, "", "ApplyMonitorsConfig", "(uua(iiduba(ssa{sv}))a{sv})", serial, 1, monitors, {})


def plug_in() -> Callable[..., tuple]:
    (session,) = call("RemoteDesktop", "/org/gnome/Mutter/RemoteDesktop", "", "CreateSession")
    call("RemoteDesktop", session, ".Session", "Start")
    return partial(call, "RemoteDesktop", session, ".Session")


def set_keys(send: Callable[..., tuple], names: list[str], is_down: bool) -> None:
    for name in names:
        send("NotifyKeyboardKeysym", "(ub)", KEYSYMS.get(name) or ord(name), is_down)


def press(*chords: str) -> None:
    send = plug_in()
    for chord in chords:
        set_keys(send, chord.split("+"), True)
        set_keys(send, chord.split("+")[::-1], False)
        time.sleep(0.4)


def hold(*names: str) -> None:
    """Until it is ended. With no keys, it only gives the seat a keyboard and a mouse."""
    send = plug_in()
    set_keys(send, ["shift"], True)
    set_keys(send, ["shift"], False)
    send("NotifyPointerMotionRelative", "(dd)", 0, 0)
    set_keys(send, list(names), True)
    print("holding", flush=True)
    time.sleep(100_000)


def point(x: str, y: str) -> None:
    send = plug_in()
    for distance in [(-100_000, -100_000), (float(x), float(y))]:
        send("NotifyPointerMotionRelative", "(dd)", *distance)
    time.sleep(0.1)


def active_title() -> None:
    children = lambda parent: filter(None, map(parent.get_child_at_index, range(parent.get_child_count())))
    for app in children(Atspi.get_desktop(0)):
        for window in children(app):
            if window.get_state_set().contains(Atspi.StateType.ACTIVE):
                print(window.get_name())


{"scale": set_scale, "press": press, "hold": hold, "point": point, "active": active_title}[sys.argv[1]](*sys.argv[2:])
