#!/usr/bin/env python3
"""Times a default export and `list` on random tunes. docs/results.md gives the method."""

import argparse
import random
import sys
import tempfile
import wave
from collections import defaultdict
from pathlib import Path

from harness import Figure, cost_of, report
from lengths import listed_files
from versus import render_peer

# The peer is slow and hardly varies, so it renders this much of every fifth tune.
PEER_SECONDS = 60
PEER_STRIDE = 5


def seconds_in(sound: Path) -> float:
    with wave.open(str(sound)) as file:
        return float(file.getnframes() / file.getframerate())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("earlier", type=Path, help="the binary of release 0.1.0")
    parser.add_argument("music", type=Path, help="a whole HVSC's C64Music folder")
    parser.add_argument("--count", type=int, default=60, help="how many files to draw")
    parser.add_argument("--seed", type=int, default=7, help="another seed draws other tunes")
    arguments = parser.parse_args()
    files = random.Random(arguments.seed).sample(listed_files(arguments.music), arguments.count)
    # In seconds.
    cpu: defaultdict[str, float] = defaultdict(float)
    sound: defaultdict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        for index, file in enumerate(files):
            tune = arguments.music / file[0].path
            first = [tune, "--raw", "--tune=1", "--jobs=1"]
            for name in ("wav", "flac"):
                export = [arguments.sidetrack, "export", *first, "--force", "-o", Path(folder, f"own.{name}")]
                cpu[name] += cost_of(export).cpu
            sound["own"] += seconds_in(Path(folder, "own.wav"))
            cpu["list"] += cost_of([arguments.sidetrack, "list", *first]).cpu
            cpu["earlier"] += cost_of([arguments.earlier, "list", *first]).cpu
            # With no ROMs, the peer cannot play every RSID.
            if index % PEER_STRIDE == 0 and tune.read_bytes().startswith(b"PSID"):
                cpu["peer"] += render_peer(tune, 1, PEER_SECONDS, Path(folder, "peer.wav"))
                sound["peer"] += PEER_SECONDS
    peer = sound["peer"] / cpu["peer"]
    figures = [
        Figure(
            f"A default export as {name.upper()}",
            f"{sound['own'] / cpu[name] / peer:.1f} times reSIDfp",
            f"{sound['own'] / cpu[name]:.0f} and {peer:.1f} times real time",
        )
        for name in ("wav", "flac")
    ]
    ours = f"{cpu['list'] / len(files):.3f} s a file, {cpu['earlier'] / cpu['list']:.1f} times as fast"
    return report([*figures, Figure("`list`", ours, f"0.1.0: {cpu['earlier'] / len(files):.3f} s")])


if __name__ == "__main__":
    sys.exit(main())
