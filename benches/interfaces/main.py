"""Times Jarvis through each interface, with the usual amount of data and with ten times as much.

It needs jeepney, the packages that tests/run installs, JARVIS_MODELS, and a release build on PATH.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import belongings
from bench_rig import Rig

ROUNDS = 7
# Each request, and the one that sets things back for the next round.
REQUESTS = [
    ("What time is it in Lisbon?", ""),
    ("Could you give me an idea of the date?", ""),
    ("Set a rice timer for twelve minutes.", "undo"),
    ("Wake me at half past six on weekdays.", "undo"),
    ("Remind me tomorrow at four to water the plants.", "undo"),
    ("What reminders do I have?", ""),
    ("Every night at eleven read the news.", "undo"),
    ("Add olive oil to my shopping list.", "undo"),
    ("Read my shopping list.", ""),
    ("Note that the gate needs oil.", "undo"),
    ("Read my notes about the ladder.", ""),
    ("Remember that my locker is number twelve.", "undo"),
    ("What do you know about me?", ""),
    ("What did I say about the boiler?", ""),
    ("Search my documents for the lease.", ""),
    ("Find the file called passport.", ""),
    ("What is fifteen percent of eighty?", ""),
    ("How many ounces are in two cups?", ""),
    ("Roll two dice.", ""),
    ("How much disk space is left?", ""),
    ("System status.", ""),
]
COMMANDS = [
    "status", "routine list", "task list", "memory list", "memory search boiler", "memory stats",
    "memory export", "log", "tools", "explain wake me at seven", "config get", "reload", "doctor",
]


def median(work: Callable[[], object], reset: Callable[[], object] = lambda: None) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        took = time.perf_counter() - began
        reset()
        return took * 1000

    return statistics.median(once() for _ in range(ROUNDS))


def time_request(rig: Rig, text: str, undo: str, by_voice: bool) -> str:
    def reset() -> None:
        if undo:
            rig.call("Assistant1.Ask", "s", undo)

    reply, outcome, _ = rig.call("Assistant1.Turn", "s", text)
    if outcome != "done":
        return f"not done: {reply}"
    reset()
    ways = [
        partial(rig.run, "jarvisctl", "ask", text),
        partial(rig.call, "Assistant1.Ask", "s", text),
        partial(rig.post, "chat", {"text": text}),
    ]
    row = "".join(f"{median(way, reset):10.1f}" for way in ways)
    if not by_voice:
        return row
    outcome, milliseconds = rig.speak(text)
    if outcome != "done":
        return f"{row}{outcome:>10}"
    reset()
    return f"{row}{milliseconds:10.0f}"


def time_all(rig: Rig, times: int, by_voice: bool) -> None:
    print(f"\n{f'{times} times the usual data, in ms':50} jarvisctl     D-Bus      HTTP     voice")
    for text, undo in REQUESTS:
        print(f"{text:50}{time_request(rig, text, undo, by_voice)}", flush=True)
    speech = {"text": "The parcel was left by the side door this morning. " * times}
    others = {f"jarvisctl {command}": partial(rig.run, "jarvisctl", *command.split()) for command in COMMANDS} | {
        "D-Bus Follow": partial(rig.call, "Assistant1.Follow", "u", 0),
        "D-Bus Search": partial(rig.call, "Memory1.Search", "ssu", "the boiler in the attic", "", 10),
        "HTTP speak": partial(rig.post, "speak", speech),
        "HTTP transcribe": partial(rig.post, "transcribe", rig.post("speak", speech)),
    }
    for name, work in others.items():
        print(f"{name:50}{median(work):10.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=int, nargs="*", default=[1, 10], help="multiples of the usual data")
    parser.add_argument("--no-voice", action="store_true", help="leave out the slowest part")
    options = parser.parse_args()
    for times in options.times:
        with tempfile.TemporaryDirectory() as home, Rig(Path(home)) as rig:
            rig.start(belongings.write_files(rig, times))
            belongings.fill(rig, times)
            time_all(rig, times, not options.no_voice)


if __name__ == "__main__":
    main()
