#!/usr/bin/env python3
"""Fits the weights that choose a score's bars, and writes src/analysis/score/bars/weights.tsv.

    cargo build --release --example bar_features
    benches/bars/fit.py target/release/examples/bar_features FOLDER...

Each folder is a collection of public scores, as .mxl or .abc, and the large ones count alike. One piece in
ten is kept out of the fit, and reported on. Needs numpy, mido and abc2midi.
"""

import argparse
import subprocess
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from random import Random

import corpus
import covers
import numpy as np
from accompaniment import Metre
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).resolve().parents[2] / "src/analysis/score/bars/weights.tsv"
# The share of the cases in each kind of metre.
SHARES = {
    "duple": 0.42,
    "modern": 0.15,
    "triple": 0.25,
    "6/8": 0.125,
    "9/8": 0.025,
    "12/8": 0.005,
    "5/4": 0.025,
}
CASES = 30_000
HIDDEN = 64
EPOCHS = 12
BATCH = 32
RATE = 0.002
DECAY = 0.2
DROPOUT = 0.1
ROUGH_CASES = 2500
ROUGH_EPOCHS = 4
# A case keeps its right counts, and so many of the wrong ones that the rough fit likes best.
RIVALS = 40


@dataclass(frozen=True)
class Case:
    kind: str
    is_held_out: bool
    # For each count, 2 if it is the true one, 1 if it agrees with that, or else 0.
    labels: Floats
    features: Floats


class Network:
    """Column 0 of the weights goes straight to the merit, and the others through rectified hidden units."""

    def __init__(self, features: int, random: np.random.Generator) -> None:
        self.table = random.normal(0, 0.03, (features + 2, HIDDEN + 1)).astype(np.float32)
        self.bias, self.output, self.weights = self.table[0], self.table[1], self.table[2:]
        self.output[:] = [1, *np.resize([0.3, -0.3], HIDDEN)]

    def units(self, features: Floats) -> Floats:
        sums: Floats = features @ self.weights + self.bias
        np.maximum(sums[:, 1:], 0, out=sums[:, 1:])
        return sums

    def merits(self, case: Case) -> Floats:
        merits: Floats = self.units(case.features) @ self.output
        return merits

    def gradient(self, cases: list[Case], random: np.random.Generator) -> Floats:
        """Of the surprise at the true count, and at the counts that agree with it, taken together."""
        gradient = np.zeros_like(self.table)
        for case in cases:
            kept = (random.random(len(self.weights)) > DROPOUT) / np.float32(1 - DROPOUT)
            features = case.features * kept.astype(np.float32)
            units = self.units(features)
            merits = units @ self.output
            targets = (softmax(merits - 1e3 * (case.labels < least)) for least in (1, case.labels.max()))
            error = softmax(merits) - 0.6 * next(targets) - 0.4 * next(targets)
            back = np.outer(error, self.output)
            back[:, 1:] *= units[:, 1:] > 0
            gradient[0] += back.sum(axis=0)
            gradient[1, 1:] += error @ units[:, 1:]
            gradient[2:] += features.T @ back
        return gradient


def softmax(merits: NDArray[np.floating]) -> Floats:
    odds: Floats = np.exp(np.maximum(merits - merits.max(), -30), dtype=np.float32)
    return odds / np.float32(odds.sum())


def kind_of(metre: Metre) -> str:
    if metre.is_compound:
        return f"{3 * metre.counts}/8"
    return {3: "triple", 5: "5/4"}.get(metre.counts, "duple")


def draw(collections: list[list[corpus.Excerpt]], count: int) -> Iterator[tuple[Case, str]]:
    """Cases without their features, each with its cover as a line."""
    random = Random(1)
    pools: dict[str, list[list[corpus.Excerpt]]] = defaultdict(list)
    for excerpts in collections:
        kinds = defaultdict(list)
        for excerpt in excerpts:
            if metre := covers.metre_of(excerpt):
                kinds[kind_of(metre)].append(excerpt)
        for kind, pool in kinds.items():
            pools[kind].append(pool)
    for kind in random.choices(list(SHARES), list(SHARES.values()), k=count):
        sources = pools[
            {"modern": "duple", "5/4": random.choice(["duple", "triple", "triple"])}.get(kind, kind)
        ]
        # A folder with few pieces of a kind would give the same ones over and over.
        excerpt = random.choice(random.choices(sources, [min(len(pool), 150) for pool in sources])[0])
        metre = covers.metre_of(excerpt)
        assert metre
        if kind in ("modern", "5/4") and metre.counts == 2:
            metre = replace(metre, counts=4, beat=metre.beat // random.choice([1, 2]))
        if kind == "5/4":
            excerpt, metre = covers.in_five(excerpt, metre), replace(metre, counts=5)
        nothing = np.zeros(0, np.float32)
        case = Case(kind, zlib.crc32(excerpt.piece.encode()) % 10 == 0, nothing, nothing)
        yield case, covers.cover(excerpt, metre, random, kind == "modern").line()


def describe(program: Path, drawn: list[tuple[Case, str]], names: list[str]) -> Iterator[Case]:
    """The cases in which some count is right. Puts the features' names in `names`."""
    with tempfile.TemporaryFile("w+") as lines:
        lines.writelines(line for _, line in drawn)
        lines.seek(0)
        with subprocess.Popen([program], stdin=lines, stdout=subprocess.PIPE) as process:
            assert process.stdout
            names[:] = process.stdout.readline().decode().rstrip("\n").split("\t")
            for case, _ in drawn:
                counts = int(np.frombuffer(process.stdout.read(4), "<f4")[0])
                rows = np.frombuffer(process.stdout.read(4 * counts * (1 + len(names))), "<f4")
                table = rows.reshape(counts, 1 + len(names))
                if table[:, 0].any():
                    yield replace(case, labels=table[:, 0], features=table[:, 1:])


def hardest(network: Network, case: Case) -> Case:
    order = np.argsort(-(network.merits(case) + 1e3 * case.labels))
    rows = order[: RIVALS + np.count_nonzero(case.labels)]
    return replace(case, labels=case.labels[rows], features=case.features[rows])


def fit(cases: list[Case], epochs: int) -> Network:
    """By AdamW, on standardised features. The weights that it gives take them as they are."""
    random = np.random.default_rng(1)
    sample = np.concatenate([case.features for case in cases[:500]])
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.03)
    cases = [
        replace(case, features=(case.features - mean) / deviation) for case in cases if not case.is_held_out
    ]
    network = Network(len(mean), random)
    speed, spread = np.zeros_like(network.table), np.ones_like(network.table)
    for epoch in range(epochs):
        order = random.permutation(len(cases))
        for start in range(0, len(cases), BATCH):
            gradient = network.gradient([cases[index] for index in order[start : start + BATCH]], random)
            speed += 0.1 * (gradient - speed)
            spread += 0.01 * (gradient**2 - spread)
            rate = RATE * (1 - (epoch + start / len(cases)) / epochs)
            network.table -= rate * speed / (np.sqrt(spread) + 1e-6)
            network.weights *= 1 - rate * DECAY
    network.weights /= deviation[:, None]
    network.bias -= mean @ network.weights
    return network


def sift(cases: Iterator[Case]) -> list[Case]:
    """Most counts are plainly wrong, and would only fill the memory. A rough first fit finds the others."""
    first = list(islice(cases, ROUGH_CASES))
    rough = fit(first, ROUGH_EPOCHS)
    return [hardest(rough, case) for case in chain(first, cases)]


def report(network: Network, cases: list[Case]) -> None:
    for kind in SHARES:
        rights = [case.labels[network.merits(case).argmax()] > 0 for case in cases if case.kind == kind]
        print(f"{kind}: {sum(rights)} of {len(rights)} held-out cases are right")


def write(network: Network, names: list[str], path: Path) -> None:
    rows = zip(["bias", "output", *names], network.table)
    path.write_text("".join("\t".join([name, *(f"{w:.3f}" for w in row)]) + "\n" for name, row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cases", type=int, default=CASES, help="how many covers to make")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where to write the weights")
    arguments = parser.parse_args()
    files = (sorted(f for f in each.rglob("*") if f.suffix in (".mxl", ".abc")) for each in arguments.folders)
    collections = [[excerpt for file in each for excerpt in corpus.read(file)] for each in files]
    names: list[str] = []
    cases = sift(describe(arguments.program.resolve(), list(draw(collections, arguments.cases)), names))
    network = fit(cases, EPOCHS)
    report(network, [case for case in cases if case.is_held_out])
    write(network, names, arguments.output)


if __name__ == "__main__":
    main()
