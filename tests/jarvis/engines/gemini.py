"""Gemini Live that follows a script. Every message, both ways, passes through Google's own types."""

import asyncio
import json
import sys
from pathlib import Path

from google.genai import types
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
script = iter(json.loads(sys.argv[1]))


def log(entry):
    with open("peer.log", "a") as file:
        print(json.dumps(entry), file=file)


def checked(message):
    # The SDK puts this in the setup that it sends, though its type for a setup leaves it out.
    types.RealtimeInputConfig.model_validate(message.get("setup", {}).pop("realtimeInputConfig", {}))
    return types.LiveClientMessage.model_validate_json(json.dumps(message))


async def send(socket, **message):
    typed = types.LiveServerMessage(**message)
    await socket.send(typed.model_dump_json(by_alias=True, exclude_none=True).encode())


async def act(socket, step):
    if "call" in step:
        return await send(socket, tool_call={"function_calls": [step["call"] | {"id": "call-1"}]})
    if "heard" in step:
        await send(socket, server_content={"input_transcription": {"text": step["heard"]}})
    if "ponder" in step:
        await send(socket, server_content={"turn_complete": True, "interaction_status": "IN_PROGRESS"})
    if "say" in step:
        await send(socket, server_content={"output_transcription": {"text": step["say"]}})
        sound = Path("answer.raw").read_bytes() * step.get("times", 1)
        for start in range(0, len(sound), 9600):
            blob = {"mime_type": "audio/pcm;rate=24000", "data": sound[start : start + 9600]}
            await send(socket, server_content={"model_turn": {"parts": [{"inline_data": blob}]}})
        if "times" in step:
            return None
        await send(socket, server_content={"generation_complete": True})
        await send(socket, server_content={"turn_complete": True})
        await send(socket, session_resumption_update={"new_handle": step["say"], "resumable": True})
    if "drop" in step:
        await socket.close(1011, step["drop"])
    return None


async def converse(socket):
    assert (socket.request.path, socket.request.headers["x-goog-api-key"]) == (PATH, "test-key")
    try:
        async for text in socket:
            message = checked(json.loads(text))
            log(json.loads(text))
            if message.setup:
                await send(socket, setup_complete={})
            elif message.tool_response or (message.realtime_input and message.realtime_input.activity_end):
                await act(socket, next(script))
    except ConnectionClosed:
        pass
    log({"closed": {}})


async def main():
    async with serve(converse, "127.0.0.1", 0) as server:
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()


asyncio.run(main())
