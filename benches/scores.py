#!/usr/bin/env python3
"""Measure Sidetrack's scores against tunes whose metre is known.

    benches/scores.py BINARY LABELS.tsv HVSC [--length 60] [--keep DIR] [--details FILE]

HVSC is the C64Music folder.
Needs mido. Files already in --keep are reused, so empty it for a new binary.

Columns of the labels: path, subtune, piece, metre, upbeat (quarter notes), mode, source, and
  tonic      the piece's key note, moved as far as the cover moves the melody
  downbeats  BAR@SECONDS@PITCH of melody notes that open a bar; seconds count from the first note
  steady     "yes" if one pulse fits the onsets all through, so a change of tempo is suspect
"""

from __future__ import annotations

import argparse
import csv
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import mido  # type: ignore[import-untyped]

FAMILY = {
    "2/4": "duple",
    "4/4": "duple",
    "3/4": "triple",
    "3/8": "triple",
    "6/8": "6/8",
    "9/8": "9/8",
    "12/8": "12/8",
    "5/4": "5/4",
}
# (true family, written family): the true bars that one written bar may hold.
SAME: dict[tuple[str, str], tuple[float, ...]] = {
    ("duple", "duple"): (0.5, 1, 2),
    ("triple", "triple"): (1,),
    ("6/8", "6/8"): (1,),
    ("9/8", "9/8"): (1,),
    ("5/4", "5/4"): (1,),
    ("triple", "6/8"): (2,),
    ("6/8", "triple"): (0.5,),
    ("9/8", "triple"): (1,),
    ("triple", "9/8"): (1,),
    ("12/8", "12/8"): (1,),
    ("6/8", "12/8"): (2,),
    ("12/8", "6/8"): (0.5,),
}
# Other spellings that a player could still read, such as 6/8 as 2/4 with triplets.
READABLE: dict[tuple[str, str], tuple[float, ...]] = {
    ("6/8", "duple"): (1, 2),
    ("triple", "duple"): (2, 4),
    ("9/8", "triple"): (1 / 3,),
    ("duple", "6/8"): (0.5, 1),
    ("duple", "duple"): (0.25, 4),
}


@dataclass(frozen=True)
class Truth:
    path: str
    subtune: int
    piece: str
    metre: str
    upbeat: float | None
    mode: str
    source: str
    tonic: str
    downbeats: tuple[tuple[int, float, int], ...]
    steady: bool


@dataclass
class Score:
    ppq: int
    notes: list[tuple[int, int, int]] = field(default_factory=list)  # tick, pitch, channel
    metres: list[tuple[int, int, int]] = field(default_factory=list)  # tick, upper, lower
    tempos: list[tuple[int, int]] = field(default_factory=list)  # tick, microseconds
    loop_end: int | None = None
    key: str = ""
    guess: bool = False

    def seconds(self, tick: int) -> float:
        ends = [t for t, _ in self.tempos[1:]] + [tick]
        spans = (max(0, min(end, tick) - t) * us for (t, us), end in zip(self.tempos, ends))
        return sum(spans) / self.ppq / 1e6

    def bar_ticks(self, upper: int, lower: int) -> float:
        return self.ppq * 4 * upper / lower

    def bars(self, tick: int) -> float:
        ends = [t for t, _, _ in self.metres[1:]] + [tick]
        return sum(
            max(0, min(end, tick) - t) / self.bar_ticks(n, d) for (t, n, d), end in zip(self.metres, ends)
        )

    def in_bar(self, tick: int) -> int:
        start, n, d = self.metres[bisect_right([m[0] for m in self.metres], tick) - 1]
        return round((tick - start) % self.bar_ticks(n, d))


@dataclass(frozen=True)
class Result:
    path: str
    subtune: int
    piece: str
    group: str
    true_metre: str
    metre: str
    bpm: int
    key: str
    bars: int
    true_bars_per_bar: float | None
    signature: bool
    metre_right: bool
    readable: bool
    barlines: bool | None
    true_upbeat: float | None
    written_upbeat: float
    upbeat: bool | None
    true_mode: str
    mode: bool | None
    key_right: bool | None
    short_bars: int
    tempo_changes: int
    steady: bool
    notes: int
    off_grid: int
    guess: bool

    @property
    def right(self) -> bool:
        return self.metre_right and self.barlines is not False and self.upbeat is not False


def read_truth(path: Path) -> list[Truth]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Truth(
                r["path"],
                int(r["subtune"]),
                r["piece"],
                r["metre"],
                float(r["upbeat"]) if r["upbeat"] else None,
                r["mode"],
                r["source"],
                r["tonic"],
                tuple(
                    (int(b), float(s), int(p)) for b, s, p in (w.split("@") for w in r["downbeats"].split())
                ),
                r["steady"] == "yes",
            )
            for r in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def read_score(path: Path) -> Score:
    midi = mido.MidiFile(path)
    score = Score(midi.ticks_per_beat)
    for track in midi.tracks:
        tick = 0
        for event in track:
            tick += event.time
            if event.type == "note_on" and event.velocity:
                score.notes.append((tick, event.note, event.channel))
            elif event.type == "time_signature":
                score.metres.append((tick, event.numerator, event.denominator))
            elif event.type == "set_tempo":
                score.tempos.append((tick, event.tempo))
            elif event.type == "key_signature":
                score.key = event.key
            elif event.type == "marker" and event.text == "loopEnd":
                score.loop_end = tick
            elif event.type == "text" and "guess" in event.text.lower():
                score.guess = True
    score.notes.sort()
    return score


def pitch_class(name: str) -> int:
    return ("C D EF G A B".index(name[0]) + name[1:].count("#") - name[1:].count("b")) % 12


def whole(x: float, step: float, tolerance: float = 0.02) -> bool:
    return abs(x / step - round(x / step)) * step < tolerance


def find_downbeats(truth: Truth, score: Score) -> list[tuple[int, float]]:
    """The true bar number and the written place, in bars, of each labelled downbeat."""
    zero = score.seconds(score.notes[0][0])
    found = []
    for bar, seconds, pitch in truth.downbeats:
        near = [
            (abs(score.seconds(t) - zero - seconds), t)
            for t, p, channel in score.notes
            if p == pitch and channel != 9
        ]
        if near and min(near)[0] < 0.2:
            found.append((bar, score.bars(min(near)[1])))
    return found


def judge(truth: Truth, score: Score) -> Result:
    _, upper, lower = score.metres[0]
    metre = f"{upper}/{lower}"
    pair = (FAMILY[truth.metre], FAMILY.get(metre, metre))
    marks = find_downbeats(truth, score)
    ratio: float | None = None
    barlines: bool | None = None
    metre_right = readable = pair[0] == pair[1]
    if len(marks) >= 2:
        each = sorted((b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(marks, marks[1:]))
        ratio = middle = each[len(each) // 2]
        metre_right = any(abs(middle / r - 1) < 0.04 for r in SAME.get(pair, ()))
        readable = metre_right or any(abs(middle / r - 1) < 0.04 for r in READABLE.get(pair, ()))
        step = 1 / max(1, round(middle))
        barlines = readable and sum(whole(place, step) for _, place in marks) >= 0.75 * len(marks)

    first = score.notes[0][0]
    written = -score.bars(first) % 1  # in written bars
    upbeat: bool | None = None
    if truth.upbeat is not None:
        n, d = map(int, truth.metre.split("/"))
        scale = ratio or 1.0
        quarters = 4 * n / d
        # Where one bar is twice the other, either half will do. The tolerance allows for swing.
        miss = written * scale * quarters - truth.upbeat
        upbeat = (written == 0 and truth.upbeat == 0) or (
            readable and whole(miss, min(1.0, scale) * quarters, 0.15)
        )

    end = score.loop_end or score.notes[-1][0]
    bar = score.bar_ticks(upper, lower)
    # A short bar that closes the loop is the tune's own doing, and is not counted.
    short = sum((n, d) != (upper, lower) and t + bar < end for t, n, d in score.metres)
    tempos = [us for t, us in score.tempos if t + bar < end] or [score.tempos[0][1]]
    minor = score.key.endswith("m")
    mode = (minor == (truth.mode == "minor")) if truth.mode else None
    group = (
        "scene"
        if "scene" in truth.source or "GoatTracker" in truth.source
        else "cover " + FAMILY[truth.metre]
    )
    places = [score.in_bar(t) for t, _, _ in score.notes]
    return Result(
        truth.path,
        truth.subtune,
        truth.piece,
        group,
        truth.metre,
        metre,
        round(6e7 / score.tempos[0][1]),
        score.key,
        round(score.bars(end)),
        None if ratio is None else round(ratio, 2),
        pair[0] == pair[1],
        metre_right,
        readable,
        barlines,
        truth.upbeat,
        round(written * 4 * upper / lower, 2),
        upbeat,
        truth.mode,
        mode,
        bool(mode and pitch_class(score.key) == pitch_class(truth.tonic)) if truth.tonic else None,
        short,
        sum(abs(b / a - 1) > 0.03 for a, b in zip(tempos, tempos[1:])),
        truth.steady,
        len(places),
        sum(bool(t % (score.ppq // 4) and t % (score.ppq // 6)) for t in places),
        score.guess,
    )


def share(values: Sequence[bool | None]) -> str:
    known = [v for v in values if v is not None]
    return f"{sum(known)}/{len(known)} ({sum(known) / len(known):.0%})" if known else "-"


def report(results: list[Result]) -> None:
    Test = Callable[[Result], bool | None]

    def duple(r: Result) -> bool:
        return FAMILY[r.true_metre] == "duple"

    rows: list[tuple[str, Test, Test | None]] = [
        ("Metre right", lambda r: r.metre_right, duple),
        ("Metre right or readable", lambda r: r.readable, None),
        ("Upbeat right", lambda r: r.upbeat, lambda r: None if r.true_upbeat is None else r.true_upbeat == 0),
        (
            "Upbeat right, where there is one",
            lambda r: r.upbeat if r.true_upbeat else None,
            lambda r: False if r.true_upbeat else None,
        ),
        ("Melody's downbeats on barlines", lambda r: r.barlines, None),
        ("Metre, upbeat and barlines all right", lambda r: r.right, None),
        (
            "Metre and upbeat right",
            lambda r: None if r.upbeat is None else r.metre_right and r.upbeat,
            lambda r: None if r.true_upbeat is None else duple(r) and r.true_upbeat == 0,
        ),
        ("Mode right", lambda r: r.mode, lambda r: r.true_mode == "major" if r.true_mode else None),
        ("Key right", lambda r: r.key_right, None),
        ("Short bar before the loop's end", lambda r: r.short_bars > 0, lambda r: False),
        ("Short bar, steady tunes", lambda r: r.short_bars > 0 if r.steady else None, None),
        ("Tempo change over 3%", lambda r: r.tempo_changes > 0, lambda r: False),
        ("Tempo change, steady tunes", lambda r: r.tempo_changes > 0 if r.steady else None, None),
        ("Over 5% of notes off the grid", lambda r: r.off_grid > 0.05 * r.notes, None),
        ("Called a guess", lambda r: r.guess, None),
    ]
    groups = sorted({r.group for r in results})
    print("| | All | Baseline |", " | ".join(groups), "|")
    print("|---" * (3 + len(groups)) + "|")
    for name, test, baseline in rows:
        cells = [share([test(r) for r in results]), share([baseline(r) for r in results]) if baseline else ""]
        cells += [share([test(r) for r in results if r.group == g]) for g in groups]
        print(f"| {name} |", " | ".join(cells), "|")
    print("\nThe baseline is always 4/4, no upbeat, major.")
    off, notes = sum(r.off_grid for r in results), sum(r.notes for r in results)
    print(f"Notes off the grid of sixteenths and triplets: {off}/{notes} ({off / notes:.1%})")
    print("Right when not called a guess:", share([r.right for r in results if not r.guess]))
    print("Wrong when called a guess:", share([not r.right for r in results if r.guess]))
    print("Wrong scores that are called a guess:", share([r.guess for r in results if not r.right]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("binary", "labels", "hvsc"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--length", help="passed on to sidetrack [default: the whole tune]")
    parser.add_argument("--keep", type=Path, help="a folder for the MIDI files")
    parser.add_argument("--details", type=Path, help="a TSV file with a row for each tune")
    args = parser.parse_args()
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as temporary:
        folder: Path = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        truths = read_truth(args.labels)
        for truth in truths:
            midi = folder / f"{truth.path[1:-4].replace('/', '_')}_{truth.subtune}.mid"
            if not midi.exists():
                sid = args.hvsc / truth.path.lstrip("/")
                command = [
                    str(args.binary.resolve()),
                    "export",
                    str(sid),
                    "--raw",
                    "-j",
                    "1",
                    "--tune",
                    str(truth.subtune),
                    "-o",
                    str(midi),
                ]
                command += ["--length", args.length] if args.length else []
                done = subprocess.run(command, capture_output=True, text=True, check=False)
                if done.returncode:
                    print(f"{truth.path} #{truth.subtune}: {done.stderr.strip()}", file=sys.stderr)
                    continue
            results.append(judge(truth, read_score(midi)))
    if not results:
        sys.exit("no tune could be exported")
    print(f"{len(results)} of {len(truths)} tunes exported.\n")
    report(results)
    if args.details:
        with args.details.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(asdict(results[0])), delimiter="\t", lineterminator="\n")
            writer.writeheader()
            writer.writerows(asdict(r) for r in results)


if __name__ == "__main__":
    main()
