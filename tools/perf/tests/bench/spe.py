# SPDX-License-Identifier: GPL-2.0
"""Times the reading of an emulated SPE recording beside perf's own decoder."""

from pathlib import Path

import speedtest
from measure import compare, heading, run_once

# This gives about 120 MB.
PERIOD = 100


def bench_reading(tool: Path, data: Path) -> None:
    heading(f"Reading {data.stat().st_size / 1e6:.0f} MB of SPE")
    compare("perf report --itrace=i1i",
            ["perf", "report", "--itrace=i1i", "--stdio", "--sort", "sym", "-i", data],
            "report", [tool, "report", "--sort", "symbol_from,taken", "-i", data])
    compare("perf script --itrace=i1i",
            ["perf", "script", "--itrace=i1i", "-F", "tid,ip", "-i", data],
            "script -F tid,ip", [tool, "script", "-F", "tid,ip", "-i", data])


def bench(tool: Path, binary: Path) -> None:
    """perf 6.1 would spend its time on a remark about each previous target, so there are none."""
    data = Path("spe.data")
    run_once([tool, "record", "--emulate", "--spe", "--spe-omit", "pbt", "-c", str(PERIOD),
              "-o", data, "--", binary, *speedtest.ARGS])
    Path(f"{data}.old").unlink(missing_ok=True)
    bench_reading(tool, data)
