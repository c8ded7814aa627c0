#!/usr/bin/env python3
"""Runs the hardware test programs of libsidplayfp's list. docs/results.md gives the method."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

PAL_HERTZ = 985_248
# For a program that VICE's own list gives no limit.
USUAL_LIMIT = 100_000_000
# VICE's limits are tight, and its programs are not loaded at quite the same time.
SLACK = 1.2
VERDICT_REGISTER = 31
# A loop that fills all 32 registers takes fewer cycles than this from one to the next.
FILL_STEP = 32
OUR_HARDWARE = {"--cia": "old", "--vic": "pal"}
CHIPS = {"old": "6581", "new": "8580"}
# The list leaves out the programs that need sprites to collide.
COLLISIONS = re.compile(
    r"VICII/sprite(collisions|vssprite|restart|x|y)/(?!.*ntsc)|interrupts/irq-ackn-bug/irq-ack-vicii$"
)
KNOWN_FAILURES = Path(__file__).with_name("known-failures.tsv")
PASS = "pass"


@dataclass(frozen=True)
class Run:
    name: str
    chip: str
    cycle_limit: int

    @property
    def group(self) -> str:
        return "Lorenz" if "Lorenz" in self.name else self.name.split("/")[0]

    def __str__(self) -> str:
        return f"{self.name} {self.chip}"


def cycle_limits(programs: Path) -> dict[str, int]:
    limits: dict[str, int] = {}
    for line in (programs / "testbench/c64-testlist.in").read_text("latin-1").splitlines():
        if match := re.match(r"\.\./([^,]*),([^,]*)\.prg,exitcode,(\d+)", line):
            name = str(PurePosixPath(match[1], match[2]))
            limits[name] = max(limits.get(name, 0), int(match[3]))
    return limits


def listed_runs(testlist: Path, programs: Path) -> Iterator[Run]:
    """All but those that the list marks for other hardware, and those for collisions."""
    limits = cycle_limits(programs)
    yield from (Run(name, "6581", limits[name]) for name in limits if COLLISIONS.match(name))
    for line in testlist.read_text().splitlines():
        if words := line.partition("#")[0].split():
            name, options = words[0], dict(zip(words[1::2], words[2::2]))
            if all(options.get(option, ours) == ours for option, ours in OUR_HARDWARE.items()):
                yield Run(name, CHIPS[options.get("--sid", "old")], limits.get(name, USUAL_LIMIT))


def verdict_in(log: Iterable[bytes]) -> int | None:
    """The first write to register 31 that is not part of a fill, upwards or downwards."""
    verdict, verdict_at, neighbour_at = None, 0, -FILL_STEP
    for line in log:
        _, cycle, _, register, value = line.split()
        if not cycle.isdigit():
            continue
        if verdict is not None and int(cycle) - verdict_at >= FILL_STEP:
            break
        if int(register) == VERDICT_REGISTER - 1:
            verdict, neighbour_at = None, int(cycle)
        elif int(register) == VERDICT_REGISTER and verdict is None:
            if int(cycle) - neighbour_at >= FILL_STEP:
                verdict, verdict_at = int(value), int(cycle)
    return verdict


def outcome(sidetrack: Path, programs: Path, run: Run) -> str:
    command: list[str | Path] = [sidetrack, "export", programs / f"{run.name}.prg", "--raw"]
    command += ["--format", "log", "-o", "-", "--clock", "pal", "--chip", run.chip]
    command += ["--length", f"{run.cycle_limit * SLACK / PAL_HERTZ:.1f}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout and process.stderr
        verdict = verdict_in(process.stdout)
        process.kill()
        if verdict is None:
            return f"no verdict. {process.stderr.read().decode().strip()}"
    return PASS if verdict == 0 else f"fail (${verdict:02X})"


def known_failures() -> dict[str, str]:
    """The cause of each run that is known not to pass."""
    rows = (line.split("\t") for line in KNOWN_FAILURES.read_text().splitlines()[1:])
    return {run: cause for run, cause in rows}


def print_table(outcomes: Sequence[tuple[Run, str]]) -> None:
    groups: dict[str, list[bool]] = {}
    for run, result in outcomes:
        groups.setdefault(run.group, []).append(result == PASS)
    groups["All"] = [result == PASS for _, result in outcomes]
    print("\n| Group | Runs | Pass |\n|---|--:|--:|")
    for group, passes in groups.items():
        print(f"| {group} | {len(passes)} | {sum(passes)} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to check")
    parser.add_argument("testlist", type=Path, help="libsidplayfp's test/testlist")
    parser.add_argument("programs", type=Path, help="a checkout of VICE's test programs")
    parser.add_argument("--only", default="", help="a regular expression, such as ^SID/ or 'ane 6581'")
    parser.add_argument("--jobs", type=int, default=1, help="how many to run at once")
    arguments = parser.parse_args()
    runs = listed_runs(arguments.testlist, arguments.programs)
    chosen = [run for run in runs if re.search(arguments.only, str(run))]
    outcomes: list[tuple[Run, str]] = []
    known, surprises = known_failures(), 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda run: outcome(arguments.sidetrack, arguments.programs, run), chosen)
        for run, result in zip(chosen, results):
            outcomes.append((run, result))
            cause = known.get(str(run))
            if cause and result != PASS:
                print(f"{run}: known: {cause}", flush=True)
            elif cause or result != PASS:
                surprises += 1
                print(f"{run}: {result}, against {KNOWN_FAILURES.name}", flush=True)
    print_table(outcomes)
    return 0 if outcomes and not surprises else 1


if __name__ == "__main__":
    sys.exit(main())
