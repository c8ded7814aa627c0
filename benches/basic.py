#!/usr/bin/env python3
"""Measures BASIC beside machine code. docs/results.md gives the method."""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import Figure, cost_of, median_of, report

RUNS = 3
TIMED_SECONDS = 60
FOR, NEXT, GOTO, POKE, PRINT, TO = b"\x81", b"\x82", b"\x89", b"\x97", b"\x99", b"\xa4"
PLUS, TIMES, EQUALS, RND = b"\xaa", b"\xac", b"\xb2", b"\xbb"
# Each is the text of line 1, which then begins again.
LINES = {
    "An empty loop": FOR + b"I" + EQUALS + b"1" + TO + b"10000:" + NEXT,
    "Arithmetic and POKE": POKE + b"54272," + RND + b"(1)" + TIMES + b"200" + PLUS + b"A(3)",
    "Printing and scrolling": PRINT + b'"SIDETRACK"A',
    "Nothing but GOTO": b"",
}
# A program that never idles, with the screen, the KERNAL's interrupt and eight sprites on.
BUSY = bytes.fromhex(
    "0108 0b08 0a00 9e32303631 000000"  # 10 SYS 2061
    "a9ff 8d15d0"  # LDA #$FF: STA $D015
    "bd0020 6903 9d0020"  # loop: LDA $2000,X: ADC #3: STA $2000,X
    "e8 4c1208"  # INX: JMP loop
)


def program(text: bytes) -> bytes:
    line = b"\x01\x00" + text + b":" + GOTO + b"1\x00"
    return b"\x01\x08" + (0x0803 + len(line)).to_bytes(2, "little") + line + b"\x00\x00"


def speed(sidetrack: Path, file: Path, contents: bytes) -> float:
    """In emulated seconds a CPU second."""
    file.write_bytes(contents)
    command: list[str | Path] = [sidetrack, "export", file, "--raw", "--format", "log", "-o", "-"]
    command += ["--length", str(TIMED_SECONDS)]
    return TIMED_SECONDS / median_of(RUNS, lambda: cost_of(command).cpu)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    sidetrack = parser.parse_args().sidetrack.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "timed.prg"
        peer = speed(sidetrack, file, BUSY)
        speeds = {name: speed(sidetrack, file, program(text)) for name, text in LINES.items()}
    beside = f"machine code, {peer:.0f}"
    return report([Figure(name, f"{ours:.0f} times real time", beside) for name, ours in speeds.items()])


if __name__ == "__main__":
    sys.exit(main())
