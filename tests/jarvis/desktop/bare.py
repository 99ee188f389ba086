"""A program that tells screen readers no more than AT-SPI requires of it."""

import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib

ACCESSIBLE, ROOT = "org.a11y.atspi.Accessible", "/org/a11y/atspi/accessible/root"
ACTIVE, SHOWING = 1 << 1, 1 << 25
APPLICATION, FRAME, LABEL = 75, 23, 29

DBusGMainLoop(set_as_default=True)
launcher = dbus.SessionBus().get_object("org.a11y.Bus", "/org/a11y/bus")
bus = dbus.bus.BusConnection(launcher.GetAddress(dbus_interface="org.a11y.Bus"))


class Node(dbus.service.Object):
    def __init__(self, path, role, name, *children):
        super().__init__(bus, path)
        self.role, self.name, self.children = role, name, children
        self.address = (bus.get_unique_name(), dbus.ObjectPath(path))

    @dbus.service.method(ACCESSIBLE, out_signature="a(so)")
    def GetChildren(self):
        return [child.address for child in self.children]

    @dbus.service.method(ACCESSIBLE, out_signature="u")
    def GetRole(self):
        return self.role

    @dbus.service.method(ACCESSIBLE, out_signature="au")
    def GetState(self):
        return [ACTIVE | SHOWING, 0]

    @dbus.service.method(dbus.PROPERTIES_IFACE, in_signature="ss", out_signature="v")
    def Get(self, _interface, name):
        return {"Name": self.name}[name]


window = Node("/window", FRAME, "Kettle", Node("/label", LABEL, "The water is hot."))
root = Node(ROOT, APPLICATION, "bare", window)
registry = bus.get_object("org.a11y.atspi.Registry", ROOT)
registry.Embed(root.address, dbus_interface="org.a11y.atspi.Socket", signature="(so)")
GLib.MainLoop().run()
