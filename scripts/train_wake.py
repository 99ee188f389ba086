"""Trains the wake word's first stage, signal/src/detector.rs. docs/hearing.md has the recipe.

Clips are turned into mel power once. Each batch then mixes and distorts them in that form, which
is far cheaper than doing so to samples.
"""

import argparse
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import torch
from safetensors.torch import save_file
from scipy.signal import resample_poly
from torch import Tensor
from torch.nn import functional

RATE, WINDOW, HOP, BANDS = 16_000, 512, 256, 32
WIDTH, DILATIONS = 48, (1, 2, 4, 8, 2)
MEMORY, FLOOR = 0.96, 1e-9
FRAMES, BATCH = 128, 128
TIME = torch.arange(FRAMES)[None, :]
Weights = dict[str, Tensor]


def filterbank() -> Tensor:
    """Triangles of unit area on Slaney's scale, as in src/hearing/mel.rs."""
    mels = np.linspace(0, 15 + 27 * math.log(8, 6.4), BANDS + 2)
    edges = np.where(mels < 15, mels / 0.015, 1000 * 6.4 ** ((mels - 15) / 27))
    bins = np.linspace(0, RATE / 2, WINDOW // 2 + 1)
    corners = [edges[band : band + 3] for band in range(BANDS)]
    rows = [np.interp(bins, at, [0, 2 / (at[2] - at[0]), 0]) for at in corners]
    return torch.tensor(np.array(rows).T, dtype=torch.float32)


def mel_power(samples: Tensor) -> Tensor:
    frames = samples.unfold(0, WINDOW, HOP) * torch.hann_window(WINDOW)
    return torch.fft.rfft(frames).abs().square() @ filterbank()


def read(path: Path, trim: bool) -> Tensor:
    samples, rate = soundfile.read(path, dtype="float32")
    power = mel_power(torch.tensor(resample_poly(samples, RATE, rate), dtype=torch.float32))
    if trim:
        level = power[:, 2:].sum(1)
        # Only the loud stretch around the peak, since a recording may hold clicks as well.
        loud = torch.nonzero(level > level.max() / 1000)[:, 0]
        runs = torch.tensor_split(loud, torch.nonzero(loud.diff() > 14)[:, 0] + 1)
        run = max(runs, key=lambda run: float(level[run].sum()))
        power = power[max(0, run[0] - 1) : run[-1] + 4]
    return power / power.mean()


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape or (BATCH, 1)).uniform_(low, high)


def sometimes(chance: float) -> Tensor:
    return uniform(0, 1) < chance


def decibels(low: float, high: float) -> Tensor:
    return 10 ** (uniform(low, high, BATCH, 1, 1) / 10)


@dataclass
class Clips:
    """Recordings, end to end."""

    tape: Tensor
    lengths: Tensor

    @classmethod
    def of(cls, folder: Path, trim: bool) -> "Clips":
        clips = [read(path, trim) for path in sorted(folder.iterdir())]
        return cls(torch.cat(clips), torch.tensor([len(clip) for clip in clips]))

    def excerpts(self) -> Tensor:
        places = uniform(0, len(self.tape)) + TIME * uniform(0.85, 1.2)
        return self.tape[places.long() % len(self.tape)]

    def ending_at(self, end: Tensor) -> tuple[Tensor, Tensor]:
        """Whole clips at some pace, and the frame at which each starts."""
        chosen = torch.randint(len(self.lengths), (BATCH, 1))
        length, pace = self.lengths[chosen], uniform(0.8, 1.4)
        within = length + (TIME - end) * pace
        places = self.lengths.cumsum(0)[chosen] - length + within.long()
        sounding = (within >= 0) & (within < length)
        return self.tape[places % len(self.tape)] * sounding[..., None], end - length / pace


def colour(power: Tensor, depth: float) -> Tensor:
    """As another throat and another microphone would give it."""
    bands = torch.arange(BANDS)
    source = bands * uniform(0.92, 1.08) + uniform(-0.6, 0.6)
    warp = (1 - (source.clamp(0, BANDS - 1)[:, None, :] - bands[:, None]).abs()).clamp(min=0)
    bumps = uniform(-depth, depth, BATCH, 1, 6)
    tilt = functional.interpolate(bumps, BANDS, mode="linear", align_corners=True)
    narrow = (sometimes(0.15) & (bands > uniform(23, 30)))[:, None, :]
    return power @ (warp * 10 ** (tilt / 10 - 3 * narrow))


def fading(keep: Tensor) -> Tensor:
    """Matrices that give each frame's running mean, of which `keep` lasts to the next frame."""
    age = TIME.T - TIME
    return (1 - keep) * keep ** age.clamp(min=0) * (age >= 0)


def batch(corpus: dict[str, Clips], named: Tensor) -> tuple[Tensor, Tensor]:
    """Two seconds of mel power for each row, and the frame at which its word ends."""
    end, real = uniform(80, FRAMES - 12), sometimes(0.55)
    word, start = torch.zeros(BATCH, FRAMES, BANDS), torch.zeros(BATCH, 1)
    kinds = {
        "names": named & real,
        "synthetic-names": named & ~real,
        "words": ~named & real,
        "synthetic-words": ~named & ~real,
    }
    for kind, rows in kinds.items():
        power, first = corpus[kind].ending_at(end)
        word, start = word + power * rows[..., None], start + first * rows
    only_talk = ~named & sometimes(0.6)
    before = (TIME < start - uniform(0, 20)) & sometimes(0.3)
    after = (TIME > end + uniform(-3, 20)) & sometimes(0.5)
    talk = corpus["speech"].excerpts() * (before | after | only_talk)[..., None] * decibels(-6, 3)
    voice = colour(word * ~only_talk[..., None] + talk, 7)
    echoes = fading(uniform(0.45, 0.8, BATCH, 1, 1)) @ voice * decibels(-25, 6)
    hiss = torch.exp(0.4 * torch.randn(BATCH, FRAMES, BANDS))
    noise = colour(corpus["noise"].excerpts(), 10) * decibels(-35, 3)
    noise += colour(hiss, 12) * decibels(-60, -12)
    noise += corpus["speech"].excerpts() * decibels(-60, -6)
    # Sounds do not add as their powers do.
    mixed = voice + echoes * hiss.flip(1) + noise
    beating = (voice * noise).sqrt() / mixed * torch.randn(BATCH, FRAMES, BANDS)
    return mixed * torch.exp(beating) * decibels(-50, -10), end


def features(power: Tensor) -> Tensor:
    """Each frame's shape, and each band against its recent past. Neither depends on the gain."""
    power = power + FLOOR
    recent = fading(torch.tensor(MEMORY)) @ power + power[:, :1] * MEMORY ** (TIME.T + 1)
    level = power.log()
    return torch.cat([(level - level.mean(2, keepdim=True)) / 3, (power / recent + 0.02).log() / 2], 2)


def initial_weights() -> Weights:
    shapes = {"input": (WIDTH, 4 * BANDS), "output": (1, WIDTH)}
    shapes |= {f"block{number}": (WIDTH, 3 * WIDTH) for number in range(len(DILATIONS))}
    weights = {f"{name}.weight": torch.randn(shape) * 0.7 / shape[1] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}.bias": torch.zeros(shape[0]) for name, shape in shapes.items()}
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def logits(weights: Weights, inputs: Tensor) -> Tensor:
    """One for every two frames, from those and the second or so before them."""

    def layer(name: str, rows: Tensor) -> Tensor:
        return functional.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])

    rows = layer("input", inputs.reshape(len(inputs), -1, 4 * BANDS)).relu()
    for number, gap in enumerate(DILATIONS):
        padded, steps = functional.pad(rows, (0, 0, 2 * gap, 0)), rows.shape[1]
        taps = [padded[:, tap * gap : tap * gap + steps] for tap in range(3)]
        rows = rows + layer(f"block{number}", torch.cat(taps, 2)).relu()
    return layer("output", rows)[..., 0]


def loss(scores: Tensor, named: Tensor, end: Tensor) -> Tensor:
    """A name must peak as it ends, and nothing else may peak at all."""
    since = TIME[:, 1::2] - end
    wanted = scores.masked_fill((since < -8) | (since > 6), -99).amax(1)
    unwanted = scores.masked_fill(named & (since > -16) & (since < 14), -99).amax(1)
    return (functional.softplus(-wanted) * named[:, 0] + functional.softplus(unwanted)).mean()


def train(corpus: dict[str, Clips], steps: int) -> Weights:
    weights = initial_weights()
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    mean = 0.0
    for step in range(1, steps + 1):
        named = sometimes(0.35)
        power, end = batch(corpus, named)
        error = loss(logits(weights, features(power)), named, end)
        optimiser.zero_grad()
        error.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
        mean += (error.item() - mean) / min(step, 200)
        if step % 500 == 0:
            print(f"step {step}: loss {mean:.3f}", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, default=2500)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    kinds = ["names", "synthetic-names", "words", "synthetic-words", "speech", "noise"]
    corpus = {kind: Clips.of(arguments.corpus / kind, kind not in ("speech", "noise")) for kind in kinds}
    weights = train(corpus, arguments.steps)
    save_file({name: tensor.detach() for name, tensor in weights.items()}, arguments.output)


if __name__ == "__main__":
    main()
