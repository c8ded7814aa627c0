#!/usr/bin/env python3
"""Measures the filter's cutoff at each --filter, beside real chips'. docs/results.md gives the method.

The table of real chips is Antti Lankila's survey (MusicStudio2/RESID-FP/trunk/fc-curves in
martinpiper/C64Public), as a TSV with the columns model, chip and one for each register value.
They were measured with three quiet noise voices and no resonance, and the cutoff is where the
low-pass and high-pass spectra cross. This plays the same writes and uses the same definition.
"""

import argparse
import csv
import sys
from pathlib import Path

import numpy as np
from audio_distance import Floats
from harness import Figure, psid, report, sid_writes
from own_tunes import render

FFT = 2048
CUTOFFS = [*range(0, 2048, 128), 1016]
MODES = (0x1F, 0x4F)
FRAMES = 150
STEP_SECONDS = FRAMES * 19_656 / 985_248
FREQUENCIES = (0xFFFF, 0xE000, 0xC000)
CURVES = [f"{tenths / 10:g}" for tenths in range(-10, 11)]
# In octaves: what counts as a chip's match, and what the median is claimed to be within.
NEAR = 0.4
NEAR_MEDIAN = 1 / 3
CLAIMED = {"6581": 17, "8580": 2}


def test_tune(model: str) -> bytes:
    """Holds each cutoff in each mode for FRAMES frames."""
    writes = [(0x17, 7)]
    for voice, frequency in enumerate(FREQUENCIES):
        values = {0: frequency & 0xFF, 1: frequency >> 8, 6: 0x20, 4: 0x81}
        writes += [(7 * voice + offset, value) for offset, value in values.items()]
    init = sid_writes(writes) + bytes.fromhex("a901 85fb a900 85fc 60")
    # Counts $FB down. At 0, takes the next step's two registers from the tables.
    play = bytes.fromhex(f"c6fb d014 a9{FRAMES:02x} 85fb a6fc e6fc bd0012 8d16d4 bd0013 8d18d4 60")
    cutoffs = bytes(cutoff >> 3 for cutoff in CUTOFFS for _ in MODES)
    return psid(model, [init, play, cutoffs, bytes(MODES * len(CUTOFFS))])


def spectrum_db(samples: Floats, rate: int, step: int) -> Floats:
    start = int((step * STEP_SECONDS + 0.4) * rate)
    count = int((STEP_SECONDS - 0.6) * rate) // FFT
    frames = samples[start : start + count * FFT].reshape(count, FFT)
    frames = (frames - frames.mean()) * np.hamming(FFT)
    power = (np.abs(np.fft.rfft(frames)) ** 2).mean(axis=0)
    return np.asarray(10 * np.log10(power + 1e-18))


def crossings(samples: Floats, rate: int) -> Floats:
    """For each cutoff, the mean frequency of the bins within 3 dB, the closest weighing most."""
    hertz = np.fft.rfftfreq(FFT, 1 / rate)
    found = []
    for index in range(len(CUTOFFS)):
        low, high = (spectrum_db(samples, rate, 2 * index + mode) for mode in (0, 1))
        weight = np.maximum(3 - np.abs(low - high), 0) ** 2 * ((hertz >= 120) & (hertz <= 20_000))
        found.append((weight * hertz).sum() / weight.sum() if weight.any() else np.nan)
    return np.array(found)


def real_chips(table: Path, model: str) -> Floats:
    """A row for each chip, at CUTOFFS, with NaN where no crossing was found."""
    with table.open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["model"] == model]
    return np.array([[float(row[str(cutoff)] or "nan") for cutoff in CUTOFFS] for row in rows])


def octaves_apart(ours: Floats, real: Floats) -> Floats:
    """The mean over the last axis, which is the cutoffs."""
    return np.asarray(np.nanmean(np.abs(np.log2(ours / real)), axis=-1))


def median_of(chips: Floats) -> Floats:
    known = [column[~np.isnan(column)] for column in chips.T]
    return np.array([np.median(column) if column.size else np.nan for column in known])


def rendered(sidetrack: Path, model: str, curve: str) -> Floats:
    seconds = int(STEP_SECONDS * len(CUTOFFS) * len(MODES)) + 1
    return crossings(*render(sidetrack, test_tune(model), "--length", str(seconds), f"--filter={curve}"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("table", type=Path, help="the cutoffs of real chips")
    arguments = parser.parse_args()
    figures = []
    for model, claimed in CLAIMED.items():
        real = real_chips(arguments.table, model)
        ours = {name: rendered(arguments.sidetrack, model, name) for name in [*CURVES, "median"]}
        nearest = np.min([octaves_apart(curve, real) for curve in ours.values()], axis=0)
        matched = int((nearest <= NEAR).sum())
        name = f"{model}s within {NEAR} octave of some curve"
        beside = f"of {len(real)}; the worst is {nearest.max():.2f} away"
        figures.append(Figure(name, str(matched), beside, matched >= claimed))
        median, usual = (octaves_apart(ours[name], median_of(real)) for name in ("median", "0"))
        name = f"Octaves from `median` to the {model}s' median"
        beside = f"the default: {usual:.2f}"
        figures.append(Figure(name, f"{median:.2f}", beside, bool(median <= NEAR_MEDIAN)))
    return report(figures)


if __name__ == "__main__":
    sys.exit(main())
