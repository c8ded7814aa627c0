#!/usr/bin/env python3
"""Measures short, long and parallel exports. docs/results.md gives the method."""

import argparse
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from harness import MUSIC, Command, Figure, cost_of, median_of, peak_mebibytes, report, sidplayfp

SHORT_TUNE = "MUSICIANS/H/Hubbard_Rob/Commando.sid"
SAMPLE_TUNE = "MUSICIANS/H/Hubbard_Rob/Skate_or_Die_intro.sid"


def one_second(sidetrack: Path, tune: Path, folder: Path, runs: int) -> Figure:
    ours: Command = [sidetrack, "export", tune, "-t1", "--length=1", "--force", "-o", folder / "a.wav"]
    theirs = sidplayfp("-q", "-m", "-f48000", "-os1", "-t1", f"-w{folder}/b.wav", tune)
    cpu = median_of(runs, lambda: cost_of(ours).cpu)
    beside = median_of(runs, lambda: cost_of(theirs).cpu)
    return Figure("CPU, a 1 s export", f"{cpu * 1000:.0f} ms", f"sidplayfp: {beside * 1000:.0f} ms")


def long_export(sidetrack: Path, tune: Path, minutes: int, runs: int) -> list[Figure]:
    def export(seconds: int) -> Command:
        return [sidetrack, "export", tune, "-t1", f"--length={seconds}", "-o", "-"]

    whole, tenth = export(minutes * 60), export(minutes * 6)
    long = median_of(runs, lambda: cost_of(whole).cpu)
    short = median_of(runs, lambda: cost_of(tenth).cpu)
    peak = peak_mebibytes(whole)
    name, part = f"{minutes} minutes with samples", f"{minutes / 10:g} minutes"
    return [
        Figure(f"Memory, {name}", f"{peak:.1f} MiB", f"{part}: {peak_mebibytes(tenth):.1f} MiB"),
        Figure(f"CPU, {name}", f"{long:.1f} s, {long / short:.1f} times", f"{part}: {short:.2f} s"),
    ]


def batch(sidetrack: Path, music: Path, count: int, folder: Path, runs: int) -> Figure:
    """Measures and writes the first tune of each of some random files."""
    files = sorted(music.rglob("*.sid"))
    for file in random.Random(1).sample(files, min(count, len(files))):
        copy = folder / "batch" / file.relative_to(music)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)

    def seconds(cores: list[int]) -> float:
        shutil.rmtree(folder / "out", ignore_errors=True)
        pinned = ["taskset", "-c", ",".join(map(str, cores))]
        options = ["--raw", "-t1", f"--jobs={len(cores)}", f"--output={folder}/out"]
        return cost_of([*pinned, sidetrack, "export", folder / "batch", *options]).wall

    cores = sorted(os.sched_getaffinity(0))
    one = median_of(runs, lambda: seconds(cores[:1]))
    two = median_of(runs, lambda: seconds(cores[:2]))
    return Figure(
        f"A folder of {min(count, len(files))} tunes on two cores",
        f"{two:.1f} s, {one / two:.2f} times as fast",
        f"one core: {one:.1f} s",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    parser.add_argument("--minutes", type=int, default=60, help="the length of the long export")
    parser.add_argument("--files", type=int, default=30, help="the size of the batch")
    parser.add_argument("--runs", type=int, default=3, help="each time is the median of this many")
    arguments = parser.parse_args()
    sidetrack, music, runs = arguments.sidetrack.resolve(), arguments.music.resolve(), arguments.runs
    with tempfile.TemporaryDirectory() as name:
        figures = [
            one_second(sidetrack, music / SHORT_TUNE, Path(name), runs),
            *long_export(sidetrack, music / SAMPLE_TUNE, arguments.minutes, runs),
            batch(sidetrack, music, arguments.files, Path(name), runs),
        ]
    return report(figures)


if __name__ == "__main__":
    sys.exit(main())
