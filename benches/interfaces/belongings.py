"""Gives a Jarvis what a household gathers in a year or so, or some times as much."""

import json
import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from bench_rig import Rig

THINGS = """lamp kettle ladder bicycle parcel invoice garden boiler ticket recipe window jacket camera
    lease holiday dentist printer battery carpet engine letter meeting piano river school train"""
DEEDS = "mend order return collect clean book check paint pay move sell find"
PLACES = "shed attic office kitchen garage station market library harbour clinic"


def sentence(chance: random.Random) -> str:
    deed, thing, place = (chance.choice(words.split()) for words in (DEEDS, THINGS, PLACES))
    return f"{deed} the {thing} in the {place} on floor {chance.randrange(10_000)}"


def write_files(rig: Rig, times: int) -> str:
    """Returns the settings that name their folders."""
    chance = random.Random(times)
    for number in range(100 * times):
        rig.write(f"Notes/{number}.md", ". ".join(sentence(chance) for _ in range(20)))
    for number in range(2000 * times):
        rig.write(f"Files/{number % 40}/{chance.choice(THINGS.split())}-{number}.txt", "")
    rig.write("Files/7/passport.txt", "")
    return '[memory]\nfolders = ["~/Notes"]\n[files]\nfolders = ["~/Files"]\n'


def fill(rig: Rig, times: int) -> None:
    chance, now = random.Random(times), datetime.now(UTC)
    makers: list[tuple[int, Callable[[int], str]]] = [
        (5, lambda number: f"set a timer for {50_000 + number} seconds"),
        (30, lambda number: f"add {chance.choice(THINGS.split())} {number} to my shopping list"),
        (100, lambda number: f"remind me in {3 + number % 300} days at 9 am to {sentence(chance)}"),
        (100, lambda _: f"note that I must {sentence(chance)}"),
        (100, lambda number: f"remember that my {chance.choice(THINGS.split())}{number} is blue"),
    ]
    for count, request in makers:
        for number in range(count * times):
            reply, outcome, _ = rig.call("Assistant1.Turn", "s", request(number))
            if outcome != "done":
                raise RuntimeError(reply)
    history = (
        {"time": (now - timedelta(minutes=10 * number)).isoformat(), "speaker": "user", "text": sentence(chance)}
        for number in range(5000 * times)
    )
    rig.write("history.jsonl", "\n".join(map(json.dumps, history)))
    rig.run("jarvisctl", "memory", "import", "history.jsonl")
