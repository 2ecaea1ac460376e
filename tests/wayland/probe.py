"""A GTK 3 window with shadows of its own, which writes what happens to it to a file, one JSON value a line."""
import json
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

log = open(sys.argv[1], "a", buffering=1, encoding="utf-8")


def note(*event):
    log.write(json.dumps(event) + "\n")


def pressed(widget, event):
    """Notes how far from its middle the button was pressed."""
    box = widget.get_allocation()
    note("miss", max(abs(event.x - box.width / 2), abs(event.y - box.height / 2)))


def menu_of(depth):
    menu = Gtk.Menu()
    for row in range(4):
        item = Gtk.MenuItem(label=f"Row {depth}{row}")
        if row == 2 and depth < 3:
            item.set_submenu(menu_of(depth + 1))
        else:
            item.connect("activate", lambda chosen: note("chose", chosen.get_label()))
        menu.append(item)
    menu.show_all()
    return menu


window = Gtk.Window(title="Probe", resizable=False)
window.set_titlebar(Gtk.HeaderBar(title="Probe", show_close_button=True))
window.connect("destroy", Gtk.main_quit)
window.connect("key-press-event", lambda _, event: note("down", event.keyval))
window.connect("key-release-event", lambda _, event: note("up", event.keyval))

target = Gtk.Button(label="Target")
target.connect("button-press-event", pressed)
target.connect("clicked", lambda _: note("clicked"))
field = Gtk.Entry()
field.get_accessible().set_name("Field")
field.connect("changed", lambda entry: note("text", entry.get_text()))
# It has a window of its own, far from the corner, which is what misleads GTK about where its menu lies.
area = Gtk.EventBox(child=Gtk.Label(label="Area"))
context = menu_of(1)
context.attach_to_widget(area)
area.connect("button-press-event", lambda _, event: context.popup_at_pointer(event))

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12, margin=20, width_request=300)
for part in (target, field, area):
    column.add(part)
window.add(column)
window.show_all()
Gtk.main()
