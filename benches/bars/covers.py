"""Turns an excerpt of a score into what a C64 cover of it might play: few voices, at a likely tempo."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from accompaniment import HAT, Metre, Stroke, bass_figure, chord_figure, drums, harmonise, play
from corpus import QUARTER, Excerpt, Note

Voices = list[list[Stroke]]
# The usual seconds in a beat, where the melody has USUAL_NOTES to a beat, and the fewest.
BEAT_SECONDS = {"simple": (0.52, 0.29), "triple": (0.47, 0.24), "compound": (0.6, 0.34)}
USUAL_NOTES = 1.7


@dataclass(frozen=True)
class Cover:
    metre: Metre
    voices: Voices
    step_seconds: float

    def line(self) -> str:
        """As examples/bar_features.rs reads it."""
        metre = self.metre
        signature = f"{3 * metre.counts} 8" if metre.is_compound else f"{metre.counts} 4"
        strokes = sorted((s.start, v, s.end, s.keys) for v, voice in enumerate(self.voices) for s in voice)
        notes = (f"{v} {start} {end - start} {'+'.join(map(str, keys))}" for start, v, end, keys in strokes)
        return f"{self.step_seconds:.6f} {signature} {metre.beat} {' '.join(notes)}\n"


def metre_of(excerpt: Excerpt) -> Metre | None:
    unit = 4 * QUARTER // excerpt.unit
    if excerpt.beats in (6, 9, 12) and excerpt.unit in (4, 8):
        return Metre(excerpt.beats // 3, 3 * unit, is_compound=True)
    if (excerpt.beats, excerpt.unit) == (2, 2):
        return Metre(4, QUARTER, is_compound=False)
    if excerpt.beats in (2, 3, 4, 5) and excerpt.unit in (2, 4, 8):
        return Metre(excerpt.beats, unit, is_compound=False)
    return None


def reduce(notes: list[Note]) -> Voices:
    """The highest line, the lowest, and one between them."""
    top: list[Stroke] = []
    bottom: list[Stroke] = []
    middle: list[Stroke] = []
    sounding: list[Note] = []
    for start, group in groupby(sorted(notes, key=lambda n: (n.start, n.key)), key=lambda n: n.start):
        struck = list(group)
        sounding = [note for note in sounding if note.end > start]
        if all(struck[-1].key >= note.key for note in sounding):
            top.append(stroke(struck.pop()))
        if struck and all(struck[0].key <= note.key for note in sounding):
            bottom.append(stroke(struck.pop(0)))
        if struck:
            middle.append(stroke(struck[-1]))
        sounding += [
            Note(start, v[-1].end, v[-1].keys[0]) for v in (top, bottom) if v and v[-1].start == start
        ]
    return [top, bottom, middle]


def stroke(note: Note) -> Stroke:
    return Stroke(note.start, note.end, (note.key,))


def warp(voices: Voices, moved: Callable[[int], int]) -> Voices:
    return [[Stroke(moved(s.start), moved(s.end), s.keys) for s in voice] for voice in voices]


def in_five(excerpt: Excerpt, metre: Metre) -> Excerpt:
    """Few scores are in 5/4. Two bars of three lose a beat, or a bar of four becomes 3+3+2+2 eighths."""
    beat = metre.beat

    def moved(step: int) -> int:
        bars, place = divmod(step, beat * (6 if metre.counts == 3 else 4))
        inside = min(place, 5 * beat) if metre.counts == 3 else place + min(place, 2 * beat) // 2
        return 5 * beat * bars + inside - inside % (beat // 4)

    notes = [replace(note, start=moved(note.start), end=moved(note.end)) for note in excerpt.notes]
    chords = [replace(chord, start=moved(chord.start)) for chord in excerpt.chords]
    return replace(excerpt, notes=[note for note in notes if note.end > note.start], chords=chords)


def accompany(
    excerpt: Excerpt, melody: list[Stroke], metre: Metre, random: Random, is_modern: bool
) -> Voices:
    halved = metre.counts % 2 == 0 and random.random() < 0.4
    span = metre.bar * random.choice([1, 1, 2]) if is_modern else metre.bar // (1 + halved)
    chords = excerpt.chords or harmonise(excerpt.notes, span, random)
    first = melody[0].start
    opening = -(-first // metre.bar)
    has_intro = random.random() < (0.85 if is_modern else 0.12)
    bars = range(
        opening - random.choice([1, 2, 2, 4, 4]) if has_intro else 0, melody[-1].start // metre.bar + 1
    )
    if has_intro and is_modern:
        ahead = (opening - bars.start) * metre.bar
        chords = [replace(c, start=c.start - ahead) for c in chords if c.start < ahead] + chords
    backing = [play(bass_figure(metre, random, is_modern), chords, metre, bars, random.randrange(33, 44))]
    if random.random() < 0.65:
        backing.append(
            play(chord_figure(metre, random, is_modern), chords, metre, bars, random.randrange(50, 64))
        )
    elif random.random() < 0.4:
        delay = random.choice([0, 0, metre.division, 3 * metre.division // 2]) * is_modern
        below = random.choice([3, 4, 12]) * (delay == 0)
        backing.append([Stroke(s.start + delay, s.end + delay, (s.keys[0] - below,)) for s in melody])
    if random.random() < (0.8 if is_modern else 0.25):
        backing.append(drums(metre, bars, random))
        if random.random() < 0.5:
            # The drums take the bass's voice.
            hits = {hit.start for hit in backing[-1] if hit.keys != (HAT,)}
            backing[0] = [
                each for each in backing[0] if each.start not in hits or each.start % metre.bar == 0
            ]
    if has_intro:
        entries = [bars.start + random.choice([0, 0, 0, 2, 4]) * is_modern for _ in backing]
        entries[random.randrange(len(entries))] = bars.start
        starts = [entry * metre.bar for entry in entries]
    else:
        starts = [first if random.random() < 0.25 else opening * metre.bar] * len(backing)
    return [melody] + [[s for s in voice if s.start >= start] for voice, start in zip(backing, starts)]


def anticipate(melody: list[Stroke], metre: Metre, random: Random) -> list[Stroke]:
    """Brings the notes on some beats forward, as popular music does."""
    early = {beat for beat in range(0, 2 * metre.bar, metre.beat) if random.random() < 0.25 and beat}
    taken = {each.start for each in melody}
    starts = [s.start - metre.division * (s.start % (2 * metre.bar) in early) for s in melody]
    return [s if start in taken else replace(s, start=start) for s, start in zip(melody, starts)]


def rescore(voices: Voices, metre: Metre, random: Random) -> Voices:
    """Moves a voice by octaves, doubles one, brings one in late or takes drums for notes, now and then."""
    voices = [voice for voice in voices if voice]
    pitched = [index for index, voice in enumerate(voices) if voice[0].keys[0] > HAT]

    def moved(voice: list[Stroke], semitones: int) -> list[Stroke]:
        return [replace(s, keys=tuple(min(max(key + semitones, 12), 120) for key in s.keys)) for s in voice]

    if random.random() < 0.25:
        index = random.choice(pitched)
        voices[index] = moved(voices[index], random.choice([-12, 12, 12, 24]))
    if len(pitched) < 3 and random.random() < 0.35:
        voices.append(
            moved(voices[random.choice([0, *pitched])], random.choice([0, 0, 12, -12, -24, -5, -3]))
        )
    if len(voices) > 1 and random.random() < 0.15:
        first = voices[0][0].start
        for index in range(1, len(voices)):
            entry = first + metre.bar * random.choice([1, 2, 2, 4, 4, 8])
            voices[index] = [each for each in voices[index] if each.start >= entry]
    if random.random() < 0.2:
        keys = [random.randrange(28, 45), random.randrange(50, 90), random.randrange(70, 100)]
        voices = [[replace(s, keys=(keys[s.keys[0]],)) if s.keys[0] <= HAT else s for s in v] for v in voices]
    return voices


def perform(voices: Voices, metre: Metre, random: Random) -> Voices:
    """Cuts it short, loops it, swings it or pauses in it, and gives each voice a touch."""
    first = min(each.start for voice in voices for each in voice)
    if random.random() < 0.55:
        length = metre.bar * random.choice([4, 8, 8, 8, 12, 16, 16, 16])
        last = max(each.start for voice in voices for each in voice)
        length = min(length, ((last - first) // metre.bar + 1) * metre.bar)
        voices = [[each for each in voice if each.start < first + length] for voice in voices]
        if random.random() < 0.7:
            length += metre.division * random.randrange(1, 9) * (random.random() < 0.25)
            passes = [warp(voices, (nth * length).__add__) for nth in range(32 * metre.bar // length + 1)]
            voices = [[each for one in passes for each in one[index]] for index in range(len(voices))]
    if random.random() < 0.08:
        pause, extra = (
            first + metre.bar * random.randrange(4, 13),
            metre.division * random.choice([1, 2, 2, 4]),
        )
        voices = warp(voices, lambda step: step + extra * (step >= pause))
    if not metre.is_compound and random.random() < 0.07:
        late = {metre.beat // 2, 3 * metre.beat // 4}
        swing = 2 * metre.beat // 3
        voices = warp(
            voices, lambda step: step - step % metre.beat + swing if step % metre.beat in late else step
        )
    return [touch(voice, metre, random) for voice in voices]


def touch(voice: list[Stroke], metre: Metre, random: Random) -> list[Stroke]:
    share = random.choice([1, 1, 0.9, 0.8, 0.5])
    longest = random.choice([metre.division, metre.beat] + [2 * metre.bar] * 4)
    strokes = sorted({each.start: each for each in voice}.values(), key=lambda each: each.start)
    ends = [min(a.end, b.start) for a, b in zip(strokes, strokes[1:])] + [each.end for each in strokes[-1:]]
    return [
        Stroke(s.start, s.start + min(round(share * (end - s.start)), longest), s.keys)
        for s, end in zip(strokes, ends)
    ]


def cover(excerpt: Excerpt, metre: Metre, random: Random, is_modern: bool) -> Cover:
    """A modern cover is in the manner of the game and demo scene: drums, a riff and an introduction."""
    voices = reduce(excerpt.notes)
    melody = voices[0]
    is_polyphonic = 4 * len(voices[1]) > len(melody)
    notes_a_beat = len(melody) * metre.beat / (melody[-1].end - melody[0].start + 1)
    if is_modern or metre.counts == 4 and not metre.is_compound and random.random() < 0.1:
        melody = anticipate(melody, metre, random)
    if not is_modern and random.random() < 0.14:
        voices = [melody]
    elif not is_modern and is_polyphonic and random.random() < 0.85:
        voices = voices[: random.choice([2, 3, 3])]
    else:
        voices = accompany(excerpt, melody, metre, random, is_modern)
    kind = "compound" if metre.is_compound else "triple" if metre.counts == 3 else "simple"
    usual, shortest = BEAT_SECONDS[kind]
    usual *= (notes_a_beat / USUAL_NOTES) ** 0.3 * (0.85 if excerpt.unit != 4 and kind != "compound" else 1)
    usual, spread = (0.48, 0.16) if is_modern else (min(max(usual, 1.2 * shortest), 1.2), 0.24)
    while not shortest < (seconds := usual * math.exp(random.gauss(0, spread))) < 1.6:
        pass
    return Cover(metre, perform(rescore(voices, metre, random), metre, random), seconds / metre.beat)
