"""Acts as the user of a headless mutter: sets the display's scale, or presses keys such as Alt_L+s."""

import sys
import time

from gi.repository import Gio, GLib

KEYSYMS = {"Tab": 0xFF09, "Escape": 0xFF1B, "Shift_L": 0xFFE1, "Alt_L": 0xFFE9, "space": 0x20}
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def call(service: str, path: str, interface: str, method: str, signature: str = "", *arguments: object) -> tuple:
    body = GLib.Variant(signature, arguments) if signature else None
    name = f"org.gnome.Mutter.{service}"
    return bus.call_sync(name, path, name + interface, method, body, None, 0, -1, None).unpack()


def set_scale(scale: float) -> None:
    path = "/org/gnome/Mutter/DisplayConfig"
    serial, [((connector, *_), [(mode, *_), *_], _)], *_ = call("DisplayConfig", path, "", "GetCurrentState")
    monitors = [(0, 0, scale, 0, True, [(connector, mode, {})])]
    call("DisplayConfig", path, "", "ApplyMonitorsConfig", "(uua(iiduba(ssa{sv}))a{sv})", serial, 1, monitors, {})


def press(chords: list[str]) -> None:
    (session,) = call("RemoteDesktop", "/org/gnome/Mutter/RemoteDesktop", "", "CreateSession")
    call("RemoteDesktop", session, ".Session", "Start")
    for chord in chords:
        if chord == "stay":
            time.sleep(100_000)
        keys = [KEYSYMS.get(name) or ord(name) for name in chord.split("+")]
        for key, is_down in [(key, True) for key in keys] + [(key, False) for key in reversed(keys)]:
            call("RemoteDesktop", session, ".Session", "NotifyKeyboardKeysym", "(ub)", key, is_down)
        time.sleep(0.4)


if sys.argv[1] == "scale":
    set_scale(float(sys.argv[2]))
else:
    press(sys.argv[1:])
