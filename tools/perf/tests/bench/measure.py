# SPDX-License-Identifier: GPL-2.0
"""Times commands, and prints them side by side."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Sequence

Command = Sequence[str | Path]

# A command runs again until this much time is spent on it.
ENOUGH_SECONDS = 8
RUNS_MAX = 9


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command) -> Cost:
    # GNU time, because a child of Python starts with Python's own peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        cpu, start = cpu_of_children(), time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        wall = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        return Cost(wall, cpu_of_children() - cpu, int(peak.read()) * 1024 / 1e6)


def measure(command: Command) -> Cost:
    """The run with the median wall time, and the highest peak of any."""
    runs: list[Cost] = []
    while len(runs) < RUNS_MAX and sum(run.wall for run in runs) < ENOUGH_SECONDS:
        runs.append(run_once(command))
    return sorted(runs)[(len(runs) - 1) // 2]._replace(peak_mb=max(run.peak_mb for run in runs))


def heading(title: str) -> None:
    print(f"\n{title:<36}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}  ratio")


def row(name: str, cost: Cost, remark: str = "") -> None:
    print(f"  {name:<34}{cost.wall:8.3f}{cost.cpu:8.3f}{cost.peak_mb:9.0f}  {remark}".rstrip(),
          flush=True)


def compare(peer_name: str, peer: Command, our_name: str, ours: Command) -> None:
    theirs = measure(peer)
    row(peer_name, theirs)
    cost = measure(ours)
    row(our_name, cost, f"{theirs.wall / cost.wall:.1f}x as fast")
