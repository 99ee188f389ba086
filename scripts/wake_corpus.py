"""Makes the synthesised part of the wake word's training set. docs/hearing.md has the recipe."""

import argparse
import random
import subprocess
import wave
from pathlib import Path

from piper import PiperVoice, SynthesisConfig

GREETINGS = ["", "", "", "Hey ", "Hey ", "Hey, ", "Okay ", "Hi "]
# The second spelling is for accents that drop the "r".
NAMES = ["Jarvis", "Jarvis", "Jarvis", "Jahvis", "Jarviss", "Jarvus"]
ENDINGS = [".", "?", "!", ","]
OTHER_WORDS = """service harvest nervous Travis Davis office carving starving garbage jars John just
    charges Java Marvin artist darkness justice promise previous obvious canvas hey okay yes this is
    what time it set a timer for five minutes cancel weather today music next stop the of us Charles
    garden large journey Jason Janice drives leaves gives tomorrow morning remind me about lights"""
ACCENTS = ["en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-gb-x-gbclan"]
SPEAKERS = [f"m{number}" for number in range(1, 8)] + [f"f{number}" for number in range(1, 6)]
CLIPS_PER_VOICE = 70


def name() -> str:
    return random.choice(GREETINGS) + random.choice(NAMES) + random.choice(ENDINGS)


def other() -> str:
    words = random.choices(OTHER_WORDS.split(), k=random.randint(1, 3))
    return " ".join(words) + random.choice(ENDINGS)


def say_with_piper(voice: PiperVoice, text: str, path: Path) -> None:
    manner = SynthesisConfig(
        length_scale=random.uniform(0.8, 1.3),
        noise_scale=random.uniform(0.5, 1.0),
        noise_w_scale=random.uniform(0.6, 1.1),
    )
    with wave.open(str(path), "wb") as file:
        voice.synthesize_wav(text, file, manner)


def say_with_espeak(text: str, path: Path) -> None:
    voice = f"{random.choice(ACCENTS)}+{random.choice(SPEAKERS)}"
    pace, pitch = str(random.randint(120, 200)), str(random.randint(25, 75))
    subprocess.run(["espeak-ng", "-v", voice, "-s", pace, "-p", pitch, "-w", path, text], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder to add clips to")
    parser.add_argument("voices", type=Path, nargs="+", help="Piper voices' .onnx files")
    arguments = parser.parse_args()
    random.seed(0)
    kinds = {arguments.corpus / "synthetic-names": name, arguments.corpus / "synthetic-words": other}
    for folder in kinds:
        folder.mkdir(parents=True, exist_ok=True)
    for path in arguments.voices:
        voice = PiperVoice.load(path)
        for folder, text in kinds.items():
            for number in range(CLIPS_PER_VOICE):
                say_with_piper(voice, text(), folder / f"{path.stem}-{number}.wav")
    for folder, text in kinds.items():
        for number in range(2 * CLIPS_PER_VOICE):
            say_with_espeak(text(), folder / f"espeak-{number}.wav")


if __name__ == "__main__":
    main()
