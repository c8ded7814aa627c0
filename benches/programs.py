#!/usr/bin/env python3
"""Checks real programs against HVSC, and times the machine. docs/results.md gives the method."""

import argparse
import math
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from harness import Figure, cost_of, median_of, report, sidplayfp

Phrase = tuple[int, ...]

SAMPLES = "regenerator2000/tests/6502"
VCHAR = "vchar64/tests"
KNOWN_TUNES = {
    "T/TMR/Death_Weapon": [
        "Death-Weapon-C64/death_weapon_exo.prg",
        "Death-Weapon-C64/death_weapon.prg",
        "Death-Weapon-C64/death_weapon.crt",
    ],
    "C/Connolly_Sean/Extreme_Force_1": [f"Clone-Invasion-C64/clone_invasion{it}.prg" for it in ("", "_exo")],
    "C/Connolly_Sean/Cosine_Intro_v2": [f"Clonetro-C64/clonetro{it}.prg" for it in ("", "_exo")],
    "B/Bayliss_Richard/Feel_Great": ["Para-Lander-DX/paralanderdx.prg"],
    "B/Bayliss_Richard/Party_on_the_64": ["GyroRun/auto.prg"],
    "F/Fanta/Whiz_Kid": ["Star_Hawx/spacehawx.prg"],
    "B/Bakewell_Dwayne/Popcorn_2": ["c64-the-uni-games/bin/unigames.d64"],
    "U/Uctumi/Seguir_Viviendo_Sin_Tu_Amor": ["chipdisk-nac-vol.1/bin/chipdisk-nac.d64"],
    "D/Deek/Follow_Us": [
        f"{SAMPLES}/c64_moving_tubes_lxt.{it}" for it in ("dali.prg", "exo3.prg", "pucrunch.prg", "d64")
    ],
    "H/Hubbard_Rob/Thing_on_a_Spring": [
        f"{SAMPLES}/c64_mule.{it}.prg" for it in ("dali", "exo3", "pucrunch", "mccracken_compressor")
    ],
    "H/Hubbard_Rob/Star_Paws": [f"{SAMPLES}/c64_8_bit_ball.meanteam_cruncher.prg"],
    "I/Iron_Cat/Look": [f"{SAMPLES}/c64_fantasy_intro.eca_compactor.prg"],
    "U/Uctumi/F600": [f"{SAMPLES}/c64_f600.exo.prg"],
    "F/Fitzpatrick_John/Zorro": [f"{SAMPLES}/c64_zorro.t64"],
}
SNAPSHOTS = [
    *(f"{VCHAR}/{it}.vsf" for it in ("rambo", "bluemax", "world_cup_carnival", "boulder_dash")),
    *(f"{VCHAR}/{it}.vsf" for it in ("seuck_game", "super-mario-vice3.6")),
    *(f"{SAMPLES}/c64_{it}.vsf" for it in ("battlecat", "conan", "frogger", "the_hobbit")),
    "cazzillo_lang/snapshot.vsf",
]
CARTRIDGES = [
    "Death-Weapon-C64/death_weapon.crt",
    "c64gameframework/exampleef.crt",
    f"{SAMPLES}/c64_frogger.crt",
]

PHRASE_STEPS = 6
MATCHING_SHARE = 0.8
RUNS = 3
TIMED_SECONDS = 120

# A program that never idles, with the screen, the KERNAL's interrupt and eight sprites on.
BUSY = bytes.fromhex(
    "0108 0b08 0a00 9e32303631 000000"  # 10 SYS 2061
    "a9ff 8d15d0"  # LDA #$FF: STA $D015
    "bd0020 6903 9d0020"  # loop: LDA $2000,X: ADC #3: STA $2000,X
    "e8 4c1208"  # INX: JMP loop
)


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def phrases(log: str) -> set[Phrase]:
    """Each run of notes on one voice, as intervals. A note is the pitch when a gate opens."""
    registers = [0] * 32
    voices: list[list[float]] = [[], [], []]
    for line in log.splitlines()[1:]:
        tick, _, _, register, value = map(int, line.split("\t"))
        voice, offset = divmod(register, 7)
        if tick > 0 and voice < 3 and offset == 4 and value & ~registers[register] & 1:
            frequency = registers[register - 3] << 8 | registers[register - 4]
            voices[voice].append(12 * math.log2(max(frequency, 1)))
        registers[register] = value
    steps = [[round(second - first) for first, second in pairwise(notes)] for notes in voices]
    return {tuple(it[at : at + PHRASE_STEPS]) for it in steps for at in range(len(it) - PHRASE_STEPS + 1)}


def played(sidetrack: Path, file: Path, seconds: int, *options: str) -> list[set[Phrase]]:
    """The phrases of each of a file's tunes."""
    with tempfile.TemporaryDirectory() as folder:
        export = ["--length", str(seconds), "--format", "log", "-o", folder]
        run(sidetrack, "export", file, *options, *export)
        return [phrases(log.read_text()) for log in Path(folder).rglob("*.tsv")]


def tally(name: str, outcomes: dict[str, bool], share: float) -> Figure:
    failed = ", ".join(Path(file).name for file, is_good in outcomes.items() if not is_good)
    good = sum(outcomes.values())
    ours = f"{good} of {len(outcomes)}" + (f" (not {failed})" if failed else "")
    return Figure(name, ours, "", good / len(outcomes) >= share)


def known_tunes(sidetrack: Path, folder: Path, music: Path) -> Figure:
    outcomes = {}
    for tune, programs in KNOWN_TUNES.items():
        known = set().union(*played(sidetrack, music / f"MUSICIANS/{tune}.sid", 300, "--raw"))
        for program in programs:
            heard = played(sidetrack, folder / program, 30, "--no-search")
            share = max((len(it & known) / len(it) for it in heard if it), default=0.0)
            print(f"{share:4.0%} {program}", file=sys.stderr)
            outcomes[program] = share >= MATCHING_SHARE
    return tally("Programs that play their known tune", outcomes, 23 / 24)


def running(sidetrack: Path, name: str, folder: Path, files: list[str]) -> Figure:
    export = ["export", "--raw", "--length", "30", "--format", "log", "-o", "-"]
    outcomes = {file: run(sidetrack, *export, folder / file).returncode == 0 for file in files}
    return tally(f"{name} that run for 30 s with no fault", outcomes, 1.0)


def speed(sidetrack: Path, music: Path, scratch: Path) -> Figure:
    program = scratch / "busy.prg"
    program.write_bytes(BUSY)
    ours: list[str | Path] = [sidetrack, "export", program, "--raw", "--format", "log", "-o", "-"]
    ours += ["--length", str(TIMED_SECONDS)]
    theirs = sidplayfp(
        "-q", f"-t{TIMED_SECONDS}", f"-w{scratch}/peer.wav", music / "MUSICIANS/D/Deek/Follow_Us.sid"
    )
    cpu, beside = median_of(RUNS, lambda: cost_of(ours).cpu), cost_of(theirs).cpu
    return Figure(
        "Speed of a program that never idles",
        f"{TIMED_SECONDS / cpu:.0f} times real time: {beside / cpu:.0f} times as fast",
        f"sidplayfp: {TIMED_SECONDS / beside:.1f} times real time",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidetrack", type=Path, help="the binary to measure")
    parser.add_argument("programs", type=Path, help="a folder with a checkout of each repository")
    parser.add_argument("music", type=Path, help="the C64Music folder of the whole HVSC")
    arguments = parser.parse_args()
    sidetrack, folder, music = arguments.sidetrack.resolve(), arguments.programs, arguments.music
    with tempfile.TemporaryDirectory() as scratch:
        return report(
            [
                known_tunes(sidetrack, folder, music),
                running(sidetrack, "Snapshots", folder, SNAPSHOTS),
                running(sidetrack, "Cartridges", folder, CARTRIDGES),
                speed(sidetrack, music, Path(scratch)),
            ]
        )


if __name__ == "__main__":
    sys.exit(main())
