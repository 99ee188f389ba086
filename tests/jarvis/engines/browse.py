"""Finds a Wyoming server by mDNS, and prints its address and whether it lets this machine in."""

import asyncio
import queue

from wyoming.client import AsyncTcpClient
from wyoming.info import Describe
from zeroconf import ServiceBrowser, Zeroconf

SERVICE = "_wyoming._tcp.local."


async def is_admitted(host, port):
    try:
        async with AsyncTcpClient(host, port) as client:
            await client.write_event(Describe().event())
            return await client.read_event() is not None
    except ConnectionError:
        return False


names = queue.Queue()
with Zeroconf() as zeroconf:
    ServiceBrowser(zeroconf, SERVICE, handlers=[lambda name, **_: names.put(name)])
    found = zeroconf.get_service_info(SERVICE, names.get(timeout=30))
host = found.parsed_addresses()[0]
print(f"{host}:{found.port}", asyncio.run(is_admitted(host, found.port)))
