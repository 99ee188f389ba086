"""Drives a Wyoming server with the protocol's own library, as Home Assistant does."""

import asyncio
import sys
import wave

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop, wav_to_chunks
from wyoming.client import AsyncClient
from wyoming.info import Describe, Info
from wyoming.ping import Ping, Pong
from wyoming.tts import Synthesize, SynthesizeVoice
from wyoming.wake import Detect, Detection, NotDetected


def recording(path):
    with wave.open(path) as file:
        return list(wav_to_chunks(file, 1024, start_event=True, stop_event=True))


async def exchange(*messages, until=None):
    """The first answer, or all of them up to one of the type `until`."""
    async with AsyncClient.from_uri(sys.argv[1]) as client:
        for message in messages:
            await client.write_event(message.event())
        answers = [await client.read_event()]
        while until and not until.is_type(answers[-1].type):
            answers.append(await client.read_event())
        return answers if until else answers[0]


async def main():
    info = Info.from_event(await exchange(Describe()))
    assert "fr" in info.asr[0].models[0].languages
    assert Pong.from_event(await exchange(Ping(text="there?"))).text == "there?"

    name = info.wake[0].models[0].name
    assert Detection.from_event(await exchange(Detect([name]), *recording("call.wav"))).name == name
    assert NotDetected.is_type((await exchange(Detect([name]), *recording("talk.wav"))).type)

    heard = Transcript.from_event(await exchange(Transcribe(language="en"), *recording("call.wav")))
    assert "weather like today" in heard.text, heard

    voice = SynthesizeVoice(name=info.tts[0].voices[0].name)
    start, *chunks, _ = await exchange(Synthesize("The kettle is boiling.", voice), until=AudioStop)
    spoken = [AudioStart.from_event(start), *map(AudioChunk.from_event, chunks), AudioStop()]
    again = Transcript.from_event(await exchange(Transcribe(), *spoken))
    assert "boiling" in again.text, again
    print(name, heard.text, again.text, sep=" | ")


asyncio.run(asyncio.wait_for(main(), 120))
