#!/usr/bin/env python3
"""Holds the levels of the volume register's 256 values against Mahoney's tables for real chips.

A table of Pex Tufvesson's (parts/faithless/Volumetables in bboxy/next-level) gives the value to
write for each step of a sample. A sine is sent through it, and then through the measured levels.
"""

import argparse
import re
import sys
from pathlib import Path

import numpy as np
from audio_distance import Floats
from harness import Figure, psid, report, sid_writes
from own_tunes import render

# Each value is written in turn with 0, a frame each, for this many frames.
FRAMES = 8
FRAME_SECONDS = 19_656 / 985_248
CLAIMED = {"6581": 0.06, "8580": 0.04}


def test_tune(model: str) -> bytes:
    """The three voices hold a steady level, two of them through the filter."""
    writes = [(0x15, 0xFF), (0x16, 0xFF), (0x17, 3)]
    for base in (0, 7, 14):
        writes += [(base + 5, 0x0F), (base + 6, 0xFF), (base + 4, 0x49)]
    init = sid_writes(writes) + bytes.fromhex("a900 85fb 85fc 60")
    # Counts frames in $FB. Odd ones write the value in $FC, which moves on every FRAMES frames.
    play = f"e6fb a5fb 29{FRAMES - 1:02x} d002 e6fc 2901 f002 a5fc 8d18d4 60"
    return psid(model, [init, bytes.fromhex(play)])


def levels(sidetrack: Path, model: str) -> Floats:
    """The step that each value makes from 0, as a share of full scale."""
    seconds = 257 * FRAMES * FRAME_SECONDS
    samples, rate = render(sidetrack, test_tune(model), "--bits", "24", "--length", f"{seconds:.0f}")
    # The first step that is heard is that to the value 1. The later ones follow on its grid.
    first = int(np.argmax(np.abs(samples) > np.abs(samples[: rate // 4]).max() / 2))
    frames = np.maximum(np.arange(256) - 1, 0) * FRAMES + 2
    at = first + np.rint(frames * FRAME_SECONDS * rate).astype(int)
    steps = samples[at + 12] - samples[at - 12]
    steps[0] = 0
    return np.asarray(steps)


def read_table(tables: Path, model: str) -> list[int]:
    """The value to write for each of 64 even steps."""
    text = (tables / f"volume_table_common_{model}_064_of_064.s").read_text()
    return [int(value) for value in re.findall(r"dc\.b (\d+)", text)]


def distortion(values: list[int], measured: Floats) -> float:
    middle = (len(values) - 1) / 2
    sine = np.rint(middle + middle * np.sin(np.linspace(0, 2 * np.pi, 4096, endpoint=False)))
    spectrum = np.abs(np.fft.rfft(measured[values][sine.astype(int)]))
    return float(np.sqrt((spectrum[2:] ** 2).sum()) / spectrum[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("tables", type=Path, help="the folder of Mahoney's volume tables")
    arguments = parser.parse_args()
    figures = []
    for model, claimed in CLAIMED.items():
        measured = levels(arguments.sidetrack, model)
        measured /= measured[0x0F]
        share = distortion(read_table(arguments.tables, model), measured)
        beside = ", ".join(f"${value:02X} {measured[value]:+.2f}" for value in (0x1F, 0x8F, 0x9F))
        name = f"Distortion of an 8-bit sine on the {model}"
        figures.append(Figure(name, f"{share:.1%}", beside, share <= claimed))
    return report(figures)


if __name__ == "__main__":
    sys.exit(main())
