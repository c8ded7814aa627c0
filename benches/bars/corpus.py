"""Reads public scores, in compressed MusicXML or ABC, as excerpts with known bars."""

import subprocess
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

import mido  # type: ignore[import-untyped]

# The steps in a quarter note.
QUARTER = 24
LONGEST_BARS = 32
SHORTEST_BARS = 6
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
# abc2midi gives this velocity to the first note of a bar.
DOWNBEAT_VELOCITY = 105


@dataclass(frozen=True)
class Note:
    start: int
    end: int
    key: int
    part: int = 0


@dataclass(frozen=True)
class Chord:
    start: int
    root: int
    is_minor: bool


@dataclass(frozen=True)
class Excerpt:
    """Music in one metre. Times are in steps from a barline, and part 0 has the melody."""

    piece: str
    beats: int
    unit: int
    notes: list[Note]
    chords: list[Chord]

    @property
    def bar(self) -> int:
        return 4 * QUARTER * self.beats // self.unit


@dataclass
class Measure:
    beats: int = 0
    unit: int = 4
    length: int = 0
    opens_section: bool = False
    notes: list[Note] = field(default_factory=list)
    # Those of its notes that go on from a tie.
    tied: set[Note] = field(default_factory=set)
    chords: list[Chord] = field(default_factory=list)


def read(path: Path) -> list[Excerpt]:
    found = read_abc(path) if path.suffix == ".abc" else read_musicxml(path)
    return [e for e in found if e.notes and e.notes[-1].start >= SHORTEST_BARS * e.bar]


def read_musicxml(path: Path) -> Iterator[Excerpt]:
    """The opening, each section after a double barline, and the entry of a singer."""
    with zipfile.ZipFile(path) as archive:
        name = next(n for n in archive.namelist() if n.endswith("xml") and "META-INF" not in n)
        parts = ElementTree.fromstring(archive.read(name)).findall("part")
    measures = [Measure() for _ in range(max(len(part) for part in parts) + 1)]
    for number, part in enumerate(parts):
        read_part(part, number, measures)
    for index, measure in enumerate(measures):
        if index == 0 or measure.opens_section:
            yield excerpt(path.stem, measures[index:])
    sung = (i for i, m in enumerate(measures) if any(note.part == 0 for note in m.notes))
    if entry := next(sung, 0):
        whole = excerpt(path.stem, measures[entry:])
        first = next((note.start for note in whole.notes if note.part == 0), 0)
        yield replace(whole, notes=[note for note in whole.notes if note.start >= first])


def read_part(part: ElementTree.Element, number: int, measures: list[Measure]) -> None:
    def number_in(element: ElementTree.Element, name: str, default: float = 0) -> int:
        text = element.findtext(name) or ""
        return round(float(text if text.lstrip("-").replace(".", "").isdigit() else default))

    divisions, beats, unit = 1, 0, 4
    for index, element in enumerate(part):
        measure, now, start = measures[index], 0, 0
        for item in element:
            if item.tag == "attributes":
                divisions = number_in(item, "divisions", divisions)
                if (time := item.find("time")) is not None:
                    beats, unit = number_in(time, "beats"), number_in(time, "beat-type", 4)
            elif item.tag in ("backup", "forward"):
                now += number_in(item, "duration") * (-1 if item.tag == "backup" else 1)
            elif item.tag == "barline" and item.findtext("bar-style", "regular") != "regular":
                measures[index + (item.get("location") != "left")].opens_section = True
            elif item.tag == "harmony" and (step := item.findtext("root/root-step")):
                root = SEMITONES[step] + number_in(item, "root/root-alter")
                is_minor = item.findtext("kind", "").startswith(("minor", "dim", "half"))
                measure.chords.append(Chord(now * QUARTER // divisions, root % 12, is_minor))
            elif item.tag == "note" and item.find("grace") is None:
                if item.find("chord") is None:
                    start, now = now, now + number_in(item, "duration")
                if (pitch := item.find("pitch")) is not None:
                    key = SEMITONES[pitch.findtext("step", "C")] + number_in(pitch, "alter")
                    key += 12 * (number_in(pitch, "octave") + 1)
                    begin, end = (round(at * QUARTER / divisions) for at in (start, now))
                    measure.notes.append(Note(begin, end, key, number))
                    if any(tie.get("type") == "stop" for tie in item.findall("tie")):
                        measure.tied.add(measure.notes[-1])
            measure.length = max(measure.length, round(now * QUARTER / divisions))
        measure.beats, measure.unit = beats, unit


def excerpt(piece: str, measures: list[Measure]) -> Excerpt:
    """Goes on until the metre changes, or a whole bar starts off the barlines."""
    first = measures[0]
    found = Excerpt(piece, first.beats, first.unit, [], [])
    if not 0 < first.length <= found.bar:
        return found
    now = found.bar - first.length
    latest: dict[tuple[int, int], int] = {}
    for measure in measures[:LONGEST_BARS]:
        fits = now % found.bar + measure.length <= found.bar
        if not fits or (measure.beats, measure.unit) != (first.beats, first.unit):
            break
        for note in sorted(measure.notes, key=lambda note: note.start):
            if note not in measure.tied:
                latest[note.part, note.key] = len(found.notes)
                found.notes.append(Note(now + note.start, now + note.end, note.key, note.part))
            elif (index := latest.get((note.part, note.key))) is not None:
                found.notes[index] = replace(found.notes[index], end=now + note.end)
        found.chords.extend(replace(chord, start=now + chord.start) for chord in measure.chords)
        now += measure.length
    return found


def read_abc(path: Path) -> Iterator[Excerpt]:
    """Each tune of a file, as abc2midi plays it."""
    with tempfile.TemporaryDirectory() as folder:
        lines = path.read_bytes().splitlines(keepends=True)
        copy = Path(folder) / "tune.abc"
        copy.write_bytes(b"".join(line for line in lines if not line.startswith(b"%%MIDI")))
        plain = ["-NGRA", "-NGUI", "-NFER", "-NFNP", "-silent"]
        subprocess.run(["abc2midi", copy, *plain], capture_output=True, check=False)
        for file in sorted(Path(folder).glob("*.mid")):
            yield from read_played(f"{path.stem}/{file.stem}", mido.MidiFile(file, clip=True))


def read_played(piece: str, midi: mido.MidiFile) -> Iterator[Excerpt]:
    metres, notes, downbeats = set(), [], []
    for part, track in enumerate(midi.tracks):
        tick, starts = 0, {}
        for event in track:
            tick += event.time
            now = round(tick * QUARTER / midi.ticks_per_beat)
            if event.type == "time_signature":
                metres.add((event.numerator, event.denominator))
            elif event.type == "note_on" and event.velocity:
                starts[event.note] = now
                downbeats += [now] * (event.velocity == DOWNBEAT_VELOCITY and now > 0)
            elif event.type == "note_off" and event.note in starts:
                notes.append(Note(starts.pop(event.note), now, event.note, max(part - 1, 0)))
    if len(metres) != 1 or not downbeats:
        return
    found = Excerpt(piece, *metres.pop(), notes=[], chords=[])
    downbeats.sort()
    phase, votes = Counter(at % found.bar for at in downbeats[:8]).most_common(1)[0]
    slips = (at for at in downbeats[8:] if at % found.bar != phase)
    end, shift = min(next(slips, downbeats[-1] + found.bar), LONGEST_BARS * found.bar), -phase
    shift %= found.bar
    if votes == 8:
        kept = (note for note in notes if note.start < end)
        moved = (replace(note, start=note.start + shift, end=note.end + shift) for note in kept)
        yield replace(found, notes=sorted(moved, key=lambda note: note.start))
