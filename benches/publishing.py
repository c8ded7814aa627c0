#!/usr/bin/env python3
"""Measures loops' seams, a soundtrack and a pack. docs/results.md gives the method."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import MUSIC, Figure, report
from numpy.typing import NDArray

Samples = NDArray[np.float64]
Record = dict[str, Any]

RATE = 48000
RIPS = ["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]
# The frames on each side of a seam that are judged, and those of one reading of the level.
NEAR = RATE * 30 // 1000
WINDOW = RATE * 10 // 1000
# In steps of 16 bits. Less than this is inaudible.
FAINT = 30
HOLE_DECIBELS = -6.0


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def samples_of(path: Path) -> Samples:
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float64)


def exported(sidetrack: Path, folder: Path, *arguments: str | Path) -> Iterator[tuple[Path, Record]]:
    """Each file's path, and what `album.json` says of it."""
    run(sidetrack, "export", *arguments, "--mono", "--force", "-o", folder)
    for manifest in folder.glob("*/album.json"):
        for record in json.loads(manifest.read_text(encoding="utf-8"))["files"]:
            yield manifest.with_name(record["path"]), record


@dataclass(frozen=True)
class Seam:
    name: str
    has_step: bool
    # The lowest level at the seam, against the lowest where the tune just plays on.
    dip_decibels: float


def lowest_level(samples: Samples) -> float:
    power = np.convolve(samples**2, np.ones(WINDOW) / WINDOW, "valid")
    return max(float(np.sqrt(max(power.min(), 0.0))), FAINT)


def seams(sidetrack: Path, inputs: list[Path], ids: list[str]) -> Iterator[Seam]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, record in exported(sidetrack, folder, *inputs, "--fade", "0", "--tune", ",".join(ids)):
            sound, start = samples_of(path), record["loop"]["start"]
            joined = np.concatenate([sound[-NEAR:], sound[start : start + NEAR]])
            steps = np.abs(np.diff(joined))
            has_step = steps[NEAR - 1] > max(np.delete(steps, NEAR - 1).max(), FAINT)
            span = ["--start", f"{(len(sound) - NEAR) / RATE:.6f}", "--length", str(2 * NEAR / RATE)]
            onward = folder / "onward.wav"
            onward.unlink(missing_ok=True)
            run(sidetrack, "export", *inputs, "--tune", record["id"], "--mono", *span, "-o", onward)
            # A tune that rests there is refused as silent.
            usual = lowest_level(samples_of(onward)) if onward.exists() else FAINT
            dip = 20 * float(np.log10(lowest_level(joined) / usual))
            yield Seam(f"{inputs[0].name} {record['id']}", bool(has_step), dip)


def looping(sidetrack: Path, *arguments: str | Path) -> list[str]:
    tunes = json.loads(run(sidetrack, "list", "--json", *arguments) or "[]")
    return [tune["id"] for tune in tunes if tune["ending"] == "loops"]


def random_seams(sidetrack: Path, music: Path, count: int, seed: int) -> list[Seam]:
    files = sorted(music.rglob("*.sid"))
    random.Random(seed).shuffle(files)
    found: list[Seam] = []
    for file in files:
        if len(found) < count and (ids := looping(sidetrack, file, "--tune", "1")):
            found += seams(sidetrack, [file], ids)
    return found


def seam_figure(name: str, found: list[Seam]) -> Figure:
    faulty = [seam.name for seam in found if seam.has_step or seam.dip_decibels < HOLE_DECIBELS]
    deepest = min(seam.dip_decibels for seam in found)
    ours = f"{len(found) - len(faulty)} of {len(found)}; deepest dip {deepest:.1f} dB"
    return Figure(f"Seams with no hole or step, {name}", ours, ", ".join(faulty), not faulty)


def ffmpeg_levels(path: Path) -> tuple[float, float]:
    """The loudness in LUFS and the true peak in dBTP."""
    command = ["ffmpeg", "-i", str(path), "-vn", "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loudness, peak = re.findall(r"^ +(?:I|Peak): +(\S+)", summary, re.MULTILINE)[-2:]
    return float(loudness), float(peak)


def soundtrack(sidetrack: Path, rips: list[Path], extension: str) -> Figure:
    with tempfile.TemporaryDirectory() as name:
        files = exported(sidetrack, Path(name), *rips, "--preset", "soundtrack", "-f", extension)
        loudness, peaks = np.array([ffmpeg_levels(path) for path, _ in files]).T
    ours = (
        f"{len(peaks)} tracks, {loudness.min():.1f} to {loudness.max():.1f} LUFS, "
        f"median {np.median(loudness):.1f}; highest peak {peaks.max():.1f} dBTP"
    )
    return Figure(f"World Games' soundtrack as {extension}, by ffmpeg", ours, holds=peaks.max() < -1)


def pack(sidetrack: Path, rips: list[Path]) -> Figure:
    """An effect sounds where it is within 30 dB of its peak, and is silent under -60 dBFS."""
    late, tails = [], []
    with tempfile.TemporaryDirectory() as name:
        for path, _ in exported(sidetrack, Path(name), *rips, "--preset", "pack", "--tune", "effect"):
            sizes = np.abs(samples_of(path))
            late.append(1000 * np.flatnonzero(sizes > sizes.max() * 10 ** (-30 / 20))[0] / RATE)
            tails.append(1000 * np.flatnonzero(sizes[::-1] > 32768 * 10 ** (-60 / 20))[0] / RATE)
    ours = f"{len(late)} start within {max(late):.1f} ms, and end in at most {max(tails):.0f} ms of silence"
    return Figure("World Games' effects in a pack", ours, holds=max(late) <= 5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    parser.add_argument("--tunes", type=int, default=50, help="how many random tunes that loop")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    sidetrack, music = arguments.sidetrack.resolve(), arguments.music.resolve()
    rips = [music / rip for rip in RIPS]
    others = random_seams(sidetrack, music, arguments.tunes, arguments.seed)
    return report(
        [
            seam_figure("World Games", list(seams(sidetrack, rips, looping(sidetrack, *rips)))),
            seam_figure("random tunes", others),
            *(soundtrack(sidetrack, rips, extension) for extension in ("flac", "ogg")),
            pack(sidetrack, rips),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
