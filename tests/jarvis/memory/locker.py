"""A screen locker that says it is active, as KDE's does. It writes the file "locked" once it is up."""

from pathlib import Path

from gi.repository import Gio, GLib

NAME = "org.freedesktop.ScreenSaver"
XML = f"""<node><interface name="{NAME}">
<method name="GetActive"><arg type="b" direction="out"/></method></interface></node>"""

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object(
    "/org/freedesktop/ScreenSaver",
    Gio.DBusNodeInfo.new_for_xml(XML).interfaces[0],
    lambda *call: call[-1].return_value(GLib.Variant("(b)", (True,))),
)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: Path("locked").touch())
GLib.MainLoop().run()
