"""A chat model that asks to see the screen, and says only what kind of picture it was sent."""

import base64
import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer


class Eye(BaseHTTPRequestHandler):
    def do_POST(self):
        last = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"][-1]
        if last["role"] == "tool":
            delta = {"content": last["content"].replace("<", "")}
        elif isinstance(last["content"], list):
            picture = base64.b64decode(last["content"][0]["image_url"]["url"].split(",")[1])
            delta = {"content": subprocess.check_output(["identify", "-format", "%m %wx%h", "-"], input=picture).decode()}
        else:
            delta = {"tool_calls": [{"index": 0, "function": {"name": "screen.look", "arguments": "{}"}}]}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': 'stop'}]})}\n\n".encode())


HTTPServer(("127.0.0.1", 8099), Eye).serve_forever()
