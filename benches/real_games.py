#!/usr/bin/env python3
"""What Sidetrack finds in real games, against their rips in HVSC.

Usage: real_games.py SIDETRACK MANIFEST REPOSITORIES --music C64Music [--only REGEX] [--jobs N] [--keep DIR]

MANIFEST has a heading and a row for each game, with tabs between the columns repository, path,
container, category, hvsc, title and cause.
REPOSITORIES holds a clone of each repository in the manifest, as `owner+name` or
`owner+name/repo`. No work tree is needed. `--keep` leaves the games in DIR.

Music is compared by its phrases: runs of intervals on one voice in the first 20 s, so that
PAL and NTSC note tables agree. An effect is compared by the voice settings that it goes
through. Neither proves that a tune is whole: that takes a longer look.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

LENGTHS = "DOCUMENTS/Songlengths.md5"

SECONDS = 20
SLOW_SECONDS = 75  # For a game whose main tune has no melody yet in SECONDS.
MOST_SUBTUNES = 12  # Of each kind, so that one long rip does not outweigh the rest.
MOST_COMPARED = 100
TIMEOUT = 120
CALL_GAP = 2500  # Cycles without a write that end one call of a driver.
EFFECT_CYCLES = 2_000_000

Phrases = frozenset[tuple[int, ...]]
Tune = dict[str, Any]


class Game(NamedTuple):
    repository: str  # owner/name, or owner/name@commit
    path: str  # A game's sides are separated by ";".
    container: str
    category: str
    hvsc: str
    title: str
    cause: str  # A note on what makes it hard.


class Run(NamedTuple):
    status: int
    out: str
    err: str
    cpu: float


class Heard(NamedTuple):
    struck: Phrases  # Five notes, each begun by the gate.
    moving: Phrases  # Nine pitches, however they were reached.
    settings: Phrases  # Waveform, envelope and frequency of any gated voice, in the first 2 s.


class Known(NamedTuple):
    music: list[Heard]  # The main tune is first.
    effects: list[Heard]
    seconds: int


@dataclass
class Result:
    game: Game
    listing: Run
    tunes: list[Tune]
    music: list[bool] = field(default_factory=list)
    effects: list[bool] = field(default_factory=list)
    in_rip: list[bool] = field(default_factory=list)  # For each tune listed as the game's own music.

    @property
    def main(self) -> bool:
        return self.music[:1] == [True]

    @property
    def junk(self) -> int:
        """Count what fails when played, is a "tune" of under a second, or an "effect" of over a minute."""

        def is_junk(tune: Tune) -> bool:
            seconds = tune["seconds"]
            if tune["kind"] == "effect":
                return "fault" in tune or seconds is not None and seconds > 60
            return "fault" in tune or seconds is not None and seconds < 1

        return sum(map(is_junk, self.tunes))


def sidetrack(binary: Path, *args: object) -> Run:
    """Run one process with no saved profile, cache or HVSC in sight."""
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "HVSC_"))}
        out, err = Path(home, "out"), Path(home, "err")
        with out.open("wb") as stdout, err.open("wb") as stderr:
            command = ["timeout", str(TIMEOUT), str(binary), *map(str, args), "-j", "1"]
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=env | {"HOME": home}
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        cpu = usage.ru_utime + usage.ru_stime
        return Run(process.returncode, out.read_text(), err.read_text(errors="replace"), cpu)


def read(repositories: Path, repository: str, path: str) -> bytes:
    name, _, commit = repository.partition("@")
    home = repositories / name.replace("/", "+")
    if not home.exists():
        sys.exit(f"not measured: {name} is not in {repositories}")
    clone = home / "repo" if (home / "repo").exists() else home
    return subprocess.check_output(["git", "-C", clone, "show", f"{commit or 'HEAD'}:{path}"])


def unpack(game: Game, repositories: Path, folder: Path) -> list[Path]:
    """Write a game's files into a folder. Some repositories keep one as a C array."""
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for path in game.path.split(";"):
        data = read(repositories, game.repository, path)
        if path.endswith(".h"):
            data = bytes(
                int(byte, 16) for byte in re.findall(rb"0x([0-9a-fA-F]{2})\b", data[data.index(b"{") :])
            )
        files.append(folder / Path(path).name.removesuffix(".h"))
        files[-1].write_bytes(data)
    return files


def phrases(voices: Iterable[Sequence[float]], length: int, variety: int) -> Phrases:
    """Return every run of so many intervals that has at least `variety` different ones."""
    runs: set[tuple[int, ...]] = set()
    for pitches in voices:
        steps = [round(after - before) for before, after in pairwise(pitches)]
        runs.update(tuple(steps[at : at + length]) for at in range(len(steps) - length + 1))
    return frozenset(run for run in runs if len(set(run)) >= variety)


def hear(log: Path) -> Heard:
    registers = [0] * 32
    gated = [False] * 3
    struck: list[list[float]] = [[], [], []]
    moving: list[list[float]] = [[], [], []]
    settings: list[tuple[int, tuple[int, ...]]] = []

    def end_call(cycle: int) -> None:
        for voice in range(3):
            low, high, _, _, control, attack, sustain = registers[7 * voice : 7 * voice + 7]
            if low or high:
                pitch = 12 * math.log2(low | high << 8)
                if gated[voice]:
                    struck[voice].append(pitch)
                if control & 0x70 and (not moving[voice] or abs(pitch - moving[voice][-1]) > 0.7):
                    moving[voice].append(pitch)
                if control & 0xF0 and (control & 1 or gated[voice]):
                    settings.append((cycle, (control >> 4, attack, sustain, high, low)))
            gated[voice] = False

    last = 0
    for line in log.read_text().splitlines()[1:]:
        _, cycle, chip, register, value = map(int, line.split("\t"))
        if chip or register > 20:
            continue
        if cycle - last > CALL_GAP:
            end_call(last)
        last = cycle
        if register % 7 == 4 and value & ~registers[register] & 1:
            gated[register // 7] = True
        registers[register] = value
    end_call(last)
    early = frozenset(setting for cycle, setting in settings if cycle < settings[0][0] + EFFECT_CYCLES)
    return Heard(phrases(struck, 4, 2), phrases(moving, 8, 3), early)


def same_music(known: Heard, heard: Heard) -> bool:
    if len(known.struck) >= 8:
        return len(known.struck & heard.struck) >= len(known.struck) / 2
    return len(known.moving & heard.moving) >= len(known.moving) / 2


def same_effect(known: Heard, heard: Heard) -> bool:
    return len(known.settings & heard.settings) >= 0.6 * len(known.settings | heard.settings)


def hear_all(binary: Path, numbers: Iterable[int], seconds: int, *args: object) -> dict[int, list[Heard]]:
    """Export the tunes' logs. Each album of the input has its own tune of a number."""
    heard: dict[int, list[Heard]] = {}
    with tempfile.TemporaryDirectory() as folder:
        chosen = ",".join(map(str, sorted(set(numbers))))
        sidetrack(binary, "export", *args, "-t", chosen, "-f", "log", "--length", seconds, "-o", folder)
        for log in Path(folder).rglob("*.tsv"):
            heard.setdefault(int(log.name.split()[0]), []).append(hear(log))
    return heard


class Judge:
    def __init__(self, binary: Path, repositories: Path, music: Path, keep: Path | None = None) -> None:
        self.binary, self.repositories, self.music, self.keep = binary.resolve(), repositories, music, keep
        lines = (music / LENGTHS).read_text("latin-1").splitlines()
        self.lengths = {
            name[3:]: [
                60 * int(minutes) + float(rest) for minutes, rest in re.findall(r"(\d+):([\d.]+)", times)
            ]
            for name, times in pairwise(lines)
            if name.startswith("; /")
        }

    def rip(self, path: str, seconds: int) -> tuple[list[Heard], list[Heard], bool]:
        """Return a rip's music, start song first; its effects; and whether the start song needs longer."""
        data = (self.music / path).read_bytes()
        count, start = int.from_bytes(data[14:16], "big"), int.from_bytes(data[16:18], "big")
        with tempfile.NamedTemporaryFile(suffix=".sid") as file:
            Path(file.name).write_bytes(data)
            heard = hear_all(self.binary, [start, *range(1, min(count, 40) + 1)], seconds, file.name, "--raw")
        lengths = dict(enumerate(self.lengths.get(path, []), 1))
        music, effects, is_slow = [], [], False
        for number in sorted(heard, key=lambda number: (number != start, number)):
            tune, length = heard[number][0], lengths.get(number, 3)
            if len(tune.struck) >= 8 and length >= 3 or len(tune.moving) >= 40 and length >= 15:
                music.append(tune)
            elif tune.settings and length <= 10:
                effects.append(tune)
            elif number == start:
                is_slow = length > 2 * SECONDS
        return music, effects, is_slow

    def known(self, game: Game) -> Known:
        paths = game.hvsc.split(";") if game.hvsc else []
        rips, seconds = [self.rip(path, SECONDS) for path in paths], SECONDS
        if rips and rips[0][2]:
            rips, seconds = [self.rip(path, SLOW_SECONDS) for path in paths], SLOW_SECONDS
        return Known(
            [tune for rip in rips for tune in rip[0]], [tune for rip in rips for tune in rip[1]], seconds
        )

    def measure(self, game: Game) -> Result:
        known = self.known(game)
        with tempfile.TemporaryDirectory() as scratch:
            folder = (self.keep or Path(scratch)) / game.repository.replace("/", "+")
            inputs, profile = unpack(game, self.repositories, folder), Path(scratch, "game.toml")
            listing = sidetrack(self.binary, "scan", *inputs, "--json", "-o", profile)
            tunes: list[Tune] = json.loads(listing.out or "[]")
            compared = sorted(tunes, key=lambda tune: tune["kind"] == "effect")[:MOST_COMPARED]
            heard: dict[int, list[Heard]] = {}
            if compared and (known.music or known.effects):
                again = ["--profile", profile] if profile.exists() else []
                heard = hear_all(
                    self.binary, (tune["number"] for tune in compared), known.seconds, *inputs, *again
                )
        every = [tune for same_number in heard.values() for tune in same_number]
        result = Result(game, listing, tunes)
        result.music = [any(same_music(tune, ours) for ours in every) for tune in known.music[:MOST_SUBTUNES]]
        result.effects = [
            any(same_effect(tune, ours) for ours in every) for tune in known.effects[:MOST_SUBTUNES]
        ]
        if known.music:
            result.in_rip = [
                any(
                    same_music(theirs, ours)
                    for theirs in known.music
                    for ours in heard.get(tune["number"], [])
                )
                or any(
                    same_effect(theirs, ours)
                    for theirs in known.effects
                    for ours in heard.get(tune["number"], [])
                )
                for tune in compared
                if tune["kind"] != "effect" and tune.get("role", "game") == "game"
            ]
        return result

    def measure_all(self, games: Sequence[Game], jobs: int = 2) -> list[Result]:
        results = []
        with ThreadPoolExecutor(jobs) as pool:
            for result in pool.map(self.measure, games):
                results.append(result)
                print(row(result), flush=True)
        return results


def manifest(path: Path) -> list[Game]:
    with path.open(newline="") as file:
        return [Game(**line) for line in csv.DictReader(file, delimiter="\t")]


def row(result: Result) -> str:
    def count(marks: list[bool]) -> str:
        return f"{sum(marks):2}/{len(marks):<2}" if marks else "  -  "

    main = ("yes" if result.main else "NO") if result.music else "-"
    return (
        f"{result.game.title:28.28} {result.game.container:4} status {result.listing.status:<3} "
        f"{result.listing.cpu:5.1f} s  listed {len(result.tunes):3}  main {main:3}  "
        f"music {count(result.music)}  effects {count(result.effects)}  "
        f"in rip {count(result.in_rip)}  junk {result.junk}"
    )


def shares(results: Sequence[Result]) -> dict[str, list[bool]]:
    return {
        "lists a tune": [bool(result.tunes) for result in results],
        "main tune": [result.main for result in results if result.music],
        "music": [found for result in results for found in result.music],
        "effects": [found for result in results for found in result.effects],
        "listed music that is in the rip": [found for result in results for found in result.in_rip],
    }


def totals(results: Sequence[Result]) -> str:
    times = [result.listing.cpu for result in results]
    cells = [
        f"{name} {sum(marks)}/{len(marks)} ({statistics.mean(marks):.0%})"
        for name, marks in shares(results).items()
        if marks
    ]
    junk = sum(result.junk for result in results)
    return "; ".join(
        [*cells, f"junk {junk}", f"CPU median {statistics.median(times):.1f} s, most {max(times):.0f} s"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("sidetrack", "manifest", "repositories"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--music", type=Path, required=True, help="the root of HVSC")
    parser.add_argument("--only", default="", help="measure the games whose row of the manifest matches this")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    games = [game for game in manifest(options.manifest) if re.search(options.only, "\t".join(game))]
    if not games:
        sys.exit("no game was chosen")
    judge = Judge(options.sidetrack, options.repositories, options.music, options.keep)
    results = judge.measure_all(games, options.jobs)
    print()
    for category in sorted({game.category for game in games}):
        print(f"{category}: {totals([result for result in results if result.game.category == category])}")
    print(f"all: {totals(results)}")


if __name__ == "__main__":
    main()
