// A spoken turn through this device's own microphone and speaker.

import { chat, json, request } from "./api.js";
import { find, reporting } from "./dom.js";

const RATE = 16000;
const LONGEST_MS = 60_000;
const button = find("record");
/** @type {MediaRecorder | undefined} */
let recorder;
/** @type {AudioContext | undefined} */
let speaker;

async function toggle() {
  if (recorder) return recorder.stop();
  // Made during the tap, or a phone would not let it play later.
  speaker ??= new AudioContext();
  const recording = await record(await navigator.mediaDevices.getUserMedia({ audio: true }));
  if (document.hidden) return;
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recording.arrayBuffer());
  const { text } = await json("transcribe", { body: wav(sound.getChannelData(0)) });
  if (!text) throw new Error("no words were heard");
  const speech = await request("speak", { body: { text: await chat(text) } });
  await speaker.resume();
  const source = new AudioBufferSourceNode(speaker, { buffer: await speaker.decodeAudioData(await speech.arrayBuffer()) });
  source.connect(speaker.destination);
  source.start();
}

/** Until the button is pressed again. @param {MediaStream} stream @returns {Promise<Blob>} */
async function record(stream) {
  const own = (recorder = new MediaRecorder(stream));
  const [label, limit] = [button.textContent, setTimeout(() => own.stop(), LONGEST_MS)];
  Object.assign(button, { ariaPressed: "true", textContent: "● Stop and send" });
  try {
    own.start();
    return await new Promise((resolve) => own.addEventListener("dataavailable", ({ data }) => resolve(data)));
  } finally {
    clearTimeout(limit);
    stream.getTracks().forEach((track) => track.stop());
    Object.assign(button, { ariaPressed: "false", textContent: label });
    recorder = undefined;
  }
}

/** As a WAV file of 32-bit floats. @param {Float32Array<ArrayBuffer>} samples */
function wav(samples) {
  const size = samples.byteLength;
  const [FLOAT, MONO] = [3, 1];
  const format = Uint32Array.of(16, FLOAT | (MONO << 16), RATE, RATE * 4, 4 | (32 << 16));
  return new Blob(["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", format, "data", Uint32Array.of(size), samples]);
}

button.addEventListener("click", reporting(toggle));
document.addEventListener("visibilitychange", () => recorder?.stop());
