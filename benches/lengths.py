#!/usr/bin/env python3
"""Compares measured lengths with HVSC's on random tunes. docs/results.md gives the method."""

import argparse
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import Figure, report

CLAIMED = 133 / 150


@dataclass(frozen=True)
class Tune:
    path: str
    number: int
    listed: float

    def agrees_with(self, seconds: float | None) -> bool:
        return seconds is not None and abs(seconds - self.listed) <= max(2, self.listed / 20)


def listed_files(music: Path) -> list[list[Tune]]:
    lines = (music / "DOCUMENTS/Songlengths.md5").read_text(encoding="latin-1").splitlines()
    files = []
    for comment, entry in zip(lines, lines[1:]):
        if comment.startswith("; /") and (music / comment[3:]).is_file():
            times = (time.partition(":") for time in entry.partition("=")[2].split())
            lengths = (60 * int(minutes) + float(seconds) for minutes, _, seconds in times)
            files.append([Tune(comment[3:], *numbered) for numbered in enumerate(lengths, 1)])
    return files


def measure(sidetrack: Path, music: Path, tune: Tune) -> tuple[float | None, str]:
    """The length and the kind of ending."""
    options = ["--raw", "--json", "--tune", str(tune.number)]
    listing = subprocess.run([sidetrack, "list", music / tune.path, *options], capture_output=True)
    if listing.returncode != 0:
        return None, "failed"
    (row,) = json.loads(listing.stdout)
    return row["seconds"], row["ending"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("music", type=Path, help="a whole HVSC's C64Music folder")
    parser.add_argument("--count", type=int, default=150, help="how many files to draw")
    parser.add_argument("--seed", type=int, default=3, help="another seed draws other tunes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="tunes measured at once")
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    files = dice.sample(listed_files(arguments.music), arguments.count)
    tunes = [dice.choice(file) for file in files]
    measured = partial(measure, arguments.sidetrack.resolve(), arguments.music)
    hits = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for tune, (seconds, ending) in zip(tunes, pool.map(measured, tunes)):
            if tune.agrees_with(seconds):
                hits += 1
            else:
                miss = f"{tune.path}, tune {tune.number}: listed {tune.listed:g}"
                print(f"{miss}, measured {seconds} ({ending})", file=sys.stderr)
    share = hits / len(tunes)
    name = "Lengths within 2 s or 5% of HVSC's"
    return report([Figure(name, f"{share:.1%}", f"{len(tunes)} tunes", share >= CLAIMED)])


if __name__ == "__main__":
    sys.exit(main())
