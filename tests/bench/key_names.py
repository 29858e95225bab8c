"""A window that prints the name of each key that it gets."""

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="Key names")
window.connect("key-press-event", lambda _, event: print(Gdk.keyval_name(event.keyval), flush=True))
window.show_all()
Gtk.main()
