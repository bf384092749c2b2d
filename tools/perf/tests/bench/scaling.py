# SPDX-License-Identifier: GPL-2.0
"""Times report on made-up recordings with ten times the samples, processes or mappings."""

import random
import struct
from pathlib import Path
from typing import Iterator, NamedTuple

from measure import heading, measure, row

DEPTH = 32
CODE_SIZE = 1 << 20
BLOCKS = 10000
# A process has this many samples before the next one takes its turn.
TURN = 10
TURNS_KEPT = 500
SAMPLE_SIZE = 32 + 24 * DEPTH


class Shape(NamedTuple):
    samples: int
    processes: int
    mappings: int  # in each process, made one by one while it runs


SHAPES = {
    "samples": (Shape(100_000, 1, 1), Shape(1_000_000, 1, 1)),
    "processes": (Shape(100_000, 1000, 5), Shape(1_000_000, 10_000, 5)),
    "mappings": (Shape(100_000, 1, 10_000), Shape(1_000_000, 1, 100_000)),
}


def record(kind: int, body: bytes) -> bytes:
    return struct.pack("<IHH", kind, 2, 8 + len(body)) + body


def sample(pid: int, ip: int, entries: list[tuple[int, int, int]]) -> bytes:
    return record(9, struct.pack("<QIIQ", ip, pid, pid, DEPTH)
                  + b"".join(struct.pack("<QQQ", *entry) for entry in entries))


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def turns() -> list[int]:
    """Samples of a program at address 0, as numbers: one addition then moves all addresses."""
    rng = random.Random(1)
    targets = [4 * rng.randrange(CODE_SIZE // 4) for _ in range(BLOCKS)]

    def entry() -> tuple[int, int, int]:
        block = int(BLOCKS * rng.random() ** 4)
        return 64 * block, targets[block], 1 << 20 | rng.randrange(1, 30) << 4

    return [number(b"".join(sample(0, 0, [entry() for _ in range(DEPTH)]) for _ in range(TURN)))
            for _ in range(TURNS_KEPT)]


def recording(shape: Shape, kept: list[int]) -> Iterator[bytes]:
    ip_tid_branches, any_user = 0x803, 9
    attr = struct.pack("<IIQQQ40xQ48x", 0, 128, 0, 1000, ip_tid_branches, any_user)
    yield b"PERFILE2" + struct.pack("<Q", 16) + record(64, attr + bytes(8))
    blank = number(sample(0, 0, [(0, 0, 0)] * DEPTH) * TURN)
    pids = number(sample(1, 0, [(0, 0, 0)] * DEPTH) * TURN) - blank
    addresses = number(sample(0, 1, [(1, 1, 0)] * DEPTH) * TURN) - blank
    rounds = shape.samples // TURN // shape.processes
    for turn in range(rounds):
        for pid in range(1, shape.processes + 1):
            base = (pid << 30) + (1 << 45)
            for index in range(-(-turn * shape.mappings // rounds),
                               -(-(turn + 1) * shape.mappings // rounds)):
                yield record(1, struct.pack("<IIQQQ16s", pid, pid, base + index * CODE_SIZE,
                                            CODE_SIZE, 0, b"/lib%d" % min(index, 99)))
            samples = kept[(turn * shape.processes + pid) % len(kept)]
            yield (samples + pid * pids + base * addresses).to_bytes(TURN * SAMPLE_SIZE, "little")


def bench(tool: Path) -> None:
    data, kept = Path("scaling.data"), turns()
    heading("report, at ten times the...")
    for name, shapes in SHAPES.items():
        costs = []
        for shape in shapes:
            with data.open("wb") as file:
                file.writelines(recording(shape, kept))
            costs.append(measure([tool, "report", "-i", data]))
            row(f"{name}: {getattr(shape, name):,}", costs[-1],
                f"{costs[-1].cpu / costs[0].cpu:.1f}x the CPU time" * (len(costs) > 1))
    data.unlink()
