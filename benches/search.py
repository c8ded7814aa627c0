#!/usr/bin/env python3
"""Measures the index of HVSC and each key of a search. docs/results.md gives the method."""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from harness import Command, Figure, cost_of, peak_mebibytes, report, terminal

QUERIES = [
    "last ninja",
    "hülsbeck turrican",
    "ghouls 'n' ghosts",
    "1987 ocean",
    "comando",
    "international karate hubard",
]
ERASE = "\x15"


def indexing(search: Command, cache: Path) -> list[Figure]:
    built = cost_of(search)
    cached = cost_of(search)
    shutil.rmtree(cache)
    return [
        Figure("Building the index", f"{built.cpu:.1f} s of CPU, {peak_mebibytes(search):.0f} MiB"),
        Figure("A search with the index cached", f"{cached.cpu:.1f} s of CPU"),
    ]


def keys(sidetrack: Path, music: Path, folder: Path) -> Figure:
    """The CPU time from each key until the player rests again, drawing included."""
    costs = []
    with terminal([sidetrack, music], {}, folder) as player:
        player.wait_for("MUSICIANS")
        player.press("/")
        player.wait_for("DEMOS")
        player.watch(1)
        while player.load(1) > 0.01:
            pass
        for key in ERASE.join(QUERIES):
            before = player.cpu()
            player.press(key)
            while player.load(0.1) > 0.01:
                pass
            costs.append((player.cpu() - before) * 1000)
    typical, slowest = statistics.median(costs), max(costs)
    return Figure(f"A key of a search, of {len(costs)}", f"{typical:.0f} ms, and at most {slowest:.0f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("music", type=Path, help="the C64Music folder of a whole HVSC")
    arguments = parser.parse_args()
    sidetrack, music = arguments.sidetrack.resolve(), arguments.music.resolve()
    with tempfile.TemporaryDirectory() as name:
        cache = Path(name) / "cache"
        os.environ["XDG_CACHE_HOME"] = str(cache)
        search: Command = [sidetrack, "search", "--hvsc", music, "commando"]
        return report([*indexing(search, cache), keys(sidetrack, music, Path(name))])


if __name__ == "__main__":
    sys.exit(main())
