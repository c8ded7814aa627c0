#!/usr/bin/env python3
"""Compares the register log with libsidplayfp's states, on random PSIDs. docs/results.md gives the method."""

import argparse
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Command, Figure, report

SECONDS = 30
REGISTERS = 25
CLAIMED = 298 / 300


@dataclass(frozen=True)
class State:
    """A chip's registers, as the oracle saw them."""

    milliseconds: int
    chip: int
    registers: bytes


def output_of(command: Command) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def is_psid(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(4) == b"PSID"


def their_states(text: str) -> list[State]:
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return [State(int(time), int(chip), bytes.fromhex(values)) for time, chip, values in rows]


def our_states(sidetrack: Path, tune: Path) -> dict[int, list[bytes]]:
    """For each chip, its registers after each write."""
    subtune = max(int.from_bytes(tune.read_bytes()[0x10:0x12], "big"), 1)
    command: list[str | Path] = [sidetrack, "export", tune, "--raw", "--tune", str(subtune)]
    log = output_of([*command, "--format", "log", "--length", str(SECONDS + 1), "-o", "-"])
    registers: dict[int, bytearray] = defaultdict(lambda: bytearray(REGISTERS))
    states: dict[int, list[bytes]] = defaultdict(list)
    for line in log.splitlines()[1:]:
        chip, register, value = map(int, line.split()[2:])
        if register < REGISTERS:
            registers[chip][register] = value
            states[chip].append(bytes(registers[chip]))
    return states


def missed(theirs: Iterable[State], ours: dict[int, list[bytes]]) -> list[State]:
    """Their states that are not found, in order, among ours."""
    places: dict[int, int] = defaultdict(int)
    misses = []
    for state in theirs:
        try:
            places[state.chip] = ours[state.chip].index(state.registers, places[state.chip]) + 1
        except ValueError:
            misses.append(state)
    return misses


def difference(sidetrack: Path, tune: Path, theirs: list[State]) -> str | None:
    try:
        misses = missed(theirs, our_states(sidetrack, tune))
    except subprocess.CalledProcessError as error:
        return str(error.stderr).strip()
    if not misses:
        return None
    return f"{len(misses)} of {len(theirs)} states differ, from {misses[0].milliseconds} ms"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("hvsc", type=Path, help="HVSC's root")
    parser.add_argument("--oracle", type=Path, help="sid_oracle; without it, only cached tunes are compared")
    parser.add_argument(
        "--cache", type=Path, required=True, help="a folder for the list of tunes and the oracle's outputs"
    )
    parser.add_argument("--count", type=int, default=300, help="the tunes to pick for a new cache")
    parser.add_argument("--seed", type=int, default=7, help="how to pick them")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    listed = options.cache / "list.txt"
    if not listed.exists():
        psids = [file for file in sorted(options.hvsc.rglob("*.sid")) if is_psid(file)]
        chosen = random.Random(options.seed).sample(psids, options.count)
        listed.write_text("".join(f"{file.relative_to(options.hvsc)}\n" for file in chosen))
    tunes = [options.hvsc / name for name in listed.read_text().splitlines()]

    def agrees(tune: Path) -> bool | None:
        name = tune.relative_to(options.hvsc)
        cached = options.cache / f"{'__'.join(name.parts)}.txt"
        if not (cached.exists() and cached.stat().st_size):
            if not options.oracle:
                return None
            cached.write_text(output_of([options.oracle.resolve(), tune, "--seconds", str(SECONDS)]))
        found = difference(options.sidetrack.resolve(), tune, their_states(cached.read_text()))
        if found:
            print(f"{name}: {found}", flush=True)
        return found is None

    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = [verdict for verdict in pool.map(agrees, tunes) if verdict is not None]
    if not verdicts:
        parser.error("the cache holds none of these tunes: give --oracle")
    same, count = sum(verdicts), len(verdicts)
    title = f"PSIDs with the same states for {SECONDS} s"
    return report([Figure(title, f"{same} of {count}", "libsidplayfp", same / count >= CLAIMED)])


if __name__ == "__main__":
    sys.exit(main())
