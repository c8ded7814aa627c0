#!/usr/bin/env python3
"""Fits the steady gains of src/audio/analogue.rs to Mahoney's tables for real chips, by least squares.

A table's values give evenly spaced levels. Each voice's offset reaches the mixer through the steady
gains of the filter's outputs, so the levels that volume_levels.py measures are linear in those.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from audio_distance import Floats
from volume_levels import distortion, levels, read_table


@dataclass(frozen=True)
class Mixer:
    """A model's numbers in analogue.rs."""

    voice_offset: float
    mixer_load: float
    volume_bow: float
    loudness: float

    def levers(self) -> Floats:
        """For each value, what a unit of the low-, band- and high-pass steady gain adds to its level."""
        values = np.arange(256)
        outputs = values[:, None] >> np.arange(4, 7) & 1
        # The external input always goes round the filter, and so does voice 3 unless it is off.
        inputs = outputs.sum(axis=1) + 2 - (values >> 7)
        share = (values & 15) / 15
        volume = self.loudness * share * (1 + self.volume_bow * (1 - share))
        gain = volume / (1 + self.mixer_load * (inputs - 4))
        return np.asarray(2 * self.voice_offset * gain[:, None] * outputs)


MIXERS = {"6581": Mixer(0.317, 0.074, 0.195, 0.22), "8580": Mixer(-0.055, 0.0, 0.02, 0.19)}


def changes(values: list[int], measured: Floats, levers: Floats) -> Floats:
    """What to add to each gain. Steps beyond the chip's reach repeat its lowest value, and are left out."""
    steps = np.arange(values.count(values[0]) - 1, len(values))
    written = np.array(values)[steps]
    terms = np.c_[measured[written], levers[written], np.ones(len(steps))]
    scale, *scaled, _ = np.linalg.lstsq(terms, steps, rcond=None)[0]
    return np.asarray(np.array(scaled) / scale)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary whose gains are to be changed")
    parser.add_argument("tables", type=Path, help="the folder of Mahoney's volume tables")
    arguments = parser.parse_args()
    for model, mixer in MIXERS.items():
        values, measured = read_table(arguments.tables, model), levels(arguments.sidetrack, model)
        added = changes(values, measured, mixer.levers())
        before, after = distortion(values, measured), distortion(values, measured + mixer.levers() @ added)
        print(f"{model}: add {np.round(added, 3).tolist()} to steady_gains: {before:.1%} becomes {after:.1%}")


if __name__ == "__main__":
    main()
