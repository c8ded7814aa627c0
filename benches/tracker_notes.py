#!/usr/bin/env python3
"""Compares the notes of tunes with their GoatTracker sources. docs/results.md gives the method."""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import mido  # type: ignore[import-untyped]
from harness import MUSIC, Figure, report

# GoatTracker's examples that HVSC has too, and that play once a frame.
TUNES = {
    "cabrinigreen": "R/Randall/Ill_Be_a_Pimp_in_Cabrini_Green_when_I_grow_up",
    "consultant": "C/Cadaver/Consultant",
    "dojo": "C/Cadaver/Dojo",
    "everlasting": "B/Bayliss_Richard/Everlasting_Annoyance",
    "ghosttrackers": "H/Holt_Hein/GhostTrackers",
    "sanction": "C/Cadaver/On_a_Sanction_from_CIA",
    "sixpack": "N/No-XS/Sixpack_of_Cola",
    "transylvanian": "C/Cadaver/Transylvanian_Whipping",
    "unleash": "C/Cadaver/Unleash_the_Fucking_Fury",
}
SECONDS = 120
FRAME = 19656 / 985248
VOICES = 3
# The bytes of a song, as its manual gives them.
SUBTUNES, INSTRUMENT_SIZE, TABLES = 100, 25, 4
REPEAT, TRANSPOSE, UNTRANSPOSED, RESTART = 0xD0, 0xE0, 0xF0, 0xFF
FIRST_NOTE, LAST_NOTE = 0x60, 0xBC
PORTAMENTO, FUNKTEMPO, TEMPO, ONE_VOICE, USUAL_TEMPO = 0x3, 0xE, 0xF, 0x80, 6
# Quicker notes are the steps of an arpeggio, which is written as a chord.
SHORTEST = 0.1
# How far from its row a note of each kind may start, in seconds.
REACH = {"Tied notes": 0.06, "Notes reached by portamento": 0.25}


@dataclass(frozen=True)
class Row:
    key: int | None
    command: int
    argument: int


@dataclass(frozen=True)
class Note:
    voice: int
    time: float
    key: int
    kind: str = ""


class Song:
    def __init__(self, path: Path) -> None:
        data = iter(path.read_bytes()[SUBTUNES:])

        def counted(size: int, extra: int = 0) -> bytes:
            return bytes(islice(data, next(data) * size + extra))

        self.orders = [counted(1, 1) for _ in range(VOICES * next(data))]
        counted(INSTRUMENT_SIZE)
        self.speeds = [counted(2) for _ in range(TABLES)][-1]
        self.patterns = [counted(4)[:-4] for _ in range(next(data))]

    def rows(self, voice: int) -> Iterator[Row]:
        order, place, shift, times = self.orders[voice], 0, 0, 1
        while True:
            entry, place = order[place], place + 1
            if entry == RESTART:
                place = order[place]
            elif entry >= TRANSPOSE:
                shift = entry - UNTRANSPOSED
            elif entry >= REPEAT:
                times = entry - REPEAT + 1
            else:
                rows, times = self.patterns[entry] * times, 1
                for note, command, argument in zip(rows[::4], rows[2::4], rows[3::4]):
                    yield Row(note + shift if FIRST_NOTE <= note <= LAST_NOTE else None, command, argument)

    def notes(self) -> Iterator[Note]:
        """Those of the first subtune. A slide to the note that is sounding is none."""
        rows = [self.rows(voice) for voice in range(VOICES)]
        tempos, due, count, keys = [[USUAL_TEMPO]] * VOICES, [0] * VOICES, [0] * VOICES, [0] * VOICES
        for frame in range(round(SECONDS / FRAME)):
            now = {voice: next(rows[voice]) for voice in range(VOICES) if due[voice] == frame}
            for voice, row in now.items():
                if row.command == FUNKTEMPO:
                    tempos = [list(self.speeds[row.argument - 1 :: len(self.speeds) // 2])] * VOICES
                elif row.command == TEMPO and row.argument > ONE_VOICE:
                    tempos[voice] = [row.argument - ONE_VOICE]
                elif row.command == TEMPO and row.argument > 2:
                    tempos = [[row.argument]] * VOICES
            for voice, row in now.items():
                due[voice] += tempos[voice][count[voice] % len(tempos[voice])]
                count[voice] += 1
                if row.key and (row.command != PORTAMENTO or row.key != keys[voice]):
                    kind = list(REACH)[row.argument > 0] if row.command == PORTAMENTO else ""
                    yield Note(voice, frame * FRAME, row.key, kind)
                    keys[voice] = row.key


def heard(sidetrack: Path, tune: Path) -> list[Note]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "tune.mid"
        options = ["--raw", "--tune", "1", "--length", str(SECONDS + 1), "--midi-style", "performance"]
        subprocess.run([sidetrack, "export", tune, *options, "-o", file], capture_output=True, check=True)
        midi = mido.MidiFile(file)
    voices = {
        event.channel: int(track.name.split()[1][0]) - 1
        for track in midi.tracks
        for event in track
        if event.type == "note_on" and track.name.startswith("Voice")
    }
    notes, time = [], 0.0
    for event in midi:
        time += event.time
        if event.type == "note_on" and event.channel in voices:
            notes.append(Note(voices[event.channel], time, event.note))
    return notes


def matches(written: list[Note], played: list[Note]) -> Iterator[tuple[Note, bool]]:
    """Each tied or slid note, and whether it was played. The song is moved to where most of its notes fit."""
    times: dict[tuple[int, int], list[float]] = {}
    for note in played:
        times.setdefault((note.voice, note.key % 12), []).append(note.time)

    def delays(note: Note) -> list[float]:
        return [time - note.time for time in times.get((note.voice, note.key % 12), [])]

    votes = Counter(round(delay / FRAME) for note in written for delay in delays(note) if abs(delay) < 1)
    shift = votes.most_common(1)[0][0] * FRAME
    for voice in range(VOICES):
        for note, later in pairwise(note for note in written if note.voice == voice):
            if note.kind and later.time - note.time >= SHORTEST:
                yield note, any(abs(delay - shift) <= REACH[note.kind] for delay in delays(note))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("examples", type=Path, help="GoatTracker 2's folder of examples")
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    arguments = parser.parse_args()
    results: list[tuple[Note, bool]] = []
    for name, path in TUNES.items():
        played = heard(arguments.sidetrack.resolve(), arguments.music / f"MUSICIANS/{path}.sid")
        results += matches(list(Song(arguments.examples / f"{name}.sng").notes()), played)
    found = {kind: [is_found for note, is_found in results if note.kind == kind] for kind in REACH}
    return report([Figure(kind, f"{sum(each)} of {len(each)}") for kind, each in found.items()])


if __name__ == "__main__":
    sys.exit(main())
