"""Chords for a melody, and the bass, chords and drums that a C64 musician might put under it."""

from bisect import bisect_right
from dataclasses import dataclass
from random import Random

from corpus import Chord, Note

KICK, SNARE, HAT = 0, 1, 2
MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)
# The triads of a major scale: the root, whether it is minor, and how readily it is chosen.
TRIADS = ((0, False, 0.2), (7, False, 0.17), (5, False, 0.1), (9, True, 0.08), (2, True, 0.03), (4, False, 0))


@dataclass(frozen=True)
class Metre:
    counts: int
    # The steps in a beat.
    beat: int
    is_compound: bool

    @property
    def bar(self) -> int:
        return self.counts * self.beat

    @property
    def division(self) -> int:
        return self.beat // (3 if self.is_compound else 2)


@dataclass(frozen=True)
class Stroke:
    """A note, a chord or a drum of one voice."""

    start: int
    end: int
    keys: tuple[int, ...]


# A bar's figure: for each step that is struck, the notes of the chord, counted up from its root.
Figure = dict[int, tuple[int, ...]]


def tones(chord: Chord) -> tuple[int, ...]:
    return (0, 3 if chord.is_minor else 4, 7)


def harmonise(notes: list[Note], span: int, random: Random) -> list[Chord]:
    """The triad of the scale that best fits each span."""
    held = [[0.0] * 12 for _ in range(notes[-1].start // span + 1)]
    for note in notes:
        held[note.start // span][note.key % 12] += min(note.end - note.start, span) / span
    whole = [sum(each) for each in zip(*held)]
    tonic = max(range(12), key=lambda key: sum(whole[(key + step) % 12] for step in MAJOR_SCALE))
    chords: list[Chord] = []
    for index, classes in enumerate(held):
        fits = {}
        for degree, is_minor, liking in TRIADS:
            chord = Chord(index * span, (tonic + degree) % 12, is_minor)
            fit = sum(classes[(chord.root + tone) % 12] for tone in tones(chord)) / (sum(classes) + 0.01)
            stays = bool(chords) and chords[-1].root == chord.root
            fits[chord] = fit + liking + 0.12 * stays + 0.1 * random.random()
        chords.append(max(fits, key=fits.__getitem__))
    return chords


def cycle(steps: range, degrees: list[int]) -> Figure:
    return {step: (degrees[index % len(degrees)],) for index, step in enumerate(steps)}


def syncopated(metre: Metre, random: Random) -> list[int]:
    """A rhythm of one bar that need not keep to the beats."""
    unit = metre.division // random.choice([1, 1, 2]) if not metre.is_compound else metre.division
    steps = [0 if random.random() < 0.9 else metre.division]
    while (step := steps[-1] + unit * random.choice([1, 1, 2, 2, 2, 3, 3, 4])) < metre.bar:
        steps.append(step)
    return steps


def bass_figure(metre: Metre, random: Random, is_modern: bool) -> Figure:
    beats, divisions = range(0, metre.bar, metre.beat), range(0, metre.bar, metre.division)
    halves = range(0, metre.bar, metre.bar // 2 if metre.counts % 2 == 0 else metre.bar)
    free: Figure = {
        step: (random.choice([0, 0, 0, 3, 2]) if step else 0,) for step in syncopated(metre, random)
    }
    driving = [cycle(divisions, [0]), cycle(divisions, [0, 3]), cycle(beats, [0]), free]
    if is_modern:
        return random.choice([*driving, free, free, free, {0: (0,)}])
    low = cycle(halves, [0, -1])
    lilt: Figure = {step + late: (0,) for step in beats for late in (0, metre.beat - metre.division)}
    broken = random.choice([[0, 2, 1, 2], [0, 1, 2, 1], [0, 2, 3, 2], [0, 1, 2, 3, 2, 1]])
    broken = broken if metre.bar // metre.division % len(broken) == 0 else [0, 1, 2]
    held: Figure = {0: (0,)}
    plain = [held, held, cycle(halves, [0]), low, low, cycle(beats, [0, -1]), cycle(beats, [0, 1, 2, 1])]
    oompah = cycle(beats, [random.choice([1, 2, 3])]) | low
    return random.choice([*plain, oompah, oompah, cycle(divisions, broken), lilt, *driving])


def chord_figure(metre: Metre, random: Random, is_modern: bool) -> Figure:
    beats, divisions = range(0, metre.bar, metre.beat), range(0, metre.bar, metre.division)
    weak = [step for step in beats if step and 2 * step != metre.bar]
    between = [step for step in divisions if step % metre.beat]
    rhythms = [[0], list(beats), between, syncopated(metre, random)]
    rhythms += [syncopated(metre, random)] * 2 if is_modern else [[0], weak or between, weak or between]
    if random.random() < 0.25:
        rate = metre.division // random.choice([1, 2])
        return cycle(range(0, metre.bar, rate), random.sample(range(4), random.choice([3, 4, 4])))
    notes = (0, 1, 2) if random.random() < (0.8 if is_modern else 0.4) else (random.randrange(3),)
    return dict.fromkeys(random.choice(rhythms), notes)


def play(figure: Figure, chords: list[Chord], metre: Metre, bars: range, lowest: int) -> list[Stroke]:
    """The figure in each bar, with a stroke added to a held chord where the harmony changes."""
    starts = [chord.start for chord in chords]
    places = {bar * metre.bar + step: degrees for bar in bars for step, degrees in figure.items()}
    if list(figure) == [0]:
        changes = (b.start for a, b in zip(chords, chords[1:]) if a.root != b.root)
        places |= dict.fromkeys(changes, figure[0])
    order = sorted(places)
    strokes = []
    for start, end in zip(order, [*order[1:], order[-1] + metre.beat]):
        chord = chords[max(bisect_right(starts, start) - 1, 0)]
        root = lowest + (chord.root - lowest) % 12
        keys = (root + tones(chord)[degree % 3] + 12 * (degree // 3) for degree in places[start])
        strokes.append(Stroke(start, end, tuple(keys)))
    return strokes


def drums(metre: Metre, bars: range, random: Random) -> list[Stroke]:
    """A backbeat, with fills. Some drums are heard as others, as they are in real tunes."""
    pattern = dict.fromkeys(range(0, metre.bar, metre.division), HAT) if random.random() < 0.5 else {}
    pattern |= dict.fromkeys(syncopated(metre, random), KICK) if random.random() < 0.5 else {}
    for count in range(metre.counts):
        is_strong = count == 0 or metre.counts == 4 and count == 2
        pattern[count * metre.beat] = KICK if is_strong else SNARE
    heard = [random.choice([drum] * 4 + [SNARE, HAT, None]) for drum in (KICK, SNARE, HAT)]
    fill = dict.fromkeys(range(metre.bar - metre.beat, metre.bar, metre.division // 2), SNARE)
    has_fills = random.random() < 0.5
    return [
        Stroke(bar * metre.bar + step, bar * metre.bar + step + 2, (key,))
        for index, bar in enumerate(bars)
        for step, drum in (pattern | fill if has_fills and index % 4 == 3 else pattern).items()
        if (key := heard[drum]) is not None
    ]
