#!/usr/bin/env python3
"""Speed and sound of Sidetrack beside sidplayfp's reSIDfp with resampling, in one run.

Usage: versus.py SIDETRACK [--seconds S] [--music DIR] [TUNE.sid[:SUBTUNE] ...]

With no tunes, twelve from the HVSC that --music names. Both render mono 48 kHz WAV on the
same clock and chip. Speed is audio written per second of CPU time for the whole
process, so threads gain nothing. sidplayfp's start-up (about 0.7 s) counts, and
flatters the ratio on short renders: quote 60 s, the default.
"""

import argparse
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from audio_distance import distance, read_wav
from harness import MUSIC, cost_of, sidplayfp

TUNES = [
    "GAMES/S-Z/World_Games.sid",
    "MUSICIANS/H/Hubbard_Rob/Commando.sid",
    "MUSICIANS/M/Mitch_and_Dane/Gloria.sid",
    "MUSICIANS/L/Linus/Cauldron_II_Remix.sid",
    "MUSICIANS/H/Hubbard_Rob/Skate_or_Die_intro.sid",
    "MUSICIANS/H/Hermit/E_G_Blues_2SID.sid",
    "MUSICIANS/G/Galway_Martin/Miami_Vice.sid",
    "MUSICIANS/T/Tel_Jeroen/Cybernoid_II.sid",
    "MUSICIANS/F/Follin_Tim/Ghouls_n_Ghosts.sid",
    "MUSICIANS/M/Mueller_Markus/Mechanicus.sid:3",
    "MUSICIANS/M/Mitch_and_Dane/Dane/Edge_of_Disgrace.sid",
    "MUSICIANS/M/Magnar/Comaland_tune_5.sid",
]


@dataclass(frozen=True)
class Result:
    """One tune: each renderer's speed in times real time, and how far apart they sound."""

    peer_speed: float
    own_speed: float
    distance_db: float
    drift_ppm: float

    @property
    def ratio(self) -> float:
        return self.own_speed / self.peer_speed


def clock_and_chip(tune: Path) -> tuple[str, str]:
    """Return what the header asks for, or PAL and 6581 where it leaves them open."""
    flags = tune.read_bytes()[0x77]
    return ("ntsc" if flags >> 2 & 3 == 2 else "pal", "8580" if flags >> 4 & 3 == 2 else "6581")


def render_peer(tune: Path, subtune: int, seconds: int, file: Path) -> float:
    """Write a WAV with reSIDfp, and return the CPU time."""
    clock, chip = clock_and_chip(tune)
    options = ["-q", "--residfp", "-rr", "--delay=0", f"-os{subtune}", f"-v{clock[0]}f"]
    options += ["-mnf" if chip == "8580" else "-mof", "-m", "-f48000", "-p16", f"-t{seconds}"]
    return cost_of(sidplayfp(*options, f"-w{file}", tune)).cpu


def compare(sidetrack: str, tune: Path, subtune: int, seconds: int) -> Result:
    """Render one tune with both programs."""
    clock, chip = clock_and_chip(tune)
    with tempfile.TemporaryDirectory() as folder:
        peer_file, own_file = Path(folder, "peer.wav"), Path(folder, "own.wav")
        ours = ["--raw", "--tune", str(subtune), "--clock", clock, "--chip", chip, "--mono"]
        peer_time = render_peer(tune, subtune, seconds, peer_file)
        own_time = cost_of([sidetrack, "export", tune, *ours, "--length", str(seconds), "-o", own_file]).cpu
        (peer, rate), (own, own_rate) = read_wav(peer_file), read_wav(own_file)
    if own_rate != rate or len(own) != seconds * rate:
        raise ValueError(f"{tune.name}: {len(own)} samples at {own_rate} Hz for {seconds} s")
    apart = distance(peer, own, rate)
    return Result(len(peer) / rate / peer_time, seconds / own_time, apart.mean_db, apart.drift_ppm)


def main() -> None:
    parser = argparse.ArgumentParser(description="Sidetrack beside sidplayfp: speed and sound.")
    parser.add_argument("sidetrack")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--music", type=Path, default=MUSIC, help="HVSC's C64Music folder")
    parser.add_argument("tunes", nargs="*")
    options = parser.parse_intermixed_args()
    print(f"{'tune':34} {'peer':>7} {'own':>7} {'ratio':>6} {'dB':>6} {'ppm':>6}")
    results = []
    for entry in options.tunes or [str(options.music / tune) for tune in TUNES]:
        name, _, subtune = entry.partition(":")
        result = compare(options.sidetrack, Path(name), int(subtune or 1), options.seconds)
        results.append(result)
        print(
            f"{Path(name).stem:34.34} {result.peer_speed:6.1f}x {result.own_speed:6.1f}x "
            f"{result.ratio:6.1f} {result.distance_db:6.2f} {result.drift_ppm:+6.0f}",
            flush=True,
        )
    ratios = [result.ratio for result in results]
    distances = [result.distance_db for result in results]
    print(
        f"speed ratio: geometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}; "
        f"distance: mean {statistics.mean(distances):.2f} dB, worst {max(distances):.2f} dB"
    )


if __name__ == "__main__":
    main()
