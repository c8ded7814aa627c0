"""Renders a tune that a benchmark has made."""

import tempfile
from pathlib import Path

from audio_distance import Floats, read_wav
from harness import cost_of


def render(sidetrack: Path, tune: bytes, *options: str) -> tuple[Floats, int]:
    """The mono samples of a `.sid` file's bytes, and their rate."""
    with tempfile.TemporaryDirectory() as folder:
        file, sound = Path(folder, "test.sid"), Path(folder, "test.wav")
        file.write_bytes(tune)
        cost_of([sidetrack, "export", file, "--raw", *options, "-o", sound])
        return read_wav(sound)
