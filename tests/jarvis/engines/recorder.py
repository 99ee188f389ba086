"""Logs the requests that the makers' SDKs make for a sentence, and then those of any other client."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from elevenlabs import ElevenLabs
from openai import OpenAI


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        keys = [self.headers[name] for name in ("authorization", "xi-api-key", "content-type")]
        with open("peer.log", "a") as log:
            print(json.dumps({"path": self.path, "headers": keys, "body": body}), file=log)
        self.send_response(200)
        self.send_header("Content-Type", "audio/pcm")
        self.end_headers()
        self.wfile.write(Path("answer.raw").read_bytes())


server = ThreadingHTTPServer(("127.0.0.1", 0), Recorder)
threading.Thread(target=server.serve_forever).start()
address, text = f"http://127.0.0.1:{server.server_port}", sys.argv[1]
OpenAI(api_key="test-key", base_url=f"{address}/v1").audio.speech.create(
    model="tts-1", voice="someone", input=text, speed=1.0, response_format="pcm"
)
speech = ElevenLabs(api_key="test-key", base_url=address).text_to_speech.stream(
    "someone",
    text=text,
    model_id="eleven_flash_v2_5",
    output_format="pcm_24000",
)
list(speech)
print(server.server_port, flush=True)
