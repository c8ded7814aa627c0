#!/usr/bin/env python3
"""Times each command and format on a small and a large input, beside release 0.1.0's."""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Command, cost_of, psid, sid_writes

PLAIN_TUNE = "MUSICIANS/D/Daglish_Ben/Last_Ninja.sid"
SAMPLE_TUNE = "MUSICIANS/G/Galway_Martin/Arkanoid.sid"
SMALL_FOLDER, LARGE_FOLDER = "MUSICIANS/G/Galway_Martin", "MUSICIANS/B/Bayliss_Richard"
FORMATS = ("wav", "flac", "ogg", "midi", "musicxml", "log")


@dataclass(frozen=True)
class Row:
    name: str
    small: Command
    large: Command


def endless_tunes(count: int) -> bytes:
    """Each strikes a note of a random pitch in every eighth call, and so neither ends nor loops."""
    writes = sid_writes([(0x18, 15), (6, 0xF0)])
    init = bytes.fromhex("85fb 85fc 85fd") + writes + b"\x60"
    # Counts calls in $FB, and takes the pitch from a shift register in $FC to $FE.
    step = "06fc 26fd 26fe a5fc b002 491b 85fc"
    play = f"e6fb a5fb 2907 d01b {step} 8d01d4 a920 8d04d4 a921 8d04d4 60"
    tune = psid("6581", [init, bytes.fromhex(play)])
    return tune[:14] + count.to_bytes(2, "big") + tune[16:]


def rows(music: Path, folder: Path) -> list[Row]:
    plain: Command = [music / PLAIN_TUNE, "--raw", "-t1"]
    samples: Command = [music / SAMPLE_TUNE, "--raw", "-t1"]
    one, many = folder / "one.sid", folder / "many.sid"
    one.write_bytes(endless_tunes(1))
    many.write_bytes(endless_tunes(256))

    def export(name: str, *options: str | Path) -> Row:
        short: Command = ["export", *plain, "--length=30", "--force", *options]
        return Row(name, short, ["export", *samples, "--length=300", "--force", *options])

    def whole(name: str, *command: str | Path) -> Row:
        return Row(name, [*command, *plain], [*command, *samples])

    scan: Command = ["scan", "--force", "-o", folder / "a.toml"]
    check: Command = ["check", "--length=1"]
    return [
        *(export(f"`-f {name}`", "-f", name, "-o", folder) for name in FORMATS),
        export("`--stems`", "--stems", "-o", folder),
        export("`--normalize`", "--normalize", "-o", folder),
        whole("`-f sid`", "export", "-f", "sid", "--force", "-o", folder),
        whole("`list`", "list"),
        whole("`compare`", "compare"),
        Row("`scan`", [*scan, music / PLAIN_TUNE], [*scan, music / SAMPLE_TUNE]),
        Row("`list`, 1 and 256 endless subtunes", ["list", one], ["list", many]),
        Row("`check`", [*check, music / SMALL_FOLDER], [*check, music / LARGE_FOLDER]),
    ]


def cpu_time(binary: Path, arguments: Command) -> str:
    """A dash where the binary lacks the command or the format."""
    try:
        return f"{cost_of([binary, *arguments, '--jobs=1']).cpu:.2f}"
    except subprocess.CalledProcessError:
        return "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("earlier", type=Path, help="the binary of release 0.1.0")
    parser.add_argument("music", type=Path, help="a whole HVSC's C64Music folder")
    arguments = parser.parse_args()
    print("| Command | Small | 0.1.0 | Large | 0.1.0 |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(arguments.music, Path(folder)):
            binaries = (arguments.sidetrack, arguments.earlier)
            times = (cpu_time(binary, size) for size in (row.small, row.large) for binary in binaries)
            print(f"| {row.name} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
