#!/usr/bin/env python3
"""Measures the player beside sidplayfp. docs/results.md gives the method."""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from harness import (
    MUSIC,
    Command,
    Environment,
    Figure,
    Terminal,
    cost_of,
    median_of,
    psid,
    report,
    sid_writes,
    sidplayfp,
    terminal,
)
from sinks import RATE, paced_sink, recording

RUNS = 5
LISTENING = 8.0
# A little longer than the player keeps an idle device open.
LINGER = 5.5
ENTER, PAUSE, LEFT, RIGHT = "\r", " ", "\x1b[D", "\x1b[C"
OTHER_VIEW = "\x14"
# The first screen names the chip.
FIRST_SCREEN = "6581"


@dataclass(frozen=True)
class Bench:
    sidetrack: Path
    music: Path
    folder: Path
    sink: Environment
    earlier: Path | None

    @property
    def world_games(self) -> Path:
        return self.music / "GAMES/S-Z/World_Games.sid"

    def player(self, *arguments: str | Path) -> AbstractContextManager[Terminal]:
        return terminal([self.sidetrack, *arguments], self.sink, self.folder)

    def peer(self) -> AbstractContextManager[Terminal]:
        return terminal(["sidplayfp", "-q", "-o1", self.world_games], self.sink, self.folder)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def time_to_sound(bench: Bench, player: Terminal, start: Callable[[], None]) -> float:
    """From `start` to the first sample that leaves the sink."""
    file = bench.folder / "heard.raw"
    with recording(bench.sink, file), file.open("rb") as heard:
        began = time.perf_counter()
        start()
        player.wait_until(lambda: any(heard.read()))
        return time.perf_counter() - began


def start_up_times(bench: Bench) -> dict[str, float]:
    def first_screen() -> float:
        began = time.perf_counter()
        with bench.player(bench.world_games) as player:
            player.wait_for(FIRST_SCREEN)
            return time.perf_counter() - began

    def first_sound(idle: float) -> float:
        with bench.player(bench.world_games) as player:
            player.wait_for(FIRST_SCREEN)
            player.watch(idle)
            return time_to_sound(bench, player, lambda: player.press(ENTER))

    return {
        "First screen": median_of(RUNS, first_screen),
        "First sound after Enter": median_of(RUNS, lambda: first_sound(0.5)),
        "The same, with the device closed": median_of(3, lambda: first_sound(LINGER)),
    }


def start_up(bench: Bench) -> list[Figure]:
    times = start_up_times(bench)
    if bench.earlier:
        label, others = "the earlier build", start_up_times(replace(bench, sidetrack=bench.earlier))
    else:
        render = [*sidplayfp("-t1", "-o1", f"-w{bench.folder / 'peer.wav'}"), bench.world_games]
        label = "sidplayfp's start-up"
        others = dict.fromkeys(times, median_of(RUNS, lambda: cost_of(render).wall))
    return [
        Figure(name, milliseconds(ours), f"{label}, {milliseconds(others[name])}")
        for name, ours in times.items()
    ]


def seeking(bench: Bench) -> list[Figure]:
    tune: Command = [bench.music / "MUSICIANS/G/Galway_Martin/Miami_Vice.sid", "--tune", "1"]
    output: Command = ["-o", bench.folder / "straight.wav"]
    render = cost_of([bench.sidetrack, "export", *tune, "--length", "10:00", *output]).cpu
    with bench.player(*tune, "--length", "11:00") as player:
        player.wait_for(FIRST_SCREEN)
        player.press(PAUSE)
        player.wait_until_idle()
        before = player.cpu()
        player.press(RIGHT * 120)
        player.wait_until_idle()
        seek = player.cpu() - before
        player.redraw()
        player.wait_for("10:0")
    beside = f"rendering that far, {milliseconds(render)}"
    return [Figure("Seek to 10:00", milliseconds(seek), beside)]


def load(bench: Bench) -> list[Figure]:
    with bench.peer() as player:
        player.watch(3)
        peer = player.load(LISTENING)
    with bench.player(bench.world_games) as player:
        player.wait_until_idle()
        player.press(ENTER)
        playing = player.load(LISTENING)
        player.press(PAUSE)
        player.watch(LINGER)
        paused = player.load(LISTENING / 2)
    beside = f"sidplayfp with no screen, {peer:.1%}"
    return [
        Figure("CPU, playing with scopes", f"{playing:.1%}", beside),
        Figure("CPU, paused", f"{paused:.1%}", ""),
    ]


def game(bench: Bench, file: Path) -> list[Figure]:
    """The game's own screen as a picture or as text, whichever costs more."""
    with bench.player(file, "--no-search") as player:
        player.wait_for(FIRST_SCREEN)
        player.wait_until_idle()
        player.press("t")
        player.watch(LISTENING)
        loads = [player.load(LISTENING)]
        player.press(OTHER_VIEW)
        loads.append(player.load(LISTENING))
    return [Figure("CPU, playing a game", f"{max(loads):.1%}")]


def steady_tone() -> bytes:
    """A PSID that holds a sawtooth, in which any run of zeros is a gap."""
    writes = [(24, 15), (1, 0x20), (6, 0xF0), (4, 0x21)]
    return psid("6581", [sid_writes(writes) + b"\x60", b"\x60"])


def underruns(bench: Bench) -> list[Figure]:
    """A pause or a seek makes one gap by design. Any more are underruns."""
    tune, file = bench.folder / "tone.sid", bench.folder / "heard.raw"
    tune.write_bytes(steady_tone())
    trials = {
        "pauses": ([PAUSE] * 10, 5),
        "seeks": ([RIGHT, RIGHT, LEFT] * 2, 6),
        "switches": (list("pcPppc"), 0),
        "an export": (["w", *[""] * 9], 0),
    }
    counts = {}
    with bench.player(tune, "--tune", "1", "--length", "30:00") as player:
        player.watch(1.5)
        for name, (keys, breaks) in trials.items():
            with recording(bench.sink, file):
                player.watch(0.3)
                for key in keys:
                    player.press(key)
                    player.watch(0.3)
            heard = file.read_bytes()
            if not any(heard):
                raise RuntimeError("the player made no sound")
            gaps = re.findall(rb"\x00{%d,}" % (2 * RATE // 2000), heard)
            counts[name] = max(0, len(gaps) - breaks)
    return [Figure(f"Underruns during {name}", str(count), "", count == 0) for name, count in counts.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    parser.add_argument("--game", type=Path, help="a program or disk to play by hand")
    parser.add_argument("--earlier", type=Path, help="another build, to time the start beside")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, paced_sink(Path(name)) as sink:
        earlier = arguments.earlier and arguments.earlier.resolve()
        bench = Bench(arguments.sidetrack.resolve(), arguments.music.resolve(), Path(name), sink, earlier)
        parts = [start_up, seeking, load, underruns]
        figures = [figure for part in parts for figure in part(bench)]
        return report(figures + (game(bench, arguments.game.resolve()) if arguments.game else []))


if __name__ == "__main__":
    sys.exit(main())
