"""A stand-in for a sound card, and a recording of what it plays."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from harness import TIMEOUT, Environment

RATE = 48_000


def alsa_default(folder: Path, definition: str) -> dict[str, str]:
    config = folder / "alsa.conf"
    config.write_text(f"pcm.default {{ {definition} }}\n")
    return {"ALSA_CONFIG_PATH": str(config)}


def wait_for(name: str, has_started: Callable[[], bool]) -> None:
    end = time.monotonic() + TIMEOUT
    while not has_started():
        if time.monotonic() > end:
            raise TimeoutError(f"{name} did not start")
        time.sleep(0.01)


@contextmanager
def running(command: list[str], environment: Environment, out: BinaryIO | None = None) -> Iterator[int]:
    """Gives the process's id."""
    variables = {**os.environ, **environment}
    process = subprocess.Popen(command, env=variables, stdout=out, stderr=subprocess.DEVNULL)
    try:
        yield process.pid
    finally:
        process.terminate()
        process.wait()


@contextmanager
def paced_sink(folder: Path) -> Iterator[Environment]:
    """A private PulseAudio server, whose null sink takes sound in real time."""
    socket = folder / "pulse.socket"
    environment = alsa_default(folder, "type pulse") | {
        "HOME": str(folder),
        "XDG_RUNTIME_DIR": str(folder),
        "XDG_CONFIG_HOME": str(folder),
        "PULSE_SERVER": f"unix:{socket}",
    }
    server = [
        *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
        *("--realtime=no", "--high-priority=no"),
        f"--load=module-null-sink sink_name=paced rate={RATE} format=float32le norewinds=1",
        f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
    ]
    with running(server, environment) as pid:
        wait_for("PulseAudio", socket.exists)
        # The server drops a raised priority, and its own gaps would then count as the player's.
        for thread in os.listdir(f"/proc/{pid}/task"):
            os.setpriority(os.PRIO_PROCESS, int(thread), os.nice(0))
        yield environment


@contextmanager
def recording(sink: Environment, file: Path) -> Iterator[None]:
    """Records the paced sink as mono 16-bit samples, each within a few milliseconds."""
    command = ["parec", "-d", "paced.monitor", "--raw", "--format=s16ne", "--channels=1"]
    command += [f"--rate={RATE}", "--latency-msec=5"]
    with file.open("wb") as out, running(["stdbuf", "-o0", *command], sink, out):
        wait_for("the recording", lambda: file.stat().st_size > 0)
        yield
