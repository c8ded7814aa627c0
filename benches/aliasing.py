#!/usr/bin/env python3
"""Measures the strongest line from 50 Hz to 20 kHz that is no harmonic of an unfiltered sawtooth."""

import argparse
import sys
from pathlib import Path

import numpy as np
from harness import Figure, psid, report, sid_writes
from own_tunes import render

CLOCK = 985_248
# In dB against the fundamental. The first has a period of whole cycles, and so shows the resampler
# alone. The second also has the aliases that the chip's own clock makes.
CLAIMED = {0x8000: -100.0, 0xE123: -48.0}
# In hertz, to each side of a harmonic.
WINDOW_WIDTH = 20


def strongest_alias(sidetrack: Path, model: str, frequency: int, rate: int) -> float:
    writes = [(0x18, 15), (0, frequency & 0xFF), (1, frequency >> 8), (6, 0xF0), (4, 0x21)]
    tune = psid(model, [sid_writes(writes) + b"\x60", b"\x60"])
    samples = render(sidetrack, tune, "--bits=24", "--length=2", f"--rate={rate}")[0][rate:]
    spectrum = np.abs(np.fft.rfft(samples * np.kaiser(rate, 20)))
    hertz, fundamental = np.arange(len(spectrum)), frequency * CLOCK / 2**24
    off_harmonic = np.abs(hertz - np.rint(hertz / fundamental) * fundamental)
    aliases = spectrum[(off_harmonic > WINDOW_WIDTH) & (hertz >= 50) & (hertz <= 20_000)]
    return float(20 * np.log10(aliases.max() / spectrum.max()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("--rate", type=int, default=48_000, help="frames a second")
    arguments = parser.parse_args()
    figures = []
    for frequency, claimed in CLAIMED.items():
        for model in ("6581", "8580"):
            level = strongest_alias(arguments.sidetrack, model, frequency, arguments.rate)
            name = f"Aliasing at ${frequency:04X} on the {model}"
            figures.append(Figure(name, f"{level:.1f} dB", holds=level <= claimed))
    return report(figures)


if __name__ == "__main__":
    sys.exit(main())
