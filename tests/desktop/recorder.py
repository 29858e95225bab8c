"""A Wayland window that prints each event as JSON, in the terms of X11. Give it an app's name."""

import json
import signal
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import GLib

GLib.set_prgname(sys.argv[1])
from gi.repository import Gdk, Gtk

KINDS = {
    Gdk.EventType.KEY_PRESS: "KeyPress",
    Gdk.EventType.KEY_RELEASE: "KeyRelease",
    Gdk.EventType.BUTTON_PRESS: "ButtonPress",
    Gdk.EventType.BUTTON_RELEASE: "ButtonRelease",
    Gdk.EventType.MOTION_NOTIFY: "MotionNotify",
    Gdk.EventType.SCROLL: "ButtonPress",
}


def say(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def record(_: Gtk.Window, event: Gdk.Event) -> bool:
    kind = KINDS.get(event.type)
    if not kind:
        return False
    fields = {"type": kind, "state": int(event.get_state()[1]) & 0x1FFD}
    if kind.startswith("Key"):
        say(**fields, key=Gdk.keyval_name(event.get_keyval()[1]))
        return True
    _, x, y = event.get_coords()
    if event.type == Gdk.EventType.SCROLL:
        # GTK 3 tells of each step twice, and in the other event has left and right swapped.
        has_deltas, dx, dy = event.get_scroll_deltas()
        if not has_deltas or dx == dy == 0:
            return True
        fields["button"] = (7 if dx > 0 else 6) if dx else (5 if dy > 0 else 4)
    elif kind != "MotionNotify":
        fields["button"] = event.get_button()[1]
    say(**fields, x=int(x), y=int(y))
    return True


def mark() -> bool:
    """Comes after every event that the compositor has sent."""
    display.sync()
    GLib.idle_add(lambda: say(type="Mark"))
    return True


def keep_every_motion(*_: object) -> None:
    window.get_window().set_event_compression(False)


display = Gdk.Display.get_default()
white = Gtk.CssProvider()
white.load_from_data(b"window { background: white }")
window = Gtk.Window(title=sys.argv[1], decorated=False)
window.get_style_context().add_provider(white, Gtk.STYLE_PROVIDER_PRIORITY_USER)
window.add_events(Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)
window.connect("event", record)
window.connect("map-event", keep_every_motion)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, mark)
if "fullscreen" in sys.argv:
    window.fullscreen()
    # A card's window can still be closing where the pointer arrives.
    KINDS[Gdk.EventType.ENTER_NOTIFY] = "MotionNotify"
window.show_all()
Gtk.main()
