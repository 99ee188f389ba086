"""An SMTP server on loopback that wants TLS and a login, and saves what it takes in a folder.

Arguments: the ports for STARTTLS and for TLS, the folder, the certificate, its key, and the password.
It refuses mail for nobody@, and takes mail for silent@ but hangs up before it says so.
"""

import base64
import ssl
import sys
import threading
import time
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

port, tls_port, folder, certificate, key, password = sys.argv[1:]


class Handler:
    async def auth_XOAUTH2(self, server, args):
        proof = base64.b64decode(args[1]).decode()
        return AuthResult(success=f"auth=Bearer {password}\x01" in proof, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user here"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        recipients = " ".join(envelope.rcpt_tos)
        Path(folder, str(time.time_ns())).write_bytes(f"{recipients}\n".encode() + envelope.content)
        if recipients.startswith("silent@"):
            server.transport.abort()
        return "250 OK"


def check(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password.decode() == password, handled=False)


tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain(certificate, key)
shared = {"hostname": "127.0.0.1", "server_hostname": "localhost", "auth_required": True, "authenticator": check}
Controller(Handler(), port=int(port), tls_context=tls, require_starttls=True, **shared).start()
# It takes only STARTTLS for encryption.
Controller(Handler(), port=int(tls_port), ssl_context=tls, auth_require_tls=False, **shared).start()
threading.Event().wait()
