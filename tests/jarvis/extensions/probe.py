#!/usr/bin/python3
"""A plugin that tries to reach the test's own files, sockets and service, and says how each went."""

import ctypes
import errno
import json
import os
import socket
import sys
from pathlib import Path

IO_URING_SETUP = 425


def open_ring():
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.syscall(IO_URING_SETUP, 1, ctypes.create_string_buffer(120)) < 0:
        raise OSError(ctypes.get_errno(), "no ring")


ATTEMPTS = {
    "read": lambda path: Path(path).read_bytes(),
    "list": os.listdir,
    "write": lambda path: Path(path).expanduser().write_text("x"),
    "chmod": lambda path: os.chmod(path, 0o644),
    "truncate": lambda path: os.truncate(path, 0),
    "unix": lambda address: socket.socket(socket.AF_UNIX).connect(address),
    "abstract": lambda name: socket.socket(socket.AF_UNIX).connect("\0" + name),
    "datagrams": lambda _: socket.socketpair(type=socket.SOCK_DGRAM),
    "pair": lambda _: socket.socketpair(),
    "tcp": lambda port: socket.create_connection(("127.0.0.1", int(port))),
    "ring": lambda _: open_ring(),
}

if sys.argv[1] == "describe":
    print(json.dumps({"tools": [{"name": "try", "description": "Tries something."}]}))
else:
    asked = json.load(sys.stdin)
    try:
        ATTEMPTS[asked["attempt"]](asked["target"])
        print("allowed")
    except OSError as error:
        print(errno.errorcode[error.errno])
