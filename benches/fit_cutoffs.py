#!/usr/bin/env python3
"""Fits the CURVE_ constants of src/audio/analogue.rs to real 6581s, by a seeded random search.

It works on the transistor's conductance at rest, which is quick, and turns that into a measured
cutoff by what cutoff.py finds at the default curve. cutoff.py then judges the result.
"""

import argparse
from pathlib import Path

import numpy as np
from audio_distance import Floats
from cutoff import CLAIMED, CUTOFFS, median_of, octaves_apart, real_chips, rendered

# The 6581's numbers in analogue.rs.
HEADROOM, CONTROL, KNEE, TAIL = 4.2, (1.55, 3.27), 0.224, 0.0528
HERTZ_PER_VOICE, FLOOR_HERTZ, BIT_RATIO = 74_700.0, 313.0, 1.866
CURVES = [-1.0, -0.7, -0.2, 0.0, 1.0]
MEDIAN = -0.5
# The shift, and the factors of the tail and the floor, at each curve but 0.
FIRST_GUESS = np.array([[-0.68, 1.9, 0.64], [-0.33, 1.9, 0.77], [-0.12, 1.5, 0.96], [0.2, 1.9, 1.6]])
ROUNDS = 6000


def ladder(value: int) -> float:
    return float(sum((value >> bit & 1) * BIT_RATIO**bit for bit in range(11)))


LEVELS = np.array([ladder(cutoff) / ladder(2047) for cutoff in CUTOFFS])


def gate_drop(level: Floats | float) -> Floats:
    control = CONTROL[0] + (CONTROL[1] - CONTROL[0]) * level
    return np.asarray(np.hypot(HEADROOM - control, HEADROOM) / np.sqrt(2))


def conductances(points: Floats, curves: Floats) -> Floats:
    """In hertz: a row for each curve."""
    points = np.insert(points, CURVES.index(0.0), [0, 1, 1], axis=0)
    shift, tail, floor = (np.interp(curves, CURVES, column)[:, None] for column in points.T)
    lead = np.maximum(gate_drop(KNEE) - gate_drop(LEVELS + shift) + TAIL * tail, 0)
    within = np.minimum(lead, 2 * TAIL * tail)
    opening = lead - within + within**2 / (4 * TAIL * tail)
    return np.asarray(FLOOR_HERTZ * floor + HERTZ_PER_VOICE * opening)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to calibrate by")
    parser.add_argument("table", type=Path, help="the cutoffs of real chips, as for cutoff.py")
    arguments = parser.parse_args()
    real = real_chips(arguments.table, "6581")
    median = median_of(real)
    usual = np.log(conductances(FIRST_GUESS, np.zeros(1))[0])
    measured = np.log(rendered(arguments.sidetrack, "6581", "0"))
    # Under the floor the two are in proportion. Near the knee the noise itself moves the cutoff.
    known = np.r_[usual[0] - 1, usual[0], usual[4:16]]
    found = np.r_[measured[0] - 1, measured[0], measured[4:16]]

    def cutoffs(points: Floats, curves: Floats) -> Floats:
        return np.asarray(np.exp(np.interp(np.log(conductances(points, curves)), known, found)))

    def cost(points: Floats) -> float:
        ours = cutoffs(points, np.linspace(-1, 1, 21))
        nearest = np.sort(octaves_apart(ours[:, None], real).min(axis=0))
        off_median = octaves_apart(cutoffs(points, np.array([MEDIAN]))[0], median)
        # A brighter setting must be no darker anywhere.
        darkening = max(0.0, -np.diff(np.log2(ours), axis=0).min())
        last_claimed = nearest[CLAIMED["6581"] - 1]
        return float(last_claimed + nearest.mean() + 0.3 * off_median + 3 * darkening)

    dice, best, least = np.random.default_rng(1), FIRST_GUESS, cost(FIRST_GUESS)
    for _ in range(ROUNDS):
        moves = dice.normal(0, 0.08, best.shape) * (dice.random(best.shape) < 0.3)
        if (tried := cost(points := best * np.exp(moves))) < least:
            best, least = points, tried
    for name, column in zip(("SHIFTS", "TAILS", "FLOORS"), best.T):
        print(f"CURVE_{name}, without that at 0: {np.round(column, 3).tolist()}")


if __name__ == "__main__":
    main()
