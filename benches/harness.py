"""What the benchmarks share: timing a process, a terminal to run one in, and a table."""

import fcntl
import os
import pty
import resource
import select
import signal
import statistics
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
Environment = Mapping[str, str]

MUSIC = Path(__file__).resolve().parents[2] / "shared/data/C64Music"
TIMEOUT = 60.0
# The most that the peer may run, and write in blocks of 512 bytes.
PEER_SECONDS = 300
PEER_BLOCKS = 500_000


@dataclass(frozen=True)
class Cost:
    """In seconds."""

    wall: float
    cpu: float


def cost_of(command: Command) -> Cost:
    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), children()
    quiet = subprocess.DEVNULL
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=True)
    return Cost(time.perf_counter() - start, children() - before)


def sidplayfp(*arguments: str | Path) -> Command:
    """The peer's command. With no ROMs it ignores `-t` on some files, so time and size are capped."""
    return [
        "sh",
        "-c",
        f'ulimit -f {PEER_BLOCKS}; exec timeout {PEER_SECONDS} sidplayfp "$@"',
        "sh",
        *arguments,
    ]


def sid_writes(writes: Sequence[tuple[int, int]]) -> bytes:
    """Code that stores each value in its SID register."""
    return b"".join(bytes((0xA9, value, 0x8D, register, 0xD4)) for register, value in writes)


def psid(model: str, pages: Sequence[bytes]) -> bytes:
    """A PAL tune whose pages begin at $1000: its init, its play routine, and any data."""
    flags = 0x04 | (0x10 if model == "6581" else 0x20)
    fields = (b"PSID", 2, 0x7C, 0, 0x1000, 0x1100, 1, 1, 0, b"Test", flags)
    body = b"".join(page.ljust(256, b"\0") for page in pages)
    return struct.pack(">4s7HI96sH4x", *fields) + b"\x00\x10" + body


def peak_mebibytes(command: Command) -> float:
    # A child of Python's would count Python's own memory in its peak.
    quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
    timed = subprocess.run(["time", "-f", "%M", *command], stdout=quiet, stderr=pipe, check=True)
    return int(timed.stderr.split()[-1]) / 1024


def median_of(runs: int, measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(runs))


def set_size(descriptor: int, rows: int, columns: int) -> None:
    fcntl.ioctl(descriptor, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


class Terminal:
    """A running program, and all that it has written to its pseudo-terminal."""

    def __init__(self, process: subprocess.Popen[bytes], descriptor: int) -> None:
        self.process = process
        self.descriptor = descriptor
        self.output = bytearray()

    def press(self, keys: str) -> None:
        os.write(self.descriptor, keys.encode())

    def redraw(self) -> None:
        """Forgets the output so far, and changes the size so that the whole screen is sent."""
        self.output.clear()
        set_size(self.descriptor, 25, 81)
        self.process.send_signal(signal.SIGWINCH)

    def watch(self, seconds: float) -> None:
        """Lets time pass, reading as a terminal would."""
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.descriptor], [], [], left)[0]:
                self.output += os.read(self.descriptor, 1 << 16)

    def wait_until(self, is_done: Callable[[], bool]) -> None:
        end = time.perf_counter() + TIMEOUT
        while not is_done():
            if time.perf_counter() > end:
                raise TimeoutError(f"stuck after {bytes(self.output[-300:])!r}")
            self.watch(0.0005)

    def wait_for(self, text: str) -> None:
        self.wait_until(lambda: text.encode() in self.output)

    def cpu(self) -> float:
        """The seconds that all its threads have run, from its CPU-time clock."""
        # Linux's number for that clock, as clock_getcpuclockid(3) gives it.
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def load(self, seconds: float) -> float:
        """The share of one core that it uses over the next seconds."""
        before = self.cpu()
        self.watch(seconds)
        return (self.cpu() - before) / seconds

    def wait_until_idle(self) -> None:
        self.wait_until(lambda: self.load(0.25) < 0.1)


@contextmanager
def terminal(command: Command, environment: Environment, folder: Path) -> Iterator[Terminal]:
    """Runs a command in an 80x24 terminal, with settings and a session of its own."""
    own = {name: str(folder / "user") for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    ours, theirs = pty.openpty()
    set_size(theirs, 24, 80)
    process = subprocess.Popen(
        command,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=folder,
        env={**os.environ, "TERM": "xterm-256color", **own, **environment},
        start_new_session=True,
    )
    os.close(theirs)
    # Linux schedules a new session as a group, which does not inherit a raised priority.
    group = Path(f"/proc/{process.pid}/autogroup")
    if os.nice(0) < 0 and group.exists():
        group.write_text(str(os.nice(0)))
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)


@dataclass(frozen=True)
class Figure:
    name: str
    ours: str
    beside: str = ""
    # False for a count that is below what docs/results.md claims. Times are never judged.
    holds: bool = True


def report(figures: Sequence[Figure]) -> int:
    """Prints a Markdown table, and returns the exit status: 1 if a claim no longer holds."""
    print("| Figure | Sidetrack | Beside |\n|---|---|---|")
    for figure in figures:
        print(f"| {figure.name} | {figure.ours} | {figure.beside} |")
    fallen = [figure.name for figure in figures if not figure.holds]
    for name in fallen:
        print(f"below what the docs claim: {name}", file=sys.stderr)
    return 1 if fallen else 0
