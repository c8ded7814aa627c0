#!/usr/bin/env python3
"""Compares measured lengths with HVSC's on random tunes. docs/results.md gives the method."""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from harness import Figure, report

CLAIMED = 0.9
CLAIMED_WITH_SAMPLES = 0.8
# A tune plays samples if it writes to one register so many times in its first seconds.
OPENING_SECONDS = 20
SAMPLE_WRITES = 20_000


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


def has_samples(sidetrack: Path, music: Path, tune: Tune) -> bool:
    with (music / tune.path).open("rb") as file:
        if file.read(4) != b"RSID":
            return False
    options = ["--raw", f"--tune={tune.number}", f"--length={OPENING_SECONDS}", "--format=log", "-o-"]
    log = subprocess.run([sidetrack, "export", music / tune.path, *options], capture_output=True)
    registers = Counter(line.split()[-2] for line in log.stdout.splitlines())
    return max(registers.values(), default=0) >= SAMPLE_WRITES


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
    parser.add_argument("--count", type=int, default=500, help="how many files to draw")
    parser.add_argument("--seed", type=int, default=4, help="another seed draws other tunes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="tunes measured at once")
    parser.add_argument("--samples", action="store_true", help="draw only RSIDs that play samples")
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    files = listed_files(arguments.music)
    dice.shuffle(files)
    drawn: Iterable[Tune] = map(dice.choice, files)
    if arguments.samples:
        drawn = filter(partial(has_samples, arguments.sidetrack.resolve(), arguments.music), drawn)
    tunes = list(islice(drawn, arguments.count))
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
    claimed = CLAIMED_WITH_SAMPLES if arguments.samples else CLAIMED
    name = "Lengths within 2 s or 5% of HVSC's"
    return report([Figure(name, f"{share:.1%}", f"{len(tunes)} tunes", share >= claimed)])


if __name__ == "__main__":
    sys.exit(main())
