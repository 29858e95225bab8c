"""A window whose password field shows only once a name has been entered."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

name, password = Gtk.Entry(), Gtk.Entry(visibility=False, no_show_all=True)
name.connect("activate", lambda _: (password.show(), password.grab_focus()))
box = Gtk.Box()
box.add(name)
box.add(password)
Gtk.Window(title="Two steps", child=box).show_all()
Gtk.main()
