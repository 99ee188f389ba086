"""A window with a label, two fields and a button. It prints what is done to it."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk


def submit(_button):
    print("submitted", city.get_text(), flush=True)
    status.set_text("The order is on its way.")


def note(_window, event):
    print(event.type.value_nick, round(event.x_root), round(event.y_root), flush=True)


status, city = Gtk.Label(label="Your parcel weighs 3 kg."), Gtk.Entry()
button, pad = Gtk.Button(label="Send order"), Gtk.EventBox(vexpand=True)
button.connect("clicked", submit)
pad.add_events(Gdk.EventMask.SCROLL_MASK)
for signal in ("button-press-event", "button-release-event", "scroll-event"):
    pad.connect(signal, note)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for child in (status, city, Gtk.Entry(text="hunter2", visibility=False), button, pad):
    box.add(child)
window = Gtk.Window(title="Order", child=box)
window.maximize()
window.show_all()
Gtk.main()
