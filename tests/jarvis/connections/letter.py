"""Prints, as JSON, what Python's own email package reads in a message."""

import email.policy
import json
import sys

message = email.message_from_bytes(sys.stdin.buffer.read(), policy=email.policy.default)
body = message.get_body(("plain",))
if body and body.get_content_charset() == "iso-8859-1":
    # As in browsers and mail programs, the label stands for its superset.
    body.set_param("charset", "windows-1252")
json.dump(
    {
        "address": message["From"].addresses[0].addr_spec if message["From"] else "",
        "subject": " ".join(str(message["Subject"] or "").split()),
        "text": " ".join(body.get_content().split()) if body else "",
        "attachments": [part.get_filename() for part in message.iter_attachments() if part.get_filename()],
    },
    sys.stdout,
)
