#!/usr/bin/env python3
"""Measures the export of a soundtrack beside sidplayfp. docs/results.md gives the method."""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import MUSIC, Figure, cost_of, median_of, peak_mebibytes, report, sidplayfp

RUNS = 3
RATE = 48000
RIPS = ["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]


def seconds_of_sound(folder: Path) -> float:
    """Of 16-bit mono files, whose headers are too small to matter."""
    return sum(file.stat().st_size for file in folder.rglob("*.wav")) / (2 * RATE)


def described(cpu: float, folder: Path) -> str:
    files = len(list(folder.rglob("*.wav")))
    return f"{cpu:.1f} s for {files} tracks, {seconds_of_sound(folder) / 60:.1f} minutes"


def sidplayfp_cpu(rips: list[Path], folder: Path) -> float:
    """Renders each subtune for the length that HVSC lists."""
    database = rips[0].parents[2] / "DOCUMENTS/Songlengths.md5"
    lines = database.read_text(encoding="latin-1").splitlines()
    cpu = 0.0
    for rip in rips:
        entry = lines[lines.index(f"; /{rip.relative_to(rip.parents[2])}") + 1]
        for number, length in enumerate(entry.partition("=")[2].split(), 1):
            options = ["-q", "-m", f"-f{RATE}", f"-os{number}", f"-t{length}"]
            file = folder / f"{rip.stem}-{number}.wav"
            cpu += cost_of(sidplayfp(*options, f"-w{file}", rip)).cpu
    return cpu


def speed(sidetrack: Path, rips: list[Path], folder: Path) -> Figure:
    ours, theirs = folder / "ours", folder / "theirs"
    theirs.mkdir()
    export: list[str | Path] = [sidetrack, "export", *rips, "--force", "-o", ours]
    cpu = median_of(RUNS, lambda: cost_of(export).cpu)
    beside = sidplayfp_cpu(rips, theirs)
    return Figure("CPU, World Games as WAV", described(cpu, ours), f"sidplayfp: {described(beside, theirs)}")


def memory(sidetrack: Path, rip: Path, folder: Path, extension: str) -> Figure:
    def megabytes(length: str) -> float:
        export: list[str | Path] = [sidetrack, "export", rip, "--tune", "caber-toss/1"]
        export += ["--length", length, "--force", "-o", folder / f"long.{extension}"]
        return peak_mebibytes(export)

    short, long = megabytes("1:00"), megabytes("30:00")
    name = f"Memory, 30 minutes of {extension.upper()}"
    return Figure(name, f"{long:.1f} MiB", f"1 minute: {short:.1f} MiB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    arguments = parser.parse_args()
    sidetrack = arguments.sidetrack.resolve()
    rips = [arguments.music.resolve() / rip for rip in RIPS]
    with tempfile.TemporaryDirectory() as name:
        figures = [speed(sidetrack, rips, Path(name))]
        figures += [memory(sidetrack, rips[0], Path(name), it) for it in ("wav", "flac")]
    return report(figures)


if __name__ == "__main__":
    sys.exit(main())
