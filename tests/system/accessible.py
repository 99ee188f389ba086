"""accessible.py sees|act|click|menu NAME: finds what is on the screen through AT-SPI, and uses the real pointer."""

import subprocess
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi


def showing(parent):
    for child in filter(None, map(parent.get_child_at_index, range(parent.get_child_count()))):
        if child.get_role() == Atspi.Role.APPLICATION or child.get_state_set().contains(Atspi.StateType.SHOWING):
            yield child
            yield from showing(child)


action, wanted = sys.argv[1:]
everything = list(showing(Atspi.get_desktop(0)))
if action == "sees":
    sys.exit(not any(wanted in thing.get_name() for thing in everything))
unpressable = (Atspi.Role.LABEL, Atspi.Role.FRAME, Atspi.Role.APPLICATION)
control = [thing for thing in everything if thing.get_name() == wanted and thing.get_role() not in unpressable][-1]
if action == "act":
    sys.exit(not control.do_action(0))
box = control.get_extents(Atspi.CoordType.SCREEN)
place = [str(box.x + box.width // 2), str(box.y + box.height // 2)]
subprocess.run(["xdotool", "mousemove", *place, "sleep", "0.2", "click", "3" if action == "menu" else "1"], check=True)
