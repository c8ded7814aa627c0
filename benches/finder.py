#!/usr/bin/env python3
"""Searches real programs for their drivers, and times the search. docs/results.md gives the method."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import Figure, cost_of, report, sidplayfp
from programs import KNOWN_TUNES, MATCHING_SHARE, Phrase, played, run, tally

PEER_SECONDS = 60


def found_music(sidetrack: Path, program: Path, profile: Path) -> list[set[Phrase]]:
    """The phrases of each piece of music that a driver plays: none is a recording."""
    listed = run(sidetrack, "list", program, "--profile", profile, "--json", "--tune", "music").stdout
    ids = [tune["id"] for tune in json.loads(listed or "[]") if tune["id"].startswith("driver")]
    return played(sidetrack, program, 30, "--profile", str(profile), "--tune", ",".join(ids)) if ids else []


def search(sidetrack: Path, program: Path, profile: Path) -> float:
    """Writes the profile, and gives the CPU time that it took. No length is measured."""
    script = 'exec "$0" scan "$1" -o - > "$2"'
    return cost_of(["sh", "-c", f"({script}) || true", sidetrack, program, profile]).cpu


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("programs", type=Path, help="a folder with a checkout of each repository")
    parser.add_argument("music", type=Path, help="the C64Music folder of the whole HVSC")
    arguments = parser.parse_args()
    sidetrack, music = arguments.sidetrack.resolve(), arguments.music
    outcomes, times = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch) / "found.toml"
        for tune, programs in KNOWN_TUNES.items():
            known = set().union(*played(sidetrack, music / f"MUSICIANS/{tune}.sid", 300, "--raw"))
            for program in programs:
                times.append(search(sidetrack, arguments.programs / program, profile))
                heard = found_music(sidetrack, arguments.programs / program, profile)
                share = max((len(it & known) / len(it) for it in heard if it), default=0.0)
                print(f"{share:4.0%} {times[-1]:5.2f} s {len(heard):3} tunes {program}", file=sys.stderr)
                outcomes[program] = share >= MATCHING_SHARE
        peer = sidplayfp("-q", f"-t{PEER_SECONDS}", f"-w{scratch}/peer.wav")
        beside = cost_of([*peer, music / "MUSICIANS/D/Deek/Follow_Us.sid"]).cpu
    median = statistics.median(times)
    speed = Figure(
        "CPU time to search the median program",
        f"{median:.1f} s (slowest {max(times):.1f} s)",
        f"sidplayfp: {beside:.1f} s for one minute",
    )
    return report([tally("Programs whose known tune is found through its driver", outcomes, 1.0), speed])


if __name__ == "__main__":
    sys.exit(main())
