"""The real WhisperLive on loopback: its WebSocket, and its OpenAI-compatible API."""

import sys

import uvicorn
from whisper_live.server import TranscriptionServer

model, port, rest_port = sys.argv[1:]
# It has no option for where its second API listens.
run = uvicorn.run
uvicorn.run = lambda app, **options: run(app, **options | {"host": "127.0.0.1"})
TranscriptionServer().run(
    "127.0.0.1",
    port=int(port),
    backend="faster_whisper",
    faster_whisper_custom_model_path=model,
    single_model=True,
    enable_rest=True,
    rest_port=int(rest_port),
    default_model=model,
)
