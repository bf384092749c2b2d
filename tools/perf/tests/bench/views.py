#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Times the graphs and the history beside report, on a recording."""

import argparse
import shutil
import tempfile
from pathlib import Path

from measure import Command, heading, measure, row, run_once


def bench_graph(tool: Path, data: Path, output: Path, report_cpu: float) -> None:
    """Times our share and Graphviz's apart: a stand-in for dot replays what the real one wrote."""
    work = output.parent
    command: Command = ["sh", "-c", 'cd "$0" && PATH=$0:$PATH exec "$@"', work,
                        tool, "graph", "-i", data, "-o", output]
    stand_in = work / "dot"
    stand_in.write_text(f"#!/bin/sh\ntee in.dot | '{shutil.which('dot')}' \"$@\" | tee out.svg\n")
    stand_in.chmod(0o755)
    run_once(command)
    stand_in.write_text("#!/bin/sh\nexec cat out.svg\n")
    cost = measure(command)
    row(f"graph -o {output.name}, our share", cost,
        f"{cost.cpu / report_cpu:.1f}x report's CPU time; {output.stat().st_size / 1e6:.2f} MB")
    row("  Graphviz's share", measure(["dot", "-Tsvg", work / "in.dot"]))


def bench_views(tool: Path, data: Path) -> None:
    heading(f"Viewing {data.stat().st_size / 1e6:.0f} MB")
    report = measure([tool, "report", "-i", data])
    row("report", report)
    with tempfile.TemporaryDirectory() as work:
        for name in "hot.svg", "report.html":
            bench_graph(tool, data.resolve(), Path(work) / name, report.cpu)
    cost = measure(["sh", "-c", '"$0" history -i "$1" | head', tool, data])
    row("history | head", cost, f"{cost.cpu / report.cpu:.1f}x report's CPU time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("recording", type=Path)
    args = parser.parse_args()
    bench_views(args.tool.resolve(), args.recording)
