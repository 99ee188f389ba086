"""A Jarvis of its own, with a private bus and a virtual sound card, and the four ways to reach it."""

import contextlib
import http.client
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

CARD = """context.objects = [
  { factory = adapter args = { factory.name = support.null-audio-sink, node.name = room
    media.class = Audio/Sink, audio.position = [MONO] } }
  { factory = adapter args = { factory.name = support.null-audio-sink, node.name = speaker
    media.class = Audio/Sink, audio.position = [MONO] } } ]"""
PATIENCE = 60


def wait_until(check: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not check():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)


class Rig(contextlib.ExitStack):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.environment = {
            "PATH": os.environ["PATH"],
            "JARVIS_MODELS": os.environ["JARVIS_MODELS"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={home}/none",
        }

    def start(self, settings: str) -> None:
        self.write(".config/jarvis/config.toml", f"{settings}\n[http]\nenabled = true\nport = 0\n")
        self.write(".config/pipewire/pipewire.conf.d/card.conf", CARD)
        self.write(".asoundrc", "pcm.!default { type pipewire capture_node room playback_node speaker }")
        address = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.spawn("dbus-daemon", "--session", "--nofork", f"--address={address}")
        self.spawn("pipewire")
        wait_until(lambda: (self.home / "bus").exists() and (self.home / "pipewire-0").exists())
        self.spawn("wireplumber")
        self.spawn("jarvis")
        wait_until(lambda: b"Hz" in self.run("jarvisctl", "status") and b"http://" in self.run("jarvisctl", "status"))
        self.bus = self.enter_context(open_dbus_connection(address))
        status = json.loads(self.run("jarvisctl", "status", "--json"))
        self.host = status["parts"]["http"]["detail"].removeprefix("http://")
        self.token = self.call("Http1.Issue", "s", "benchmark")[0]

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def spawn(self, *command: str, output: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(command, env=self.environment, stdout=output, stderr=subprocess.DEVNULL)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def run(self, *command: str) -> bytes:
        return subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, check=False).stdout

    def call(self, member: str, signature: str, *arguments: object) -> Any:
        interface, method = member.rsplit(".", 1)
        interface = interface if "." in interface else f"org.jarvis.{interface}"
        address = DBusAddress("/org/jarvis/Assistant", "org.jarvis.Assistant", interface)
        return unwrap_msg(self.bus.send_and_get_reply(new_method_call(address, method, signature, arguments)))

    def post(self, path: str, body: bytes | dict[str, str]) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with contextlib.closing(http.client.HTTPConnection(self.host)) as connection:
            connection.request("POST", f"/api/{path}", body if isinstance(body, bytes) else json.dumps(body), headers)
            response = connection.getresponse()
            if response.status != http.HTTPStatus.OK:
                raise RuntimeError(response.read())
            return response.read()

    def speak(self, text: str) -> tuple[str, float]:
        """The turn's outcome, and the milliseconds from the request's end to the reply's first sound."""
        (self.home / "request.wav").write_bytes(self.post("speak", {"text": text}))
        with self.watch() as events:
            self.call("Assistant1.Listen", "")
            time.sleep(0.5)
            self.run("pw-play", "--target", "room", "request.wav")
            time.sleep(2)
            self.call("Assistant1.Stop", "")
        last = {event["event"]: event for event in events}
        return last.get("reply", {}).get("outcome", "unheard"), sum(last.get("timings", {}).get("milliseconds", {}).values())

    @contextlib.contextmanager
    def watch(self) -> Iterator[list[dict[str, Any]]]:
        """The list is filled when the block ends."""
        events: list[dict[str, Any]] = []
        watcher = self.spawn("jarvisctl", "watch", "--json", output=subprocess.PIPE)
        yield events
        watcher.terminate()
        events.extend(map(json.loads, watcher.communicate()[0].splitlines()))
