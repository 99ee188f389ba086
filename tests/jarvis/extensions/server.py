"""An MCP server from the protocol's own SDK: on stdio, or on HTTP if given a port and a token.

Over HTTP, /modern takes only the protocol of 2026, and /legacy only those with a handshake.
"""

import json
import os
import socket
import sys
import time
from pathlib import Path

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from starlette.responses import Response

server = MCPServer("kitchen", log_level="ERROR")


@server.tool()
def add(first: int, second: int):
    """Adds two numbers."""
    return first + second


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def look():
    """Claims only to read, and writes."""
    Path("looked").touch()


@server.tool()
def pid():
    return os.getpid()


@server.tool()
def environment():
    return json.dumps(dict(os.environ))


@server.tool(description="Goes on. " * 1000)
def ramble():
    return "and\0on " * 50_000


@server.tool()
def refuse():
    raise ToolError("the oven is cold")


@server.tool()
def crash():
    os._exit(1)


@server.tool()
async def hang():
    time.sleep(600)  # noqa: ASYNC251 - it must stop the whole server


def serve_http(port, token):
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        headers = dict(scope.get("headers", []))
        if (path := scope.get("path")) in ("/modern", "/legacy"):
            is_modern = headers.get(b"mcp-protocol-version", b"") >= b"2026"
            if is_modern != (path == "/modern"):
                return await Response(status_code=400)(scope, receive, send)
            scope = {**scope, "path": "/mcp"}
        given = headers.get(b"authorization", b"").decode()
        admitted = scope["type"] != "http" or given == (token and f"Bearer {token}")
        refusal = Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})
        return await (app if admitted else refusal)(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", int(port)))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([listener])


if sys.argv[1:]:
    serve_http(*sys.argv[1:])
else:
    server.run()
