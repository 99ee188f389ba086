"""Run as `main.py call TOOL`, with a JSON object on standard input."""

import json
import sys

text = json.load(sys.stdin).get("text")
if not isinstance(text, str):
    sys.exit("Give a text.")
print(f"{len(text.split())} words")
