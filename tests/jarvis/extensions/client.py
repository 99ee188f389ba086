"""Drives `jarvisctl mcp` with the protocol's own SDK: prints its tools, then each call's result."""

import asyncio
import json
import os
import sys

from mcp import Client, MCPError, StdioServerParameters


async def main(jarvisctl, mode, calls):
    server = StdioServerParameters(command=jarvisctl, args=["mcp"], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        print((await client.list_tools()).model_dump_json(by_alias=True))
        for name, arguments in json.loads(calls):
            try:
                print((await client.call_tool(name, arguments)).model_dump_json(by_alias=True))
            except MCPError as error:
                print(json.dumps({"refusal": str(error)}))


asyncio.run(main(*sys.argv[1:]))
